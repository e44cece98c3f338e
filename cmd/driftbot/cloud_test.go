package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
)

func TestADefaultTagIsOneRowAndAnOutsideChangeLinksItsHistory(t *testing.T) {
	u := onGitHub(t)
	u.sync(rejudged(t, "network-merged"))
	body, _, _ := strings.Cut(u.issue().Body, "<details>")
	Equal(t, "rows about the tag", strings.Count(body, "CostCenter"), 1)
	contains(t, body, "and 18 more are reviewed", "also changes 4 of the other findings", "account `123456789012`", "console.aws.amazon.com/cloudtrail")
}

func TestCredentialsForAnotherAccountFailTheScan(t *testing.T) {
	plan := func(signedInTo string) string {
		var gone, created []string
		for i := range 4 {
			entry := fmt.Sprintf(`{"address": "aws_sns_topic.t%d", "mode": "managed", "type": "aws_sns_topic", "name": "t%[1]d", "change": `, i)
			gone = append(gone, entry+`{"actions": ["delete"], "before": {"arn": "arn:aws:sns:us-east-1:111111111111:t"}}}`)
			created = append(created, entry+`{"actions": ["create"], "after": {"name": "t"}}}`)
		}
		identity := `{"address": "data.aws_caller_identity.me", "mode": "data", "type": "aws_caller_identity", "values": {"account_id": "` + signedInTo + `"}}`
		return fmt.Sprintf(`{"format_version": "1.2", "resource_drift": [%s], "resource_changes": [%s], "prior_state": {"values": {"root_module": {"resources": [%s]}}}}`,
			strings.Join(gone, ","), strings.Join(created, ","), identity)
	}
	u := newUser(t, nil)
	u.write(map[string]string{"other.json": plan("222222222222"), "same.json": plan("111111111111")})
	contains(t, u.exits(1, "report", u.path("other.json")).stderr, "is this the right account?", "111111111111", "222222222222")
	Equal(t, "items in the right account", len(u.reportOf("report", u.path("same.json")).Items), 4)
}

func TestNotesQuoteNoValueThatIsHidden(t *testing.T) {
	policy := func(more string) string {
		return strconv.Quote(`{"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "arn:aws:iam::111111111111:root"}}` + more + `]}`)
	}
	const vendor = `, {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "111111111111"}, "Resource": "r"},` +
		`{"Effect": "Allow", "Action": "sts:TagSession", "Principal": {"Service": "a.amazonaws.com"}, "Condition": {"StringEquals": {"sts:ExternalId": "canary-external"}}}`
	plan := func(marks string) string {
		return `{"format_version": "1.2", "resource_changes": [{"address": "aws_iam_role.a", "mode": "managed", "type": "aws_iam_role", "name": "a", "change": {` + marks +
			`"actions": ["update"], "before": {"assume_role_policy": ` + policy("") + `}, "after": {"assume_role_policy": ` + policy(vendor) + `}}}]}`
	}
	u := newUser(t, nil)
	u.write(map[string]string{"plain.json": plan(""), "marked.json": plan(`"after_sensitive": {"assume_role_policy": true},`)})
	plain := u.driftbot("report", u.path("plain.json"), "--format", "json")
	contains(t, plain, "**widens access** (", "sts:TagSession")
	lacks(t, plain, "canary-")
	for _, args := range [][]string{{u.path("marked.json")}, {u.path("plain.json"), "--values", "none"}} {
		hidden := u.driftbot(append([]string{"report", "--format", "json"}, args...)...)
		contains(t, hidden, "widens access")
		lacks(t, hidden, "canary-", "sts:TagSession", "a.amazonaws.com")
	}
}

func TestASavedPlanWithoutItsCodeDoesNotVouchForAGroupsRules(t *testing.T) {
	const group = `{"id": "sg-0123abcd", "ingress": [{"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["0.0.0.0/0"]}]}`
	const plan = `{"format_version": "1.2", "configuration": {"root_module": {"resources": [{"address": "aws_security_group.a", "expressions": {}}]}}, "resource_changes": [` +
		`{"address": "aws_security_group.a", "mode": "managed", "type": "aws_security_group", "name": "a", "change": {"actions": ["no-op"], "before": ` + group + `, "after": ` + group + `}}]}`
	u := newUser(t, nil)
	u.write(map[string]string{"alone/plan.json": plan, "code/plan.json": plan, "code/main.tf": `resource "aws_security_group" "a" {}`})
	Equal(t, "beside its code", u.reportOf("report", u.path("code/plan.json")).Status, drift.Drifted)
	gaps := u.reportOf("report", u.path("alone/plan.json")).NotChecked
	Equal(t, "not checked", slices.ContainsFunc(gaps, func(gap drift.Gap) bool { return gap.What == "aws_security_group.a" }), true)
}
