package bot

import (
	"context"
	"fmt"
	"slices"
	"time"

	"driftbot/internal/chatops"
	"driftbot/internal/coverage"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/markdown"
	"driftbot/internal/page"
	"driftbot/internal/record"
	"driftbot/internal/render"
	"driftbot/internal/triage"
)

// Jobs lists the jobs that someone who may has asked for, and that wait for a scan. It writes nothing.
func (b *Bot) Jobs(ctx context.Context, policy *drift.Policy, share coverage.Share) ([]drift.Job, error) {
	s, err := b.begin(ctx, drift.Document{Policy: policy, Scope: &coverage.Scope{Share: share}})
	if err != nil {
		return nil, err
	}
	in, err := s.readInbox(ctx)
	return in.jobs, err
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
	present := slices.DeleteFunc(slices.Clone(job.Targets), s.isGone)
	ready := !slices.ContainsFunc(present, func(target string) bool { return !s.scannedSince(target, comment.CreatedAt) })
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

func (s *sync) isGone(target string) bool {
	scope := s.document.Scope
	return s.reports[target] == nil && scope != nil && scope.Targets != nil && !slices.Contains(scope.Targets, target)
}

func (s *sync) scannedSince(target string, moment time.Time) bool {
	report := s.reports[target]
	return report != nil && !report.Skipped && (report.ScannedAt.IsZero() || !report.ScannedAt.Before(moment))
}

// toPerform picks out the results whose jobs have an effect to perform.
func toPerform(reply triage.Reply, kind record.Kind) []*chatops.Result {
	var results []*chatops.Result
	for i, result := range reply.Results {
		if steps := result.Call.Steps(kind); steps != nil && steps.Perform != nil && result.Outcome.Problem == "" {
			results = append(results, &reply.Results[i])
		}
	}
	return results
}

// performOnce claims the jobs by posting their reply, which only one run can do, and fills it in afterwards.
// A run that dies in between leaves a reply that says so, and no other run tries again.
func (s *sync) performOnce(ctx context.Context, done *Done, reply triage.Reply, jobs []*chatops.Result, words func() markdown.Text) error {
	key := replyKey(reply.Comment)
	claim, err := s.comment(ctx, done, reply.Issue, render.Working, key)
	if claim == nil || err != nil {
		return err
	}
	for _, result := range jobs {
		result.Performed, err = result.Call.Steps(done.Record.Kind).Perform(ctx, s.writer, result.Call.Job)
		if err != nil {
			result.Outcome.Problem = chatops.Failed(err.Error())
		}
	}
	text := words()
	done.Comments[len(done.Comments)-1] = text
	return s.writer.EditComment(ctx, claim.ID, page.Keyed(text, key))
}
