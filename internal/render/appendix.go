package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/record"
	"driftbot/internal/triage"
)

// This file writes the parts of a target's issue that stand around its tables.

func (d *draft) catalogs() {
	r := d.record
	// The table of catalogs names the nodes, unless only some of them differ.
	if item, same := d.sameHosts(); same && (len(r.Report.Nodes) != 1 || len(r.Report.Nodes[0].Names)+r.Report.Nodes[0].More != item.HostCount()) {
		d.paragraph(inline("Every change is on " + prose.QuoteSome(item.Hosts, 10, item.HostCount()) + "."))
	}
	var rows [][]string
	for _, nodes := range r.Report.Nodes {
		count := len(nodes.Names) + nodes.More
		c, names := nodes.Catalog, prose.QuoteSome(nodes.Names, 2, count)
		if count > 2 {
			names = fmt.Sprintf("these %d nodes: %s", count, names)
		}
		rows = append(rows, []string{
			inline(names), fmt.Sprint(c.Total), fmt.Sprint(c.Added), fmt.Sprint(c.Removed), fmt.Sprint(c.Modified),
			fmt.Sprintf("%.2f%%", c.Percent), fmt.Sprintf("%d modified, %.2f%%", c.ModifiedFull, c.PercentFull),
		})
	}
	if len(rows) > 0 {
		d.table([]string{"Catalog of", "Total", "Added", "Removed", "Modified", "Change", "As a full diff"}, rows)
	}
	if more := r.LeftOut.Entries[record.NodeList]; more > 0 {
		d.paragraph(fmt.Sprintf("%d more groups of nodes are in the full report.", more))
	}
}

func (d *draft) refreshes() {
	r := d.record
	var restarts, others []string
	item, same := d.sameHosts()
	for _, refresh := range r.Report.Refreshes {
		if same && len(refresh.Hosts)+refresh.MoreHosts == item.HostCount() {
			refresh.Hosts = nil
		}
		if words := refreshWords(refresh, r.Report.Engine); refresh.Effect == drift.Restart {
			restarts = append(restarts, words)
		} else {
			others = append(others, words)
		}
	}
	title := "Restarts"
	if r.Report.Engine == drift.Ansible {
		title = "Restarts and other handlers"
	}
	if len(restarts) > 0 {
		d.paragraph(fmt.Sprintf("### %s (%d)", title, len(restarts)+r.LeftOut.Entries[record.RestartList]))
		d.bullets(restarts, r.LeftOut.Entries[record.RestartList])
	}
	if more := r.LeftOut.Entries[record.RefreshList]; len(others) > 0 {
		d.folded(fmt.Sprintf("Commands that fire and new services that start (%d)", len(others)+more), func() { d.bullets(others, more) })
	}
}

// details holds what the tables had to shorten, for the riskiest rows first.
func (d *draft) details(groups []drift.Group, warned map[string]bool) {
	var blocks []string
	_, sameHosts := d.sameHosts()
	budget := 4 * d.room.ChangeBytes
	for _, group := range groups {
		item := group.Items[0]
		if sameHosts {
			item.Hosts = nil
		}
		if item.Action == drift.Create && !d.record.Report.Engine.Plans() { // the owner and mode of every new file would bury the rest
			item.Changes = slices.DeleteFunc(slices.Clone(item.Changes), func(c drift.Change) bool { return c.Diff == "" })
		}
		unsaid := slices.ContainsFunc(item.Notes, func(n drift.Note) bool {
			return n.Snippet != "" || !n.Implied && !warned[group.Key] && n.Risk != drift.Low
		})
		shortened := slices.ContainsFunc(item.Changes, func(c drift.Change) bool { return c.Diff != "" || c.ShortPath() != c.Path })
		if !unsaid && !shortened && item.ChangeCount() <= changesInCell && len(group.Items) == 1 {
			continue
		}
		block := d.linked(inline(d.record.Name(group)), item) + "\n" + itemDetails(item)
		if len(group.Items) > 1 {
			block += "- " + inline("instances: "+prose.QuoteList(mapTo(group.Items, func(i drift.Item) string { return clipName(i.Address) }), 5)) + "\n"
		}
		if budget -= len(block); budget < 0 && len(blocks) > 0 {
			blocks = append(blocks, "`/driftbot explain ADDRESS` shows any other item.")
			break
		}
		blocks = append(blocks, block)
	}
	if len(blocks) > 0 {
		d.folded("Attributes and notes in full", func() {
			for _, block := range blocks {
				d.paragraph(block)
			}
		})
	}
}

// itemDetails lists an item's changes and notes.
func itemDetails(item drift.Item) string {
	var out strings.Builder
	bullet := func(prose string) { out.WriteString("- " + inline(prose) + "\n") }
	block := func(language, text string) {
		if text != "" {
			out.WriteString("\n" + fenced(language, text) + "\n")
		}
	}
	for _, change := range item.Changes {
		if item.Action != drift.Create || change.After+change.Diff != "" { // all of a new resource is new
			bullet(fullChange(item, change))
		}
		block("diff", change.Diff)
	}
	if more := item.ChangeCount() - len(item.Changes); more > 0 {
		bullet(fmt.Sprintf("and %d more", more))
	}
	if len(item.Hosts) > 0 {
		bullet("on " + prose.QuoteSome(item.Hosts, 10, item.HostCount()))
	}
	for _, note := range item.Notes {
		if !note.Implied {
			bullet(note.Text)
			block("hcl", note.Snippet)
		}
	}
	return out.String()
}

// sidelights writes what is known but asks for nothing.
func (d *draft) sidelights() {
	r := d.record
	list := func(summary string, count int, lines []string, more int) {
		if count+more > 0 {
			d.folded(fmt.Sprintf("%s (%d)", summary, count+more), func() { d.bullets(lines, more) })
		}
	}
	list("Changed outside, and applying leaves it", len(r.Report.Observed), mapTo(r.Report.Observed, observedWords), r.LeftOut.Entries[record.ObservedList])
	held := slices.DeleteFunc(triage.HeldRows(r, 0), func(row triage.HeldRow) bool { return row.Addresses == nil })
	list("Snoozed and ignored", len(r.Held())+len(r.Report.Ignored),
		append(mapTo(held, heldWords), mapTo(r.Report.Ignored, ignoredWords)...), r.LeftOut.Entries[record.IgnoredList])
	list("Not checked", len(r.Report.NotChecked), gapsByReason(r.Report.NotChecked, 10), r.LeftOut.Entries[record.NotCheckedList])
}

func (d *draft) reproduce() {
	report := d.record.Report
	lines := report.Reproduce
	if len(lines) == 0 && report.Path == "" { // saved output, which no scan would find
		return
	} else if len(lines) == 0 {
		lines = []string{"driftbot scan --target " + prose.ShellWord(d.record.Key)}
	}
	if report.Commit != "" {
		lines = append([]string{"git checkout " + prose.ShellWord(shortCommit(report.Commit))}, lines...)
	}
	d.paragraph("### Reproduce\n" + fenced("sh", strings.Join(lines, "\n")))
}

func (d *draft) environment() {
	r, report := d.record, d.record.Report
	var rows [][]string
	row := func(name, markdown string) {
		if markdown != "" {
			rows = append(rows, []string{name, markdown})
		}
	}
	optional := func(before, value, after string) string {
		if value == "" {
			return ""
		}
		return before + prose.Quote(clipName(value)) + after
	}
	row("Target", inline(optional("", cmp.Or(report.Path, r.Key), "")+optional(" in ", d.site.Name, "")+
		optional(", workspace ", report.Workspace, "")+optional(", environment ", report.Environment, "")))
	row("Tool", inline(cmp.Or(prose.Clip(report.Tool, 100), report.Engine.Name())+optional(", ", report.Backend, " backend")))
	row("Namespaces", inline(prose.QuoteList(report.Namespaces, 10)))
	if !r.FirstSeen.IsZero() {
		row("First seen", date(r.FirstSeen)+d.at(r.FirstCommit))
	}
	row("Latest commits to it", strings.Join(mapTo(report.Commits, func(c drift.Commit) string { return d.commit(c.SHA) + " " + inline(c.Subject) }), "; "))
	if d.onForge && report.Path != "" && !r.PullRequestsUnknown {
		row("Open pull requests that touch it", cmp.Or(strings.Join(mapTo(r.PullRequests, func(pr record.PullRequest) string {
			return fmt.Sprintf("#%d %s", pr.Number, inline(pr.Title))
		}), "; "), "none"))
	}
	if r.Previous > 0 {
		row("Earlier issue", fmt.Sprintf("#%d", r.Previous))
	}
	d.folded("Environment and history", func() { d.table([]string{"", ""}, rows) })
}
