package edit

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/tools/txtar"

	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/text/prose"
)

// A request is the first line of a case's "request" file, as JSON.
type request struct {
	Address  string
	From, To any
	Remove   bool
	// State has the other resources' values, by address.
	State map[string]any
}

// TestEdits runs each case of testdata/edits.txt: the files, a "request", and what to "want".
// Every case is also run with Windows line ends.
func TestEdits(t *testing.T) {
	all, err := os.ReadFile("testdata/edits.txt")
	if err != nil {
		t.Fatal(err)
	}
	for text := range strings.SplitSeq(strings.TrimPrefix(string(all), "=== "), "\n=== ") {
		archive := txtar.Parse([]byte(text))
		for name, lineEnd := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(strings.TrimSpace(string(archive.Comment))+"/"+name, func(t *testing.T) {
				files := map[string]string{}
				for _, file := range archive.Files {
					files[file.Name] = string(file.Data)
				}
				got := carryOut(t, files, lineEnd)
				if diff := cmp.Diff(strings.TrimSpace(files["want"]), strings.TrimSpace(got)); diff != "" {
					t.Errorf("(-want +got):\n%s\nall of it:\n%s", diff, got)
				}
			})
		}
	}
}

// carryOut returns the refusals, who shares an edit, and each file that was edited.
func carryOut(t *testing.T, files map[string]string, lineEnd string) string {
	var asked request
	decoder := json.NewDecoder(strings.NewReader(files["request"]))
	decoder.UseNumber()
	if err := decoder.Decode(&asked); err != nil {
		t.Fatal(err)
	}
	stack := stackOf(t, files, lineEnd, asked.State)
	result := stack.Update(asked.Address, asked.From, asked.To, func(value string) bool { return !strings.Contains(value, "CANARY") })
	if asked.Remove {
		result = stack.Remove(asked.Address)
	}
	var lines []string
	for _, why := range result.Refusals {
		lines = append(lines, "refused: "+string(why))
	}
	for _, edit := range result.Edits {
		if others := slices.Concat(edit.Users, edit.Readers); len(others) > 0 {
			lines = append(lines, fmt.Sprint("shared with ", others))
		}
	}
	if len(lines) > 0 {
		return strings.Join(slices.Compact(lines), "\n")
	}
	made, err := stack.Patch(result.Edits)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(made.After)) {
		text := string(made.After[name])
		if _, problems := hclsyntax.ParseConfig(made.After[name], name, hcl.InitialPos); problems.HasErrors() && !strings.HasSuffix(name, ".json") {
			t.Errorf("%s does not parse: %v", name, problems)
		}
		if strings.Count(text, "\n") != strings.Count(text, lineEnd) {
			t.Errorf("%s has mixed line ends: %q", name, text)
		}
		lines = append(lines, "# "+name, strings.TrimSuffix(strings.ReplaceAll(text, lineEnd, "\n"), "\n"))
	}
	return strings.Join(lines, "\n")
}

// stackOf plans the workspace prod with prod.tfvars. If there is a staging.tfvars, another target plans staging with that.
func stackOf(t *testing.T, files map[string]string, lineEnd string, state map[string]any) *Stack {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		lab.WriteFiles(t, dir, map[string]string{name: strings.ReplaceAll(text, "\n", lineEnd)})
	}
	evaluate := func(workspace string) *code.Evaluation {
		given := code.Given{Root: dir, Dir: dir, Workspace: workspace, VarFiles: []string{filepath.Join(dir, workspace+".tfvars")}}
		return code.Evaluate(given, files[code.UnitFile] != "").Knowing(code.LoadTree(dir), nil, "")
	}
	stack := &Stack{
		Evaluation: evaluate("prod"),
		Name:       func(file string) string { return strings.TrimPrefix(file, dir+"/") },
		Locked:     func(string) prose.Text { return "" },
		Readers: func(file string) []Reader {
			if _, hasStaging := files["staging.tfvars"]; !hasStaging || filepath.Base(file) == "prod.tfvars" {
				return nil
			}
			return []Reader{{Name: "staging", Evaluation: evaluate("staging")}}
		},
	}
	if _, hasOwn := files["prod.tfvars"]; hasOwn {
		stack.OwnVarFile = filepath.Join(dir, "prod.tfvars")
	}
	for _, address := range slices.Sorted(maps.Keys(state)) {
		stack.Instances = append(stack.Instances, Instance{Address: address, Values: func() any { return state[address] }})
	}
	return stack
}
