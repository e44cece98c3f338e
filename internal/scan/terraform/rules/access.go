package rules

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

const (
	accessIntended  = "The access that {address} grants is intended"
	accessExplained = "The access that {address} gained is explained, and any use of it is checked"
	accessUndone    = "The access that {address} gained is removed, or declared in code"
)

// accessRules are about who may do what.
var accessRules = slices.Concat(
	eitherSide(rule{
		Name: "access-widened", Risk: drift.High,
		When:      "a policy, role or binding gains an administrator's role, a wildcard, a way to raise its own privileges, another account or a wildcard subject",
		Label:     "grants broad access",
		Text:      "Applying grants {detail}.",
		Checklist: accessIntended,
		Applies:   func(s *Resource) bool { return len(s.grant().broad) > 0 },
		Detail:    func(s *Resource) prose.Text { return s.grant().broad[0].Describe(s.Quote) },
	}, aftermath{Label: "broad access", Text: "It grants {detail} since a change outside {tool}.", Explained: accessExplained, Undone: accessUndone}),
	eitherSide(rule{
		Name: "access-widened", Risk: drift.Medium, When: "an existing one gains other actions, resources or members, or loses a denial or condition",
		Label:     "widens access",
		Text:      "Applying **widens access**{detail}.",
		Checklist: accessIntended,
		Applies: func(s *Resource) bool {
			return s.Edits() && len(s.grant().gained) > 0 && len(s.grant().public) == 0 && s.Import == ""
		},
		Detail: func(s *Resource) prose.Text { return s.describeAccess(s.grant().gained, "it no longer denies") },
	}, aftermath{
		Label: "more access", Text: "It **grants more than its code says**{detail}.",
		Explained: "The access that {address} gained is explained, and nothing relies on it", Undone: accessUndone,
	}),
	table{
		{
			Name: "access-widened", Risk: drift.Medium, When: "a policy in another language than IAM's changes",
			Label:     "changes access",
			Text:      "Applying **changes its policy**, which may widen or narrow access.",
			Checklist: accessIntended,
			Applies:   (*Resource).rewritesUnreadPolicy,
		},
		{
			Name: "access-lost", Risk: drift.High, When: "a policy, role or binding is deleted",
			Label:     "removes access",
			Text:      "Applying **removes this access**, and whatever relies on it will be denied.",
			Checklist: "Nothing relies on the access that {address} gives", Implies: []string{"destroy"},
			Applies: func(s *Resource) bool { return s.has(catalog.Grant) && s.Is(drift.Delete) },
		},
		{
			Name: "access-lost", Risk: drift.High, When: "an authoritative IAM policy is created for a Google Cloud project, folder or organization",
			Label:     "replaces all access",
			Text:      "Applying **replaces every existing binding** with those in this policy, and can lock out everyone else.",
			Checklist: "{address} lists everyone who needs access",
			Applies:   func(s *Resource) bool { return s.has(catalog.WholePolicy) && s.Is(drift.Create) },
		},
		{
			Name: "access-lost", Risk: drift.Medium, When: "a policy, role or binding loses actions, resources or members, or gains a denial or condition",
			Label:     "narrows access",
			Text:      "Applying **takes access away**{detail}, and whatever relies on it will be denied.",
			Checklist: "Nothing relies on the access that {address} takes away",
			Applies:   func(s *Resource) bool { return s.Edits() && len(s.accessTakenByCode()) > 0 },
			Detail:    func(s *Resource) prose.Text { return s.describeAccess(s.accessTakenByCode(), "it denies") },
		},
	},
)

// A grant is what a change does to access. A denial in gained is one that goes, and in lost one that comes.
type grant struct {
	gained, lost access.Policy
	// public and broad are the hazards of gained: access for everyone, and all others.
	public, broad []access.Hazard
	isRead        bool
}

func (s *Resource) grant() *grant {
	if s.isOf(catalog.Inert) || !s.has(catalog.Grant) && !s.Changes(aboutAccess) {
		return &grant{}
	}
	if s.cachedGrant != nil {
		return s.cachedGrant
	}
	before, after := s.policy(s.Before), s.policy(s.next())
	g := &grant{gained: after.Beyond(before), lost: before.Beyond(after), isRead: len(before)+len(after) > 0}
	if s.alreadyHad != nil {
		g.gained = g.gained.Without(s.policy(s.alreadyHad).Beyond(before))
	}
	if !s.has(catalog.Ceiling) && diff.IsEmpty(diff.Get(s.After, "vpc_options")) { // a search domain in a network leaves the choice to its groups
		for _, hazard := range g.gained.Allowing().Hazards(s.ownAccount()) {
			if hazard.Kind == access.Public {
				g.public = append(g.public, hazard)
			} else {
				g.broad = append(g.broad, hazard)
			}
		}
	}
	s.cachedGrant = g
	return g
}

// aboutAccess also finds a key, a queue or a vault that carries its own policy.
var aboutAccess = diff.Under("Statement", "policy", "access_policies", "access_policy", "access", "shared_accounts", "allowed_principals", "account_ids", "mapRoles", "mapUsers")

func (s *Resource) policy(values any) access.Policy {
	policy := access.ReadDocuments(values)
	if s.has(catalog.Grant) {
		return append(policy, access.ReadBindings(values)...)
	}
	return append(policy, access.ReadLists(values)...)
}

func (s *Resource) ownAccount() string {
	return cmp.Or(access.AccountOf(diff.Text(diff.Get(s.Real(), "arn"))), access.AccountOf(s.Account))
}

// accessTakenByCode leaves out what was gained outside, which has a note of its own.
func (s *Resource) accessTakenByCode() access.Policy {
	if done := s.outsideChange(); done != nil {
		return s.grant().lost.Without(done.grant().gained)
	}
	return s.grant().lost
}

// describeAccess says nothing of one of many instances. Each would name its own resource, and they could no longer share a row.
func (s *Resource) describeAccess(change access.Policy, denial prose.Text) prose.Text {
	if s.Item.Family != "" && !s.Observed {
		return ""
	}
	if allowing := change.Allowing(); len(allowing) > 0 {
		return inBrackets(allowing.Describe(s.Quote))
	}
	return inBrackets(denial + " " + cmp.Or(change.Describe(s.Quote), "something"))
}

func (s *Resource) rewritesUnreadPolicy() bool {
	rewrites := func(leaf diff.Leaf) bool {
		return leaf.Path.Has("policy") && substantial(leaf) && leaf.Kind != drift.Computed
	}
	return s.Edits() && s.has(catalog.Grant) && !s.grant().isRead && s.Changes(rewrites)
}
