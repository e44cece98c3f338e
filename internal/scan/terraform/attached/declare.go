package attached

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// This file says how a part that is in no code would be declared and imported.

// A Declaration is a new resource for one part of a holder.
type Declaration struct {
	// Attribute is the holder's that lists the part. Name tells it from the holder's other parts.
	Attribute, Type, Name string
	// Holder is the setting that names the holder, HolderBy the holder's attribute for that, and HolderID its value.
	Holder, HolderBy, HolderID string
	Settings                   []Setting
	// ID imports it. It is made of HolderID and of settings.
	ID string
}

// Setting is one attribute of a new resource.
type Setting struct {
	Name  string
	Value any
}

// Declare returns the resource that would declare a part, and whether there is one that a plan tells enough for.
func Declare(holderType, attribute string, part, holder any) (Declaration, bool) {
	text := func(keys ...string) string { return diff.Text(diff.Get(part, keys...)) }
	var d Declaration
	switch isRule := attribute == "ingress" || attribute == "egress"; {
	case isRule && slices.Contains(securityGroups, holderType):
		// The newer resources are imported by a rule's own ID, which no plan has.
		d = Declaration{Type: "aws_security_group_rule", Holder: "security_group_id", Name: attribute + "_" + text("from_port")}
		d.Settings = append([]Setting{{"type", attribute}}, settingsOf(part, groupRuleSettings)...)
		if source := diff.Get(part, "security_groups", "0"); source != nil {
			d.Settings = append(d.Settings, Setting{"source_security_group_id", source})
		}
		peer := cmp.Or(text("cidr_blocks", "0"), text("ipv6_cidr_blocks", "0"), text("prefix_list_ids", "0"), text("security_groups", "0"))
		protocol := strings.Replace(text("protocol"), "-1", "all", 1)
		d.ID = "_" + strings.Join([]string{attribute, protocol, text("from_port"), text("to_port"), cmp.Or(peer, "self")}, "_")
	case isRule && holderType == "aws_network_acl":
		d = Declaration{Type: "aws_network_acl_rule", Holder: "network_acl_id", Name: attribute + "_" + text("rule_no")}
		isEgress := attribute == "egress"
		d.Settings = []Setting{{"rule_number", diff.Get(part, "rule_no")}, {"egress", isEgress}, {"rule_action", diff.Get(part, "action")}}
		d.Settings = append(d.Settings, settingsOf(part, "protocol cidr_block ipv6_cidr_block from_port to_port icmp_type icmp_code")...)
		d.ID = ":" + text("rule_no") + ":" + text("protocol") + ":" + diff.Text(isEgress)
	case attribute == "route" && strings.HasPrefix(holderType, "aws_"):
		d = Declaration{Type: "aws_route", Holder: "route_table_id", Name: "route"}
		for _, setting := range settingsOf(part, "cidr_block ipv6_cidr_block") {
			d.Settings = append(d.Settings, Setting{"destination_" + setting.Name, setting.Value})
		}
		d.Settings = append(d.Settings, settingsOf(part, routeSettings)...)
		d.ID = "_" + cmp.Or(text("cidr_block"), text("ipv6_cidr_block"), text("destination_prefix_list_id"))
	case attribute == "managed_policy_arns":
		d = Declaration{Type: "aws_iam_role_policy_attachment", Holder: "role", HolderBy: "name", Name: path.Base(text()), ID: "/" + text()}
		d.Settings = []Setting{{"policy_arn", part}}
	case attribute == "inline_policy":
		d = Declaration{Type: "aws_iam_role_policy", Holder: "role", HolderBy: "name", Name: text("name"), ID: ":" + text("name")}
		d.Settings = settingsOf(part, "name policy")
	case attribute == "policy" && policyHolders[holderType] != "":
		d = Declaration{Type: holderType + "_policy", Holder: policyHolders[holderType], Name: "policy", Settings: []Setting{{"policy", part}}}
	default:
		return d, false
	}
	d.Attribute = attribute
	d.HolderBy = cmp.Or(d.HolderBy, "id")
	d.HolderID = diff.Text(diff.Get(holder, d.HolderBy))
	d.ID = d.HolderID + d.ID // each case has given what follows the holder's ID
	return d, true
}

const groupRuleSettings = "description protocol from_port to_port cidr_blocks ipv6_cidr_blocks prefix_list_ids self"
const routeSettings = "destination_prefix_list_id carrier_gateway_id core_network_arn egress_only_gateway_id gateway_id local_gateway_id " +
	"nat_gateway_id network_interface_id transit_gateway_id vpc_endpoint_id vpc_peering_connection_id"

// policyHolders has the setting by which a policy's own resource names each type of holder.
var policyHolders = map[string]string{
	"aws_s3_bucket": "bucket", "aws_sqs_queue": "queue_url", "aws_sns_topic": "arn", "aws_secretsmanager_secret": "secret_arn",
}

// settingsOf picks out those that are set. A port counts even when it is 0.
func settingsOf(part any, names string) []Setting {
	var settings []Setting
	for name := range strings.FieldsSeq(names) {
		if value := diff.Get(part, name); !diff.IsZero(value) || value != nil && strings.HasSuffix(name, "_port") {
			settings = append(settings, Setting{name, value})
		}
	}
	return settings
}
