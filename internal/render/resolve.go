package render

import (
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file gives the commands for the two ways out of drift.

func (d *draft) waysOut() {
	const mostNamed = 4
	r := d.record
	if !d.onForge || r.Clean != nil || r.Closed != nil || r.Failure != nil || r.Report.Path == "" {
		return
	}
	var addresses []string
	for _, group := range drift.Groups(r.Active()) {
		if d.words.Adopts != nil && d.words.Adopts(group.Items[0]) {
			addresses = append(addresses, group.Address())
		}
	}
	addresses = drift.SortedSet(addresses)

	var ways []prose.Text
	if len(addresses) > mostNamed {
		ways = append(ways, "**Keep what is live**, for the items that you name: "+AdoptCommands(r, []string{"ADDRESS"}, d.site.Offers))
	} else if len(addresses) > 0 {
		ways = append(ways, "**Keep what is live**: "+AdoptCommands(r, addresses, d.site.Offers))
	}
	if d.words.Applies && r.NeedsApplying() {
		// An issue is written before it has a number, and its target's name finds it too.
		ways = append(ways, "**Apply the code**: "+ApplyCommands(r, IssueByName(r.Key), d.site.Offers))
	}
	if len(ways) > 0 {
		d.Line("### Resolve")
		d.Bullets(ways, 0)
	}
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
	arguments := strings.Join(pie.Map(addresses, shellName), " ")
	local := prose.Quote("driftbot adopt --target " + shellName(r.Key) + valuesFlag(r) + " --write " + arguments)
	if !offers.Adopt {
		return "run " + local + "."
	}
	comment := prose.Quote(chatops.Prefix + " adopt " + strings.Join(pie.Map(addresses, InCommand), " "))
	return "comment " + comment + " for a pull request, or run " + local + "."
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
	return "tick the review boxes, and " + local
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
	d := draft{record: r, words: words}
	first := r.Criteria()[0].Key
	return pie.Map(criteria, func(c record.Criterion) prose.Text { return d.label(c, c.Key != first) })
}

// Shows reports whether a page's text has the rows, the values and the review boxes that its marker stands for.
func Shows(site Site, read page.Page) bool {
	r := read.Record
	d := site.draft(r, rooms[len(rooms)-1])
	d.onForge = true
	groups := drift.Groups(r.Active())
	d.rows(groups)
	d.leftOut()
	labels := d.labels()
	for _, c := range r.Unreviewed(func(record.Criterion) bool { return false }) {
		d.Line(page.Box(false, labels[c.Key], c.Key))
	}
	if r.LeftOut.Digest == "" { // or else there may have been no room for them
		d.details(groups, site.draft(r, d.room).warnings(groups))
	}
	return read.Shows(markdown.Text(strings.ReplaceAll(string(d.Text()), string(moreInExplain), "")))
}
