package edit

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"
)

// This file separates what was changed outside from what the code changed.

// OutsidePart returns an assessed resource's planned values, with each outside change that can be adopted as it is live.
// left says why the other outside changes stay.
func OutsidePart(s *hazard.Subject) (wanted any, left []prose.Text) {
	var verdicts []verdict
	for at, leaf := range s.Leaves {
		shown := s.Item.Changes[at]
		name := prose.Quote(shown.ShortPath())
		v := verdict{path: leaf.Path}
		switch {
		case leaf.Cause == "":
			continue
		case leaf.Cause == drift.Both:
			left = append(left, name+" was changed outside, and also in the code since the last apply, perhaps by an adoption. "+
				"Decide which is right, and set it by hand.")
		case leaf.Cause != drift.Outside:
		case leaf.Sensitive, redact.IsMasked(shown.Path), shown.IsHidden() && s.HoldsSecrets:
			left = append(left, name+" is a secret, and a secret never goes into a patch. Put its new value where the code gets it from.")
		case shown.IsHidden() && !diff.IsEmpty(leaf.Before):
			left = append(left, Hidden(name))
		default:
			v.adopts = true
		}
		verdicts = append(verdicts, v)
	}

	to, _ := adopted(nil, verdicts, s.Before, s.After).(map[string]any)
	to = maps.Clone(to)
	for filled, set := range rules.FilledFrom {
		from := diff.Get(s.After, filled)
		if _, isSettable := to[set]; isSettable && to[filled] != nil {
			to[set] = carry(from, to[filled], to[set])
			to[filled] = from
		}
	}
	return to, slices.Compact(left)
}

// A verdict says whether one difference is adopted.
type verdict struct {
	path   diff.Path
	adopts bool
}

// adopted returns the planned value with the live one wherever a difference is adopted.
func adopted(path diff.Path, verdicts []verdict, live, planned any) any {
	verdicts = slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return !v.path.Under(path) })
	some := slices.ContainsFunc(verdicts, func(v verdict) bool { return v.adopts })
	all := !slices.ContainsFunc(verdicts, func(v verdict) bool { return !v.adopts })
	liveMap, wasMap := live.(map[string]any)
	plannedMap, isMap := planned.(map[string]any)
	liveList, wasList := live.([]any)
	plannedList, isList := planned.([]any)
	isElement := len(path) > 0 && path[len(path)-1].IsIndex
	switch {
	case !some:
		return planned
	case wasMap && isMap, (wasMap || isMap) && !all && !isElement:
		result := map[string]any{}
		maps.Copy(result, liveMap)
		maps.Copy(result, plannedMap)
		for key := range result {
			result[key] = adopted(path.With(diff.Key(key)), verdicts, liveMap[key], plannedMap[key])
			_, isPlanned := plannedMap[key]
			if !isPlanned && all && liveMap[key] == "" { // which no comparison counts, and a plan does
				result[key] = ""
			}
			if _, isLive := liveMap[key]; result[key] == nil && (!isLive || !isPlanned) {
				delete(result, key)
			}
		}
		return result
	case wasList && isList && len(verdicts[0].path) > len(path):
		return adoptedList(path, verdicts, liveList, plannedList)
	case all:
		return live
	}
	liveDocument, wasDocument := diff.Document(diff.Text(live))
	plannedDocument, isDocument := diff.Document(diff.Text(planned))
	if !wasDocument || !isDocument {
		return planned // half of a block is no use
	}
	text, _ := json.Marshal(adopted(path, verdicts, liveDocument, plannedDocument)) // it came from JSON
	return string(text)
}

// adoptedList keeps the order of the live list.
func adoptedList(path diff.Path, verdicts []verdict, live, planned []any) []any {
	pairs := diff.Pairs(live, planned)
	// What is not live has a negative index, and so comes last.
	slices.SortStableFunc(pairs, func(a, b diff.Pair) int { return cmp.Compare(uint(a.Before), uint(b.Before)) })
	result := []any{}
	for _, pair := range pairs {
		at := pair.After
		if at < 0 {
			at = pair.Before
		}
		was, is := diff.Child(live, diff.Index(pair.Before)), diff.Child(planned, diff.Index(pair.After))
		if diff.Canonical(was) != diff.Canonical(is) || was == nil || is == nil {
			is = adopted(path.With(diff.Index(at)), verdicts, was, is)
		}
		if is != nil {
			result = append(result, is)
		}
	}
	return result
}

// carry makes in one value the change that leads from a second to a third.
func carry(from, to, in any) any {
	_, isMap := to.(map[string]any)
	list, isList := to.([]any)
	switch {
	case reflect.DeepEqual(from, to):
		return in
	case isMap:
		own, _ := in.(map[string]any)
		result := map[string]any{}
		maps.Copy(result, own)
		for _, key := range changedKeys(change{from: from, to: to}) {
			result[key] = carry(diff.Get(from, key), diff.Get(to, key), own[key])
			if diff.IsEmpty(result[key]) {
				delete(result, key) // a provider fills in every field that there could be
			}
		}
		return result
	case isList && len(asList(from)) == len(asList(in)):
		result := []any{}
		for _, pair := range diff.Pairs(asList(from), list) {
			if was := diff.Index(pair.Before); pair.After >= 0 {
				result = append(result, carry(diff.Child(from, was), list[pair.After], diff.Child(in, was)))
			}
		}
		return result
	}
	return to
}

// MayWrite returns the test for the values that an edit to an assessed resource may hold: those that its issue could show.
func MayWrite(s *hazard.Subject) Shows {
	if s.Is(drift.Create) { // whose changes are cut down to a few
		return s.MayShow
	}
	known := map[string]bool{}
	for at, leaf := range s.Leaves {
		for _, text := range slices.Concat(diff.Scalars(leaf.Before), diff.Scalars(leaf.After)) {
			known[text] = known[text] || !s.Item.Changes[at].IsHidden()
		}
	}
	return func(value string) bool {
		if isShown, differs := known[value]; differs {
			return isShown
		}
		return s.MayShow(value)
	}
}
