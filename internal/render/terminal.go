package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// ANSI styles.
const (
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

// terminal writes text in which no foreign escape sequence survives.
type terminal struct {
	strings.Builder
	colour bool
}

func (t *terminal) paint(style, text string) string {
	text = prose.OneLine(text)
	if !t.colour || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (t *terminal) prose(text prose.Text) string {
	var out strings.Builder
	for _, s := range prose.Spans(text) {
		style := ""
		if s.Bold {
			style = bold
		} else if s.Code {
			style = cyan
		}
		out.WriteString(t.paint(style, s.Text))
	}
	return out.String()
}

func (t *terminal) line(indent int, parts ...string) {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	t.WriteString(strings.Repeat("  ", indent) + strings.Join(parts, " ") + "\n")
}

func (t *terminal) block(indent int, text string) {
	for line := range strings.Lines(text) {
		t.line(indent, t.paint("", strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
}

func (t *terminal) list(title string, lines []prose.Text) {
	if len(lines) > 0 {
		t.line(1, t.paint(bold, title))
	}
	for _, line := range lines {
		t.line(2, t.prose(line))
	}
}

// Text returns the whole report for a terminal or a log. Unlike an issue it leaves nothing out.
func Text(document drift.Document, engines wording.Engines, colour bool) string {
	t := &terminal{colour: colour}
	if document.Repository != "" {
		t.line(0, t.paint(bold, "== "+document.Repository))
	}
	t.block(0, document.Error)
	for _, report := range document.Reports {
		t.report(report, engines.Of(report))
	}
	for _, warning := range document.Warnings {
		t.line(0, t.paint(yellow, "warning:"), t.prose(warning))
	}
	t.line(0, t.paint(bold, string(Summary(document))))
	return t.String()
}

// Summary counts a document's targets by status.
func Summary(document drift.Document) prose.Text {
	byStatus := map[drift.Status]int{}
	for _, report := range document.Reports {
		byStatus[report.Status]++
	}
	summary := prose.Count(len(document.Reports), "target")
	if len(document.Reports) > 0 {
		summary += " (" + counts(byStatus, drift.Statuses...) + ")"
	}
	return summary
}

var (
	nowMark      = map[drift.When]string{drift.Now: " (wrong now)"}
	statusStyles = map[drift.Status]string{drift.Clean: green, drift.Drifted: yellow, drift.Partial: red, drift.Failed: red}
	riskStyles   = map[drift.Risk]string{drift.Low: dim, drift.Medium: yellow, drift.High: red, drift.Critical: bold + ";" + red}
	actionStyles = map[drift.Action]string{
		drift.Create: green, drift.Update: yellow, drift.Replace: red, drift.Delete: red, drift.Check: red,
	}
)

func (t *terminal) report(r drift.Report, words wording.Engine) {
	t.line(0, t.paint(bold, r.Target+":"), t.paint(statusStyles[r.Status], string(r.Status)), string(Headline(r, words)))
	heading := t.Len()
	t.block(1, r.Error)
	d := newDraft(record.Record{Report: drift.Report{Items: r.Findings()}}, words)
	rows := drift.Groups(d.record.Report.Items)
	lead, _ := d.leadLines(rows)
	for _, line := range lead {
		t.line(1, t.prose(line))
	}
	for _, p := range d.parts(rows) {
		t.line(1, t.paint(bold, fmt.Sprintf("%s (%d)", prose.Plain(p.title), p.count)))
		for _, row := range p.rows {
			t.group(d, row)
		}
	}
	for _, nodes := range r.Nodes {
		t.line(1, t.prose(prose.QuoteList(nodes.Names, 3)+":"), catalogWords(nodes.Catalog))
	}
	t.list("Applying sets off", pie.Map(r.Refreshes, func(refresh drift.Refresh) prose.Text { return refreshWords(refresh, words) }))
	if drift.IsInventory(r.Target) {
		t.list("Counted", countLines(r.Counts))
	} else {
		t.list(observedTitle, pie.Map(r.OnlyObserved(), observedWords))
	}
	t.list("Not checked", gapsByReason(r.NotChecked, len(r.NotChecked)))
	t.list(fmt.Sprintf("Ignored (%d)", len(r.Ignored)), pie.Map(r.Ignored, ignoredWords))
	t.list("Health", pie.Map(r.Health, healthWords))
	t.list("Warnings", r.Warnings)
	if t.Len() > heading {
		t.line(0)
	}
}

func (t *terminal) group(d *draft, group drift.Group) {
	item := group.Items[0]
	action := string(item.Action)
	name := group.Address()
	hasName := len(group.Items) == 1 && d.names.hasName(item)
	if hasName {
		name = prose.Plain(d.names.subject(item))
	}
	if item.OpensIssue {
		action = "observed"
	}
	if len(group.Items) > 1 {
		name = fmt.Sprintf("%d × %s", len(group.Items), name)
	}
	about := []string{string(Cause(item, d.words)), string(item.Risk) + " risk"}
	if file, line := placeOf(item); file != "" {
		about = append(about, fmt.Sprintf("%s:%d", file, line))
	}
	t.line(1, t.paint(actionStyles[item.Action], fmt.Sprintf("%-7s", action)), t.paint(bold, name),
		t.paint(dim, "("+strings.Join(about, ", ")+")"))

	const indent = 5
	if len(item.Hosts) > 0 {
		t.line(indent, "on", t.prose(prose.QuoteList(item.Hosts, 5)))
	}
	if hasName {
		item.Object.Name = ""
		t.line(indent, t.paint(dim, item.Address), t.prose(objectWords(item)))
	} else if object := objectWords(item); object != "" && len(group.Items) == 1 {
		t.line(indent, t.prose(object))
	}
	if source := plainSource(item.Source); source != "" {
		t.line(indent, t.prose(source))
	}
	if item.PreviousAddress != "" {
		t.line(indent, "moved from", t.paint(cyan, item.PreviousAddress))
	}
	if item.Detail != "" {
		t.line(indent, t.prose(item.Detail))
	}
	if by := ChangedByWords(item.ChangedBy); by != "" && len(group.Items) == 1 {
		t.line(indent, t.prose(by))
	}
	for _, change := range byEntry(item.Changes) {
		t.line(indent, t.prose(fullChange(item, change)+inUnits(item, change)))
		t.block(indent+1, change.Diff)
	}
	for _, note := range item.Notes {
		if !note.Implied {
			t.line(indent, t.paint(riskStyles[note.Risk], "! "+note.Rule+nowMark[note.When]+":"), t.prose(note.Text))
			t.block(indent+1, note.Snippet)
			t.block(indent+1, note.Command)
		}
	}
}

// inUnits follows a change's raw values with what they amount to.
func inUnits(item drift.Item, c drift.Change) prose.Text {
	before, after, isAmount := amounts(c)
	switch {
	case !isAmount || before == "" || after == "":
		return ""
	case item.OpensIssue:
		return " (" + after + ", was " + before + ")"
	}
	return " (live " + before + ", code " + after + ")"
}

func plainSource(source drift.Source) prose.Text {
	var parts []prose.Text
	if source.Setting != "" {
		parts = append(parts, "set by "+prose.Name(source.Setting))
	}
	if source.Commit != "" {
		parts = append(parts, "from "+prose.Quote(markdown.ShortCommit(source.Commit))+" by "+prose.Name(source.Author))
	}
	return prose.Join(parts, ", ")
}

func catalogWords(c drift.Catalog) string {
	return fmt.Sprintf("%d total, %d added, %d removed, %d modified (%.2f%%); as a full diff, %d modified (%.2f%%)",
		c.Total, c.Added, c.Removed, c.Modified, c.Percent, c.ModifiedFull, c.PercentFull)
}
