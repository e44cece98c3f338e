package builtin_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/hazard"
	"driftbot/internal/lab"
)

var update = flag.Bool("update", false, "rewrite docs/reference/rules.md")

const manualIntroduction = `# Safety rules

<!-- Made from the rules by: make generate -->

A rule gives an item a note, a risk, and a checklist line where a person has to decide. An item has the highest risk of its notes.
It has no note only when its change is known to be harmless. [The catalog](catalog.md) says which types and attributes mean what,
and a repository can [add rules of its own](../configuration.md#add-a-rule-of-your-own).

Of a rule's cases, the first that fits decides. One marked *observed* is about a change that applying leaves alone,
and opens an issue from medium risk up. A rule with two names also judges outside changes, at the same risk unless a case says otherwise.
It takes the second name when applying would undo the change.
`

// The rows that judge a hazard's outside change say only this. They follow the hazard's own row.
const (
	undoneByApplying = "that was done outside"
	leftByApplying   = "that was done outside, and applying will not undo it"
)

// A rule is all the rows that share a name, in every engine.
type rule struct {
	name        string
	outsideName string
	engines     []string
	cases       []*ruleCase
}

type ruleCase struct {
	hazard.Entry
	engines []string
}

func (r *rule) add(entry hazard.Entry, engine string) {
	if !slices.Contains(r.engines, engine) {
		r.engines = append(r.engines, engine)
	}
	for _, known := range r.cases {
		if known.Entry == entry {
			known.engines = append(known.engines, engine)
			return
		}
	}
	r.cases = append(r.cases, &ruleCase{entry, []string{engine}})
}

func (r *rule) row() string {
	names := "`" + r.name + "`"
	if r.outsideName != "" {
		names += ", `" + r.outsideName + "`"
	}
	var cases []string
	for _, c := range r.cases {
		text := fmt.Sprintf("**%s**: %s", c.Risk, c.When)
		if c.Observed {
			text += " (*observed*)"
		}
		if len(r.engines) > 1 {
			text += " (" + strings.Join(c.engines, ", ") + ")"
		}
		cases = append(cases, strings.ReplaceAll(text, "|", `\|`))
	}
	return "| " + names + " | " + strings.Join(cases, "<br>") + " |\n"
}

// allRules returns each rule once, in the order of the engines' tables. An engine goes by the name of its first tool.
func allRules() []*rule {
	var rules []*rule
	byName := map[string]*rule{}
	for _, engine := range builtin.Engines() {
		first := firstNames(engine.Rules)
		for _, entry := range engine.Rules {
			name := cmp.Or(first[entry.Name], entry.Name)
			if byName[name] == nil {
				byName[name] = &rule{name: name}
				rules = append(rules, byName[name])
			}
			if name != entry.Name {
				byName[name].outsideName = entry.Name
			}
			if entry.When != undoneByApplying && entry.When != leftByApplying { // the introduction covers those
				byName[name].add(entry, string(engine.Tools[0].Wording.Name))
			}
		}
	}
	return rules
}

// firstNames maps the second name of each rule that has two to its first.
func firstNames(entries []hazard.Entry) map[string]string {
	first := map[string]string{}
	second := ""
	for _, entry := range entries {
		if entry.When == leftByApplying {
			first[second] = entry.Name
		} else if strings.HasPrefix(string(entry.When), undoneByApplying) {
			second = entry.Name
		}
	}
	return first
}

func manual() string {
	const header = "\n\n| Rule | Risk, and when it fires |\n|---|---|\n"
	own := map[string]string{}
	shared := ""
	for _, r := range allRules() {
		if len(r.engines) == 1 {
			own[r.engines[0]] += r.row()
		} else {
			shared += r.row()
		}
	}
	text := manualIntroduction + "\n## In several engines\n\nOpenTofu stands for Terraform and Terragrunt too." + header + shared
	for _, engine := range builtin.Engines() {
		text += "\n## " + string(engine.Title()) + header + own[string(engine.Tools[0].Wording.Name)]
	}
	return text
}

func TestTheManualListsEveryRule(t *testing.T) {
	path := filepath.Join(lab.Root(), "docs", "reference", "rules.md")
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != manual() {
		t.Error("docs/reference/rules.md is stale; run `make generate`")
	}
}

func TestTheManualNamesEachRuleOnce(t *testing.T) {
	text := manual()
	for _, engine := range builtin.Engines() {
		for _, entry := range engine.Rules {
			if count := strings.Count(text, "`"+entry.Name+"`"); count != 1 {
				t.Errorf("%s stands %d times", entry.Name, count)
			}
		}
	}
}
