package inventory

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"driftbot/internal/config"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/provider"
	"driftbot/internal/scan/terraform/relay"
)

// The searches themselves run the real provider, in cmd/driftbot/inventory_test.go.

func parsed[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestWhoseAnObjectIs(t *testing.T) {
	cloud := cloudOf("aws")
	s := &search{Account: &Account{cloud: cloud}, order: engine.SearchOrder{
		StatesReadFrom: time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC),
		Elsewhere:      config.OwnedElsewhere{Tags: map[string][]string{"ManagedBy": {"team-*"}}, Names: []string{"sandbox-*"}},
	}}
	for _, c := range []struct {
		resourceType, values string
		want                 standing
	}{
		{"aws_iam_role", `{"name": "debug", "path": "/", "create_date": "2026-04-30T00:00:00Z"}`, inNoCode},
		{"aws_iam_role", `{"name": "debug", "create_date": "2026-05-01T00:00:01Z"}`, tooNew},
		{"aws_iam_role", `{"name": "AWSServiceRoleForECS", "path": "/aws-service-role/ecs.amazonaws.com/"}`, someoneElses},
		{"aws_iam_role", `{"name": "AWSServiceRoleForECS", "path": "/"}`, inNoCode},
		{"aws_iam_role", `{"name": "OrganizationAccountAccessRole", "assume_role_policy": "{\"Principal\":{\"AWS\":\"arn:aws:iam::1:root\"},\"Resource\":\"*\"}"}`, someoneElses},
		{"aws_iam_role", `{"name": "OrganizationAccountAccessRole", "assume_role_policy": "{\"Principal\":{\"AWS\":[\"a\",\"*\"]}}"}`, inNoCode},
		{"aws_iam_role", `{"name": "sandbox-7"}`, someoneElses},
		{"aws_instance", `{"id": "i-1", "tags": {"Name": "sandbox-7"}}`, someoneElses},
		{"aws_instance", `{"id": "i-1", "tags": {"ManagedBy": "team-data"}}`, someoneElses},
		{"aws_instance", `{"id": "i-1", "tags": {"ManagedBy": "terraform"}}`, inNoCode},
		{"aws_instance", `{"id": "i-1", "tags_all": {"aws:cloudformation:stack-name": "app"}}`, someoneElses},
		{"aws_subnet", `{"id": "subnet-1", "tags": {"kubernetes.io/cluster/shop": "shared"}}`, inNoCode},
		{"aws_autoscaling_group", `{"name": "a", "tag": [{"key": "kubernetes.io/cluster/shop", "value": "owned"}]}`, someoneElses},
	} {
		e := &entry{kind: cloud.KindOf(c.resourceType), values: parsed[provider.Values](t, c.values)}
		if s.place(e, nil); e.standing != c.want {
			t.Errorf("%s %s stands as %d, want %d", c.resourceType, c.values, e.standing, c.want)
		}
	}
}

func TestWhatAStateAccountsFor(t *testing.T) {
	shown := parsed[plan.Plan](t, `{
		"resource_drift": [{"address": "aws_iam_group_membership.all", "mode": "managed", "type": "aws_iam_group_membership",
			"change": {"before": {"group": "dev", "users": ["ann"]}}}],
		"prior_state": {"values": {"root_module": {"resources": [
			{"address": "aws_iam_group_membership.all", "mode": "managed", "type": "aws_iam_group_membership", "values": {"group": "dev", "users": ["ann", "eve"]}},
			{"address": "aws_db_instance.db", "mode": "managed", "type": "aws_db_instance", "values": {"identifier": "db", "arn": "arn:aws:rds:eu-west-1:111111111111:db:db"}},
			{"address": "data.aws_iam_user.read", "mode": "data", "type": "aws_iam_user", "values": {"name": "read"}}]}}}}`)
	held := newHoldings()
	held.add("app", Stack{Plan: &shown})
	for object, want := range map[string]bool{
		"aws_db_instance db 111111111111 eu-west-1":                    true,
		"aws_db_instance db 222222222222 eu-west-1":                    false,
		"aws_db_instance db 111111111111 us-east-1":                    false,
		"aws_iam_user read 111111111111 eu-west-1":                     false,
		"aws_iam_user_group_membership dev/ann 111111111111 eu-west-1": true,
		// Only a refresh shows this one, and a shard that reads the state alone has to agree.
		"aws_iam_user_group_membership dev/eve 111111111111 eu-west-1": false,
	} {
		words := strings.Fields(object)
		key := strings.ReplaceAll(words[1], "/", keySeparator)
		if got := held.claimOn(cloudOf("aws").KindOf(words[0]), key, words[2], words[3]) != nil; got != want {
			t.Errorf("%s is in code: %v, want %v", object, got, want)
		}
	}
}

func TestARuleThatIsInCodeIsNotHeldAgainstItsGroup(t *testing.T) {
	shown := parsed[plan.Plan](t, `{"prior_state": {"values": {"root_module": {"resources": [
		{"address": "a.ssh", "mode": "managed", "type": "aws_vpc_security_group_ingress_rule",
			"values": {"security_group_id": "sg-1", "ip_protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_ipv4": "0.0.0.0/0"}},
		{"address": "a.out", "mode": "managed", "type": "aws_security_group_rule",
			"values": {"type": "egress", "security_group_id": "sg-1", "protocol": "-1", "from_port": 0, "to_port": 0, "cidr_blocks": ["0.0.0.0/0"]}}]}}}}`)
	held := newHoldings()
	held.add("app", Stack{Plan: &shown})
	group := &entry{kind: cloudOf("aws").KindOf("aws_security_group"), key: "sg-1", values: parsed[provider.Values](t, `{"ingress": [
		{"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["0.0.0.0/0", "203.0.113.0/24"]},
		{"protocol": "-1", "from_port": 0, "to_port": 0, "cidr_blocks": ["0.0.0.0/0"]}]}`)}
	if got := strings.Join(textsAt(held.withoutDeclaredRules(group), "ingress.cidr_blocks"), " "); got != "203.0.113.0/24 0.0.0.0/0" {
		t.Errorf("it still admits %s", got)
	}
}

func TestAWeightedRecordIsNamedWithItsSet(t *testing.T) {
	kind := cloudOf("aws").KindOf("aws_route53_record")
	for set, want := range map[string]string{"green": "Z1_w.example.test_A_green", "": "Z1_w.example.test_A"} {
		e := &entry{kind: kind, values: provider.Values{"zone_id": "Z1", "fqdn": "w.example.test", "type": "A", "set_identifier": set}}
		command := fill(kind.Delete[0], e.values, asItIs)[0]
		if e.importID() != want || strings.Contains(command, "--arg set green") != (set != "") {
			t.Errorf("the set %q is imported as %s, and deleted by %s", set, e.importID(), command)
		}
	}
}

func TestAProviderWithItsOwnEndpointsAsksNoOtherService(t *testing.T) {
	for _, c := range []struct {
		settings, variable string
		want               bool
	}{
		{`{"endpoints": [{"iam": ""}]}`, "", true},
		{`{"endpoints": [{"iam": "http://localhost:4566"}]}`, "", true},
		{`{"endpoints": [{"s3": "http://localhost:4566"}]}`, "", false},
		{`{"endpoints": [{"s3": "http://localhost:4566"}]}`, "AWS_ENDPOINT_URL=http://localhost:4566", true},
	} {
		access := Access{Settings: parsed[provider.Values](t, c.settings), Setup: relay.Setup{Caller: relay.Caller{Env: []string{c.variable}}}}
		if got := access.reaches(cloudOf("aws"), "iam"); got != c.want {
			t.Errorf("%s with %q reaches IAM: %v, want %v", c.settings, c.variable, got, c.want)
		}
	}
}
