package catalog

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file finds what looks like a lost restriction, on too little evidence to warn of it in code that somebody has reviewed.

// LosesLimit reports whether a condition, a filter or a list of callers goes or covers more, while what it limited stays.
func (t *Type) LosesLimit(leaf diff.Leaf) bool {
	if leaf.Kind != drift.Removed && (leaf.Kind != drift.Modified || narrows(leaf) != Weaker) {
		return false
	}
	grammar := &common().Grammar
	for at, step := range leaf.Path {
		name := wordsOf(step.Key)
		if name.has(grammar.NoLimits) || slices.Contains(grammar.Free, step.Key) {
			return false
		}
		isCondition := name.has(grammar.Conditions)
		listsCallers := name.has(grammar.AllowLists) && name.has(grammar.Callers)
		if !isCondition && !listsCallers && !name.has(grammar.Filters) {
			continue
		}
		holder, found := leaf.Enclosing(func(block diff.Block) bool { return len(block.Path) == at })
		if !found || holder.Kind() != drift.Modified {
			return false
		}
		before := countParts(holder.Sides[diff.Was][step.Key])
		after := countParts(holder.Sides[diff.WillBe][step.Key])
		isWider := leaf.Kind == drift.Modified && at == len(leaf.Path)-1
		if isWider || after < before && (after == 0 || isCondition) {
			return true
		}
	}
	return false
}

// countParts counts a value's blocks or keys, also in a JSON text. A list of plain values is one part, since any of them may match.
func countParts(value any) int {
	text, _ := value.(string)
	document, isDocument := diff.Document(text)
	if isDocument {
		value = document
	}
	fields, isMap := value.(map[string]any)
	switch {
	case diff.IsEmpty(value), isFlag(value), text == "[]", text == "{}":
		return 0
	case isMap:
		return len(fields)
	}
	return max(1, len(diff.Maps(value)))
}

// LosesGuardByKey reports whether a switch in a free-form map goes to the weak side of a protection that its key names.
func (t *Type) LosesGuardByKey(leaf diff.Leaf) bool {
	if leaf.Kind != drift.Modified || leaf.Sensitive || !isSwitchWord(leaf.Before) || !attributeOf(leaf).free {
		return false
	}
	if len(wordsOf(leaf.Path.Name())) < 2 || len(t.Read(leaf)) > 0 { // a single word may be about anything in an application
		return false
	}
	for _, m := range t.matchWords(attribute{names: []string{leaf.Path.Name()}}) {
		direction := m.direction(leaf)
		if m.Means == Unknown || direction != Unclear {
			isGuard := slices.Contains([]Meaning{Authentication, Encryption, Audit, Detection, Hardening}, m.Means)
			return direction == Weaker && (isGuard || m.Means == Restriction && m.Safe == On)
		}
	}
	return false
}
