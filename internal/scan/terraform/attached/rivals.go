package attached

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
)

// This file finds the parts that are declared by a resource of their own while their holder lists its parts inline.
// The holder then removes them at one apply, and they come back at the next.

// A Separate is a resource of its own that may declare parts.
type Separate struct {
	Type   string
	Values any
}

// Holdings returns the names by which declarers know a holder.
func (s *Slot) Holdings(holder any) []string {
	return pie.Map(s.holdings(holder), func(own holding) string { return own.holder })
}

// Claims returns the holders of which the resource declares a part. One that only names parts, and makes none, has no claims.
func (s *Slot) Claims(d Separate) []string {
	declarer, found := s.declarer(d)
	if !found || strings.HasSuffix(d.Type, "_exclusive") || declarer.keys != nil && len(declarer.keys(d.Values)) == 0 {
		return nil
	}
	return namesIn(d.Values, declarer.Holder)
}

// IsWhole reports whether the resource declares all of the slot as one value.
func (s *Slot) IsWhole(d Separate) bool {
	declarer, _ := s.declarer(d)
	return declarer.keys == nil
}

// Omits reports whether the holder lacks a part that the resource declares.
func (s *Slot) Omits(holder any, d Separate) bool {
	parts := s.parts(diff.Get(holder, s.Attribute), holder)
	return slices.ContainsFunc(s.keysOf(d), func(key string) bool { return !hasKey(parts, key) })
}

// Dropped returns the parts that the holder has and will not have: those that the resources declare, and the others.
func (s *Slot) Dropped(live, planned any, by []Separate) (declared, others []any) {
	kept := s.parts(diff.Get(planned, s.Attribute), planned)
	keys := pie.Flat(pie.Map(by, s.keysOf))
	for _, p := range s.parts(diff.Get(live, s.Attribute), live) {
		switch {
		case hasKey(kept, p.key):
		case slices.Contains(keys, p.key):
			declared = append(declared, p.value)
		default:
			others = append(others, p.value)
		}
	}
	return declared, others
}

func (s *Slot) declarer(d Separate) (Declarer, bool) {
	at := slices.IndexFunc(s.By, func(declarer Declarer) bool { return declarer.Type == d.Type })
	return s.By[max(at, 0)], at >= 0
}

func (s *Slot) keysOf(d Separate) []string {
	if declarer, found := s.declarer(d); found && declarer.keys != nil {
		return declarer.keys(d.Values)
	}
	return nil
}

func hasKey(parts []part, key string) bool {
	return slices.ContainsFunc(parts, func(p part) bool { return p.key == key })
}
