package render

import (
	"cmp"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file writes how to reproduce a scan, and what it ran with.

func (d *draft) background() {
	d.Folded("Reproduce, environment and history", func() {
		d.reproduce()
		d.environment()
	})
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
	d.Paragraph(markdown.Fenced("sh", strings.Join(lines, "\n")))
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
	if !drift.IsInventory(r.Key) {
		row("Target", markdown.Inline(optional("", cmp.Or(report.Path, r.Key), "")+optional(" in ", d.site.Name, "")+
			optional(", workspace ", report.Workspace, "")+optional(", environment ", report.Environment, "")))
		row("Tool", markdown.Inline(cmp.Or(prose.Text(prose.Clip(report.Tool, 100)), d.words.Name)+optional(", ", report.Backend, " backend")))
	}
	row("Plan", markdown.Inline(d.tally().planned(d.asideTally(), d.words)))
	row("Regions", markdown.Inline(prose.Names(distinct(r.Active(), regionOf), 10)))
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
	d.Paragraph(markdown.Join(rows, "\n"))
}
