package rules_test

import (
	"testing"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/scan/terraform/plan"
)

func TestARepositorysRuleJudgesWhatNothingElseKnows(t *testing.T) {
	c := planCase{resource: "acme_waf update", values: `{"frobnicate": <true|false>}`}
	parsed := forgelab.Try(plan.Parse([]byte(c.planJSON()))).Must(t)
	for value, want := range map[string]drift.Risk{"false": drift.Low, "other": drift.Medium} {
		own := config.Rule{Name: "own", Risk: drift.Low, To: config.Value{Given: true, Text: value}}
		item := assess.Report(assess.Heading{}, assess.Policy{Rules: []config.Rule{own}}, plan.Evidence{Plan: parsed}).Items[0]
		forgelab.Equal(t, "risk with a rule to "+value, item.Risk, want)
		forgelab.Equal(t, "not judged", item.HasRule("not-judged"), want == drift.Medium)
	}
}

// These cases are on a provider that the catalog has no entry for.

var wordHazards = []hazardCase{
	{"acme_repository", `{"visibility": <"private"|"public">}`, "open-to-world", critical, "`public`"},
	{"acme_membership", `{"role": <"member"|"admin">}`, "access-widened", high, "an administrator's rights"},
	{"acme_client", `{"redirect_uris": ["https://example.com/in"<|, "*">]}`, "access-widened", high, "allows a wildcard"},
	{"acme_auth_role", `{"bound_subject": <"repo:acme/app"|"repo:acme/*">}`, "access-widened", high, "who or what this access is for"},
	{"acme_grant", `{"privileges": ["SELECT"<|, "DELETE">]}`, "access-widened", medium, "allows more"},
	{"acme_gateway", `{"blocked_addresses": ["192.0.2.1"<, "192.0.2.2"|>]}`, "blocks-less", medium, "of a filter"},
	{"acme_branch_protection", `{"require_signed_commits": <true|false>}`, "review-off", high, "`require_signed_commits`"},
	{"acme_branch_protection", `{"required_approving_review_count": <2|1>}`, "review-off", high, "from `2` to `1`"},
	{"acme_database", `{"backups_enabled": <true|false>}`, "deletion-protection-off", high, "backups"},
	{"acme_gateway", `{"logging": <true|false>}`, "logging-off", medium, "logs or metrics"},
	{"acme_audit_log", `{"exclusions": [<|{"filter": "iam"}>]}`, "audit-off", high, "audit logging"},
	{"acme_signing_role", `{"allow_any_name": <false|true>}`, "hardening-off", high, "identities or secrets"},
	{"acme_intention", `{"action": <"deny"|"allow">}`, "restriction-lifted", high, "a denial"},
	{"acme_table_gc_policy", `{"max_age": <"8760h"|"24h">}`, "retention-shortened", high, "`max_age`"},
	{"acme_access_group", `{"include": ["acme.example"<|, "gmail.com">]}`, "access-widened", high, "allows a wildcard"},
	{"acme_sso_settings", `{"allowed_organizations": <"acme"|"">}`, "access-widened", high, "who or what this access is for"},
	{"kubernetes_cluster_role_v1", `{"rule": [{"verbs": ["get"], "resources": ["pods"<|, "secrets">]}]}`, "secrets-readable", high, "every Secret"},
	{"kubernetes_ingress_v1", `{"metadata": [{"annotations": {"a.io/whitelist-source-range": <"10.0.0.0/8"|"0.0.0.0/0">}}]}`, "open-to-world", high, "range"},
	{"acme_site", `{"dnssec": <true|false>}`, "hardening-off", medium, "`dnssec`"},
	{"acme_site", `{"allow_embedding": <false|true>}`, "restriction-lifted", medium, "`allow_embedding`"},
	{"acme_dns_record", `{"type": "TXT", "content": <"v=DMARC1; p=reject; sp=none"|"v=DMARC1; p=none; sp=none">}`, "mail-policy-weakened", high, "`p=none`"},
	{"acme_dns_record", `{"type": "TXT", "content": <"v=spf1 mx -all"|"v=spf1 mx +all">}`, "mail-policy-weakened", high, "`+all`"},
}

var wordCases = []planCase{
	{name: "an unknown switch on a guard", resource: "acme_waf update", values: `{"frobnicate": <true|false>}`, want: "not-judged:medium", says: "`frobnicate`"},
	{name: "an unknown switch on an unknown type", resource: "acme_gadget update", values: `{"frobnicate": <true|false>}`, want: "not-judged:medium"},
	{name: "an unknown switch among settings", resource: "acme_editor_settings update", values: `{"frobnicate": <true|false>}`, want: "not-judged:low"},
	{name: "an unknown switch beside a description", resource: "acme_role update", values: `{"description": <"a"|"b">, "frobnicate": <true|false>}`,
		want: "not-judged:medium", says: "the change to `frobnicate` does"},
	{name: "an unknown switch that applying leaves", resource: "acme_editor_settings no-op", values: `{"frobnicate": <true|false|false>}`, want: "not-judged:low"},
	{name: "a name changed by hand", resource: "acme_role update", values: `{"display_name": <"a"|"b"|"a">}`, want: "reverts-manual-change:low"},
	{name: "a dashboard changed by hand", resource: "acme_dashboard update", values: `{"widget": [{"query": <"a"|"b"|"a">}]}`, want: "reverts-manual-change:low"},
	{name: "a dashboard made public", resource: "acme_dashboard update", values: `{"public": <false|true>}`, want: "open-to-world:high"},
	{name: "a dashboard deleted", resource: "acme_dashboard delete", want: "destroy:low"},
	{name: "a dashboard deleted by hand", resource: "acme_dashboard create", deleted: true, want: "recreate:low"},
	{name: "an unknown store deleted", resource: "acme_bucket delete", want: "data-loss:critical destroy:high"},
	{name: "an unknown gateway deleted", resource: "acme_gateway delete", want: "destroy:high", says: "cut off"},
	{name: "an unknown guard deleted", resource: "acme_audit_log delete", want: "destroy:medium audit-off:high"},
	{name: "an unknown guard replaced", resource: "acme_audit_log delete create", want: "destroy:medium", says: "guards nothing in between"},
	{name: "unknown settings deleted", resource: "acme_editor_settings delete", want: "destroy:medium"},
	{name: "an unknown type deleted", resource: "acme_gadget delete", want: "destroy:high"},
	{name: "a new alarm", resource: "acme_alarm create", values: `{"threshold": 3}`},
	{name: "a new peering", resource: "acme_network_peering create", values: `{"peer": "b"}`, want: "not-judged:medium"},
	{name: "a new administrator", resource: "acme_membership create", values: `{"role": "admin"}`, want: "access-widened:high"},
	{name: "a new exclusion", resource: "acme_audit_exclusion create", values: `{"filter": "iam"}`, want: "audit-off:high"},
	{name: "another recipient", resource: "acme_subscription update", values: `{"push_endpoint": <"a"|"b">}`, want: "recipient-changed:medium"},
	{name: "another recipient by hand", resource: "acme_subscription update", values: `{"push_endpoint": <"a"|"b"|"a">}`,
		want: "reverts-manual-change:medium recipient-changed-now:high"},
	{name: "another recipient that stays", resource: "acme_subscription no-op", values: `{"push_endpoint": <"a"|"b"|"b">}`, want: "recipient-changed:high"},
	{name: "a wait changed a little by hand", resource: "acme_queue update", values: `{"poll_interval": <10|15|10>}`, want: "reverts-manual-change:low"},
	{name: "a timeout raised much by hand", resource: "acme_queue update", values: `{"timeout": <10|300|10>}`, want: "reverts-manual-change:medium"},
	{name: "a timeout of zero", resource: "acme_queue update", values: `{"timeout": <10|0>}`, want: "not-judged:medium"},
	{name: "twenty times the workers", resource: "acme_pool update", values: `{"workers": <4|80>}`, want: "not-judged:medium"},
	{name: "an address list that the code adds", resource: "acme_database update", values: `{"allowed_ips": [<|"192.0.2.0/24">]}`,
		want: "closes-public-access:medium access-lost:medium"},
	{name: "an endpoint that the code takes away", resource: "acme_database update", values: `{"publicly_accessible": <true|false>}`,
		want: "closes-public-access:medium access-lost:medium", says: "from more places"},
	{name: "an empty selector for everyone", resource: "cloudflare_zero_trust_access_policy update", want: "open-to-world:high not-judged:medium",
		values: `{"include": [<{"email": {"email": "a"}, "everyone": null}|{"email": null, "everyone": {}}>]}`},
	{name: "an identity provider replaced", resource: "acme_identity_provider delete create", want: "destroy:high", says: "nothing knows or trusts"},
	{name: "a member leaves", resource: "acme_team_membership delete", want: "destroy:medium"},
	{name: "an unknown expiry loses its prefix", resource: "acme_bucket_lifecycle update", values: `{"rules": [{"days": 1, "prefix": <"tmp/"|"">}]}`,
		want: "expires-data:high"},
	{name: "a job half an hour later", resource: "acme_crawler update", values: `{"schedule": <"0 3 * * *"|"30 3 * * *">}`},
	{name: "a job once a year", resource: "acme_crawler update", values: `{"schedule": <"0 3 * * *"|"0 3 1 1 *">}`, want: "not-judged:medium"},
	{name: "an alarm turned off", resource: "aws_cloudwatch_metric_alarm update", values: `{"actions_enabled": <true|false>}`,
		want: "logging-off:medium", says: "`actions_enabled`"},
	{name: "an alarm turned off by hand", resource: "acme_alarm update", values: `{"enabled": <true|false|true>}`,
		want: "reverts-manual-change:medium logging-off-now:high"},
	{name: "an alarm that stays off", resource: "acme_alarm no-op", values: `{"enabled": <true|false|false>}`, want: "logging-off:high"},
	{name: "a hook hears of more", resource: "acme_webhook update", values: `{"events": ["push"<|, "release">]}`},
	{name: "a full bucket deleted", resource: "acme_bucket delete", values: `{"force_destroy": true}`,
		want: "data-loss:critical destroy:high", says: "even if it is not empty"},
	{name: "a new access key", resource: "aws_iam_access_key create", values: `{"user": "a"}`, want: "secret-new:medium"},
	{name: "an owner who was removed by hand", resource: "acme_membership create", deleted: true, values: `{"role": "owner"}`,
		want: "recreate:medium access-widened:high deleted-now:medium"},
	{name: "a secret with versions replaced", resource: "aws_secretsmanager_secret delete create", want: "destroy:high", says: "all its versions"},
	{name: "a service that stays at zero", resource: "aws_ecs_service no-op", values: `{"desired_count": <4|0|0>}`, want: "stopped-now:medium"},
	{name: "the last entry of an allow-list goes", resource: "acme_gateway update", values: `{"allowed_callers": [<"a"|>]}`, want: "not-judged:medium"},
	{name: "a new service on the internet", resource: "acme_service create", values: `{"ip_address_type": "Public"}`, want: "open-to-world:medium"},
	{name: "a site loses its only password", resource: "acme_site update", values: `{"basic_auth": [<{"user": "a"}|>]}`, want: "not-judged:medium"},
	{name: "auditing created off", resource: "acme_audit_log create", values: `{"enabled": false}`, want: "starts-off:high"},
	{name: "an alarm created off", resource: "acme_alarm create", values: `{"enabled": false}`, want: "starts-off:medium"},
	{name: "a new guard with a part off", resource: "acme_audit_log create", values: `{"enabled": true, "audit_reads": false}`},
	{name: "a new queue with another account's key", resource: "aws_sqs_queue create", want: "not-judged:medium",
		values: `{"arn": "arn:aws:sqs:eu-west-1:111111111111:a", "kms_master_key_id": "arn:aws:kms:eu-west-1:222222222222:key/a"}`},
	{name: "a record renamed", resource: "acme_dns_record update", values: `{"type": "A", "name": <"www"|"ww">}`, want: "dns-change:high"},
	{name: "a timeout cut to nothing", resource: "acme_function update", values: `{"timeout": <900|1>}`, want: "not-judged:medium"},
	{name: "a login that becomes optional", resource: "acme_site update", values: `{"mfa_optional": <false|true>}`, want: "not-judged:medium"},
	{name: "a role lowered", resource: "acme_membership update", values: `{"role": <"admin"|"member">}`, want: "access-lost:medium"},
	{name: "a guard added", resource: "acme_database update", values: `{"deletion_protected": <false|true>}`},
	{name: "auditing that a refresh hides", resource: "acme_database update", values: `{"audit": <false|true>}`, want: "unprotected-now:medium"},
	{name: "a filter that a refresh hides", resource: "acme_site update", values: `{"waf": <false|true>}`, want: "unprotected-now:medium"},
	{name: "a login that a refresh hides", resource: "acme_site update", values: `{"mfa": <false|true>}`, want: "unprotected-now:medium"},
	{name: "a name deleted by hand", resource: "acme_dns_record create", deleted: true, want: "recreate:medium deleted-now:high", says: "missing from DNS now"},
	{name: "an address in a record", resource: "acme_dns_record update", values: `{"type": "A", "content": <"192.0.2.1"|"192.0.2.2">}`,
		want: "dns-change:medium", says: "points this name elsewhere"},
	{name: "a text in a record", resource: "acme_dns_record update", values: `{"type": "TXT", "content": <"a"|"b">}`,
		want: "dns-change:medium", says: "changes what this record says"},
	{name: "unfinished uploads dropped", resource: "google_storage_bucket update",
		values: `{"lifecycle_rule": [<|{"action": [{"type": "AbortIncompleteMultipartUpload"}], "condition": [{"age": 1}]}>]}`},
	{name: "an expiry loses its prefix", resource: "google_storage_bucket update", want: "expires-data:high",
		values: `{"lifecycle_rule": [{"action": [{"type": "Delete"}], "condition": [{"age": 1, "matches_prefix": [<"tmp/"|>]}]}]}`},
}
