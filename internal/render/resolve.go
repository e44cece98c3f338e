package render

import (
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// This file gives the commands for the two ways out of drift.

func (d *draft) waysOut() {
	r := d.record
	if !d.onForge || r.Clean != nil || r.Closed != nil || r.Failure != nil || r.Report.Path == "" {
		return
	}
	const mostNamed = 2
	var ways []prose.Text
	names := d.adoptable()
	switch {
	case len(names) > mostNamed: // the reader has to choose
		ways = append(ways, "Keep what is live by name, as in "+adoptCommand(r, names[len(names)-1:], d.site.Offers)+".")
	case len(names) > 0:
		ways = append(ways, "Keep what is live with "+adoptCommand(r, drift.SortedSet(names), d.site.Offers)+".")
	}
	if d.words.Applies && r.NeedsApplying() {
		// An issue is written before it has a number, and its target's name finds it too.
		ways = append(ways, "To apply, "+ApplyCommands(r, IssueByName(r.Key), d.site.Offers))
	}
	if len(ways) > 0 {
		d.Say(prose.Join(ways, " "))
	}
}

// adoptable names the first findings that `adopt` has an edit for, as a command takes them.
func (d *draft) adoptable() []string {
	const most = 20
	var names []string
	for _, row := range drift.Groups(d.record.Active()) {
		item := row.Items[0]
		switch {
		case d.words.Adopts == nil || !d.words.Adopts(item) || len(names) == most:
		case len(row.Items) > 1 || !d.names.hasName(item):
			names = append(names, row.Address())
		case drift.Resolve([]string{item.Name()}, d.record.Report.Items)[0].IsAmbiguous():
			names = append(names, string(d.names.kindOf(item))+" "+item.Name())
		default:
			names = append(names, item.Name())
		}
	}
	return pie.UniqueStable(names)
}

// IssueByName is how --issue is given a target's name, so that it is taken for neither a number nor a flag.
func IssueByName(target string) string {
	if strings.Trim(target, "#0123456789") == "" || strings.HasPrefix(target, "-") {
		target = "./" + target
	}
	return shellName(target)
}

func shellName(name string) string { return prose.ShellWord(prose.ClipName(name)) }

// InCommand writes an address so that a comment command takes it for one.
func InCommand(address string) string {
	address = prose.ClipName(address)
	if strings.Contains(address, " ") {
		return string(prose.Quote(address))
	}
	return address
}

// AdoptCommands ends a sentence with the commands that adopt the items.
func AdoptCommands(r record.Record, addresses []string, offers chatops.Offers) prose.Text {
	local := "run " + adoptCommand(r, addresses, chatops.Offers{}) + "."
	if !offers.Adopt {
		return local
	}
	return "comment " + adoptCommand(r, addresses, offers) + " for a pull request, or " + local
}

// adoptCommand is the easiest of them.
func adoptCommand(r record.Record, addresses []string, offers chatops.Offers) prose.Text {
	if offers.Adopt {
		return prose.Quote(chatops.Prefix + " adopt " + strings.Join(pie.Map(addresses, InCommand), " "))
	}
	arguments := strings.Join(pie.Map(addresses, shellName), " ")
	return prose.Quote("driftbot adopt --target " + shellName(r.Key) + valuesFlag(r) + " --write " + arguments)
}

// ApplyCommands ends a sentence with the commands that apply an issue.
func ApplyCommands(r record.Record, issue string, offers chatops.Offers) prose.Text {
	local := "run " + LocalApply(r, issue) + "."
	if offers.Apply {
		local = "comment " + prose.Quote(chatops.Prefix+" apply") + ", or " + local
	}
	if r.IsBlocked() {
		return "see to the state that the last apply left, as the top of the issue says, and then " + local
	}
	return "tick the boxes and " + local
}

// LocalApply is the command that applies an issue as it was scanned.
func LocalApply(r record.Record, issue string) prose.Text {
	command := "driftbot apply --issue " + issue
	if r.Branch != "" {
		command += " --branch " + shellName(r.Branch)
	}
	return prose.Quote(command + valuesFlag(r))
}

// valuesFlag is needed where it was the operator, and not the repository, who chose to show all values.
func valuesFlag(r record.Record) string {
	if r.Report.ShowsAll {
		return " --values all"
	}
	return ""
}

// Unreviewed words the review boxes of a page that are not ticked.
func Unreviewed(site Site, read page.Page) []prose.Text {
	return BoxLabels(read.Record, site.Engines.Of(read.Record.Report), read.Record.Unreviewed(read.ShowsTicked))
}

// BoxLabels words some of a record's criteria.
func BoxLabels(r record.Record, words wording.Engine, criteria []record.Criterion) []prose.Text {
	d := newDraft(r, words)
	return pie.Map(criteria, func(c record.Criterion) prose.Text {
		label := capitalized(d.label(c))
		if title := sectionTitles[c.Section]; title != "" && len(byCause(c.Rows)) > 1 { // the label names none of them
			label += ", under " + title
		}
		return label
	})
}

// Shows reports whether a page's text has the findings, the values and the review boxes that its marker stands for.
func Shows(site Site, read page.Page) bool {
	r := read.Record
	rows := drift.Groups(r.Active())
	if read.HasEarlierLayout() {
		return read.Names(pie.Map(rows, func(row drift.Group) prose.Text { return prose.Name(row.Address()) }))
	}
	d := site.draft(r, rooms[len(rooms)-1])
	d.onForge = true
	criteria := r.Criteria()
	d.findings(rows, criteria)
	d.leftOut()
	for _, c := range criteria {
		if c.Section == record.Closing && c.IsReview() {
			d.Line(d.step(c))
		}
	}
	if r.LeftOut.Digest == "" { // or else there may have been no room for them
		for _, row := range d.detailed(rows) {
			d.Paragraph(d.moreAbout(row))
		}
	}
	return read.Shows(d.Text())
}
