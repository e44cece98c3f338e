package render

import (
	"net/url"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file lists a target's findings, by action. They are lists because a phone cuts tables off.

var actionTitles = map[drift.Action]prose.Text{
	drift.Delete: "Delete", drift.Replace: "Replace", drift.Check: "Failing checks", drift.Create: "Create", drift.Update: "Update",
	drift.Forget: "No longer managed", drift.Import: "Import", drift.Move: "Move", drift.Output: "Outputs",
}

const observedTitle = "Changed outside, and applying leaves it"

func (d *draft) rows(groups []drift.Group) {
	order := slices.Clone(drift.Actions)
	if !d.words.KeepsState { // a new role adds hundreds of resources, and what changes among the old ones matters more
		create := slices.Index(order, drift.Create)
		update := slices.Index(order, drift.Update)
		order[create], order[update] = drift.Update, drift.Create
	}
	only := func(belongs func(drift.Item) bool) []drift.Group {
		return pie.Filter(groups, func(g drift.Group) bool { return belongs(g.Items[0]) })
	}
	incidental := d.record.Incidental()
	isAside := func(item drift.Item) bool { return incidental > 0 && item.IsIncidental() }
	d.list("Applying leaves these", only(func(item drift.Item) bool { return item.OpensIssue && !item.Undone }), 0)
	d.list("Upgrading their release undoes these", only(func(item drift.Item) bool { return item.Undone }), 0)
	for _, action := range order {
		leftOut := d.record.LeftOut.Counts[action]
		if incidental > 0 {
			leftOut -= d.record.LeftOut.Incidental[action]
		}
		rows := only(func(item drift.Item) bool { return item.Action == action && !item.OpensIssue && !isAside(item) })
		d.list(actionTitles[action], rows, leftOut)
	}
	if aside := only(isAside); len(aside) > 0 {
		columns := d.columns(aside)
		columns.action = true
		d.Folded(counted("Not counted: "+d.words.Indirect, incidental), func() { d.lines(aside, columns) })
	}
}

// columns says what differs from row to row, and so has to be said in each.
type columns struct{ action, cause, hosts, account, region bool }

func (d *draft) columns(groups []drift.Group) columns {
	changes := d.changes()
	cause := func(item drift.Item) string { return string(Cause(item, d.words)) }
	_, sharesCause := d.sharedCause(groups)
	return columns{
		cause:   !sharesCause && (d.words.KeepsState || varies(changes, cause)),
		hosts:   varies(changes, drift.Item.HostsHash),
		account: len(distinct(changes, accountOf)) > 1,
		region:  len(distinct(changes, regionOf)) > 1,
	}
}

// sharedCause returns the words for a heading that spare several rows from repeating their cause.
func (d *draft) sharedCause(groups []drift.Group) (prose.Text, bool) {
	if len(groups) < 2 || !d.words.KeepsState || groups[0].Items[0].OpensIssue {
		return "", false
	}
	first := Cause(groups[0].Items[0], d.words)
	if slices.ContainsFunc(groups, func(g drift.Group) bool { return Cause(g.Items[0], d.words) != first }) {
		return "", false
	}
	switch groups[0].Items[0].Cause {
	case drift.Outside:
		return ", all " + first, true
	case drift.Code:
		return ", all from the code", true
	}
	return "", false
}

// openRows is how many rows of a list show before the rest fold away.
const openRows = 25

func (d *draft) list(title prose.Text, groups []drift.Group, leftOut int) {
	if len(groups)+leftOut == 0 {
		return
	}
	count := leftOut
	for _, group := range groups {
		count += d.record.Count(group)
	}
	columns := d.columns(groups)
	cause, sharesCause := d.sharedCause(groups)
	if sharesCause && leftOut > 0 { // theirs is not known
		cause = ""
		columns.cause = true
	}
	d.Paragraph("### " + counted(title, count) + markdown.Inline(cause))

	open := len(groups)
	if open > openRows+5 {
		open = openRows
	}
	if open > 0 {
		d.lines(groups[:open], columns)
	}
	if rest := groups[open:]; len(rest) > 0 {
		d.Folded(markdown.Inline(prose.Count(len(rest), "more row")+", of the same or lower risk"), func() { d.lines(rest, columns) })
	}
	if leftOut > 0 {
		d.Say(prose.Number(leftOut) + " of these did not fit in this issue.")
	}
}

func (d *draft) lines(groups []drift.Group, columns columns) {
	d.Paragraph(markdown.Join(pie.Map(groups, func(group drift.Group) markdown.Text { return d.row(group, columns) }), "\n"))
}

func (d *draft) row(group drift.Group, columns columns) markdown.Text {
	line := "- " + d.linkedName(group)
	if about := d.about(group, columns); about != "" {
		line += " (" + markdown.Inline(about) + ")"
	}
	line += ": " + markdown.Inline(d.outcome(group))
	if len(group.Items) == 1 {
		line += historyLink(group.Items[0], " · ")
	}
	return line
}

// about is what stands in brackets after a row's name.
func (d *draft) about(group drift.Group, columns columns) prose.Text {
	item := group.Items[0]
	var parts []prose.Text
	if len(group.Items) == 1 {
		parts = append(parts, objectWords(item, columns.account, columns.region))
	}
	if columns.action {
		parts = append(parts, prose.Text(item.Action))
	}
	if columns.cause && item.Action != drift.Check && (!item.OpensIssue || item.Action == drift.Delete) {
		parts = append(parts, Cause(item, d.words))
	}
	if columns.hosts && len(item.Hosts) > 0 {
		parts = append(parts, "on "+hostWords(item.Hosts, item.HostCount(), d.words))
	}
	return prose.Join(parts, ", ")
}

// historyLink links the page that says who changed the item, if it has one.
func historyLink(item drift.Item, separator markdown.Text) markdown.Text {
	address, err := url.Parse(item.Object.History)
	if err != nil || address.Scheme != "https" || address.Host == "" || strings.ContainsAny(address.String(), " ()<>\\`\"") {
		return ""
	}
	return separator + "[who changed it](" + markdown.Text(address.String()) + ")"
}

func (d *draft) outcome(group drift.Group) prose.Text {
	item := group.Items[0]
	parts := []prose.Text{itemWords(item, d.words)}
	switch {
	case pie.All(group.Items, func(member drift.Item) bool { return member.Unchecked }):
		parts = append(parts, "**no longer checked**")
	case len(item.UncheckedOn) > 0:
		parts = append(parts, "no longer checked on "+prose.Names(item.UncheckedOn, 2))
	}
	if len(group.Items) == 1 {
		parts = append(parts, changedByWords(item.ChangedBy))
	}
	for _, hold := range d.record.Holds {
		if len(group.Items) == 1 && hold.Touches(item) {
			parts = append(parts, partWords(hold, item))
		}
	}
	return prose.Join(parts, "; ")
}

// partWords says which part of an item is held.
func partWords(hold record.Hold, item drift.Item) prose.Text {
	text := heldAs(hold.Until)
	if hold.Fingerprint == "" {
		paths := pie.Map(hold.Attributes, func(a record.Attribute) string { return drift.Change{Path: a.Path}.ShortPath() })
		text = prose.Names(paths, 3) + " " + text
	}
	if len(hold.Hosts) > 0 && len(drift.Without(item.Hosts, hold.Hosts)) > 0 {
		text += " on " + prose.Names(hold.Hosts, 2)
	}
	return text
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

func (d *draft) scanCommand() string { return "driftbot scan --target " + shellName(d.record.Key) }

func (d *draft) leftOut() {
	total := d.record.LeftOut.Total()
	if total == 0 {
		return
	}
	text := "**" + prose.Count(total, "item") + " left out**, none riskier than those shown. " +
		prose.Quote(d.scanCommand()) + " prints the full report"
	if d.site.Attaches {
		text += ", which is also attached as " + prose.Quote(FullReportName)
	}
	d.Say(text + ".")
}

// showMore says, once, how to see the values that the rows hide and that are not known to be secret.
func (d *draft) showMore() {
	mayBeShown := func(c drift.Change) bool { return c.IsHidden() && !c.Sensitive }
	withheld := func(item drift.Item) bool {
		return item.Action != drift.Create && slices.ContainsFunc(byEntry(item.Changes), mayBeShown)
	}
	if d.record.Report.ShowsAll || !slices.ContainsFunc(d.record.Active(), withheld) {
		return
	}
	how := prose.Quote("--values all")
	if d.record.Report.Path != "" {
		how = prose.Quote(d.scanCommand() + " --values all")
	}
	text := "Some values are hidden. Unless they are secret, " + how + " shows them to you, " +
		"and `safe_attributes` in `.driftbot.yaml` shows them here."
	d.Paragraph("<sub>" + markdown.Inline(text) + "</sub>")
}
