package rules

import (
	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// absenceRules say what is missing or stopped now. They ask no question, since the note about bringing it back does.
var absenceRules = table{
	missing(drift.High, "a DNS record or zone is missing", "It is **missing from DNS now**.", func(s *Resource) bool {
		return s.has(catalog.DNSRecord) || s.has(catalog.DNSZone)
	}),
	missing(drift.High, "something that held data is", "It is **missing now**, and so is what it held.", func(s *Resource) bool {
		return s.isOf(catalog.HoldsData)
	}),
	missing(drift.High, "something that carried traffic is", "It is **missing now**, so nothing goes through it.", (*Resource).carriesTraffic),
	missing(drift.Medium, "anything else is, but for a dashboard and its like", "It is **missing now**.", func(s *Resource) bool {
		return !s.isOf(catalog.Inert) && !s.isOf(catalog.Presents) && !s.has(catalog.Revision) && !s.has(catalog.Job) &&
			!s.has(catalog.Excludes)
	}),
	seenAs((*Resource).liveState, rule{
		Name: "stopped-now", Risk: drift.Medium, When: "something that its code runs is stopped, paused or at zero", Now: true,
		Label: "stopped",
		Text:  "It is **stopped or at zero now**{detail}.",
	}, picking(rule{}, stops), nil),
	seenAs((*Resource).outsideChange, rule{
		Name: "scaled-in-now", Risk: drift.Medium, When: "its size, its quota or a limit was lowered outside, to less than half",
		Now:   true,
		Label: "less capacity",
		Text:  "It has **less capacity than its code says**{detail}.",
	}, picking(rule{}, func(s *Resource, leaf diff.Leaf) bool {
		return weakening(catalog.Headcount, catalog.Capacity)(s, leaf) && catalog.IsOn(leaf.After) && !catalog.IsSlight(leaf)
	}), nil),
	seenAs((*Resource).outsideChange, rule{
		Name: "traffic-moved-now", Risk: drift.Medium, When: "its traffic was sent elsewhere outside", Now: true,
		Label: "traffic goes elsewhere",
		Text:  "Its **traffic goes elsewhere than its code says**.",
	}, picking(rule{}, movesTraffic), nil),
	picking(rule{
		Name: "stopped-now", Risk: drift.Medium, When: "a cloud's service was scaled to zero outside, and applying leaves it so", Observed: true,
		Label:     "at zero",
		Text:      "It is **at zero now**{detail}, so it serves nothing. {fate}",
		Checklist: "{address} runs again, or is meant to be at zero",
	}, func(s *Resource, leaf diff.Leaf) bool { // in a cluster, autoscalers take workloads to zero all day
		return s.has(catalog.Workload) && !isKubernetes(s.Type) && s.Type != "helm_release" && s.scalesToZero(leaf)
	}),
}

func missing(risk drift.Risk, when, text prose.Text, test func(*Resource) bool) rule {
	return rule{
		Name: "deleted-now", Risk: risk, When: when, Now: true, Label: "missing", Text: text,
		Applies: func(s *Resource) bool { return s.Recreates() && test(s) },
	}
}

// carriesTraffic leaves out the rules that only filter it.
func (s *Resource) carriesTraffic() bool {
	return s.isOf(catalog.CarriesTraffic) && !s.has(catalog.Firewall) && !s.has(catalog.NetworkPolicy)
}

func stops(s *Resource, leaf diff.Leaf) bool {
	isStopped := s.weakens(leaf, catalog.Running) && leaf.Kind != drift.Removed || s.weakens(leaf, catalog.Serving)
	return isStopped || s.scalesToZero(leaf) || isThrottled(leaf, diff.WillBe)
}

func (s *Resource) scalesToZero(leaf diff.Leaf) bool {
	return s.weakens(leaf, catalog.Headcount) && diff.Text(leaf.After) == "0"
}
