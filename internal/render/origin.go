package render

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file says where a finding comes from: an outside change, or a pull request.

var origins = map[drift.Cause]prose.Text{
	drift.Code: "from the code", drift.Both: "changed outside and in the code", drift.Unknown: "its cause is not known",
}

// origin is a sentence, or "" when the issue's first lines have said it.
func (d *draft) origin(item drift.Item) markdown.Text {
	item = d.common.without(item)
	source := d.sourceWords(item.Source)
	switch {
	case source != "" && item.Cause == drift.Both:
		return "Changed outside, and in " + source
	case source != "":
		return "From " + source
	case !d.varying.cause, item.Action == drift.Check, item.OpensIssue && item.Action != drift.Delete:
		return ""
	}
	return markdown.Inline(sentence(cmp.Or(origins[item.Cause], Cause(item, d.words))))
}

// sourceWords has the author in code font, which notifies nobody.
func (d *draft) sourceWords(source drift.Source) markdown.Text {
	var text, verb markdown.Text
	switch {
	case source.Pull > 0:
		text, verb = markdown.Reference(source.Pull), "merged"
	case drift.IsCommit(source.Commit):
		text, verb = d.site.Links.Commit(source.Commit), "committed"
	default:
		return ""
	}
	if source.Author != "" {
		text += " by " + markdown.Code(prose.Clip(source.Author, 60))
	}
	if !source.At.IsZero() {
		text += ", " + verb + " on " + markdown.Day(source.At)
	}
	return text + "."
}

// sayUsualOrigin returns the words for a heading that spare most of its rows from saying where they come from.
func (d *draft) sayUsualOrigin(rows []drift.Group) markdown.Text {
	const fewest = 3
	counts := map[markdown.Text]int{}
	var usual markdown.Text
	entries := byCause(rows) // which is what a reader counts
	for _, entry := range entries {
		origin := d.sharedOrigin(entry)
		counts[origin]++
		if counts[origin] > counts[usual] {
			usual = origin
		}
	}
	switch {
	case counts[""] > 0, len(rows) < 2: // the heading would speak for a row that cannot say otherwise
		return ""
	case counts[usual] == len(entries):
		d.saidOrigin = usual
		return " " + usual
	case counts[usual] >= fewest && 2*counts[usual] > len(entries):
		d.saidOrigin = usual
		return " " + usual[:len(usual)-len(".")] + ", unless noted."
	}
	return ""
}

// sharedOrigin is that of all the rows, or "".
func (d *draft) sharedOrigin(rows []drift.Group) markdown.Text {
	first := d.origin(rows[0].Items[0])
	if slices.ContainsFunc(rows, func(row drift.Group) bool { return d.origin(row.Items[0]) != first }) {
		return ""
	}
	return first
}

// saysOrigin reports whether the evidence has said the cause already.
func saysOrigin(evidence prose.Text, item drift.Item) bool {
	words := strings.ToLower(mask(evidence).text)
	switch item.Cause {
	case drift.Outside:
		return strings.Contains(words, " outside ") || item.ChangedBy.Who != ""
	case drift.State:
		return len(telling(item)) > 0
	}
	return false
}
