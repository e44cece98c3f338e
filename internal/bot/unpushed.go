package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
)

// This file keeps the scan of a working copy away from an issue whose branch does not have that code.
// Such a scan may still open an issue for a target that has none.

// holdUnpushed holds the scans that would write to such an issue, and reports whether anything has to be decided again.
func (s *sync) holdUnpushed(ctx context.Context, tasks []task, requests map[record.Identity][]triage.Request) bool {
	if !s.isCheckout() {
		return false
	}
	again := false
	removed := s.document.Scope.Removed()
	for _, target := range s.atStake(tasks) {
		issue, _ := triage.Current(s.issues.of(record.Identity{Kind: record.Target, Key: target}))
		report := s.reports[target]
		folder := issue.Record.Report.Path
		if issue.Number == 0 || target == drift.ConfigurationTarget {
			folder = target
		}
		isRemoved := report == nil && removed(target, folder)
		if !isRemoved && (report == nil || report.Skipped) {
			continue
		}
		again = true
		branch := s.branchOf(ctx, issue)
		if issue.Number == 0 && s.isSharingFailure(target) {
			branch = s.branchOf(ctx, s.nearestIssue(target))
		}
		why := s.whyNotOn(ctx, branch, target, issue.Record)
		switch {
		case why == "" && issue.Number != 0:
			s.branches[target] = s.branchToNote(ctx, branch)
		case why == "":
		case hasNothingToLose(issue) && report != nil && report.Status != drift.Clean && !s.isSharingFailure(target):
			if !s.standing(ctx, s.document.Origin.Commit, branch).has {
				report.CommittedAt = time.Time{} // or the branch's own commits would seem too old to close the issue
			}
		default:
			s.hold(target, why, requests)
		}
	}
	return again
}

// atStake lists the targets whose issues are about to be written or answered, shared ones included.
func (s *sync) atStake(tasks []task) []string {
	var targets []string
	for _, t := range tasks {
		switch action := t.expected[0]; {
		case !action.Writes() && len(action.Replies) == 0:
		case t.id.Kind == record.Target:
			targets = append(targets, t.id.Key)
		default:
			shared, _ := triage.Current(s.issues.of(t.id))
			targets = append(targets, shared.Record.Members...)
		}
	}
	return drift.SortedSet(targets)
}

func hasNothingToLose(issue triage.Issue) bool {
	state := issue.State()
	return state == record.None || state == record.Over && issue.Record.Snooze == nil && len(issue.Record.Holds) == 0
}

func (s *sync) isSharingFailure(target string) bool {
	speaksForIt := func(issue triage.Issue) bool { return issue.Open && slices.Contains(issue.Record.Members, target) }
	return slices.ContainsFunc(s.issues.current(), speaksForIt)
}

func (s *sync) isCheckout() bool { return drift.IsCommit(s.document.Origin.Commit) }

// branchOf returns the branch that the issue is about: the one that the operator names, or else the one that it came from.
func (s *sync) branchOf(ctx context.Context, issue triage.Issue) string {
	followed := s.followed()
	r := issue.Record
	own := cmp.Or(r.Branch, s.Reader.Info().DefaultBranch)
	switch {
	case s.NamedBranch != "":
		return s.NamedBranch
	case own == followed, issue.Number == 0:
		return followed
	case r.BranchUnknown && drift.IsCommit(r.Report.Commit) && !s.standing(ctx, r.Report.Commit, own).has:
		return followed
	}
	if found := s.standing(ctx, s.document.Origin.Commit, own); !found.exists && found.err == nil { // it was merged and deleted, or renamed
		return followed
	}
	return own
}

// branchToNote lets an issue move to the default branch, once that is scanned at a commit which both have.
func (s *sync) branchToNote(ctx context.Context, own string) string {
	main := s.Reader.Info().DefaultBranch
	if s.NamedBranch == "" && s.followed() == main && s.standing(ctx, s.document.Origin.Commit, main).has {
		return main
	}
	return own
}

// whyNotOn says why the scan of a target, or its absence, is not known to be that of the branch's code. It returns "" if it is.
func (s *sync) whyNotOn(ctx context.Context, branch, target string, known record.Record) string {
	report := s.reports[target]
	uncommitted := s.document.Origin.Uncommitted[target]
	if report == nil {
		uncommitted = s.document.Origin.UncommittedLayout
	}
	found := s.standing(ctx, s.document.Origin.Commit, branch)
	switch {
	case found.err != nil:
		return fmt.Sprintf("cannot tell whether the branch %s has the scanned code: %v", branch, found.err)
	case !found.exists, !found.has && s.unrelated():
		return ""
	case !found.has:
		return fmt.Sprintf("this scan is of %.7s, which the branch %s does not have; push it there, "+
			"or if another branch is the one to scan, name that as `branch` in the operator's file, "+
			"or delete the merged one that the issue came from", s.document.Origin.Commit, branch)
	case len(uncommitted) > 0:
		return fmt.Sprintf("this scan may rest on uncommitted changes, in %s; "+
			"commit and push them, scan a fresh clone, or have Git ignore what is no code", strings.Join(uncommitted, ", "))
	case !endsSomething(report, known):
	case s.touches(found.since, report, known), isMergedIn(s.document.Origin.Commit, found.since):
		return leftBehind(s.document.Origin.Commit, branch)
	case len(newVariables(report, known)) > 0:
		return fmt.Sprintf("this scan may rest on %s, which Git ignores and the scan that found the drift did not have; "+
			"scan without that, or close the issue", strings.Join(newVariables(report, known), ", "))
	}
	return ""
}

func endsSomething(report *drift.Report, known record.Record) bool {
	return report == nil || report.Status == drift.Clean || report.HasFindings() && known.Compare(report.Findings()).Gone
}

// isMergedIn reports whether the branch has the commit only through a merge, which may have dropped its changes.
func isMergedIn(commit string, since forge.Comparison) bool {
	firstParent := map[string]string{}
	isParent := map[string]bool{}
	for _, next := range since.Commits {
		for at, parent := range next.Parents {
			isParent[parent] = true
			if at == 0 {
				firstParent[next.SHA] = parent
			}
		}
	}
	head := slices.IndexFunc(since.Commits, func(next forge.Commit) bool { return !isParent[next.SHA] })
	if head < 0 {
		return false
	}
	reached := since.Commits[head].SHA
	for firstParent[reached] != "" {
		reached = firstParent[reached]
	}
	return reached != commit
}

// newVariables lists the scan's own variable files that the issue's scan lacked. One of a lower Judgement may not have noted them.
func newVariables(report *drift.Report, known record.Record) []string {
	if report == nil || known.Report.Judgement < report.Judgement {
		return nil
	}
	return drift.Without(report.OwnVariables, known.Report.OwnVariables)
}

// touches reports whether later commits have changed the configuration, or the target's folders.
func (s *sync) touches(since forge.Comparison, report *drift.Report, known record.Record) bool {
	folders := []string{known.Report.Path}
	if report != nil {
		folders = report.AllFolders()
	}
	matters := func(file string) bool { return config.IsFile(file) || s.folders.Touches(file, folders...) }
	return since.MoreFiles || slices.ContainsFunc(since.Files, matters)
}

// isUnrelated reports whether the forge knows nothing of the working copy: that is no clone of it, and shares no history with it.
func (s *sync) isUnrelated(ctx context.Context) bool {
	origin := s.document.Origin
	if !drift.IsCommit(origin.FirstCommit) || strings.EqualFold(origin.Repository, s.Reader.Info().Name) {
		return false
	}
	known, err := s.Reader.History(ctx, origin.FirstCommit, ".", 1)
	return err == nil && len(known) == 0
}

// pushedPart returns the document less all that rests on code which the branches lack, and reports whether the configuration is theirs.
func (s *sync) pushedPart(ctx context.Context, document drift.Document) (_ drift.Document, configured bool) {
	document.Reports = slices.DeleteFunc(slices.Clone(document.Reports), func(report drift.Report) bool {
		return s.whyNotOn(ctx, s.branchOf(ctx, s.nearestIssue(report.Target)), report.Target, record.Record{}) != ""
	})
	if s.whyNotOn(ctx, s.branchOf(ctx, s.nearestIssue("")), "", record.Record{}) == "" {
		return document, true
	}
	document.Scope = nil
	return document, false
}

// nearestIssue returns the target's issue, or else the oldest about any folder, which says what branch the repository is scanned at.
func (s *sync) nearestIssue(target string) triage.Issue {
	if issue, exists := triage.Current(s.issues.of(record.Identity{Kind: record.Target, Key: target})); exists {
		return issue
	}
	return s.oldest()
}

func (s *sync) oldestIssue() triage.Issue {
	return pie.First(pie.Filter(s.issues.current(), func(issue triage.Issue) bool { return issue.Record.Report.Path != "" }))
}
