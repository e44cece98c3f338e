package kube

import (
	"slices"

	"driftbot/internal/drift/diff"
)

// This file pairs the elements of a manifest's list with those of the live one.

// keyedElements keeps the manifest's order, since the server's means nothing in a list that is keyed. But init containers run in theirs.
func (c *comparison) keyedElements(wanted, live []any, at location, key string) []any {
	position := func(list []any, element any) int {
		return slices.IndexFunc(list, func(other any) bool { return diff.Text(diff.Get(other, key)) == diff.Text(diff.Get(element, key)) })
	}
	var found []any
	for _, element := range wanted {
		if i := position(live, element); i >= 0 {
			found = append(found, c.value(element, live[i], at.element(live[i])))
		}
	}
	for _, element := range live {
		if position(wanted, element) >= 0 {
			continue
		}
		if part := c.addedElement(element, at); part != nil {
			found = append(found, part)
		}
	}
	if at.key() == "initContainers" {
		slices.SortStableFunc(found, func(a, b any) int { return position(live, a) - position(live, b) })
	}
	return found
}

// elements keeps the live order. An element that is like none of the manifest's is held against the one in its place, if that one is missing.
func (c *comparison) elements(wanted, live []any, at location) []any {
	partners, isTaken := make([]any, len(live)), make([]bool, len(wanted))
	for i, element := range live {
		for step := range wanted {
			if j := (i + step) % len(wanted); !isTaken[j] && c.isUnedited(wanted[j], element, at.element(element)) {
				partners[i], isTaken[j] = wanted[j], true
				break
			}
		}
	}
	var found []any
	for i, element := range live {
		part := partners[i]
		switch {
		case part != nil:
		case i < len(wanted) && !isTaken[i]:
			part = c.value(wanted[i], element, at.element(element))
		default:
			part = c.addedElement(element, at)
		}
		if part != nil {
			found = append(found, part)
		}
	}
	if at.owners.ownsWhole() && diff.Canonical(found) != diff.Canonical(wanted) {
		c.editors = append(c.editors, at.owners.besidesHelm()...)
	}
	return found
}

func (c *comparison) isUnedited(wanted, live any, at location) bool {
	trial := *c
	trial.editors = nil
	return diff.Canonical(trial.value(wanted, live, at)) == diff.Canonical(wanted)
}

// listKey returns the field that tells the elements apart, or "".
func listKey(lists ...[]any) string {
	for _, key := range []string{"mountPath", "name", "containerPort", "port", "ip", "topologyKey"} {
		isKey := true
		for _, list := range lists {
			seen := map[string]bool{"": true}
			for _, element := range list {
				text := diff.Text(diff.Get(element, key))
				isKey = isKey && !seen[text]
				seen[text] = true
			}
		}
		if isKey {
			return key
		}
	}
	return ""
}
