package rules_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
)

// besideInline adds to a case's plan a resource that does not change, and says that the case's own block sets the attribute.
func besideInline(c planCase, attribute, otherType, other string) string {
	resourceType, _, _ := strings.Cut(c.resource, " ")
	c.plan = fmt.Sprintf(`"configuration": {"root_module": {"resources": [{"address": "%s.a", "expressions": {%q: {"constant_value": 1}}}]}},`,
		resourceType, attribute)
	return strings.TrimSuffix(c.planJSON(), "]}") + fmt.Sprintf(`, {"address": "%s.b", "type": %[1]q, "name": "b",
		"change": {"actions": ["no-op"], "before": %[2]s, "after": %[2]s}}]}`, otherType, other)
}

func groupBesideRule(added string) string {
	group := planCase{resource: "aws_security_group update", values: `{"id": "sg-1", "ingress": [<|` + added + `|>]}`}
	return besideInline(group, "ingress", "aws_security_group_rule", `{"security_group_id": "sg-1", "type": "ingress", `+sshFromOffice[1:])
}

func TestOnlyWhatARivalDeclaresIsNoOutsideChange(t *testing.T) {
	const statement = `{"Statement": [{"Effect": "Allow", "Action": "sqs:%s"}]}`
	queue := planCase{resource: "aws_sqs_queue update", values: `{"id": "q", "policy": ` + strconv.Quote(fmt.Sprintf(statement, "<A|B|A>")) + `}`}
	queuePolicy := `{"queue_url": "q", "policy": ` + strconv.Quote(fmt.Sprintf(statement, "B")) + `}`
	for name, c := range map[string]struct {
		plan   string
		cause  drift.Cause
		fights bool
	}{
		"a rule of its own":      {groupBesideRule(sshFromOffice), drift.Perpetual, true},
		"that, and one by hand":  {groupBesideRule(sshFromOffice + "," + sshFromAnywhere), drift.Outside, true},
		"a policy as a resource": {besideInline(queue, "policy", "aws_sqs_queue_policy", queuePolicy), drift.Perpetual, true},
		"another queue's policy": {besideInline(queue, "policy", "aws_sqs_queue_policy", `{"queue_url": "other"}`), drift.Outside, false},
	} {
		parsed, err := plan.Parse([]byte(c.plan))
		if err != nil {
			t.Fatal(err)
		}
		item := assess.Report(assess.Heading{}, assess.Policy{}, plan.Evidence{Plan: parsed}).Items[0]
		if item.Cause != c.cause || item.HasRule("declared-twice") != c.fights {
			t.Errorf("%s: got the cause %s and the notes %v", name, item.Cause, item.Notes)
		}
	}
}

func TestAnAttributeThatMayBeNullStartsNoFight(t *testing.T) {
	const statement = `{"Statement": [{"Effect": "Allow", "Action": "sqs:%s"}]}`
	edited := planCase{
		resource: "aws_sqs_queue_policy update", values: `{"queue_url": "q", "policy": ` + strconv.Quote(fmt.Sprintf(statement, "<A|B|A>")) + `}`,
	}
	text := besideInline(edited, "policy", "aws_sqs_queue", `{"id": "q", "policy": `+strconv.Quote(fmt.Sprintf(statement, "B"))+`}`)
	for written, c := range map[string]struct {
		expression string
		fights     bool
	}{"var.policy": {`{"references": ["var.policy"]}`, false}, "jsonencode({})": {`{}`, true}} {
		dir := t.TempDir()
		lab.WriteFiles(t, dir, map[string]string{"main.tf": "resource \"aws_sqs_queue\" \"b\" {\n  policy = " + written + "\n}\n"})
		configured := strings.Replace(text, `"aws_sqs_queue_policy.a", "expressions": {"policy": {"constant_value": 1}}`,
			`"aws_sqs_queue.b", "expressions": {"policy": `+c.expression+`}`, 1)
		notes := notesOf(t, configured, plan.Source{Whole: code.LoadTree(dir)})
		if slices.ContainsFunc(notes, func(n drift.Note) bool { return n.Rule == "declared-twice" }) != c.fights {
			t.Errorf("%s: got %v", written, notes)
		}
	}
}
