package drift

import "github.com/elliotchance/pie/v2"

// Known is what a target's scan needs to know of its issue.
type Known struct {
	Hidden  HiddenValues `json:"hidden,omitempty"`
	Callers Attributions `json:"callers,omitzero"`
	// Followed has the outside changes that it shows, and Unmanaged the addresses of the objects in no code.
	Followed  []Followed `json:"followed,omitempty"`
	Unmanaged []string   `json:"unmanaged,omitempty"`
}

// KnownFrom reads the report that an issue keeps. If a scan has been clean since, its findings are only history.
func KnownFrom(shown Report, isHistory bool) Known {
	known := Known{Hidden: HiddenIn(shown.Items), Callers: shown.Attributions()}
	if !isHistory {
		known.Followed = ToFollow(shown.Items)
		known.Unmanaged = Addresses(pie.Filter(shown.Items, func(item Item) bool { return item.Within == Unmanaged }))
	}
	return known
}
