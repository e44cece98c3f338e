package network

import (
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
)

// A Route sends the traffic for a destination to a target.
type Route struct {
	Destination string
	// Target is "" while it is not known.
	Target string
}

var (
	routeDestinations = []string{
		"cidr_block", "ipv6_cidr_block", "destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id", "dest_range", "address_prefix",
	}
	// routeTargets are in the order of preference, since a provider can fill in more than one.
	routeTargets = []string{
		"nat_gateway_id", "transit_gateway_id", "vpc_peering_connection_id", "vpc_endpoint_id", "egress_only_gateway_id", "carrier_gateway_id", "local_gateway_id",
		"core_network_arn", "gateway_id", "network_interface_id", "transit_gateway_attachment_id",
		"next_hop_gateway", "next_hop_instance", "next_hop_ilb", "next_hop_vpn_tunnel", "next_hop_ip", "next_hop_in_ip_address", "next_hop_type",
	}
)

// ReadRoutes reads a route table, a list of routes or one route.
func ReadRoutes(value any) []Route {
	var routes []Route
	for _, fields := range diff.Maps(value) {
		routes = append(routes, ReadRoutes(fields["route"])...)
		destinations := diff.TextsAt(fields, routeDestinations...)
		if len(destinations) == 0 {
			continue
		}
		route := Route{Destination: destinations[0], Target: pie.First(diff.TextsAt(fields, routeTargets...))}
		if fields["blackhole"] == true {
			route.Target = "blackhole"
		}
		routes = append(routes, route)
	}
	return routes
}

// IsDefault reports whether it takes whatever no other route does.
func (r Route) IsDefault() bool { return IsEverywhere(r.Destination) }

// IsToInternet reports whether its target is an internet gateway, which unlike a NAT also lets traffic in.
func (r Route) IsToInternet() bool {
	return strings.HasPrefix(r.Target, "igw-") || strings.HasSuffix(r.Target, "default-internet-gateway") || r.Target == "Internet"
}

// Drops reports whether it throws the traffic away.
func (r Route) Drops() bool { return r.Target == "blackhole" || r.Target == "None" }

// A Rerouting is what happens to one destination. A side with no route has no destination.
type Rerouting struct{ From, To Route }

// Reroutings lists the destinations that are lost, are new or get another target, the default route first.
func Reroutings(before, after []Route) []Rerouting {
	wanted := map[string]Route{}
	for _, route := range after {
		wanted[route.Destination] = route
	}
	var found []Rerouting
	existed := map[string]bool{}
	for _, route := range before {
		existed[route.Destination] = true
		if next := wanted[route.Destination]; next.Destination == "" || !isSameTarget(route.Target, next.Target) {
			found = append(found, Rerouting{From: route, To: next})
		}
	}
	for _, route := range after {
		if !existed[route.Destination] {
			found = append(found, Rerouting{To: route})
		}
	}
	return append(pie.Filter(found, Rerouting.IsDefault), pie.FilterNot(found, Rerouting.IsDefault)...)
}

// IsDefault reports whether it is about the default route.
func (r Rerouting) IsDefault() bool { return r.From.IsDefault() || r.To.IsDefault() }

// isSameTarget allows for Google Cloud, which reads a name back as a URL.
func isSameTarget(a, b string) bool {
	return a == b || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a)
}
