package rules

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/prose"
)

// routeRules are about where a network sends its traffic.
var routeRules = slices.Concat(
	eitherSide(rerouting(rule{
		Name: "route-lost", Risk: drift.High, When: "a route table loses its default route",
		Label:     "loses its way out",
		Text:      "Applying **removes** {detail}, so whatever uses this table loses its way out.",
		Checklist: "Nothing that uses {address} needs its default route", Implies: []string{"route-change", "destroy"},
	}, func(r network.Rerouting) bool { return r.From.IsDefault() && (r.To.Destination == "" || r.To.Drops()) }), aftermath{
		Label:     "no way out",
		Text:      "It **lost** {detail} outside {tool}, so whatever uses it has no way out.",
		Explained: "Cutting off {address} is explained, and is no longer needed",
		Undone:    "{address} has its default route again, or does not need it",
	}),
	eitherSide(rerouting(rule{
		Name: "route-to-internet", Risk: drift.High, When: "an existing route table gets a route to an internet gateway",
		Label:     "makes subnets public",
		Text:      "Applying **connects it to the internet**, in both directions, with {detail}.",
		Checklist: "The subnets of {address} are meant to be public", Implies: []string{"route-change"},
	}, func(r network.Rerouting) bool { return r.To.IsToInternet() && !r.From.IsToInternet() }), aftermath{
		Label:     "routed to the internet",
		Text:      "It was **connected to the internet** outside {tool}, with {detail}.",
		Explained: "The route of {address} to the internet is explained, and nothing relies on it",
		Undone:    "The route of {address} to the internet is removed, or declared in code",
	}),
	table{rerouting(rule{
		Name: "route-change", Risk: drift.Medium, When: "any other route is lost",
		Label:     "loses a route",
		Text:      "Applying **removes** {detail}, and cuts the connections that use it.",
		Checklist: "No traffic relies on the route that {address} changes",
	}, func(r network.Rerouting) bool { return r.To.Destination == "" }), rerouting(rule{
		Name: "route-change", Risk: drift.Medium, When: "a route gets another target",
		Label:     "reroutes traffic",
		Text:      "Applying **sends** {detail}, and cuts the connections on the old path.",
		Checklist: "No traffic relies on the route that {address} changes",
	}, func(r network.Rerouting) bool { return r.From.Destination != "" }), rerouting(rule{
		Name: "route-change", Risk: drift.Medium, When: "an existing route table or network gains a route",
		Label:     "gains a route",
		Text:      "Applying **adds** {detail}, which takes that traffic from any wider route.",
		Checklist: "The traffic that {address} takes is meant to go that way",
	}, func(r network.Rerouting) bool { return r.From.Destination == "" })},
)

// rerouting returns the test and the detail of a rule about the first route that passes the test.
func rerouting(r rule, test func(network.Rerouting) bool) rule {
	find := func(s *Resource) []network.Rerouting {
		return pie.Filter(network.Reroutings(network.ReadRoutes(s.Before), network.ReadRoutes(s.next())), test)
	}
	r.Applies = func(s *Resource) bool {
		return s.has(catalog.RouteTable) && (!s.Is(drift.Create) || s.altersExisting()) && len(find(s)) > 0
	}
	r.Detail = func(s *Resource) prose.Text { return pie.First(find(s)).Describe(s.Quote) }
	return r
}
