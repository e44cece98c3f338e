package render

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/markdown"
	"driftbot/internal/prose"
	"driftbot/internal/record"
)

// This file writes the tables of a target's issue: one per action.

var tableTitles = map[drift.Action]prose.Text{
	drift.Delete: "Delete", drift.Replace: "Replace", drift.Check: "Failing checks", drift.Create: "Create", drift.Update: "Update",
	drift.Forget: "No longer managed", drift.Import: "Import", drift.Move: "Move", drift.Output: "Outputs",
}

const observedTitle = "Changed outside, and applying leaves it"

func (d *draft) tables(groups []drift.Group) {
	order := slices.Clone(drift.Actions)
	if !d.words.KeepsState { // a new role adds hundreds of resources, and what changes among the old ones matters more
		create := slices.Index(order, drift.Create)
		update := slices.Index(order, drift.Update)
		order[create], order[update] = drift.Update, drift.Create
	}
	only := func(belongs func(drift.Item) bool) []drift.Group {
		return slices.DeleteFunc(slices.Clone(groups), func(g drift.Group) bool { return !belongs(g.Items[0]) })
	}
	for _, action := range order {
		rows := only(func(item drift.Item) bool { return item.Action == action && !item.OpensIssue })
		columns := d.changeColumns()
		if action == drift.Check {
			columns = []column{{"Check", d.linkedName}, {"Result", d.changeCell}}
		}
		d.table(tableTitles[action], columns, rows, d.record.LeftOut.Counts[action])
	}
	d.table(observedTitle, d.changeColumns(), only(func(item drift.Item) bool { return item.OpensIssue }), 0)
}

type column struct {
	heading markdown.Text
	cell    func(drift.Group) markdown.Text
}

// changeColumns leaves out a column that would say the same in every row of the issue.
func (d *draft) changeColumns() []column {
	changes := d.changes()
	noun := string(d.words.Item)
	columns := []column{{markdown.Inline(prose.Text(strings.ToUpper(noun[:1]) + noun[1:])), d.linkedName}}
	if d.words.KeepsState || varies(changes, func(item drift.Item) string { return string(item.Cause) }) {
		columns = append(columns, column{"Cause", func(g drift.Group) markdown.Text {
			return markdown.Inline(Cause(g.Items[0], d.words))
		}})
	}
	if varies(changes, drift.Item.HostsHash) {
		columns = append(columns, column{"On", func(g drift.Group) markdown.Text {
			return markdown.Inline(hostWords(g.Items[0].Hosts, g.Items[0].HostCount(), d.words))
		}})
	}
	return append(columns, column{"Change", d.changeCell})
}

func (d *draft) changeCell(group drift.Group) markdown.Text {
	item := group.Items[0]
	parts := []prose.Text{itemWords(item, d.words)}
	switch {
	case !slices.ContainsFunc(group.Items, func(member drift.Item) bool { return !member.Unchecked }):
		parts = append(parts, "**no longer checked**")
	case len(item.UncheckedOn) > 0:
		parts = append(parts, "no longer checked on "+prose.Names(item.UncheckedOn, 2))
	}
	for _, hold := range d.record.Holds {
		if len(group.Items) == 1 && hold.Touches(item) {
			parts = append(parts, partWords(hold, item))
		}
	}
	return markdown.Inline(prose.Join(parts, "; "))
}

// partWords says which part of an item is held.
func partWords(hold record.Hold, item drift.Item) prose.Text {
	text := map[bool]prose.Text{true: "ignored", false: "snoozed"}[hold.IsIgnore()]
	if hold.Fingerprint == "" {
		paths := mapTo(hold.Attributes, func(a record.Attribute) string { return drift.Change{Path: a.Path}.ShortPath() })
		text = prose.Names(paths, 3) + " " + text
	}
	if len(hold.Hosts) > 0 && len(drift.Without(item.Hosts, hold.Hosts)) > 0 {
		text += " on " + prose.Names(hold.Hosts, 2)
	}
	return text
}

// openRows is how many rows of a table show before the rest fold away.
const openRows = 25

func (d *draft) table(title prose.Text, columns []column, groups []drift.Group, leftOut int) {
	if len(groups)+leftOut == 0 {
		return
	}
	header := mapTo(columns, func(c column) markdown.Text { return c.heading })
	var rows [][]markdown.Text
	count := leftOut
	for _, group := range groups {
		count += d.record.Count(group)
		rows = append(rows, mapTo(columns, func(c column) markdown.Text { return c.cell(group) }))
	}
	d.section(title, count)

	open := slices.IndexFunc(groups, func(g drift.Group) bool { return g.Items[0].Indirect && g.Items[0].Risk == drift.Low })
	rest := " for " + d.words.Indirect
	if open < 0 {
		open = len(rows)
	}
	if open > openRows+5 {
		open = openRows
		rest = ", of the same or lower risk"
	}
	if open > 0 {
		d.Table(header, rows[:open])
	}
	if open < len(rows) {
		d.Folded(markdown.Inline(prose.Count(len(rows)-open, "more row")+rest), func() { d.Table(header, rows[open:]) })
	}
	if leftOut > 0 {
		d.Say(prose.Number(leftOut) + " of these did not fit in this issue.")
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
	command := prose.Quote("driftbot scan --target " + prose.ShellWord(prose.ClipName(d.record.Key)))
	text := "**" + prose.Count(total, "item") + " left out**, none riskier than those shown. " + command + " prints the full report"
	if d.site.Attaches {
		text += ", which is also attached as " + prose.Quote(FullReportName)
	}
	d.Say(text + ".")
}
