package rules_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/rules"
)

// A planCase is one resource in a plan, and the rules that fire on it.
type planCase struct {
	name string
	// resource is its type and its actions.
	resource string
	// values is its JSON, in which <a|b> is a before applying and b after, and <s|a|b> also says what the state recorded.
	values string
	// want lists each rule with its risk, and says is part of a note's text.
	want, says string

	// deleted means that it was deleted outside.
	deleted bool
	// These add fields to its entry, to its change, and to the plan.
	entry, change, plan string
	// block is the inside of its block in the code.
	block string
}

var alternatives = regexp.MustCompile(`<([^<>]*)>`)

// view returns the values as recorded (0), as they are (1) or as they will be (2).
func (c planCase) view(n int) string {
	return alternatives.ReplaceAllStringFunc(cmp.Or(c.values, "{}"), func(found string) string {
		choices := strings.Split(found[1:len(found)-1], "|")
		return choices[max(0, n+len(choices)-3)]
	})
}

func (c planCase) planJSON() string {
	resourceType, actions, _ := strings.Cut(c.resource, " ")
	entry := func(actions, before, after, extra, changeExtra string) string {
		return fmt.Sprintf(`{%s"address": "%s.a", "mode": "managed", "type": %[2]q, "name": "a", "change": {%s"actions": ["%s"], "before": %s, "after": %s}}`,
			extra, resourceType, changeExtra, strings.ReplaceAll(actions, " ", `", "`), before, after)
	}
	before, after, drifted := c.view(1), c.view(2), entry("update", c.view(0), c.view(1), "", "")
	switch actions {
	case "create":
		before, drifted = "null", ""
	case "delete", "forget":
		after = "null"
	}
	if c.deleted {
		drifted = entry("delete", c.view(0), "null", "", "")
	}
	return fmt.Sprintf(`{%s"format_version": "1.2", "resource_drift": [%s], "resource_changes": [%s]}`, c.plan, drifted, entry(actions, before, after, c.entry, c.change))
}

func notesOf(t *testing.T, planJSON string, source plan.Source) []drift.Note {
	t.Helper()
	parsed, err := plan.Parse([]byte(planJSON))
	if err != nil {
		t.Fatalf("%v\n%s", err, planJSON)
	}
	var notes []drift.Note
	report := assess.Report(assess.Heading{ToolName: "OpenTofu"}, assess.Policy{}, plan.Evidence{Plan: parsed, Source: source})
	for _, item := range slices.Concat(report.Items, report.Observed) {
		notes = append(notes, item.Notes...)
	}
	return notes
}

func (c planCase) notes(t *testing.T) []drift.Note {
	var source plan.Source
	if c.block != "" {
		dir := t.TempDir()
		lab.WriteFiles(t, dir, map[string]string{"main.tf": fmt.Sprintf("resource %q \"a\" {\n%s\n}\n", strings.Fields(c.resource)[0], c.block)})
		source.Tree = code.LoadTree(dir)
	}
	return notesOf(t, c.planJSON(), source)
}

// withPolicy is a resource whose policy has these statements.
func withPolicy(statements string) string {
	return `{"policy": ` + strconv.Quote(`{"Version": "2012-10-17", "Statement": [`+statements+`]}`) + `}`
}

func planCases() []planCase {
	return slices.Concat(lifecycleCases, secretCases, exposureCases, grantCases, serviceCases, cloudCases, wordCases, policyCases, attachmentCases)
}

func TestPlanRules(t *testing.T) {
	for _, c := range planCases() {
		t.Run(c.name, func(t *testing.T) {
			var fired []string
			var text string
			for _, note := range c.notes(t) {
				fired, text = append(fired, note.Rule+":"+string(note.Risk)), text+string(note.Text)+"\n"
			}
			if got := strings.Join(fired, " "); got != c.want || !strings.Contains(text, c.says) {
				t.Errorf("got %q, want %q saying %q\n%s", got, c.want, c.says, text)
			}
		})
	}
}

const renamed = `{"format_version": "1.2", "resource_changes": [
  {"address": "aws_s3_bucket.old", "type": "aws_s3_bucket", "name": "old", "change": {"actions": ["delete"], "before": {"bucket": "logs", "id": "logs"}}},
  {"address": "aws_s3_bucket.other", "type": "aws_s3_bucket", "name": "other", "change": {"actions": ["create"], "after": {"bucket": "x"}, "after_unknown": {"id": true}}},
  {"address": "aws_s3_bucket.new", "type": "aws_s3_bucket", "name": "new", "change": {"actions": ["create"], "after": {"bucket": "logs"}, "after_unknown": {"id": true}}}]}`

func TestARenameOffersItsMovedBlock(t *testing.T) {
	var snippets []string
	for _, note := range notesOf(t, renamed, plan.Source{}) {
		if note.Rule == "possible-rename" {
			snippets = append(snippets, note.Snippet)
		}
	}
	const want = "moved {\n  from = aws_s3_bucket.old\n  to   = aws_s3_bucket.new\n}"
	if !slices.Equal(snippets, []string{want, want}) {
		t.Errorf("got %q", snippets)
	}
}

func TestEveryVariantOfAPlanRuleHasACase(t *testing.T) {
	notes := slices.Concat(notesOf(t, renamed, plan.Source{}), clusterNotes(t), notesOf(t, groupBesideRule(sshFromOffice), plan.Source{}))
	for _, c := range planCases() {
		notes = append(notes, c.notes(t)...)
	}
	for _, c := range hazardCases {
		notes = slices.Concat(notes, c.inCode().notes(t), c.undone().notes(t), c.left().notes(t), c.repaired().notes(t))
	}
	for _, rule := range rules.All {
		wording := regexp.MustCompile("^" + strings.NewReplacer(`\{tool\}`, "OpenTofu", `\{detail\}`, ".*", `\{fate\}`, ".*").Replace(regexp.QuoteMeta(string(rule.Text))) + "$")
		isFired := slices.ContainsFunc(notes, func(n drift.Note) bool {
			return n.Rule == rule.Name && n.Risk == rule.Risk && wording.MatchString(string(n.Text))
		})
		if !isFired && rule.When != "" {
			t.Errorf("no case fires %s for when %s", rule.Name, rule.When)
		}
	}
}
