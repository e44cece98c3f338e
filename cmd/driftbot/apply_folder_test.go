package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// These tests are about applying code that reads its own path.

// move puts the checkout in another folder than the one that it was applied from.
func (a *applier) move() {
	Must(a.t, os.Rename(a.dir, a.dir+"-moved"))
	a.dir += "-moved"
}

func TestDriftBesideThePathIsAppliedAndCloses(t *testing.T) {
	const trigger = "resource \"terraform_data\" \"built\" { triggers_replace = path.cwd }\n"
	for name, c := range map[string]struct {
		code   string
		atHome bool
	}{
		"beside a hash": {code: `resource "terraform_data" "web" {
  triggers_replace = md5(path.cwd)
  input            = { replicas = SIZE }
}
resource "terraform_data" "dns" { input = terraform_data.web.id }`},
		"in one text":    {code: `resource "terraform_data" "web" { input = "dir=${path.cwd}\nid=${md5(path.cwd)} replicas=SIZE\n" }`},
		"a new hash":     {code: `resource "terraform_data" "webSIZE" { input = md5(path.cwd) }`},
		"a new follower": {code: trigger + `resource "terraform_data" "webSIZE" { input = terraform_data.built.id }`},
		"under a path": {atHome: true, code: `resource "terraform_data" "web" {
  for_each = toset([for name in ["a", "bSIZE"] : abspath(name)])
  input    = SIZE
}`},
	} {
		for _, moves := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", from another folder: ", moves), func(t *testing.T) {
				t.Parallel()
				a := newUnscannedApplier(t, GitHub(t), "tofu")
				a.configure("prepare: [['true']]")
				a.change(strings.ReplaceAll(c.code, "SIZE", "1"))
				a.deploy("tofu")
				a.review(strings.ReplaceAll(c.code, "SIZE", "2"))
				if moves {
					a.move()
				}
				if moves && c.atHome {
					a.refused("new: delete terraform_data.web")
					return
				}
				a.driftbot(a.arguments()...)
				a.tool("app", "tofu", "plan", "-detailed-exitcode")
				Equal(t, "open", a.issue().Open, false)
			})
		}
	}
}

func TestOnlyWhatTheIssueAnnouncesComesWithAnotherFolder(t *testing.T) {
	t.Parallel()
	const code = `variable "builds" { default = 1 }
variable "port" { default = 80 }
resource "terraform_data" "built" {
  count            = var.builds
  triggers_replace = path.cwd
  provisioner "local-exec" { command = "echo built >>$APPLY_LOG" }
}
resource "terraform_data" "web" { input = "${path.cwd} ${var.port} %d" }
`
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.change(fmt.Sprintf(code, 1))
	a.deploy("tofu")
	a.move()
	a.review(fmt.Sprintf(code, 2))
	contains(t, a.issue().Body, "the checkout's path", "may also **replace** `terraform_data.built[0]`", "provisioners")

	a.setenv("TF_VAR_port=81")
	a.refused("terraform_data.web")
	a.setenv("TF_VAR_port=80", "TF_VAR_builds=2")
	a.refused("new: create terraform_data.built[1]")
	a.setenv("TF_VAR_builds=1")
	a.driftbot(a.arguments()...)
	Equal(t, "applied", a.applied(), []string{"built", "built"})
	contains(t, a.botComments(1)[0], "Also applied", "`terraform_data.built`")
}

func TestAnotherFolderReplacesNothingThatHoldsAValueOfItsOwn(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "local")
	const code = `resource "local_file" "key" {
  filename = "${path.cwd}/key"
  content  = "a"
}
resource "terraform_data" "web" { input = %d }
`
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{"app/.gitignore": "key\n"})
	a.change(fmt.Sprintf(code, 1))
	a.deploy("tofu")
	a.review(fmt.Sprintf(code, 2))
	contains(t, a.issue().Body, "**replace** `local_file.key`. `driftbot apply` refuses that")
	lab.Run(t, ".", "cp", "-R", a.dir, a.dir+"-copy")
	a.dir += "-copy"
	a.refused("new: replace local_file.key")
}

func TestAHashOfThePathVouchesForNothingElse(t *testing.T) {
	for name, mixed := range map[string]string{"only the path": "", "a setting too": `${get_env("SIZE")}`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "terragrunt")
			a.setenv(fingerprintKey, "SIZE=1")
			a.write(map[string]string{"app/terragrunt.hcl": `inputs = { id = md5("${get_terragrunt_dir()}` + mixed + `") }`})
			a.review("variable \"id\" {}\n" + logged("web", 1, " # ${var.id}"))
			a.move()
			a.setenv("SIZE=2")
			if mixed != "" {
				a.refused("a hidden value differs")
				return
			}
			a.driftbot(a.arguments()...)
			Equal(t, "applied", a.applied(), []string{"web"})
		})
	}
}

func TestACheckoutsNameKeepsNoChangeFromBeingApplied(t *testing.T) {
	const code = `resource "terraform_data" "tagged" { input = basename(abspath("..")) }
resource "terraform_data" "web" { input = %d }
`
	for _, isScannedAtHome := range []bool{false, true} {
		t.Run(fmt.Sprint("scanned where it was applied: ", isScannedAtHome), func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.change(fmt.Sprintf(code, 1))
			a.deploy("tofu")
			home := a.dir
			if !isScannedAtHome {
				a.move()
			}
			a.review(fmt.Sprintf(code, 2))
			contains(t, a.issue().Body, "**1 resource**", "may also change", "`terraform_data.tagged`")
			if isScannedAtHome {
				a.move()
			} else {
				Must(t, os.Rename(a.dir, home))
				a.dir = home
			}
			a.driftbot(a.arguments()...)
			Equal(t, "open", a.issue().Open, false)
			Equal(t, "named", strings.Contains(a.botComments(1)[0], "`terraform_data.tagged`"), isScannedAtHome)
		})
	}
}

func TestAnApplySeesTheLinkThatTheCheckoutIsEnteredBy(t *testing.T) {
	t.Parallel()
	const code = `resource "terraform_data" "built" {
  triggers_replace = path.cwd
  provisioner "local-exec" { command = "echo built >>$APPLY_LOG" }
}
resource "terraform_data" "web" { input = %d }
`
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	Must(t, os.Symlink(a.dir, a.dir+"-link"))
	a.dir += "-link"
	a.change(fmt.Sprintf(code, 1))
	a.tool("app", "env", "PWD="+a.dir+"/app", "sh", "-c", "tofu init && tofu apply -auto-approve")
	a.review(fmt.Sprintf(code, 2))
	a.driftbot(a.arguments()...)
	Equal(t, "applied", a.applied(), []string{"built"})
}

func TestTheSameFolderExcusesNoChange(t *testing.T) {
	t.Parallel()
	const code = `resource "terraform_data" "built" { triggers_replace = md5(%s) }
resource "terraform_data" "here" { input = path.cwd }
resource "terraform_data" "web" { input = %d }
`
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.change(fmt.Sprintf(code, `abspath("..")`, 1))
	a.deploy("tofu")
	a.review(fmt.Sprintf(code, "path.cwd", 2))
	a.refused("new: replace terraform_data.built")
}

func TestAShallowCloneIsToldToFetchTheHistory(t *testing.T) {
	t.Parallel()
	const code = `resource "terraform_data" "script" { input = abspath("../scripts/run.sh") }
resource "terraform_data" "web" { input = %d }
`
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.change(fmt.Sprintf(code, 1))
	a.deploy("tofu")
	a.move()
	a.review(fmt.Sprintf(code, 2))
	a.write(map[string]string{".git/shallow": a.tool(".", "git", "rev-parse", "HEAD")})
	a.refused("git fetch --unshallow")
}

func TestWhatIsHeldNeverComesWithAnotherFolder(t *testing.T) {
	const code = `resource "terraform_data" "built" {
  triggers_replace = [path.cwd, %d]
  provisioner "local-exec" { command = "echo built >>$APPLY_LOG" }
}
resource "terraform_data" "tagged" { input = { dir = path.cwd } }
`
	for name, c := range map[string]struct {
		ignore, command, leftOut string
		// builds has the trigger at each review.
		builds  []int
		applied []string
	}{
		"ignored":         {ignore: "address: terraform_data.built", builds: []int{1}, leftOut: "built"},
		"by an attribute": {ignore: "attributes: [input.dir]", builds: []int{1}, leftOut: "tagged", applied: []string{"built"}},
		"snoozed":         {command: "snooze 7d", builds: []int{2}, leftOut: "built"},
		"no item by now":  {command: "snooze 7d", builds: []int{2, 1}, leftOut: "built"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			if c.ignore != "" {
				a.write(map[string]string{".driftbot.yaml": a.read(".driftbot.yaml") + "ignore: [{" + c.ignore + "}]\n"})
			}
			a.change(fmt.Sprintf(code, 1))
			a.deploy("tofu")
			for at, build := range c.builds {
				a.review(fmt.Sprintf(code, build) + `resource "terraform_data" "web" {}`)
				if c.command != "" && at == 0 {
					a.ask(1, "/driftbot "+c.command+" terraform_data.built")
				}
			}
			a.ask(1, "/driftbot ack")
			a.move()
			a.driftbot(a.arguments()...)
			Equal(t, "applied", a.applied()[1:], append([]string{}, c.applied...))
			contains(t, strings.Join(a.botComments(1), "\n"), "to `terraform_data.web`", "depending on that: `terraform_data."+c.leftOut+"`.")
		})
	}
}
