package catalog

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// This file finds the entries that are about an attribute, whatever its values are.

// A match is an entry that fits an attribute.
type match struct {
	*Setting
	// turned means that the name says the opposite of the entry's words.
	turned bool
	// doubted means that other words of the name speak against calling a change harmless.
	doubted bool
}

// itself stands for a bare switch at the top of a resource, or anywhere in a guard.
var itself = &Setting{Means: Itself, Safe: On}

// An attribute is where a difference lies.
type attribute struct {
	names []string
	// named means that the last name stood beside the value, and is no key.
	named bool
	// free means that the names were cut short at a map of the user's own keys.
	free bool
	// key is the first of those keys.
	key string
}

func attributeOf(leaf diff.Leaf) attribute {
	grammar := &common().Grammar
	at := attribute{names: leaf.Path.Names()}
	for i, step := range leaf.Path[:max(0, len(leaf.Path)-1)] {
		isKeyed := !leaf.Path[i+1].IsIndex || NameBeside(leaf) != ""
		if isKeyed && slices.Contains(grammar.Free, step.Key) {
			return attribute{names: leaf.Path[:i+1].Names(), free: true, key: leaf.Path[i+1].Key}
		}
	}
	if IsPairsValue(leaf) {
		at.names[len(at.names)-1] = NameBeside(leaf)
		at.named = true
	}
	return at
}

// NameBeside returns the name of the {name, value} pair that the difference lies in, or "".
func NameBeside(leaf diff.Leaf) string {
	grammar := &common().Grammar
	hasValue := func(key string) bool {
		return leaf.Within[diff.Was][key] != nil || leaf.Within[diff.WillBe][key] != nil
	}
	if !slices.ContainsFunc(grammar.ValueKeys, hasValue) {
		return ""
	}
	return leaf.Beside(grammar.NameKeys...)
}

// IsPairsValue reports whether the difference is in the value of such a pair.
func IsPairsValue(leaf diff.Leaf) bool {
	return slices.Contains(common().Grammar.ValueKeys, leaf.Path.Name()) && NameBeside(leaf) != ""
}

// matchesAt returns the entries that name the attribute, or else those whose words fit it, the first to try first.
func (t *Type) matchesAt(at attribute) []match {
	if keyed := t.byKey[at.key]; keyed != nil {
		return keyed
	}
	path := "." + strings.Join(at.names, ".")
	key := path
	if at.named {
		key += "="
	}
	if at.free {
		key += ".*"
	}
	if known, found := t.matches.Load(key); found {
		return known.([]match)
	}
	var found []match
	for _, tier := range t.settings {
		for _, setting := range tier {
			if setting.names(path, at) {
				found = append(found, match{Setting: setting})
			}
		}
		if len(found) > 0 {
			break
		}
	}
	if len(found) == 0 && !at.free && len(at.names) > 0 {
		found = t.matchWords(at)
	}
	t.matches.Store(key, found)
	return found
}

func (s *Setting) names(path string, at attribute) bool {
	if at.named {
		last := at.names[len(at.names)-1]
		if slices.ContainsFunc(s.Named, func(name string) bool { return strings.EqualFold(name, last) }) {
			return true
		}
		path = strings.TrimSuffix(path, last) + "value"
	}
	return slices.ContainsFunc(s.Attribute, func(pattern string) bool {
		block, isBlock := strings.CutSuffix(pattern, ".*")
		switch {
		case isBlock && block[0] == '.':
			return path == block || strings.HasPrefix(path, block+".")
		case isBlock:
			return strings.Contains(path+".", "."+block+".")
		case at.free:
			return false
		case pattern[0] == '.':
			return path == pattern
		}
		return strings.HasSuffix(path, "."+pattern)
	})
}

func (t *Type) matchWords(at attribute) []match {
	last := len(at.names) - 1
	own := wordsOf(at.names[last])
	name := own
	if own.isBare() && last > 0 {
		last--
		name = append(wordsOf(at.names[last]), own...)
	}
	var blocks []words
	for _, block := range at.names[:last] {
		blocks = append(blocks, wordsOf(block))
	}
	var found []match
	for _, setting := range slices.Concat(t.settings...) {
		phrase, fits := name.ending(setting.Ends)
		if !fits {
			phrase, fits = name.find(setting.Words)
		}
		switch {
		case fits:
			turned := name.turns(phrase, setting.Safe == Off || setting.Safe == Fewer)
			found = append(found, match{setting, turned, t.doubts(setting, name, phrase, blocks)})
		case slices.ContainsFunc(blocks, func(block words) bool { return block.has(setting.Under) }):
			found = append(found, match{Setting: setting})
		}
	}
	if own.isBare() && (len(at.names) == 1 || t.Class == Guard) {
		found = append(found, match{Setting: itself, turned: own.turns(span{len(own), len(own)}, false)})
	}
	return found
}
