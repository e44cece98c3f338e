package drift

// A StateVersion names one version of one state. The zero one is that of a state which was never stored.
type StateVersion struct {
	// Lineage is a hash, since the lineage itself is a key.
	Lineage string `json:"lineage"`
	Serial  int    `json:"serial"`
}

// IsBehind reports whether this is an earlier version of the other state, or no state at all.
func (v StateVersion) IsBehind(other StateVersion) bool {
	return v.Serial < other.Serial && (v.Lineage == "" || v.Lineage == other.Lineage)
}
