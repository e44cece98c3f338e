package network

import (
	"fmt"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// A Rule allows or denies its services between its peers and what the firewall guards.
type Rule struct {
	Name           string
	Deny, Outbound bool
	// Layered means that its kind of firewall admits everyone by design and leaves the choice to another, as a network ACL does.
	Layered  bool
	Peers    []Peer
	Services []Service
	// Targets are the addresses or tags that it is limited to on the near side. None means all.
	Targets []Peer
	// portless means that it is only a list of addresses, for whatever the resource serves.
	portless bool
	// priority is lower for a rule that is tried earlier.
	priority int
	// HasUnknownPeer means that a peer stands for addresses that the rule does not give, as a prefix list does.
	HasUnknownPeer bool
}

// A Service is a protocol and a range of its ports.
type Service struct {
	// Protocol is a name in lower case, or "" for all.
	Protocol string
	From, To int
	// written holds the ports as the rule writes them: one text, or both ends.
	written []string
}

const lastPort = 65535

// String is the same for every way to write the service.
func (s Service) String() string { return fmt.Sprintf("%s %d-%d", s.Protocol, s.From, s.To) }

func (s Service) hasEveryPort() bool { return s.From <= 1 && s.To >= lastPort }

func (s Service) isPing() bool { return s.Protocol == "icmp" || s.Protocol == "icmpv6" }

func (s Service) isWeb() bool { return s.From == s.To && (s.From == 80 || s.From == 443) }

// Reach is that of its widest peer.
func (r Rule) Reach() Reach {
	return pie.Max(pie.Map(r.Peers, Peer.Reach))
}

// Admits reports whether it lets traffic in.
func (r Rule) Admits() bool { return !r.Deny && !r.Outbound }

// IsForWeb reports whether it is for nothing but ports 80 and 443, and ping.
func (r Rule) IsForWeb() bool {
	return pie.All(r.Services, func(s Service) bool { return s.isWeb() || s.isPing() })
}

// Risk rates what the rule lets in: high for the world, but medium for its web ports, and for an outside range.
func (r Rule) Risk() drift.Risk {
	switch reach := r.Reach(); {
	case !r.Admits(), reach == Private:
		return drift.Low
	case reach == World && !r.IsForWeb() && !r.Layered:
		return drift.High
	}
	return drift.Medium
}

// Rules are those of one firewall.
type Rules []Rule

// Where returns the rules that pass the test.
func (rules Rules) Where(test func(Rule) bool) Rules { return pie.Filter(rules, test) }

// Beyond cuts each rule down to the peers and services that the others do not cover, however they are split or named.
func (rules Rules) Beyond(others Rules) Rules {
	var rest Rules
	for _, rule := range rules {
		if part := rule.beyond(others); len(part.Peers) > 0 {
			rest = append(rest, part)
		}
	}
	return rest
}

func (r Rule) beyond(others Rules) Rule {
	others = others.Where(func(other Rule) bool {
		return other.Deny == r.Deny && other.Outbound == r.Outbound && other.guardsAllOf(r)
	})
	part := r
	part.Peers, part.Services = nil, nil
	isNew := make([]bool, len(r.Services))
	for _, peer := range r.Peers {
		var known []Service
		for _, other := range others {
			if peer.isIn(other.Peers) {
				known = append(known, other.Services...)
			}
		}
		gains := false
		for i, service := range r.Services {
			if !service.isIn(known) {
				isNew[i], gains = true, true
			}
		}
		if gains {
			part.Peers = append(part.Peers, peer)
		}
	}
	for i, service := range r.Services {
		if isNew[i] {
			part.Services = append(part.Services, service)
		}
	}
	return part
}

func (r Rule) guardsAllOf(other Rule) bool {
	if len(r.Targets) == 0 {
		return true
	}
	return len(other.Targets) > 0 && pie.All(other.Targets, func(target Peer) bool { return target.isIn(r.Targets) })
}

// isIn reports whether the services together hold every one of its ports.
func (s Service) isIn(services []Service) bool {
	for port := s.From; port <= s.To; {
		i := slices.IndexFunc(services, func(other Service) bool {
			return (other.Protocol == "" || other.Protocol == s.Protocol) && other.From <= port && port <= other.To
		})
		if i < 0 {
			return false
		}
		port = services[i].To + 1
	}
	return true
}

// Outgrows returns a range of the earlier rules that this one has widened, for a service that they share.
func (r Rule) Outgrows(earlier Rules) (narrow Peer, found bool) {
	for _, old := range earlier {
		sharesService := slices.ContainsFunc(old.Services, func(s Service) bool { return s.isIn(r.Services) })
		if old.Deny != r.Deny || old.Outbound != r.Outbound || !sharesService {
			continue
		}
		for _, peer := range old.Peers {
			if peer.isIn(r.Peers) && !slices.Contains(r.Peers, peer) {
				return peer, true
			}
		}
	}
	return Peer{}, false
}

// HasEveryPort reports whether it is for all the ports of some protocol that has any.
func (r Rule) HasEveryPort() bool {
	return slices.ContainsFunc(r.Services, func(s Service) bool { return s.hasEveryPort() && !s.isPing() })
}

// HasPorts reports whether it is more than a list of addresses.
func (r Rule) HasPorts() bool { return !r.portless }

// IsForPing reports whether it is for nothing but ICMP.
func (r Rule) IsForPing() bool { return pie.All(r.Services, Service.isPing) }

// IsForDataOrAdministration reports whether it reaches a port on which a database, a file share or a remote shell usually listens.
func (r Rule) IsForDataOrAdministration() bool {
	for port := range wellKnown {
		if (Service{Protocol: "tcp", From: port, To: port}).isIn(r.Services) {
			return true
		}
	}
	return false
}
