package main

import (
	"os"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// These are about a working copy whose code the forge's branch does not have.

const (
	webIsGone   = "terraform {}\n"
	twoUnmade   = `resource "terraform_data" "web" {}` + "\n" + `resource "terraform_data" "db" {}` + "\n"
	oneOfTwo    = `resource "terraform_data" "db" {}` + "\n"
	twoStacks   = "targets:\n  - {path: app, engine: tofu, allow_empty_state: true}\n  - {path: other, engine: tofu, allow_empty_state: true}\n"
	otherStack  = "targets:\n  - {path: other, engine: tofu, allow_empty_state: true}\n"
	ignoreAllOf = "ignore: [{address: \"terraform_data.*\", reason: mine}]\n"
)

// newDeveloper has a pushed working copy, whose stack app has the issue 1.
func newDeveloper(t *testing.T, site *Site) *user {
	lab.Need(t, "git", "tofu")
	u := newUser(t, site)
	u.write(map[string]string{".gitignore": "*.tfstate*\n.terraform\n*override.tf\n*.tfvars\n", ".driftbot.yaml": twoStacks, "app/main.tf": twoUnmade, "other/main.tf": webIsGone})
	lab.Commit(t, u.dir, "Start")
	site.Push(u.dir)
	u.driftbot("run", u.dir)
	return u
}

func (u *user) backToMain() {
	u.tool(".", "git", "checkout", "--quiet", "--force", "main")
	u.tool(".", "git", "clean", "--quiet", "--force", "-dx")
}

func TestCodeThatTheBranchLacksLeavesAnIssueAlone(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u = newDeveloper(t, u.site)
		u.site.Comment(Writer, 1, "/driftbot snooze 7d terraform_data.web\n/driftbot ack")
		u.driftbot("run", u.dir)
		commit := func(branch string) {
			u.tool(".", "git", "checkout", "--quiet", "-b", branch)
			lab.Commit(t, u.dir, "Mine")
		}
		for _, c := range []struct {
			name, why string
			files     map[string]string
			then      func()
		}{
			{"an edit", "app/main.tf", map[string]string{"app/main.tf": webIsGone}, nil},
			{"an unpushed branch", "the branch main does not have", map[string]string{"app/main.tf": oneOfTwo}, func() { commit("mine") }},
			{"another branch", "the branch main does not have", map[string]string{"app/main.tf": webIsGone}, func() {
				commit("pushed")
				u.site.Git(u.dir, "push", "--quiet", "--set-upstream", "forge", "pushed")
			}},
			{"an ignore", ".driftbot.yaml", map[string]string{".driftbot.yaml": twoStacks + ignoreAllOf + "issues: {dashboard: false}\n"}, nil},
			{"a removed target", ".driftbot.yaml", map[string]string{".driftbot.yaml": otherStack}, func() { Must(t, os.RemoveAll(u.path("app"))) }},
			{"an override that Git ignores", "app/override.tf", map[string]string{"app/override.tf": `resource "terraform_data" "web" { count = 0 }`}, nil},
		} {
			t.Log(c.name)
			u.write(c.files)
			if c.then != nil {
				c.then()
			}
			u.site.ResetCounts()
			contains(t, u.driftbot("run", u.dir), "waiting  app: ", c.why)
			Equal(t, c.name+": writes", u.site.Writes(), 0)
			u.backToMain()
		}

		t.Log("A saved scan knows it too.")
		u.write(map[string]string{"app/main.tf": webIsGone})
		u.stdin = u.driftbot("scan", u.dir, "--format", "json")
		u.quietly("sync", "-")

		t.Log("Once it is pushed it counts, under any local name.")
		commit("fix")
		u.site.Git(u.dir, "push", "--quiet", "--set-upstream", "forge", "fix")
		u.site.Push(u.dir)
		contains(t, u.driftbot("run", u.dir), "closed   #1")
		Equal(t, "the issue's branch", u.recordOf(1).Branch, "")
	})
}

func TestWhatAnApplyLeavesBehindKeepsNoIssueOpen(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t, GitHub(t))
	u.write(map[string]string{"app/main.tf": "resource \"terraform_data\" \"web\" {\n  provisioner \"local-exec\" {\n    command = \"echo done >result.yaml\"\n  }\n}\n"})
	lab.Commit(t, u.dir, "Write a file")
	u.site.Push(u.dir)
	u.apply("app")
	u.write(map[string]string{"report.json": "{}", "README.md": "Mine.", "other/main.tf": "# mine\n" + webIsGone})
	contains(t, u.driftbot("run", u.dir), "closed   #1")
}

func TestWhichBranchAWorkingCopyAnswersTo(t *testing.T) {
	t.Parallel()
	o := newOperator(t, GitHub(t))
	first := o.push(o.site.Repo, map[string]string{"net/main.tf": "1"}, "refs/heads/main", "refs/heads/live")
	live := o.push(o.site.Repo, map[string]string{"net/main.tf": "2"}, "refs/heads/live")
	o.push(o.site.Repo, map[string]string{"db/main.tf": "1"}, "refs/heads/live")
	from := func(origin drift.Origin, items ...drift.Item) string {
		return o.save(drift.Document{Origin: origin, Reports: []drift.Report{at(origin.Commit, scanned("net", items...))}})
	}
	onLive := drift.Origin{Branch: "live", Commit: live, FirstCommit: first}
	o.driftbot("sync", from(onLive, web))
	o.site.ResetCounts()
	o.driftbot("sync", from(drift.Origin{Branch: "live"}, web))
	reads := o.site.Reads()
	o.quietly("sync", from(onLive, web))
	Equal(t, "reads of a sync that finds nothing new", o.site.Reads(), reads)

	unknown := strings.Repeat("a", 40)
	for _, c := range []struct {
		name, want string
		origin     drift.Origin
		flags      []string
	}{
		{"the issue's branch, which has only changed other targets", "would close", onLive, nil},
		{"code that the branch has changed since", "live has changed it since", drift.Origin{Branch: "main", Commit: first, FirstCommit: first}, nil},
		{"an unpushed commit", "live does not have", drift.Origin{Commit: unknown, FirstCommit: first}, nil},
		{"an unrelated history in a clone", "live does not have", drift.Origin{Repository: o.site.Repo, Commit: unknown, FirstCommit: unknown}, nil},
		{"a folder that the forge knows nothing of", "would close", drift.Origin{Commit: unknown, FirstCommit: unknown}, nil},
		{"a mirror", "would close", drift.Origin{Repository: "mirrors/infra", Commit: unknown, FirstCommit: first}, []string{"--scanned-from", "mirrors/infra"}},
	} {
		t.Log(c.name)
		contains(t, o.driftbot(append([]string{"sync", "--dry-run", from(c.origin)}, c.flags...)...), c.want)
	}

	t.Log("The operator's word outranks the issue's.")
	o.configure("repositories: [{name: %s, branch: main}]", o.site.Repo)
	contains(t, o.driftbot("sync", from(onLive)), "main does not have")
	contains(t, o.driftbot("sync", from(drift.Origin{Commit: first, FirstCommit: first})), "closed")
}

func TestUnpushedCodeEndsNoSharedFailure(t *testing.T) {
	t.Parallel()
	o := newOperator(t, GitHub(t))
	commit := o.push(o.site.Repo, map[string]string{"README.md": ""})
	o.sync(failing("a", "expired"), failing("b", "expired"), failing("c", "expired"))
	origin := drift.Origin{Commit: commit, FirstCommit: commit, Uncommitted: map[string][]string{"b": {"b/main.tf"}}}
	o.driftbot("sync", o.save(drift.Document{Origin: origin, Reports: []drift.Report{scanned("a"), scanned("b"), scanned("c")}}))
	Equal(t, "targets that still fail", o.recordOf(o.only(record.Failures).Number).Members, []string{"b"})
	Equal(t, "open", o.only(record.Failures).Open, true)
}

func (u *user) recordOf(number int) record.Record {
	issue := u.site.Issue(number)
	return page.Read(issue.Title, issue.Body).Record
}

func TestAStackThatReadsAnUnfetchedLFSFileIsNotPlannedWithThePointer(t *testing.T) {
	t.Parallel()
	lab.Need(t, "git", "tofu")
	u := newUser(t, nil)
	u.write(map[string]string{
		".driftbot.yaml": twoStacks, ".gitattributes": "*.zip filter=lfs\n", "other/main.tf": oneOfTwo,
		"app/main.tf":    "resource \"terraform_data\" \"web\" {\n  input = filesha256(\"lambda.zip\")\n}\n",
		"app/lambda.zip": "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 12345\n",
	})
	lab.Commit(t, u.dir, "Start")
	reports := parseReport(t, u.exits(1, "scan", u.dir, "--format", "json").stdout).Reports
	Equal(t, "statuses", []drift.Status{reports[0].Status, reports[1].Status}, []drift.Status{drift.Failed, drift.Drifted})
	Equal(t, "findings", len(reports[0].Items), 0)
	contains(t, reports[0].Error, "app/lambda.zip", "git lfs pull")
}

func TestWhatOnlySeemsToBeTheBranchsCodeEndsNoFinding(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t, Gitea(t))
	const counted = "variable \"n\" { default = 1 }\nresource \"terraform_data\" \"web\" { count = var.n }\n"
	u.write(map[string]string{"app/main.tf": counted})
	u.publish("Count them")
	u.driftbot("run", u.dir)

	t.Log("A variable file that Git ignores, and that the scan which found the drift did not have.")
	u.write(map[string]string{"app/try.auto.tfvars": "n = 0"})
	contains(t, u.driftbot("run", u.dir), "waiting  app: ", "app/try.auto.tfvars")
	Must(t, os.Remove(u.path("app/try.auto.tfvars")))

	t.Log("A commit whose change the merge has dropped.")
	u.tool(".", "git", "checkout", "--quiet", "-b", "dropped")
	u.write(map[string]string{"app/main.tf": webIsGone})
	dropped := lab.Commit(t, u.dir, "Mine")
	u.backToMain()
	u.tool(".", "git", "-c", "user.name=test", "-c", "user.email=test@example.test", "merge", "--quiet", "--strategy=ours", "--no-edit", "dropped")
	u.site.Push(u.dir)
	u.tool(".", "git", "checkout", "--quiet", dropped)
	contains(t, u.driftbot("run", u.dir), "waiting  app: ")
}
