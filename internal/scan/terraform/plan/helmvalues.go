package plan

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
	"driftbot/internal/kube/helm"
)

// This file compares the values that a release runs with to those of its code.
// A plan does not, and the next apply hides the revision that would tell.

// cloaked is what the provider records in place of a sensitive value.
const cloaked = "(sensitive value)"

// valuesOf returns those that a release should run with.
func valuesOf(release any) *helm.Values {
	values := givenValues(release)
	values.MayHaveMore = values.MayHaveMore || diff.Get(release, "reuse_values") == true || diff.Get(release, "set_wo_revision") != nil
	return values
}

// givenValues merges those that the plan has, in the provider's order.
func givenValues(release any) *helm.Values {
	values := &helm.Values{}
	for _, text := range diff.Scalars(diff.Get(release, "values")) {
		values.AddFile(text)
	}
	for _, attribute := range []string{"set", "set_list", "set_sensitive"} {
		entries, _ := diff.Get(release, attribute).([]any)
		for _, entry := range entries {
			values.Set(helm.Setting{
				Name: diff.Text(diff.Get(entry, "name")), Type: diff.Text(diff.Get(entry, "type")), Value: diff.Get(entry, "value"),
				IsSecret: attribute == "set_sensitive",
			})
		}
	}
	return values
}

// asOneSecret is for values whose keys are as secret as they are.
func asOneSecret(leaves []diff.Leaf) diff.Leaf {
	before, after := map[string]any{}, map[string]any{}
	for _, leaf := range leaves {
		before[leaf.Path.String()], after[leaf.Path.String()] = leaf.Before, leaf.After
	}
	return diff.Leaf{Path: leaves[0].Path[:1], Kind: drift.Modified, Before: before, After: after, Sensitive: true, Cause: drift.Outside}
}

// isMarked reports whether any part of a resource's attribute is sensitive.
func (r *reader) isMarked(c *resourceChange, attribute string) bool {
	marks := sensitivity(c, r.drift[c.Address])
	return marks == true || diff.Marked(diff.Get(marks, attribute))
}

// runningValues prefers the cluster's own record, in which nothing is cloaked, to the state's.
func (r *reader) runningValues(c *resourceChange, release any) (map[string]any, error) {
	if found := r.releaseOf(c, release); found != nil {
		return found.Values, nil
	}
	return kube.Decode[map[string]any]([]byte(diff.Text(helmMetadata(release)["values"])))
}

// valuesByHand lead from the values that the state's code gave a release to those that it runs with.
func (r *reader) valuesByHand(c *resourceChange, release any) []diff.Leaf {
	if c.Type != helmRelease || diff.Get(release, "status") != "deployed" {
		return nil
	}
	running, err := r.runningValues(c, release)
	if err != nil { // the state has none
		return nil
	}
	leaves := slices.DeleteFunc(valuesOf(release).Differences(running), func(leaf diff.Leaf) bool { return leaf.After == cloaked })
	if len(leaves) > 0 && r.isMarked(c, "values") {
		return []diff.Leaf{asOneSecret(leaves)}
	}
	return leaves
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
