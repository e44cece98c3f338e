package rules

import (
	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/network"
	"driftbot/internal/prose"
	"driftbot/internal/safety"
)

// accessRules are about who and what can reach a resource.
var accessRules = safety.Rules[*Resource]{
	{
		Name: "open-to-world", Risk: drift.Medium, When: "a new firewall rule admits everyone, to ports 80 and 443 only",
		Label:     "public web ports",
		Text:      "Applying **opens its web ports to the whole internet** through {detail}.",
		Checklist: "{address} is meant to be reachable by anyone",
		Applies: func(s *Resource) bool {
			return s.Is(drift.Create) && s.Changes(s.opens) && !s.Changes(func(leaf diff.Leaf) bool { return s.opens(leaf) && !network.IsForWeb(leaf.Within[diff.WillBe]) })
		},
		Detail: func(s *Resource) prose.Text { return s.Paths(s.opens) },
	},
	{
		Name: "open-to-world", Risk: drift.High, When: "any other firewall rule, or a bucket, database, service or policy, starts to admit everyone",
		Label:     "opens to the world",
		Text:      "Applying **opens it to the whole internet** through {detail}.",
		Checklist: "{address} is meant to be reachable by anyone", Implies: []string{"firewall-change", "access-widened"},
		Applies: func(s *Resource) bool {
			return s.Is(drift.Create, drift.Update, drift.Replace) && s.Changes(s.opens)
		},
		Detail: func(s *Resource) prose.Text { return s.Paths(s.opens) },
	},
	{
		Name: "open-to-world", Risk: drift.High, When: "an S3 public access block is deleted",
		Label:     "lifts public access block",
		Text:      "Applying **lifts the block on public access**, so any public ACL or policy takes effect.",
		Checklist: "What {address} protects may become public", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return s.Is(drift.Delete) && s.In(publicAccessBlocks) },
	},
	{
		Name: "open-to-world", Risk: drift.High, When: "that was done outside, and applying will not undo it", Observed: true,
		Label:     "open to the world",
		Text:      "It was **opened to the whole internet outside {tool}** through {detail}, and applying will not close it.",
		Checklist: "{address} is closed again, or is meant to be reachable by anyone",
		Applies:   func(s *Resource) bool { return s.Changes(s.opens) },
		Detail:    func(s *Resource) prose.Text { return s.Paths(s.opens) },
	},
	revertsOpening("network-policy", "a NetworkPolicy was opened to everyone outside", func(s *Resource) bool { return s.In(networkPolicies) }),
	{
		Name: "network-policy", Risk: drift.Medium, When: "a NetworkPolicy is otherwise created, changed or deleted",
		Label:     "changes allowed traffic",
		Text:      "Applying **changes which traffic its pods accept**, at once and for open connections too.",
		Checklist: "The traffic that {address} will allow is what its pods need",
		Applies: func(s *Resource) bool {
			return s.In(networkPolicies) && (s.Is(drift.Create, drift.Delete) || s.Edits() && s.Changes(substantial))
		},
	},
	revertsOpening("closes-public-access", "any other resource was opened to everyone outside", func(s *Resource) bool { return !s.In(networkPolicies) }),
	{
		Name: "firewall-change", Risk: drift.Medium, When: "a security group or firewall loses or changes a rule, or gains one that denies",
		Label:     "may cut traffic",
		Text:      "Applying **changes what the firewall allows**, and cuts any traffic that relies on it.",
		Checklist: "No traffic relies on what {address} stops allowing",
		Applies: func(s *Resource) bool {
			return s.In(firewalls) && s.Edits() && s.Changes(cutsTraffic)
		},
	},
	{
		Name: "access-widened", Risk: drift.High, When: "a policy, role or binding gains a wildcard or an administrator's role",
		Label:     "grants admin or wildcard",
		Text:      "Applying **grants administrator or wildcard access** through {detail}.",
		Checklist: "The access that {address} grants is intended",
		Applies: func(s *Resource) bool {
			return (s.In(grants) && s.Is(drift.Create) || s.editsGrant()) && s.Changes(grantsEverything)
		},
		Detail: func(s *Resource) prose.Text { return s.Paths(grantsEverything) },
	},
	{
		Name: "access-widened", Risk: drift.Medium, When: "an existing one gains actions, resources or members, or loses a denial or condition",
		Label:     "widens access",
		Text:      "Applying **widens access** through {detail}.",
		Checklist: "The access that {address} grants is intended",
		Applies:   func(s *Resource) bool { return s.editsGrant() && s.Changes(widens) },
		Detail:    func(s *Resource) prose.Text { return s.Paths(widens) },
	},
	{
		Name: "access-lost", Risk: drift.High, When: "a policy, role or binding is deleted",
		Label:     "removes access",
		Text:      "Applying **removes this access**, and whatever relies on it will be denied.",
		Checklist: "Nothing relies on the access that {address} gives", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return s.In(grants) && s.Is(drift.Delete) },
	},
	{
		Name: "access-lost", Risk: drift.High, When: "an authoritative IAM policy is created for a Google Cloud project, folder or organization",
		Label:     "replaces all access",
		Text:      "Applying **replaces every existing binding** with those in this policy, and can lock out everyone else.",
		Checklist: "{address} lists everyone who needs access",
		Applies:   func(s *Resource) bool { return s.In(wholePolicies) && s.Is(drift.Create) },
	},
	{
		Name: "access-lost", Risk: drift.Medium, When: "a policy, role or binding loses actions, resources or members, or gains a denial or condition",
		Label:     "narrows access",
		Text:      "Applying **takes access away** through {detail}, and whatever relies on it will be denied.",
		Checklist: "Nothing relies on the access that {address} takes away",
		Applies: func(s *Resource) bool {
			return s.editsGrant() && s.Changes(narrows) && !s.Changes(grantsEverything)
		},
		Detail: func(s *Resource) prose.Text { return s.Paths(narrows) },
	},
}

func revertsOpening(name string, when prose.Text, scope func(*Resource) bool) safety.Rule[*Resource] {
	return safety.Rule[*Resource]{
		Name: name, Risk: drift.High, When: when,
		Text:      "It was **opened to {detail} outside {tool}**. Applying reverts that and cuts any traffic that relies on it.",
		Checklist: safety.RevertChecklist, Implies: []string{"reverts-manual-change", "firewall-change"},
		Applies: func(s *Resource) bool { return scope(s) && s.Edits() && s.Changes(s.closesOutsideOpening) },
		Detail: func(s *Resource) prose.Text {
			if before := s.Shown(s.closesOutsideOpening)[0].Before; network.IsEverywhere(before) {
				return prose.Quote(before)
			}
			return "everyone"
		},
	}
}

var wholePolicies = safety.ClassOf(`google_(project|folder|organization)_iam_policy`)

// editsGrant also counts a key, a queue or a bucket that carries its own policy.
func (s *Resource) editsGrant() bool {
	return s.Edits() && !s.In(inert) && (s.In(grants) || s.Changes(diff.Under("Statement")))
}

func grantsEverything(leaf diff.Leaf) bool { return substantial(leaf) && access.GrantsEverything(leaf) }

func widens(leaf diff.Leaf) bool {
	gives, _ := access.Shift(leaf)
	return gives && substantial(leaf)
}

func narrows(leaf diff.Leaf) bool {
	_, takes := access.Shift(leaf)
	return takes && substantial(leaf)
}
