package rules_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
)

// A hazardCase is one harmful change, written <safe|harmful>. It is tried as code, as an outside change that applying undoes, and as one that it leaves.
type hazardCase struct {
	resourceType, values string
	rule                 string
	risk                 drift.Risk
	says                 string
}

var twoChoices = regexp.MustCompile(`<([^<>|]*)\|([^<>|]*)>`)

func (c hazardCase) as(action, choices string) planCase {
	return planCase{resource: c.resourceType + " " + action, values: twoChoices.ReplaceAllString(c.values, choices)}
}

func (c hazardCase) inCode() planCase   { return c.as("update", "<$1|$2>") }
func (c hazardCase) undone() planCase   { return c.as("update", "<$1|$2|$1>") }
func (c hazardCase) left() planCase     { return c.as("no-op", "<$1|$2|$2>") }
func (c hazardCase) repaired() planCase { return c.as("update", "<$2|$1>") }

// isWorseByHand picks out what is medium in code, which somebody has reviewed, and high outside it.
func (c hazardCase) isWorseByHand() bool {
	return slices.Contains([]string{"hardening-off", "restriction-lifted", "access-widened"}, c.rule) ||
		strings.Contains(c.resourceType, "alarm")
}

func TestAHazardIsSeenFromEitherSide(t *testing.T) {
	for _, c := range hazardCases {
		t.Run(c.rule+" "+c.resourceType, func(t *testing.T) {
			nowRule := strings.Replace(c.rule+"-now", "open-to-world-now", "closes-public-access", 1)
			has := func(side planCase, rule string, when drift.When, says string) bool {
				risk := c.risk
				if risk == critical && when == drift.OnApply {
					risk = high
				}
				if risk == medium && when == drift.Now && c.isWorseByHand() {
					risk = high
				}
				return slices.ContainsFunc(side.notes(t), func(n drift.Note) bool {
					return n.Rule == rule && n.Risk == risk && n.When == when && !n.Implied && strings.Contains(string(n.Text), says)
				})
			}
			isNow := func(n drift.Note) bool { return n.Rule == nowRule && n.When == drift.Now }
			for question, isRight := range map[string]bool{
				"code that does it":            has(c.inCode(), c.rule, drift.OnApply, c.says),
				"an outside change":            has(c.undone(), nowRule, drift.Now, c.says),
				"one that applying leaves":     has(c.left(), c.rule, drift.Now, c.says),
				"undoing it is no hazard":      !has(c.undone(), c.rule, drift.OnApply, ""),
				"repairing it is no hazard":    !has(c.repaired(), c.rule, drift.OnApply, ""),
				"code is not wrong just yet":   !has(c.inCode(), nowRule, drift.Now, ""),
				"a refresh hides no open door": c.risk != critical || slices.ContainsFunc(c.repaired().notes(t), isNow),
			} {
				if !isRight {
					t.Errorf("%s: wrong\nin code: %v\nundone: %v\nleft: %v", question, c.inCode().notes(t), c.undone().notes(t), c.left().notes(t))
				}
			}
		})
	}
}

func trusting(statement string) string {
	return strings.Replace(withPolicy(statement), `"policy"`, `"arn": "arn:aws:iam::111111111111:role/a", "assume_role_policy"`, 1)
}

const (
	// critical is for what is high when applying does it, and critical once it is done.
	critical, high, medium = drift.Critical, drift.High, drift.Medium
	fromGitHub             = `"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity", "Principal": {"Federated": "arn:aws:iam::111111111111:oidc-provider/token.actions.githubusercontent.com"}`
)

var hazardCases = slices.Concat(cloudHazards, wordHazards, scopeHazards)

var cloudHazards = []hazardCase{
	{"aws_security_group", `{"id": "sg-1", "ingress": [<|` + sshFromAnywhere + `>]}`, "open-to-world", critical, "port `22` (SSH) from `0.0.0.0/0`"},
	{"google_compute_firewall", `{"allow": [{"protocol": "tcp", "ports": ["22"]}], "source_ranges": [<"10.0.0.0/8"|"0.0.0.0/1">]}`, "open-to-world", critical, "`0.0.0.0/1`"},
	{"azurerm_network_security_rule", `{"direction": "Inbound", "access": "Allow", "source_address_prefix": <"VirtualNetwork"|"*">, "destination_port_range": "443"}`, "open-to-world", medium, "`443`"},
	{"aws_s3_bucket_public_access_block", `{"block_public_policy": <true|false>}`, "open-to-world", high, "`block_public_policy`"},
	{"aws_lambda_permission", `{"action": "lambda:InvokeFunction", "principal": <"s3.amazonaws.com"|"*">}`, "open-to-world", high, "**anyone**"},
	{"google_secret_manager_secret_iam_binding", `{"role": "roles/viewer", "members": ["group:a"<|, "domain:example.com">]}`,
		"access-widened", high, "**everyone in a domain**"},
	{"aws_db_snapshot", `{"shared_accounts": [<|"all">]}`, "open-to-world", critical, "**anyone**"},
	{"aws_eks_cluster", `{"vpc_config": [{"public_access_cidrs": [<"10.0.0.0/8"|"0.0.0.0/0">]}]}`, "open-to-world", critical, "`0.0.0.0/0`"},
	{"google_storage_bucket_iam_binding", `{"role": "roles/storage.objectViewer", "members": ["group:a"<|, "allUsers">]}`, "open-to-world", critical, "`allUsers`"},
	{"azurerm_mssql_server", `{"public_network_access_enabled": <false|true>}`, "open-to-world", high, "`public_network_access_enabled`"},
	{"aws_eks_cluster", `{"vpc_config": [{"endpoint_public_access": <false|true>, "public_access_cidrs": ["203.0.113.7/32"]}]}`, "open-to-world", medium, "endpoint on the internet"},
	{"azurerm_kubernetes_cluster", `{"api_server_access_profile": [{"authorized_ip_ranges": [<"203.0.113.0/24"|>]}]}`, "open-to-world", critical, "authorized_ip_ranges`"},
	{"aws_ssm_document", `{"permissions": {"type": "Share", "account_ids": <"111111111111"|"All">}}`, "open-to-world", critical, "**anyone**"},
	{"kubernetes_config_map_v1", `{"data": {"mapRoles": "- rolearn: a\n  groups: [<dev|\"system:masters\">]\n"}}`, "access-widened", high, "**administrator access**"},
	{"google_iam_workload_identity_pool_provider", `{"attribute_condition": <"assertion.repository_owner == 'acme'"|"">}`, "authentication-off", high, "`attribute_condition`"},
	{"kubernetes_deployment_v1", `{"spec": [{"template": [{"spec": [{"host_network": <false|true>}]}]}]}`, "pod-privileged", high, "host_network`"},
	{"aws_vpc_security_group_ingress_rule", `{"ip_protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_ipv4": <"10.0.0.0/24"|"10.0.0.0/8">}`, "firewall-widened", medium, "widened from `10.0.0.0/24`"},
	{"aws_route_table", `{"route": [<|{"cidr_block": "0.0.0.0/0", "gateway_id": "igw-0123abcd"}>]}`, "route-to-internet", high, "`igw-0123abcd`"},
	{"azurerm_route", `{"address_prefix": "0.0.0.0/0", "next_hop_type": <"VirtualAppliance"|"None">}`, "route-lost", high, "the default route"},

	{"aws_iam_policy", withPolicy(`{"Effect": "Allow", "Action": <"s3:GetObject"|"*">, "Resource": "*"}`), "access-widened", high, "**administrator access**"},
	{"aws_iam_policy", withPolicy(`{"Effect": "Allow", "Action": ["s3:GetObject"<|, "iam:PassRole">], "Resource": "*"}`), "access-widened", high, "raise its own privileges"},
	{"aws_iam_role", trusting(`{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": <"111111111111"|"222222222222">}}`), "access-widened", high, "**another account** (`222222222222`)"},
	{"aws_iam_role", trusting(`{` + fromGitHub + `, "Condition": {"StringLike": {"token.actions.githubusercontent.com:sub": <"repo:acme/app:*"|"repo:*">}}}`), "access-widened", high, "`repo:*`"},
	{"google_project_iam_binding", `{"role": "roles/owner", "members": ["user:a@example.com"<|, "user:b@example.com">]}`, "access-widened", high, "`user:b@example.com`"},
	{"azurerm_role_definition", `{"permissions": [{"actions": [<"Microsoft.Compute/*/read"|"*">]}]}`, "access-widened", high, "**administrator access**"},
	{"kubernetes_cluster_role_v1", `{"rule": [{"resources": ["roles"], "verbs": ["get"<|, "escalate">]}]}`, "access-widened", high, "`escalate`"},
	{"azurerm_key_vault_access_policy", `{"object_id": "a", "secret_permissions": ["List"<|, "Get">]}`, "access-widened", medium, "`Get` on secrets"},
	{"aws_iam_role", `{"permissions_boundary": <"arn:aws:iam::111111111111:policy/limit"|null>}`, "boundary-removed", high, "`permissions_boundary`"},

	{"aws_cloudtrail", `{"enable_logging": <true|false>}`, "audit-off", high, "`enable_logging`"},
	{"aws_eks_cluster", `{"enabled_cluster_log_types": ["api"<, "audit"|>]}`, "audit-off", high, "`enabled_cluster_log_types`"},
	{"google_logging_project_sink", `{"disabled": <false|true>}`, "audit-off", high, "`disabled`"},
	{"azurerm_security_center_subscription_pricing", `{"tier": <"Standard"|"Free">}`, "detection-off", high, "`tier`"},
	{"aws_db_parameter_group", `{"parameter": [{"name": "rds.force_ssl", "value": <"1"|"0">}]}`, "encryption-off", high, "`rds.force_ssl`"},
	{"azurerm_storage_account", `{"https_traffic_only_enabled": <true|false>}`, "encryption-off", high, "`https_traffic_only_enabled`"},
	{"aws_api_gateway_method", `{"authorization": <"AWS_IAM"|"NONE">}`, "authentication-off", high, "`authorization`"},
	{"google_container_cluster", `{"enable_legacy_abac": <false|true>}`, "authentication-off", high, "`enable_legacy_abac`"},
	{"google_storage_bucket", `{"versioning": [{"enabled": <true|false>}]}`, "deletion-protection-off", high, "`versioning.enabled`"},
	{"aws_lb", `{"enable_deletion_protection": <true|false>}`, "deletion-protection-off", high, "against deletion"},
	{"aws_cloudwatch_metric_alarm", `{"alarm_actions": ["a"<, "b"|>]}`, "logging-off", medium, "`alarm_actions`"},
	{"azurerm_storage_account", `{"min_tls_version": <"TLS1_2"|"TLS1_0">}`, "hardening-off", medium, "`min_tls_version`"},
	{"aws_iam_account_password_policy", `{"minimum_password_length": <16|6>}`, "hardening-off", medium, "`minimum_password_length`"},
	{"aws_db_instance", `{"multi_az": <true|false>}`, "redundancy-off", medium, "`multi_az`"},

	{"aws_cloudwatch_log_group", `{"retention_in_days": <0|7>}`, "retention-shortened", high, "from `0` to `7`"},
	{"google_pubsub_subscription", `{"message_retention_duration": <"604800s"|"600s">}`, "retention-shortened", high, "`600s`"},
	{"aws_s3_bucket_lifecycle_configuration", `{"rule": [{"status": "Enabled", "expiration": [{"days": <365|7>}]}]}`, "expires-data", high, "from `365` to `7`"},
	{"aws_s3_bucket_lifecycle_configuration", `{"rule": [{"status": <"Disabled"|"Enabled">, "expiration": [{"days": 7}]}]}`, "expires-data", high, "`Enabled`"},
	{"google_storage_bucket", `{"lifecycle_rule": [<|{"action": [{"type": "Delete"}], "condition": [{"age": 1}]}>]}`, "expires-data", high, "`1`"},
	{"aws_s3_bucket_lifecycle_configuration", `{"rule": [{"noncurrent_version_expiration": [{"noncurrent_days": <90|1>}]}]}`, "expires-data", medium, "old versions"},
	{"aws_kms_key", `{"is_enabled": <true|false>}`, "key-disabled", high, "`is_enabled`"},
}

// In these cases, <a|b|a> is an outside change that applying undoes.
var cloudCases = []planCase{
	{name: "a key pending deletion", resource: "aws_kms_key create", deleted: true, values: `{"id": "key-1"}`, want: "recreate:critical deleted-now:high", says: "(`key-1`). **Cancel the deletion"},
	{name: "a trail deleted", resource: "aws_cloudtrail create", deleted: true, want: "recreate:medium audit-off-now:high deleted-now:medium"},
	{name: "no final snapshot", resource: "aws_db_instance delete", values: `{"skip_final_snapshot": true}`, want: "data-loss:critical destroy:high", says: "no final snapshot"},
	{name: "a secret not known yet", resource: "kubernetes_secret_v1 update", values: `{"data": <{"a": "b"}|null>}`, change: `"after_unknown": {"data": true},`,
		want: "secret-rotation:high", says: "may rotate"},
	{name: "a variable rotated by hand", resource: "aws_lambda_function update", values: `{"environment": [{"variables": {"DB_PASSWORD": <"a"|"b"|"a">}}]}`,
		want: "reverts-manual-change:medium secret-overwrite:high"},
	{name: "another variable", resource: "aws_lambda_function update", values: `{"environment": [{"variables": {"encrypted": <"true"|"false"|"true">}}]}`, want: "reverts-manual-change:medium not-judged:medium"},
	{name: "a variable named like a guard", resource: "acme_app update", values: `{"env": {"verifyTls": <"true"|"false"|"true">}}`,
		want: "reverts-manual-change:medium restriction-lifted-now:high not-judged:medium", says: "`env.verifyTls`"},
	{name: "a filter gone by hand", resource: "acme_webhook update", values: `{"branch_filter": <"main"|""|"main">}`,
		want: "reverts-manual-change:medium restriction-lifted-now:high", says: "so it may apply to more"},
	{name: "a policy in HCL", resource: "vault_policy update", values: `{"policy": <"path a {}"|"path b { c = 1 }">}`, want: "not-judged:medium", says: "`policy`"},
	{name: "a wildcard narrowed", resource: "aws_iam_policy update", values: withPolicy(`{"Effect": "Allow", "Action": <"*"|"s3:GetObject">, "Resource": "*"}`),
		want: "access-widened-now:medium access-lost:medium"},
	{name: "a vault for someone else", resource: "azurerm_key_vault update", values: `{"access_policy": [{"object_id": <"old"|"new">, "secret_permissions": ["Get"]}]}`,
		want: "access-widened:medium access-lost:medium", says: "(`Get` on secrets for `old`)"},
	{name: "an organization's ceiling", resource: "aws_organizations_policy create",
		values: strings.Replace(withPolicy(`{"Effect": "Allow", "Action": "*", "Resource": "*"}`), "policy", "content", 1)},

	{name: "an attacker blocked by hand", resource: "aws_network_acl update", want: "reverts-manual-change:medium lifts-block:high firewall-widened:medium", says: "`192.0.2.0/24`",
		values: `{"ingress": [<|{"action": "deny", "rule_no": 1, "protocol": "-1", "cidr_block": "192.0.2.0/24"}|>]}`},
	{name: "a denial added by hand", resource: "aws_iam_policy update", want: "reverts-manual-change:medium lifts-block:high access-widened:medium",
		values: withPolicy(readsData + `<|, {"Effect": "Deny", "Action": "s3:DeleteBucket"}|>`)},
	{name: "a port that the state knew is open, but was not opened outside", says: "It is **open to the whole internet** now",
		resource: "aws_security_group update", want: "reverts-manual-change:medium closes-public-access:critical firewall-change:medium",
		values: `{"ingress": [<` + sshFromAnywhere + `|` + sshFromAnywhere + `, {"from_port": 53, "to_port": 53, "protocol": "udp", "cidr_blocks": ["10.1.0.0/16"]}|>]}`},
	{name: "a peering's route goes", resource: "aws_route_table update", values: `{"route": [<{"cidr_block": "10.1.0.0/16", "vpc_peering_connection_id": "pcx-0123abcd"}|>]}`,
		want: "route-change:medium", says: "the route to `10.1.0.0/16` through `pcx-0123abcd`"},
	{name: "another way out", resource: "aws_route_table update", values: `{"route": [{"cidr_block": "0.0.0.0/0", "nat_gateway_id": <"nat-0123abcd"|"nat-4567abcd">}]}`,
		want: "route-change:medium", says: "through `nat-4567abcd`, in place of `nat-0123abcd`"},
	{name: "a private rule in no code", resource: "aws_security_group no-op", plan: declaresNoRules, block: `name = "a"`,
		values: `{"id": "sg-1", "ingress": [` + sshFromOffice + `]}`, want: "undeclared:low"},
	{name: "a policy in no code", resource: "aws_iam_role no-op", want: "access-widened:medium undeclared:medium", says: "ReadOnlyAccess",
		values: `{"name": "a", "managed_policy_arns": [<|"arn:aws:iam::aws:policy/ReadOnlyAccess"|"arn:aws:iam::aws:policy/ReadOnlyAccess">]}`},
	{name: "code uploaded by hand", resource: "aws_lambda_function no-op", values: `{"source_code_hash": "a", "code_sha256": <"a"|"b"|"b">}`, want: "code-replaced:high"},
	{name: "a secret rotated by hand", resource: "aws_secretsmanager_secret_version no-op", values: `{"version_stages": ["AWSPREVIOUS"]}`, want: "secret-replaced:medium"},

	{name: "a replica goes", resource: "aws_dynamodb_table update", values: `{"replica": [<{"region_name": "eu-west-1"}|>]}`, want: "drops-part:high"},
	{name: "a bucket locked", resource: "google_storage_bucket update", values: `{"retention_policy": [{"is_locked": <false|true>}]}`, want: "locks-for-good:high"},
	{name: "expiry in a new repository", resource: "aws_ecr_lifecycle_policy create", values: `{"policy": "{\"rules\": [{\"selection\": {\"countNumber\": 30}}]}"}`,
		change: `"after_unknown": {"repository": true},`},
	{name: "one address of two goes", resource: "azurerm_cosmosdb_account update", values: `{"ip_range_filter": ["203.0.113.1"<, "203.0.113.2"|>]}`, want: "access-lost:medium"},
	{name: "a private endpoint's unused list", resource: "aws_eks_cluster create", values: `{"vpc_config": [{"endpoint_public_access": false, "public_access_cidrs": ["0.0.0.0/0"]}]}`},
	{name: "a balancer's logs", resource: "aws_s3_bucket_policy create", values: strings.Replace(trusting(
		`{"Effect": "Allow", "Action": "s3:PutObject", "Resource": "arn:aws:s3:::logs/*", "Principal": {"AWS": "arn:aws:iam::127311923021:root"}}`), "assume_role_", "", 1)},
	{name: "every verb on leases", resource: "kubernetes_role_v1 create", values: `{"rule": [{"resources": ["leases"], "verbs": ["*"]}]}`},
	{name: "a key that only its account may use", resource: "aws_kms_key no-op", block: `description = "a"`, plan: strings.Replace(declaresNoRules, "security_group", "kms_key", 1),
		values: strings.Replace(trusting(`{"Effect": "Allow", "Action": "kms:*", "Resource": "*", "Principal": {"AWS": "arn:aws:iam::111111111111:root"}}`), "assume_role_", "", 1)},
	{name: "a route of AKS", resource: "azurerm_route_table no-op", values: `{"name": "a", "route": [<|{"name": "aks-node-0", "address_prefix": "10.244.0.0/24"}|{"name": "aks-node-0", "address_prefix": "10.244.0.0/24"}>]}`},
	{name: "an address that follows an aws_eip", resource: "aws_instance no-op", values: `{"associate_public_ip_address": <false|true|true>}`, want: "not-judged:medium"},
	{name: "ping", resource: "aws_vpc_security_group_ingress_rule create", values: `{"ip_protocol": "icmp", "from_port": 8, "to_port": 0, "cidr_ipv4": "0.0.0.0/0"}`},
	{name: "paying per request", resource: "aws_dynamodb_table update", values: `{"read_capacity": <50|0>}`, want: "not-judged:medium"},
	{name: "a queue's own key", resource: "aws_sqs_queue update", values: `{"sqs_managed_sse_enabled": <true|false>, "kms_master_key_id": <""|"alias/a">}`},
	{name: "backups kept longer", resource: "aws_db_instance update", values: `{"backup_retention_period": <7|14>}`},
	{name: "backups turned on", resource: "aws_db_instance update", values: `{"backup_retention_period": <0|7>}`, want: "unprotected-now:medium"},
	{name: "logs kept for ever", resource: "aws_cloudwatch_log_group update", values: `{"retention_in_days": <7|0>}`},
	{name: "colder storage", resource: "google_storage_bucket update", values: `{"lifecycle_rule": [<|{"action": [{"type": "SetStorageClass"}], "condition": [{"age": 1}]}>]}`},
	{name: "expiry in a new bucket", resource: "aws_s3_bucket_lifecycle_configuration create", values: `{"rule": [{"expiration": [{"days": 7}]}]}`, change: `"after_unknown": {"bucket": true},`,
		plan: `"configuration": {"root_module": {"resources": [{"address": "aws_s3_bucket_lifecycle_configuration.a", "expressions": {"bucket": {"references": ["aws_s3_bucket.a"]}}}]}},`},

	{name: "a major upgrade", resource: "google_sql_database_instance update", values: `{"database_version": <"POSTGRES_15"|"POSTGRES_16">}`, want: "major-upgrade:high restarts-server:medium"},
	{name: "MySQL's major upgrade", resource: "aws_db_instance update", values: `{"engine": "mysql", "engine_version": <"8.0.39"|"8.4">}`, want: "major-upgrade:high restarts-server:medium"},
	{name: "a minor upgrade", resource: "aws_db_instance update", values: `{"engine": "postgres", "engine_version": <"16.3"|"16.10">}`, want: "restarts-server:medium"},
	{name: "Kubernetes upgraded", resource: "aws_eks_cluster update", values: `{"version": <"1.29"|"1.30">}`, want: "major-upgrade:high"},
	{name: "an upgrade by hand", resource: "azurerm_kubernetes_cluster update", values: `{"kubernetes_version": <"1.29.2"|"1.30.1"|"1.29.2">}`, want: "reverts-manual-change:medium downgrade:high"},
	{name: "a smaller disk", resource: "azurerm_managed_disk update", values: `{"disk_size_gb": <512|128>}`, want: "shrinks-storage:medium", says: "from `512` to `128`"},
	{name: "an address released", resource: "google_compute_address delete", values: `{"address": "203.0.113.7"}`, want: "destroy:high releases-address:high"},
	{name: "an address released by hand", resource: "aws_eip create", deleted: true, want: "recreate:medium releases-address:high deleted-now:high"},

	{name: "twelve become two", resource: "aws_ecs_service update", values: `{"desired_count": <12|2>}`, want: "scales-in:high"},
	{name: "three become two", resource: "aws_ecs_service update", values: `{"desired_count": <3|2>}`, want: "scales-in:medium"},
	{name: "two become twelve", resource: "aws_ecs_service update", values: `{"desired_count": <2|12>}`},
	{name: "a rollback by hand", resource: "aws_lambda_alias update", values: `{"function_version": <"8"|"7"|"8">}`, want: "reverts-manual-change:medium undoes-deployment:high", says: "from `7` to `8`"},
	{name: "a deployment in code", resource: "aws_lambda_alias update", values: `{"function_version": <"7"|"8">}`},
	{name: "a failover by hand", resource: "azurerm_traffic_manager_azure_endpoint update", values: `{"enabled": <true|false|true>}`,
		want: "reverts-manual-change:medium moves-traffic:high traffic-moved-now:medium"},
	{name: "another target group", resource: "aws_lb_listener update", values: `{"default_action": [{"target_group_arn": <"a"|"b">}]}`, want: "moves-traffic:medium"},
	{name: "a job paused by hand", resource: "google_cloud_scheduler_job update", values: `{"paused": <false|true|false>}`, want: "reverts-manual-change:medium resumes-job:high stopped-now:medium"},
	{name: "a function throttled by hand", resource: "aws_lambda_function update", values: `{"reserved_concurrent_executions": <-1|0|-1>}`, want: "reverts-manual-change:medium resumes-job:high stopped-now:medium"},
	{name: "a schedule turned off", resource: "aws_cloudwatch_event_rule update", values: `{"state": <"ENABLED"|"DISABLED">}`, want: "stops-job:medium"},
	{name: "an account disabled by hand", resource: "google_service_account update", values: `{"disabled": <false|true|false>}`, want: "reverts-manual-change:medium credential-enabled:high"},
}
