package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/kubernetes"
)

// This file asks the catalog about a resource and its differences.

func (s *Resource) known() *catalog.Type {
	if s.cachedType == nil {
		s.cachedType = catalog.TypeOf(s.Type)
	}
	return s.cachedType
}

func (s *Resource) has(trait catalog.Trait) bool { return s.known().Has(trait) }

func (s *Resource) isOf(class catalog.Class) bool { return s.known().Class == class }

// read leaves to the judges of policies and firewalls what they have read, since they know when another wording is no change.
func (s *Resource) read(leaf diff.Leaf) []catalog.Reading {
	if (s.has(catalog.Grant) || s.has(catalog.Firewall)) && s.isReadWhole(leaf) {
		return nil
	}
	if s.has(catalog.BalancedByType) && s.Edits() && diff.Text(leaf.Within[diff.Was]["type"]) != diff.Text(leaf.Within[diff.WillBe]["type"]) {
		return nil // its ranges count only on the side that has a load balancer
	}
	return s.known().Read(leaf)
}

// readings sums up all the differences, so that a rule which is about none of them costs nothing.
func (s *Resource) readings() []catalog.Reading {
	if s.cachedReadings == nil {
		s.cachedReadings = []catalog.Reading{}
		for _, leaf := range s.Leaves {
			for _, reading := range s.read(leaf) {
				if !slices.Contains(s.cachedReadings, reading) {
					s.cachedReadings = append(s.cachedReadings, reading)
				}
			}
		}
	}
	return s.cachedReadings
}

func (s *Resource) goes(leaf diff.Leaf, meaning catalog.Meaning, direction catalog.Direction) bool {
	reading := catalog.Reading{Meaning: meaning, Direction: direction}
	return slices.Contains(s.readings(), reading) && slices.Contains(s.read(leaf), reading)
}

func (s *Resource) weakens(leaf diff.Leaf, meaning catalog.Meaning) bool {
	return s.goes(leaf, meaning, catalog.Weaker)
}

func (s *Resource) strengthens(leaf diff.Leaf, meaning catalog.Meaning) bool {
	return s.goes(leaf, meaning, catalog.Stronger)
}

// means reports whether the difference has the meaning, whichever way it goes.
func (s *Resource) means(leaf diff.Leaf, meaning catalog.Meaning) bool {
	isIt := func(reading catalog.Reading) bool { return reading.Meaning == meaning }
	return slices.ContainsFunc(s.readings(), isIt) && slices.ContainsFunc(s.read(leaf), isIt)
}

// weakening returns the pick of the differences that weaken one of the meanings.
func weakening(meanings ...catalog.Meaning) func(*Resource, diff.Leaf) bool {
	return func(s *Resource, leaf diff.Leaf) bool {
		return slices.ContainsFunc(meanings, func(meaning catalog.Meaning) bool { return s.weakens(leaf, meaning) })
	}
}

// sets reports whether an attribute with the meaning has a value in the resource, or in a part of it.
func (s *Resource) sets(meaning catalog.Meaning, values any) (isSet bool) {
	diff.Walk(values, func(path diff.Path, scalar any) {
		isSet = isSet || catalog.IsOn(scalar) && s.known().IsAt(path, meaning)
	})
	return isSet
}

// isCosmetic picks out what only people read.
func (s *Resource) isCosmetic(leaf diff.Leaf) bool {
	if isKubernetes(s.Type) && kubernetes.IsForPeople(s.Type, leaf) {
		key := leaf.Path.Name()
		return s.known().IsPlainKey(key[strings.LastIndex(key, "/")+1:], leaf)
	}
	if s.onlyRewords(leaf) || s.onlyTellsMore(leaf) {
		return true
	}
	if catalog.IsEmptyBlock(leaf) && !s.isOf(catalog.Presents) {
		return false
	}
	readings := s.known().Read(leaf)
	isCosmetic := func(reading catalog.Reading) bool { return reading.Meaning == catalog.Cosmetic }
	saysMore := func(reading catalog.Reading) bool {
		return !isCosmetic(reading) && reading.Direction != catalog.Unclear
	}
	return slices.ContainsFunc(readings, isCosmetic) && !slices.ContainsFunc(readings, saysMore)
}

func (s *Resource) isSlightTuning(leaf diff.Leaf) bool {
	return s.goes(leaf, catalog.Tuning, catalog.Sideways) && catalog.IsSlight(leaf)
}

// Decides reports whether the attribute says who may do what, so that its value is worth showing even when it is only true or false.
func (s *Resource) Decides(leaf diff.Leaf) bool {
	if s.known().StartsWith(leaf) != "" {
		return true
	}
	return len(leaf.Path) == 1 && (s.known().IsAt(leaf.Path, catalog.Privilege) || leaf.After == true && slices.ContainsFunc(s.read(leaf), isWeaker))
}

func isWeaker(reading catalog.Reading) bool { return reading.Direction == catalog.Weaker }
