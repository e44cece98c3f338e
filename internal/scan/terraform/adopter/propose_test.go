package adopter

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/drift/assess"
	"driftbot/internal/lab"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/scan/terraform/run"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/paths"
)

// database is the code of aws_db_instance.a, and asCoded its values.
const (
	database = `resource "aws_db_instance" "a" {
  # The login was admin, canary
  password = "canary-in-code"
  port     = 5432
}
`
	asCoded = `{"password": "canary-in-code", "port": 5432}`
)

// planOf returns a plan that turns what is live into what the code says. A live value of null was deleted.
func planOf(t *testing.T, recorded, live string) *plan.Plan {
	t.Helper()
	const change = `{"address": "aws_db_instance.a", "mode": "managed", "type": "aws_db_instance", "name": "a", "change": {"actions": [%q],
		"before": %s, "after": %s, "before_sensitive": {"password": true}, "after_sensitive": {"password": true}}}`
	drifted := fmt.Sprintf(change, "update", recorded, live)
	planned := fmt.Sprintf(change, "update", live, asCoded)
	if live == "null" {
		drifted = fmt.Sprintf(change, "delete", recorded, live)
		planned = fmt.Sprintf(change, "create", live, asCoded)
	}
	text := `{"format_version": "1.2", "resource_drift": [` + drifted + `], "resource_changes": [` + planned + `]}`
	parsed, err := plan.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// adopt returns the patch's diff for the stack app, and then why anything was left.
func adopt(t *testing.T, files map[string]string, shown *plan.Plan) string {
	t.Helper()
	root := paths.Resolved(t.TempDir())
	lab.WriteFiles(t, root, files)
	loaded, err := stack.Load(engine.Target{Engine: "tofu", Root: root, Path: "app"})
	if err != nil {
		t.Fatal(err)
	}
	a := &adopter{Planned: &run.Planned{Stack: loaded, Original: loaded, Shown: shown}}
	a.Keep = func(resource *rules.Resource) { a.resources = append(a.resources, resource) }
	proposals, left := a.Propose(assess.Report(assess.Heading{}, assess.Policy{}, a).Items, nil)
	patch, err := a.Patch(proposals)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(root, name)); string(got) != want {
			t.Errorf("%s was written to", name)
		}
	}
	return fmt.Sprint(patch.Diff, left)
}

func TestEachKindOfFindingTakesItsEdit(t *testing.T) {
	otherPort := strings.Replace(asCoded, "5432", "6432", 1)
	protected := strings.Replace(database, "\n}", "\n  lifecycle {\n    prevent_destroy = true\n  }\n}", 1)
	for name, c := range map[string]struct {
		code, recorded, live, want string
		edits                      bool
	}{
		"an outside edit":        {database, asCoded, otherPort, "+  port     = 6432", true},
		"an outside deletion":    {database, asCoded, "null", `-resource "aws_db_instance" "a"`, true},
		"a protected one":        {protected, asCoded, "null", "prevent_destroy", false},
		"an edit in code":        {database, otherPort, otherPort, "nothing to adopt", false},
		"a password set by hand": {database, asCoded, strings.Replace(asCoded, "in-code", "by-hand", 1), "`password`", false},
	} {
		got := adopt(t, map[string]string{"app/main.tf": c.code}, planOf(t, c.recorded, c.live))
		if !strings.Contains(got, c.want) || strings.Contains(got, "@@") != c.edits || strings.Contains(got, "canary") {
			t.Errorf("%s: want %q and no secret, got:\n%s", name, c.want, got)
		}
	}
}

func TestCodeThatAnotherStackReadsIsLeftAlone(t *testing.T) {
	files := map[string]string{"app/main.tf": database, "other/main.tf": "module \"m\" {\n  source = \"../app\"\n}\n"}
	got := adopt(t, files, planOf(t, asCoded, strings.Replace(asCoded, "5432", "6432", 1)))
	if strings.Contains(got, "@@") || !strings.Contains(got, "`other`") {
		t.Errorf("want no edit and the other stack's name, got:\n%s", got)
	}
}
