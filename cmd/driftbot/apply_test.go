package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/system/paths"
)

// An applier has a pushed stack with an unapplied change, and its issue, which is number 1.
type applier struct {
	*user
	// log gets a line each time that a resource is applied.
	log string
}

const applySettings = "apply: {workflow: drift-apply.yml, users: [alice]}\nchatops: {users: [carol]}\n"

func newApplier(t *testing.T, site *Site, engine string) *applier {
	a := newUnscannedApplier(t, site, engine)
	a.change(logged("web", 2, ""))
	a.driftbot("run", a.dir)
	return a
}

func newUnscannedApplier(t *testing.T, site *Site, engine string) *applier {
	lab.Need(t, engine)
	a := &applier{user: newUser(t, site), log: filepath.Join(t.TempDir(), "applied")}
	a.setenv("APPLY_LOG="+a.log, "DRIFTBOT_TOKEN="+site.BotToken(true))
	folder := map[forge.Kind]string{forge.GitHub: ".github", forge.Gitea: ".gitea"}[site.Kind]
	workflow := Try(os.ReadFile(filepath.Join(lab.Root(), "deploy/workflows", string(site.Kind)+"-apply.yml"))).Must(t)
	a.write(map[string]string{
		".gitignore": "*.tfstate*\n.terraform\n.terragrunt-cache\n", folder + "/workflows/drift-apply.yml": string(workflow),
		".driftbot.yaml": applySettings + "targets: [{path: app, allow_empty_state: true, engine: " + engine + "}]\n",
	})
	if engine == "terragrunt" {
		a.write(map[string]string{"app/terragrunt.hcl": "inputs = {}\n", "app/backend.tf": fmt.Sprintf("terraform {\n  backend \"local\" { path = %q }\n}\n", a.log+".tfstate")})
	}
	return a
}

func logged(name string, replicas int, more string) string {
	return fmt.Sprintf(`resource "terraform_data" %q {
  triggers_replace = { replicas = %d }
  provisioner "local-exec" { command = "echo %[1]s >>$APPLY_LOG%[3]s" }
}
`, name, replicas, more)
}

func (a *applier) change(code string) {
	a.write(map[string]string{"app/main.tf": code})
	a.publish("Change the app")
}

func (a *applier) applied() []string {
	text, _ := os.ReadFile(a.log) // there is none before the first
	return strings.Fields(string(text))
}

func (a *applier) tickAll() {
	a.site.EditBody(Writer, 1, strings.ReplaceAll(a.site.Issue(1).Body, "- [ ] ", "- [x] "))
}

func (a *applier) arguments(more ...string) []string {
	return append([]string{"apply", a.dir, "--issue", "1", "--yes"}, more...)
}

func (a *applier) refused(why string, more ...string) {
	a.t.Helper()
	before := a.applied()
	contains(a.t, a.exits(1, a.arguments(more...)...).stderr, why)
	Equal(a.t, "applied", a.applied(), before)
}

// forge rewrites the issue's marker, and leaves its text alone.
func (a *applier) forge(change func(*record.Record)) {
	issue := a.site.Issue(1)
	r := page.Read(issue.Title, issue.Body).Record
	change(&r)
	a.site.EditBody(Writer, 1, regexp.MustCompile(`<!-- driftbot:v1 \S+ state=.*`).ReplaceAllLiteralString(issue.Body, r.Marker()))
}

var digestInReply = regexp.MustCompile("digest `([^`]+)`")

func (a *applier) dispatch() string {
	a.t.Helper()
	reply := a.ask(1, "/driftbot apply")
	contains(a.t, reply, "I started `drift-apply.yml`")
	return digestInReply.FindStringSubmatch(reply)[1]
}

func TestAReviewedIssueIsAppliedAndCloses(t *testing.T) {
	for _, engine := range []string{"tofu", "terraform", "terragrunt"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			a := newApplier(t, GitHub(t), engine)
			a.tickAll()
			a.setenv("DRIFTBOT_TOKEN=" + a.site.TokenOf(Writer))
			a.stdin = "yes\n"
			contains(t, a.driftbot("apply", a.dir, "--issue", "app"), "terraform_data.web", "closed")
			Equal(t, "applied", a.applied(), []string{"web"})
			Equal(t, "open", a.issue().Open, false)
			commit := strings.TrimSpace(a.tool(".", "git", "rev-parse", "HEAD"))
			contains(t, a.site.Comments(1)[0].Body, "`alice` applied", commit, "**succeeded**", "finds no drift")
			a.refused("The issue is closed")
		})
	}
}

func TestAStateThatWouldStayInTerragruntsCacheIsNotMade(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "terragrunt")
	Must(t, os.Remove(a.path("app/backend.tf")))
	a.write(map[string]string{"app/terragrunt.hcl": "terraform { source = \"../module\" }\n", "module/variables.tf": ""})
	a.publish("Keep the state nowhere")
	a.tickAll()
	a.refused("give it a remote backend")
	a.write(map[string]string{"app/backend.tf": "terraform {\n  backend \"local\" { path = \"kept.tfstate\" }\n}\n"})
	a.publish("Keep the state beside the module")
	a.refused("give it a remote backend")
	Must(t, os.RemoveAll(a.path("app/.terragrunt-cache"))) // it is set up for the other backend
	a.write(map[string]string{
		"app/backend.tf":     backendAt(a.log + ".tfstate"),
		"app/terragrunt.hcl": strings.Replace(hook("before_hook", "tofu workspace select -or-create prod"), "{", "{\n  source = \"../module\"", 1),
	})
	a.publish("Choose a workspace, which the path is not for")
	a.ask(1, "/driftbot rescan")
	a.ask(1, "/driftbot ack")
	a.refused("give it a remote backend")
}

func TestApplyIsRefused(t *testing.T) {
	t.Parallel()
	a := newApplier(t, Gitea(t), "tofu")
	a.refused("not ticked")
	unticked := a.issue().Body

	t.Log("A marker's own ticks count for nothing.")
	a.forge(func(r *record.Record) {
		approved := record.Approvals{}
		approved.ApproveAll(*r)
		r.Carried = slices.Collect(maps.Keys(approved))
	})
	a.refused("not ticked")
	a.site.EditBody(Writer, 1, unticked)
	a.tickAll()
	ticked := a.issue().Body

	t.Log("Nor does somebody's copy of the issue, with the bot's token or a person's.")
	copied := fmt.Sprint(a.site.OpenIssue(Reader, a.issue().Title, ticked))
	a.refused("carol wrote this issue", "--issue", copied)
	person := *a.user
	person.env = append(slices.Clone(a.env), "DRIFTBOT_TOKEN="+a.site.TokenOf(Writer))
	contains(t, person.exits(1, a.arguments("--issue", copied)...).stderr, "carol wrote this issue")

	t.Log("The checkout has to be the branch.")
	a.stdin = "y\n"
	a.refused(`the answer was not "yes"`, "--yes=false")
	a.write(map[string]string{"app/extra.auto.tfvars": ""})
	a.refused("uncommitted changes, in app/extra.auto.tfvars")
	Must(t, os.Remove(a.path("app/extra.auto.tfvars")))
	a.tool(".", "git", "checkout", "--quiet", "-b", "feature")
	a.refused("a checkout of the branch feature")
	a.tool(".", "git", "checkout", "--quiet", "main")
	a.write(map[string]string{"app/main.tf": logged("web", 9, "") + logged("db", 1, "")})
	a.refused("uncommitted changes, in app/main.tf")
	lab.Commit(t, a.dir, "Scale")
	a.refused("Pull or push first")

	t.Log("A change after the review is listed, and a marker that has it does not help.")
	a.site.Push(a.dir)
	a.refused("new: create terraform_data.db\ndriftbot: - different: create terraform_data.web")
	later := parseReport(t, a.driftbot("scan", a.dir, "--format", "json")).Reports[0]
	a.forge(func(r *record.Record) { r.Report.Items = later.Items })
	a.refused("is not what its hidden marker says")

	t.Log("A commit can change what no plan shows.")
	a.site.EditBody(Writer, 1, ticked)
	a.change(logged("web", 2, "; echo more >>$APPLY_LOG"))
	a.refused("in app/main.tf. The apply runs a provisioner")
	contains(t, a.ask(1, "/driftbot apply"), "I started nothing. The code has changed since")
	a.ask(1, "/driftbot rescan")
	contains(t, a.site.Issue(1).Body, "- [x] ")
	a.refused("and then comment /driftbot ack")
	a.ask(1, "/driftbot ack")

	t.Log("The caller's own variables are no matter, and are named.")
	a.write(map[string]string{".git/info/exclude": "terraform.tfvars\noverride.tf\n", "app/terraform.tfvars": "", "app/override.tf": ""})
	a.refused("uncommitted changes, in app/override.tf")
	Must(t, os.Remove(a.path("app/override.tf")))
	a.write(map[string]string{"app/conf.d/05.conf": ""})
	contains(t, a.driftbot(a.arguments()...), "may change a hidden value: app/conf.d/05.conf and app/terraform.tfvars")
	Equal(t, "applied", a.applied(), []string{"web", "more"})
}

func TestACommitThatNoPlanShowsNeedsANewReview(t *testing.T) {
	const secretly = `resource "terraform_data" "web" { input = sensitive(%s) }` + "\n"
	for name, c := range map[string]struct {
		engine string
		// The first version is applied, the second is reviewed, and the third comes after that.
		file, text string
		others     map[string]string
	}{
		"a value known after apply": {"tofu", "app/main.tf", `resource "terraform_data" "web" { input = "${timestamp()}-VERSION" }`, nil},
		"a provisioner's command": {"tofu", "app/main.tf", `resource "terraform_data" "web" {
  triggers_replace = { replicas = min(VERSION, 2) }
  provisioner "local-exec" { command = "echo VERSION" }
}`, nil},
		"a command that a delete runs": {"tofu", "app/main.tf", `resource "terraform_data" "web" {
  count = VERSION == 1 ? 2 : 1
  provisioner "local-exec" {
    when    = destroy
    command = "echo VERSION"
  }
}`, nil},
		"Markdown": {"tofu", "app/motd.md", "VERSION", map[string]string{"app/main.tf": fmt.Sprintf(secretly, `file("motd.md")`)}},
		"a link":   {"tofu", "shared/common.in", fmt.Sprintf(secretly, `"VERSION"`), map[string]string{"app/main.tf": ""}},
		"a unit's settings": {"terragrunt", "env.yaml", "motd: hello-VERSION", map[string]string{
			"app/main.tf":        `variable "motd" {}` + "\n" + fmt.Sprintf(secretly, "var.motd"),
			"app/terragrunt.hcl": `inputs = yamldecode(file(find_in_parent_folders("env.yaml")))`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), c.engine)
			version := func(n string) {
				a.write(map[string]string{c.file: strings.ReplaceAll(c.text, "VERSION", n)})
				a.publish("Version " + n)
			}
			a.write(c.others)
			if name == "a link" {
				Must(t, os.Symlink("../shared/common.in", a.path("app/common.tf")))
			}
			version("1")
			a.tool("app", c.engine, "apply", "-auto-approve")
			version("2")
			a.driftbot("run", a.dir)
			a.tickAll()
			version("3")
			a.refused("/driftbot rescan")
		})
	}
}

func TestAnEmptyPlanOfOtherCodeClosesNothing(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.change(logged("web", 1, ""))
	a.apply("app")
	a.tool(".", "git", "checkout", "--quiet", "-b", "deploy")
	a.write(map[string]string{"app/main.tf": logged("web", 2, "")})
	lab.Commit(t, a.dir, "Scale")
	a.site.Git(a.dir, "push", "--quiet", "--set-upstream", "forge", "deploy")
	a.driftbot("run", a.dir, "--values", "all")
	contains(t, a.issue().Body, "`driftbot apply --issue app --branch deploy --values all`")
	a.tickAll()

	a.write(map[string]string{"app/my_override.tf": logged("web", 1, "")})
	a.refused("uncommitted changes, in app/my_override.tf", "--branch", "deploy", "--values", "all")
	Must(t, os.Remove(a.path("app/my_override.tf")))
	a.refused("--branch deploy")
	a.tool(".", "git", "checkout", "--quiet", "main")
	a.refused("--branch deploy")
	Equal(t, "open", a.issue().Open, true)

	t.Log("The issue follows the scans to another branch, though they find the same.")
	a.tool(".", "git", "merge", "--quiet", "deploy")
	a.site.Push(a.dir)
	a.driftbot("run", a.dir, "--values", "all")
	contains(t, a.issue().Body, "`driftbot apply --issue app --values all`")
}

func TestAMockOutputIsNotApplied(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "terragrunt")
	a.setenv(fingerprintKey)
	a.write(map[string]string{
		"db/main.tf": `output "id" { value = "real" }`, "db/terragrunt.hcl": "",
		"db/backend.tf": strings.Replace(a.read("app/backend.tf"), ".tfstate", "-db.tfstate", 1),
		"app/terragrunt.hcl": `dependency "db" {
  config_path  = "../db"
  mock_outputs = { id = "test", port = 1, unused = "latest" }
  mock_outputs_merge_strategy_with_state = "shallow"
}
inputs = { address = "latest:${dependency.db.outputs.port}/${dependency.db.outputs.id}" }
`})
	a.tool("db", "terragrunt", "apply", "-auto-approve")
	a.change(`variable "address" {}` + "\n" + `resource "terraform_data" "web" { input = var.address }`)
	a.driftbot("run", a.dir, "--target", "app")
	contains(t, a.issue().Body, "mock output")
	a.tickAll()
	a.refused("not complete")

	a.write(map[string]string{"db/port.tf": `output "port" { value = 5431 }`})
	a.tool("db", "terragrunt", "apply", "-auto-approve")
	a.publish("Give the port")
	a.ask(1, "/driftbot rescan")
	a.ask(1, "/driftbot ack")
	a.driftbot(a.arguments()...)
	contains(t, string(Try(os.ReadFile(a.log+".tfstate")).Must(t)), "latest:5431/real")
}

func TestASecretThatTheApplyMadeIsNotInItsError(t *testing.T) {
	lab.NeedProviders(t, "local", "random")
	for _, engine := range []string{"tofu", "terraform"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), engine)
			a.setenv(fingerprintKey)
			a.change(`resource "random_password" "new" {
  length           = 16
  min_special      = 4
  override_special = "<&"
}
resource "local_file" "f" {
  filename = "${jsonencode(jsonencode(random_password.new.result))}-${format("%0300d", 1)}"
  content  = "x"
}
`)
			a.driftbot("run", a.dir)
			a.tickAll()
			failed := a.exits(1, a.arguments()...)
			contains(t, failed.stderr, "name too long")
			password := regexp.MustCompile(`"result": ?"([^"]+)"`).FindStringSubmatch(a.read("app/terraform.tfstate"))[1]
			said := strings.Join(a.botComments(1), "\n")
			contains(t, said, "**failed**")
			lacks(t, said+failed.stdout+failed.stderr, password, "u003c", "u0026")
		})
	}
}

func TestWhatIsSetAsideIsLeftOutOrRefused(t *testing.T) {
	for engine, canExclude := range map[string]bool{"tofu": true, "terraform": false} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			a := newApplier(t, GitHub(t), engine)
			a.write(map[string]string{".driftbot.yaml": a.read(".driftbot.yaml") + "ignore: [{address: terraform_data.ignored}]\n"})
			a.change(logged("web", 2, "") + logged("snoozed", 1, "") + logged("ignored", 1, ""))
			a.driftbot("run", a.dir)
			a.ask(1, "/driftbot snooze 7d terraform_data.snoozed\n/driftbot ack")
			if !canExclude {
				a.refused("cannot leave out terraform_data.ignored and terraform_data.snoozed")
				return
			}
			contains(t, a.driftbot(a.arguments()...), "Left out")
			Equal(t, "applied", a.applied(), []string{"web"})
			Equal(t, "open for what is snoozed", a.issue().Open, true)
		})
	}
}

func TestAFailedApplyIsReportedAndNotRetried(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.change(logged("web", 2, "; echo CANARY_printed; exit 3"))
	a.ask(1, "/driftbot rescan")
	a.tickAll()
	digest := a.dispatch()
	failed := a.exits(1, a.arguments("--digest", digest)...)
	said := strings.Join(a.botComments(1), "\n")
	contains(t, said, "for `alice`", "**failed**", "Its state was saved.")
	contains(t, failed.stderr, "exit status 3")
	lacks(t, said+failed.stdout+failed.stderr+a.issue().Body, "CANARY")
	contains(t, a.issue().Body, "tainted")
	a.refused("never tried twice", "--digest", digest)
	Equal(t, "applied", a.applied(), []string{"web"})
}

func TestAnErrorIsWithheldWhenTheStateCannotBeRead(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.change(logged("web", 2, "; echo { >broken.tf; exit 3"))
	a.driftbot("run", a.dir)
	a.tickAll()
	failed := a.exits(1, a.arguments()...)
	contains(t, failed.stderr, "the state could not be read")
	contains(t, a.botComments(1)[0], "Failed: `terraform_data.web`", "not known whether")
	lacks(t, a.botComments(1)[0]+failed.stderr, "exit status")
}

func TestAFailingHealthCheckKeepsAnAppliedIssueOpen(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{".driftbot.yaml": "targets: [{path: app, allow_empty_state: true, health: [{name: answers, run: ['false'], timeout: 1s}]}]\n"})
	a.publish("Check the app's health")
	a.ask(1, "/driftbot rescan")
	a.tickAll()
	contains(t, a.exits(1, a.arguments()...).stderr, "a health check fails", "answers")
	contains(t, strings.Join(a.botComments(1), ""), "**succeeded**", "**Not healthy yet:**")
	Equal(t, "open", a.issue().Open, true)
}

func TestAnInterruptedApplyHoldsTheLockAndSavesItsState(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.change(logged("web", 2, "; sleep 600"))
	a.ask(1, "/driftbot rescan")
	a.tickAll()
	process := a.process(a.arguments()...)
	Must(t, process.Start())
	t.Cleanup(func() { _ = process.Process.Kill() })
	eventually(t, "the provisioner", func() bool { return len(a.applied()) == 1 })
	Equal(t, "locked", paths.Exists(a.path("app/.terraform.tfstate.lock.info")), true)
	a.refused("is still running", "--cache-dir", t.TempDir())
	Must(t, process.Process.Signal(syscall.SIGTERM))
	_ = process.Wait() // its code is checked
	Equal(t, "exit code", process.ProcessState.ExitCode(), 1)
	Equal(t, "locked afterwards", paths.Exists(a.path("app/.terraform.tfstate.lock.info")), false)
	contains(t, a.read("app/terraform.tfstate"), `"tainted"`)
	contains(t, a.lastWord(1), "**interrupted**")
}

func TestTheApplyCommandChecksItsAuthorAndTheChecklist(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, site *Site) {
		a := newApplier(t, site, "tofu")
		contains(t, a.ask(1, "/driftbot apply"), "not ticked")
		a.tickAll()
		contains(t, a.ask(1, "/driftbot apply terraform_data.web"), "about the whole issue")

		t.Log("Neither write access, nor `chatops`, nor a report makes anyone an applier.")
		site.Comment(Member, 1, "/driftbot apply")
		site.Comment(Reader, 1, "/driftbot apply")
		site.EditComment(Writer, site.Comment(Writer, 1, "Looks good"), "/driftbot apply")
		report := strings.Replace(a.driftbot("scan", a.dir, "--format", "json"), `"policy": {`, `"policy": {"Apply": {"Users": ["bob"]},`, 1)
		contains(t, report, "bob")
		a.write(map[string]string{"../report.json": report})
		a.driftbot("sync", a.path("../report.json"))
		said := strings.Join(a.botComments(1), "\n")
		contains(t, said, "from `bob`: this account is not among", "from `carol`: this account is not among", "the comment was edited")

		a.change(logged("web", 9, ""))
		contains(t, a.ask(1, "/driftbot apply"), "other changes than you saw")
		Equal(t, "started", site.Started(), 0)

		a.tickAll()
		stale := a.dispatch()
		Equal(t, "started", site.Started(), 1)
		a.change(logged("web", 5, ""))
		a.driftbot("run", a.dir)
		a.tickAll()
		a.refused("The issue has changed since alice asked", "--digest", stale)
		contains(t, a.lastWord(1), "**did not start**")

		t.Log("A digest counts only with its own comment, and only once, whoever brings it.")
		digest := a.dispatch()
		_, seen, _ := strings.Cut(digest, "-")
		a.refused("started no workflow", "--digest", fmt.Sprint(site.Comment(Reader, 1, "Please apply"), "-", seen))
		a.refused("a checkout of the branch main", "--digest", digest, "--branch", "other")
		person := *a.user
		person.env = append(slices.Clone(a.env), "DRIFTBOT_TOKEN="+site.TokenOf(Writer))
		contains(t, person.exits(1, a.arguments("--digest", digest)...).stderr, "never tried twice")

		a.driftbot(a.arguments("--digest", a.dispatch())...)
		Equal(t, "applied", a.applied(), []string{"web"})
		Equal(t, "open", a.issue().Open, false)
	})
}

func TestTheApplyCommandIsOffUntilItIsConfigured(t *testing.T) {
	t.Parallel()
	u := newUser(t, GitHub(t))
	u.write(map[string]string{"net/main.tf": ""})
	u.publish("Add the stack")
	host := scanned("hosts", web)
	host.Engine = "puppet"
	document := drift.Document{Reports: []drift.Report{host}, Policy: &drift.Policy{OffersApply: true}}
	u.driftbot("sync", u.save(document))
	lacks(t, u.issue().Body, "driftbot apply", "driftbot adopt")
	contains(t, u.exits(1, "apply", u.dir, "--issue", "1").stderr, "this target is of Puppet")

	u.site.Comment(Writer, 1, "/driftbot apply")
	u.driftbot("sync", u.save(document))
	contains(t, u.lastWord(1), "off until `apply` in `.driftbot.yaml`")
}

func TestKilledAfterEachWriteNothingIsStartedOrAppliedTwice(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.tickAll()
	report := parseReport(t, a.driftbot("scan", a.dir, "--format", "json"))
	report.Reports[0].ScannedAt = time.Time{} // so that it answers every comment
	saved := newUser(t, nil).save(report)
	for n, killed := int32(1), true; killed; n++ {
		before := a.site.Started()
		a.site.Comment(Writer, 1, "/driftbot apply\n/driftbot apply")
		killed = a.killedAtWrite(n, "sync", saved)
		a.driftbot("sync", saved)
		Equal(t, fmt.Sprint("started, when killed after write ", n), a.site.Started()-before, min(int(n)-1, 1))
	}

	for n, killed := int32(1), true; killed; n++ {
		a := newApplier(t, GitHub(t), "tofu")
		a.tickAll()
		arguments := a.arguments("--digest", a.dispatch())
		killed = a.killedAtWrite(n, arguments...)
		a.exits(1, arguments...)
		Equal(t, fmt.Sprint("applied, when killed after write ", n), len(a.applied()), min(int(n)/3, 1)) // two writes come first
	}
}
