package rules

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/drift"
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
		Applies:   (*Resource).grantsBroadly, Detail: (*Resource).describeBroadAccess,
	}, aftermath{
		Label: "broad access", Text: "It grants {detail} since a change outside {tool}.", Explained: accessExplained, Undone: accessUndone,
	}),
	widening(rule{
		Risk: drift.High, When: "a denial goes or narrows that is an organization's, binds everyone, or covers a wildcard or a guard",
		Label:   "lifts a denial",
		Text:    "Applying **lifts a denial**{detail}.",
		Applies: func(s *Resource) bool { return len(s.liftedDenials()) > 0 },
		Detail:  func(s *Resource) prose.Text { return inBrackets(s.liftedDenials().Describe(s.quoteAccess)) },
	}, "denial lifted", "It **lost a denial** outside {tool}{detail}."),
	widening(rule{
		Risk: drift.High, When: "a grant for named resources or subjects comes to hold for all, for a wildcard or for any pull request",
		Label:   "applies to more",
		Text:    "Applying widens it to grant {detail}.",
		Applies: func(s *Resource) bool { return len(s.grant().outgrown) > 0 },
		Detail:  func(s *Resource) prose.Text { return s.grant().outgrown[0].Describe(s.quoteAccess) },
	}, "applies to more", "A change outside {tool} widened it to grant {detail}."),
	table{seenAs((*Resource).liveState, rule{
		Name: "access-widened-now", Risk: drift.Medium, Now: true,
		When:  "such a broad grant is live and not in the code, which may be tightening it, since nothing shows an outside change",
		Label: "broad access",
		Text:  "It grants {detail} now, which its code does not.",
	}, rule{Applies: (*Resource).grantsBroadly, Detail: (*Resource).describeBroadAccess}, nil)},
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
		Raises:    func(s *Resource) bool { return len(s.Undeclared) == 0 },
		Explained: "The access that {address} gained is explained, and nothing relies on it", Undone: accessUndone,
	}),
	eitherSide(rule{
		Name: "secrets-readable", Risk: drift.High, When: "a cluster role gains the right to read every Secret",
		Label:     "reads all secrets",
		Text:      "Applying lets its holders **read every Secret** wherever it is bound.",
		Checklist: accessIntended, Implies: []string{"access-widened"},
		Applies: func(s *Resource) bool { return s.Type == "kubernetes_cluster_role" && s.grant().gained.ReadsSecrets() },
	}, aftermath{
		Label: "reads all secrets", Text: "Its holders can **read every Secret** wherever it is bound, since a change outside {tool}.",
		Explained: accessExplained, Undone: accessUndone,
	}),
	table{
		{
			Name: "access-lost", Risk: drift.High, When: "a policy, role or binding is deleted",
			Label:     "removes access",
			Text:      "Applying **removes this access**, and whatever relies on it will be denied.",
			Checklist: "Nothing relies on the access that {address} gives", Implies: []string{"destroy"},
			Applies: func(s *Resource) bool { return s.has(catalog.Grant) && s.Is(drift.Delete) && !s.onlyDenies() },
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
		return inBrackets(allowing.Describe(s.quoteAccess))
	}
	return inBrackets(denial + " " + cmp.Or(change.Describe(s.quoteAccess), "something"))
}

func (s *Resource) grantsBroadly() bool {
	return len(s.grant().broad)+len(s.attachments().grants) > 0 || len(s.attachments().admins) > 0 && s.bindsWidely()
}

func (s *Resource) describeBroadAccess() prose.Text {
	if broad := s.grant().broad; len(broad) > 0 {
		return broad[0].Describe(s.quoteAccess)
	}
	if grants := s.attachments().grants; len(grants) > 0 {
		return grants[0].Describe(s.quoterOf(grants[0].thing)) + " through " + prose.Quote(grants[0].thing.Address)
	}
	return "a role or group that is **named like an administrator's**" + inBrackets(s.Quote(s.attachments().admins...))
}

// liftedDenials returns the grave ones that go. In a ceiling all are, since denying is all that it does.
func (s *Resource) liftedDenials() access.Policy {
	switch {
	case !s.Edits() && !strings.HasSuffix(s.Type, "policy"): // an identity that goes takes its denials along
		return nil
	case s.isCeiling():
		return s.grant().gained.Denying()
	}
	return s.grant().gained.GraveDenials()
}

// onlyDenies reports whether a policy that goes gave no access.
func (s *Resource) onlyDenies() bool { return len(s.grant().gained) > 0 && len(s.grant().lost) == 0 }
