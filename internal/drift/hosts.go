package drift

// This file holds what only the engines that configure hosts report.

// Effect is what a refresh does to the resource that receives it.
type Effect string

// The effects.
const (
	Restart Effect = "restart" // a running service restarts, or a handler runs
	Start   Effect = "start"   // a new service starts
	Run     Effect = "run"     // a command fires
)

// Refresh is a service, command or handler that applying would set off.
type Refresh struct {
	Address string `json:"address"`
	Effect  Effect `json:"effect"`
	// Because lists the changed items that lead to it.
	Because []string `json:"because,omitempty"`
	Hosts   []string `json:"hosts,omitempty"`
	// These count what an issue's marker cut from the two lists.
	MoreBecause int `json:"more_because,omitempty"`
	MoreHosts   int `json:"more_hosts,omitempty"`
}

// Catalog compares two Puppet catalogs exactly, before any noise is removed.
type Catalog struct {
	Total    int     `json:"total"` // resources in the old catalog
	Added    int     `json:"added"`
	Removed  int     `json:"removed"`
	Modified int     `json:"modified"` // on both sides, with other parameters
	Percent  float64 `json:"percent"`
	// The full figures also count an added or removed resource with parameters as modified.
	ModifiedFull int     `json:"modified_full"`
	PercentFull  float64 `json:"percent_full"`
}

// Nodes are those whose catalogs have the same figures.
type Nodes struct {
	Names   []string `json:"names"`
	Catalog Catalog  `json:"catalog"`
	More    int      `json:"more,omitempty"` // names that an issue's marker cut
}
