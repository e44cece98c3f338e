// Package render words reports and actions as Markdown, terminal text and JSON, and reads back its own Markdown.
//
// Foreign text stays text: it stands in code spans or is escaped, so that no
// mention, reference, HTML, checkbox or marker can come out of it. An issue
// fits in MaxBody, keeps its riskiest items, counts the rest, and keeps what
// people wrote in it. The package does no I/O and reads no clock.
package render

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/record"
	"driftbot/internal/triage"
)

// MaxBody is the most bytes of an issue or a comment. GitHub can answer 200 to a larger one and keep the old.
const MaxBody = 60_000

// headroom is left for a line or two of notes, so that adding one does not push out a row.
const headroom = 1_000

// Site is the repository that issues are written for. Its zero value gives no links.
type Site struct {
	Name      string
	FileURL   func(commit, path string, line int) string
	CommitURL func(commit string) string
	// Attaches means that an issue which leaves something out gets the full report as a file.
	Attaches bool
}

// Written is an issue ready for the forge.
type Written struct {
	// Title is empty when a person has retitled the issue.
	Title, Body string
	// Record is what the marker holds.
	Record record.Record
}

// Issue words an action's issue. was is the issue as it stands, or the zero Page for a new one.
func Issue(site Site, action triage.Action, was Page) Written {
	var kept notes
	compose := func(r record.Record, room record.Room) Written {
		r = r.Trim(room)
		approved := action.Approved.Trimmed(action.Record, r)
		r = r.Carrying(approved)
		d := &draft{site: site, record: r, room: room, approved: approved, onForge: true}
		d.write(action.Board)
		own := strings.Split(r.Heading()+"\n"+strings.TrimSpace(d.String())+"\n", "\n")
		r.Title, r.Lines = d.title(), packHashes(append(own, r.Heading()))
		return Written{Title: r.Title, Body: kept.weave(append(own, r.Marker())), Record: r}
	}
	retitled := was.title != was.Record.Title
	if was.isDamaged() { // the best guess at what was written is what would be
		was.lineUp(fit(action.Record, compose).Record)
		retitled = !ownTitle.MatchString(was.title)
	}
	kept = was.findNotes()
	result := fit(action.Record, compose)
	if retitled {
		result.Title = ""
	}
	return result
}

var ownTitle = regexp.MustCompile(`^(Drift in .*: \d|Cannot (fully )?scan |Drift dashboard$)`)

// rooms go from the most generous to the most frugal. Detail gives way before any row does.
var rooms = []record.Room{
	{Rows: 500, PerRow: 1000, ChangeBytes: 8000, Entries: 60},
	{Rows: 500, PerRow: 200, ChangeBytes: 1500, Entries: 40},
	{Rows: 500, PerRow: 20, ChangeBytes: 400, Entries: 20},
}

// fit returns the fullest version that fits. Only people's own notes can make one too large, and those stay.
func fit(r record.Record, compose func(record.Record, record.Room) Written) Written {
	fits := func(w Written) bool { return len(w.Body) <= MaxBody-headroom }
	r = r.Trim(rooms[0]) // once, so that the trials below do not each go through every finding
	for _, room := range rooms {
		if written := compose(r, room); fits(written) {
			return written
		}
	}
	var written Written
	for _, room := range []record.Room{rooms[len(rooms)-1], {Rows: 500, PerRow: 3, ChangeBytes: 100, Entries: 3}} {
		tooMany := sort.Search(room.Rows, func(rows int) bool {
			room.Rows = rows
			return !fits(compose(r, room))
		})
		room.Rows = max(tooMany-1, 0)
		if written = compose(r, room); tooMany > 1 {
			break
		}
	}
	return written
}

// Markdown returns each report as its issue would read, for a job summary or a pull request.
func Markdown(document drift.Document) string {
	var out strings.Builder
	if document.Repository != "" {
		out.WriteString("# " + inline(prose.Quote(document.Repository)) + "\n\n")
	}
	if document.Error != "" {
		out.WriteString(Fenced(document.Error) + "\n")
	}
	for _, report := range document.Reports {
		preview := triage.Preview(report)
		out.WriteString(fit(preview, func(r record.Record, room record.Room) Written {
			d := &draft{record: r.Trim(room), room: room}
			d.paragraph("## " + inline(d.heading(prose.Quote(clipName(report.Target)))))
			d.write(nil)
			return Written{Body: d.String()}
		}).Body)
	}
	for _, warning := range document.Warnings {
		out.WriteString("> [!NOTE]\n> " + inline(warning) + "\n\n")
	}
	return strings.TrimSpace(out.String()) + "\n"
}

// draft is Markdown being written about one record.
type draft struct {
	strings.Builder
	site     Site
	record   record.Record
	room     record.Room
	approved record.Approvals
	// onForge means that it will be an issue, with hidden keys and commands.
	onForge bool
}

func (d *draft) write(board *triage.Board) {
	switch {
	case d.record.Kind == record.Target:
		d.target()
	case d.record.Kind == record.Failures:
		d.sharedFailure()
	case board != nil:
		d.dashboard(*board)
	default:
		d.closure()
	}
}

// inTitle breaks up what a forge would act on in a title, which has no code spans to protect it.
var inTitle = regexp.MustCompile(`[@#!<` + "`" + `]`)

func (d *draft) title() string {
	const longest = 110 // Gitea cuts at 127 wide characters
	name := inTitle.ReplaceAllString(prose.Clip(prose.OneLine(d.record.Key), longest), "$0\u2060")
	if d.record.Key == "." {
		name = "the root folder"
	}
	return d.heading(name)
}

func (d *draft) heading(name string) string {
	r := d.record
	switch count := d.tally(r.Active()); {
	case r.Kind == record.Dashboard:
		return "Drift dashboard"
	case r.Kind == record.Failures:
		return "Cannot scan " + prose.Count(len(r.Members), "target") + ", for one reason"
	case count.total() > 0:
		return "Drift in " + name + ": " + count.headline(r.Report.Engine)
	case len(r.Report.Items) > 0:
		return fmt.Sprintf("Drift in %s: %d snoozed or ignored", name, len(r.Report.Items))
	case r.Report.Status == drift.Partial:
		return "Cannot fully scan " + name
	case r.Report.Status == drift.Failed:
		return "Cannot scan " + name
	}
	return "No drift in " + name
}

func (d *draft) tally(items []drift.Item) tally {
	count := tally{byAction: map[drift.Action]int{}}
	for _, group := range drift.Groups(items) {
		count.add(group.Items[0], d.record.Count(group))
	}
	for action, leftOut := range d.record.LeftOut.Counts {
		count.byAction[action] += leftOut
	}
	count.outside += d.record.LeftOut.Outside
	return count
}

// The methods below take Markdown, which the caller has made safe.

func (d *draft) paragraph(markdown string) { d.WriteString(strings.TrimRight(markdown, "\n") + "\n\n") }

func (d *draft) alert(kind string, lines ...string) {
	d.paragraph("> [!" + kind + "]\n> " + strings.Join(lines, "\n> "))
}

func (d *draft) table(header []string, rows [][]string) {
	lines := []string{"| " + strings.Join(header, " | ") + " |", strings.Repeat("|---", len(header)) + "|"}
	for _, row := range rows {
		lines = append(lines, "| "+strings.Join(mapTo(row, escapePipes), " | ")+" |")
	}
	d.paragraph(strings.Join(lines, "\n"))
}

// bullets takes Prose, and says how many more there were.
func (d *draft) bullets(lines []string, more int) {
	if more > 0 {
		lines = append(slices.Clone(lines), fmt.Sprintf("and %d more", more))
	}
	d.paragraph(strings.Join(mapTo(lines, func(line string) string { return "- " + inline(line) }), "\n"))
}

func (d *draft) folded(summary string, content func()) {
	d.paragraph("<details><summary>" + summary + "</summary>")
	content()
	d.paragraph("</details>")
}

func (d *draft) commit(sha string) string {
	if d.site.CommitURL == nil {
		return prose.Quote(shortCommit(sha))
	}
	return "[" + prose.Quote(shortCommit(sha)) + "](" + d.site.CommitURL(sha) + ")"
}

// at is " at COMMIT", or nothing when there is no commit.
func (d *draft) at(sha string) string {
	if sha == "" {
		return ""
	}
	return " at " + d.commit(sha)
}

// linked links Markdown to where the item is declared, if that is known.
func (d *draft) linked(markdown string, item drift.Item) string {
	if d.site.FileURL == nil || item.File == "" || d.record.Report.Commit == "" {
		return markdown
	}
	return "[" + markdown + "](" + d.site.FileURL(d.record.Report.Commit, item.File, item.Line) + ")"
}
