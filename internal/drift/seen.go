package drift

import "slices"

// This file says whether a change is the one that someone saw.

// SameDigest compares two items' digests. A missing one tells nothing apart.
func SameDigest(a, b string) bool { return a == b || a == "" || b == "" }

// SameChange reports whether a later item has nothing that this one's change has not, on whichever hosts they are.
func (i Item) SameChange(later Item) bool {
	return i.Fingerprint() == later.Fingerprint() && SameDigest(i.Digest, later.Digest) && !i.Keyed.Contradicts(later.Keyed)
}

// Seal sums up the change and its hosts. It has no keyed part, so it outlasts a key.
func (i Item) Seal() string { return Hash(i.Fingerprint(), i.Digest, i.HostsHash()) }

// Seal sums up all that is known of one attribute's change.
func (c Change) Seal() string {
	return Hash(c.Path, string(c.Kind), c.Before, c.After, c.Diff, c.Lines)
}

// IsHidden reports whether the change has values, and shows none or only parts of them.
func (c Change) IsHidden() bool {
	return c.Partial || c.Before+c.After+c.Diff == "" && !slices.Contains([]ChangeKind{Computed, Reordered, Reformatted}, c.Kind)
}

// Places lists the item's hosts. An item with none is in the one place "".
func (i Item) Places() []string {
	if len(i.Hosts) == 0 {
		return []string{""}
	}
	return i.Hosts
}

// SharesPlace reports whether the two items have one of their Places in common.
func (i Item) SharesPlace(other Item) bool {
	return len(Without(i.Places(), other.Places())) < len(i.Places())
}

// SortedSet returns each of the names once, in order.
func SortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// Without returns the names that are not among the others.
func Without(names, others []string) []string {
	if slices.Equal(names, others) {
		return nil
	}
	isOther := make(map[string]bool, len(others))
	for _, other := range others {
		isOther[other] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isOther[name] })
}
