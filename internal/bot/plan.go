package bot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/prose"
)

// plan decides from the listing alone, and returns the tasks that have something to do, the most urgent first.
func (s *sync) plan(ctx context.Context, requests map[record.Identity][]triage.Request) []task {
	removed, dropped := s.document.Scope.Removed(), s.document.Scope.Dropped()
	failures := s.sharedFailures(func(target, path string) bool { return removed(target, path) || dropped(target, path) })
	var tasks []task
	for key, failure := range failures {
		id := record.Identity{Kind: record.Failures, Key: key}
		tasks = append(tasks, task{id: id, decide: func(context.Context, bool) []triage.Action {
			failure.Issues = s.issues.of(id)
			return append(s.decider.SharedFailure(failure), s.decider.Elsewhere(id, requests[id])...)
		}})
	}

	shared := map[string]bool{}
	for _, failure := range failures {
		for _, report := range failure.Reports {
			shared[report.Target] = failure.Shared()
		}
	}
	listed := s.latestScan()
	for _, id := range s.targets() {
		target := triage.Target{Name: id.Key, Report: s.reports[id.Key], Requests: requests[id]}
		if id.Key == drift.ConfigurationTarget {
			target.Report = cmp.Or(target.Report, s.readable)
		}
		target.Removed = target.Report == nil && removed(id.Key, s.issues.pathOf(id))
		target.Dropped = target.Report == nil && dropped(id.Key, s.issues.pathOf(id))
		target.Listed = listed
		target.SharesFailure = shared[id.Key]
		tasks = append(tasks, s.targetTask(target))
	}

	for i := range tasks {
		tasks[i].expected = tasks[i].decide(ctx, false)
	}
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return len(t.expected) == 0 })
	slices.SortFunc(tasks, func(a, b task) int { return cmp.Or(urgency(b)-urgency(a), cmp.Compare(a.id.Key, b.id.Key)) })
	return tasks
}

func (s *sync) targetTask(target triage.Target) task {
	id := record.Identity{Kind: record.Target, Key: target.Name}
	return task{id: id, decide: func(ctx context.Context, final bool) []triage.Action {
		target.Issues = s.issues.of(id)
		current, exists := triage.Current(target.Issues)
		target.Applies = s.applies[current.Number]
		if exists && len(target.Requests) > 0 {
			target.Altered = !render.Shows(s.site, s.issues.byNumber[current.Number].page)
		}
		if final && target.Report != nil && target.Report.Status != drift.Clean {
			target.PullRequests = s.pullRequestsTouching(ctx, *target.Report)
			target.Report = s.withMerges(ctx, *target.Report)
		}
		if branch, isOwn := s.branches[target.Name]; isOwn {
			return s.onBranch(branch).Target(target)
		}
		return s.decider.Target(target)
	}}
}

// latestScan says when, and at which commit, the document's list of targets was made.
func (s *sync) latestScan() drift.Context {
	var latest drift.Context
	for _, report := range s.document.Reports {
		latest.ScannedAt = later(latest.ScannedAt, report.ScannedAt)
		latest.CommittedAt = later(latest.CommittedAt, report.CommittedAt)
	}
	return latest
}

// urgency orders the work for when the budget runs out: people waiting, then blindness, then risk, and closing last.
func urgency(t task) int {
	switch action := t.expected[0]; {
	case len(action.Replies) > 0:
		return 10
	case action.Verb == triage.Close:
		return 0
	case action.Record.Kind == record.Failures:
		return 9
	case action.Record.Failure != nil:
		return max(action.Record.Risk().Rank(), drift.Medium.Rank())
	default:
		return action.Record.Risk().Rank()
	}
}

// targets lists those that were scanned, and those whose issues are this run's.
func (s *sync) targets() []record.Identity {
	ids := map[record.Identity]bool{}
	for name := range s.reports {
		ids[record.Identity{Kind: record.Target, Key: name}] = true
	}
	for id := range s.issues.byIdentity {
		if id.Kind == record.Target && s.owns(id) {
			ids[id] = true
		}
	}
	return slices.Collect(maps.Keys(ids))
}

// owns reports whether this run answers for the identity's issues, so that no two shards do.
func (s *sync) owns(id record.Identity) bool {
	switch scope := s.document.Scope; {
	case scope == nil:
		return true
	case id.Kind == record.Target:
		return s.reports[id.Key] != nil || scope.Owns(id.Key, s.issues.pathOf(id))
	default:
		return scope.Shard.Index == 0
	}
}

func failedOutright(report drift.Report) bool {
	return report.Status == drift.Failed && !report.HasFindings()
}

// sharedFailures collects every reason for failing that this run saw or that an issue stands for, by its issue's key.
func (s *sync) sharedFailures(removed func(target, path string) bool) map[string]triage.SharedFailure {
	settled := func(target string, saved bool) bool {
		report := s.reports[target]
		return report != nil && !report.Skipped || report == nil && !saved && removed(target, target)
	}
	failures := map[string]triage.SharedFailure{}
	add := func(key, reason string, reports ...drift.Report) {
		failure, known := failures[key]
		if !known {
			failure = triage.SharedFailure{Key: key, Settled: settled, Issues: s.issues.of(record.Identity{Kind: record.Failures, Key: key})}
		}
		failure.Reason = reason
		failure.Reports = append(failure.Reports, reports...)
		failures[key] = failure
	}
	for id := range s.issues.byIdentity {
		if id.Kind == record.Failures {
			add(id.Key, "")
		}
	}
	reasons := map[string]string{}
	for name, report := range s.reports {
		if failedOutright(*report) {
			reasons[name] = triage.Reason(*report)
		}
	}
	keys := triage.KeysOfReasons(s.issues.current(), reasons)
	for name, reason := range reasons {
		add(cmp.Or(keys[reason], reason), reason, *s.reports[name])
	}
	return failures
}

func (s *sync) dashboardTask(requests []triage.Request) task {
	return task{id: triage.DashboardID, decide: func(ctx context.Context, _ bool) []triage.Action {
		in := triage.Dashboard{Own: s.issues.of(triage.DashboardID), Others: s.issues.current(), Document: s.document, Refused: s.refused}
		in.Document.Reports = s.reportsInForce()
		actions := s.decider.Dashboard(in)
		if len(actions) > 0 && len(in.Own) > 0 && s.isCheckout() {
			actions = s.dashboardOfPushedCode(ctx, in)
		}
		return append(actions, s.decider.Elsewhere(triage.DashboardID, requests)...)
	}}
}

// dashboardOfPushedCode decides without the reports and the settings that only a working copy has.
func (s *sync) dashboardOfPushedCode(ctx context.Context, in triage.Dashboard) []triage.Action {
	decider := s.decider
	var configured bool
	if in.Document, configured = s.pushedPart(ctx, in.Document); !configured {
		current, _ := triage.Current(in.Own)
		decider.Policy.NoDashboard = !current.Open
	}
	return decider.Dashboard(in)
}

// reportsInForce leaves out those that a later one supersedes, and those that are held.
func (s *sync) reportsInForce() []drift.Report {
	var reports []drift.Report
	for i, report := range s.document.Reports {
		if s.reports[report.Target] == &s.document.Reports[i] {
			reports = append(reports, report)
		}
	}
	return reports
}

// Past these, and past half of all there are, a wrong branch or credential is likelier than real drift.
const (
	plausibleNew     = 50
	plausibleRetired = 10
)

// checkBreaker stops a run, before its first write, that would open or retire an implausible number of issues.
func (s *sync) checkBreaker(tasks []task) error {
	var opening, retiring, open int
	for _, t := range tasks {
		if action := t.expected[0]; action.Verb == triage.Open {
			opening++
		} else if action.Verb == triage.Close && action.Record.Closed.Outcome == record.Retired {
			retiring++
		}
	}
	for id := range s.issues.byIdentity {
		if current, _ := triage.Current(s.issues.of(id)); current.Open && id.Kind == record.Target && s.owns(id) {
			open++
		}
	}
	if opening > cmp.Or(s.MostNew, max(plausibleNew, len(s.reports)/2)) {
		return fmt.Errorf("stopped before writing: this run would open %d issues for %d targets. Look at `driftbot scan`; "+
			"if that is real, allow it with --max-new-issues %d or `limits.new_issues`", opening, len(s.reports), opening)
	}
	plausible := max(plausibleRetired, open/2)
	if scope := s.document.Scope; scope != nil && len(scope.Targets) == 0 { // the last target can go, but hardly several at once
		plausible = 1
	}
	if retiring > cmp.Or(s.MostRetired, plausible) {
		return fmt.Errorf("stopped before writing: this run would retire %d of %d open issues. Check the branch and the folder; "+
			"if those targets are really gone, allow it with --max-retired-issues %d or `limits.retired_issues`", retiring, open, retiring)
	}
	return nil
}

// pullRequestsTouching returns nil when they are not known.
func (s *sync) pullRequestsTouching(ctx context.Context, report drift.Report) []record.PullRequest {
	const mostShown, mostRead = 5, 50
	if len(report.Folders) == 0 {
		return nil
	}
	pulls, err := s.pulls()
	if err != nil {
		return nil
	}
	touching := []record.PullRequest{}
	touches := func(file string) bool { return s.folders.Touches(file, report.Folders...) }
	for _, pull := range pie.Top(pulls, mostRead) {
		files, err := s.filesOf(ctx, pull)
		if err != nil {
			return nil
		}
		if len(touching) < mostShown && slices.ContainsFunc(files, touches) {
			touching = append(touching, record.PullRequest{Number: pull.Number, Title: prose.Clip(pull.Title, 100)})
		}
	}
	slices.SortFunc(touching, func(a, b record.PullRequest) int { return a.Number - b.Number })
	return touching
}
