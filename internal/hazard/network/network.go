// Package network judges firewall rules: who they let in, and what a difference cuts off.
//
// It goes by what the attributes mean on any cloud, whichever tool manages them.
// It does no I/O and reads no clock.
package network

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// IsEverywhere reports whether the value is the network that holds every address.
func IsEverywhere(value any) bool { return value == "0.0.0.0/0" || value == "::/0" }

var (
	// aboutSource is an attribute that says who may connect, and notInbound one, or a type, where a network is a destination.
	aboutSource = lazy.Match(`(?i)cidr|source|src_|ingress|inbound|ip_?(ranges?|rules?|address|prefix|restriction)|authorized|allow|whitelist`)
	notInbound  = lazy.Match(`(?i)egress|dest(ination|_)|route|deny|except|exclude|outbound|target_network|traffic_selector`)
)

// Value is one side of an attribute, with what stands around it.
type Value struct {
	// Type is that of the resource.
	Type string
	Path diff.Path
	Text string
	// Rule is the nearest map around the value, and Resource the outermost.
	Rule, Resource map[string]any
}

// IsWorldSource reports whether the value is every address, as the source of a rule that lets traffic in.
func (v Value) IsWorldSource() bool {
	isAzureSource := strings.HasPrefix(v.Path.Name(), "source_address") && v.Rule["direction"] != nil
	anyAzureAddress := isAzureSource && (v.Text == "*" || v.Text == "Internet")
	if !IsEverywhere(v.Text) && !anyAzureAddress {
		return false
	}
	names := strings.Join(v.Path.Names(), " ")
	isSource := aboutSource(names) && !notInbound(v.Type+" "+names)
	return isSource && allowsInbound(v.Rule) && allowsInbound(v.Resource)
}

func allowsInbound(rule map[string]any) bool {
	for _, key := range []string{"type", "direction", "access", "action", "rule_action"} {
		if slices.Contains([]string{"egress", "outbound", "out", "deny"}, strings.ToLower(diff.Text(rule[key]))) {
			return false
		}
	}
	return rule["egress"] != true && rule["disabled"] != true && diff.IsEmpty(rule["deny"])
}

var housekeeping = diff.Under("name", "name_prefix", "revoke_rules_on_delete", "log_config", "enable_logging")

// CutsTraffic reports whether a difference in a firewall can stop what it lets through now.
func CutsTraffic(leaf diff.Leaf) bool {
	if leaf.Kind == drift.Computed || housekeeping(leaf) {
		return false
	}
	return leaf.Kind != drift.Added || leaf.Path.Has("deny") || strings.EqualFold(diff.Text(leaf.After), "deny")
}
