// Package bot brings one repository's issues up to date: read, decide, write.
//
// Its reads grow with pages of issues, and a sync that finds nothing new writes
// nothing. Each issue is read again right before it is written, so a tick made
// during the scan survives. Every write can be repeated or left undone without
// harm, so the run after a crash converges.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/markdown"
	"driftbot/internal/record"
	"driftbot/internal/render"
	"driftbot/internal/triage"
	"driftbot/internal/wording"
)

// Bot works on one repository.
type Bot struct {
	Reader   forge.Reader
	Writer   forge.Writer
	Engines  wording.Engines
	Commands chatops.Set
	// Budget is shared by all the repositories of a forge in one run.
	Budget *Budget
	// MostNew and MostRetired override the breaker's defaults.
	MostNew, MostRetired int
	Now                  func() time.Time
	Log                  *slog.Logger
}

// Done is an action that was carried out.
type Done struct {
	triage.Action
	URL, Title, Body string
	Comments         []markdown.Text
}

// Result is what a sync did.
type Result struct {
	Done []Done
	// Deferred names the issues that the write budget left for the next run.
	Deferred []string
}

// A task decides about one identity's issues, from however they stand at that moment.
type task struct {
	id     record.Identity
	decide func(ctx context.Context, final bool) []triage.Action
	// expected is what it decided from the listing.
	expected []triage.Action
}

// sync is one pass over a repository.
type sync struct {
	*Bot
	writer   forge.Writer
	decider  triage.Decider
	site     render.Site
	document drift.Document
	reports  map[string]*drift.Report
	readable *drift.Report
	issues   *issueCache
	pulls    pullRequests
	result   Result
}

// mostFailures in a row mean that the forge is down, and that trying the rest would only add to its load.
const mostFailures = 5

func (b *Bot) begin(ctx context.Context, document drift.Document) (*sync, error) {
	info := b.Reader.Info()
	if err := info.Usable(); err != nil {
		return nil, err
	}
	s := &sync{
		Bot: b, writer: forge.Counted(b.Writer, b.Budget.spend), document: document, reports: map[string]*drift.Report{},
		decider: triage.Decider{Policy: *cmp.Or(document.Policy, &drift.Policy{}), Now: b.Now().UTC()},
		site: render.Site{
			Name: info.Name, Engines: b.Engines, Attaches: info.Kind == forge.Gitea,
			Links: markdown.Links{FileURL: info.FileURL, CommitURL: info.CommitURL},
		},
	}
	for i := range document.Reports {
		report := &document.Reports[i]
		if other := s.reports[report.Target]; other == nil || supersedes(*report, *other) {
			s.reports[report.Target] = report
		}
	}
	// A document with a list of targets shows that the configuration can be read, which closes any issue about that.
	if scope := document.Scope; scope != nil && scope.Targets != nil && scope.Under == "" && scope.Shard.Owns(drift.ConfigurationTarget) {
		s.readable = &drift.Report{Target: drift.ConfigurationTarget, Status: drift.Clean}
	}
	s.issues = newIssueCache(s.Reader, s.decider.Labels()[0], b.Log)
	err := s.issues.list(ctx)
	s.decider = s.decider.Knowing(s.issues.of(triage.DashboardID))
	return s, err
}

// supersedes picks between two reports of one target: the later, or in doubt the one that closes nothing.
func supersedes(a, b drift.Report) bool {
	return cmp.Or(a.ScannedAt.Compare(b.ScannedAt), slices.Index(drift.Statuses, a.Status)-slices.Index(drift.Statuses, b.Status)) > 0
}

// Sync answers waiting commands and brings the issues in line with the document.
// One issue's failure stops no other; the error then names each, and the result still holds what was done.
func (b *Bot) Sync(ctx context.Context, document drift.Document) (Result, error) {
	s, err := b.begin(ctx, document)
	if err != nil {
		return Result{}, err
	}
	inbox, inboxErr := s.readInbox(ctx)
	if isFatal(ctx, inboxErr) {
		return Result{}, inboxErr
	}
	tasks := s.planCurrent(ctx, inbox.requests)
	if err := s.checkBreaker(tasks); err != nil {
		return Result{}, errors.Join(inboxErr, err)
	}

	problems := []error{inboxErr}
	inARow := 0
	for _, t := range append(tasks, s.dashboardTask(inbox.requests[triage.DashboardID])) {
		err := s.carryOut(ctx, t)
		if errors.Is(err, forge.ErrChanged) {
			err = s.carryOut(ctx, t)
		}
		if err == nil {
			inARow = 0
			continue
		}
		inARow++
		problems = append(problems, fmt.Errorf("%s: %w", describe(t.id), err))
		if isFatal(ctx, err) || inARow == mostFailures {
			return s.result, errors.Join(problems...)
		}
	}
	return s.result, errors.Join(append(problems, s.finishInbox(ctx, inbox))...)
}

func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, forge.ErrUnauthorized) || errors.Is(err, forge.ErrRateLimited))
}

func describe(id record.Identity) string {
	switch id.Kind {
	case record.Target:
		return id.Key
	case record.Failures:
		return "failing scans"
	default:
		return string(id.Kind)
	}
}

// Subject names what the action's issue is about.
func (d Done) Subject() string { return describe(d.Record.Identity) }
