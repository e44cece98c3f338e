package main

import (
	"maps"
	"os"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

// late is a resource whose input is known only during the apply, so that no plan shows what goes into it.
func late(repeats, value string) string {
	return "resource \"terraform_data\" \"first\" {}\nresource \"terraform_data\" \"web\" {\n" + repeats +
		"\ninput = \"${terraform_data.first.id}${" + value + "}\"\n}\n"
}

func TestATickCoversEachFileThatGoesIntoALateValue(t *testing.T) {
	const everyFile = `join(",", [for name in fileset("${path.module}/conf", "*.txt") : file("${path.module}/conf/${name}")])`
	for name, c := range map[string]struct {
		code  string
		files map[string]string
		// mine is written after the tick. LOG stands for a path outside the checkout.
		mine string
	}{
		"a loop over a folder": {code: late("", everyFile), mine: "app/conf/mine.txt"},
		"only the names":       {code: late("", `join(",", fileset(path.module, "conf/*.txt"))`), mine: "app/conf/mine.txt"},
		"a loop over names":    {code: late("", `join(",", [for end in ["key"] : try(file("LOG.${end}"), "")])`), mine: "LOG.key"},
		"each instance":        {code: late(`for_each = toset(["mine"])`, `try(file("conf/${each.key}.txt"), "")`), mine: "app/conf/mine.txt"},
		"a template": {
			code:  late("", `templatefile("t.tpl", { id = terraform_data.first.id, name = "mine" })`),
			files: map[string]string{"app/t.tpl": `${try(file("conf/${name}.txt"), "")} ${id}`}, mine: "app/conf/mine.txt",
		},
		"each instance of a module": {
			code:  "module \"m\" {\nsource = \"./m\"\nfor_each = toset([\"mine\"])\nfile = \"conf/${each.key}.txt\"\n}\n",
			files: map[string]string{"app/m/main.tf": "variable \"file\" {}\n" + late("", `try(file(var.file), "")`)}, mine: "app/conf/mine.txt",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.setenv(fingerprintKey)
			// What is written later has the name and the content of a committed file, which must not vouch for it.
			files := map[string]string{".gitignore": a.read(".gitignore") + "/app/conf/mine.*\n", "app/conf/a.txt": "text", "samples/mine.txt": "text"}
			maps.Copy(files, c.files)
			a.write(files)
			a.review(strings.ReplaceAll(c.code, "LOG", a.log))
			mine := a.path(c.mine)
			if end, isOutside := strings.CutPrefix(c.mine, "LOG"); isOutside {
				mine = a.log + end
			}
			Must(t, os.WriteFile(mine, []byte("text"), 0o600))
			a.refused("a hidden value differs")

			t.Log("A file that nothing reads does not matter.")
			Must(t, os.Rename(mine, a.path("app/conf/mine.bak")))
			a.exits(0, a.arguments()...)
		})
	}
}

func TestAFileThatCannotBeNamedIsLeftToAPerson(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"a resource gives its path": {"app/main.tf": late("", `try(file(terraform_data.first.id), "")`)},
		"the code is JSON": {
			"app/main.tf":      `resource "terraform_data" "first" {}`,
			"app/more.tf.json": `{"resource": {"terraform_data": {"web": {"input": "${terraform_data.first.id}${try(file(\"x\"), 1)}"}}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.setenv(fingerprintKey)
			a.write(files)
			a.review(files["app/main.tf"])
			a.refused("a file for terraform_data.web")
		})
	}
}
