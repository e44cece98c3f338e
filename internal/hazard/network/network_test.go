package network_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/prose"
)

func decode(t *testing.T, text string) any {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func showAll(values ...string) prose.Text {
	return prose.QuoteList(slices.DeleteFunc(values, func(value string) bool { return value == "" }), 9)
}

func showNone(...string) prose.Text { return "" }

func TestHowFarAPeerReaches(t *testing.T) {
	for want, peers := range map[network.Reach]string{
		network.Private: "10.1.0.0/16 172.31.0.0/16 192.168.0.7 100.64.0.0/10 fd00::/8 35.235.240.0/20 10.0.0.1-10.0.0.9 sg-1 VirtualNetwork",
		network.Outside: "203.0.113.7/32 172.32.0.0/16 10.0.0.0/7 2001:db8::/32 AzureCloud",
		network.World:   "0.0.0.0/0 ::/0 0.0.0.0/1 128.0.0.0/1 2000::/3 0.0.0.0-255.255.255.255 * Internet Any",
	} {
		for peer := range strings.FieldsSeq(peers) {
			if got := network.ReadPeer(peer).Reach(); got != want {
				t.Errorf("%s: got %d, want %d", peer, got, want)
			}
		}
	}
}

func TestWhichPeerCoversWhich(t *testing.T) {
	for pair, want := range map[string]bool{
		"10.0.0.0/8 10.255.0.0/16": true, "10.0.0.0/24 10.0.0.1-10.0.0.255": true, "10.0.0.7 10.0.0.7/32": true,
		"* sg-1": true, "Internet 203.0.113.7": true, "0.0.0.0/0 Internet": true,
		"10.0.0.0/16 10.0.0.0/8": false, "0.0.0.0/0 ::1": false, "::/0 10.0.0.1": false, "Internet 10.0.0.1": false, "0.0.0.0/0 sg-1": false,
	} {
		wide, narrow, _ := strings.Cut(pair, " ")
		if got := network.ReadPeer(wide).Covers(network.ReadPeer(narrow)); got != want {
			t.Errorf("whether %s covers %s: got %t", wide, narrow, got)
		}
	}
}

func TestOneRuleReadsTheSameOnEveryCloud(t *testing.T) {
	for resourceType, values := range map[string]string{
		"aws_security_group": `{"ingress": [{"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["203.0.113.7/32"]}]}`,

		"aws_vpc_security_group_ingress_rule": `{"ip_protocol": "6", "from_port": 22, "to_port": 22, "cidr_ipv4": "203.0.113.7/32"}`,

		"google_compute_firewall": `{"allow": [{"protocol": "tcp", "ports": ["22"]}], "deny": [], "source_ranges": ["203.0.113.7"]}`,

		"google_compute_firewall_policy_rule": `{"action": "allow", "direction": "INGRESS",
			"match": [{"src_ip_ranges": ["203.0.113.7/32"], "layer4_configs": [{"ip_protocol": "tcp", "ports": ["22-22"]}]}]}`,

		"azurerm_network_security_rule": `{"direction": "Inbound", "access": "Allow", "protocol": "Tcp", "source_port_range": "*",
			"source_address_prefix": "203.0.113.7", "destination_address_prefix": "*", "destination_port_range": "22"}`,
	} {
		rules := network.ReadRules(resourceType, decode(t, values))
		if len(rules) != 1 {
			t.Errorf("%s: got %d rules", resourceType, len(rules))
			continue
		}
		const want = "true [tcp 22-22] [203.0.113.7-203.0.113.7] []"
		if got := fmt.Sprint(rules[0].Admits(), rules[0].Services, rules[0].Peers, rules[0].Targets); got != want {
			t.Errorf("%s: got %s, want %s", resourceType, got, want)
		}
	}
}

// tcp is a rule of a security group.
func tcp(from, to int, peers ...string) string {
	return fmt.Sprintf(`{"protocol": "tcp", "from_port": %d, "to_port": %d, "cidr_blocks": ["%s"]}`, from, to, strings.Join(peers, `", "`))
}

func TestTheRiskOfARule(t *testing.T) {
	for values, want := range map[string]drift.Risk{
		tcp(22, 22, "10.0.0.0/8", "0.0.0.0/0"): drift.High,
		tcp(80, 443, "0.0.0.0/0"):              drift.High,
		tcp(443, 443, "0.0.0.0/0"):             drift.Medium,
		tcp(22, 22, "203.0.113.0/24"):          drift.Medium,
		tcp(22, 22, "10.0.0.0/8"):              drift.Low,

		`{"protocol": "-1", "from_port": 443, "to_port": 443, "cidr_blocks": ["0.0.0.0/0"]}`: drift.High, // AWS ignores these ports
		`{"rule_no": 100, "action": "allow", "protocol": "-1", "cidr_block": "0.0.0.0/0"}`:   drift.Medium,
		`{"egress": [` + tcp(22, 22, "0.0.0.0/0") + `]}`:                                     drift.Low,
		`{"deny": [{"protocol": "all"}], "source_ranges": ["0.0.0.0/0"]}`:                    drift.Low,
		`{"disabled": true, "allow": [{"protocol": "all"}], "source_ranges": ["0.0.0.0/0"]}`: "",
	} {
		var got drift.Risk
		for _, rule := range network.ReadRules("", decode(t, values)) {
			got += rule.Risk()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", values, got, want)
		}
	}
}

func TestFirewallsAreComparedByMeaning(t *testing.T) {
	const office, branch = "10.1.0.0/16", "10.2.0.0/16"
	with := func(rule, attribute string) string { return "{" + attribute + ", " + rule[1:] }
	ssh := tcp(22, 22, office)
	const sshGained = "port `22` (SSH) from `10.1.0.0/16`"
	for name, c := range map[string]struct {
		before, after string
		gained        prose.Text
	}{
		"peers split":         {tcp(22, 22, office, branch), ssh + "," + tcp(22, 22, branch), ""},
		"ports joined":        {tcp(80, 85, office) + "," + tcp(86, 90, office), tcp(80, 90, office), ""},
		"a narrower range":    {tcp(22, 22, "10.0.0.0/8"), ssh, ""},
		"one of all services": {`{"protocol": "-1", "cidr_blocks": ["10.1.0.0/16"]}`, ssh, ""},
		"a gap closed":        {tcp(80, 84, office) + "," + tcp(86, 90, office), tcp(80, 90, office), "ports `80` to `90` from `10.1.0.0/16`"},
		"another peer":        {tcp(22, 22, branch), tcp(22, 22, branch, office), sshGained},
		"another protocol":    {strings.Replace(ssh, "tcp", "udp", 1), ssh, sshGained},
		"a denial turned":     {with(ssh, `"action": "deny"`), ssh, sshGained},
		"another direction":   {with(ssh, `"type": "egress"`), ssh, sshGained},
		"for every machine":   {with(ssh, `"target_tags": ["bastion"]`), ssh, sshGained},
		"for fewer machines":  {ssh, with(ssh, `"target_tags": ["bastion"]`), ""},
	} {
		before := network.ReadRules("", decode(t, "["+c.before+"]"))
		after := network.ReadRules("", decode(t, "["+c.after+"]"))
		if got := after.Beyond(before).Describe(showAll); got != c.gained {
			t.Errorf("%s: got %q, want %q", name, got, c.gained)
		}
	}
}

func TestAHiddenRuleIsWordedByItsReach(t *testing.T) {
	for values, want := range map[string]prose.Text{
		tcp(22, 22, "0.0.0.0/0"):       "traffic from anywhere",
		tcp(0, 65535, "203.0.113.0/8"): "traffic from an outside range",
		tcp(22, 22, "10.0.0.0/8"):      "traffic from a private network",
	} {
		if got := network.ReadRules("", decode(t, values)).Describe(showNone); got != want {
			t.Errorf("%s: got %q, want %q", values, got, want)
		}
	}
}

func TestReroutingsLeadWithTheDefaultRoute(t *testing.T) {
	before := network.ReadRoutes(decode(t, `{"route": [
		{"cidr_block": "10.1.0.0/16", "vpc_peering_connection_id": "pcx-1", "gateway_id": ""},
		{"cidr_block": "0.0.0.0/0", "nat_gateway_id": "nat-1"},
		{"dest_range": "10.3.0.0/16", "next_hop_gateway": "default-internet-gateway"}]}`))
	after := network.ReadRoutes(decode(t, `{"route": [
		{"cidr_block": "10.2.0.0/16", "transit_gateway_id": "tgw-1"},
		{"cidr_block": "0.0.0.0/0", "gateway_id": "igw-1"},
		{"dest_range": "10.3.0.0/16", "next_hop_gateway": "projects/a/global/gateways/default-internet-gateway"}]}`))
	var got []string
	for _, rerouting := range network.Reroutings(before, after) {
		got = append(got, fmt.Sprintf("%s: %t", rerouting.Describe(showAll), rerouting.To.IsToInternet()))
	}
	want := []string{
		"the default route (`0.0.0.0/0`) through `igw-1`, in place of `nat-1`: true",
		"the route to `10.1.0.0/16` through `pcx-1`: false",
		"the route to `10.2.0.0/16` through `tgw-1`: false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
