package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// exposureRules are about a resource being open to everyone.
var exposureRules = slices.Concat(
	table{{
		Name: "network-policy", Risk: drift.High, When: "a NetworkPolicy was opened to everyone outside", Now: true,
		Label:     "open to the world",
		Text:      "It was **opened to {detail} outside {tool}**. Applying reverts that and cuts any traffic that relies on it.",
		Checklist: hazard.RevertChecklist, Implies: []string{"reverts-manual-change"},
		Applies: func(s *Resource) bool {
			return s.has(catalog.NetworkPolicy) && s.outsideChange() != nil && s.outsideChange().opensToWorld()
		},
		Detail: func(s *Resource) prose.Text {
			done := s.outsideChange()
			if shown := done.Shown(done.opens); len(shown) > 0 && network.IsEverywhere(shown[0].After) {
				return prose.Quote(shown[0].After)
			}
			return "everyone"
		},
	}, {
		Name: "network-policy", Risk: drift.Medium, When: "a NetworkPolicy is otherwise created, changed or deleted",
		Label:     "changes allowed traffic",
		Text:      "Applying **changes which traffic its pods accept**, at once and for open connections too.",
		Checklist: "The traffic that {address} will allow is what its pods need",
		Applies: func(s *Resource) bool {
			return s.has(catalog.NetworkPolicy) && (s.Is(drift.Create, drift.Delete) || s.Edits() && s.Changes(substantial))
		},
	}},
	slices.DeleteFunc(exposure(rule{
		Risk: drift.High, When: "a NetworkPolicy gets a rule that admits every source to every port",
		Label:   "admits everything",
		Text:    "Applying **lets every pod and address reach its pods**, whatever other policies say.",
		Applies: (*Resource).admitsAllPods,
	}, "admits everything", "It **lets every pod and address reach its pods**, whatever other policies say."), func(r rule) bool { return r.Now }),
	eitherSide(rule{
		Name: "open-to-world", Risk: drift.High, When: "a firewall rule, bucket, database, service or policy starts to admit everyone",
		Label:     "opens to the world",
		Text:      "Applying **opens it to the whole internet**{detail}.",
		Checklist: exposureIntended,
		Applies:   (*Resource).isExposed, Detail: describeOpening,
	}, aftermath{
		Name: "closes-public-access", Label: "open to the world",
		Text:      "It was **opened to the whole internet** outside {tool}{detail}.",
		Standing:  "It is **open to the whole internet** now{detail}.",
		Stands:    (*Resource).needsNoPassword,
		Explained: exposureExplained, Undone: exposureUndone,
		Wakes: (*Resource).exposesDataOrAdministration, WakesWhen: "what is open to everyone now is data or administration",
	}),
	openFirewallRules,
	exposure(rule{
		Risk: drift.High, When: "a block on public access is deleted, or a part of it is turned off",
		Label:   "lifts public access block",
		Text:    "Applying **lifts the block on public access**{detail}, so any public ACL or policy takes effect.",
		Implies: []string{"destroy"},
		Applies: func(s *Resource) bool {
			return s.Is(drift.Delete) && s.has(catalog.PublicAccessBlock) || s.Edits() && s.Changes(s.unblocks) || s.Is(drift.Create) && s.Changes(s.startsUnblocked)
		},
		Detail: func(s *Resource) prose.Text {
			return inBrackets(s.Paths(func(leaf diff.Leaf) bool { return s.unblocks(leaf) || s.startsUnblocked(leaf) }))
		},
	}, "public access not blocked", "It **no longer blocks public access**{detail}, since a change outside {tool}."),
	endpoint(drift.High, "a cluster, database, load balancer or service gets a public endpoint", false),
	endpoint(drift.Medium, "one does, and a list of addresses still limits who may use it", true),
	exposure(rule{
		Risk: drift.Medium, When: "a firewall rule starts to admit everyone, to ports 80 and 443 only",
		Label:   "public web ports",
		Text:    "Applying **opens its web ports to the whole internet**{detail}.",
		Applies: func(s *Resource) bool { return len(s.worldRules(drift.Medium)) > 0 },
		Detail:  func(s *Resource) prose.Text { return inBrackets(s.worldRules(drift.Medium).Describe(s.Quote)) },
	}, "public web ports", "It had its **web ports opened to the whole internet** outside {tool}{detail}."),
	table{{
		Name: "open-to-world", Risk: drift.Medium, When: "a new server or service has an address on the internet",
		Label:     "new public endpoint",
		Text:      "Applying **creates it with an endpoint on the internet**{detail}.",
		Checklist: exposureIntended,
		Applies: func(s *Resource) bool {
			return s.isNew() && s.carriesTraffic() && s.Changes(s.startsPublic)
		},
		Detail: func(s *Resource) prose.Text { return inBrackets(s.values(s.startsPublic)) },
	}, seenAs((*Resource).liveState, rule{
		Name: "closes-public-access", Risk: drift.Medium, When: "the live resource can be reached from anywhere, and its code says otherwise", Now: true,
		Label: "reachable by more",
		Text:  "It **can be reached from more places than its code allows**{detail}.",
	}, picking(rule{}, func(live *Resource, leaf diff.Leaf) bool {
		return !live.has(catalog.NetworkPolicy) && live.opens(leaf)
	}), nil), seenAs((*Resource).liveState, rule{
		Name: "unprotected-now", Risk: drift.Medium, When: "the live resource lacks a block on public access, which its code has",
		Now:   true,
		Label: "public access not blocked",
		Text:  "It **lacks a block on public access** that its code has{detail}.",
	}, picking(rule{}, func(live *Resource, leaf diff.Leaf) bool { return live.unblocks(leaf) && !diff.FromOutside(leaf) }), nil)},
)

const (
	exposureIntended  = "{address} is meant to be reachable by anyone"
	exposureExplained = "Opening {address} to everyone is explained, and any use of it is checked"
	exposureUndone    = "{address} is closed again, or is meant to be reachable by anyone"
)

func exposure(applying rule, doneLabel, doneText prose.Text) table {
	applying.Name = "open-to-world"
	applying.Checklist = exposureIntended
	return eitherSide(applying, aftermath{
		Name: "closes-public-access", Label: doneLabel, Text: doneText,
		Explained: exposureExplained, Undone: exposureUndone,
	})
}

// isExposed leaves the outside change to a NetworkPolicy to its own rule.
func (s *Resource) isExposed() bool {
	hasOwnRule := s.isView && s.has(catalog.NetworkPolicy)
	return !hasOwnRule && s.opensToWorld()
}

func (s *Resource) opensToWorld() bool {
	return len(s.worldRules(drift.High)) > 0 || len(s.grant().public) > 0 || s.Changes(s.opens) || s.admitsAllPods() || s.selectsEveryone()
}

// needsNoPassword tells an open port, policy or store from a service that can be reached, but still asks who is calling.
func (s *Resource) needsNoPassword() bool {
	return len(s.worldRules(drift.High)) > 0 || len(s.grant().public) > 0 || s.Changes(s.publishes)
}

func (s *Resource) publishes(leaf diff.Leaf) bool {
	return s.weakens(leaf, catalog.Exposure) && !s.means(leaf, catalog.Endpoint) && !s.has(catalog.Firewall) && !leaf.Path.Has("default_action")
}

// selectsEveryone finds `include = [{everyone = {}}]`, which is no difference by itself, since it is empty.
func (s *Resource) selectsEveryone() bool {
	has := func(values any) bool {
		return slices.ContainsFunc(diff.Maps(diff.Get(values, "include")), func(selector map[string]any) bool {
			_, isThere := selector["everyone"].(map[string]any)
			return isThere
		})
	}
	return s.isOf(catalog.Access) && has(s.After) && !has(s.Before) && diff.Get(s.After, "decision") != "deny"
}

// exposesDataOrAdministration picks, of what is open to the world, what someone should be woken for.
func (s *Resource) exposesDataOrAdministration() bool {
	if s.Is(drift.Create) { // the view of what the code once opened on purpose, and now deletes
		return false
	}
	if rules := s.worldRules(drift.High); len(rules) > 0 {
		return s.known().IsAbout(catalog.HoldsData) || slices.ContainsFunc(rules, network.Rule.IsForDataOrAdministration)
	}
	if !s.needsNoPassword() && s.Changes(func(leaf diff.Leaf) bool { return s.weakens(leaf, catalog.Exposure) }) { // it has only become reachable
		return false
	}
	if s.known().IsAbout(catalog.HoldsData) || s.has(catalog.Container) || s.has(catalog.Secret) {
		return true
	}
	if s.isOf(catalog.Access) && s.Changes(s.publishes) && !s.known().IsAbout(catalog.CarriesTraffic) {
		return true
	}
	isService := s.known().IsAbout(catalog.CarriesTraffic) || s.known().IsAbout(catalog.Presents)
	return len(s.grant().public) > 0 && !isService
}

func (s *Resource) admitsAllPods() bool {
	return s.has(catalog.NetworkPolicy) && kubernetes.AdmitsAll(s.next()) && !kubernetes.AdmitsAll(s.Before)
}

func describeOpening(s *Resource) prose.Text {
	if rules := s.worldRules(drift.High); len(rules) > 0 {
		return ": " + rules.Describe(s.Quote)
	}
	if public := s.grant().public; len(public) > 0 {
		return ": it grants " + public[0].Describe(s.quoteAccess)
	}
	return inBrackets(s.values(s.opens))
}

func (s *Resource) unblocks(leaf diff.Leaf) bool { return s.weakens(leaf, catalog.PublicBlock) }

func (s *Resource) startsUnblocked(leaf diff.Leaf) bool {
	return s.has(catalog.PublicAccessBlock) && leaf.After == false && s.means(leaf, catalog.PublicBlock)
}

// opens judges a single attribute, of what is neither a firewall's rule nor a policy.
func (s *Resource) opens(leaf diff.Leaf) bool {
	isPublic := s.weakens(leaf, catalog.Exposure) && !s.has(catalog.Shielded) && !s.has(catalog.Firewall)
	losesFence := s.isOf(catalog.HoldsData) && s.weakens(leaf, catalog.Fence) && network.IsEverywhere(leaf.After)
	return isPublic || losesFence || s.admitsEveryone(leaf, diff.WillBe) && !s.admitsEveryone(leaf, diff.Was) || s.liftsAllowList(leaf)
}

// liftsAllowList picks out the last entry of a list that admits everyone while it is empty.
func (s *Resource) liftsAllowList(leaf diff.Leaf) bool {
	if s.Edits() && isKubernetes(s.Type) && allowListAnnotation(leaf.Path.Name()) {
		admitsAll := func(value any) bool {
			return diff.IsEmpty(value) || slices.ContainsFunc(strings.Split(strings.ReplaceAll(diff.Text(value), " ", ""), ","), catalog.IsAnyone)
		}
		return leaf.Kind != drift.Computed && admitsAll(leaf.After) && !admitsAll(leaf.Before)
	}
	if leaf.Kind != drift.Removed || !s.Edits() {
		return false
	}
	losesEndpoint := func(other diff.Leaf) bool { return s.strengthens(other, catalog.Endpoint) }
	return s.means(leaf, catalog.Fence) && !s.sets(catalog.Fence, s.After) && !s.Changes(losesEndpoint)
}

// gainsEndpoint picks out a switch that gives it an address on the internet.
func (s *Resource) gainsEndpoint(leaf diff.Leaf) bool {
	text := diff.Text(leaf.After)
	switch {
	case s.Observed && leaf.Path.Name() == "associate_public_ip_address": // it follows an aws_eip, and whether the instance runs
		return false
	case s.Type == "google_compute_instance":
		return leaf.Kind == drift.Added && leaf.Path.Has("access_config") && leaf.Within[diff.Was]["network_tier"] == nil
	case isKubernetes(s.Type):
		return leaf.Before == "internal" && text == "internet-facing"
	}
	return s.weakens(leaf, catalog.Endpoint)
}

// startsPublic picks out what gives a new resource such an address, also where that is usual.
func (s *Resource) startsPublic(leaf diff.Leaf) bool {
	isChosen := strings.EqualFold(diff.Text(leaf.After), "public") && strings.HasSuffix(leaf.Path.Name(), "_type")
	isBalanced := s.has(catalog.BalancedByType) && leaf.After == "LoadBalancer" && !kubernetes.IsPrivateService(s.After)
	return isChosen || isBalanced || s.known().StartsWith(leaf) == catalog.Endpoint || s.weakens(leaf, catalog.Endpoint) ||
		s.goes(leaf, catalog.Endpoint, catalog.Sideways)
}

// isFenced reports whether something else still says who may use a public endpoint.
func (s *Resource) isFenced() (fenced bool) {
	diff.Walk(s.After, func(path diff.Path, scalar any) {
		limitsEKS := path.Name() == "public_access_cidrs" && !network.IsEverywhere(scalar)
		fenced = fenced || limitsEKS || path.Name() == "default_action" && scalar == "Deny"
	})
	return fenced || s.Type == "google_sql_database_instance" || s.sets(catalog.Fence, s.After)
}

func endpoint(risk drift.Risk, when prose.Text, fenced bool) table {
	return exposure(picking(rule{
		Risk: risk, When: when,
		Label: "public endpoint",
		Text:  "Applying **gives it an endpoint on the internet**{detail}.",
	}, func(s *Resource, leaf diff.Leaf) bool { return s.gainsEndpoint(leaf) && s.isFenced() == fenced }),
		"public endpoint", "It **got an endpoint on the internet** outside {tool}{detail}.")
}

var allowListAnnotation = lazy.Match(`/((white|allow)list-source-range|inbound-cidrs|load-balancer-source-ranges)$`)

// admitsEveryone judges one side of a difference.
func (s *Resource) admitsEveryone(leaf diff.Leaf, at diff.Side) bool {
	text := diff.Text(at.Of(leaf.Before, leaf.After))
	if text == "" || s.isOf(catalog.Inert) || s.has(catalog.Shielded) || !substantial(leaf) {
		return false
	}
	if leaf.Path.Has("Statement") || s.grant().isRead && s.has(catalog.Grant) || s.has(catalog.Firewall) && len(s.traffic().before)+len(s.traffic().gained) > 0 {
		return false
	}
	switch leaf.Path.Name() {
	case "public_access_cidrs":
		return network.IsEverywhere(text) && leaf.Within[at]["endpoint_public_access"] != false
	case "type":
		return s.has(catalog.BalancedByType) && (leaf.Kind == drift.Modified || s.Observed || s.InRelease) && text == "LoadBalancer" && !kubernetes.IsPrivateService(s.whole(at))
	default:
		source := network.Value{Type: s.Type, Path: leaf.Path, Text: text, Rule: leaf.Within[at], Resource: s.whole(at)}
		member := text[strings.LastIndex(text, ":")+1:] // as in READER:allUsers
		return access.IsEveryone(text) && text != "*" || access.IsEveryone(member) && member != "*" || source.IsWorldSource()
	}
}

func (s *Resource) whole(at diff.Side) map[string]any {
	resource, _ := at.Of(s.Before, s.After).(map[string]any)
	return resource
}
