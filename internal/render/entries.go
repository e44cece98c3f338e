package render

import (
	"cmp"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file lists a target's findings by action, each once, with its box. They are lists because a phone cuts tables off.

var sectionTitles = map[record.Section]prose.Text{
	record.Left: "Applying leaves these", record.Undone: "Upgrading their release undoes these",
	record.Section(drift.Delete): "Delete", record.Section(drift.Replace): "Replace", record.Section(drift.Check): "Failing checks",
	record.Section(drift.Create): "Create", record.Section(drift.Update): "Update", record.Section(drift.Forget): "No longer managed",
	record.Section(drift.Import): "Import", record.Section(drift.Move): "Move", record.Section(drift.Output): "Outputs",
}

// A part is one section's findings.
type part struct {
	section record.Section
	title   prose.Text
	rows    []drift.Group
	// count includes the leftOut findings, which have no row.
	count, leftOut int
}

// parts returns the sections that have findings, in the order in which they are shown.
func (d *draft) parts(rows []drift.Group) []part {
	order := []record.Section{record.Left, record.Undone}
	for _, action := range drift.Actions {
		order = append(order, record.Section(action))
	}
	if !d.words.KeepsState { // a new role adds hundreds of resources, and what changes among the old ones matters more
		create := slices.Index(order, record.Section(drift.Create))
		order[create], order[create+1] = order[create+1], order[create]
	}
	sectionOf := d.record.Sections()
	bySection := pie.GroupBy(rows, func(row drift.Group) record.Section { return sectionOf(row.Items[0]) })
	var parts []part
	for _, section := range append(order, record.Incidental) {
		p := part{section: section, rows: bySection[section], leftOut: d.record.LeftOutOf(section)}
		p.title = cmp.Or(sectionTitles[section], "Not counted: "+d.words.Indirect)
		if section == record.Left {
			p.title = cmp.Or(d.words.Left, p.title)
		}
		p.count = p.leftOut + pie.Sum(pie.Map(p.rows, d.record.Count))
		if p.count > 0 {
			parts = append(parts, p)
		}
	}
	return parts
}

func (d *draft) criteria(rows []drift.Group) {
	d.Paragraph("### Acceptance criteria")
	if d.onForge && len(rows) > 0 && d.record.Clean == nil {
		d.Paragraph("Tick a box once its bold words are true.")
	}
	criteria := d.record.Criteria()
	d.findings(rows, criteria)
	d.leftOut()
	if len(rows) > 0 {
		d.Line("**Then**")
	}
	steps := pie.Filter(criteria, func(c record.Criterion) bool { return c.Section == record.Closing })
	d.Paragraph(markdown.Join(pie.Map(steps, d.step), "\n"))
	d.reviews()
}

func (d *draft) step(c record.Criterion) markdown.Text {
	return d.box(c, markdown.Inline(d.label(c)))
}

func (d *draft) box(c record.Criterion, text markdown.Text) markdown.Text {
	key := ""
	if d.onForge {
		key = c.Key
	}
	return page.Box(d.approved.Ticks(c), text, key)
}

func (d *draft) findings(rows []drift.Group, criteria []record.Criterion) {
	d.common = commonAmong(rows)
	for _, p := range d.parts(rows) {
		own := pie.Filter(criteria, func(c record.Criterion) bool { return c.Section == p.section })
		d.part(p, own)
	}
}

// openRows is how many rows with no box of their own show before the rest fold away.
const openRows = 15

func (d *draft) part(p part, criteria []record.Criterion) {
	heading := "**" + counted(p.title, p.count) + "**"
	d.saidOrigin = ""
	if p.leftOut == 0 {
		heading += d.sayUsualOrigin(p.rows)
	}
	if p.section == record.Left {
		heading += " They need a fix by hand, or in the code."
	}
	d.Line(heading)

	var lines, folded []markdown.Text
	open := openRows
	if p.section == record.Incidental {
		open = 0
	}
	list := func(indent markdown.Text, entries []listed) {
		for at, entry := range entries {
			if at < open || len(entries) <= open+open/3 {
				lines = append(lines, indent+d.bullet(entry))
			} else {
				folded = append(folded, "- "+entry.text)
			}
		}
	}
	boxed := map[string]bool{}
	for _, c := range criteria {
		for _, row := range c.Rows {
			boxed[row.Key] = true
		}
		label := "**" + sentence(prose.Unbold(d.label(c))) + "**"
		switch {
		case c.Follows:
			lines = append(lines, d.box(c, markdown.Inline(label)))
		case len(byCause(c.Rows)) == 1 && open > 0:
			lines = append(lines, d.box(c, d.entry(label, c.Rows...)))
		default:
			shared, entries := d.entries(c.Rows, open > 0)
			lines = append(lines, d.box(c, markdown.Inline(label+" "+shared)))
			list("  ", entries)
		}
	}
	_, entries := d.entries(pie.Filter(p.rows, func(row drift.Group) bool { return !boxed[row.Key] }), false)
	list("", entries)
	d.Paragraph(markdown.Join(lines, "\n"))
	if len(folded) > 0 {
		d.Folded(markdown.Inline(prose.Count(len(folded), "more row")+", of the same or lower risk"), func() {
			d.Paragraph(markdown.Join(folded, "\n"))
		})
	}
	if p.leftOut > 0 {
		d.Say(prose.Number(p.leftOut) + " of these did not fit in this issue.")
	}
}

// listed is an entry with no box of its own, and its first row.
type listed struct {
	text markdown.Text
	row  drift.Group
}

func (d *draft) bullet(entry listed) markdown.Text {
	if !d.onForge {
		return "- " + entry.text
	}
	return page.Row(entry.text, entry.row)
}

// entries words rows for a list. If they may share their evidence and all have the same, that is returned apart.
func (d *draft) entries(rows []drift.Group, mayShare bool) (shared prose.Text, entries []listed) {
	clusters := byCause(rows)
	if mayShare && len(clusters) > 1 {
		shared = d.evidence(clusters[0]...)
	}
	saysMore := func(cluster []drift.Group) bool {
		return d.evidence(cluster...) != shared || d.origin(cluster[0].Items[0]) != d.saidOrigin
	}
	if shared != "" && slices.ContainsFunc(clusters, saysMore) {
		shared = ""
	}
	for _, cluster := range clusters {
		if shared == "" {
			entries = append(entries, listed{d.entry("", cluster...), cluster[0]})
		} else {
			names := markdown.Linked(capitalized(d.names.subjects(d.record, cluster...)), d.linksOf(cluster...))
			entries = append(entries, listed{names, cluster[0]})
		}
	}
	return shared, entries
}

// entry words rows that have one cause. With no criterion, it starts with their names.
func (d *draft) entry(criterion prose.Text, rows ...drift.Group) markdown.Text {
	item := rows[0].Items[0]
	evidence := d.evidence(rows...)
	words := criterion + " " + cmp.Or(evidence, capitalized(d.plainly(item)))
	if criterion == "" {
		words = capitalized(d.names.subjects(d.record, rows...)) + ": " + cmp.Or(uncapitalized(evidence), d.plainly(item))
	}
	line := markdown.Linked(words, d.linksOf(rows...))
	if origin := d.sharedOrigin(rows); origin != "" && origin != d.saidOrigin && !saysOrigin(evidence, d.common.without(item)) {
		line += " " + origin
	}
	if len(rows) == 1 && asksWho(rows[0]) {
		line += historyLink(item, " ", "Who did it?")
	}
	return line
}

// plainly is for a finding of which there is nothing to say but its action.
func (d *draft) plainly(item drift.Item) prose.Text {
	plain := map[drift.Action]prose.Text{
		drift.Create: "new", drift.Delete: "to be " + d.words.Deleted, drift.Import: "adopted as it is",
		drift.Check: "fails", drift.Forget: "no longer managed",
	}
	return cmp.Or(plain[item.Action], "changed") + "."
}

// asksWho reports whether a row is worth a link to who changed it. The others have theirs among the addresses.
func asksWho(row drift.Group) bool {
	item := row.Items[0]
	return len(row.Items) == 1 && item.ChangedBy.Call == "" && (item.Risk == drift.Critical || item.Risk == drift.High && item.OpensIssue)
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
