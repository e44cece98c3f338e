package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/system/paths"
)

// This file keeps the scan of a working copy away from an issue whose branch does not have that code.
// Such a scan may still open an issue for a target that has none.

// workingCopy asks the forge how somebody's checkout stands against its branches, and asks nothing twice.
type workingCopy struct {
	*sync
	origin    drift.Origin
	standings map[commitBranch]standing
	// unrelated and oldest are nil until they are needed.
	unrelated *bool
	oldest    *triage.Issue
}

type commitBranch struct{ commit, branch string }

// A standing is how a commit stands against a branch.
type standing struct {
	// exists is about the branch, and has means that the commit is in its history.
	exists, has bool
	// since is what the branch has gained after the commit.
	since forge.Comparison
	err   error
}

// holdUnpushed holds the scans that would write to such an issue, and reports whether anything has to be decided again.
func (s *sync) holdUnpushed(ctx context.Context, tasks []task, requests map[record.Identity][]triage.Request) bool {
	if !s.copy.isCheckout() {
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
		branch := s.copy.branchOf(ctx, issue)
		if issue.Number == 0 && s.isSharingFailure(target) {
			branch = s.copy.branchOf(ctx, s.copy.nearestIssue(target))
		}
		why := s.copy.whyNotOn(ctx, branch, target, issue.Record)
		switch {
		case why == "" && issue.Number != 0:
			s.branches[target] = s.copy.branchToNote(ctx, branch)
		case why == "":
		case hasNothingToLose(issue) && report != nil && report.Status != drift.Clean && !s.isSharingFailure(target):
			if !s.copy.standing(ctx, s.copy.origin.Commit, branch).has {
				report.CommittedAt = time.Time{} // or the branch's own commits would seem too old to close the issue
			}
		default:
			s.hold(target, why)
			for _, request := range jobsFor(target, requests) {
				request.AwaitsJob = true
			}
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

func (c *workingCopy) isCheckout() bool { return drift.IsCommit(c.origin.Commit) }

// branchOf returns the branch that the issue is about: the one that the operator names, or else the one that it came from.
func (c *workingCopy) branchOf(ctx context.Context, issue triage.Issue) string {
	main := c.Reader.Info().DefaultBranch
	followed := cmp.Or(c.origin.Branch, main)
	r := issue.Record
	own := cmp.Or(r.Branch, main)
	switch {
	case c.NamedBranch != "":
		return c.NamedBranch
	case own == followed, issue.Number == 0:
		return followed
	case r.BranchUnknown && drift.IsCommit(r.Report.Commit) && !c.standing(ctx, r.Report.Commit, own).has:
		return followed
	}
	if found := c.standing(ctx, c.origin.Commit, own); !found.exists && found.err == nil { // it was merged and deleted, or renamed
		return followed
	}
	return own
}

// branchToNote lets an issue move to the default branch, once that is scanned at a commit which both have.
func (c *workingCopy) branchToNote(ctx context.Context, own string) string {
	main := c.Reader.Info().DefaultBranch
	if c.NamedBranch == "" && cmp.Or(c.origin.Branch, main) == main && c.standing(ctx, c.origin.Commit, main).has {
		return main
	}
	return own
}

// whyNotOn says why the scan of a target, or its absence, is not known to be that of the branch's code. It returns "" if it is.
func (c *workingCopy) whyNotOn(ctx context.Context, branch, target string, known record.Record) string {
	report := c.reports[target]
	uncommitted := c.origin.Uncommitted[target]
	if report == nil {
		uncommitted = c.origin.UncommittedLayout
	}
	found := c.standing(ctx, c.origin.Commit, branch)
	switch {
	case found.err != nil:
		return fmt.Sprintf("cannot tell whether the branch %s has the scanned code: %v", branch, found.err)
	case !found.exists, !found.has && c.isUnrelated(ctx):
		return ""
	case !found.has:
		return fmt.Sprintf("this scan is of %.7s, which the branch %s does not have; push it there, "+
			"or if another branch is the one to scan, name that as `branch` in the operator's file, "+
			"or delete the merged one that the issue came from", c.origin.Commit, branch)
	case len(uncommitted) > 0:
		return fmt.Sprintf("this scan may rest on uncommitted changes, in %s; "+
			"commit and push them, put them away, or have Git ignore what is no code", strings.Join(uncommitted, ", "))
	case !endsSomething(report, known):
	case touches(found.since, report, known), isMergedIn(c.origin.Commit, found.since):
		return leftBehind(c.origin.Commit, branch)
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
func touches(since forge.Comparison, report *drift.Report, known record.Record) bool {
	folders := []string{known.Report.Path}
	if report != nil {
		folders = append([]string{report.Path}, report.Folders...)
	}
	return since.MoreFiles || slices.ContainsFunc(since.Files, func(file string) bool {
		return slices.Contains(config.FileNames, path.Base(file)) || paths.InsideAny(file, folders)
	})
}

// isUnrelated reports whether the forge knows nothing of the working copy: that is no clone of it, and shares no history with it.
func (c *workingCopy) isUnrelated(ctx context.Context) bool {
	if c.unrelated == nil {
		c.unrelated = new(false)
		if drift.IsCommit(c.origin.FirstCommit) && !strings.EqualFold(c.origin.Repository, c.Reader.Info().Name) {
			known, err := c.Reader.History(ctx, c.origin.FirstCommit, ".", 1)
			*c.unrelated = err == nil && len(known) == 0
		}
	}
	return *c.unrelated
}

func (c *workingCopy) standing(ctx context.Context, commit, branch string) standing {
	key := commitBranch{commit, branch}
	if found, asked := c.standings[key]; asked {
		return found
	}
	head, err := forge.Head(ctx, c.Reader, branch)
	found := standing{exists: err == nil, has: head == commit}
	if !errors.Is(err, forge.ErrNoBranch) {
		found.err = err
	}
	if found.exists && !found.has {
		found.since, found.err = c.Reader.Compare(ctx, commit, head)
		found.has = slices.ContainsFunc(found.since.Commits, func(next forge.Commit) bool { return slices.Contains(next.Parents, commit) })
	}
	c.standings[key] = found
	return found
}

// pushedPart returns the document less all that rests on code which the branches lack, and reports whether the configuration is theirs.
func (c *workingCopy) pushedPart(ctx context.Context, document drift.Document) (_ drift.Document, configured bool) {
	document.Reports = slices.DeleteFunc(slices.Clone(document.Reports), func(report drift.Report) bool {
		return c.whyNotOn(ctx, c.branchOf(ctx, c.nearestIssue(report.Target)), report.Target, record.Record{}) != ""
	})
	if c.whyNotOn(ctx, c.branchOf(ctx, c.nearestIssue("")), "", record.Record{}) == "" {
		return document, true
	}
	document.Scope = nil
	return document, false
}

// nearestIssue returns the target's issue, or else the oldest about any folder, which says what branch the repository is scanned at.
func (c *workingCopy) nearestIssue(target string) triage.Issue {
	if issue, exists := triage.Current(c.issues.of(record.Identity{Kind: record.Target, Key: target})); exists {
		return issue
	}
	if c.oldest == nil {
		issues := c.issues.current()
		c.oldest = &triage.Issue{}
		if at := slices.IndexFunc(issues, func(issue triage.Issue) bool { return issue.Record.Report.Path != "" }); at >= 0 {
			c.oldest = &issues[at]
		}
	}
	return *c.oldest
}
