package drift

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/prose"
)

// Gap is something that the scan could not see. A finding that a gap hides is unchecked, and not gone.
type Gap struct {
	// What is an address, unless the gap is Wide.
	What string     `json:"what"`
	Why  prose.Text `json:"why"`
	// Hosts, if set, are the only ones on which it was not seen.
	Hosts []string `json:"hosts,omitempty"`
	// Inside means that What itself was compared, and only what lies inside it was not. That hides no finding.
	Inside bool `json:"inside,omitempty"`
	// Wide means that it may hide a finding at any address: any with one of Causes, if those are set, and at none of Besides.
	Wide    bool     `json:"wide,omitempty"`
	Causes  []Cause  `json:"causes,omitempty"`
	Besides []string `json:"besides,omitempty"`
}

// Hides reports whether the scan would have missed the item on this host, which is "" for an item with none.
func (g Gap) Hides(item Item, host string) bool {
	switch {
	case g.Inside, host != "" && len(g.Hosts) > 0 && !slices.Contains(g.Hosts, host):
		return false
	case g.Wide:
		seen := slices.ContainsFunc(g.Besides, func(address string) bool { return isPartOf(item.Address, address) })
		return !seen && (len(g.Causes) == 0 || slices.Contains(g.Causes, item.Cause))
	default:
		return g.What == host || isPartOf(item.Address, g.What)
	}
}

// isPartOf reports whether the address is the whole's own, or that of an instance or a member of it.
func isPartOf(address, whole string) bool {
	rest, starts := strings.CutPrefix(address, whole)
	return starts && (rest == "" || rest[0] == '[' || rest[0] == '.' || strings.HasPrefix(rest, " ("))
}

// mergeGaps orders the gaps, and makes one of those that differ only in their hosts.
func mergeGaps(gaps []Gap) []Gap {
	compare := func(a, b Gap) int {
		return cmp.Or(cmp.Compare(a.What, b.What), cmp.Compare(a.Why, b.Why), slices.Compare(a.Besides, b.Besides))
	}
	var merged []Gap
	for _, gap := range slices.SortedStableFunc(slices.Values(gaps), compare) {
		last := len(merged) - 1
		switch {
		case last < 0 || compare(merged[last], gap) != 0:
			gap.Hosts = slices.Clone(gap.Hosts)
			merged = append(merged, gap)
		case len(gap.Hosts) == 0 || len(merged[last].Hosts) == 0: // on every host
			merged[last].Hosts = nil
		default:
			merged[last].Hosts = append(merged[last].Hosts, gap.Hosts...)
		}
	}
	for i := range merged {
		slices.Sort(merged[i].Hosts)
		merged[i].Hosts = slices.Compact(merged[i].Hosts)
	}
	return merged
}
