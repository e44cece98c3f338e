package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file writes the parts of a target's issue that follow its checklist.

const moreInExplain markdown.Text = "`/driftbot explain ADDRESS` shows any other item."

// details holds what the rows had to shorten, for the riskiest rows first.
func (d *draft) details(groups []drift.Group, warned map[string]prose.Text) {
	var blocks []markdown.Text
	_, sameHosts := d.sameHosts()
	budget := 4 * d.room.ChangeBytes
	for _, group := range groups {
		item := group.Items[0]
		if sameHosts {
			item.Hosts = nil
		}
		if item.Action == drift.Create && !d.words.KeepsState { // the owner and mode of every new file would bury the rest
			item.Changes = pie.Filter(item.Changes, func(c drift.Change) bool { return c.Diff != "" })
		}
		unsaid := slices.ContainsFunc(item.Notes, func(n drift.Note) bool {
			return n.Snippet != "" || !n.Implied && n.Risk != drift.Low && !strings.Contains(string(warned[group.Key]), string(n.Text))
		})
		changes := byEntry(item.Changes)
		hasMore := len(changes) > changesInRow || item.ChangeCount() > len(item.Changes)
		shortened := slices.ContainsFunc(changes, func(c drift.Change) bool { return c.Diff != "" || isShortened(c) })
		if !unsaid && !shortened && !hasMore && len(group.Items) == 1 {
			continue
		}
		block := d.linkedName(group) + "\n" + ItemDetails(item, d.words)
		if len(group.Items) > 1 {
			block += "- " + markdown.Inline("instances: "+prose.Names(drift.Addresses(group.Items), 5)) + "\n"
		}
		budget -= len(block)
		if budget < 0 && len(blocks) > 0 {
			blocks = append(blocks, moreInExplain)
			break
		}
		blocks = append(blocks, block)
	}
	if len(blocks) > 0 {
		d.Folded("Attributes and notes in full", func() {
			for _, block := range blocks {
				d.Paragraph(block)
			}
		})
	}
}

// ItemDetails lists an item's changes and notes.
func ItemDetails(item drift.Item, words wording.Engine) markdown.Text {
	var out markdown.Document
	bullet := func(text prose.Text) { out.Line("- " + markdown.Inline(text)) }
	block := func(language, text string) {
		if text != "" {
			out.Line("\n" + markdown.Fenced(language, text))
		}
	}
	for _, change := range byEntry(item.Changes) {
		if item.Action != drift.Create || change.After+change.Diff != "" { // all of a new resource is new
			bullet(fullChange(item, change))
		}
		block("diff", change.Diff)
	}
	if more := item.ChangeCount() - len(item.Changes); more > 0 {
		bullet("and " + prose.Number(more) + " more")
	}
	if len(item.Hosts) > 0 {
		bullet("on " + prose.QuoteSome(item.Hosts, 10, item.HostCount()))
	}
	for _, note := range item.Notes {
		if !note.Implied {
			bullet(note.Text)
			block(words.Language, note.Snippet)
		}
	}
	return out.Text()
}

// remarks writes what is known but asks for nothing.
func (d *draft) remarks() {
	r := d.record
	list := func(summary prose.Text, lines []prose.Text, more int) {
		if len(lines)+more > 0 {
			d.Folded(counted(summary, len(lines)+more), func() { d.Bullets(lines, more) })
		}
	}
	list(observedTitle, pie.Map(r.Report.Observed, observedWords), r.LeftOut.Entries[record.ObservedList])
	holds := r.HoldsInForce()
	held := pie.Map(pie.Top(holds, d.room.Entries), func(hold record.Hold) prose.Text {
		return heldWords(triage.HeldRow{Addresses: []string{hold.Address}, Until: hold.Until, By: hold.By, Reason: hold.Reason})
	})
	moreHeld := len(holds) - len(held) + r.LeftOut.Entries[record.IgnoredList]
	list("Snoozed and ignored", append(held, pie.Map(r.Report.Ignored, ignoredWords)...), moreHeld)
	list("Not checked", d.gapLines(), r.LeftOut.Entries[record.NotCheckedList])
}

// gapLines has a line for each gap, and gives each reason once.
func (d *draft) gapLines() []prose.Text {
	gaps := slices.Clone(d.record.Report.NotChecked)
	slices.SortStableFunc(gaps, func(a, b drift.Gap) int { return cmp.Compare(a.Why, b.Why) })
	var lines []prose.Text
	for at, gap := range gaps {
		line := prose.Name(gap.What)
		if len(gap.Hosts) > 0 {
			line += " on " + hostWords(gap.Hosts, len(gap.Hosts), d.words)
		}
		if at > 0 && gaps[at-1].Why == gap.Why {
			gap.Why = "Likewise."
		}
		lines = append(lines, line+": "+gap.Why)
	}
	return lines
}

func (d *draft) reproduce() {
	report := d.record.Report
	lines := report.Reproduce
	if len(lines) == 0 && report.Path == "" { // saved output, which no scan would find
		return
	}
	if len(lines) == 0 {
		lines = []string{"driftbot scan --target " + prose.ShellWord(d.record.Key)}
	}
	if report.Commit != "" {
		lines = append([]string{"git checkout " + prose.ShellWord(markdown.ShortCommit(report.Commit))}, lines...)
	}
	d.Paragraph("### Reproduce\n" + markdown.Fenced("sh", strings.Join(lines, "\n")))
}

func (d *draft) environment() {
	r := d.record
	report := r.Report
	var rows []markdown.Text
	row := func(name, value markdown.Text) {
		if value != "" {
			rows = append(rows, "- "+name+": "+value)
		}
	}
	optional := func(before prose.Text, value string, after prose.Text) prose.Text {
		if value == "" {
			return ""
		}
		return before + prose.Name(value) + after
	}
	row("Target", markdown.Inline(optional("", cmp.Or(report.Path, r.Key), "")+optional(" in ", d.site.Name, "")+
		optional(", workspace ", report.Workspace, "")+optional(", environment ", report.Environment, "")))
	row("Tool", markdown.Inline(cmp.Or(prose.Text(prose.Clip(report.Tool, 100)), d.words.Name)+optional(", ", report.Backend, " backend")))
	row("Namespaces", markdown.Inline(prose.QuoteList(report.Namespaces, 10)))
	if !r.FirstSeen.IsZero() {
		row("First seen", markdown.Day(r.FirstSeen)+d.at(r.FirstCommit))
	}
	commits := pie.Map(report.Commits, func(c drift.Commit) markdown.Text {
		return d.site.Links.Commit(c.SHA) + " " + markdown.Inline(prose.Text(c.Subject))
	})
	row("Latest commits to it", markdown.Join(commits, "; "))
	if d.onForge && report.Path != "" && !r.PullRequestsUnknown {
		pulls := pie.Map(r.PullRequests, func(pull record.PullRequest) markdown.Text {
			return markdown.Reference(pull.Number) + " " + markdown.Inline(prose.Text(pull.Title))
		})
		row("Open pull requests that touch it", cmp.Or(markdown.Join(pulls, "; "), "none"))
	}
	if r.Previous > 0 {
		row("Earlier issue", markdown.Reference(r.Previous))
	}
	d.Folded("Environment and history", func() { d.Paragraph(markdown.Join(rows, "\n")) })
}
