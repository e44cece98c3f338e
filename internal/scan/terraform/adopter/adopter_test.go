package adopter_test

import (
	"errors"
	"io/fs"
	"path"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/scan/terraform/adopter"
)

// A commit has the text of each file.
type commit map[string]string

const unreadable = "unreadable"

func (c commit) Files(folder string) (files []string, _ error) {
	for file := range c {
		if path.Dir(file) == folder {
			files = append(files, file)
		}
	}
	return files, nil
}

func (c commit) Read(file string) ([]byte, error) {
	if c[file] == unreadable {
		return nil, fs.ErrPermission
	}
	return []byte(c[file]), nil
}

func calling(source string) string { return "module \"m\" {\n  source = \"" + source + "\"\n}\n" }

func TestAPatchEditsOnlyTheTargetsOwnCode(t *testing.T) {
	mayPatch := adopter.MayPatch(commit{
		"app/main.tf": calling("../lib/a"), "app/out.tf": calling("../../outside"), "app/remote.tf": calling("acme/net/aws"),
		"lib/a/main.tf": calling("../b"), "lib/b/main.tf": calling("../a"), "app/nested/main.tf": "",
	}, "app", []string{"../vars/${workspace}.tfvars"})
	for file, want := range map[string]bool{
		"app/main.tf": true, "app/terragrunt.hcl": true, "app/envs/prod.tfvars": true, "vars/prod.tfvars": true, "lib/b/main.tf": true,

		"app/deploy.sh": false, "app/.terraform.lock.hcl": false, ".github/workflows/ci.yml": false, "terragrunt.hcl": false,
		"lib/unused/main.tf": false, "lib/a/a.tfvars": false, "app/nested/main.tf": false, "app/nested/a.tfvars": false,
		"app/acme/net/aws/main.tf": false, "../outside/main.tf": false, "app/../other/a.tfvars": false, "app2/a.tfvars": false,
	} {
		if got, err := mayPatch(file); got != want || err != nil {
			t.Errorf("%s: got %t and %v", file, got, err)
		}
	}
}

func TestCodeThatCannotBeReadAllowsNoModule(t *testing.T) {
	mayPatch := adopter.MayPatch(commit{"app/main.tf": unreadable}, "app", nil)
	if got, err := mayPatch("lib/main.tf"); got || !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %t and %v", got, err)
	}
	if got, err := mayPatch("app/main.tf"); !got || err != nil {
		t.Errorf("the target's own file needs no reading: got %t and %v", got, err)
	}
}

func TestWhichFindingsAreOfferedForAdoption(t *testing.T) {
	renamed := []drift.Note{{Rule: "possible-rename"}}
	for name, c := range map[string]struct {
		item drift.Item
		want bool
	}{
		"an outside edit":      {drift.Item{Action: drift.Update, Cause: drift.Outside}, true},
		"edits on both sides":  {drift.Item{Action: drift.Update, Cause: drift.Both}, true},
		"a rename in code":     {drift.Item{Action: drift.Delete, Cause: drift.Code, Notes: renamed}, true},
		"a restart":            {drift.Item{Action: drift.Update, Cause: drift.Outside, Notes: []drift.Note{{Rule: "only-restarted"}}}, false},
		"an edit in code":      {drift.Item{Action: drift.Update, Cause: drift.Code}, false},
		"an output":            {drift.Item{Action: drift.Output, Cause: drift.Outside}, false},
		"a check":              {drift.Item{Action: drift.Check, Cause: drift.Outside}, false},
		"an object of a chart": {drift.Item{Action: drift.Update, Cause: drift.Outside, Within: "helm_release.a"}, false},
	} {
		if got := adopter.Adopts(c.item); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
