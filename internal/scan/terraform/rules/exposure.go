package rules

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/hazard/network"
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
			return s.In(networkPolicies) && s.outsideChange() != nil && s.outsideChange().opensToWorld()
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
			return s.In(networkPolicies) && (s.Is(drift.Create, drift.Delete) || s.Edits() && s.Changes(substantial))
		},
	}},
	slices.DeleteFunc(exposure(rule{
		Risk: drift.High, When: "a NetworkPolicy gets a rule that admits every source to every port",
		Label:   "admits everything",
		Text:    "Applying **lets every pod and address reach its pods**, whatever other policies say.",
		Applies: (*Resource).admitsAllPods,
	}, "admits everything", "It **lets every pod and address reach its pods**, whatever other policies say."), func(r rule) bool { return r.Now }),
	exposure(rule{
		Risk: drift.High, When: "a firewall rule, bucket, database, service or policy starts to admit everyone",
		Label:   "opens to the world",
		Text:    "Applying **opens it to the whole internet**{detail}.",
		Applies: (*Resource).isExposed, Detail: describeOpening,
	}, "open to the world", "It was **opened to the whole internet** outside {tool}{detail}."),
	exposure(rule{
		Risk: drift.High, When: "an S3 public access block is deleted, or a part of it is turned off",
		Label:   "lifts public access block",
		Text:    "Applying **lifts the block on public access**{detail}, so any public ACL or policy takes effect.",
		Implies: []string{"destroy"},
		Applies: func(s *Resource) bool {
			return s.Is(drift.Delete) && s.In(publicAccessBlocks) || s.Changes(unblocks)
		},
		Detail: func(s *Resource) prose.Text { return inBrackets(s.Paths(unblocks)) },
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
)

const exposureExplained = "Opening {address} to everyone is explained, and any use of it is checked"

func exposure(applying rule, doneLabel, doneText prose.Text) table {
	applying.Name = "open-to-world"
	applying.Checklist = "{address} is meant to be reachable by anyone"
	return eitherSide(applying, aftermath{
		Name: "closes-public-access", Label: doneLabel, Text: doneText,
		Explained: exposureExplained, Undone: "{address} is closed again, or is meant to be reachable by anyone",
	})
}

// isExposed leaves the outside change to a NetworkPolicy to its own rule.
func (s *Resource) isExposed() bool {
	hasOwnRule := s.isOutsideChange && s.In(networkPolicies)
	return !hasOwnRule && s.opensToWorld()
}

func (s *Resource) opensToWorld() bool {
	return len(s.worldRules(drift.High)) > 0 || len(s.grant().public) > 0 || s.Changes(s.opens) || s.admitsAllPods()
}

func (s *Resource) admitsAllPods() bool {
	return s.In(networkPolicies) && kubernetes.AdmitsAll(s.next()) && !kubernetes.AdmitsAll(s.Before)
}

func describeOpening(s *Resource) prose.Text {
	if rules := s.worldRules(drift.High); len(rules) > 0 {
		return ": " + rules.Describe(s.Quote)
	}
	if public := s.grant().public; len(public) > 0 {
		return ": it grants " + public[0].Describe(s.Quote)
	}
	return inBrackets(s.values(s.opens))
}

func unblocks(leaf diff.Leaf) bool {
	return leaf.After == false && diff.Named("block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets")(leaf)
}

// opens judges a single attribute, of what is neither a firewall's rule nor a policy.
func (s *Resource) opens(leaf diff.Leaf) bool {
	return s.admitsEveryone(leaf, diff.WillBe) && !s.admitsEveryone(leaf, diff.Was) || s.liftsAllowList(leaf)
}

// liftsAllowList picks out the last entry of a list that admits everyone while it is empty.
func (s *Resource) liftsAllowList(leaf diff.Leaf) bool {
	if leaf.Kind != drift.Removed || !s.Edits() {
		return false
	}
	if isKubernetes(s.Type) && allowListAnnotation.MatchString(leaf.Path.Name()) {
		return true
	}
	return allowLists.has(s, leaf) && !allowLists.isSetIn(s, s.After) && !s.Changes(func(other diff.Leaf) bool { return exposingSwitches.turnedOff(s, other) })
}

// gainsEndpoint picks out a switch that gives it an address on the internet.
func (s *Resource) gainsEndpoint(leaf diff.Leaf) bool {
	text := diff.Text(leaf.After)
	switch {
	case s.Observed && leaf.Path.Name() == "associate_public_ip_address": // it follows an aws_eip, and whether the instance runs
		return false
	case leaf.Path.Has("endpoint_configuration"):
		return leaf.Before == "PRIVATE" && text != ""
	case s.Type == "google_compute_instance":
		return leaf.Kind == drift.Added && leaf.Path.Has("access_config") && leaf.Within[diff.Was]["network_tier"] == nil
	case isKubernetes(s.Type):
		return leaf.Before == "internal" && text == "internet-facing"
	}
	return exposingSwitches.turnedOn(s, leaf)
}

// isFenced reports whether something else still says who may use a public endpoint.
func (s *Resource) isFenced() (fenced bool) {
	diff.Walk(s.After, func(path diff.Path, scalar any) {
		limitsEKS := path.Name() == "public_access_cidrs" && !network.IsEverywhere(scalar)
		fenced = fenced || limitsEKS || path.Name() == "default_action" && scalar == "Deny"
	})
	return fenced || s.Type == "google_sql_database_instance" || allowLists.isSetIn(s, s.After)
}

func endpoint(risk drift.Risk, when prose.Text, fenced bool) table {
	return exposure(picking(rule{
		Risk: risk, When: when,
		Label: "public endpoint",
		Text:  "Applying **gives it an endpoint on the internet**{detail}.",
	}, func(s *Resource, leaf diff.Leaf) bool { return s.gainsEndpoint(leaf) && s.isFenced() == fenced }),
		"public endpoint", "It **got an endpoint on the internet** outside {tool}{detail}.")
}

var (
	// exposingSwitches are often on from the start, so only flipping one says something.
	exposingSwitches = settingsOf(
		"aws_* endpoint_public_access associate_public_ip_address assign_public_ip !.internal",
		"google_* ip_configuration.ipv4_enabled !enable_private_nodes !enable_private_endpoint",
		"azurerm_* public_network_access_enabled public_network_access allow_nested_items_to_be_public !private_cluster_enabled ingress.external_enabled",
	)
	allowLists = settingsOf(
		"google_container_cluster master_authorized_networks_config.cidr_blocks.cidr_block",
		"azurerm_* authorized_ip_ranges ip_range_filter ip_restriction.ip_address ip_security_restriction.ip_address_range",
		"kubernetes_service load_balancer_source_ranges loadBalancerSourceRanges",
	)
	allowListAnnotation = regexp.MustCompile(`/((white|allow)list-source-range|inbound-cidrs|load-balancer-source-ranges)$`)
	exposingChoices     = map[string]string{"default_action": "Allow", "public_access_prevention": "inherited", "ingress": "INGRESS_TRAFFIC_ALL", "ingress_settings": "ALLOW_ALL"}
	// shielded resources cannot be reached from outside, or admit everyone by design and leave the choice to another layer.
	shielded = hazard.ClassOf(`aws_(vpc_endpoint.*|vpn_connection|wafv2_ip_set)`)
)

// admitsEveryone judges one side of a difference.
func (s *Resource) admitsEveryone(leaf diff.Leaf, at diff.Side) bool {
	text := diff.Text(at.Of(leaf.Before, leaf.After))
	if text == "" || s.In(inert) || s.In(shielded) || !substantial(leaf) {
		return false
	}
	if leaf.Path.Has("Statement") || s.grant().isRead && s.In(grants) || s.In(firewalls) && len(s.traffic().before)+len(s.traffic().gained) > 0 {
		return false
	}
	switch name := leaf.Path.Name(); name {
	case "publicly_accessible":
		return text == "true"
	case "uri":
		return strings.HasSuffix(text, "/global/AllUsers") || strings.HasSuffix(text, "/global/AuthenticatedUsers")
	case "public_access_cidrs":
		return network.IsEverywhere(text) && leaf.Within[at]["endpoint_public_access"] != false
	case "acl", "predefined_acl":
		return strings.HasPrefix(text, "public")
	case "container_access_type":
		return text != "private"
	case "end_ip_address":
		return text == "255.255.255.255"
	case "authorization_type":
		return s.Type == "aws_lambda_function_url" && text == "NONE"
	case "type":
		return s.Type == "kubernetes_service" && (leaf.Kind == drift.Modified || s.Observed || s.InRelease) && text == "LoadBalancer" && !kubernetes.IsPrivateService(s.whole(at))
	default:
		source := network.Value{Type: s.Type, Path: leaf.Path, Text: text, Rule: leaf.Within[at], Resource: s.whole(at)}
		flipped := leaf.Kind == drift.Modified && exposingChoices[name] == text
		return access.IsEveryone(text) && text != "*" || flipped || source.IsWorldSource()
	}
}

func (s *Resource) whole(at diff.Side) map[string]any {
	resource, _ := at.Of(s.Before, s.After).(map[string]any)
	return resource
}
