package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
)

// This file words a report as Prose, once, for Markdown and the terminal alike.

// tally counts findings by action.
type tally struct {
	byAction map[drift.Action]int
	observed int
	outside  int
}

func (t *tally) add(item drift.Item, count int) {
	if t.byAction == nil {
		t.byAction = map[drift.Action]int{}
	}
	if item.OpensIssue {
		t.observed += count
		return
	}
	t.byAction[item.Action] += count
	if item.Cause.FromOutside() && item.Action != drift.Check {
		t.outside += count
	}
}

func (t tally) resources() int {
	total := 0
	for action, count := range t.byAction {
		if action != drift.Output && action != drift.Check {
			total += count
		}
	}
	return total
}

func (t tally) total() int {
	return t.resources() + t.byAction[drift.Output] + t.byAction[drift.Check] + t.observed
}

func noun(engine drift.Engine) string {
	if engine == drift.Ansible {
		return "task"
	}
	return "resource"
}

// counts joins the counts that are not zero, as in "4 create, 5 update".
func counts(words []string, numbers ...int) string {
	var parts []string
	for i, number := range numbers {
		if number > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", number, words[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// headline is the findings in a few words: "10 resources (4 create, 5 update, 1 replace)".
func (t tally) headline(engine drift.Engine) string {
	var parts []string
	if n := t.byAction; t.resources() > 0 {
		parts = append(parts, prose.Count(t.resources(), noun(engine))+" ("+counts(
			[]string{"create", "update", "replace", "delete", "move", "import", "forget"},
			n[drift.Create], n[drift.Update], n[drift.Replace], n[drift.Delete], n[drift.Move], n[drift.Import], n[drift.Forget])+")")
	}
	return strings.Join(append(parts, t.extras()...), ", ")
}

func (t tally) extras() []string {
	var parts []string
	for _, extra := range []struct {
		count int
		noun  string
	}{{t.byAction[drift.Output], "output"}, {t.byAction[drift.Check], "failing check"}, {t.observed, "outside change"}} {
		if extra.count > 0 {
			parts = append(parts, prose.Count(extra.count, extra.noun))
		}
	}
	return parts
}

// scanner names what looked: the command that a maintainer would run.
func scanner(engine drift.Engine) string {
	switch {
	case engine.Plans():
		return "`" + string(engine) + " plan`"
	case engine == drift.Ansible:
		return "`ansible-playbook --check`"
	}
	return cmp.Or(map[drift.Engine]string{drift.Puppet: "Puppet"}[engine], "The scan")
}

// summary is the sentence that opens an issue.
func (t tally) summary(engine drift.Engine) string {
	if t.resources() == 0 {
		return "The scan finds **" + prose.JoinAnd(t.extras()) + "**, and no " + noun(engine) + " that applying would change."
	}
	text := fmt.Sprintf("%s finds **%s** out of step with the code", scanner(engine), prose.Count(t.resources(), noun(engine)))
	// The tool's own figures, which count a replacement twice, let a reader match the issue to a plan.
	if n := t.byAction; engine.Plans() && n[drift.Create]+n[drift.Update]+n[drift.Replace]+n[drift.Delete] > 0 {
		text += fmt.Sprintf(" (%d to add, %d to change, %d to destroy)", n[drift.Create]+n[drift.Replace], n[drift.Update], n[drift.Delete]+n[drift.Replace])
	}
	if extras := t.extras(); len(extras) > 0 {
		text += ", and " + prose.JoinAnd(extras)
	}
	switch {
	case t.outside == 1 && t.resources() == 1:
		return text + ". It was changed outside " + engine.Name() + "."
	case t.outside == 1:
		return text + ". One was changed outside " + engine.Name() + "."
	case t.outside > 1:
		return fmt.Sprintf("%s. %d were changed outside %s.", text, t.outside, engine.Name())
	}
	return text + "."
}

func causeWords(item drift.Item) string {
	switch {
	case item.Cause == drift.Outside && (item.Action == drift.Create || item.Action == drift.Delete && item.OpensIssue):
		return "deleted outside"
	case item.Cause == drift.State && item.HasRule("deposed"):
		return "deposed"
	case item.Cause == drift.State && item.HasRule("tainted"):
		return "tainted"
	}
	words := map[drift.Cause]string{drift.Outside: "changed outside", drift.Both: "outside and code", drift.Perpetual: "differs on every run"}
	return cmp.Or(words[item.Cause], string(item.Cause))
}

// changeWords describes one change, naming it by path.
func changeWords(c drift.Change, path string, longest int) string {
	name := prose.Quote(path)
	before, after := prose.Quote(prose.Clip(c.Before, longest)), prose.Quote(prose.Clip(c.After, longest))
	switch {
	case c.Kind == drift.Computed && c.Before != "":
		return name + " " + before + " → known after apply"
	case c.Kind == drift.Computed:
		return name + " known after apply"
	case c.Kind == drift.Reordered:
		return name + " reordered"
	case c.Kind == drift.Reformatted:
		return name + " reformatted only"
	case c.Before != "" && c.After != "":
		return name + " " + before + " → " + after
	case c.After != "":
		return "sets " + name + " to " + after
	case c.Before != "":
		return "removes " + name + " " + before
	case c.Kind == drift.Added:
		return "sets " + name
	case c.Kind == drift.Removed:
		return "removes " + name
	case c.Sensitive:
		return name + " changed (sensitive)"
	}
	return name + " changed"
}

// changesInCell is how many attributes a table cell names.
const changesInCell = 3

// itemWords says in one line what applying does to an item.
func itemWords(item drift.Item, engine drift.Engine) string {
	var parts []string
	switch {
	case item.Action == drift.Replace && item.CreatesFirst:
		parts = append(parts, "create, then destroy")
	case item.Action == drift.Replace && engine.Plans():
		parts = append(parts, "destroy, then create")
	case item.Imported:
		parts = append(parts, "imported")
	}
	if item.PreviousAddress != "" {
		parts = append(parts, "moved from "+prose.Quote(clipName(item.PreviousAddress)))
	}
	if item.Action != drift.Create {
		parts = append(parts, briefChanges(item))
	}
	parts = append(parts, item.Detail)
	for _, note := range item.Notes {
		if !note.Implied && note.Label != "" && note.Risk.Rank() >= drift.High.Rank() {
			parts = append(parts, "**"+note.Label+"**")
		} else if !note.Implied {
			parts = append(parts, note.Label)
		}
	}
	plain := map[drift.Action]string{drift.Create: "new", drift.Delete: "destroyed", drift.Import: "adopted as it is", drift.Check: "fails", drift.Forget: "no longer managed"}
	if !engine.Plans() {
		plain[drift.Delete] = "removed"
	}
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "; "), plain[item.Action], "changed")
}

func briefChanges(item drift.Item) string {
	weight := func(c drift.Change) int {
		score := 0
		for i, telling := range []bool{c.Kind != drift.Computed, c.Before+c.After != "", c.Cause.FromOutside(), c.ForcesReplacement} {
			if telling {
				score += 1 << i
			}
		}
		return score
	}
	changes := slices.Clone(item.Changes)
	slices.SortStableFunc(changes, func(a, b drift.Change) int { return weight(b) - weight(a) })
	var parts []string
	for _, c := range changes[:min(len(changes), changesInCell)] {
		words := changeWords(c, prose.Clip(c.ShortPath(), 60), 60)
		if c.ForcesReplacement {
			words += " (forces it)"
		}
		parts = append(parts, words)
	}
	parts = slices.Compact(parts)
	if more := item.ChangeCount() - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	return strings.Join(parts, ", ")
}

// fullChange describes a change by its whole path, with what sets it apart from the item's others.
func fullChange(item drift.Item, c drift.Change) string {
	text := changeWords(c, c.Path, 300)
	if c.ForcesReplacement {
		text += " (forces replacement)"
	}
	if item.Cause == drift.Both && c.Cause != "" {
		text += " (" + causeWords(drift.Item{Cause: c.Cause}) + ")"
	}
	return text
}

// clipName keeps one odd name from taking the room of a hundred others.
func clipName(name string) string { return prose.Clip(name, 200) }

func hostWords(hosts []string, total int, engine drift.Engine) string {
	if total <= 2 {
		return prose.QuoteList(hosts, 2)
	}
	if engine == drift.Puppet {
		return prose.Count(total, "node")
	}
	return prose.Count(total, "host")
}

func catalogWords(c drift.Catalog) string {
	return fmt.Sprintf("%d total, %d added, %d removed, %d modified (%.2f%%); as a full diff, %d modified (%.2f%%)",
		c.Total, c.Added, c.Removed, c.Modified, c.Percent, c.ModifiedFull, c.PercentFull)
}

func ignoredWords(ignored drift.Ignored) string {
	text := prose.Quote(clipName(ignored.Address))
	if len(ignored.Attributes) > 0 {
		text += " (" + prose.QuoteList(ignored.Attributes, 3) + ")"
	}
	if ignored.Until != "" {
		text += " until " + ignored.Until
	}
	if ignored.Reason != "" {
		text += ": " + prose.Clip(ignored.Reason, 200)
	}
	return text
}

// gapsByReason puts blind spots with the same reason on one line.
func gapsByReason(gaps []drift.Gap, mostNames int) []string {
	var reasons []string
	names := map[string][]string{}
	for _, gap := range gaps {
		if names[gap.Why] == nil {
			reasons = append(reasons, gap.Why)
		}
		names[gap.Why] = append(names[gap.Why], clipName(gap.What))
	}
	for i, why := range reasons {
		reasons[i] = prose.QuoteList(names[why], mostNames) + ": " + why
	}
	return reasons
}

func shortCommit(sha string) string { return sha[:min(len(sha), 7)] }

// onlyObserved lists the observed changes that are not findings.
func onlyObserved(r drift.Report) []drift.Item {
	return slices.DeleteFunc(slices.Clone(r.Observed), func(item drift.Item) bool { return item.OpensIssue })
}

func observedWords(item drift.Item) string {
	return prose.Quote(clipName(item.Address)) + ": " + cmp.Or(briefChanges(item), "deleted")
}

func refreshWords(refresh drift.Refresh, engine drift.Engine) string {
	verbs := map[drift.Effect]string{drift.Restart: "restarts", drift.Start: "starts", drift.Run: "runs"}
	if engine == drift.Ansible {
		verbs[drift.Restart] = "runs"
	}
	text := prose.Quote(clipName(refresh.Address)) + " " + verbs[refresh.Effect]
	if len(refresh.Hosts) > 0 {
		text += " on " + hostWords(refresh.Hosts, len(refresh.Hosts)+refresh.MoreHosts, engine)
	}
	if len(refresh.Because) > 0 {
		text += " because of " + prose.QuoteSome(refresh.Because, 2, len(refresh.Because)+refresh.MoreBecause)
	}
	return text
}

func healthWords(health drift.Health) string {
	if health.Passed {
		return prose.Quote(health.Name) + " passes"
	}
	return strings.TrimSuffix(prose.Quote(health.Name)+" fails: "+health.Detail, ": ")
}
