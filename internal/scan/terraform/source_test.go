package terraform_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
)

// publicModule merges its tags, and works a value out, as published modules do.
const publicModule = `variable "tags" { default = {} }
variable "own_tags" { default = {} }
variable "size" { default = 1 }
variable "spare" { default = false }
resource "terraform_data" "this" {
  input = { size = var.size, tags = merge({ Name = "x" }, var.tags, var.own_tags) }
}
resource "terraform_data" "spare" {
  count = var.spare ? 1 : 0
}
`

// editAs replaces texts in a file, each with the one after it, and commits that under the author's name.
func (r *repository) editAs(author, file string, pairs ...string) {
	r.t.Helper()
	r.edit(file, pairs...)
	r.run(".", "git", "add", file)
	r.run(".", "git", "-c", "user.name=Merger", "-c", "user.email=m@example.test", "commit", "-m", "Edit",
		"--author", author+" <a@example.test>")
}

func (r *repository) edit(file string, pairs ...string) {
	r.t.Helper()
	text, err := os.ReadFile(r.path(file))
	r.must(err)
	edited := strings.NewReplacer(pairs...).Replace(string(text))
	if edited == string(text) {
		r.t.Fatalf("%s has none of %q", file, pairs)
	}
	r.write(files{file: edited})
}

// expectSources compares where each item is declared, what sets it and where, and who did.
func expectSources(t *testing.T, report drift.Report, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, item := range report.Items {
		s := item.Source
		text := fmt.Sprintf("%s:%d %s %s:%d %s", item.File, item.Line, s.Setting, s.File, s.Line, s.Author)
		got[strings.Replace(item.Address, "terraform_data.", "", 1)] = strings.Join(strings.Fields(strings.ReplaceAll(text, ":0", "")), " ")
		if (s.Commit == "") != (s.Author == "") || (s.Commit == "") != s.At.IsZero() {
			t.Errorf("%s has only a part of its commit: %+v", item.Address, s)
		}
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s\n%s", difference, report.Error)
	}
}

func TestAChangeInADownloadedModuleLeadsToItsLineAndItsAuthor(t *testing.T) {
	r := newRepository(t, files{
		".driftbot.yaml": "targets:\n  - path: .\n    var_files: [prod.tfvars]\n",
		"prod.tfvars":    "size = 10\n",
		"locals.tf": `variable "size" { default = 5 }
locals {
  tags = {
    Team = "web"
  }
  queues = {
    a = { size = 7 }
    b = { size = 7 }
  }
}
`,
		"main.tf": strings.ReplaceAll(`module "db" {
  source = "SOURCE"
  size   = 20
  tags   = merge(local.tags, { Tier = "db" })
}
module "web" {
  source = "SOURCE"
  size   = var.size
  tags   = local.tags
}
module "queue" {
  source   = "SOURCE"
  for_each = local.queues
  size     = each.value.size
}
`, "SOURCE", "git::file://"+gitModule(t, publicModule)),
	})
	apply := func() { r.run(".", "tofu", "apply", "-auto-approve", "-var-file=prod.tfvars") }
	r.run(".", "tofu", "init")
	apply()

	r.editAs("alice", "locals.tf", `Team = "web"`, "Team = \"web\"\n    Cost = \"42\"")
	r.editAs("formatter", "locals.tf", `Cost = "42"`, `Cost    = "42" # for the bill`)
	expectSources(t, r.scan()["."], map[string]string{
		"module.db.this":  "main.tf:1 local.tags locals.tf:5 alice",
		"module.web.this": "main.tf:6 local.tags locals.tf:5 alice",
	})
	apply()

	r.editAs("bob", "main.tf", "= 20", "= 30")
	r.editAs("carol", "prod.tfvars", "10", "11")
	r.editAs("dan", "locals.tf", "a = { size = 7 }", "a = { size = 8 }")
	r.editAs("erin", "locals.tf", "b = { size = 7 }", "b = { size = 8 }")
	r.editAs("frank", "locals.tf", "b = { size = 8 }", "b = { size = 8 }\n    c = { size = 1 }")
	r.editAs("grace", "main.tf", "tags   = local.tags", "tags   = local.tags\n  spare  = true")
	want := map[string]string{
		"module.db.this":         "main.tf:1 module.db.size main.tf:3 bob",
		"module.web.this":        "main.tf:6 var.size prod.tfvars:1 carol",
		"module.web.spare[0]":    "main.tf:6 grace",
		`module.queue["a"].this`: "main.tf:12 local.queues locals.tf:8 dan",
		`module.queue["b"].this`: "main.tf:12 local.queues locals.tf:9 erin",
		`module.queue["c"].this`: "main.tf:12 frank",
	}
	expectSources(t, r.scan()["."], want)

	r.run(".", "sh", "-c", "tofu plan -var-file=prod.tfvars -out=saved && tofu show -json saved >plan.json")
	expectSources(t, r.reportOn("plan.json"), want)
	apply()

	r.editAs("heidi", "locals.tf", "    c = { size = 1 }\n", "")
	r.editAs("ivan", "main.tf", "  size   = 30\n", "")
	expectSources(t, r.scan()["."], map[string]string{"module.db.this": "main.tf:1 ivan", `module.queue["c"].this`: "main.tf:11 heidi"})
}

func TestOnlyTheCommitThatCanBeTheCauseIsNamed(t *testing.T) {
	block := func(name, input string) string {
		return "resource \"terraform_data\" \"" + name + "\" {\n  input = " + input + "\n}\n"
	}
	r := newRepository(t, files{
		"main.tf":   block("edited", "1") + block("removed", "2") + block("built", `"${local.name}-x"`),
		"locals.tf": "variable \"size\" { default = 4 }\nlocals {\n  name = \"old\"\n}\n",
		"dirty.tf":  block("dirty", "3"),
		"other.tf":  "# others\n",
	})
	r.editAs("oscar", "other.tf", "# others\n", block("stale", "5")+block("outside", "var.size"))
	r.edit("other.tf", "5", "6") // applied, and never committed
	r.apply("tofu", ".")
	r.edit("other.tf", "6", "5")

	r.editAs("alice", "main.tf", "input = 1", "input = 10")
	r.editAs("bob", "main.tf", block("removed", "2"), "")
	r.editAs("carol", "locals.tf", "old", "new")
	r.editAs("dan", "main.tf", "-x\"\n}\n", "-x\"\n}\n"+block("added", "7"))
	r.editAs("erin", "dirty.tf", "3", "30")
	r.setenv("TF_VAR_size=40")
	want := map[string]string{
		"edited": "main.tf:1 main.tf:2 alice", "removed": "bob", "built": "main.tf:4 main.tf:5 carol", "added": "main.tf:7 dan",
		"dirty": "dirty.tf:1 dirty.tf:2 erin", "stale": "other.tf:1 other.tf:2", "outside": "other.tf:4 var.size other.tf:5",
	}
	expectSources(t, r.scan()["."], want)

	r.edit("dirty.tf", "30", "31")
	want["dirty"], want["removed"] = "dirty.tf:1 dirty.tf:2", ""
	expectSources(t, r.scan()["."], want)
	r.edit("dirty.tf", "31", "30")

	// The oldest commit of a shallow clone, which is dan's, seems to have written every line.
	r.run(".", "sh", "-c", "git rev-parse HEAD~1 >.git/shallow")
	for name, source := range want {
		want[name] = strings.NewReplacer(" alice", "", " carol", "", " dan", "").Replace(source)
	}
	want["dirty"] += " erin"
	expectSources(t, r.scan()["."], want)
}

func TestAUnitWithARemoteSourceLeadsToItsOwnFile(t *testing.T) {
	lab.Need(t, "terragrunt")
	module := gitModule(t, publicModule+"terraform {\n  backend \"local\" {\n    path = \""+t.TempDir()+"/state\"\n  }\n}\n")
	unit := "terraform {\n  source = \"git::file://" + module + "\"\n}\ninputs = {\n  size = 2\n}\n"
	r := newRepository(t, files{"app/terragrunt.hcl": unit})
	r.run("app", "terragrunt", "run", "--non-interactive", "--", "apply", "-auto-approve")
	r.remove("app/.terragrunt-cache")
	r.editAs("alice", "app/terragrunt.hcl", "size = 2", "size = 3")
	expectSources(t, r.scan()["app"], map[string]string{"this": "app/terragrunt.hcl:2 var.size app/terragrunt.hcl:5 alice"})
}

func TestTagsLeadToTheMapThatTheyShare(t *testing.T) {
	r := newRepository(t, files{"main.tf": `provider "aws" {
  default_tags {
    tags = { Owner = "ops" }
  }
}
locals {
  tags = {
    Env  = "prod"
    Team = "web"
  }
}
resource "aws_vpc" "a" { tags = merge(local.tags, { Name = "a" }) }
resource "aws_vpc" "b" { tags = local.tags }
resource "aws_vpc" "own" {
  tags = merge({ Tier = "db" }, { Name = "own" })
}
resource "aws_vpc" "plain" {}
`})
	r.editAs("alice", "main.tf", "    Team = \"web\"\n", "")
	r.editAs("bob", "main.tf", `"ops"`, `"sre"`)
	r.editAs("carol", "main.tf", `{ Tier = "db" }`, "{}")
	update := func(name, before, after string) string {
		return fmt.Sprintf(`{"address": "aws_vpc.%s", "mode": "managed", "type": "aws_vpc",
			"change": {"actions": ["update"], "before": %s, "after": %s}}`, name, before, after)
	}
	r.write(files{"plan.json": `{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [` + strings.Join([]string{
		update("a", `{"tags": {"Env": "prod", "Team": "web"}}`, `{"tags": {"Env": "prod"}}`),
		update("b", `{"tags": {"Env": "prod", "Team": "web"}}`, `{"tags": {"Env": "prod"}}`),
		update("own", `{"tags": {"Name": "own", "Tier": "db"}}`, `{"tags": {"Name": "own"}}`),
		update("plain", `{"tags_all": {"Owner": "ops"}}`, `{"tags_all": {"Owner": "sre"}}`),
	}, ",") + "]}"})
	expectSources(t, r.reportOn("plan.json"), map[string]string{
		"aws_vpc.a": "main.tf:11 local.tags main.tf:7 alice", "aws_vpc.b": "main.tf:12 local.tags main.tf:7 alice",
		"aws_vpc.own": "main.tf:13 main.tf:14 carol", "aws_vpc.plain": "main.tf:16 default_tags main.tf:3 bob",
	})
}

func TestMovingALineDoesNotMakeOneItsAuthor(t *testing.T) {
	const local = "locals {\n  size = 2\n}\n"
	r := newRepository(t, files{"main.tf": holding("local.size") + strings.Replace(local, "2", "1", 1), "locals.tf": "# locals\n"})
	r.apply("tofu", ".")
	r.editAs("alice", "main.tf", "size = 1", "size = 2")
	assertEqual(t, r.scan()["."].Items[0].Source.Author, "alice")
	r.edit("main.tf", local, "")
	r.run(".", "git", "add", "main.tf")
	r.editAs("mover", "locals.tf", "# locals\n", "# locals\n"+local)
	assertEqual(t, r.scan()["."].Items[0].Source, drift.Source{Setting: "local.size", File: "locals.tf", Line: 3})
}
