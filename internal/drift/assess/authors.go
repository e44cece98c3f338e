package assess

import (
	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// This file gives the changes that come from code their commits. The clues to those hold raw values, and stay out of the report.

// A change is an item, on any host.
type change struct {
	address string
	action  drift.Action
}

func changeOf(item *drift.Item) change { return change{item.Address, item.Action} }

// keepClues drops the clues of a change for good if one host has it with none.
func (b *Builder) keepClues(item *drift.Item, clues []*drift.Clue) {
	known, isKnown := b.clues[changeOf(item)]
	switch {
	case len(clues) == 0 && len(item.Hosts) == 0:
	case len(clues) == 0, isKnown && known == nil:
		b.clues[changeOf(item)] = nil
	default:
		b.clues[changeOf(item)] = append(known, clues...)
	}
}

// AddAuthors asks find about each change that comes from code, the riskiest first. It returns a commit, its author and its time.
func (r *Assessment) AddAuthors(find func([]*drift.Clue) drift.Source) {
	r.authors = map[change]drift.Source{}
	for i := range r.Items {
		item := &r.Items[i]
		if clues := r.clues[changeOf(item)]; len(clues) > 0 && comesFromCode(item) {
			found := find(clues)
			found.Author = prose.ClipName(prose.OneLine(r.redactor.Name(found.Author)))
			r.authors[changeOf(item)] = found
		}
	}
	r.clues = nil
	r.nameAuthors()
}

func comesFromCode(item *drift.Item) bool {
	return item.Cause == drift.Code || item.Cause == drift.Both
}

func (r *Assessment) nameAuthors() {
	for i := range r.Items {
		item := &r.Items[i]
		if found, isFound := r.authors[changeOf(item)]; isFound && comesFromCode(item) {
			item.Source.Commit = found.Commit
			item.Source.Author = found.Author
			item.Source.At = found.At
		}
	}
}
