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

// Made is what an issue remembers of an object that an apply has made. All but its type are hashes, and "" when not known.
type Made struct {
	Type    string `json:"type"`
	Address string `json:"address,omitempty"`
	// Object stands for its ID, and Replaced for that of the object whose place it took.
	Object   string `json:"object,omitempty"`
	Replaced string `json:"replaced,omitempty"`
}
