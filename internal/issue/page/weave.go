package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
)

// This file puts people's notes back into a new text.

// Body returns an issue's whole body: driftbot's text between its markers, with the notes put back.
// The record that it returns is the one in the marker, which remembers those lines.
func (n Notes) Body(r record.Record, text markdown.Text) (string, record.Record) {
	own := strings.Split(r.Heading()+"\n"+sealsLine(r)+strings.TrimSpace(string(text))+"\n", "\n")
	r.Lines = packHashes(append(own, r.Heading()))
	return n.following(r, own).weave(append(own, r.Marker())), r
}

// following moves the notes of each box or row that the new lines lack to its heir, if it has one.
func (n Notes) following(r record.Record, own []string) Notes {
	if len(n.about) == 0 {
		return n
	}
	criteria := r.Criteria()
	stays := map[string]bool{}
	for _, line := range own {
		b, _ := parseAnchor(line)
		stays[b.key] = true
	}
	moved := Notes{above: n.above, below: n.below, beside: map[string]string{}, beneath: map[string][]string{}}
	for _, key := range pie.UniqueStable(n.order) {
		heir := key
		if !stays[key] {
			heir = cmp.Or(heirOf(n.about[key], criteria, stays), key)
		}
		moved.order = append(moved.order, heir)
		moved.beside[heir] += n.beside[key]
		moved.beneath[heir] = append(moved.beneath[heir], n.beneath[key]...)
	}
	return moved
}

// heirOf returns the key of the row of its one finding, or else of a box that asks the same of one of its findings, or that has any of them.
func heirOf(old record.Criterion, criteria []record.Criterion, stays map[string]bool) string {
	if len(old.Rows) == 1 && stays[rowKey(old.Rows[0])] {
		return rowKey(old.Rows[0])
	}
	ids := map[string]bool{}
	for _, row := range old.Rows {
		ids[row.Items[0].ID()] = true
	}
	isKnown := func(item drift.Item) bool { return ids[item.ID()] }
	covers := func(c record.Criterion) bool {
		return slices.ContainsFunc(c.Rows, func(row drift.Group) bool { return slices.ContainsFunc(row.Items, isKnown) })
	}
	for _, fits := range []func(record.Criterion) bool{
		func(c record.Criterion) bool { return c.Checklist == old.Checklist && covers(c) },
		covers,
	} {
		if at := slices.IndexFunc(criteria, fits); at >= 0 {
			return criteria[at].Key
		}
	}
	return ""
}

// weave puts the notes back around and among driftbot's own lines. A note whose box is gone moves to the end.
func (n Notes) weave(own []string) string {
	var lines []string
	if len(n.above) > 0 {
		lines = append(slices.Clone(n.above), "")
	}
	placed := map[string]bool{}
	for _, line := range own {
		b, isBox := parseAnchor(line)
		if !isBox || placed[b.key] {
			lines = append(lines, line)
			continue
		}
		placed[b.key] = true
		lines = append(append(lines, line+n.beside[b.key]), n.beneath[b.key]...)
	}
	lines = append(lines, n.below...)
	for _, key := range n.order {
		orphans := trimBlank(append([]string{strings.TrimSpace(n.beside[key])}, n.beneath[key]...))
		if !placed[key] && len(orphans) > 0 {
			lines = append(append(lines, ""), orphans...)
			placed[key] = true
		}
	}
	return strings.Join(lines, "\n")
}
