package network

import (
	"cmp"
	"slices"
)

// This file is about firewalls in which the first rule that fits decides.

// Unblocked returns the traffic that one of the earlier rules denied, and that these allow.
// That happens with no new allowance when a denial goes, narrows, or falls behind.
func (rules Rules) Unblocked(earlier Rules) Rules {
	var found Rules
	for _, denial := range earlier.Where(func(r Rule) bool { return r.Deny }) {
		passed := earlier.Where(func(r Rule) bool { return !r.Deny && r.priority < denial.priority })
		for _, allowance := range rules.Where(func(r Rule) bool { return !r.Deny && r.Outbound == denial.Outbound }) {
			shared := allowance.within(denial)
			if len(shared.Peers) == 0 || len(shared.Services) == 0 {
				continue
			}
			stopped := rules.Where(func(r Rule) bool { return r.Deny && r.priority <= allowance.priority })
			for i := range stopped {
				stopped[i].Deny = false // Beyond compares only rules of one effect
			}
			found = append(found, Rules{shared}.Beyond(slices.Concat(passed, stopped, found))...)
		}
	}
	return found
}

// within cuts the rule down to the peers, services and targets that it shares with the other.
func (r Rule) within(other Rule) Rule {
	shared := r
	shared.Peers = sharedPeers(r.Peers, other.Peers)
	if r.guardsAllOf(other) {
		shared.Targets = other.Targets
	} else if len(other.Targets) > 0 {
		shared.Targets = sharedPeers(r.Targets, other.Targets)
		if len(shared.Targets) == 0 {
			return Rule{}
		}
	}
	shared.Services = nil
	for _, own := range r.Services {
		for _, service := range other.Services {
			if both, overlap := own.within(service); overlap {
				shared.Services = append(shared.Services, both)
			}
		}
	}
	return shared
}

func sharedPeers(some, others []Peer) []Peer {
	var shared []Peer
	for _, peer := range slices.Concat(some, others) {
		if peer.isIn(some) && peer.isIn(others) && !peer.isIn(shared) {
			shared = append(shared, peer)
		}
	}
	return shared
}

func (s Service) within(other Service) (both Service, overlap bool) {
	both = Service{Protocol: cmp.Or(s.Protocol, other.Protocol), From: max(s.From, other.From), To: min(s.To, other.To)}
	for _, whole := range []Service{s, other} {
		if whole.From == both.From && whole.To == both.To {
			both.written = whole.written
		}
	}
	return both, both.From <= both.To && (other.Protocol == "" || other.Protocol == both.Protocol)
}
