package plan

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file tells a provider's default tags from a resource's own. When a tag differs from its default,
// the AWS provider reads it into `tags`, as if someone had set it, and then plans to take it out again.

// providerDefaults names the provider's setting behind each attribute that has the defaults merged in.
var providerDefaults = map[string]string{"tags_all": "default_tags", "terraform_labels": "default_labels", "effective_labels": "default_labels"}

// isOwnSetting reports whether a difference has another cause than a change to those defaults.
func isOwnSetting(leaf diff.Leaf) bool {
	return len(leaf.Path) == 0 || providerDefaults[leaf.Path[0].Key] == "" || leaf.Cause != drift.Code
}

func tagKey(leaf diff.Leaf) (key string, isTag bool) {
	if len(leaf.Path) != 2 || leaf.Path[0].Key != "tags" {
		return "", false
	}
	return leaf.Path[1].Key, true
}

// withoutMovedTags drops each tag that leaves `tags` and stays on the resource, unless nothing else differs.
func withoutMovedTags(leaves []diff.Leaf, after any) []diff.Leaf {
	isMoved := func(leaf diff.Leaf) bool {
		key, isTag := tagKey(leaf)
		return isTag && leaf.Kind == drift.Removed && diff.Get(after, "tags_all", key) != nil
	}
	if !slices.ContainsFunc(leaves, func(leaf diff.Leaf) bool { return !isMoved(leaf) }) {
		return leaves
	}
	return slices.DeleteFunc(leaves, isMoved)
}

// isDefaultTag finds a tag that a refresh put into `tags`, and that the resource had all along.
func isDefaultTag(leaf diff.Leaf, stored, live any) bool {
	key, isTag := tagKey(leaf)
	had := diff.Text(diff.Get(stored, "tags_all", key))
	return isTag && had != "" && had == diff.Text(diff.Get(live, "tags_all", key))
}
