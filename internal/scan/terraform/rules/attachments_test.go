package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/scan/terraform/plan"
)

// stateOf is a plan's state. Each resource is its address, a space and its values.
func stateOf(resources ...string) string {
	var entries []string
	for _, resource := range resources {
		address, values, _ := strings.Cut(resource, " ")
		mode := "managed"
		local, isData := strings.CutPrefix(address, "data.")
		if isData {
			mode = "data"
		}
		resourceType, _, _ := strings.Cut(local, ".")
		entries = append(entries, fmt.Sprintf(`{"address": %q, "mode": %q, "type": %q, "values": %s}`, address, mode, resourceType, values))
	}
	return `"prior_state": {"values": {"root_module": {"resources": [` + strings.Join(entries, ",") + `]}}},`
}

const (
	customARN   = `"arn:aws:iam::111111111111:policy/ops"`
	allowsAll   = `{"Effect": "Allow", "Action": "*", "Resource": "*"}`
	attachesOps = `{"role": "app", "policy_arn": ` + customARN + `}`
	gainsGroup  = `{"publicly_accessible": true, "vpc_security_group_ids": ["sg-0000aaaa"<|, "sg-1111bbbb">]}`

	gainsPrivately = `{"vpc_security_group_ids": ["sg-0000aaaa"<|, "sg-1111bbbb">]}`
	sshFromPartner = `{"from_port": 22, "to_port": 22, "protocol": "tcp", "cidr_blocks": ["203.0.113.0/24"]}`
)

func customPolicy(statement string) string {
	return "aws_iam_policy.ops " + strings.Replace(withPolicy(statement), "{", `{"arn": `+customARN+", ", 1)
}

func groupWith(rule string) string {
	return stateOf(`aws_security_group.wide {"id": "sg-1111bbbb", "ingress": [` + rule + `]}`)
}

func undoneAgain(values string) string { return hazardCase{values: values}.undone().values }

func leftAlone(values string) string { return hazardCase{values: values}.left().values }

// withDeferred is a plan in which a resource's policy_data comes from a data source that is read during the apply.
func withDeferred(members string) string {
	c := planCase{
		resource: "google_storage_bucket_iam_policy update", change: `"after_unknown": {"policy_data": true},`,
		values: `{"policy_data": <"{\"bindings\": [{\"role\": \"roles/viewer\", \"members\": [\"group:a\"]}]}"|null>}`,
		plan: `"configuration": {"root_module": {"resources": [{"address": "data.google_iam_policy.a"}, {"address": "google_storage_bucket_iam_policy.a",
			"expressions": {"policy_data": {"references": ["data.google_iam_policy.a.policy_data", "data.google_iam_policy.a"]}}}]}},`,
	}
	return strings.TrimSuffix(c.planJSON(), "]}") + `, {"address": "data.google_iam_policy.a", "mode": "data", "type": "google_iam_policy",
		"change": {"actions": ["read"], "after": {"binding": [{"role": "roles/viewer", "members": [` + members + `]}]},
		"after_unknown": {"policy_data": true, "binding": [{"members": [false, ` + fmt.Sprint(strings.HasSuffix(members, "null")) + `]}]}}}]}`
}

func TestADeferredPolicyIsJudgedByItsBindings(t *testing.T) {
	for members, want := range map[string]string{
		`"group:a"`: "", `"group:a", "group:b"`: "access-widened", `"group:a", "allUsers"`: "open-to-world", `"group:a", null`: "not-judged",
	} {
		got := ""
		for _, note := range notesOf(t, withDeferred(members), plan.Source{}) {
			got += note.Rule
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}

var attachmentCases = []planCase{
	{name: "a customer's policy for everything", resource: "aws_iam_role_policy_attachment create", values: attachesOps,
		plan: stateOf(customPolicy(allowsAll)), want: "access-widened:high", says: "(`*` on `*`) through `aws_iam_policy.ops`"},
	{name: "a customer's modest policy", resource: "aws_iam_role_policy_attachment create", values: attachesOps, plan: stateOf(customPolicy(readsData))},
	{name: "a policy that the run lacks", resource: "aws_iam_role_policy_attachment create", values: attachesOps,
		want: "not-judged:medium", says: "does not show what `arn:aws:iam::111111111111:policy/ops` allows"},
	{name: "a data source's policy, attached by hand", resource: "aws_iam_role no-op", plan: stateOf("data." + customPolicy(allowsAll)),
		values: leftAlone(`{"name": "a", "managed_policy_arns": [<|` + customARN + `>]}`), want: "access-widened:high undeclared:medium"},
	{name: "a user joins a group with it", resource: "aws_iam_group_membership update", values: `{"group": "ops", "users": ["ann"<|, "eve">]}`,
		plan: stateOf(customPolicy(allowsAll), `aws_iam_group_policy_attachment.ops {"group": "ops", "policy_arn": `+customARN+`}`),
		want: "access-widened:high", says: "through `aws_iam_policy.ops`"},
	{name: "a user joins a group of administrators", resource: "aws_iam_user_group_membership create", values: `{"user": "eve", "groups": ["admins"]}`,
		want: "access-widened:high", says: "**named like an administrator's** (`admins`)"},
	{name: "a custom role that gives roles", resource: "google_project_iam_member create", values: `{"role": "projects/p/roles/ci", "member": "group:a"}`,
		plan: stateOf(`google_project_iam_custom_role.ci {"name": "projects/p/roles/ci", "permissions": ["resourcemanager.projects.setIamPolicy"]}`),
		want: "access-widened:high", says: "`resourcemanager.projects.setIamPolicy`"},
	{name: "a cluster's own role for everything", resource: "kubernetes_cluster_role_binding_v1 create", want: "access-widened:high",
		values: `{"role_ref": [{"kind": "ClusterRole", "name": "ci"}], "subject": [{"name": "a"}]}`,
		plan:   stateOf(`kubernetes_cluster_role_v1.ci {"metadata": [{"name": "ci"}], "rule": [{"resources": ["*"], "verbs": ["*"]}]}`)},
	{name: "an administrator of one bucket", resource: "google_storage_bucket_iam_member create", want: "not-judged:medium",
		values: `{"role": "roles/storage.objectAdmin", "member": "group:a"}`},

	{name: "an open group on a database", resource: "aws_db_instance update", values: gainsGroup, plan: groupWith(sshFromAnywhere),
		want: "open-to-world:high", says: "`aws_security_group.wide` admits port `22` (SSH) from `0.0.0.0/0`"},
	{name: "the same by hand", resource: "aws_db_instance update", values: undoneAgain(gainsGroup), plan: groupWith(sshFromAnywhere),
		want: "reverts-manual-change:medium closes-public-access:critical"},
	{name: "the same, and it stays", resource: "aws_db_instance no-op", values: leftAlone(gainsGroup), plan: groupWith(sshFromAnywhere),
		want: "open-to-world:critical"},
	{name: "the same after a refresh", resource: "aws_db_instance update", values: hazardCase{values: gainsGroup}.repaired().values,
		plan: groupWith(sshFromAnywhere), want: "closes-public-access:critical not-judged:medium"},
	{name: "the same with no public address", resource: "aws_db_instance update", values: undoneAgain(gainsPrivately),
		plan: groupWith(sshFromAnywhere), want: "reverts-manual-change:medium closes-public-access:high"},
	{name: "a group that is open by a rule of its own", resource: "aws_lb update", values: `{"security_groups": [<|"sg-1111bbbb">]}`,
		plan: stateOf(`aws_vpc_security_group_ingress_rule.web {"security_group_id": "sg-1111bbbb", "from_port": 443, "to_port": 443, "cidr_ipv4": "0.0.0.0/0"}`),
		want: "firewall-widened:medium not-judged:medium", says: "`aws_vpc_security_group_ingress_rule.web` admits port `443`"},
	{name: "the same, and it stays on a private database", resource: "aws_db_instance no-op", values: leftAlone(gainsPrivately),
		plan: groupWith(sshFromAnywhere), want: "open-to-world:high"},
	{name: "the same on a private database, after a refresh", resource: "aws_db_instance update", plan: groupWith(sshFromAnywhere),
		values: hazardCase{values: gainsPrivately}.repaired().values, want: "closes-public-access:high not-judged:medium"},
	{name: "a partner's group by hand", resource: "aws_db_instance update", values: undoneAgain(gainsGroup), plan: groupWith(sshFromPartner),
		want: "reverts-manual-change:medium firewall-widened-now:medium"},
	{name: "a partner's group that stays", resource: "aws_db_instance no-op", values: leftAlone(gainsGroup), plan: groupWith(sshFromPartner),
		want: "firewall-widened:medium"},
	{name: "a private group", resource: "aws_db_instance update", values: gainsGroup, plan: groupWith(sshFromOffice)},
	{name: "a hand-made group", resource: "aws_db_instance update", values: undoneAgain(gainsGroup),
		want: "reverts-manual-change:medium not-judged:medium", says: "does not show what `sg-1111bbbb` allows"},
}
