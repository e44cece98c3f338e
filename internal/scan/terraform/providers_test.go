package terraform_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/relay"
)

// These tests hold the relay against the tools' own way with providers.

func needRelay(t *testing.T) {
	if !relay.Available {
		t.Skip("this system has no relay")
	}
}

// watch returns a function that lists why targets were planned again since it was last called.
func (r *repository) watch() func() string {
	var log bytes.Buffer
	r.options.Log = slog.New(slog.NewTextHandler(&log, nil))
	return func() string {
		defer log.Reset()
		return strings.Join(regexp.MustCompile(`why=.*`).FindAllString(log.String(), -1), "\n")
	}
}

// roleSession is made up anew each time that a role is assumed.
var roleSession = regexp.MustCompile(`AROA\w+|aws-go-sdk-\d+`)

// bothWays fails unless every plan is the same JSON with the relay as without. It returns the plans.
func (r *repository) bothWays(tool string) string {
	r.t.Helper()
	kept := r.t.TempDir()
	r.intercept(tool, `[ "$1" != show ] || { "$real" "$@" | tee "`+kept+`/$TF_VAR_stack${TF_REATTACH_PROVIDERS:+.relayed}"; exit; }`)
	retries := r.watch()
	plans := map[string]map[string]any{".relayed": {}, "": {}}
	for way, byStack := range plans {
		r.options.DirectProviders = way == ""
		r.options.NoInventory = true
		for name, report := range r.scan() {
			assertEqual(r.t, report.Error, "")
			text, err := os.ReadFile(filepath.Join(kept, name+way))
			r.must(err)
			var plan map[string]any
			r.must(json.Unmarshal(roleSession.ReplaceAll(text, nil), &plan))
			delete(plan, "timestamp")
			delete(plan, "relevant_attributes") // the tools list them in any order
			byStack[name] = plan
		}
	}
	assertEqual(r.t, retries(), "")
	assertEqual(r.t, plans[".relayed"], plans[""])
	return fmt.Sprint(plans[""])
}

func named(stacks ...string) string {
	text := "defaults: {allow_empty_state: true}\ntargets:\n"
	for _, stack := range stacks {
		text += fmt.Sprintf("  - {path: %s, env: {TF_VAR_stack: %[1]s}}\n", stack)
	}
	return text
}

const manyFeatures = `
terraform {
  required_providers {
    local      = { source = "hashicorp/local" }
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}
moved {
  from = null_resource.n
  to   = null_resource.m
}
resource "null_resource" "m" {}
import {
  to = random_integer.i
  id = "15,1,50"
}
resource "random_integer" "i" {
  min = 1
  max = 50
}
ephemeral "random_password" "p" { length = 8 }
data "local_file" "own" { filename = "note.txt" }
output "functions" {
  value = [provider::local::direxists("."), provider::kubernetes::manifest_decode("{apiVersion: v1, kind: Pod, metadata: {name: six}}")]
}
`

const twoAccounts = `
provider "aws" {
  alias      = "other"
  region     = "eu-west-3"
  access_key = "AKIAOTHER"
  secret_key = "made-up"
  assume_role { role_arn = "arn:aws:iam::222222222222:role/reader" }
  skip_metadata_api_check = true
}
data "aws_caller_identity" "own" {}
data "aws_caller_identity" "other" { provider = aws.other }
resource "aws_sqs_queue" "own" { name = data.aws_caller_identity.own.account_id }
resource "aws_sqs_queue" "other" {
  provider = aws.other
  name     = data.aws_caller_identity.other.account_id
}
`

func TestAPlanIsTheSameBothWays(t *testing.T) {
	needRelay(t)
	eachPlanner(t, func(t *testing.T, tool string) {
		lab.Need(t, "moto_server")
		lab.NeedProviders(t, "null", "random", "local", "kubernetes", "aws")
		r := newRepository(t, pin(tool, files{"small/main.tf": nullResource, "small/note.txt": "in its folder", ".driftbot.yaml": named("small", "cloud")}))
		cloud, err := lab.StartAWS(t.TempDir())
		r.must(err)
		t.Cleanup(cloud.Stop)
		r.options.Env = cloud.Confine(r.options.Env)
		r.apply(tool, "small")
		r.write(files{"small/main.tf": manyFeatures, "cloud/main.tf": cloud.Provider() + twoAccounts})
		assertContains(t, r.bothWays(tool), "in its folder", "name:six", "importing", "previous_address", "name:222222222222", "name:123456789012", "region:eu-west-3")
	})
}

// A providerMirror is a mirror in which each version of the null provider is a script in front of the real one.
type providerMirror struct {
	*repository
	dir, real string
}

func newProviderMirror(t *testing.T, tool string, stacks ...string) *providerMirror {
	needRelay(t)
	lab.NeedProviders(t, "null")
	s := &providerMirror{repository: newRepository(t, pin(tool, files{".driftbot.yaml": named(stacks...)})), dir: t.TempDir()}
	programs, err := filepath.Glob(filepath.Join(lab.Root(), ".tools/providers/registry.opentofu.org/hashicorp/null/*/*/terraform-provider-null*"))
	s.must(err)
	s.real = programs[0]
	lab.WriteFiles(t, s.dir, files{"rc": "provider_installation {\n filesystem_mirror {\n path = \"" + s.dir + "\"\n}\n}\n"})
	s.setenv("TF_CLI_CONFIG_FILE=" + filepath.Join(s.dir, "rc"))
	return s
}

// stock runs the shell lines at each start of that version.
func (s *providerMirror) stock(version, lines string) {
	for _, registry := range []string{"registry.opentofu.org", "registry.terraform.io"} {
		program := filepath.Join(registry, "hashicorp/null", version, filepath.Base(filepath.Dir(s.real)), "terraform-provider-null_v"+version)
		lab.WriteFiles(s.t, s.dir, files{program: "#!/bin/sh\n" + lines + "\nexec " + s.real + "\n"})
	}
}

func (s *providerMirror) require(tool, stack, version string) {
	s.write(files{stack + "/main.tf": nullResource + "terraform {\n required_providers {\n null = { source = \"hashicorp/null\", version = \"" + version + "\" }\n}\n}\n"})
	if tool != "" {
		s.run(stack, "env", "TF_CLI_CONFIG_FILE="+filepath.Join(s.dir, "rc"), tool, "init")
		s.remove(stack + "/.terraform")
	}
}

func (s *providerMirror) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(s.dir, name))
	return string(text)
}

const nullCreated = "drifted; create null_resource.n (code)"

func TestEachStackGetsItsOwnVersionWhichTheToolVerifiesOnce(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		s := newProviderMirror(t, tool, "a", "b", "c")
		for _, version := range []string{"1.0.0", "2.0.0"} {
			s.stock(version, `echo "$TF_VAR_stack=`+version+`" >>`+s.dir+"/started")
		}
		for stack, version := range map[string]string{"a": "1.0.0", "b": "2.0.0", "c": "2.0.0"} {
			s.require(tool, stack, version)
		}
		s.intercept(tool, `[ "$1" != init ] || [ -n "$TF_REATTACH_PROVIDERS" ] || echo verified >>`+s.dir+"/inits")
		s.expect(map[string]string{"a": nullCreated, "b": nullCreated, "c": nullCreated})
		assertEqual(t, s.read("inits"), "verified\nverified\n")
		assertEqual(t, regexp.MustCompile(`(a=1|[bc]=2)\.0\.0\n`).ReplaceAllString(s.read("started"), ""), "")
		s.bothWays(tool)

		s.options.DirectProviders = false
		s.require("", "c", "~> 1.0")
		assertContains(t, s.scan()["c"].Error, "~> 1.0", "locked provider")
	})
}

func TestATypeThatOnlyTheStateHasCostsOnePlainPlan(t *testing.T) {
	needRelay(t)
	eachPlanner(t, func(t *testing.T, tool string) {
		lab.NeedProviders(t, "random")
		const pet = "resource \"random_pet\" \"a\" {}\n"
		r := newRepository(t, pin(tool, files{"s/main.tf": pet + "resource \"random_uuid\" \"b\" {}\n", ".driftbot.yaml": named("s")}))
		r.apply(tool, "s")
		r.write(files{"s/main.tf": pet})
		retries := r.watch()
		r.expect(map[string]string{"s": "drifted; delete random_uuid.b (code)"})
		assertContains(t, retries(), "only the state has")
		r.bothWays(tool)
	})
}

func TestAProvidersOwnErrorIsNotPlannedAgain(t *testing.T) {
	needRelay(t)
	eachPlanner(t, func(t *testing.T, tool string) {
		lab.NeedProviders(t, "local")
		const missing = `data "local_file" "a" { filename = "no-plugin-schema.txt" }`
		r := newRepository(t, pin(tool, files{"s/main.tf": missing, ".driftbot.yaml": named("s")}))
		retries := r.watch()
		assertContains(t, r.scan()["s"].Error, "no-plugin-schema.txt")
		assertEqual(t, retries(), "")
	})
}

func TestAProviderThatGoesWrongFailsAsItWouldWithoutTheRelay(t *testing.T) {
	s := newProviderMirror(t, "tofu", "a")
	s.stock("1.0.0", ". "+s.dir+"/mood")
	mood := func(lines string) { lab.WriteFiles(t, s.dir, files{"mood": lines}) }
	mood("")
	s.require("tofu", "a", "1.0.0")
	retries := s.watch()
	recovers := func() {
		mood("")
		s.expect(map[string]string{"a": nullCreated})
		retries()
	}
	recovers()

	mood("exit 3")
	assertContains(t, s.expect(map[string]string{"a": "failed"})["a"].Error, "Unrecognized remote plugin message")
	assertContains(t, retries(), "did not offer protocol")
	s.expect(map[string]string{"a": "failed"})
	assertEqual(t, retries(), "") // it is not paid for twice again
	recovers()

	mood("sleep 600 & echo $! >" + s.dir + "/child; wait")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for s.read("child") == "" && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
	}()
	_, err := s.scanWith(ctx)
	assertEqual(t, err != nil, true)
	lab.Run(t, ".", "timeout", "20", "sh", "-c", "while grep -qs '^State:.[RS]' /proc/"+strings.TrimSpace(s.read("child"))+"/status; do sleep 0.1; done")
	recovers()

	s.stock("1.0.0", "echo swapped >"+s.dir+"/ran")
	assertContains(t, s.expect(map[string]string{"a": "failed"})["a"].Error, "checksums")
	assertEqual(t, s.read("ran"), "")
}

func TestADevelopersOwnProviderIsNotReplaced(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		s := newProviderMirror(t, tool, "a")
		s.stock("1.0.0", "")
		s.require(tool, "a", "1.0.0")
		s.expect(map[string]string{"a": nullCreated})
		lab.WriteFiles(t, s.dir, files{
			"own/terraform-provider-null": "#!/bin/sh\necho own >" + s.dir + "/ran\nexec " + s.real + "\n",
			"rc":                          strings.Replace(s.read("rc"), "{", "{\n dev_overrides { \"hashicorp/null\" = \""+s.dir+"/own\" }", 1),
		})
		retries := s.watch()
		s.expect(map[string]string{"a": nullCreated})
		assertContains(t, retries(), "dev_overrides")
		assertEqual(t, s.read("ran"), "own\n")
	})
}

func TestAUnitsProviderGetsWhatTerragruntSets(t *testing.T) {
	lab.Need(t, "terragrunt")
	s := newProviderMirror(t, "tofu", "a")
	s.stock("1.0.0", `[ -n "$PLUGIN_CLIENT_CERT" ] || echo "$ROLE $(ls)" >`+s.dir+"/saw")
	s.require("tofu", "module", "1.0.0")
	s.write(files{"a/terragrunt.hcl": "terraform {\n source = \"../module\"\n extra_arguments \"own\" {\n commands = [\"plan\"]\n env_vars = { ROLE = \"reader\" }\n}\n}\n"})
	retries := s.watch()
	s.expect(map[string]string{"a": nullCreated})
	assertEqual(t, retries(), "")
	assertContains(t, s.read("saw"), "reader", "main.tf")
}

func TestAConstraintThatTheToolNeverSawIsNotTakenAsChecked(t *testing.T) {
	s := newProviderMirror(t, "tofu", "a", "b", "c")
	s.stock("2.0.0", "")
	for _, stack := range []string{"a", "b", "c"} {
		s.require("tofu", stack, "2.0.0")
	}
	const older = "terraform {\n required_providers {\n null = { version = \"< 2.0\" }\n}\n}\n"
	s.write(files{
		"a/main.tf": nullResource + older, "a/override.tf": strings.Replace(older, "<", ">=", 1), "b/main.tf": nullResource + older,
		"c/main.tf": nullResource, "c/versions.in": older, "c/tf": "#!/bin/sh\ncp versions.in versions.tf\nexec tofu \"$@\"\n",
		".driftbot.yaml": named("a", "b") + "  - {path: c, command: [./tf]}\n",
	})
	s.options.Jobs = 1
	s.expect(map[string]string{"a": nullCreated, "b": "failed", "c": "failed"})
}

func TestAHookThatRunsTheToolIsPaidForOnce(t *testing.T) {
	lab.Need(t, "terragrunt")
	s := newProviderMirror(t, "tofu", "a")
	s.stock("1.0.0", "")
	s.require("tofu", "a", "1.0.0")
	s.write(files{"a/terragrunt.hcl": "terraform {\n before_hook \"check\" {\n commands = [\"plan\"]\n execute = [\"env\", \"A=1\", \"tofu\", \"validate\"]\n}\n}\n"})
	retries := s.watch()
	s.expect(map[string]string{"a": nullCreated})
	assertContains(t, retries(), "a second program")
	s.expect(map[string]string{"a": nullCreated})
	assertEqual(t, retries(), "")
}

func TestOnlyARepeatedFailureIsBlamedOnTheRelay(t *testing.T) {
	s := newProviderMirror(t, "tofu", "a")
	s.stock("1.0.0", "")
	s.require("tofu", "a", "1.0.0")
	s.intercept("tofu", `[ "$1" = plan ] && [ -n "$TF_REATTACH_PROVIDERS" ] && rm `+s.dir+`/fault 2>/dev/null &&
  { echo "Error: error loading state" >&2; exit 1; }`)
	retries := s.watch()
	var plannedTwice []bool
	for _, hasFault := range []bool{true, false, true, false, true, true, true} {
		if hasFault {
			lab.WriteFiles(t, s.dir, files{"fault": ""})
		}
		s.expect(map[string]string{"a": nullCreated})
		plannedTwice = append(plannedTwice, retries() != "")
	}
	assertEqual(t, plannedTwice, []bool{true, false, true, false, true, true, false})
}
