package render

import (
	"fmt"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
)

// This file writes the tables of a target's issue: one per action.

var sectionTitles = map[drift.Action]string{
	drift.Delete: "Delete", drift.Replace: "Replace", drift.Check: "Failing checks", drift.Create: "Create", drift.Update: "Update",
	drift.Forget: "No longer managed", drift.Import: "Import", drift.Move: "Move", drift.Output: "Outputs",
}

func (d *draft) sections(groups []drift.Group) {
	order := drift.Actions
	if !d.record.Report.Engine.Plans() { // a new role adds hundreds of resources, and what changes among the old ones matters more
		order = []drift.Action{drift.Delete, drift.Replace, drift.Check, drift.Update, drift.Create, drift.Forget, drift.Move}
	}
	for _, action := range order {
		d.section(sectionTitles[action], groups, d.record.LeftOut.Counts[action], func(item drift.Item) bool { return item.Action == action && !item.OpensIssue })
	}
	d.section("Changed outside, and applying leaves it", groups, 0, func(item drift.Item) bool { return item.OpensIssue })
}

// openRows is how many rows of a table show before the rest fold away.
const openRows = 25

func (d *draft) section(title string, groups []drift.Group, leftOut int, belongs func(drift.Item) bool) {
	engine := d.record.Report.Engine
	groups = slices.DeleteFunc(slices.Clone(groups), func(g drift.Group) bool { return !belongs(g.Items[0]) })
	if len(groups)+leftOut == 0 {
		return
	}
	// A column that says the same in every row of the issue is left out.
	changes, ofChecks := d.changes(), title == sectionTitles[drift.Check]
	hostsVary := !ofChecks && varies(changes, drift.Item.HostsHash)
	showCause := !ofChecks && (engine.Plans() || varies(changes, func(item drift.Item) string { return string(item.Cause) }))
	columns := func(name, cause, hosts, change string) []string {
		row := []string{name}
		if showCause {
			row = append(row, cause)
		}
		if hostsVary {
			row = append(row, hosts)
		}
		return append(row, change)
	}

	var rows [][]string
	count := leftOut
	for _, group := range groups {
		item := group.Items[0]
		count += d.record.Count(group)
		rows = append(rows, columns(d.linked(inline(d.record.Name(group)), item), inline(causeWords(item)), inline(hostWords(item.Hosts, item.HostCount(), engine)), inline(itemWords(item, engine))))
	}
	header := columns(map[bool]string{true: "Task", false: "Resource"}[engine == drift.Ansible], "Cause", "On", "Change")
	if ofChecks {
		header = []string{"Check", "Result"}
	}
	d.paragraph(fmt.Sprintf("### %s (%d)", title, count))
	open := slices.IndexFunc(groups, func(g drift.Group) bool { return g.Items[0].Indirect && g.Items[0].Risk == drift.Low })
	rest := " for classes and defined types"
	if open < 0 {
		open = len(rows)
	}
	if open > openRows+5 {
		open, rest = openRows, ", of the same or lower risk"
	}
	if open > 0 {
		d.table(header, rows[:open])
	}
	if open < len(rows) {
		d.folded(prose.Count(len(rows)-open, "more row")+rest, func() { d.table(header, rows[open:]) })
	}
	if leftOut > 0 {
		d.paragraph(fmt.Sprintf("%d of these did not fit in this issue.", leftOut))
	}
}

// changes lists the active findings that are not checks.
func (d *draft) changes() []drift.Item {
	return slices.DeleteFunc(slices.Clone(d.record.Active()), func(item drift.Item) bool { return item.Action == drift.Check })
}

// sameHosts returns a finding whose hosts are those of every change, if there is one.
func (d *draft) sameHosts() (drift.Item, bool) {
	changes := d.changes()
	if len(changes) == 0 || len(changes[0].Hosts) == 0 || varies(changes, drift.Item.HostsHash) {
		return drift.Item{}, false
	}
	return changes[0], true
}

func varies(items []drift.Item, by func(drift.Item) string) bool {
	return slices.ContainsFunc(items, func(item drift.Item) bool { return by(item) != by(items[0]) })
}

// FullReportName is the file that holds what an issue had no room for.
const FullReportName = "driftbot-report.txt"

func (d *draft) leftOut() {
	total := d.record.LeftOut.Total()
	if total == 0 {
		return
	}
	text := fmt.Sprintf("**%s left out**, none riskier than those shown. %s prints the full report", prose.Count(total, "item"),
		prose.Quote("driftbot scan --target "+prose.ShellWord(clipName(d.record.Key))))
	if d.site.Attaches {
		text += ", which is also attached as " + prose.Quote(FullReportName)
	}
	d.paragraph(inline(text + "."))
}
