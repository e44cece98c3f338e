// Package assess is the one gate between an engine's raw evidence and a report.
//
// Report first collects every secret, and only then hands out a Builder, which
// cannot learn another. The Builder applies the repository's ignores, works out the
// cause from the attributes that are left, redacts the values and runs the safety
// rules, in that order, so that an ignored attribute raises no note and a note
// holds no secret. The package does no I/O and reads no clock.
package assess

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

// Evidence is what a scan gathered, still raw.
type Evidence interface {
	// Secrets adds everything that must not be shown.
	Secrets(*redact.Secrets)
	// Describe adds what was found. An error makes the report a failed one that keeps it.
	Describe(*Builder) error
}

// Failure is the evidence of a step that failed. With a nil error it adds nothing.
func Failure(err error) Evidence { return failure{err} }

type failure struct{ err error }

func (failure) Secrets(*redact.Secrets)   {}
func (f failure) Describe(*Builder) error { return f.err }

// Heading is what is known of a target before it is scanned.
type Heading struct {
	Target, Commit string
	Engine         drift.Engine
	// ToolName is what notes call the engine.
	ToolName prose.Text
	Context  drift.Context
}

// Policy is what the repository and the operator have decided.
type Policy struct {
	Values         redact.Mode
	SafeAttributes []string
	Ignore         []config.Ignore
	Rules          []config.Rule
	Now            time.Time
	// Key is the operator's, for the fingerprints of hidden values.
	Key string
	// OpensFrom, if set, makes findings of the observed items of at least this risk. The rest are only counted.
	OpensFrom drift.Risk
	// Followed are the outside changes that the target's issue shows.
	Followed []drift.Followed
}

// An Assessment is a finished report, with what the other targets need to know of it.
type Assessment struct {
	drift.Report
	// MatchedIgnores holds the indexes of the policy's ignores that applied to something, expired or not.
	MatchedIgnores map[int]bool

	// Claims are for the other targets' Discount.
	Claims []string
	// Questions are for Attribute.
	Questions []Question

	redactor *redact.Redactor
	clues    map[change][]*drift.Clue
	authors  map[change]drift.Source
	// again is set, and holds on to the evidence, only when a claim or a caller could change the report.
	again     func(elsewhere map[string]bool, attributions map[outsideChange]drift.Attribution) Assessment
	asked     []string
	elsewhere map[string]bool
}

// Report makes one target's report. Evidence that is nil is passed over.
func Report(heading Heading, policy Policy, evidence ...Evidence) Assessment {
	evidence = slices.DeleteFunc(slices.Clone(evidence), func(e Evidence) bool { return e == nil })
	redactor := &redact.Redactor{Mode: cmp.Or(policy.Values, redact.Safe), SafeAttributes: policy.SafeAttributes}
	for _, e := range evidence {
		e.Secrets(&redactor.Secrets)
	}
	describe := func(elsewhere map[string]bool, attributions map[outsideChange]drift.Attribution) Assessment {
		b := newBuilder(heading, policy, redactor)
		b.elsewhere = elsewhere
		b.attributions = attributions
		var problems []error
		for _, e := range evidence {
			problems = append(problems, e.Describe(b))
		}
		report := b.finish(errors.Join(problems...))
		return Assessment{
			Report: report, MatchedIgnores: b.matched, Claims: b.claims, Questions: b.placedQuestions(),
			redactor: redactor, asked: b.asked, clues: b.clues,
		}
	}
	result := describe(nil, nil)
	if len(result.asked) > 0 || slices.ContainsFunc(result.Questions, Question.MayBeIgnored) {
		result.again = describe
	}
	return result
}

// AddCommits adds the commits that may explain the drift.
func (r *Assessment) AddCommits(commits []drift.Commit) {
	const longestSubject = 100
	for _, commit := range commits {
		commit.Subject = prose.Clip(r.redactor.Text(commit.Subject), longestSubject)
		r.Commits = append(r.Commits, commit)
	}
}
