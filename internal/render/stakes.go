package render

import (
	"cmp"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/stakes"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// This file words what an apply would undo or destroy, with no more than an issue shows of it.

// StakeLines has a line for each row of findings that stand alike.
func StakeLines(all []stakes.Stake, words wording.Engine) []prose.Text {
	items := pie.Map(all, func(stake stakes.Stake) drift.Item { return stake.Item })
	d := newDraft(record.Record{Report: drift.Report{Items: items}}, words)
	d.varying = varying{cause: true, hosts: true}
	byStanding := pie.GroupBy(all, standingWords)
	var lines []prose.Text
	for _, standing := range pie.UniqueStable(pie.Map(all, standingWords)) {
		alike := byStanding[standing]
		for _, row := range drift.Groups(pie.Map(alike, func(stake stakes.Stake) drift.Item { return stake.Item })) {
			effect := d.evidence(row)
			if alike[0].Ignored != nil || effect == "" {
				effect = "applying " + cmp.Or(verbs[row.Items[0].Action], "changes") + " it."
			}
			lines = append(lines, capitalized(d.names.subjects(record.Record{}, row))+": "+uncapitalized(effect)+" "+standing)
		}
	}
	return lines
}

func standingWords(stake stakes.Stake) prose.Text {
	switch {
	case stake.Hold != nil:
		return HeldWords(*stake.Hold)
	case stake.Ignored != nil:
		return withQuotedReason("**Ignored** in `.driftbot.yaml`", stake.Ignored.Reason)
	case stake.IsReviewed:
		return "Reviewed."
	}
	return "**Not reviewed.**"
}

// HeldWords is a sentence that says who snoozed or ignored something, and quotes why.
func HeldWords(hold record.Hold) prose.Text {
	text := "**" + capitalized(heldAs(hold.Until)) + "** by " + prose.Quote(hold.By)
	if !hold.IsIgnore() {
		text += " until " + prose.Date(hold.Until)
	}
	return withQuotedReason(text, hold.Reason)
}

func withQuotedReason(text prose.Text, reason string) prose.Text {
	const longest = 200
	if reason == "" {
		return text + "."
	}
	return text + `: "` + prose.Text(prose.Clip(reason, longest)) + `".`
}
