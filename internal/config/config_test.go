package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"driftbot/internal/cli/builtin"
	. "driftbot/internal/config"
	"driftbot/internal/text/prose"
)

var engines = builtin.Engines().Choices()

// The samples stay as their version's first release accepted them.
func TestVersion1FilesOpenWhole(t *testing.T) {
	r, err := LoadRepository("testdata/repository-v1.yaml", engines)
	if err != nil {
		t.Fatal(err)
	}
	o, err := LoadOperator("testdata/operator-v1.yaml", engines)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(r.Discover.Exclude, r.Targets[0].Workspaces, r.Targets[0].Checks[0].Name, r.Targets[1].Puppet.Baseline.Ref, r.Targets[2].Engine,
		r.Ignore[0].Attributes, r.Ignore[0].Until.Format(time.DateOnly), r.Rules[0].Actions, *r.Policy(),
		o.Forges[1].AppKeyFile, o.Repositories[0].Name, o.Repositories[1].Topic, o.Schedule[0].TimeZone, *o.Allow.HTTP, o.Limits.NewIssues, o.Notifications[0].Events)
	const want = "[examples/**] [prod staging] GPU nodes carry their label deployed ansible [spec.*.replicas] 2027-03-01 [replace delete] " +
		"{[drift] [alice] [alice] [acme/platform] false 0 false 0 false false false { [] []}} testdata/app.pem acme/infra drift Europe/Berlin false 20 [opened risk_raised]\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "targets:\n  - {path: a/b, engine: tofu, var_files: [x.tfvars], timeout: 90s}\nissues: {assignees: [alice, bob]}\n"
	want, _ := ParseRepository("clean", []byte(clean), engines)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"a byte-order mark and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":                     string(wide),
		"document marks":             "---\n" + clean + "---\n",
		"loose spelling":             "Targets:\n  PATH: .\\a\\b\\\n  engine: OpenTofu\n  varFiles: x.tfvars\n  timeout: 1 min 30 sec\nissues:\n  assignees: '@alice, @bob'\n",
		"anchors":                    "x-common: &c {engine: tofu, timeout: 5m, var-files: [x.tfvars]}\ntargets: [{<<: *c, path: a/b, timeout: 90s}]\nissues: {assignees: [alice, bob]}",
	} {
		path := filepath.Join(t.TempDir(), ".driftbot.yml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		found, _ := FindRepository(filepath.Dir(path))
		got, err := LoadRepository(found, engines)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Target{}, "Line")); err != nil || diff != "" || got.Targets[0].Engine != "tofu" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestMistakesNameTheirLineAndFix(t *testing.T) {
	laughs := "x-0: &a0 {path: a}\n"
	for i := 1; i < 15; i++ {
		laughs += fmt.Sprintf("x-%d: &a%d {<<: [%s*a%d]}\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9), i-1)
	}
	for text, want := range map[string]string{
		"version: 1\ntargets:\n  - path: a\n    workspace: [b]": `f:4: unknown key "workspace" in targets; did you mean "workspaces"?`,
		"colour: red":  `f:1: unknown key "colour" in the file; the keys are version, discover`,
		"values: some": `f:1: values cannot be "some"; use one of none, safe, all`,
		"x-c: &c {path: a, path: b}\ntargets: [{<<: *c}]": `f:1: "path" is already set on line 1`,
		"values: safe\nvalues: all":                       `f:2: "values" is already set on line 1`,
		"targets:\n\t- path: a":                           "f:2: not valid YAML: this line is indented with a tab",
		"ignore:\n  - address: *.web":                     "f:2: not valid YAML: a value that starts with * needs quotes",
		"targets: [{path: ../other}]":                     "leaves the repository",
		"targets: [{path: a}, {path: a/}]":                `also called "a"`,
		"targets: [{path: a, timeout: 30}]":               `"30" is not a duration`,
		"targets: [{path: a, env: {DRIFTBOT_TOKEN: x}}]":  "driftbot's own",
		"targets: [a]":                                    "targets must hold keys and values",
		"ignore: [{reason: noise}]":                       "would hide everything",
		"ignore: [{address: a, until: 01/02/2027}]":       "could be 2027-02-01 or 2027-01-02",
		"rules: [{name: a, from: 1, to: 1}]":              "f:1: `from` and `to` are the same",
		"rules: [{name: a, to: [b, c]}]":                  "f:1: `to` must be a single value",
		"rules:\n  - name: a\n    to:\n":                  "f:3: `to` is empty; write null",
		"chatops: {teams: [platform]}":                    "as in acme/platform",
		"version: 2\nnovelty: true":                       "upgrade driftbot",
		"values: safe\n---\nvalues: all":                  "a second YAML document",
		"forges: [{token_file: /etc/token}]":              `unknown key "forges"`,
		"targets: [&a {<<: *a}]":                          "none inside its own anchor",
		laughs + "targets: [*a14]":                        "use fewer nested aliases",
	} {
		if _, err := ParseRepository("f", []byte(text), engines); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", prose.Clip(text, 80), err, want)
		}
	}
	for text, want := range map[string]string{
		"repositories: [infra]":                                             "OWNER/NAME",
		"repositories: [{name: a/b, forge: hub}]":                           "has none of that name",
		"schedule: every day":                                               "is not a schedule",
		"schedule: {cron: '@daily', time_zone: Mars/Base}":                  "is not a time zone",
		"notifications: [{kind: slack}]":                                    "`url_file` or `url_env`",
		"notifications: [{kind: slack, url_env: A, repositories: [infra]}]": "f:1: a notification's `repositories` are written OWNER/NAME",
		"notifications: [{kind: slack, url_env: A, repositories: 'https://CANARY@example.test/a/b'}]": "written OWNER/NAME",
		"notifications: [{kind: slack, url_env: A, targets: ['stacks/[a']}]":                          "not a valid glob",
		"notifications: [{kind: slack, url_env: A, targets: 'shop, web'}]":                            "write a list",
		"notifications: [{kind: slack, url_env: A, events: [remind]}]":                                "reminder",
		"forges: [{token: abc}]":            "a credential does not go in this file",
		"forges: [{token_env: ghp_CANARY}]": "f:1: `token_env` takes a variable's name",
		"notifications: [{kind: slack, url_file: 'https://hooks.example.test/CANARY'}]": "f:1: `url_file` takes a file's path",
	} {
		if _, err := ParseOperator("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzConfiguration(f *testing.F) {
	f.Add("targets: [&a {path: a, env: {A: b}}, {<<: *a, name: b}]\nschedule: '@daily'")
	f.Fuzz(func(t *testing.T, text string) {
		_, errRepository := ParseRepository("f", []byte(text), engines)
		_, errOperator := ParseOperator("f", []byte(text))
		for _, err := range []error{errRepository, errOperator} {
			if err != nil && !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("%v names no line", err)
			}
		}
	})
}
