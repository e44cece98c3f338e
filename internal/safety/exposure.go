package safety

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
)

// This file decides whether a difference opens a resource to everyone.

// A side indexes a leaf's Within.
type side int

const (
	was side = iota
	willBe
)

// IsEverywhere reports whether the value is the network that holds every address.
func IsEverywhere(value any) bool { return value == "0.0.0.0/0" || value == "::/0" }

func (s *Subject) opens(leaf diff.Leaf) bool {
	return s.admitsEveryone(leaf, willBe) && !s.admitsEveryone(leaf, was) || s.widensOpenRule(leaf)
}

func (s *Subject) closesOutsideOpening(leaf diff.Leaf) bool {
	return fromOutside(leaf) && s.admitsEveryone(leaf, was) && !s.admitsEveryone(leaf, willBe)
}

var (
	// exposingSwitches are often on from the start, so only flipping one says something.
	exposingSwitches = map[string]string{
		"public_network_access_enabled": "true", "allow_nested_items_to_be_public": "true", "default_action": "Allow",
		"endpoint_public_access": "true", "associate_public_ip_address": "true", "internal": "false",
		"public_access_prevention": "inherited", "ingress": "INGRESS_TRAFFIC_ALL",
	}
	everyone = []string{"allUsers", "allAuthenticatedUsers", "system:anonymous", "system:unauthenticated"}
	// shielded resources cannot be reached from outside, or admit everyone by design and leave the choice to another layer.
	shielded = classOf(`aws_(vpc_endpoint.*|(default_)?network_acl.*|vpn_connection|wafv2_ip_set)`)
)

// admitsEveryone judges one side of a difference.
func (s *Subject) admitsEveryone(leaf diff.Leaf, at side) bool {
	if s.in(inert) || s.in(shielded) || !substantial(leaf) {
		return false
	}
	if statement, found := leaf.Nearest("Effect"); found && leaf.Path.Has("Statement") {
		decides := leaf.Path.Has("Principal") || statement[was] != nil && statement[willBe] != nil && leaf.Path.Has("Condition", "Effect")
		return decides && isPublic(statement[at])
	}
	text := diff.Text([]any{leaf.Before, leaf.After}[at])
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
		return s.Type == "kubernetes_service" && leaf.Kind == drift.Modified && text == "LoadBalancer" && !isPrivateService(s.whole(at))
	default:
		return slices.Contains(everyone, text) || leaf.Kind == drift.Modified && exposingSwitches[name] == text ||
			s.isWorldSource(leaf.Path, text, leaf.Within[at], at)
	}
}

func (s *Subject) whole(at side) any { return []any{s.Before, s.After}[at] }

func isPublic(statement map[string]any) bool {
	principals, _ := diff.Get(statement, "Principal", "AWS").([]any)
	return statement["Effect"] == "Allow" && diff.IsEmpty(statement["Condition"]) && (statement["Principal"] == "*" || slices.Contains(principals, "*"))
}

var keepsPrivate = regexp.MustCompile(`(?i)internal"|load_?balancer_?source_?ranges`)

// isPrivateService reports whether a Service asks for an internal load balancer, or limits who may reach it.
func isPrivateService(service any) (private bool) {
	diff.Walk(service, func(path diff.Path, scalar any) {
		private = private || keepsPrivate.MatchString(path.String()) || strings.EqualFold(diff.Text(scalar), "internal")
	})
	return private
}

var (
	// aboutSource is an attribute that says who may connect, and notInbound one, or a type, where a network is a destination.
	aboutSource = regexp.MustCompile(`(?i)cidr|source|src_|ingress|inbound|ip_?(ranges?|rules?|address|prefix|restriction)|authorized|allow|whitelist`)
	notInbound  = regexp.MustCompile(`(?i)egress|dest(ination|_)|route|deny|except|exclude|outbound|target_network|traffic_selector`)
)

// isWorldSource reports whether the value is every address, as the source of a rule that lets traffic in.
func (s *Subject) isWorldSource(path diff.Path, text string, rule map[string]any, at side) bool {
	anyAzureAddress := (text == "*" || text == "Internet") && strings.HasPrefix(path.Name(), "source_address") && rule["direction"] != nil
	if !IsEverywhere(text) && !anyAzureAddress {
		return false
	}
	names := strings.Join(path.Names(), " ")
	resource, _ := s.whole(at).(map[string]any)
	return aboutSource.MatchString(names) && !notInbound.MatchString(s.Type+" "+names) && allowsInbound(rule) && allowsInbound(resource)
}

func allowsInbound(rule map[string]any) bool {
	for _, key := range []string{"type", "direction", "access", "action", "rule_action"} {
		if slices.Contains([]string{"egress", "outbound", "out", "deny"}, strings.ToLower(diff.Text(rule[key]))) {
			return false
		}
	}
	return rule["egress"] != true && rule["disabled"] != true && diff.IsEmpty(rule["deny"])
}

var (
	aboutPorts = named("from_port", "to_port", "port", "ports", "destination_port_range", "destination_port_ranges")
	// aboutReach is what decides how much a rule lets in from its sources.
	aboutReach = named("protocol", "ip_protocol", "access", "action", "direction", "disabled")
)

// widensOpenRule finds a rule that named every address all along, and now lets in more or something else.
func (s *Subject) widensOpenRule(leaf diff.Leaf) bool {
	if !s.in(firewalls) || s.in(shielded) || diff.Text(leaf.After) == "" || !aboutPorts(leaf) && !aboutReach(leaf) || leaf.Path.Has("egress") {
		return false
	}
	rule := leaf.Within
	if outer, found := leaf.Nearest("source_ranges"); found { // Google Cloud keeps the ports in a block of their own
		rule = outer
	}
	open := false
	diff.Walk(rule[willBe], func(path diff.Path, scalar any) {
		namedBefore := slices.Contains(scalars(rule[was][path[0].Key]), diff.Text(scalar))
		open = open || namedBefore && s.isWorldSource(path, diff.Text(scalar), rule[willBe], willBe)
	})
	return open && !isForWeb(rule[willBe])
}

func scalars(value any) []string {
	var texts []string
	diff.Walk(value, func(_ diff.Path, scalar any) { texts = append(texts, diff.Text(scalar)) })
	return texts
}

// isForWeb reports whether a rule is for port 80, port 443 or both, and no range between them.
func isForWeb(rule map[string]any) bool {
	var ports []string
	diff.Walk(rule, func(path diff.Path, scalar any) {
		if aboutPorts(diff.Leaf{Path: path}) && scalar != "" {
			ports = append(ports, diff.Text(scalar))
		}
	})
	return len(ports) > 0 && diff.Text(rule["from_port"]) == diff.Text(rule["to_port"]) &&
		!slices.ContainsFunc(ports, func(port string) bool { return port != "80" && port != "443" })
}

// cutsTraffic reports whether a difference in a firewall can stop what it lets through now.
func cutsTraffic(leaf diff.Leaf) bool {
	if !substantial(leaf) || leaf.Kind == drift.Computed || under("name", "name_prefix", "revoke_rules_on_delete", "log_config", "enable_logging")(leaf) {
		return false
	}
	return leaf.Kind != drift.Added || leaf.Path.Has("deny") || strings.EqualFold(diff.Text(leaf.After), "deny")
}
