package network

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
)

// Reach is how far the other end of a rule extends. A later one is wider.
type Reach int

// The reaches.
const (
	// Private is a private range, a cloud's own probes, or a group or tag.
	Private Reach = iota
	// Outside is a part of the internet.
	Outside
	World
)

// A Peer is the other end of a rule: a range of addresses, or the name of a group or tag.
type Peer struct {
	// Text is how the rule writes it.
	Text        string
	first, last netip.Addr
}

// ReadPeer reads an address, a CIDR block, a range such as "10.0.0.1-10.0.0.9", or a name.
func ReadPeer(text string) Peer {
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return Peer{Text: text, first: prefix.Masked().Addr(), last: lastOf(prefix)}
	}
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, firstErr := netip.ParseAddr(from)
	last, lastErr := netip.ParseAddr(to)
	if firstErr != nil || lastErr != nil {
		return Peer{Text: text}
	}
	return Peer{Text: text, first: first, last: last}
}

// String is the same for every way to write the peer.
func (p Peer) String() string {
	if !p.IsRange() {
		return p.Text
	}
	return p.first.String() + "-" + p.last.String()
}

func lastOf(prefix netip.Prefix) netip.Addr {
	octets := prefix.Addr().AsSlice()
	for bit := prefix.Bits(); bit < 8*len(octets); bit++ {
		octets[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(octets)
	return last
}

// IsRange reports whether it is made of addresses, and is no name.
func (p Peer) IsRange() bool { return p.first.IsValid() }

func (p Peer) isAny() bool { return p.Text == "*" || strings.EqualFold(p.Text, "any") }

func (p Peer) isInternet() bool { return strings.EqualFold(p.Text, "internet") }

// Covers reports whether it holds all of the other.
func (p Peer) Covers(other Peer) bool {
	switch {
	case p.isAny(), strings.EqualFold(p.Text, other.Text):
		return true
	case p.isInternet():
		return other.Reach() != Private
	case other.isAny(), other.isInternet():
		return p.Text == "0.0.0.0/0"
	}
	return p.IsRange() && other.IsRange() && p.first.Compare(other.first) <= 0 && other.last.Compare(p.last) <= 0
}

var privateRanges = pie.Map([]string{
	"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "fc00::/7", "fe80::/10",
	// Google Cloud's health checks and its proxy for SSH, and Azure's probes.
	"35.191.0.0/16", "130.211.0.0/22", "35.235.240.0/20", "168.63.129.16",
}, ReadPeer)

// Reach says how far it extends. Half of the internet counts as the world, since two halves are a common way to write it.
func (p Peer) Reach() Reach {
	const fewestWorldOctets = 16
	switch {
	case p.isAny(), p.isInternet():
		return World
	case p.Text == "AzureCloud": // every customer's machines
		return Outside
	case !p.IsRange(), p.isIn(privateRanges):
		return Private
	case int(p.last.AsSlice()[0])-int(p.first.AsSlice()[0])+1 >= fewestWorldOctets:
		return World
	}
	return Outside
}

func (p Peer) isIn(peers []Peer) bool {
	return slices.ContainsFunc(peers, func(wide Peer) bool { return wide.Covers(p) })
}
