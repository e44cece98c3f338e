// Package render words reports and actions as Markdown, terminal text and JSON.
//
// It knows an engine only by the wording that it is given. An issue fits in a
// forge's limit, keeps its riskiest items and counts the rest. The package does
// no I/O and reads no clock.
package render

import (
	"sort"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Site is the repository that issues are written for.
type Site struct {
	Name    string
	Links   markdown.Links
	Engines wording.Engines
	// Attaches means that an issue which leaves something out gets the full report as a file.
	Attaches bool
	Offers   chatops.Offers
	// Sweep is the scan that a reply on the dashboard speaks of.
	Sweep *drift.Document
}

// Written is an issue ready for the forge.
type Written struct {
	// Title is empty when a person has retitled the issue.
	Title, Body string
	// Record is what the marker holds.
	Record record.Record
}

// Issue words an action's issue. was is the issue as it stands, or the zero Page for a new one.
func Issue(site Site, action triage.Action, was page.Page) Written {
	var notes page.Notes
	action.Record = action.Record.LaidOut(action.Approved)
	compose := func(r record.Record, room record.Room) Written {
		r = r.Trim(room)
		approved := action.Approved.Trimmed(action.Record, r)
		d := site.draft(r.Carrying(approved), room)
		d.approved = approved
		d.onForge = true
		d.write(action.Board)
		d.record.Title = d.title()
		body, stored := notes.Body(d.record, d.Text())
		return Written{Title: stored.Title, Body: body, Record: stored}
	}
	written := was.Record
	retitled := was.Title != written.Title
	if was.IsDamaged() { // the best guess at what was written is what would be
		written = fit(action.Record, compose).Record
		was = was.Assuming(written)
		retitled = was.Title != written.Title && !was.HasOwnTitle()
	}
	notes = was.Notes()
	result := fit(action.Record, compose)
	if retitled {
		result.Title = ""
	}
	return result
}

// rooms go from the most generous to the most frugal. Detail gives way before any row does.
var rooms = []record.Room{
	{Rows: 500, PerRow: 1000, ChangeBytes: 8000, Entries: 60, Hosts: 20_000},
	{Rows: 500, PerRow: 200, ChangeBytes: 1500, Entries: 40, Hosts: 5000},
	{Rows: 500, PerRow: 20, ChangeBytes: 400, Entries: 20, Hosts: 2000},
}

// fit returns the fullest version that fits. Only people's own notes can make one too large, and those stay.
func fit(r record.Record, compose func(record.Record, record.Room) Written) Written {
	fits := func(w Written) bool { return len(w.Body) <= page.Room }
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
		room.Rows = max(tooMany-1, 1)
		written = compose(r, room)
		if tooMany > 1 {
			break
		}
	}
	return written
}

// Markdown returns each report as its issue would read, for a job summary or a pull request.
func Markdown(document drift.Document, engines wording.Engines) string {
	var out markdown.Document
	if document.Repository != "" {
		out.Paragraph("# " + markdown.Code(document.Repository))
	}
	if document.Error != "" {
		out.Paragraph(markdown.Fenced("text", document.Error))
	}
	for _, report := range document.Reports {
		written := fit(triage.Preview(report), func(r record.Record, room record.Room) Written {
			d := Site{Engines: engines}.draft(r.Trim(room), room)
			d.Paragraph("## " + markdown.Inline(d.heading(prose.Name(report.Target), func(worst prose.Text) prose.Text { return worst })))
			d.write(nil)
			return Written{Body: string(d.Text())}
		})
		out.Paragraph(markdown.Text(written.Body))
	}
	for _, warning := range document.Warnings {
		out.Alert("NOTE", markdown.Inline(warning))
	}
	return strings.TrimSpace(string(out.Text())) + "\n"
}

// draft is Markdown being written about one record.
type draft struct {
	markdown.Document
	site     Site
	words    wording.Engine
	record   record.Record
	room     record.Room
	approved record.Approvals
	// onForge means that it will be an issue, with hidden keys and commands.
	onForge bool
	names   namer
	varying varying
	common  commonChanges
	// saidOrigin is what the heading of the section that is being written says of where its findings come from.
	saidOrigin markdown.Text
}

func newDraft(r record.Record, words wording.Engine) *draft {
	d := &draft{words: words, record: r, names: newNamer(r.Report.Items)}
	d.varying = d.whatVaries()
	return d
}

func (s Site) draft(r record.Record, room record.Room) *draft {
	d := newDraft(r, s.Engines.Of(r.Report))
	d.site = s
	d.room = room
	return d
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

// tally counts the active findings.
func (d *draft) tally() tally {
	count := tally{byAction: map[drift.Action]int{}}
	r := d.record
	hasIncidental := r.Incidental() > 0
	for _, group := range drift.Groups(r.Active()) {
		if !hasIncidental || !group.Items[0].IsIncidental() {
			count.add(group.Items[0], r.Count(group))
		}
	}
	for action, leftOut := range r.LeftOut.Counts {
		count.byAction[action] += leftOut
		if hasIncidental {
			count.byAction[action] -= r.LeftOut.Incidental[action]
		}
	}
	count.outside += r.LeftOut.Outside
	isRestart := func(refresh drift.Refresh) bool { return refresh.Effect == drift.Restart }
	count.restarts = len(pie.Filter(r.Report.Refreshes, isRestart)) + r.LeftOut.Entries[record.RestartList]
	return count
}

// at is " at COMMIT", or nothing when there is no commit.
func (d *draft) at(sha string) markdown.Text { return d.site.Links.At(sha) }

// section starts a part that lists this many things.
func (d *draft) section(title prose.Text, count int) { d.Paragraph("### " + counted(title, count)) }

func counted(title prose.Text, count int) markdown.Text {
	return markdown.Inline(title + " (" + prose.Number(count) + ")")
}
