package plan

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
)

// This file compares the values that a release runs with to those of its code. A plan does not, and the next apply hides the revision that would tell.

// cloaked is what the provider records in place of a sensitive value.
const cloaked = "(sensitive value)"

var valueAttributes = []string{"values", "set", "set_list", "set_sensitive"}

// codeValues merges a release's values as the provider does. unsure holds the keys that it cannot work out.
type codeValues struct {
	values, marks map[string]any
	unsure        []diff.Path
	// open means that the release may rightly have more values than these.
	open, unread bool
}

func valuesOf(release any) codeValues {
	c := codeValues{values: map[string]any{}, marks: map[string]any{}}
	c.open = diff.Get(release, "reuse_values") == true || diff.Get(release, "set_wo_revision") != nil
	for _, text := range diff.Scalars(diff.Get(release, "values")) {
		document, err := kube.ParseYAML([]byte(text))
		c.unread = c.unread || err != nil
		c.values = merged(c.values, document)
	}
	for _, attribute := range valueAttributes[1:] {
		entries, _ := diff.Get(release, attribute).([]any)
		for _, entry := range entries {
			c.set(entry, attribute == "set_sensitive")
		}
	}
	return c
}

// isIncomplete reports whether some value that the release runs with cannot be compared.
func (c codeValues) isIncomplete() bool { return c.open || c.unread || len(c.unsure) > 0 }

func merged(base, over map[string]any) map[string]any {
	result := maps.Clone(base)
	for key, value := range over {
		inner, isMap := value.(map[string]any)
		if below, wasMap := result[key].(map[string]any); isMap && wasMap {
			value = merged(below, inner)
		}
		result[key] = value
	}
	return result
}

// differences lead from the code's values to the running ones, under the attribute `values`.
func (c codeValues) differences(running map[string]any, isMarked bool) []diff.Leaf {
	if c.unread || running == nil {
		return nil
	}
	var marks any = map[string]any{"values": c.marks}
	if isMarked {
		marks = map[string]any{"values": true}
	}
	all := diff.Compare(diff.Input{Before: map[string]any{"values": c.values}, After: map[string]any{"values": running}})
	var leaves []diff.Leaf
	for _, leaf := range all {
		isUnsure := slices.ContainsFunc(c.unsure, leaf.Path[1:].Under)
		isRespelled := leaf.Kind == drift.Reformatted || leaf.Kind == drift.Modified && strings.EqualFold(diff.Text(leaf.Before), diff.Text(leaf.After)) && isRetyped(leaf)
		if isUnsure || isRespelled || isRounded(leaf) || leaf.After == cloaked || c.open && leaf.Kind == drift.Added {
			continue
		}
		leaf.Cause = drift.Outside
		leaf.Sensitive = isMarkedAt(marks, leaf.Path)
		leaves = append(leaves, leaf)
	}
	if isMarked && len(leaves) > 0 {
		return []diff.Leaf{asOneSecret(leaves)}
	}
	return leaves
}

// asOneSecret is for values whose keys are as secret as they are.
func asOneSecret(leaves []diff.Leaf) diff.Leaf {
	before, after := map[string]any{}, map[string]any{}
	for _, leaf := range leaves {
		before[leaf.Path.String()], after[leaf.Path.String()] = leaf.Before, leaf.After
	}
	return diff.Leaf{Path: leaves[0].Path[:1], Kind: drift.Modified, Before: before, After: after, Sensitive: true, Cause: drift.Outside}
}

// isRounded finds a long number, which Helm stores as a float.
func isRounded(leaf diff.Leaf) bool {
	before, isNumber := leaf.Before.(json.Number)
	after, _ := leaf.After.(json.Number)
	a, errA := before.Float64()
	b, errB := after.Float64()
	return isNumber && errA == nil && errB == nil && a == b
}

// isRetyped finds a number or a flag that `set` gives as text.
func isRetyped(leaf diff.Leaf) bool {
	_, wasText := leaf.Before.(string)
	_, isText := leaf.After.(string)
	return wasText != isText
}

func isMarkedAt(marks any, path diff.Path) bool {
	for _, step := range path {
		if marks == true {
			break
		}
		marks = diff.Child(marks, step)
	}
	return diff.Marked(marks)
}

// runningValues prefers the cluster's own record, in which nothing is cloaked. It is nil when neither that nor the state has them.
func (r *reader) runningValues(c *resourceChange, release any) map[string]any {
	if found := r.releaseOf(c, release); found != nil {
		return merged(map[string]any{}, found.Values)
	}
	text := diff.Text(helmMetadata(release)["values"])
	values, err := kube.Decode[map[string]any]([]byte(text))
	if err != nil {
		return nil
	}
	return merged(map[string]any{}, values)
}

// valuesByHand lead from the values that the state's code gave a release to those that it runs with.
func (r *reader) valuesByHand(c *resourceChange, release any) []diff.Leaf {
	if c.Type != helmRelease || diff.Get(release, "status") != "deployed" {
		return nil
	}
	isMarked := isMarkedAt(sensitivity(c, r.drift[c.Address]), diff.Path{diff.Key("values")})
	return valuesOf(release).differences(r.runningValues(c, release), isMarked)
}

// addValuesByHand makes a planned upgrade start from the values that really run, so that the release is listed once.
func (r *reader) addValuesByHand(res *resource) {
	for _, leaf := range r.valuesByHand(res.resourceChange, res.before) {
		leaf = leaf.Reversed()
		names := namePath(leaf.Path)
		at := slices.IndexFunc(res.leaves, func(planned diff.Leaf) bool { return namePath(planned.Path) == names })
		switch {
		case at < 0 || leaf.Sensitive:
			res.leaves = append(res.leaves, leaf)
		case diff.Canonical(res.leaves[at].After) != diff.Canonical(leaf.Before): // or else the code has adopted it
			res.leaves[at].Before = leaf.Before
			res.leaves[at].Cause = drift.Both
		}
	}
}
