package rules_test

import (
	"slices"
	"strconv"
	"strings"
)

var policyCases = slices.Concat(languageCases, scopeCases, orderCases)

func withText(attribute, text string) string {
	return `{"` + attribute + `": ` + strconv.Quote(text) + `}`
}

func inVault(text string) string { return withText("policy", text) }

func inTailnet(text string) string { return withText("acl", text) }

func vaultPath(path, capabilities string) string {
	return `path "` + path + "\" {\n  capabilities = [" + capabilities + "]\n}\n"
}

const engineersReachWeb = `{"action": "accept", "src": ["group:eng"], "dst": ["tag:web:443"]}`

var languageCases = []planCase{
	{name: "Vault: a comment and another order", resource: "vault_policy update",
		values: inVault("<|# for the shop\n>" + vaultPath("secret/shop/*", `<"read", "list"|"list", "read",>`))},
	{name: "Vault: a comment by hand", resource: "vault_policy update", want: "reverts-manual-change:low",
		values: inVault("<|# why\n|>" + vaultPath("secret/shop/*", `"read"`))},
	{name: "Vault: the same as JSON", resource: "vault_policy update",
		values: inVault("<" + vaultPath("secret/shop", `"read"`) + `|{"path": {"secret/shop": {"capabilities": ["read"]}}}>`)},
	{name: "Vault: a capability", resource: "vault_policy update", want: "access-widened:medium", says: "(`update` on `secret/shop/*`)",
		values: inVault(vaultPath("secret/shop/*", `"read"<|, "update">`))},
	{name: "Vault: a whole mount", resource: "vault_policy update", want: "access-widened:high", says: "(`read` on `secret/data/*`)",
		values: inVault(vaultPath("secret/data/<shop/|>*", `"read"`))},
	{name: "Vault: sudo", resource: "vault_policy create", want: "access-widened:high", says: "`sudo` on `sys/audit`",
		values: inVault(vaultPath("sys/audit", `"read", "sudo"`))},
	{name: "Vault: all of sys, by hand", resource: "vault_policy update", says: "**administrator access** (`update` on `sys/*`)",
		want:   "reverts-manual-change:medium access-widened-now:high",
		values: inVault(vaultPath("secret/shop", `"read"`) + "<|" + vaultPath("sys/*", `"update"`) + "|>")},
	{name: "Vault: a denial goes", resource: "vault_policy update", want: "access-widened:high", says: "`secret/shop/pay/*`",
		values: inVault(vaultPath("secret/shop/*", `"read"`) + "<" + vaultPath("secret/shop/pay/*", `"deny"`) + "|>")},
	{name: "Vault: a closer rule that goes gives more", resource: "vault_policy update", want: "access-widened:medium", says: "`update` on `a/b/c`",
		values: inVault(vaultPath("a/b/*", `"read", "update"`) + "<" + vaultPath("a/b/c", `"read"`) + "|>")},
	{name: "Vault: a closer rule overtakes a denial", resource: "vault_policy update", want: "access-widened:high", says: "`a/b/c/pay/*`",
		values: inVault(vaultPath("a/*", `"read"`) + vaultPath("a/b/+/pay/*", `"deny"`) + "<|" + vaultPath("a/b/c/*", `"read"`) + ">")},
	{name: "Vault: a limit on parameters goes", resource: "vault_policy update", want: "not-judged:medium",
		values: inVault("path \"a/b\" {\n capabilities = [\"update\"]\n< denied_parameters = {\"*\" = []}\n|>}\n")},
	{name: "Vault: broken syntax", resource: "vault_policy update", values: inVault(`path "a" {<}|>`), want: "not-judged:medium"},
	{name: "Vault: a token in a path", resource: "vault_policy update", want: "access-widened:medium", says: "access** (`read`).",
		values: inVault(vaultPath("a/b", `"read"`) + "<|" + vaultPath("a/hvs.CAESIJx7Qm2Zr9Kd4Lw8Tn3Vb6Yp", `"read"`) + ">")},
	{name: "Vault: a sensitive policy", resource: "vault_policy update", want: "access-widened:medium", says: "access**.",
		values: inVault(vaultPath("a/b", `"read"<|, "update">`)), change: `"after_sensitive": {"policy": true},`},
	{name: "Consul: every key", resource: "consul_acl_policy update", want: "access-widened:high", says: "`key:*`",
		values: withText("rules", `key_prefix "<shop/|>" { policy = "write" }`)},
	{name: "Consul: less", resource: "consul_acl_policy update", want: "access-lost:medium",
		values: withText("rules", `service "shop" { policy = <"write"|"read"> }`)},
	{name: "Nomad: the operator", resource: "nomad_acl_policy update", want: "access-widened:high", says: "`write` and `list` on `operator`",
		values: withText("rules_hcl", `operator { policy = <"read"|"write"> }`)},

	{name: "Tailscale: comments and commas", resource: "tailscale_acl update",
		values: inTailnet(`{<"acls"|/* who may */ "ACLs">: [` + engineersReachWeb + `<|,>]}<| // end>`)},
	{name: "Tailscale: a rule becomes a grant", resource: "tailscale_acl update",
		values: inTailnet(`{<"acls": [` + engineersReachWeb + `]|"grants": [{"src": ["group:eng"], "dst": ["tag:web"], "ip": ["443"]}]>}`)},
	{name: "Tailscale: a port", resource: "tailscale_acl update", want: "access-widened:medium", says: "on `tag:web:8080` for `group:eng`",
		values: inTailnet(`{"acls": [{"action": "accept", "src": ["group:eng"], "dst": ["tag:web:443<|,8080>"]},]}`)},
	{name: "Tailscale: everything", resource: "tailscale_acl update", want: "access-widened:high", says: "on `*:*`) to `*`",
		values: inTailnet(`{"acls": [` + engineersReachWeb + `,<| {"action": "accept", "src": ["*"], "dst": ["*:*"]},>]}`)},
	{name: "Tailscale: no rules at all", resource: "tailscale_acl update", want: "access-widened:high", says: "`*:*`",
		values: inTailnet(`{<"acls": [` + engineersReachWeb + `]|>}`)},
	{name: "Tailscale: a member of a group that is root", resource: "tailscale_acl update", want: "access-widened:high",
		says: "on `root@tag:db`) to `eve@example.com`", values: inTailnet(`{"acls": [], "groups": {"group:ops": ["ann@example.com",<| "eve@example.com">]},
			"ssh": [{"action": "check", "src": ["group:ops"], "dst": ["tag:db"], "users": ["root"]}]}`)},
	{name: "Tailscale: a tag for all", resource: "tailscale_acl update", want: "access-widened:high", says: "`tag:db`",
		values: inTailnet(`{"acls": [], "tagOwners": {"tag:db": ["group:ops",<| "autogroup:member">]}}`)},
	{name: "Tailscale: a route", resource: "tailscale_acl update", want: "access-widened:medium", says: "`10.0.0.0/8` for `tag:router`",
		values: inTailnet(`{"acls": [], "autoApprovers": {"routes": {<|"10.0.0.0/8": ["tag:router"],>}}}`)},
	{name: "Tailscale: an unknown section", resource: "tailscale_acl update", want: "not-judged:medium",
		values: inTailnet(`{"acls": [],<| "nodeAttrs": [{"target": ["*"], "attr": ["funnel"]}],>}`)},
	{name: "Tailscale: a posture goes", resource: "tailscale_acl update", want: "not-judged:medium",
		values: inTailnet(`{"acls": [{"action": "accept", "src": ["group:eng"], "dst": ["tag:web:443"],< "srcPosture": ["posture:new"],|>}]}`)},
}

func inOrganization(statements string) string {
	return strings.Replace(withPolicy(statements), "policy", "content", 1)
}

func fromSubject(operator, subject string) string {
	return trusting(`{` + fromGitHub + `, "Condition": {"` + operator + `": {"token.actions.githubusercontent.com:sub": "repo:acme/app:` + subject + `"}}}`)
}

var scopeCases = []planCase{
	{name: "an organization's denial goes", resource: "aws_organizations_policy update", want: "access-widened:high", says: "`ec2:RunInstances`",
		values: inOrganization(`{"Effect": "Deny", "Action": ["s3:DeleteBucket"<, "ec2:RunInstances"|>], "Resource": "*"}`)},
	{name: "a denial gains an exception", resource: "aws_organizations_policy update", want: "access-widened:high", says: "in the case of `us-west-1`",
		values: inOrganization(`{"Effect": "Deny", "Action": "*", "Resource": "*",
			"Condition": {"StringNotEquals": {"aws:RequestedRegion": ["eu-west-1"<|, "us-west-1">]}}}`)},
	{name: "a bucket's denial goes by hand", resource: "aws_s3_bucket_policy update", want: "reverts-manual-change:medium access-widened-now:high",
		values: withPolicy(readsData + `<, {"Effect": "Deny", "Principal": "*", "Action": "s3:*"}||, {"Effect": "Deny", "Principal": "*", "Action": "s3:*"}>`)},
	{name: "a policy that only denies is deleted", resource: "aws_iam_policy delete", want: "destroy:high access-widened:high",
		values: withPolicy(`{"Effect": "Deny", "Action": "iam:*", "Resource": "*"}`)},
	{name: "an exception to Google's denial", resource: "google_iam_deny_policy update", want: "access-widened:high boundary-removed:high",
		values: `{"rules": [{"deny_rule": [{"denied_principals": ["principalSet://goog/public:all"],
			"denied_permissions": ["storage.googleapis.com/buckets.delete"], "exception_principals": [<|"principal://goog/subject/a@example.com">]}]}]}`},
	{name: "Azure's exception goes", resource: "azurerm_role_definition update", want: "access-widened:high", says: "`Microsoft.Authorization/*/Write`",
		values: `{"permissions": [{"actions": ["*"], "not_actions": [<"Microsoft.Authorization/*/Write"|>]}]}`},
	{name: "Azure's wildcard reaches data", resource: "azurerm_role_definition update", want: "access-widened:high",
		values: `{"permissions": [{"actions": ["*"], "data_actions": [<|"*">]}]}`},
	{name: "Azure's role by another ID", resource: "azurerm_role_assignment delete create", want: "destroy:medium access-widened:high",
		values: `{"principal_id": "a", <"role_definition_name": "Reader", |>"role_definition_id": "/roles/<acdd72a7|8e3af657-a8ff-443c-a75c-2fe8c4bcb635>"}`},
	{name: "an administrator's condition goes", resource: "google_project_iam_member update", want: "access-widened:high not-judged:medium",
		values: `{"role": "roles/storage.admin", "member": "group:a", "condition": [<{"expression": "resource.name == 'a'"}|>]}`},
	{name: "secrets, from one to all", resource: "aws_iam_policy update", want: "access-widened:high", says: "`secretsmanager:GetSecretValue` on `*`",
		values: withPolicy(`{"Effect": "Allow", "Action": "secretsmanager:GetSecretValue", "Resource": <"arn:aws:secretsmanager:::a"|"*">}`)},
	{name: "a listing, from one to all", resource: "aws_iam_policy update", want: "access-widened:medium",
		values: withPolicy(`{"Effect": "Allow", "Action": "sqs:ListQueueTags", "Resource": <"arn:aws:sqs:::a"|"*">}`)},
	{name: "a pull request's token", resource: "aws_iam_role update", want: "access-widened:high access-lost:medium", says: "**any pull request**",
		values: fromSubject("StringEquals", "<environment:prod|pull_request>")},
	{name: "any token of a repository", resource: "aws_iam_role update", want: "access-widened:high", says: "`repo:acme/app:*`",
		values: fromSubject("StringLike", "<ref:refs/heads/main|*>")},
	{name: "a star becomes a wildcard", resource: "aws_iam_role update", want: "access-widened:medium", values: fromSubject("String<Equals|Like>", "*")},
	{name: "another branch's token", resource: "aws_iam_role update", want: "access-widened:medium access-lost:medium",
		values: fromSubject("StringEquals", "ref:refs/heads/<master|main>")},
	{name: "a pull request's token on Azure", resource: "azurerm_federated_identity_credential update", want: "access-widened:high",
		values: `{"subject": "repo:acme/app:<environment:prod|pull_request>"}`},

	{name: "an administrator that the code lacks", resource: "aws_iam_role update", want: "access-widened-now:medium access-lost:medium",
		values: `{"managed_policy_arns": [<"arn:aws:iam::aws:policy/AdministratorAccess"|>]}`, says: "now, which its code does not"},
	{name: "a group joins an administrator's attachment", resource: "aws_iam_policy_attachment update", want: "access-widened:high",
		values: `{"policy_arn": "arn:aws:iam::aws:policy/AdministratorAccess", "roles": ["a"], "groups": [<|"b">]}`},
	{name: "every API group", resource: "kubernetes_role_v1 update", want: "access-widened:medium",
		values: `{"rule": [{"api_groups": [<"apps"|"*">], "resources": ["deployments"], "verbs": ["get"]}]}`},
	{name: "a subject from another namespace", resource: "kubernetes_role_binding_v1 update", want: "not-judged:medium",
		values: `{"role_ref": [{"name": "view"}], "subject": [{"name": "a", "namespace": <"shop"|"test">}]}`},
	{name: "a policy's audit settings", resource: "google_storage_bucket_iam_policy update", want: "not-judged:medium",
		values: withText("policy_data", `{"bindings": [{"role": "roles/viewer", "members": ["group:a"]}], "auditConfigs": [{"service": <"a"|"b">}]}`)},
}

var scopeHazards = []hazardCase{
	{"aws_iam_policy", withPolicy(readsData + `<, {"Effect": "Deny", "Action": "iam:*"}|>`), "access-widened", high, "denial"},
	{"aws_iam_role", fromSubject("StringEquals", "<environment:prod|pull_request>"), "access-widened", high, "**any pull request**"},
	{"google_compute_firewall", `{"deny": [{"protocol": "tcp", "ports": ["23"<, "22"|>]}], "source_ranges": ["0.0.0.0/0"]}`, "firewall-widened", high, "`22`"},
}

func azureRule(access, priority, ports string) string {
	return `{"direction": "Inbound", "access": "` + access + `", "priority": ` + priority +
		`, "protocol": "Tcp", "source_address_prefix": "*", "destination_port_range": "` + ports + `"}`
}

var orderCases = []planCase{
	{name: "a denial falls behind", resource: "azurerm_network_security_group update", want: "open-to-world:high firewall-change:medium", says: "`22` (SSH)",
		values: `{"security_rule": [` + azureRule("Deny", "<100|300>", "22") + "," + azureRule("Allow", "200", "*") + `]}`},
	{name: "an allowance in front of a denial", resource: "azurerm_network_security_group update", want: "open-to-world:high", says: "`22` (SSH)",
		values: `{"security_rule": [` + azureRule("Deny", "200", "22") + "," + azureRule("Allow", "300", "*") + "<|," + azureRule("Allow", "100", "22") + `>]}`},
	{name: "the world's denial goes", resource: "google_compute_firewall update", want: "firewall-widened:high", says: "**stops denying** port `22`",
		values: `{"deny": [{"protocol": "tcp", "ports": ["23"<, "22"|>]}], "source_ranges": ["0.0.0.0/0"]}`},
	{name: "egress opened", resource: "aws_security_group update", want: "firewall-widened:medium", says: "out to `0.0.0.0/0`",
		values: `{"egress": [{"protocol": "-1", "cidr_blocks": [<"10.0.0.0/8"|"0.0.0.0/0">]}]}`},
	{name: "egress for a group that exists", resource: "aws_vpc_security_group_egress_rule create", want: "firewall-widened:medium",
		values: `{"security_group_id": "sg-1", "cidr_ipv4": "0.0.0.0/0"}`},
	{name: "every port for a private range", resource: "aws_security_group update", want: "firewall-widened:medium",
		values: `{"ingress": [{"protocol": "tcp", "from_port": <22|0>, "to_port": <22|65535>, "cidr_blocks": ["10.0.0.0/8"]}]}`},
	{name: "a prefix list", resource: "aws_vpc_security_group_ingress_rule create", want: "not-judged:medium",
		values: `{"ip_protocol": "tcp", "from_port": 22, "to_port": 22, "prefix_list_id": "pl-0123abcd"}`},
	{name: "a range that is not known yet", resource: "aws_vpc_security_group_ingress_rule create", want: "not-judged:medium",
		values: `{"ip_protocol": "tcp", "from_port": 22, "to_port": 22}`, change: `"after_unknown": {"cidr_ipv4": true},`,
		plan: `"configuration": {"root_module": {"resources": [{"address": "aws_vpc_security_group_ingress_rule.a",
			"expressions": {"cidr_ipv4": {"references": ["var.a"]}}}]}},`},
	{name: "a throttle becomes an allowance", resource: "google_compute_security_policy_rule update", want: "not-judged:medium",
		values: `{"action": <"throttle"|"allow">, "match": [{"config": [{"src_ip_ranges": ["*"]}]}]}`},
	{name: "a route to the internet, of its own", resource: "aws_route create", want: "route-to-internet:high route-change:medium",
		values: `{"route_table_id": "rtb-0123abcd", "destination_cidr_block": "0.0.0.0/0", "gateway_id": "igw-0123abcd"}`},
	{name: "a route to a peer", resource: "aws_route create", want: "route-change:medium", says: "**adds** the route to `10.9.0.0/16`",
		values: `{"route_table_id": "rtb-0123abcd", "destination_cidr_block": "10.9.0.0/16", "vpc_peering_connection_id": "pcx-0123abcd"}`},
}
