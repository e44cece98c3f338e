package code

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAHookIsOpenUnlessTheCommitDecidesIt(t *testing.T) {
	const shared = "locals {\n  who = get_env(\"WHO\", \"ok\")\n  region = \"eu\"\n}\n"
	const head = "locals {\n  shared = read_terragrunt_config(\"shared.hcl\")\n  who = upper(get_env(\"WHO\", \"ok\"))\n}\n"
	for name, c := range map[string]struct {
		include, settings string
		isOpen            bool
	}{
		"the environment":         {settings: `execute = ["echo", get_env("WHO", "ok")]`, isOpen: true},
		"through a local":         {settings: `execute = ["echo", try(local.who, "")]`, isOpen: true},
		"through another file":    {settings: `execute = ["echo", local.shared.locals.who]`, isOpen: true},
		"through a template":      {settings: `execute = ["echo", templatefile("who.tpl", {})]`, isOpen: true},
		"the caller's account":    {settings: `execute = ["echo", get_aws_account_id()]`, isOpen: true},
		"the folder":              {settings: `working_dir = pathexpand("~")`, isOpen: true},
		"the condition":           {settings: `if = get_env("WHO", "") == ""`, isOpen: true},
		"the choice of a file":    {include: `include { path = get_env("FILE", "shared.hcl") }`, settings: `if = true`, isOpen: true},
		"a committed neighbour":   {settings: `execute = ["echo", jsonencode([local.shared.locals.region]), file("who.tpl")]`},
		"the repository's places": {settings: `execute = ["${get_repo_root()}/run", get_working_dir(), get_terraform_command()]`},
	} {
		dir := t.TempDir()
		unit := head + c.include + "\nterraform {\n  before_hook \"h\" {\n    " + c.settings + "\n  }\n}\n"
		for file, text := range map[string]string{UnitFile: unit, "shared.hcl": shared, "who.tpl": `${get_env("WHO", "ok")}`} {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if open := Evaluate(Given{Root: dir, Dir: dir}, true).OpenHooks(); (len(open) > 0) != c.isOpen {
			t.Errorf("%s: the open hooks are %q", name, open)
		}
	}
}
