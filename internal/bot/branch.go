package bot

import (
	"cmp"
	"context"
	"errors"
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
	held := false
	for _, target := range s.alarms(tasks) {
		// Nobody would bring a working copy up to date for a job that waits.
		if len(jobsFor(target, requests)) > 0 && s.document.Origin.FetchedAt.IsZero() {
			continue
		}
		behind, err := s.isLeftBehind(ctx, *s.reports[target])
		if err != nil {
			s.Log.Warn("cannot tell whether the branch has moved, so the remaining scans count", "error", err)
			break
		}
		if behind {
			held = true
			s.hold(target, leftBehind(s.reports[target].Commit, s.followed()), requests)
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
	return slices.DeleteFunc(drift.SortedSet(targets), func(target string) bool {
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

// hold makes the target one that this run did not scan, so its jobs go on waiting.
func (s *sync) hold(target, why string, requests map[record.Identity][]triage.Request) {
	for _, request := range jobsFor(target, requests) {
		request.AwaitsJob = true
	}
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

// followed is the forge's branch that the scanned code follows.
func (s *sync) followed() string {
	return cmp.Or(s.document.Origin.Branch, s.Reader.Info().DefaultBranch)
}

type (
	commitBranch struct{ commit, branch string }
	commitFolder struct{ commit, folder string }
)

// A standing is how a commit stands against a branch.
type standing struct {
	// exists is about the branch, and has means that the commit is in its history.
	exists, has bool
	// since is what the branch has gained after the commit.
	since forge.Comparison
	err   error
}

func (s *sync) standing(ctx context.Context, commit, branch string) standing {
	key := commitBranch{commit, branch}
	if found, asked := s.standings[key]; asked {
		return found
	}
	head, err := forge.Head(ctx, s.Reader, branch)
	found := standing{exists: err == nil, has: head == commit}
	if !errors.Is(err, forge.ErrNoBranch) {
		found.err = err
	}
	if found.exists && !found.has {
		found.since, found.err = s.Reader.Compare(ctx, commit, head)
		found.has = found.since.Follows(commit)
	}
	s.standings[key] = found
	return found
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

// isLeftBehind reports whether the branch has lately moved on from the report's commit, in one of its folders.
func (s *sync) isLeftBehind(ctx context.Context, report drift.Report) (bool, error) {
	found := s.standing(ctx, report.Commit, s.followed())
	if found.err != nil || !s.leftLately(report.Commit, found.since) {
		return false, found.err
	}
	for _, folder := range report.AllFolders() {
		touched := slices.ContainsFunc(found.since.Files, func(file string) bool { return s.folders.Touches(file, folder) })
		if folder == "" || !touched && !found.since.MoreFiles {
			continue
		}
		if changed, err := s.changedOnce(ctx, commitFolder{report.Commit, folder}); changed || err != nil {
			return changed, err
		}
	}
	return false, nil
}

// leftLately reports whether the commit is on the branch, and was its latest less than longestHold ago.
func (s *sync) leftLately(commit string, comparison forge.Comparison) bool {
	// A commit can be pushed long after its date, but one that the clone lacks was pushed after that was made.
	left := s.document.Origin.FetchedAt
	for _, next := range comparison.Commits {
		if slices.Contains(next.Parents, commit) {
			left = later(left, next.At)
		}
	}
	return comparison.Follows(commit) && s.decider.Now.Sub(left).Abs() < longestHold
}

// changedOnce reports whether the folder has a newer commit on the branch, and is not one that changes all the time.
func (s *sync) changedOnce(ctx context.Context, scanned commitFolder) (bool, error) {
	if changed, known := s.changed[scanned]; known {
		return changed, nil
	}
	before, err := s.Reader.History(ctx, scanned.commit, scanned.folder, busyCommits)
	if err != nil {
		return false, err
	}
	latest, err := s.Reader.History(ctx, s.followed(), scanned.folder, 1)
	if err != nil {
		return false, err
	}
	newer := len(latest) > 0 && (len(before) == 0 || latest[0].SHA != before[0].SHA)
	s.changed[scanned] = newer && !isBusy(before, s.decider.Now)
	return s.changed[scanned], nil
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
