package plan

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/rules"
)

// bookkeeping is what a server rewrites on every edit, or by itself.
var bookkeeping = []string{
	"resource_version", "resourceVersion", "generation", "managedFields", "creationTimestamp", "timeAdded",
	"kubectl.kubernetes.io/last-applied-configuration", "deployment.kubernetes.io/revision",
	"etag", "modified_on", "modified_at", "last_modified", "last_modified_time", "update_time", "updated_at", "fingerprint", "label_fingerprint", "metadata_fingerprint",
}

// isRefreshNoise reports whether a difference between the state and the real resource is nobody's doing.
func isRefreshNoise(leaf diff.Leaf) bool {
	return leaf.Path.Has(bookkeeping...) || leaf.Before == nil && diff.IsZero(leaf.After) || leaf.After == nil && diff.IsZero(leaf.Before) ||
		leaf.Kind == drift.Reformatted || leaf.Path.Under(diff.Path{diff.Key("object"), diff.Key("status")})
}

func withoutRepeats(leaves []diff.Leaf) []diff.Leaf {
	isRepeat := func(leaf diff.Leaf) bool { return len(leaf.Path) > 0 && rules.FilledFrom[leaf.Path[0].Key] != "" }
	if !slices.ContainsFunc(leaves, isRepeat) {
		return leaves
	}
	changed := map[string]bool{}
	for _, leaf := range leaves {
		changed[leaf.Path.String()] = true
	}
	return slices.DeleteFunc(leaves, func(leaf diff.Leaf) bool {
		return isRepeat(leaf) && changed[slices.Concat(diff.Path{diff.Key(rules.FilledFrom[leaf.Path[0].Key])}, leaf.Path[1:]).String()]
	})
}

// namePath is a path without its indexes, which shift when a list gains an element.
func namePath(path diff.Path) string { return strings.Join(path.Names(), "\x00") + "\x00" }

// leafIndex answers whether another comparison of the same resource touched an attribute.
type leafIndex struct {
	paths    map[string]bool // the name paths themselves
	prefixes map[string]bool // and everything above them
	values   map[string]bool // name path and new value
}

func indexLeaves(leaves []diff.Leaf) leafIndex {
	if len(leaves) == 0 {
		return leafIndex{}
	}
	index := leafIndex{paths: map[string]bool{}, prefixes: map[string]bool{}, values: map[string]bool{}}
	for _, leaf := range leaves {
		names := namePath(leaf.Path)
		index.paths[names], index.values[names+diff.Canonical(leaf.After)] = true, true
		for n := range leaf.Path {
			index.prefixes[namePath(leaf.Path[:n+1])] = true
		}
	}
	return index
}

// touches reports whether the attribute, something in it or something around it differs.
func (x leafIndex) touches(path diff.Path) bool {
	if x.paths == nil {
		return false
	}
	for n := range path {
		if x.paths[namePath(path[:n])] {
			return true
		}
	}
	return x.prefixes[namePath(path)]
}

func (x leafIndex) touchesAny(attributes ...string) bool {
	return slices.ContainsFunc(attributes, func(name string) bool { return x.touches(diff.Path{diff.Key(name)}) })
}

// sets reports whether the comparison gave the attribute this value.
func (x leafIndex) sets(path diff.Path, value any) bool {
	if names := namePath(path); x.paths[names] {
		return x.values[names+diff.Canonical(value)]
	}
	return x.touches(path)
}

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

// withoutMovedTags drops each tag that leaves `tags` and stays on the resource, unless nothing else differs. When a tag differs
// from its default, the AWS provider reads it into `tags`, as if someone had set it, and then plans to take it out again.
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
