package rules

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
)

// incidentRules are about taking away what someone may have done to end an incident.
var incidentRules = table{
	picking(rule{
		Name: "scales-in", Risk: drift.High, When: "a group or service loses five instances or more, or two thirds of at least three",
		Label:     "scales in sharply",
		Text:      "Applying **takes away much of its capacity**{detail}.",
		Checklist: "{address} can carry its load at the smaller size, or the code gets the larger one", Implies: []string{"reverts-manual-change"},
	}, scalesInSharply),
	picking(rule{
		Name: "scales-in", Risk: drift.Medium, When: "it loses fewer, or its limits or throughput are lowered",
		Label:     "scales in",
		Text:      "Applying **lowers its capacity**{detail}.",
		Checklist: "{address} can carry its load at the smaller size, or the code gets the larger one", Implies: []string{"reverts-manual-change"},
	}, func(s *Resource, leaf diff.Leaf) bool {
		return weakening(catalog.Headcount, catalog.Capacity)(s, leaf) && catalog.IsOn(leaf.After) // a limit of 0 is one that no longer applies
	}),
	picking(rule{
		Name: "undoes-deployment", Risk: drift.High, When: "applying replaces an image, a revision or a version that was deployed outside",
		Label:     "undoes a rollback or hotfix",
		Text:      "It was **deployed or rolled back outside {tool}**, and applying puts the code's version back{detail}.",
		Checklist: "The version that applying gives {address} is safe to run, or the code gets the running one", Implies: []string{"reverts-manual-change"},
	}, func(s *Resource, leaf diff.Leaf) bool {
		return diff.FromOutside(leaf) && leaf.Kind == drift.Modified && s.means(leaf, catalog.Release)
	}),
	picking(rule{
		Name: "moves-traffic", Risk: drift.High, When: "applying moves traffic back that was sent elsewhere outside",
		Label:     "undoes a failover",
		Text:      "It had its **traffic moved outside {tool}**, as in a failover. Applying moves it back{detail}.",
		Checklist: "The destination that {address} goes back to is healthy", Implies: []string{"reverts-manual-change", "dns-change"},
	}, func(s *Resource, leaf diff.Leaf) bool { return diff.FromOutside(leaf) && movesTraffic(s, leaf) }),
	picking(rule{
		Name: "moves-traffic", Risk: drift.Medium, When: "the code gives a listener, a CDN or a split of traffic another destination",
		Label:     "moves traffic",
		Text:      "Applying **sends its traffic elsewhere**{detail}.",
		Checklist: "The new destination of {address} is ready",
	}, func(s *Resource, leaf diff.Leaf) bool { return !s.has(catalog.DNSRecord) && movesTraffic(s, leaf) }),
	picking(rule{
		Name: "resumes-job", Risk: drift.High, When: "a schedule, consumer or workload that was stopped outside starts again",
		Label:     "starts it again",
		Text:      "Applying **starts it again**{detail}, though someone stopped it outside {tool}, perhaps to end an incident.",
		Checklist: "The reason for stopping {address} is gone", Implies: []string{"reverts-manual-change"},
	}, resumes),
	picking(rule{
		Name: "stops-job", Risk: drift.High, When: "a service, a store or a way to sign in is turned off, or a project loses its billing",
		Label:     "stops it",
		Text:      "Applying **stops it from serving anyone**{detail}.",
		Checklist: "{address} is meant to stop",
	}, func(s *Resource, leaf diff.Leaf) bool {
		isWhole := len(leaf.Path.Names()) == 1 || s.isOf(catalog.HoldsData) || s.has(catalog.Workload)
		return s.weakens(leaf, catalog.Serving) || s.serves() && isWhole && leaf.Kind != drift.Removed && s.weakens(leaf, catalog.Running)
	}),
	picking(rule{
		Name: "stops-job", Risk: drift.Medium, When: "a schedule or consumer is stopped",
		Label:     "stops it",
		Text:      "Applying **stops it from running**{detail}.",
		Checklist: "{address} is meant to stop",
	}, func(s *Resource, leaf diff.Leaf) bool {
		return leaf.Kind != drift.Removed && s.weakens(leaf, catalog.Running) || isThrottled(leaf, diff.WillBe)
	}),
	picking(rule{
		Name: "credential-enabled", Risk: drift.High, When: "a disabled access key, account or encryption key is enabled again",
		Label:     "activates it again",
		Text:      "It is **disabled, and applying activates it again**{detail}, even if it leaked.",
		Checklist: "Activating {address} again is safe", Implies: []string{"reverts-manual-change"},
	}, func(s *Resource, leaf diff.Leaf) bool {
		return leaf.Kind == drift.Modified && s.weakens(leaf, catalog.Credential)
	}),
}

// recipientRules are about where data or alerts are sent.
var recipientRules = eitherSide(picking(rule{
	Name: "recipient-changed", Risk: drift.Medium, When: "a URL gets another host, or events, logs or alerts another recipient",
	Label:     "another address",
	Text:      "Applying **changes an address that it calls or sends to**{detail}.",
	Checklist: "The new recipient of {address} is right",
}, func(s *Resource, leaf diff.Leaf) bool {
	return s.means(leaf, catalog.Recipient) && !s.undoes(leaf) && !s.addsColleague(leaf)
}), aftermath{
	Risk:      drift.High,
	Label:     "another address",
	Text:      "It **uses another address than its code says**{detail}.",
	Explained: "The other recipient of {address} is explained",
	Undone:    "{address} has its recipient again, or the code gets the new one",
})

// addsColleague picks out a new recipient of alerts whose mailbox is in a domain that gets them already.
func (s *Resource) addsColleague(leaf diff.Leaf) bool {
	if leaf.Kind != drift.Added || s.known().Guards != catalog.Alerting {
		return false
	}
	parts := []any{leaf.After}
	if leaf.Within[diff.Was] == nil { // it is one of the settings of a new recipient
		parts = append(parts, leaf.Within[diff.WillBe])
	}
	return slices.ContainsFunc(diff.Texts(parts), func(text string) bool {
		domain := domainOf(text)
		isThere := func(old string) bool { return strings.HasSuffix(old, "@"+domain) }
		return domain != "" && !catalog.IsAnyone(domain) && slices.ContainsFunc(diff.Texts(s.Before), isThere)
	})
}

// addsStranger picks out a new recipient's mailbox in another domain than any that the resource has.
func (s *Resource) addsStranger(leaf diff.Leaf) bool {
	if domainOf(diff.Text(leaf.After)) == "" {
		return false
	}
	known := slices.DeleteFunc(pie.Map(diff.Texts(s.Before), domainOf), func(domain string) bool { return domain == "" })
	return len(known) > 0 && !slices.Contains(known, domainOf(diff.Text(leaf.After)))
}

// onlyTellsMore picks out what applying takes back of a harmless outside change: a colleague who gets alerts too, or a hook's extra event.
func (s *Resource) onlyTellsMore(leaf diff.Leaf) bool {
	if !diff.FromOutside(leaf) || s.Observed || s.isView || !s.weakens(leaf, catalog.Alerting) {
		return false
	}
	if strings.HasSuffix(leaf.Path.Name(), "_events") {
		return s.carriesTraffic() && leaf.Before == true
	}
	domain := domainOf(diff.Text(leaf.Before))
	return domain != "" && !catalog.IsAnyone(domain) && slices.Contains(pie.Map(diff.Texts(s.After), domainOf), domain)
}

// domainOf returns "" for a text that is no mailbox.
func domainOf(text string) string {
	if strings.ContainsAny(text, " /") {
		return ""
	}
	_, domain, _ := strings.Cut(text, "@")
	return domain
}

// thresholdRules are about an alert that is still on, and fires at quite another amount.
var thresholdRules = eitherSide(picking(rule{
	Name: "threshold-moved", Risk: drift.Medium, When: "an alert's threshold moves by more than a factor of two, or to 100 and past it",
	Label:     "moves a threshold",
	Text:      "Applying **moves its threshold far**{detail}, so it may fire never, or all the time.",
	Checklist: "{address} still fires when it should",
}, func(s *Resource, leaf diff.Leaf) bool {
	return s.means(leaf, catalog.Threshold) && !s.undoes(leaf)
}), aftermath{
	Label:     "threshold moved",
	Text:      "Its **threshold is far from its code's**{detail}, so it may fire never, or all the time.",
	Explained: "The threshold of {address} is explained",
	Undone:    "{address} has its threshold again, or the code gets the new one",
})

// undoes reports whether applying only takes back an outside change.
func (s *Resource) undoes(leaf diff.Leaf) bool {
	return diff.FromOutside(leaf) && !s.isView && !s.Observed
}

// serves reports whether others call it, where a schedule or a consumer only works by itself.
func (s *Resource) serves() bool {
	isLogin := s.isOf(catalog.Access) && !s.has(catalog.Membership) && !s.has(catalog.Secret) && !s.has(catalog.StartsEmpty)
	return isLogin || s.isOf(catalog.HoldsData) || s.carriesTraffic() && !s.has(catalog.Joins) && !s.has(catalog.Scheduled)
}

func scalesInSharply(s *Resource, leaf diff.Leaf) bool {
	const many, few = 5, 3
	before, after, _ := catalog.Amounts(leaf)
	return s.weakens(leaf, catalog.Headcount) && after > 0 && (before-after >= many || after*few <= before)
}

func movesTraffic(s *Resource, leaf diff.Leaf) bool {
	if s.has(catalog.DNSRecord) {
		return s.Is(drift.Update) && s.pointsSomewhere() && changesAnswer(leaf)
	}
	return leaf.Kind == drift.Modified && s.means(leaf, catalog.Destination)
}

func resumes(s *Resource, leaf diff.Leaf) bool {
	if !diff.FromOutside(leaf) || s.outsideChange() == nil {
		return false
	}
	leavesZero := s.strengthens(leaf, catalog.Headcount) && diff.Text(leaf.Before) == "0"
	return leavesZero || isThrottled(leaf, diff.Was) || weakening(catalog.Running, catalog.Serving)(s.outsideChange(), leaf.Reversed())
}

// isThrottled finds a function that may not run at all.
func isThrottled(leaf diff.Leaf, at diff.Side) bool {
	return leaf.Path.Name() == "reserved_concurrent_executions" && diff.Text(at.Of(leaf.Before, leaf.After)) == "0"
}
