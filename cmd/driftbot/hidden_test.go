package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

const (
	fingerprintKey = "DRIFTBOT_FINGERPRINT_KEY=CANARY-0123456789abcdef"
	holdsSecret    = `variable "secret" { sensitive = true }
resource "terraform_data" "web" { input = var.secret }
`
)

// newSecretKeeper has an issue about a hidden value, which comes from outside the repository.
func newSecretKeeper(t *testing.T, engine string) *applier {
	a := newUnscannedApplier(t, GitHub(t), engine)
	a.setenv("TF_VAR_secret=CANARY-first")
	a.change(holdsSecret)
	a.deploy(engine)
	a.setenv("TF_VAR_secret=CANARY-second")
	a.driftbot("run", a.dir)
	return a
}

// deploy applies the stack by hand.
func (a *applier) deploy(engine string) {
	a.tool("app", engine, "init")
	a.tool("app", engine, "apply", "-auto-approve")
}

func (a *applier) isReviewed() bool {
	return regexp.MustCompile(`- \[x\] \*\*.* is reviewed\.`).MatchString(a.site.Issue(1).Body)
}

func TestATickDoesNotCoverAnotherHiddenValue(t *testing.T) {
	for _, engine := range []string{"tofu", "terraform"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			a := newSecretKeeper(t, engine)
			a.tickAll()
			a.quietly("run", a.dir)
			a.setenv("TF_VAR_secret=CANARY-third")
			a.refused("a hidden value differs: update terraform_data.web")
			a.driftbot("run", a.dir)
			Equal(t, "reviewed", a.isReviewed(), false)
			contains(t, a.issue().Body, "A hidden value of `terraform_data.web` has changed again")
			lacks(t, a.issue().Body, "CANARY")
			Equal(t, "comments", a.botComments(1), nil)

			t.Log("A tick covers a value that came before it.")
			a.setenv("TF_VAR_secret=CANARY-fourth")
			a.driftbot("run", a.dir)
			a.tickAll()
			a.driftbot(a.arguments()...)
			contains(t, a.read("app/terraform.tfstate"), "CANARY-fourth")
		})
	}
}

func TestAnIgnoreDoesNotCoverAnotherHiddenValue(t *testing.T) {
	for _, command := range []string{"ignore terraform_data.web", "ignore terraform_data.web attributes input", "snooze 7d terraform_data.web", "snooze 7d"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			a := newSecretKeeper(t, "tofu")
			lacks(t, a.ask(1, "/driftbot "+command), "DRIFTBOT_FINGERPRINT_KEY")
			a.quietly("run", a.dir)
			a.setenv("TF_VAR_secret=CANARY-third")
			a.driftbot("run", a.dir)
			Equal(t, "open", a.issue().Open, true)
			Equal(t, "comments", len(a.botComments(1)), 2)
		})
	}
}

func TestAnotherStacksOutputIsPartOfTheChange(t *testing.T) {
	const output = "data.terraform_remote_state.db.outputs.word"
	for name, resource := range map[string]string{
		"hidden":             `resource "terraform_data" "web" { input = sensitive(` + output + `) }`,
		"known after apply":  `resource "terraform_data" "web" { input = "${timestamp()}-${local.word}" }`,
		"beside the clock":   `resource "terraform_data" "web" { input = sensitive("${plantimestamp()}-${local.word}") }`,
		"in a provisioner":   logged("web", 2, " ${local.word}"),
		"in a module's call": "module \"m\" {\n  source = \"./m\"\n  word = local.word\n}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.write(map[string]string{
				".driftbot.yaml": a.read(".driftbot.yaml") + "discover: {enabled: false}\n",
				"db/main.tf":     `variable "word" {}` + "\n" + `output "word" { value = var.word }`,
				"app/m/main.tf":  `variable "word" {}` + "\n" + logged("web", 2, " ${var.word}"),
				"app/data.tf": `data "terraform_remote_state" "db" {
  backend = "local"
  config  = { path = "../db/terraform.tfstate" }
}
locals { word = ` + output + ` }
resource "terraform_data" "old" {}
`})
			a.tool("db", "tofu", "apply", "-auto-approve", "-var=word=first")
			a.deploy("tofu")
			a.change(resource)
			a.driftbot("run", a.dir)
			a.tickAll()
			a.tool("db", "tofu", "apply", "-auto-approve", "-var=word=second")
			a.refused("a hidden value differs")
			a.tool("db", "tofu", "apply", "-auto-approve", "-var=word=first")
			a.driftbot(a.arguments()...)
		})
	}
}

func TestWithNoKeyAHiddenChangeIsNotAppliedUnattended(t *testing.T) {
	const encryption = `TF_ENCRYPTION=key_provider "pbkdf2" "k" {
  passphrase = "a long made-up passphrase"
  iterations = 200000 # the fewest allowed
}
method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
state { method = method.aes_gcm.m }`
	for _, state := range []string{"committed", "encrypted"} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.setenv("TF_VAR_secret=CANARY-first")
			if state == "encrypted" {
				a.setenv(encryption)
			} else {
				a.write(map[string]string{".gitignore": ".terraform*\n"})
			}
			a.change(holdsSecret)
			a.deploy("tofu")
			a.publish("Apply")
			a.setenv("TF_VAR_secret=CANARY-second")
			a.driftbot("run", a.dir)
			contains(t, a.ask(1, "/driftbot ignore terraform_data.web"), "DRIFTBOT_FINGERPRINT_KEY")
			a.ask(1, "/driftbot resume")
			a.tickAll()
			a.refused("DRIFTBOT_FINGERPRINT_KEY")
			a.stdin = "no\n"
			contains(t, a.exits(1, a.arguments("--yes=false")...).stdout, "No key shows")

			t.Log("A new key is no news, and vouches for no tick that came before it.")
			comments := len(a.botComments(1))
			a.setenv(fingerprintKey)
			a.driftbot("run", a.dir)
			a.quietly("run", a.dir)
			Equal(t, "reviewed", a.isReviewed(), true)
			Equal(t, "comments", len(a.botComments(1)), comments)
			a.refused("/driftbot ack")
			a.ask(1, "/driftbot ack")
			a.driftbot(a.arguments()...)
		})
	}
}

func TestAHiddenValueThatDiffersOnEveryRunCausesNoWrite(t *testing.T) {
	for name, value := range map[string]string{"the clock": "sha256(plantimestamp())", "a command": `file("fresh")`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.write(map[string]string{".driftbot.yaml": "targets: [{path: app, engine: tofu, prepare: [[sh, -c, 'echo $$ >fresh']]}]\n"})
			a.change(`resource "terraform_data" "web" { input = "none" }`)
			a.deploy("tofu")
			a.change(fmt.Sprintf(`resource "terraform_data" "web" { input = sensitive(%s) }`, value))
			a.driftbot("run", a.dir)
			contains(t, a.driftbot("scan", a.dir, "--format", "json"), `"keyed"`)
			a.quietly("sync", newUser(t, nil).save(parseReport(t, a.driftbot("scan", a.dir, "--format", "json"))))
			a.tickAll()
			a.quietly("run", a.dir)
		})
	}
}

func TestAShortKeyIsRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	lab.WriteFiles(t, u.dir, map[string]string{"key": "short\n"})
	u.setenv("DRIFTBOT_FINGERPRINT_KEY_FILE=" + u.path("key"))
	contains(t, u.exits(1, "scan", u.dir).stderr, "at least 16 characters")
	Must(t, os.Remove(u.path("key")))
	contains(t, u.exits(1, "scan", u.dir).stderr, "DRIFTBOT_FINGERPRINT_KEY_FILE")
}

func TestWhatACommandDecryptsIsHiddenHoweverItPassesThatOn(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	u := newUser(t, nil)
	u.write(map[string]string{
		".driftbot.yaml": "targets: [{path: app, engine: tofu, allow_empty_state: true, command: [./wrapper]}]\n",
		"app/wrapper": `#!/bin/sh
echo 'fubeg = "ky9d"' | tr a-z n-za-m >short.auto.tfvars
export TF_VAR_exported=$(echo bepuneq-tngr | tr a-z n-za-m)
[ "$1" != plan ] || set -- "$@" -var-file=../envs/prod.tfvars
exec tofu "$@"
`,
		"envs/prod.tfvars": `plain = "in-the-open"`,
		"app/main.tf": `variable "short" {}
variable "exported" {}
variable "plain" {}
resource "terraform_data" "web" { input = { short_name = var.short, name = var.exported, plain_name = var.plain } }
`})
	report := u.driftbot("scan", u.dir, "--format", "json", "--values", "all")
	contains(t, report, "in-the-open")
	for _, decrypted := range []string{"xl9q", "orchard-gate"} {
		Equal(t, decrypted+" shows", strings.Contains(report, decrypted), false)
	}
}
