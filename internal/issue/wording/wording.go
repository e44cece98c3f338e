// Package wording is how an issue speaks of an engine.
//
// Each engine fills in an Engine beside its scanner. What it leaves out, and
// everything about an engine that this build does not know, gets words that are true of any tool.
package wording

import (
	"cmp"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// Engine is one tool's words.
type Engine struct {
	// Name is the product's, as in "changed outside NAME". Scanner is what looked, as in "SCANNER finds 3 resources".
	Name, Scanner prose.Text
	// Item, Host and Indirect name what it manages, where, and the items that only hold others.
	Item, Host, Indirect prose.Text
	// Applied and Clean are the last two lines of the acceptance criteria.
	Applied, Clean prose.Text
	// Deleted and Replaced say in a row what those actions do.
	Deleted, Replaced prose.Text
	// Left, if set, heads the findings that applying leaves, for an engine that has no others and applies nothing.
	Left prose.Text
	// RestartTitle heads the list of what applying sets off, and Restarts is the verb in it.
	RestartTitle, Restarts prose.Text
	// Language is that of the code in its notes.
	Language string
	// StateRules are the rules whose names say what the tool's state marks an item as.
	StateRules []string

	// Perpetual is the way out of a change that shows on every run.
	Perpetual prose.Text
	Remedies  []Remedy
	// ApplyOnly, if set, returns the command that applies some items and not the others, and what to know of it.
	// It returns "" when the tool has none for these. With nil for apply, only the others are known.
	ApplyOnly func(report drift.Report, apply, others []drift.Item) (command string, caveat prose.Text)

	// Adopts, if set, reports whether `driftbot adopt` has an edit for this kind of item.
	Adopts func(drift.Item) bool
	// Applies means that `driftbot apply` runs the tool.
	Applies bool
	// KeepsState means that the tool records what it made. It then knows each change's cause, prints totals
	// that a reader can match, and has the same few blind spots at every run, which need no mention at the top.
	KeepsState bool
}

// Remedy is a way to resolve an item that only this tool has.
type Remedy struct {
	// It is offered for the items with this Action. With a Rule instead, it takes the place of the usual advice.
	Action drift.Action
	Rule   string
	// In Text, {code} stands for Code. In Code, {address} is the item's, and {word} the same quoted for a shell.
	Text prose.Text
	Code string
}

// Engines holds the words of every engine that this build knows.
type Engines map[drift.Engine]Engine

// Of returns the words for a report's engine.
func (all Engines) Of(report drift.Report) Engine {
	e := all[report.Engine]
	e.Scanner = cmp.Or(e.Scanner, e.Name, "The scan")
	e.Name = cmp.Or(e.Name, "the tool")
	e.Item = cmp.Or(e.Item, "resource")
	e.Host = cmp.Or(e.Host, "host")
	e.Indirect = cmp.Or(e.Indirect, "what only holds other items")
	e.Applied = cmp.Or(e.Applied, "The change is applied")
	e.Clean = cmp.Or(e.Clean, "A scan finds nothing")
	e.Deleted = cmp.Or(e.Deleted, "removed")
	e.RestartTitle = cmp.Or(e.RestartTitle, "Restarts")
	e.Restarts = cmp.Or(e.Restarts, "restarts")
	e.Language = cmp.Or(e.Language, "text")
	e.Perpetual = cmp.Or(e.Perpetual, "**Change the code** so that it no longer differs on every run.")
	return e
}
