package rules

import (
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/hazard/network"
	"driftbot/internal/prose"
	"driftbot/internal/safety"
)

// exposureRules are about a resource being open to everyone.
var exposureRules = slices.Concat(
	table{{
		Name: "network-policy", Risk: drift.High, When: "a NetworkPolicy was opened to everyone outside", Now: true,
		Label:     "open to the world",
		Text:      "It was **opened to {detail} outside {tool}**. Applying reverts that and cuts any traffic that relies on it.",
		Checklist: safety.RevertChecklist, Implies: []string{"reverts-manual-change"},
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
	return s.admitsEveryone(leaf, diff.WillBe) && !s.admitsEveryone(leaf, diff.Was) || exposingSwitches.turnedOn(s, leaf)
}

var (
	// exposingSwitches are often on from the start, so only flipping one says something.
	exposingSwitches = settingsOf(
		"aws_* endpoint_public_access associate_public_ip_address assign_public_ip !.internal",
		"google_* ip_configuration.ipv4_enabled !enable_private_nodes !enable_private_endpoint",
		"azurerm_* public_network_access_enabled public_network_access allow_nested_items_to_be_public !private_cluster_enabled",
	)
	exposingChoices = map[string]string{"default_action": "Allow", "public_access_prevention": "inherited", "ingress": "INGRESS_TRAFFIC_ALL", "ingress_settings": "ALLOW_ALL"}
	// shielded resources cannot be reached from outside, or admit everyone by design and leave the choice to another layer.
	shielded = safety.ClassOf(`aws_(vpc_endpoint.*|vpn_connection|wafv2_ip_set)`)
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
	case "acl", "predefined_acl":
		return strings.HasPrefix(text, "public")
	case "container_access_type":
		return text != "private"
	case "end_ip_address":
		return text == "255.255.255.255"
	case "authorization_type":
		return s.Type == "aws_lambda_function_url" && text == "NONE"
	case "type":
		return s.Type == "kubernetes_service" && (leaf.Kind == drift.Modified || s.Observed) && text == "LoadBalancer" && !kubernetes.IsPrivateService(s.whole(at))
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
