package run

import (
	"maps"
	"slices"

	"driftbot/internal/drift"
)

// This file tells an object from its successor at the same address, so that a state which has missed a replacement is known.

// marksOf turns the IDs of objects, by their addresses, into what an issue may store. The lineage is the key.
func (s snapshot) marksOf(ids map[string]string) map[string]string {
	lineage := lineageIn(s.text[:min(len(s.text), stateHead)])
	marks := map[string]string{}
	for address, id := range ids {
		marks[address] = drift.Hash("object", lineage, address, id)
	}
	return marks
}

// retired marks the old objects whose successor has another ID. With the same one, nothing can exist twice.
func (s snapshot) retired(old, made map[string]string) []string {
	marks := s.marksOf(old)
	maps.DeleteFunc(marks, func(address, _ string) bool { return made[address] == "" || made[address] == old[address] })
	return slices.Sorted(maps.Values(marks))
}
