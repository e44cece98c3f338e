package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/when"
)

// This file holds back the scan of a commit that the branch has left behind. Whoever pushed has
// often applied as well, and the old code then seems to want their work undone.

// Nothing remembers a hold, so both of its bounds come from the repository's history.
const (
	// longestHold is how long a checkout may be behind. After that it is taken to be meant so.
	longestHold = when.Day
	// busyCommits to a folder, with never a pause of longestHold, mean that a later scan may be left behind too.
	busyCommits = 20
)

// planCurrent is plan, less what rests on code that the branch has left behind or never had.
func (s *sync) planCurrent(ctx context.Context, requests map[record.Identity][]triage.Request) []task {
	tasks := s.plan(ctx, requests)
	if s.holdUnpushed(ctx, tasks, requests) {
		tasks = s.plan(ctx, requests)
	}
	b := s.newBranch()
	held := false
	for _, target := range s.alarms(tasks) {
		report := s.reports[target]
		waiting := jobsFor(target, requests)
		if len(waiting) > 0 && b.fetchedAt.IsZero() { // nobody would bring this working copy up to date for them
			continue
		}
		behind, err := b.hasLeft(ctx, *report)
		if err != nil {
			s.Log.Warn("cannot tell whether the branch has moved, so the remaining scans count", "error", err)
			break
		}
		if !behind {
			continue
		}
		held = true
		s.hold(target, leftBehind(report.Commit, b.name))
		for _, request := range waiting {
			request.AwaitsJob = true
		}
	}
	if held {
		return s.plan(ctx, requests)
	}
	return tasks
}

// alarms lists the targets whose findings or failures are about to be written.
func (s *sync) alarms(tasks []task) []string {
	var targets []string
	for _, t := range tasks {
		switch action := t.expected[0]; {
		case !action.Writes():
		case t.id.Kind == record.Target:
			targets = append(targets, t.id.Key)
		default:
			targets = append(targets, action.Record.Members...)
		}
	}
	slices.Sort(targets)
	return slices.DeleteFunc(slices.Compact(targets), func(target string) bool {
		report := s.reports[target]
		return report == nil || report.Skipped || report.Status == drift.Clean || !drift.IsCommit(report.Commit)
	})
}

// jobsFor returns the requests that this run's scan of the target would answer.
func jobsFor(target string, requests map[record.Identity][]triage.Request) []*triage.Request {
	var found []*triage.Request
	for _, list := range requests {
		for i, request := range list {
			for _, call := range request.Calls {
				if !request.AwaitsJob && slices.Contains(call.Job.Targets, target) {
					found = append(found, &list[i])
				}
			}
		}
	}
	return found
}

// hold makes the target one that this run did not scan.
func (s *sync) hold(target, why string) {
	held := &drift.Report{Target: target, Status: drift.Partial, Skipped: true}
	if report := s.reports[target]; report != nil {
		held.Context = report.Context
	}
	s.reports[target] = held
	s.Log.Warn("held a scan", "target", target, "why", why)
	s.result.Done = append(s.result.Done, Done{Action: triage.Action{
		Verb:   triage.Wait,
		Record: record.Record{Identity: record.Identity{Kind: record.Target, Key: target}},
		Why:    why,
	}})
}

func leftBehind(commit, branch string) string {
	return fmt.Sprintf("this scan is of %.7s, and the branch %s has changed it since; scan the latest commit", commit, branch)
}

// branch asks the forge how the scanned branch has moved, and asks nothing twice.
type branch struct {
	reader forge.Reader
	name   string
	// fetchedAt is when driftbot cloned it, and is zero for somebody's working copy.
	fetchedAt, now time.Time
	targets        drift.TargetFolders
	comparisons    map[string]forge.Comparison
	changed        map[commitFolder]bool
}

type commitFolder struct{ commit, folder string }

func (s *sync) newBranch() *branch {
	origin := s.document.Origin
	return &branch{
		reader: s.Reader, name: cmp.Or(origin.Branch, s.Reader.Info().DefaultBranch), fetchedAt: origin.FetchedAt, now: s.decider.Now,
		targets: s.targetFolders(), comparisons: map[string]forge.Comparison{}, changed: map[commitFolder]bool{},
	}
}

func (s *sync) targetFolders() drift.TargetFolders {
	folders := drift.TargetFolders{}
	for _, report := range s.reports {
		folders[report.Path] = true
	}
	if scope := s.document.Scope; scope != nil { // of another shard's targets there is only the name, which is usually the folder
		for _, name := range scope.Targets {
			folder, _, _ := strings.Cut(name, ":")
			folders[folder] = true
		}
	}
	return folders
}

// hasLeft reports whether the branch has lately moved on from the report's commit, in one of its folders.
func (b *branch) hasLeft(ctx context.Context, report drift.Report) (bool, error) {
	comparison, known := b.comparisons[report.Commit]
	if !known {
		var err error
		if comparison, err = b.reader.Compare(ctx, report.Commit, b.name); err != nil {
			return false, err
		}
		b.comparisons[report.Commit] = comparison
	}
	if !b.leftLately(report.Commit, comparison) {
		return false, nil
	}
	for _, folder := range report.AllFolders() {
		touched := slices.ContainsFunc(comparison.Files, func(file string) bool { return b.targets.Touches(file, folder) })
		if folder == "" || !touched && !comparison.MoreFiles {
			continue
		}
		if changed, err := b.changedOnce(ctx, commitFolder{report.Commit, folder}); changed || err != nil {
			return changed, err
		}
	}
	return false, nil
}

// leftLately reports whether the commit is on the branch, and was its latest less than longestHold ago.
func (b *branch) leftLately(commit string, comparison forge.Comparison) bool {
	// A commit can be pushed long after its date, but one that the clone lacks was pushed after that was made.
	left, onBranch := b.fetchedAt, false
	for _, next := range comparison.Commits {
		if slices.Contains(next.Parents, commit) {
			left = later(left, next.At)
			onBranch = true
		}
	}
	return onBranch && b.now.Sub(left).Abs() < longestHold
}

// changedOnce reports whether the folder has a newer commit on the branch, and is not one that changes all the time.
func (b *branch) changedOnce(ctx context.Context, scanned commitFolder) (bool, error) {
	if changed, known := b.changed[scanned]; known {
		return changed, nil
	}
	before, err := b.reader.History(ctx, scanned.commit, scanned.folder, busyCommits)
	if err != nil {
		return false, err
	}
	latest, err := b.reader.History(ctx, b.name, scanned.folder, 1)
	if err != nil {
		return false, err
	}
	newer := len(latest) > 0 && (len(before) == 0 || latest[0].SHA != before[0].SHA)
	b.changed[scanned] = newer && !isBusy(before, b.now)
	return b.changed[scanned], nil
}

func isBusy(history []forge.Commit, now time.Time) bool {
	for _, commit := range history {
		if now.Sub(commit.At) > longestHold {
			return false
		}
		now = commit.At
	}
	return len(history) == busyCommits
}
