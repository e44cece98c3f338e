package attached

import (
	"slices"
	"sync"
)

var (
	securityGroups = []string{"aws_security_group", "aws_default_security_group"}
	roles          = []string{"aws_iam_role"}
	buckets        = []string{"aws_s3_bucket"}
	byID           = []string{"id"}
	byIDOrARN      = []string{"id", "arn"}
	inAzureGroup   = []string{"resource_group_name+name"}
)

// Slots lists every attribute that is searched for parts.
var Slots = []*Slot{
	groupRules("ingress"),
	groupRules("egress"),
	aclRules("ingress"),
	aclRules("egress"),
	{
		Holders: []string{"aws_route_table", "aws_default_route_table"}, Attribute: "route", Blocks: true, names: byID,
		parts: keyedBy("cidr_block", "ipv6_cidr_block", "destination_prefix_list_id"),
		By:    []Declarer{{"aws_route", "route_table_id", firstOf("destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id")}},
	},
	{
		Holders: roles, Attribute: "managed_policy_arns", names: []string{"name"}, local: true, parts: eachText,
		By: []Declarer{
			{"aws_iam_role_policy_attachment", "role", firstOf("policy_arn")},
			{"aws_iam_policy_attachment", "roles", firstOf("policy_arn")},
			{"aws_iam_role_policy_attachments_exclusive", "role_name", nil},
		},
	},
	{
		Holders: roles, Attribute: "inline_policy", Blocks: true, names: []string{"name"}, local: true, parts: keyedBy("name"),
		By: []Declarer{{"aws_iam_role_policy", "role", firstOf("name")}, {"aws_iam_role_policies_exclusive", "role_name", nil}},
	},

	resourcePolicy("aws_s3_bucket", "policy", "aws_s3_bucket_policy", "bucket"),
	resourcePolicy("aws_s3_access_point", "policy", "aws_s3control_access_point_policy", "access_point_arn"),
	resourcePolicy("aws_sns_topic", "policy", "aws_sns_topic_policy", "arn"),
	resourcePolicy("aws_sqs_queue", "policy", "aws_sqs_queue_policy", "queue_url"),
	resourcePolicy("aws_kms_key", "policy", "aws_kms_key_policy", "key_id"),
	resourcePolicy("aws_secretsmanager_secret", "policy", "aws_secretsmanager_secret_policy", "secret_arn"),
	resourcePolicy("aws_api_gateway_rest_api", "policy", "aws_api_gateway_rest_api_policy", "rest_api_id"),
	searchPolicy("aws_opensearch_domain"),
	searchPolicy("aws_elasticsearch_domain"),
	bucketSetting("lifecycle_rule", "aws_s3_bucket_lifecycle_configuration", eachBlock),
	bucketSetting("replication_configuration", "aws_s3_bucket_replication_configuration", eachBlock),
	bucketSetting("grant", "aws_s3_bucket_acl", groupGrants),

	{
		Holders: []string{"google_compute_security_policy"}, Attribute: "rule", Blocks: true, names: []string{"project+name"}, parts: armorRules,
		By: []Declarer{{"google_compute_security_policy_rule", "project+security_policy", firstOf("priority")}},
	},
	{
		Holders: []string{"google_bigquery_dataset"}, Attribute: "access", Blocks: true, names: []string{"project+dataset_id"}, parts: datasetGrants,
		By: []Declarer{
			{"google_bigquery_dataset_access", "project+dataset_id", grantees(datasetGrantees...)},
			{"google_bigquery_dataset_iam_member", "project+dataset_id", grantees("member")},
			{"google_bigquery_dataset_iam_binding", "project+dataset_id", grantees("members")},
			{"google_bigquery_dataset_iam_policy", "project+dataset_id", nil},
		},
	},

	{
		Holders: []string{"azurerm_network_security_group"}, Attribute: "security_rule", Blocks: true, names: inAzureGroup, parts: keyedBy("name"),
		By: []Declarer{{"azurerm_network_security_rule", "resource_group_name+network_security_group_name", firstOf("name")}},
	},
	{
		Holders: []string{"azurerm_route_table"}, Attribute: "route", Blocks: true, names: inAzureGroup, parts: azureRoutes,
		By: []Declarer{{"azurerm_route", "resource_group_name+route_table_name", firstOf("name")}},
	},
	{
		Holders: []string{"azurerm_key_vault"}, Attribute: "access_policy", Blocks: true, names: byID, parts: keyedBy("object_id"),
		By: []Declarer{{"azurerm_key_vault_access_policy", "key_vault_id", firstOf("object_id")}},
	},
}

// Types lists every holder and declarer.
var Types = sync.OnceValue(func() []string {
	var types []string
	for _, slot := range Slots {
		types = append(types, slot.Holders...)
		for _, declarer := range slot.By {
			types = append(types, declarer.Type)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
})

func groupRules(direction string) *Slot {
	return &Slot{
		Holders: securityGroups, Attribute: direction, Blocks: true, names: byID, parts: groupRuleParts,
		By: []Declarer{
			{"aws_vpc_security_group_" + direction + "_rule", "security_group_id", groupRuleKeys},
			{"aws_security_group_rule", "security_group_id", only("type", direction, groupRuleKeys)},
			{"aws_vpc_security_group_rules_exclusive", "security_group_id", nil},
		},
	}
}

func aclRules(direction string) *Slot {
	isEgress := map[string]string{"ingress": "false", "egress": "true"}[direction]
	return &Slot{
		Holders: []string{"aws_network_acl"}, Attribute: direction, Blocks: true, names: byID, parts: keyedBy("rule_no"),
		By: []Declarer{{"aws_network_acl_rule", "network_acl_id", only("egress", isEgress, firstOf("rule_number"))}},
	}
}

func resourcePolicy(holder, attribute, declarer, reference string) *Slot {
	return &Slot{Holders: []string{holder}, Attribute: attribute, names: byIDOrARN, parts: wholePolicy, By: []Declarer{{declarer, reference, nil}}}
}

func searchPolicy(domain string) *Slot {
	slot := resourcePolicy(domain, "access_policies", domain+"_policy", "domain_name")
	slot.names = []string{"domain_name"}
	slot.local = true
	return slot
}

func bucketSetting(attribute, declarer string, parts func(value, holder any) []part) *Slot {
	return &Slot{Holders: buckets, Attribute: attribute, Blocks: true, names: byID, parts: parts, By: []Declarer{{declarer, "bucket", nil}}}
}

// IsKeptWhenUnwritten reports whether a plan leaves the attribute's blocks alone once the code has none of them.
func IsKeptWhenUnwritten(resourceType, attribute string) bool {
	return slices.ContainsFunc(Slots, func(slot *Slot) bool {
		return slot.Blocks && slot.Attribute == attribute && slices.Contains(slot.Holders, resourceType)
	})
}
