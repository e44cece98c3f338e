package network

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
)

// The attributes that rules are made of, on AWS, Google Cloud, Azure and some smaller clouds.
var (
	// peerAttributes name the other end, whichever way the traffic goes.
	peerAttributes = []string{
		"cidr_blocks", "ipv6_cidr_blocks", "cidr_block", "ipv6_cidr_block", "cidr_ipv4", "cidr_ipv6", "cidrs", "ipv6_cidrs", "prefix_list_ids", "prefix_list_id",
		"security_groups", "source_security_group_id", "referenced_security_group_id", "remote_ip_prefix", "remote_group_id", "ipv4", "ipv6",
	}
	sourceAttributes = []string{
		"source_ranges", "source_range", "source_tags", "source_service_accounts", "src_ip_ranges", "src_region_codes", "src_address_groups", "expression",
		"source_address_prefix", "source_address_prefixes", "source_application_security_group_ids", "source_addresses", "source_ip_groups", "source_ips",
	}
	destinationAttributes = []string{
		"destination_ranges", "dest_ip_ranges", "dest_fqdns", "destination_address_prefix", "destination_address_prefixes", "destination_application_security_group_ids",
		"destination_addresses", "destination_ip_groups", "destination_fqdns", "target_fqdns", "destination_ips",
	}
	// indirectAttributes can name addresses that are listed elsewhere, and may be anywhere.
	indirectAttributes = []string{
		"prefix_list_ids", "prefix_list_id", "src_region_codes", "src_address_groups", "expression", "source_ip_groups",
		"source_address_prefix", "source_address_prefixes",
	}
	targetAttributes   = []string{"target_tags", "target_service_accounts"}
	protocolAttributes = []string{"protocol", "ip_protocol", "protocols"}
	portAttributes     = []string{"ports", "port", "port_range", "destination_port_range", "destination_port_ranges", "destination_ports"}
	// partBlocks hold a part of the rule that they are in.
	partBlocks    = []string{"match", "config", "expr"}
	serviceBlocks = []string{"allow", "deny", "layer4_configs", "layer4_config"}

	ruleAttributes = slices.Concat(peerAttributes, sourceAttributes, protocolAttributes, portAttributes, []string{"match", "allow", "deny", "start_ip_address", "start_ip"})
)

// Reads reports whether ReadRules or ReadRoutes takes the attribute into account, or it only names or orders a rule.
func Reads(attribute string) bool { return slices.Contains(readAttributes, attribute) }

// ReadsInPart reports whether two values of the attribute can differ in effect, and yet be read as the same rule.
func ReadsInPart(attribute string) bool {
	return slices.Contains([]string{"action", "rule_action", "type", "source_port_range", "icmp_type", "icmp_code"}, attribute)
}

// HoldsAddresses reports whether the attribute gives a rule's other end by address, and not by group.
func HoldsAddresses(attribute string) bool {
	isPeer := slices.Contains(peerAttributes, attribute) || slices.Contains(sourceAttributes, attribute) || attribute == "start_ip_address"
	return isPeer && !strings.Contains(attribute, "security_group") && !strings.HasSuffix(attribute, "_accounts")
}

var readAttributes = slices.Concat(ruleAttributes, destinationAttributes, targetAttributes, routeDestinations, routeTargets, []string{
	"name", "direction", "type", "egress", "action", "access", "rule_action", "disabled", "preview", "self", "end_ip_address", "end_ip", "blackhole",
	"from_port", "to_port", "port_range_min", "port_range_max", "icmp_type", "icmp_code", "source_port_range", "versioned_expr",
	"priority", "rule_no", "rule_number",
})

// ReadRules reads a firewall, or one rule of it. name is the resource's type or the block's attribute,
// either of which may give the direction, as "egress" does. A disabled rule is left out.
func ReadRules(name string, value any) Rules {
	return readRules(name, value, Rule{})
}

func readRules(name string, value any, outer Rule) Rules {
	var rules Rules
	for _, fields := range diff.Maps(value) {
		rule := outer
		rule.Name = diff.Text(fields["name"])
		rule.Outbound = rule.Outbound || isOutbound(name, fields)
		rule.Deny = rule.Deny || isDenial(fields)
		switch {
		case fields["disabled"] == true, fields["preview"] == true:
		case slices.ContainsFunc(ruleAttributes, func(key string) bool { return fields[key] != nil }):
			rules = append(rules, rule.filled(withParts(fields)))
		default:
			for _, key := range slices.Sorted(maps.Keys(fields)) {
				if _, isList := fields[key].([]any); isList {
					rules = append(rules, readRules(key, fields[key], rule)...)
				}
			}
		}
	}
	return rules
}

func isOutbound(name string, fields map[string]any) bool {
	direction := strings.ToLower(cmp.Or(diff.Text(fields["direction"]), diff.Text(fields["type"])))
	return strings.Contains(name, "egress") || strings.Contains(name, "outbound") || fields["egress"] == true ||
		slices.Contains([]string{"egress", "outbound", "out"}, direction)
}

func isDenial(fields map[string]any) bool {
	action := strings.ToLower(cmp.Or(diff.Text(fields["action"]), diff.Text(fields["access"]), diff.Text(fields["rule_action"])))
	return strings.HasPrefix(action, "deny") || slices.Contains([]string{"drop", "reject", "block"}, action) || !diff.IsEmpty(fields["deny"])
}

// withParts lifts the attributes of a rule's parts up beside its own.
func withParts(fields map[string]any) map[string]any {
	for _, name := range partBlocks {
		for _, part := range diff.Maps(fields[name]) {
			fields = maps.Clone(fields)
			maps.Copy(fields, withParts(part))
		}
	}
	return fields
}

func (r Rule) filled(fields map[string]any) Rule {
	far, near := sourceAttributes, destinationAttributes
	if r.Outbound {
		far, near = near, far
	}
	peers := diff.TextsAt(fields, slices.Concat(peerAttributes, far)...)
	if first := cmp.Or(diff.Text(fields["start_ip_address"]), diff.Text(fields["start_ip"])); first != "" {
		peers = append(peers, first+"-"+cmp.Or(diff.Text(fields["end_ip_address"]), diff.Text(fields["end_ip"])))
	}
	if fields["self"] == true {
		peers = append(peers, "self")
	}
	if len(peers) == 0 {
		peers = []string{""} // a group that does not exist yet
	}
	r.Peers = pie.Map(peers, ReadPeer)
	r.HasUnknownPeer = slices.ContainsFunc(diff.TextsAt(fields, indirectAttributes...), isUnknownPeer)
	r.priority, _ = strconv.Atoi(pie.First(diff.TextsAt(fields, "priority", "rule_no", "rule_number")))
	if targets := diff.TextsAt(fields, slices.Concat(targetAttributes, near)...); !slices.Contains(targets, "*") {
		r.Targets = pie.Map(targets, ReadPeer)
	}
	for _, name := range serviceBlocks {
		for _, block := range diff.Maps(fields[name]) {
			r.Services = append(r.Services, readServices(block)...)
		}
	}
	if len(r.Services) == 0 {
		r.Services = readServices(fields)
	}
	r.Layered = isLayered(fields)
	r.portless = len(diff.TextsAt(fields, protocolAttributes...)) == 0 && len(diff.TextsAt(fields, serviceBlocks...)) == 0
	return r
}

func isUnknownPeer(text string) bool {
	peer := ReadPeer(text)
	return !peer.IsRange() && peer.Reach() == Private && text != "VirtualNetwork" && text != "AzureLoadBalancer"
}

// isLayered knows a network ACL by its numbers, a web firewall by its expressions, and Azure Firewall by its list of protocols.
// A rule of Azure Firewall that translates an address does face the internet.
func isLayered(fields map[string]any) bool {
	has := func(key string) bool { return fields[key] != nil }
	isAzureFirewall := (has("protocols") || has("target_fqdns")) && !has("translated_port")
	return has("rule_no") || has("rule_number") || has("versioned_expr") || has("source_range") || isAzureFirewall
}

// protocolNames has the other ways to write a protocol.
var protocolNames = map[string]string{"-1": "", "all": "", "*": "", "any": "", "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}

// ProtocolName is the same for every way to write a protocol, and "" for all protocols.
func ProtocolName(written string) string {
	protocol := strings.ToLower(written)
	if name, found := protocolNames[protocol]; found {
		return name
	}
	return protocol
}

func readServices(fields map[string]any) []Service {
	protocols := diff.TextsAt(fields, protocolAttributes...)
	if len(protocols) == 0 {
		protocols = []string{""}
	}
	var services []Service
	for _, written := range protocols {
		protocol := ProtocolName(written)
		ports := readPorts(fields)
		// AWS ignores the ports of a rule for all protocols, and puts ICMP's types in their place.
		if len(ports) == 0 || written == "-1" || strings.HasPrefix(protocol, "icmp") {
			ports = []Service{{To: lastPort}}
		}
		for _, service := range ports {
			service.Protocol = protocol
			services = append(services, service)
		}
	}
	return services
}

func readPorts(fields map[string]any) []Service {
	if ends := diff.TextsAt(fields, "from_port", "to_port", "port_range_min", "port_range_max"); len(ends) > 0 {
		return []Service{portRange(ends[0], ends[len(ends)-1], slices.Compact(slices.Clone(ends)))}
	}
	var ports []Service
	for _, list := range diff.TextsAt(fields, portAttributes...) {
		for text := range strings.SplitSeq(list, ",") {
			text = strings.TrimSpace(text)
			from, to, _ := strings.Cut(text, "-")
			ports = append(ports, portRange(from, cmp.Or(to, from), []string{text}))
		}
	}
	return ports
}

// portRange takes whatever is no range of ports, such as "*" or -1, for all of them.
func portRange(from, to string, written []string) Service {
	first, firstErr := strconv.ParseUint(from, 10, 16)
	last, lastErr := strconv.ParseUint(to, 10, 16)
	if firstErr != nil || lastErr != nil || last == 0 || last < first {
		return Service{To: lastPort}
	}
	return Service{From: int(first), To: int(last), written: written}
}
