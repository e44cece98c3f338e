package cli

import (
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/bot"
	"driftbot/internal/bot/fleet"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file prints what a sync did.

// syncedDocument is the JSON report with what was done about it.
type syncedDocument struct {
	drift.Document
	Actions  []jsonAction `json:"actions"`
	Pulls    []jsonPull   `json:"pull_requests,omitempty"`
	Deferred []string     `json:"deferred,omitempty"`
	DryRun   bool         `json:"dry_run,omitempty"`
}

type jsonAction struct {
	Action   triage.Verb     `json:"action"`
	Target   string          `json:"target"`
	Issue    int             `json:"issue,omitempty"`
	URL      string          `json:"url,omitempty"`
	Title    string          `json:"title,omitempty"`
	Why      string          `json:"why,omitempty"`
	Body     string          `json:"body,omitempty"`
	Comments []markdown.Text `json:"comments,omitempty"`
}

type jsonPull struct {
	Number  int               `json:"number"`
	URL     string            `json:"url"`
	Comment markdown.Text     `json:"comment,omitempty"`
	Status  forge.StatusState `json:"status,omitempty"`
}

func (r *run) printOutcome(outcome fleet.Outcome) error {
	document := outcome.Document
	document.Version, document.Repository = drift.DocumentVersion, outcome.Repository
	document.Reports = append([]drift.Report{}, document.Reports...)
	switch r.flags.format {
	case "json":
		synced := syncedDocument{Document: document, Actions: []jsonAction{}, Deferred: outcome.Deferred, DryRun: r.flags.dryRun}
		for _, done := range outcome.Done {
			action := jsonAction{Action: done.Verb, Target: done.Subject(), Issue: max(done.Number, 0), URL: done.URL, Title: done.Title, Why: done.Why}
			if r.flags.dryRun {
				action.Body, action.Comments = page.Visible(done.Body), done.Comments
			}
			synced.Actions = append(synced.Actions, action)
		}
		for _, told := range outcome.Told {
			synced.Pulls = append(synced.Pulls, jsonPull{told.Number, told.URL, told.Comment, told.Status.State})
		}
		return cannotWrite(render.JSON(r.Stdout, synced))
	case "markdown":
		return r.print(render.Markdown(document, r.Engines.Wording()) + "\n" + string(markdown.Fenced("text", r.actionLines(outcome))))
	}
	return r.print(r.actionLines(outcome))
}

var pastTense = map[triage.Verb]string{
	triage.Open: "opened", triage.Update: "updated", triage.Reopen: "reopened", triage.Close: "closed", triage.Answer: "answered", triage.Wait: "waiting",
}

func (r *run) actionLines(outcome fleet.Outcome) string {
	var lines []string
	written := map[int]bool{}
	for _, done := range outcome.Done {
		switch {
		case done.Verb == triage.Wait:
			lines = append(lines, fmt.Sprintf("%-8s %s: %s", pastTense[done.Verb], done.Subject(), done.Why))
			continue
		case r.flags.dryRun:
			lines = append(lines, dryRunLines(done)...)
		default:
			lines = append(lines, fmt.Sprintf("%-8s #%d %s  %s", pastTense[done.Verb], done.Number, done.Title, done.URL))
		}
		written[done.Number] = true
	}
	for _, told := range outcome.Told {
		lines = append(lines, r.toldLines(told)...)
	}
	for _, warning := range outcome.Document.Warnings {
		lines = append(lines, "warning: "+prose.Plain(warning))
	}
	if outcome.Err == nil || len(written) > 0 {
		lines = append(lines, outcome.Repository+": "+string(r.summary(outcome, len(written))))
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(prose.OneLine(line), " ") + "\n")
	}
	return out.String()
}

func (r *run) toldLines(told bot.Told) []string {
	var what []string
	if told.Comment != "" {
		what = append(what, "a comment")
	}
	if told.Status.State != "" {
		what = append(what, "the status "+string(told.Status.State))
	}
	about := fmt.Sprintf("pull request #%d %s  %s", told.Number, strings.Join(what, " and "), told.URL)
	if r.flags.dryRun {
		return append([]string{"would give " + about}, indented(told.Comment)...)
	}
	return []string{fmt.Sprintf("%-8s %s", "gave", about)}
}

func indented(text markdown.Text) (lines []string) {
	for line := range strings.Lines(string(text)) {
		lines = append(lines, "    "+strings.TrimSuffix(line, "\n"))
	}
	return lines
}

func dryRunLines(done bot.Done) []string {
	number := ""
	if done.Number > 0 {
		number = fmt.Sprintf(" #%d", done.Number)
	}
	lines := []string{fmt.Sprintf("would %s%s %s", done.Verb, number, done.Title)}
	for _, text := range slices.Insert(slices.Clone(done.Comments), 0, markdown.Text(page.Visible(done.Body))) {
		lines = append(lines, indented(text)...)
	}
	return lines
}

func (r *run) summary(outcome fleet.Outcome, written int) prose.Text {
	var parts []prose.Text
	if r.sweep || len(outcome.Document.Reports) > 0 {
		parts = append(parts, render.Summary(outcome.Document))
	}
	switch {
	case written == 0 && len(outcome.Told) > 0:
		parts = append(parts, "no issue to write")
	case written == 0:
		parts = append(parts, "nothing to write")
	case r.flags.dryRun:
		parts = append(parts, prose.Count(written, "issue")+" would be written to (dry run)")
	default:
		parts = append(parts, prose.Count(written, "issue")+" written to")
	}
	if len(outcome.Deferred) > 0 {
		parts = append(parts, prose.Number(len(outcome.Deferred))+" wait for the next run, as the write budget is spent")
	}
	return prose.Join(parts, "; ")
}
