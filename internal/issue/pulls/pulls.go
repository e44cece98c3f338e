// Package pulls decides what a pull request is told of the drift that its apply would undo.
//
// It goes only by what the issues remember of the last scans, and by the names of the changed files. A pull request passes only
// if every target that it touches is known. The package does no I/O and reads no clock.
package pulls

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/stakes"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/wording"
)

// A Target is one in which an apply has something at stake, or may have.
type Target struct {
	Name string
	// Issue is 0 if it has none.
	Issue  int
	Words  wording.Engine
	Stakes []stakes.Stake
	// Unlisted counts those that its issue has no room for, and UnlistedReviewed says that their box is ticked.
	Unlisted         int
	UnlistedReviewed bool
	// IsUnknown means that its last scan failed, or did not take place.
	IsUnknown bool

	// branch is "" for the one that this run follows.
	branch  string
	folders []string
}

// Count is how much is at stake.
func (t Target) Count() int { return len(t.Stakes) + t.Unlisted }

// Open counts what nobody has agreed to.
func (t Target) Open() int {
	open := len(pie.FilterNot(t.Stakes, stakes.Stake.IsAgreed))
	if t.UnlistedReviewed {
		return open
	}
	return open + t.Unlisted
}

// Known is what the last scans have left.
type Known struct {
	// Issues are the current ones, and Remarks the dashboard's.
	Issues  []triage.Issue
	Remarks map[string]record.Remark
	// Unchecked are the targets that are never scanned.
	Unchecked []string
	Engines   wording.Engines
	// DefaultBranch is the repository's, and Branch the one that this run follows.
	DefaultBranch, Branch string
}

// Targets lists them in the order of their issues.
func (k Known) Targets() []Target {
	var targets []Target
	hasIssue := map[string]bool{}
	for _, issue := range k.Issues {
		if issue.State() != record.Over && !drift.IsInventory(issue.Record.Key) {
			targets = append(targets, k.targetOf(issue))
			hasIssue[issue.Record.Key] = issue.Record.Clean == nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(k.Remarks)) {
		remark := k.Remarks[name]
		target := Target{Name: name, IsUnknown: remark.Skipped && !drift.IsInventory(name), branch: k.Branch}
		target.folders = append(slices.Clip(remark.Reads), folderOf(name, remark.Path))
		if !hasIssue[name] {
			target.Stakes = stakes.OfIgnored(remark.Ignored, true)
		}
		targets = append(targets, target)
	}
	for _, name := range k.Unchecked {
		targets = append(targets, Target{Name: name, IsUnknown: true, branch: k.Branch, folders: []string{folderOf(name, "")}})
	}
	return pie.Filter(targets, func(t Target) bool { return t.Count() > 0 || t.IsUnknown })
}

func (k Known) targetOf(issue triage.Issue) Target {
	r := issue.Record
	target := Target{Name: r.Key, Issue: issue.Number, Words: k.Engines.Of(r.Report), branch: cmp.Or(r.Branch, k.DefaultBranch), folders: r.Reads}
	switch {
	case issue.Newer, issue.Damaged, r.Key == drift.ConfigurationTarget:
		return Target{Name: r.Key, Issue: issue.Number, IsUnknown: true, branch: k.Branch, folders: []string{"."}}
	case r.Kind == record.Failures:
		target.Name = pie.First(r.Members)
		target.IsUnknown = r.Clean == nil
		target.branch = k.Branch
		target.folders = slices.Concat(r.Reads, pie.Map(r.Members, func(name string) string { return folderOf(name, "") }))
		return target
	case r.Report.Path == "" || r.BranchUnknown:
		target.branch = k.Branch
	}
	target.folders = append(slices.Clip(r.Reads), folderOf(r.Key, r.Report.Path))
	target.IsUnknown = r.Failure != nil
	if r.Clean != nil {
		return target
	}
	target.Stakes = stakes.Of(r, issue.Approved, target.Words.KeepsState)
	target.Unlisted = r.LeftOut.Outside
	if target.Words.KeepsState {
		target.Unlisted = max(target.Unlisted, r.LeftOut.Counts[drift.Delete]+r.LeftOut.Counts[drift.Replace])
	}
	target.UnlistedReviewed = issue.Approved[r.LeftOut.Digest] && r.Snooze == nil
	return target
}

// folderOf falls back on the name, which is usually the folder, and is all that saved output has.
func folderOf(name, path string) string {
	folder, _, _ := strings.Cut(name, ":")
	return cmp.Or(path, folder)
}

// A Pull is an open pull request.
type Pull struct {
	Base string
	// Files are those that it changes. "." stands for any.
	Files []string
	// Adopts is its Mark, if driftbot opened it to adopt findings.
	Adopts string
}

// Touched returns the targets whose code it changes, without what it adopts.
func (p Pull) Touched(targets []Target, all drift.TargetFolders) []Target {
	var touched []Target
	for _, target := range targets {
		changes := func(file string) bool { return file == "." || all.Touches(file, target.folders...) }
		isEverywhere := target.IsUnknown && slices.Equal(target.folders, []string{"."})
		if target.branch != p.Base || !isEverywhere && !slices.ContainsFunc(p.Files, changes) {
			continue
		}
		target.Stakes = pie.FilterNot(target.Stakes, func(stake stakes.Stake) bool { return strings.Contains(p.Adopts, markOf(target.Name, stake.Item)) })
		touched = append(touched, target)
	}
	return touched
}

// Mark names the findings that a pull request adopts. It stops fitting one that changes again.
func Mark(target string, adopted []drift.Item) string {
	return strings.Join(pie.Map(adopted, func(item drift.Item) string { return markOf(target, item) }), "")
}

func markOf(target string, item drift.Item) string {
	return "+" + drift.Hash(target, item.Fingerprint())
}
