package drift

import (
	"slices"
	"strings"
)

// This file says whether a change is the one that someone saw.

// SameDigest compares two items' digests. A missing one, as in an older report, tells nothing apart.
func SameDigest(a, b string) bool { return a == b || a == "" || b == "" }

// SameChange reports whether nothing tells the two items' changes apart, on whichever hosts they are.
func (i Item) SameChange(other Item) bool {
	return i.Fingerprint() == other.Fingerprint() && SameDigest(i.Digest, other.Digest)
}

// Seal sums up the change and its hosts.
func (i Item) Seal() string { return Hash(i.Fingerprint(), i.Digest, i.HostsHash()) }

// Seal sums up all that is known of one attribute's change.
func (c Change) Seal() string {
	return Hash(c.Path, string(c.Kind), c.Before, c.After, c.Diff, c.Lines)
}

// IsHidden reports whether the change has values, and shows none of them.
func (c Change) IsHidden() bool {
	return c.Before+c.After+c.Diff == "" && !slices.Contains([]ChangeKind{Computed, Reordered, Reformatted}, c.Kind)
}

// TriggersWriteOnly reports whether an attribute is the counter whose change sends a value that no plan has.
func TriggersWriteOnly(attribute string) bool {
	return strings.HasSuffix(attribute, "_wo_revision") || strings.HasSuffix(attribute, "_wo_version")
}

// Places lists the item's hosts. An item with none is in the one place "".
func (i Item) Places() []string {
	if len(i.Hosts) == 0 {
		return []string{""}
	}
	return i.Hosts
}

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
