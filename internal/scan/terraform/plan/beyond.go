package plan

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
)

// This file compares two plans by their raw values, which no report has.

// Beyond names the resources and outputs that both plans change, where this one would set something that the earlier one would not.
// It passes over the given addresses and the folders that the two were made in. It leaves out the instances' keys, which can be secrets.
func (p *Plan) Beyond(earlier *Plan, tree *code.Tree, except, folders []string) []string {
	placeless := func(leaf diff.Leaf) string {
		text := cmp.Or(diff.Text(leaf.After), diff.Canonical(leaf.After))
		for _, folder := range folders {
			text = strings.ReplaceAll(text, folder, "")
		}
		return text
	}
	known := earlier.changesByAddress()
	var found []string
	for address, now := range p.changesByAddress() {
		was, isKnown := known[address]
		if !isKnown || bytes.Equal(now.After, was.After) || slices.Contains(except, address) {
			continue
		}
		allowed := earlier.leavesOf(was, address, tree)
		isNew := func(leaf diff.Leaf) bool {
			return leaf.Kind != drift.Computed && !slices.ContainsFunc(allowed, func(old diff.Leaf) bool { return allows(old, leaf, placeless) })
		}
		if slices.ContainsFunc(p.leavesOf(now, address, tree), isNew) {
			found = append(found, declared(address))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (p *Plan) changesByAddress() map[string]change {
	changes := map[string]change{}
	for _, c := range p.Changes {
		if c.managed() && c.Deposed == "" {
			changes[c.Address] = c.Change
		}
	}
	for name, c := range p.Outputs {
		changes["output."+name] = c
	}
	maps.DeleteFunc(changes, func(_ string, c change) bool { return slices.Equal(c.Actions, []string{"no-op"}) })
	return changes
}

func (p *Plan) leavesOf(c change, address string, tree *code.Tree) []diff.Leaf {
	clock := reader{minutes: recentMinutes(p.Timestamp.Time)}
	modules, local := split(declared(address))
	leaves := diff.Compare(diff.Input{Before: value(c.Before), After: value(c.After), Unknown: mask(c.AfterUnknown)})
	for i := range leaves {
		clock.withoutTime(&leaves[i], func() bool { return tree.ReadsClock(modules, local, leaves[i].Path.Names()) })
	}
	return leaves
}

// allows reports whether an earlier change is the same, or left that value open.
func allows(earlier, leaf diff.Leaf, valueOf func(diff.Leaf) string) bool {
	if earlier.Kind == drift.Computed {
		return leaf.Path.Under(earlier.Path)
	}
	return slices.Equal(earlier.Path.Names(), leaf.Path.Names()) && valueOf(earlier) == valueOf(leaf)
}
