package drift

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/text/glob"
	"driftbot/internal/text/prose"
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
	// With Inside, Besides has patterns for the addresses within What that were looked at after all.
	Wide    bool     `json:"wide,omitempty"`
	Causes  []Cause  `json:"causes,omitempty"`
	Besides []string `json:"besides,omitempty"`
	// Work stands for what a task does, whatever it is called. The gap also hides an item Within that, unless it is at one of Besides.
	Work string `json:"work,omitempty"`
}

// Unmanaged is what an object in no code is within. A scan that looks for those has a gap of this name, which says where it looked.
const Unmanaged = "objects in no code"

// UpgradeOf names the gap of a scan that could not tell what upgrading the release at this address does to its objects.
func UpgradeOf(address string) string { return address + " (upgrade)" }

// OmitsUpgrade reports whether the report has that gap for the item.
func (r Report) OmitsUpgrade(item Item) bool {
	return slices.ContainsFunc(r.NotChecked, func(gap Gap) bool { return gap.What == UpgradeOf(item.Address) })
}

// OmitsSearch reports whether the item is an object in no code, and the report does not say that it looked for any.
func (r Report) OmitsSearch(item Item) bool {
	isSearch := func(gap Gap) bool { return gap.What == Unmanaged }
	return item.Within == Unmanaged && !r.SearchAssumed && !slices.ContainsFunc(r.NotChecked, isSearch)
}

// Hides reports whether the scan would have missed the item on this host, which is "" for an item with none.
func (g Gap) Hides(item Item, host string) bool {
	switch {
	case item.Within != "" && isInstanceOf(item.Within, g.What):
		return !g.Inside || !slices.ContainsFunc(g.Besides, func(pattern string) bool { return glob.Match(pattern, item.Address) })
	case g.Inside, host != "" && len(g.Hosts) > 0 && !slices.Contains(g.Hosts, host):
		return false
	case g.Wide:
		return !g.spares(item) && (len(g.Causes) == 0 || slices.Contains(g.Causes, item.Cause))
	case g.Work != "" && g.Work == item.Within && !g.spares(item):
		return true
	default:
		return g.What == host || isInstanceOf(item.Address, g.What) || len(item.Hosts) == 0 && isMemberOf(item.Address, g.What)
	}
}

func (g Gap) spares(item Item) bool {
	return slices.ContainsFunc(g.Besides, func(address string) bool { return isInstanceOf(item.Address, address) })
}

// isInstanceOf reports whether the address is the whole's own, or that with a key.
func isInstanceOf(address, whole string) bool {
	return address == whole || strings.HasPrefix(address, whole+"[")
}

// isMemberOf reports whether the address is in the module, or is its deposed object. It does not hold for the names of tasks.
func isMemberOf(address, whole string) bool {
	return strings.HasPrefix(address, whole+".") || strings.HasPrefix(address, whole+" (")
}

// mergeGaps orders the gaps, and makes one of those that differ only in their hosts.
func mergeGaps(gaps []Gap) []Gap {
	compare := func(a, b Gap) int {
		return cmp.Or(cmp.Compare(a.What, b.What), cmp.Compare(a.Why, b.Why), cmp.Compare(a.Work, b.Work),
			slices.Compare(a.Besides, b.Besides))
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
		merged[i].Hosts = SortedSet(merged[i].Hosts)
	}
	return merged
}
