package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Brief reads what a scan needs to know of the issues: the jobs that wait for it, and the rest by target. It writes nothing.
func (b *Bot) Brief(ctx context.Context, policy *drift.Policy, share drift.Share) ([]drift.Job, map[string]drift.Known, error) {
	s, err := b.begin(ctx, drift.Document{Policy: policy, Scope: &drift.Scope{Share: share}})
	if err != nil {
		return nil, nil, err
	}
	in, err := s.readInbox(ctx)
	byTarget := map[string]drift.Known{}
	for _, issue := range s.issues.current() {
		if issue.State() != record.Over {
			byTarget[issue.Record.Key] = drift.KnownFrom(issue.Record.Report, issue.Record.Clean != nil)
		}
	}
	return in.jobs, byTarget, err
}

// jobOf makes the job of a comment's command, and reports whether this run's scan has done its part.
// Only the scan's result comes from the document. The rest is read from the comment again.
func (s *sync) jobOf(comment forge.Comment, position int, call chatops.Call, r record.Record) (drift.Job, bool) {
	job := drift.Job{
		Key: fmt.Sprintf("%d.%d", comment.ID, position), Command: call.Command.Describe().Verb,
		Issue: comment.Issue, Targets: r.Members, Addresses: call.Addresses,
	}
	if r.Kind == record.Target {
		job.Targets = []string{r.Key}
	}
	if r.Kind == record.Dashboard {
		job.All = true
		return job, s.sweptSince(comment.CreatedAt)
	}
	present := pie.FilterNot(job.Targets, s.isGone)
	ready := pie.All(present, func(target string) bool { return s.scannedSince(target, comment.CreatedAt) })
	if call.Steps(r.Kind).Prepare == nil {
		return job, ready
	}
	if len(present) == 0 || r.Kind == record.Target && r.Report.Path == "" {
		job.Error = "there is no code of this target to work on"
		return job, true
	}
	at := slices.IndexFunc(s.document.Jobs, func(prepared drift.Job) bool { return prepared.Key == job.Key })
	if at < 0 {
		return job, false
	}
	job.Output = s.document.Jobs[at].Output
	job.Error = s.document.Jobs[at].Error
	return job, ready
}

// sweptSince reports whether this run has come to every target that it answers for, since that moment.
func (s *sync) sweptSince(moment time.Time) bool {
	scope := s.document.Scope
	if scope == nil || scope.Targets == nil || scope.OnRequest {
		return false
	}
	return pie.All(s.document.Reports, func(report drift.Report) bool { return report.Skipped || s.scannedSince(report.Target, moment) })
}

func (s *sync) isGone(target string) bool {
	scope := s.document.Scope
	return s.reports[target] == nil && scope != nil && scope.Targets != nil && !slices.Contains(scope.Targets, target)
}

func (s *sync) scannedSince(target string, moment time.Time) bool {
	report := s.reports[target]
	return report != nil && !report.Skipped && (report.ScannedAt.IsZero() || !report.ScannedAt.Before(moment))
}

// toPerform picks out the results whose jobs have an effect to perform.
func toPerform(reply triage.Reply, kind record.Kind) []*chatops.CallResult {
	var results []*chatops.CallResult
	for i, result := range reply.Results {
		if steps := result.Call.Steps(kind); steps != nil && steps.Perform != nil && result.Outcome.Problem == "" {
			results = append(results, &reply.Results[i])
		}
	}
	return results
}

// perform does the reply's jobs and posts it. If one of them cannot be repeated, it first claims them by posting
// a reply, which only one run can do. A run that dies then leaves a reply that says so, and no other run tries again.
func (s *sync) perform(ctx context.Context, done *Done, reply triage.Reply, jobs []*chatops.CallResult, words func() markdown.Text) error {
	key := ReplyKey(reply.Comment)
	var claim *forge.Comment
	if slices.ContainsFunc(jobs, func(result *chatops.CallResult) bool { return !result.Call.Steps(done.Record.Kind).Resumes }) {
		var err error
		claim, err = s.comment(ctx, done, reply.Issue, render.Working, key)
		if claim == nil || err != nil {
			return err
		}
	}
	for at, result := range jobs {
		isRepeat := func(earlier *chatops.CallResult) bool {
			return result.Outcome.Decision != "" && earlier.Outcome.Decision == result.Outcome.Decision
		}
		if slices.ContainsFunc(jobs[:at], isRepeat) {
			result.Outcome.Problem = "This comment asks for that twice, and I did it once."
			continue
		}
		err := s.performOne(ctx, done.Record, result)
		if claim == nil && isFatal(ctx, err) {
			return err
		}
		if refusal, isRefusal := errors.AsType[job.Refusal](err); isRefusal {
			result.Outcome.Problem = prose.Text(refusal)
		} else if err != nil {
			result.Outcome.Problem = chatops.Failed(err.Error())
		}
	}
	text := words()
	if claim == nil {
		_, err := s.comment(ctx, done, reply.Issue, text, key)
		return err
	}
	done.Comments[len(done.Comments)-1] = text
	return s.writer.EditComment(ctx, claim.ID, page.Keyed(text, key))
}

func (s *sync) performOne(ctx context.Context, r record.Record, result *chatops.CallResult) (err error) {
	if scanned := s.document.Origin.Branch; scanned != "" && scanned != s.Branch {
		return fmt.Errorf("the scan was of the branch %s, and this repository's is %s; "+
			"name it under `repositories` in the operator's file", scanned, s.Branch)
	}
	if e := s.issues.byNumber[result.Call.Job.Issue]; e != nil && e.page.Problem == nil && e.page.Record.Identity == r.Identity {
		r = e.page.Record // as it is stored, which is what whoever acts on it will read
	}
	site := job.Site{Reader: s.Reader, Writer: s.writer, Branch: s.Branch, CheckPatch: s.CheckPatch}
	order := job.Order{
		Job: result.Call.Job, Author: result.Call.Author, Policy: result.Call.Policy,
		Decision: result.Outcome.Decision, Record: r, Scan: result.Scan,
	}
	result.Performed, err = result.Call.Steps(r.Kind).Perform(ctx, site, order)
	return err
}
