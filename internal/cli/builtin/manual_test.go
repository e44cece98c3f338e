package builtin_test

import (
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

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const manualIntroduction = `# Safety rules

<!-- Generated from the rules by: go test ./internal/cli/builtin -update -->

A rule gives an item a note that names what is wrong now or what applying would do, a risk, and a checklist line where a person has to decide.
An item's risk is the highest of its notes'. An item that no rule matches is low risk and has no note. Rows with the same
name are variants of one rule, and the first that applies wins. A rule marked *observed* looks at changes that the tool
will not act on, and from medium risk up makes them open an issue. A row that fires when "that was done outside" is the
hazard of the row above, [seen from the other side](clouds.md).

A repository adds its own in ` + "`.driftbot.yaml`" + `. They can raise an item's risk, and never lower it.

` + "```yaml" + `
rules:
  - {name: billing-db, address: "module.billing.*", actions: [replace, delete], risk: critical, note: Holds invoices., checklist: A backup was restored}
` + "```" + `
`

func manual() string {
	text := manualIntroduction
	cell := strings.NewReplacer("{tool}", "the tool", "{detail}", "…", "{fate}", "…", "{address}", "…", "|", `\|`).Replace
	for _, set := range builtin.Engines() {
		text += "\n## " + string(set.Title()) + "\n\n| Rule | Risk | Fires when | Note | Checklist |\n|---|---|---|---|---|\n"
		rules := slices.Clone(set.Rules)
		first := func(r hazard.Entry) int {
			return slices.IndexFunc(set.Rules, func(other hazard.Entry) bool { return other.Name == r.Name })
		}
		slices.SortStableFunc(rules, func(a, b hazard.Entry) int { return first(a) - first(b) })
		for _, rule := range rules {
			if rule.Observed {
				rule.When += " (*observed*)"
			}
			text += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", rule.Name, rule.Risk, cell(string(rule.When)), cell(string(rule.Text)), cell(string(rule.Checklist)))
		}
	}
	return text
}

func TestTheManualListsEveryRule(t *testing.T) {
	path := filepath.Join(lab.Root(), "docs", "rules.md")
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != manual() {
		t.Errorf("docs/rules.md is stale; run `go test ./internal/cli/builtin -update`")
	}
}
