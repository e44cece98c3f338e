package drift

import (
	"slices"
	"strings"
)

// Keyed tells hidden values apart. It is the name of a key, a colon, and a keyed hash for each
// form that the values take on the item's hosts. No reader of a report has the key.
type Keyed string

// NewKeyed joins the hashes that one key has made.
func NewKeyed(key string, hashes ...string) Keyed {
	const most = 20 // beyond that a marker has no room, and any difference counts
	hashes = SortedSet(hashes)
	if len(hashes) > most {
		hashes = []string{Hash(hashes...)}
	}
	return Keyed(key + ":" + strings.Join(hashes, " "))
}

// Key names the key, and is "" when there was none.
func (k Keyed) Key() string {
	key, _, _ := strings.Cut(string(k), ":")
	return key
}

// Hashes lists the forms that the values take.
func (k Keyed) Hashes() []string {
	_, hashes, _ := strings.Cut(string(k), ":")
	return strings.Fields(hashes)
}

// Compares reports whether one key made both, without which they say nothing of each other.
func (k Keyed) Compares(other Keyed) bool { return k != "" && k.Key() == other.Key() }

// Contradicts reports whether the later one is known to have a value that this one has not.
func (k Keyed) Contradicts(later Keyed) bool {
	return k != later && k.Compares(later) && len(Without(later.Hashes(), k.Hashes())) > 0
}

// Renewed returns the later one if that has a new key, and otherwise stays as it is.
func (k Keyed) Renewed(later Keyed) Keyed {
	if later == "" || k.Compares(later) {
		return k
	}
	return later
}

// Withheld says which values of a change cannot be told from others, because the tool keeps them back.
type Withheld string

// What can be withheld.
const (
	// WithheldLive is the value on the host. The wanted one is known by the code that sets it.
	WithheldLive Withheld = "live"
	WithheldAll  Withheld = "all"
)

// Or returns the one that leaves more unknown.
func (w Withheld) Or(other Withheld) Withheld {
	if w == "" || other == WithheldAll {
		return other
	}
	return w
}

// Hidden is what an issue remembers of one finding's hidden values.
type Hidden struct {
	Item Keyed `json:"item"`
	// Changes is by the path of each attribute.
	Changes map[string]Keyed `json:"changes,omitempty"`
}

// HiddenValues has those of one target's findings, by their fingerprints.
type HiddenValues map[string]Hidden

// HiddenIn collects those of the items.
func HiddenIn(items []Item) HiddenValues {
	values := HiddenValues{}
	for _, item := range items {
		if item.Keyed == "" || item.Unchecked {
			continue
		}
		hidden := Hidden{Item: item.Keyed, Changes: map[string]Keyed{}}
		for _, change := range item.Changes {
			if change.Keyed != "" {
				hidden.Changes[change.Path] = change.Keyed
			}
		}
		values[item.Fingerprint()] = hidden
	}
	return values
}

// DifferIn reports whether a finding reads as it did, and has other hidden values.
func (known HiddenValues) DifferIn(report Report) bool {
	return len(known) > 0 && slices.ContainsFunc(report.Findings(), func(item Item) bool {
		return known[item.Fingerprint()].Item.Contradicts(item.Keyed)
	})
}

// Steadied returns the report with the known hashes in place of those that a second scan found different
// again. Such a value differs at every run, which is no news. The other differences are then confirmed.
func (known HiddenValues) Steadied(report, second Report) Report {
	again := HiddenIn(second.Findings())
	steady := func(items []Item) []Item {
		items = slices.Clone(items)
		for at, item := range items {
			was, isKnown := known[item.Fingerprint()]
			now, isFound := again[item.Fingerprint()]
			if isKnown && isFound && now.Item != item.Keyed {
				items[at] = item.steadied(was, now)
			}
		}
		return items
	}
	report.Items = steady(report.Items)
	report.Observed = steady(report.Observed)
	report.ScannedTwice = true
	return report
}

func (i Item) steadied(was, second Hidden) Item {
	i.Changes = slices.Clone(i.Changes)
	hasNews := false
	for at, change := range i.Changes {
		if second.Changes[change.Path] != change.Keyed {
			i.Changes[at].Keyed = was.Changes[change.Path].Renewed(change.Keyed)
			continue
		}
		hasNews = hasNews || was.Changes[change.Path].Contradicts(change.Keyed)
	}
	if !hasNews {
		i.Keyed = was.Item.Renewed(i.Keyed)
	}
	return i
}
