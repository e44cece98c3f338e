package rules_test

import (
	"testing"

	"driftbot/internal/drift"
)

// A riskCase is a planCase of which only the highest risk counts.
type riskCase struct {
	resource, values string
	want             drift.Risk
}

// lowNeedsEvidence has, for each way to a low risk, what looks harmless and is not, and then what is.
var lowNeedsEvidence = map[string][]riskCase{
	"names": {
		{"acme_group_alias update", `{"name": <"sre"|"All staff"|"sre">}`, high},
		{"acme_role update", `{"name": <"Billing readers"|"Billing">}`, medium},
		{"acme_group update", `{"name": <"Site engineers"|"All staff">}`, medium},
		{"acme_queue update", `{"name": <"orders"|"order">}`, medium},
		{"acme_access_policy update", `{"name": <"a"|"b"|"a">}`, medium},
		{"acme_classifier update", `{"label": <"etl"|"adhoc">}`, medium},
		{"acme_user update", `{"department": <"Sales"|"Finance">}`, medium},
		{"acme_site update", `{"repo_full_name": <"acme/app"|"other/app">}`, medium},
		{"acme_login update", `{"attribute_mapping": [{"given_name": <"a"|"b">}]}`, medium},
		{"acme_access_policy update", `{"name": <"Staff only"|"Staff"|"Staff only">}`, drift.Low},
		{"acme_monitor update", `{"name": <"cpu"|"cpu-high">}`, drift.Low},
		{"acme_space update", `{"initials": <"ME"|"MD"|"ME">, "color": <"#111111"|"#222222"|"#111111">}`, drift.Low},
	},
	"tags": {
		{"acme_user update", `{"tags": [<|"monitoring">]}`, medium},
		{"acme_server update", `{"tags": ["web"<|, "bastion">]}`, medium},
		{"acme_broker_role update", `{"tags": <"management"|"policymaker">}`, medium},
		{"aws_iam_role update", `{"tags": {"project": <"a"|"b">}}`, medium},
		{"aws_ebs_volume update", `{"tags": {<"BackupPlan": "daily"|>}}`, medium},
		{"aws_instance update", `{"tags": {"Reaper": <"false"|"true">}}`, medium},
		{"aws_subnet update", `{"tags": {<"karpenter.sh/discovery": "prod"|>}}`, medium},
		{"aws_autoscaling_group update", `{"tag": [{"key": "Patch Group", "value": <"a"|"b">}]}`, medium},
		{"aws_instance update", `{"root_block_device": [{"tags": {<"Snapshot": "daily"|>}}]}`, medium},
		{"aws_instance update", `{"tags": {"Environment": <"prod"|"dev">}}`, medium},
		{"vault_identity_entity update", `{"metadata": {"team": <"a"|"b">}}`, medium},
		{"hcloud_server update", `{"labels": {"app": <"web"|"db">}}`, medium},
		{"kubernetes_service_v1 update", `{"metadata": [{"labels": {"expose": <"no"|"yes">}}]}`, medium},
		{"aws_iam_role update", `{"tags": {"acme:cost-center": <"1"|"2">}}`, drift.Low},
		{"aws_instance update", `{"tags": {"Sprint": <"a"|"b">, "Terraform": <null|"true">}}`, drift.Low},
		{"aws_autoscaling_group update", `{"tag": [{"key": "Owner", "value": <"a"|"b">}]}`, drift.Low},
		{"acme_server update", `{"tags": [<|"team:web">]}`, drift.Low},
		{"acme_monitor update", `{"tags": [<|"checkout">]}`, drift.Low},
	},
	"amounts": {
		{"acme_table update", `{"default_ttl": <86400|50000>}`, medium},
		{"acme_topic update", `{"time_to_live_in_seconds": <null|60>}`, medium},
		{"acme_service update", `{"cleanup": [{"after_minutes": <600|60>}]}`, medium},
		{"acme_site update", `{"session_cookie_max_age": <3600|30000>}`, medium},
		{"acme_database update", `{"max_connections": <0|5>}`, medium},
		{"acme_bucket update", `{"object_lifetime": <90|7>}`, medium},
		{"acme_database update", `{"backup": [{"interval_in_minutes": <60|1440>}]}`, medium},
		{"acme_service update", `{"sample_rate": <100|1>}`, medium},
		{"acme_bucket update", `{"cors": [{"max_age_seconds": <60|120>}]}`, drift.Low},
		{"acme_site update", `{"default_ttl": <60|120>}`, drift.Low},
		{"acme_bucket update", `{"cache_ttl": <60|120>}`, drift.Low},
		{"acme_service update", `{"min_size": <0|1>}`, drift.Low},
	},
	"nearby amounts": {
		{"acme_client_quota update", `{"throughput": [{"egress_byte_rate": <1000|1200>}]}`, drift.Low},
		{"acme_service_quota update", `{"value": <1152|1536>}`, drift.Low},
		{"acme_bucket_cors update", `{"rules": [{"max_age_seconds": <3600|7200>}]}`, drift.Low},
		{"acme_api update", `{"caching_config": [{"ttl": <60|90>}]}`, drift.Low},
		{"acme_link update", `{"bandwidth_in_mbps": <100|200>}`, drift.Low},
		{"acme_sampling_rule update", `{"fixed_rate": <0.05|0.1|0.05>}`, drift.Low},
		{"acme_link update", `{"bandwidth_in_mbps": <200|100>}`, medium},
		{"acme_link update", `{"bandwidth_in_mbps": <100|900>}`, medium},
		{"acme_gateway update", `{"value": <10|15>}`, medium},
		{"acme_gateway update", `{"login": [{"burst": <10|15>}]}`, medium},
		{"acme_gateway update", `{"otp_per_minute": <10|15>}`, medium},
		{"acme_gateway update", `{"drop_rate": <10|15>}`, medium},
		{"acme_cdn update", `{"signed_url_max_age": <600|900>}`, medium},
		{"acme_cache update", `{"snapshot_max_age": <30|20>}`, medium},
		{"acme_bucket update", `{"rules": [{"max_age_seconds": <7200|3600>}]}`, medium},
	},
	"switches that inform": {
		{"acme_quota_config update", `{"enable_rate_limit_response_headers": <false|true>}`, drift.Low},
		{"acme_project update", `{"show_in_portal": <false|true|false>}`, drift.Low},
		{"acme_project update", `{"send_reminders": <false|true>}`, drift.Low},
		{"acme_site update", `{"default_response_headers": <true|false>}`, medium},
		{"acme_site update", `{"response_headers": [<"a"|"b">]}`, medium},
		{"acme_site update", `{"display_errors": <false|true>}`, medium},
		{"acme_project update", `{"hide_secrets": <true|false>}`, medium},
		{"acme_project update", `{"disable_reminders": <false|true>}`, medium},
	},
	"one more in a pool": {
		{"aws_lb_target_group_attachment create", `{"target_id": "i-0d47a9c1e5b2f3086", "port": 8080}`, drift.Low},
		{"acme_lb_pool_member create", `{"address": "10.0.0.7"}`, drift.Low},
		{"pagerduty_team_membership create", `{"team_id": "PTWEB42", "role": "responder"}`, drift.Low},
		{"acme_lb_pool_member create", `{"address": "203.0.113.7"}`, medium},
		{"acme_lb_pool_member create", `{"address": "other.example.com"}`, medium},
		{"aws_lb_target_group_attachment create", `{"target_id": "i-0d47a9c1e5b2f3086", "port": 22}`, medium},
		{"pagerduty_team_membership create", `{"team_id": "PTWEB42", "role": "manager"}`, medium},
		{"acme_user_pool_member create", `{"user": "ana"}`, medium},
		{"acme_team_membership create", `{"team": "a", "role": "member"}`, medium},
	},
	"settings": {
		{"acme_editor_settings update", `{"frobnicate": <false|true>}`, medium},
		{"acme_editor_settings update", `{"frobnicate": [<|{}>]}`, medium},
		{"acme_editor_settings update", `{"frobnicate": <null|{}>}`, medium},
		{"acme_editor_settings update", `{"frobs": <5|0>}`, medium},
		{"acme_variable update", `{"name": "PURGE_AFTER_DAYS", "value": <"30"|"20">}`, medium},
		{"acme_variable update", `{"value": <"22.3.1"|"20.1.0">}`, medium},
		{"acme_service update", `{"grace_period": [<|{}>]}`, medium},
		{"google_firestore_field update", `{"ttl_config": [<|{}>]}`, high},
		{"acme_editor_settings update", `{"frobs": <5|8>}`, drift.Low},
	},
	"the safe side": {
		{"acme_job update", `{"enabled": <false|true>}`, medium},
		{"acme_service update", `{"log_query_parameters": <false|true>}`, medium},
		{"acme_service update", `{"security_override": <false|true>}`, medium},
		{"acme_service update", `{"security": [<|{"run_as": "0"}>]}`, medium},
		{"acme_service update", `{"authentication": [<|{"issuer": "other"}>]}`, medium},
		{"acme_service update", `{"network_isolation": <false|true>}`, medium},
		{"acme_service update", `{"associate_default_security_group": <false|true>}`, medium},
		{"acme_client update", `{"read_only": <false|true>}`, medium},
		{"acme_monitor update", `{"recipients": ["a@example.com"<|, "b@example.org">]}`, medium},
		{"acme_service update", `{"image": <"acme/app:1"|"other/app:1">}`, medium},
		{"acme_service update", `{"image": <"acme/app:1"|"acme/app:latest">}`, medium},
		{"acme_service update", `{"image": <"registry:5000/app:1"|"registry:5000/app:2">}`, drift.Low},
		{"acme_service update", `{"access_logging": <false|true>}`, drift.Low},
	},
	"order": {
		{"acme_gateway update", `{"rules": [<{"to": "a"}, {"to": "b"}|{"to": "b"}, {"to": "a"}>]}`, medium},
		{"acme_gateway update", `{"rules": [<{"priority": 1}, {"priority": 2}|{"priority": 2}, {"priority": 1}>]}`, drift.Low},
		{"acme_gateway update", `{"zones": [<"a", "b"|"b", "a">]}`, drift.Low},
	},
	"types that are only looked at": {
		{"acme_runner_labels update", `{"values": [<"a"|"b">]}`, medium},
		{"acme_notebook delete", `{}`, high},
		{"acme_dashboard update", `{"permissions": [<|"edit">]}`, medium},
		{"acme_issue_label delete", `{}`, drift.Low},
	},
	"new resources": {
		{"aws_lb_listener create", `{"protocol": "HTTP", "default_action": [{"type": "forward", "redirect": []}]}`, medium},
		{"acme_contact_point create", `{"url": "http://hooks.example.com"}`, medium},
		{"acme_account_settings create", `{"frobnicate": true}`, medium},
		{"acme_editor_config create", `{"frobnicate": true}`, medium},
		{"acme_cleanup_schedule create", `{"days": 3}`, medium},
		{"acme_gateway_plugin create", `{"kind": "a"}`, medium},
		{"acme_service create", `{"debug": true}`, medium},
		{"google_firestore_field create", `{"ttl_config": [{}]}`, medium},
		{"aws_lb_listener create", `{"protocol": "HTTP", "default_action": [{"redirect": [{"protocol": "HTTPS"}]}]}`, drift.Low},
		{"acme_metric create", `{"name": "a"}`, drift.Low},
	},
}

// wellKnownValues mean the same on any provider.
var wellKnownValues = []riskCase{
	{"acme_user update", `{"tags": [<|"administrator"|>]}`, high},
	{"acme_roleset update", `{"binding": [{"roles": ["roles/viewer"<|, "roles/owner">]}]}`, high},
	{"acme_service update", `{"runs_with": ["a"<|, "cluster-admin">]}`, high},
	{"acme_object_acl update", `{"role_entity": ["OWNER:a"<|, "READER:allAuthenticatedUsers">]}`, high},
	{"acme_report update", `{"viewers": ["a"<|, "group:Everyone">]}`, high},
	{"acme_group_alias update", `{"name": <"sre"|"Everyone">}`, high},
	{"acme_site update", `{"acme_authentication": {"deployment_type": <"all_deployments"|"none">}}`, high},
	{"acme_site update", `{"auth_method": <"oidc"|"NONE">}`, high},
	{"acme_connector update", `{"config": {"ssl.mode": <"verify-full"|"prefer">}}`, high},
	{"acme_vhost delete create", `{"name": <"a"|"b">}`, critical},
	{"acme_space delete", `{}`, critical},
	{"acme_address_space delete", `{}`, high},
	{"acme_gateway update", `{"paths": ["shop"<|, "admin">]}`, medium},
	{"acme_budget update", `{"recipients": ["a@example.com"<|, "b@example.com"|>]}`, drift.Low},
	{"acme_hook update", `{"releases_events": <false|true|false>}`, drift.Low},
}

// limitsThatGo are high where nobody reviewed them. The rest only look like such a one.
var limitsThatGo = []riskCase{
	{"acme_automation_rule update", `{"condition_json": <"[{\"title\": \"scan\"}]"|"[]"|"[{\"title\": \"scan\"}]">}`, high},
	{"acme_webhook update", `{"branch_filter": <"main"|""|"main">}`, high},
	{"acme_trigger update", `{"condition": <"a == 1 && b == 2"|"a == 1"|"a == 1 && b == 2">}`, high},
	{"acme_route update", `{"conditions": [{"host": "a"}<, {"source": "b"}||, {"source": "b"}>]}`, high},
	{"acme_app update", `{"site": [{"ip_restriction": [<{"from": "10.0.0.0/8"}||{"from": "10.0.0.0/8"}>]}]}`, high},
	{"acme_app update", `{"allowed_clients": [<"a"||"a">]}`, high},
	{"acme_auth_role update", `{"bound_attributes": <{"groups": "sre"}|{}|{"groups": "sre"}>}`, high},
	{"acme_auth_role update", `{"bound_attributes": <{"groups": "sre"}|null|{"groups": "sre"}>}`, high},
	{"acme_workspace_conf update", `{"custom_config": {"enableIpAccessLists": <"true"|"false"|"true">}}`, high},
	{"acme_org update", `{"ip_allow_list_enabled": <true|false|true>}`, high},
	{"acme_app update", `{"app_settings": {"enforceHttps": <"true"|"false"|"true">}}`, high},
	{"acme_push_mail update", `{"recipients": <"a@example.com"|"a@example.com b@gmail.com"|"a@example.com">}`, high},
	{"acme_report update", `{"bcc": [<|"b@proton.me"|>]}`, high},
	{"google_secret_manager_secret_iam_member create", `{"member": "domain:example.com", "role": "roles/viewer"}`, high},
	{"google_project_iam_member create", `{"member": "domain:example.com", "role": "roles/cloudkms.cryptoKeyDecrypter"}`, high},

	{"google_iap_web_iam_member create", `{"member": "domain:example.com", "role": "roles/iap.httpsResourceAccessor"}`, medium},
	{"acme_webhook update", `{"branch_filter": <"main"|"">}`, medium},
	{"acme_webhook update", `{"branch_filter": <""|"main"|"">}`, medium},
	{"acme_app update", `{"allowed_clients": ["a"<, "b"||, "b">]}`, medium},
	{"acme_app update", `{"allowed_methods": [<"GET"||"GET">]}`, medium},
	{"acme_app update", `{"allowed_ports": [<"22"||"22">]}`, medium},
	{"acme_app update", `{"exclude_filter": <"a"|""|"a">}`, medium},
	{"acme_app update", `{"rule": [<{"condition": "a"}||{"condition": "a"}>]}`, medium},
	{"acme_app update", `{"app_settings": {"enforceHttps": <"false"|"true"|"false">}}`, medium},
	{"acme_app update", `{"app_settings": {"allowCoupons": <"false"|"true"|"false">}}`, medium},
	{"acme_dashboard update", `{"filter": <"a"|""|"a">}`, drift.Low},
}

func TestALimitThatGoesByHandIsHigh(t *testing.T) { checkRisks(t, limitsThatGo) }

func checkRisks(t *testing.T, cases []riskCase) {
	for _, c := range cases {
		notes := planCase{resource: c.resource, values: c.values}.notes(t)
		got := drift.Low
		for _, note := range notes {
			got = drift.MaxRisk(got, note.Risk)
		}
		if got != c.want {
			t.Errorf("%s %s is %s, want %s", c.resource, c.values, got, c.want)
		}
	}
}

func TestLowNeedsEvidence(t *testing.T) {
	for way, cases := range lowNeedsEvidence {
		t.Run(way, func(t *testing.T) { checkRisks(t, cases) })
	}
}

func TestWellKnownValuesDecideOnAnyProvider(t *testing.T) { checkRisks(t, wellKnownValues) }
