package rules

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/prose"
)

// DeclaredTwice names the note of two declarations that undo each other.
const DeclaredTwice = "declared-twice"

// undeclaredRules are about what no plan puts right, and no rule for a hazard has rated.
var undeclaredRules = table{
	{
		Name: DeclaredTwice, Risk: drift.Medium, When: "a rule, route or policy is a resource of its own, and its holder lists them inline",
		Label:     "two declarations fight",
		Text:      "Its declaration **fights with {detail}**, and each apply undoes the last. Declare all parts inline, or all as resources.",
		Checklist: "What {address} declares is declared in one way only",
		Applies:   func(s *Resource) bool { return len(s.Rivals) > 0 },
		Detail:    func(s *Resource) prose.Text { return prose.QuoteList(s.Rivals, 2) },
	},
	{
		Name: "undeclared", Risk: drift.Medium, When: "a route, a policy, a replication or a broad firewall rule is attached to a resource, and is in no code", Observed: true,
		Label:     "in no code",
		Text:      "It has **{detail} that no code declares**. Applying will not undo that.",
		Checklist: "What was added to {address} is removed, or declared in code",
		Applies:   func(s *Resource) bool { return s.Changes(s.isUndeclared) && !s.hasOnlyMinorParts() }, Detail: describeUndeclared,
	},
	{
		Name: "undeclared", Risk: drift.Low, When: "a rule for a private range, a deny rule, or a lifecycle rule that deletes nothing is", Observed: true,
		Label:   "in no code",
		Text:    "It has {detail} that no code declares.",
		Applies: func(s *Resource) bool { return s.Changes(s.isUndeclared) }, Detail: describeUndeclared,
	},
	{
		Name: "code-replaced", Risk: drift.High, When: "a function runs other code than was deployed, and the plan leaves it", Observed: true,
		Label:     "runs other code",
		Text:      "It **runs code that was uploaded outside {tool}**. Applying leaves that, and the next deployment silently replaces it.",
		Checklist: "The code that {address} runs is in the repository, or is deployed again",
		Applies:   func(s *Resource) bool { return s.Swapped == "code_sha256" },
	},
	{
		Name: "secret-replaced", Risk: drift.Medium, When: "a secret got a newer version than the code's, and the plan leaves it", Observed: true,
		Label:     "rotated by hand",
		Text:      "It was **rotated outside {tool}**, so the code's version is no longer `AWSCURRENT`. Applying leaves that, and the next change to it brings the code's value back.",
		Checklist: "The code of {address} has the new value, or no longer sets one",
		Applies:   func(s *Resource) bool { return s.Swapped == "version_stages" },
	},
}

func (s *Resource) isUndeclared(leaf diff.Leaf) bool {
	return len(leaf.Path) > 0 && slices.Contains(s.Undeclared, leaf.Path[0].Key)
}

func (s *Resource) hasOnlyMinorParts() bool {
	if s.has(catalog.Firewall) {
		isBroad := func(r network.Rule) bool { return !r.Deny && (r.Reach() != network.Private || r.HasEveryPort()) }
		return len(s.traffic().gained.Where(isBroad)) == 0
	}
	return !s.Changes(func(leaf diff.Leaf) bool { return s.isUndeclared(leaf) && leaf.Path[0].Key != "lifecycle_rule" })
}

func describeUndeclared(s *Resource) prose.Text {
	if rules := s.traffic().gained; len(rules) > 0 {
		return "a rule" + inBrackets(rules.Describe(s.Quote))
	}
	if routes := network.ReadRoutes(s.After); s.has(catalog.RouteTable) && len(routes) > 0 {
		return network.Rerouting{To: routes[0]}.Describe(s.Quote)
	}
	if gained := s.grant().gained; len(gained) > 0 {
		return "a grant" + inBrackets(gained.Describe(s.Quote))
	}
	return "something in " + s.Paths(s.isUndeclared)
}
