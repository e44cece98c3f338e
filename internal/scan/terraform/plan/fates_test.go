package plan_test

import (
	"fmt"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/terraform/plan"
)

// planOf is the plan for one resource, whose values are JSON or null.
func planOf(t *testing.T, kind, stored, live, wanted string, followed []drift.Followed) drift.Report {
	entry := func(before, after string) string {
		action := "update"
		switch {
		case before == after:
			action = "no-op"
		case before == "null":
			action = "create"
		case after == "null":
			action = "delete"
		}
		if before == "null" && after == "null" {
			return ""
		}
		return fmt.Sprintf(`{"address": "%s.it", "mode": "managed", "type": %[1]q, "name": "it", "change": {"actions": [%q], "before": %s, "after": %s}}`,
			kind, action, before, after)
	}
	outside := ""
	if stored != live {
		outside = entry(stored, live)
	}
	parsed, err := plan.Parse(fmt.Appendf(nil, `{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {},
		"resource_drift": [%s], "resource_changes": [%s]}`, outside, entry(live, wanted)))
	if err != nil {
		t.Fatal(err)
	}
	return assess.Report(assess.Heading{ToolName: "OpenTofu"}, assess.Policy{Followed: followed}, plan.Evidence{Plan: parsed}).Report
}

func TestAScanTellsUndoneFromAdopted(t *testing.T) {
	const (
		allow   = `{"rule_no": 100, "action": "allow", "protocol": "-1", "cidr_block": "0.0.0.0/0"}`
		deny    = `{"rule_no": 10, "action": "deny", "protocol": "-1", "cidr_block": "198.51.100.0/24"}`
		another = `{"rule_no": 20, "action": "deny", "protocol": "-1", "cidr_block": "203.0.113.0/24"}`
		web     = `{"from_port": 443, "to_port": 443, "protocol": "tcp", "cidr_blocks": ["0.0.0.0/0"]}`
		openSSH = `{"from_port": 22, "to_port": 22, "protocol": "tcp", "cidr_blocks": ["0.0.0.0/0", "10.0.0.0/8"]}`
		ownSSH  = `{"from_port": 22, "to_port": 22, "protocol": "tcp", "cidr_blocks": ["10.0.0.0/8"]}`

		live, gone, unknown = "[true]", "[false]", "[]"
	)
	rules := func(list string) string { return `{"ingress": [` + list + `], "tags": {"Name": "edge"}}` }
	tagged := func(list string) string {
		return `{"ingress": [` + list + `], "tags": {"Name": "edge", "Team": "net"}}`
	}
	for name, c := range map[string]struct {
		kind, code, byHand string
		later              map[string]string
	}{
		"a block": {"aws_network_acl", rules(allow), rules(deny + "," + allow), map[string]string{
			tagged(allow): gone, tagged(another + "," + allow): gone, rules(allow + "," + deny): live, tagged(another + "," + allow + "," + deny): live,
			"null": unknown,
		}},
		"a rule taken out": {"aws_security_group", rules(web + "," + openSSH), rules(web), map[string]string{
			tagged(openSSH + "," + web): gone, tagged(web): live,
		}},
		"a rule narrowed": {"aws_security_group", rules(web + "," + openSSH), rules(web + "," + ownSSH), map[string]string{
			tagged(openSSH + "," + web): gone, tagged(ownSSH + "," + web): live,
		}},
		"a scale-up": {"aws_ecs_service", `{"desired_count": 2}`, `{"desired_count": 9}`, map[string]string{
			`{"desired_count": 2}`: gone, `{"desired_count": 3}`: gone, `{"desired_count": 9}`: live,
		}},
		"a hidden value": {"aws_db_instance", `{"password": "CANARY-a"}`, `{"password": "CANARY-b"}`, map[string]string{
			`{"password": "CANARY-a"}`: unknown, `{"password": "CANARY-b"}`: unknown,
		}},
		"a deletion": {"aws_route", `{"id": "a"}`, "null", map[string]string{`{"id": "b"}`: gone, "null": live}},
	} {
		t.Run(name, func(t *testing.T) {
			followed := drift.ToFollow(planOf(t, c.kind, c.code, c.byHand, c.code, nil).Items)
			assertEqual(t, "followed", len(followed), 1)
			for now, want := range c.later {
				var got []bool
				for _, fate := range planOf(t, c.kind, now, now, now, followed).Fates {
					got = append(got, fate.Live)
				}
				assertEqual(t, now, fmt.Sprint(got), want)
			}
		})
	}
}

func TestAnEditedIssueCannotAskAboutASecret(t *testing.T) {
	const now = `{"password": "CANARY-a"}`
	for _, guess := range []string{"CANARY-a", "CANARY-b"} {
		for _, kind := range []drift.ChangeKind{drift.Modified, drift.Removed, drift.Added} {
			asked := drift.Followed{Address: "aws_db_instance.it", Changes: []drift.Change{{Path: "password", Kind: kind, Before: guess, After: guess}}}
			assertEqual(t, "fates", planOf(t, "aws_db_instance", now, now, now, []drift.Followed{asked}).Fates, nil)
		}
	}
}
