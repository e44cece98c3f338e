package rules

import (
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/hazard/network"
	"driftbot/internal/safety"
)

// This file decides whether a difference opens a resource to everyone.

func (s *Resource) opens(leaf diff.Leaf) bool {
	return s.admitsEveryone(leaf, diff.WillBe) && !s.admitsEveryone(leaf, diff.Was) || s.widensOpenRule(leaf)
}

func (s *Resource) closesOutsideOpening(leaf diff.Leaf) bool {
	return diff.FromOutside(leaf) && s.admitsEveryone(leaf, diff.Was) && !s.admitsEveryone(leaf, diff.WillBe)
}

var (
	// exposingSwitches are often on from the start, so only flipping one says something.
	exposingSwitches = map[string]string{
		"public_network_access_enabled": "true", "allow_nested_items_to_be_public": "true", "default_action": "Allow",
		"endpoint_public_access": "true", "associate_public_ip_address": "true", "internal": "false",
		"public_access_prevention": "inherited", "ingress": "INGRESS_TRAFFIC_ALL",
	}
	// shielded resources cannot be reached from outside, or admit everyone by design and leave the choice to another layer.
	shielded = safety.ClassOf(`aws_(vpc_endpoint.*|(default_)?network_acl.*|vpn_connection|wafv2_ip_set)`)
)

// admitsEveryone judges one side of a difference.
func (s *Resource) admitsEveryone(leaf diff.Leaf, at diff.Side) bool {
	if s.In(inert) || s.In(shielded) || !substantial(leaf) {
		return false
	}
	if admits, inPolicy := access.AdmitsEveryone(leaf, at); inPolicy {
		return admits
	}
	text := diff.Text(at.Of(leaf.Before, leaf.After))
	if text == "" {
		return false
	}
	switch name := leaf.Path.Name(); name {
	case "publicly_accessible":
		return text == "true"
	case "block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets":
		return text == "false"
	case "acl", "predefined_acl":
		return strings.HasPrefix(text, "public")
	case "container_access_type":
		return text != "private"
	case "end_ip_address":
		return text == "255.255.255.255"
	case "authorization_type":
		return s.Type == "aws_lambda_function_url" && text == "NONE"
	case "type":
		return s.Type == "kubernetes_service" && leaf.Kind == drift.Modified && text == "LoadBalancer" && !kubernetes.IsPrivateService(s.whole(at))
	default:
		source := network.Value{Type: s.Type, Path: leaf.Path, Text: text, Rule: leaf.Within[at], Resource: s.whole(at)}
		flipped := leaf.Kind == drift.Modified && exposingSwitches[name] == text
		return access.IsEveryone(text) || flipped || source.IsWorldSource()
	}
}

func (s *Resource) whole(at diff.Side) map[string]any {
	resource, _ := at.Of(s.Before, s.After).(map[string]any)
	return resource
}

func (s *Resource) widensOpenRule(leaf diff.Leaf) bool {
	return s.In(firewalls) && !s.In(shielded) && network.WidensOpenRule(leaf, s.Type, s.whole(diff.WillBe))
}

func cutsTraffic(leaf diff.Leaf) bool { return substantial(leaf) && network.CutsTraffic(leaf) }
