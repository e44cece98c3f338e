package rules_test

const (
	sshFromAnywhere = `{"from_port": 22, "to_port": 22, "protocol": "tcp", "cidr_blocks": ["0.0.0.0/0"]}`
	sshFromOffice   = `{"from_port": 22, "to_port": 22, "protocol": "tcp", "cidr_blocks": ["10.0.0.0/8"]}`
	// declaresNoRules is a security group whose rules are resources of their own.
	declaresNoRules = `"configuration": {"root_module": {"resources": [{"address": "aws_security_group.a", "expressions": {}}]}},`
)

var exposureCases = []planCase{
	{name: "SSH for everyone", resource: "aws_security_group update", values: `{"ingress": [<|` + sshFromAnywhere + `>]}`, want: "open-to-world:high", says: ": port `22` (SSH) from `0.0.0.0/0`."},
	{name: "SSH for the office", resource: "aws_security_group update", values: `{"ingress": [<|` + sshFromOffice + `>]}`},
	{name: "HTTPS for everyone", resource: "aws_vpc_security_group_ingress_rule create", values: `{"from_port": 443, "to_port": 443, "cidr_ipv6": "::/0"}`, want: "open-to-world:medium"},
	{name: "a range between the web ports", resource: "aws_vpc_security_group_ingress_rule create", values: `{"from_port": 80, "to_port": 443, "cidr_ipv4": "0.0.0.0/0"}`, want: "open-to-world:high"},
	{name: "an open rule's new port", resource: "aws_security_group update", want: "open-to-world:high firewall-change:medium",
		values: `{"ingress": [{"from_port": <443|22>, "to_port": <443|22>, "cidr_blocks": ["0.0.0.0/0"]}]}`},
	{name: "an open rule's description, beside a rule that goes", resource: "aws_security_group update", want: "firewall-change:medium",
		values: `{"ingress": [<` + sshFromOffice + `,|> {"from_port": 25, "to_port": 25, "protocol": "tcp", "cidr_blocks": ["0.0.0.0/0"], "description": <"a"|"b">}]}`},
	{name: "egress as a block", resource: "aws_security_group create", values: `{"egress": [` + sshFromAnywhere + `]}`},
	{name: "egress as a type", resource: "aws_security_group_rule create", values: `{"type": "egress", "cidr_blocks": ["0.0.0.0/0"]}`},
	{name: "egress as a resource", resource: "aws_vpc_security_group_egress_rule create", values: `{"cidr_ipv4": "0.0.0.0/0"}`},
	{name: "a route", resource: "aws_route_table create", values: `{"route": [{"cidr_block": "0.0.0.0/0"}]}`},
	{name: "a tunnel", resource: "aws_vpn_connection create", values: `{"local_ipv4_network_cidr": "0.0.0.0/0"}`},
	{name: "a tag", resource: "aws_security_group update", values: `{"tags": {"source": <"a"|"0.0.0.0/0">}}`},
	{name: "a security group's name", resource: "aws_security_group create delete", values: `{"name": <"a"|"b">}`, want: "destroy:medium"},

	{name: "a Google firewall opened", resource: "google_compute_firewall update", want: "open-to-world:high",
		values: `{"direction": "INGRESS", "allow": [{"ports": ["22"]}], "deny": [], "source_ranges": [<"10.0.0.0/8"|"0.0.0.0/0">]}`},
	{name: "an open Google firewall's new port", resource: "google_compute_firewall update", want: "open-to-world:high",
		values: `{"allow": [{"protocol": "tcp", "ports": ["443"<|, "3389">]}], "source_ranges": ["0.0.0.0/0"]}`},
	{name: "a Google firewall that denies", resource: "google_compute_firewall create", values: `{"deny": [{"protocol": "all"}], "source_ranges": ["0.0.0.0/0"]}`},
	{name: "a policy rule that denies", resource: "google_compute_firewall_policy_rule create", values: `{"action": "deny", "match": [{"src_ip_ranges": ["0.0.0.0/0"]}]}`},
	{name: "a database's networks", resource: "google_sql_database_instance update", want: "open-to-world:high",
		values: `{"settings": [{"ip_configuration": [{"authorized_networks": [<|{"value": "0.0.0.0/0"}>]}]}]}`},
	{name: "a bucket for all users", resource: "google_storage_bucket_iam_member create", values: `{"member": "allUsers"}`, want: "open-to-world:high"},

	{name: "RDP on Azure", resource: "azurerm_network_security_rule create", want: "open-to-world:high",
		values: `{"direction": "Inbound", "access": "Allow", "source_address_prefix": "*", "destination_port_range": "3389"}`},
	{name: "an Azure denial turned round", resource: "azurerm_network_security_rule update", want: "open-to-world:high",
		values: `{"direction": "Inbound", "access": <"Deny"|"Allow">, "source_address_prefix": "Internet", "destination_port_range": "*"}`},
	{name: "an Azure denial added", resource: "azurerm_network_security_group update", want: "firewall-change:medium",
		values: `{"security_rule": [<|{"direction": "Inbound", "access": "Deny", "source_address_prefix": "*"}>]}`},
	{name: "outbound on Azure", resource: "azurerm_network_security_rule create", values: `{"direction": "Outbound", "access": "Allow", "source_address_prefix": "*"}`},
	{name: "an account's network rules lifted", resource: "azurerm_storage_account update", values: `{"network_rules": [{"default_action": <"Deny"|"Allow">}]}`, want: "open-to-world:high"},
	{name: "a new account's defaults", resource: "azurerm_storage_account create", values: `{"public_network_access_enabled": true, "allow_nested_items_to_be_public": true}`},

	{name: "a public database", resource: "aws_db_instance update", values: `{"publicly_accessible": <false|true>}`, want: "open-to-world:high"},
	{name: "a public access block deleted", resource: "aws_s3_bucket_public_access_block delete", want: "destroy:medium open-to-world:high"},
	{name: "a public access block made", resource: "aws_s3_bucket_public_access_block create", values: `{"block_public_acls": true}`},
	{name: "a policy for everyone", resource: "aws_s3_bucket_policy create", values: withPolicy(`{"Effect": "Allow", "Principal": {"AWS": "*"}, "Action": "s3:GetObject"}`), want: "open-to-world:high"},
	{name: "a policy that denies everyone", resource: "aws_s3_bucket_policy create", values: withPolicy(`{"Effect": "Deny", "Principal": "*", "Action": "s3:*", "Resource": "*"}`)},
	{name: "a policy that loses its condition", resource: "aws_sqs_queue update", want: "open-to-world:high",
		values: withPolicy(`{"Effect": "Allow", "Principal": "*"<, "Condition": {"ArnEquals": {"aws:SourceArn": "a"}}|>}`)},
	{name: "an endpoint's default policy", resource: "aws_vpc_endpoint create", values: withPolicy(`{"Effect": "Allow", "Principal": "*", "Action": "*"}`)},

	{name: "a service exposed", resource: "kubernetes_service_v1 update", values: `{"spec": [{"type": <"ClusterIP"|"LoadBalancer">}]}`, want: "open-to-world:high"},
	{name: "a service exposed inside", resource: "kubernetes_service_v1 update",
		values: `{"metadata": [{"annotations": {"networking.gke.io/load-balancer-type": "Internal"}}], "spec": [{"type": <"ClusterIP"|"LoadBalancer">}]}`, want: "not-judged:medium"},
	{name: "a network policy opened outside", resource: "kubernetes_network_policy_v1 update", want: "reverts-manual-change:medium network-policy:high", says: "opened to `0.0.0.0/0` outside",
		values: `{"spec": [{"ingress": [{"from": [{"ip_block": [{"cidr": "10.0.0.0/8"}]}<|, {"ip_block": [{"cidr": "0.0.0.0/0"}]}|>]}]}]}`},
	{name: "a network policy's empty rule", resource: "kubernetes_network_policy_v1 update", values: `{"spec": [{"ingress": [<|{"from": [], "ports": []}>]}]}`, want: "network-policy:medium open-to-world:high"},
	{name: "a network policy's egress", resource: "kubernetes_manifest create", want: "network-policy:medium",
		values: `{"manifest": {"kind": "NetworkPolicy", "spec": {"egress": [{"to": [{"ipBlock": {"cidr": "0.0.0.0/0"}}]}]}}}`},
	{name: "a network policy's label", resource: "kubernetes_network_policy_v1 update", values: `{"metadata": [{"labels": {"a": <"b"|"c">}}]}`},

	{name: "opened outside, and closed by applying", resource: "aws_security_group update", values: `{"ingress": [<|` + sshFromAnywhere + `|>]}`,
		want: "reverts-manual-change:medium closes-public-access:critical"},
	{name: "opened outside, where no plan closes it", resource: "aws_security_group no-op", plan: declaresNoRules, want: "open-to-world:critical undeclared:medium", says: "will not undo",
		values: `{"id": "sg-1", "ingress": [<|` + sshFromAnywhere + `|` + sshFromAnywhere + `>]}`},
	{name: "opened by a rule of its own", resource: "aws_security_group no-op", values: `{"id": "sg-1", "ingress": [<|` + sshFromAnywhere + `|` + sshFromAnywhere + `>]}`,
		plan: declaresNoRules + `"prior_state": {"values": {"root_module": {"resources": [{"address": "aws_vpc_security_group_ingress_rule.a",
			"mode": "managed", "type": "aws_vpc_security_group_ingress_rule", "values": {"security_group_id": "sg-1", "ip_protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_ipv4": "0.0.0.0/0"}}]}}},`},
}

const readsData = `{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::data/*"}`

var grantCases = []planCase{
	{name: "one action becomes a list with a wildcard", resource: "aws_iam_policy update", want: "access-widened:high",
		values: withPolicy(`{"Effect": "Allow", "Action": <"s3:GetObject"|["s3:GetObject", "ec2:*"]>, "Resource": "*"}`)},
	{name: "one action becomes a list of itself", resource: "aws_iam_policy update", values: withPolicy(`{"Effect": "Allow", "Action": <"s3:*"|["s3:*"]>, "Resource": "*"}`)},
	{name: "actions in another order", resource: "aws_iam_policy update", values: withPolicy(`{"Effect": "Allow", "Action": [<"a:B", "c:D"|"c:D", "a:B">]}`)},
	{name: "all of a service on one bucket", resource: "aws_iam_role_policy create", values: withPolicy(`{"Effect": "Allow", "Action": "s3:*", "Resource": "arn:aws:s3:::data"}`)},
	{name: "all of a service on everything", resource: "aws_iam_role_policy update", values: withPolicy(`{"Effect": "Allow", "Action": "s3:*", "Resource": <"arn:aws:s3:::data"|"*">}`), want: "access-widened:high"},
	{name: "a new statement with a condition", resource: "aws_iam_policy update", want: "access-widened:medium",
		values: withPolicy(readsData + `<|, {"Effect": "Allow", "Action": "sqs:SendMessage", "Condition": {"Bool": {"aws:SecureTransport": "true"}}}>`)},
	{name: "a new denial", resource: "aws_s3_bucket_policy update", want: "access-lost:medium",
		values: withPolicy(readsData + `<|, {"Effect": "Deny", "Principal": {"AWS": "*"}, "Action": "*", "Condition": {"Bool": {"aws:SecureTransport": "false"}}}>`)},
	{name: "a denial removed", resource: "aws_iam_policy update", values: withPolicy(readsData + `<, {"Effect": "Deny", "Action": "s3:DeleteBucket"}|>`), want: "access-widened:medium"},
	{name: "a statement's name", resource: "aws_iam_policy update", values: withPolicy(`{<|"Sid": "Read", >"Effect": "Allow", "Action": "*"}`)},
	{name: "a new key's default policy", resource: "aws_kms_key create", values: withPolicy(`{"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::111111111111:root"}, "Action": "kms:*", "Resource": "*"}`)},
	{name: "an administrator attached", resource: "aws_iam_role_policy_attachment create", values: `{"policy_arn": "arn:aws:iam::aws:policy/AdministratorAccess"}`, want: "access-widened:high"},
	{name: "a tag that says Owner", resource: "aws_iam_role update", values: `{"tags": {"contact": <"a"|"Owner">}}`},
	{name: "a tag that a condition may read", resource: "aws_iam_role update", values: `{"tags": {"role": <"a"|"Owner">}}`,
		want: "not-judged:medium"},
	{name: "a project's owner", resource: "google_project_iam_member create", values: `{"role": "roles/owner"}`, want: "access-widened:high"},
	{name: "a project's viewer", resource: "google_project_iam_member create", values: `{"role": "roles/viewer"}`},
	{name: "a project's whole policy", resource: "google_project_iam_policy create", want: "access-lost:high"},
	{name: "a member lost", resource: "google_project_iam_binding update", values: `{"role": "roles/viewer", "members": ["user:a"<, "user:b"|>]}`, want: "access-lost:medium"},
	{name: "a contributor", resource: "azurerm_role_assignment create", values: `{"role_definition_name": "Contributor"}`, want: "access-widened:high"},
	{name: "an assignment deleted", resource: "azurerm_role_assignment delete", want: "destroy:medium access-lost:high"},
	{name: "a cluster's administrator", resource: "kubernetes_cluster_role_binding_v1 create", values: `{"role_ref": [{"name": "cluster-admin"}]}`, want: "access-widened:high"},
	{name: "a role's new verb", resource: "kubernetes_role_v1 update", values: `{"rule": [{"verbs": ["get"<|, "delete">]}]}`, want: "access-widened:medium"},
}
