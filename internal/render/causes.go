package render

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// This file makes one entry of what one cause has changed in many places.

// byCause puts together the rows that have one cause, where there are enough of them.
func byCause(rows []drift.Group) [][]drift.Group {
	if len(rows) < record.OneCauseFrom {
		return pie.Chunk(rows, 1)
	}
	keys := pie.Map(rows, func(row drift.Group) string { return row.Items[0].CauseKey() })
	alike := map[string][]drift.Group{}
	for at, row := range rows {
		alike[keys[at]] = append(alike[keys[at]], row)
	}
	var clusters [][]drift.Group
	isListed := map[string]bool{}
	for at, key := range keys {
		switch {
		case key == "" || len(alike[key]) < record.OneCauseFrom:
			clusters = append(clusters, rows[at:at+1])
		case !isListed[key]:
			clusters = append(clusters, alike[key])
			isListed[key] = true
		}
	}
	return clusters
}

// merged is a finding with the changes and the notes that any of the rows has.
func merged(rows []drift.Group) drift.Item {
	item := rows[0].Items[0]
	for _, row := range rows[1:] {
		other := row.Items[0]
		for _, change := range other.Changes {
			if !slices.ContainsFunc(item.Changes, func(c drift.Change) bool { return c.Seal() == change.Seal() }) {
				item.Changes = append(slices.Clip(item.Changes), change)
			}
		}
		for _, note := range other.Notes {
			if !item.HasRule(note.Rule) {
				item.Notes = append(slices.Clip(item.Notes), note)
			}
		}
		if other.Detail != item.Detail {
			item.Detail = ""
		}
	}
	return item
}

// A commonChanges has the changes of the code that have an entry of their own, by their seals. Each leads to its entry's cause.
type commonChanges map[string]string

func commonAmong(rows []drift.Group) commonChanges {
	common := commonChanges{}
	isPlain := func(row drift.Group) bool { return row.Items[0].Cause == drift.Code && row.Items[0].Risk == drift.Low }
	for _, cluster := range byCause(pie.Filter(rows, isPlain)) {
		item := cluster[0].Items[0]
		for _, change := range item.Changes {
			if isMany(cluster) && change.Kind != drift.Computed {
				common[change.Seal()] = item.CauseKey()
			}
		}
	}
	return common
}

func isMany(rows []drift.Group) bool {
	return len(rows) >= record.OneCauseFrom || len(rows[0].Items) >= record.OneCauseFrom
}

// without returns a finding less what it shares with such an entry, unless that is all that there is to it.
func (common commonChanges) without(item drift.Item) drift.Item {
	isCommon := func(c drift.Change) bool {
		cause, isKnown := common[c.Seal()]
		return isKnown && cause != item.CauseKey() && !c.ForcesReplacement && !c.Cause.FromOutside()
	}
	own := pie.FilterNot(item.Changes, isCommon)
	if len(own) == 0 || len(own) == len(item.Changes) || item.Abridged != nil {
		return item
	}
	item.Changes = own
	if pie.All(own, func(c drift.Change) bool { return c.Cause == drift.Outside }) {
		item.Cause = drift.Outside
		item.Source = drift.Source{}
	}
	return item
}

// alsoIn counts the other findings whose entries leave the changes of this cause out.
func (d *draft) alsoIn(cause string) int {
	count := 0
	for _, item := range d.record.Active() {
		hasIt := slices.ContainsFunc(item.Changes, func(c drift.Change) bool { return d.common[c.Seal()] == cause })
		if hasIt && len(d.common.without(item).Changes) < len(item.Changes) {
			count++
		}
	}
	return count
}
