package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
)

func TestRunClonesEachRepositoryAndOneFailureStopsNoOther(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		apps, empty := o.create(o.owner+"/apps"), o.create(o.owner+"/empty")
		o.push(o.site.Repo, unappliedStacks("net"))
		o.push(apps, unappliedStacks("web"))
		deployed := o.push(apps, unappliedStacks("web", "queue"), "refs/heads/production")
		o.configure("repositories: [%s/missing, %s, %s, {name: %s, branch: production}]", o.owner, empty, o.site.Repo, apps)

		r := o.exits(1, "run", "--format", "json")
		contains(t, r.stderr, o.owner+"/missing", empty+": cannot clone the branch main: the repository is empty")
		contains(t, r.stdout, deployed)
		Equal(t, "issues of the default branch", o.filed(o.site.Repo), []string{"net"})
		Equal(t, "issues of the named branch", o.filed(apps), []string{"queue", "web"})

		o.fetchAndScan()
		r = o.exits(1, "sync", o.path("report.json"))
		contains(t, r.stderr, o.owner+"/missing", empty+": cannot clone")
		contains(t, r.stdout, o.site.Repo+": ", apps+": ", "nothing to write")
		lacks(t, r.stdout, "written to")
	})
}

func TestAnOrganizationGivesItsUsableRepositories(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		apps, empty := o.create(o.owner+"/apps"), o.create(o.owner+"/empty")
		o.push(o.site.Repo, unappliedStacks("net"))
		o.push(apps, unappliedStacks("web"))
		o.site.Archive()
		o.configure("repositories: [{organization: %s}]", o.owner)

		r := o.exits(0, "run")
		contains(t, r.stderr, "skipped a repository", empty)
		lacks(t, r.stdout, o.site.Repo)
		Equal(t, "issues", o.filed(apps), []string{"web"})

		o.configure("repositories: [{organization: %s, branch: misspelt}]", o.owner)
		contains(t, o.exits(1, "run").stderr, "every repository is empty or lacks the branch")
		o.fetchAndScan()
		contains(t, o.exits(1, "sync", o.path("report.json")).stderr, "every repository is empty or lacks the branch")
	})
}

func TestATopicChoosesRepositoriesAndTheOrganizationsBranchHolds(t *testing.T) {
	o := giteaOperator(t)
	apps := o.create(o.owner + "/apps")
	o.push(apps, unappliedStacks("web"), "refs/heads/main", "refs/heads/production")
	o.push(o.site.Repo, unappliedStacks("net"), "refs/heads/main", "refs/heads/production")
	o.push(o.site.Repo, unappliedStacks("net", "unreleased"))
	o.configure("repositories: [{organization: %s, topic: drift, branch: production}]", o.owner)
	contains(t, o.exits(1, "run").stderr, "no repository matches")

	o.site.Call(Admin, http.MethodPut, "/topics/drift", nil, nil)
	o.driftbot("run")
	Equal(t, "issues with the topic", o.filed(o.site.Repo), []string{"net"})
	Equal(t, "issues without it", o.filed(apps), nil)

	o.driftbot("run", "--repo", o.site.Repo)
	Equal(t, "issues after a run of that repository alone", o.filed(o.site.Repo), []string{"net"})
}

func TestSeveralForgesEachGetTheirOwnToken(t *testing.T) {
	o := giteaOperator(t)
	hub := newOperator(t, GitHub(t))
	namesake := hub.create(o.site.Repo)
	o.push(o.site.Repo, unappliedStacks("net"))
	hub.push(namesake, unappliedStacks("web"))
	o.setenv("DRIFTBOT_FORGE=", "DRIFTBOT_FORGE_URL=", "DRIFTBOT_TOKEN=", "HUB_TOKEN="+hub.site.Token)
	o.write(map[string]string{"tea.token": o.site.Token + "\n"})
	o.configure("forges: [{name: tea, url: %q, token_file: tea.token}, {name: hub, kind: github, url: %q, token_env: HUB_TOKEN}]\n"+
		"repositories: [%s, {name: %[3]s, forge: hub}]", o.site.URL, hub.site.URL, namesake)

	o.fetchAndScan()
	o.driftbot("sync", o.path("report.json"))
	Equal(t, "issues on Gitea", o.filed(o.site.Repo), []string{"net"})
	Equal(t, "issues on GitHub", hub.filed(namesake), []string{"web"})
	Equal(t, "repositories that run finds nothing new in", strings.Count(o.driftbot("run"), "nothing to write"), 2)
}

func TestABrokenRepositoryFileHasAnIssueUntilItIsFixed(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		o.push(o.site.Repo, unappliedStacks("net"))
		o.driftbot("run")

		o.push(o.site.Repo, map[string]string{".driftbot.yaml": "tragets: []\n"})
		contains(t, o.exits(1, "run").stderr, "tragets")
		Equal(t, "issues", o.filed(o.site.Repo), []string{drift.ConfigurationTarget, "net"})
		contains(t, o.issues()[1].Body, "tragets", "driftbot validate")
		o.fetchAndScan()
		lacks(t, o.exits(1, "sync", o.path("report.json")).stdout, "written to")

		o.push(o.site.Repo, unappliedStacks("net"))
		o.driftbot("run")
		Equal(t, "issues after the fix", o.filed(o.site.Repo), []string{"net"})
	})
}

func TestPrivateModulesReachAScanThatHasNoToken(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		// Only the tag of net names base, and only the submodule names dns.
		net, base, dns, shared := o.create(o.owner+"/net"), o.create(o.owner+"/base"), o.create(o.owner+"/dns"), o.create(o.owner+"/shared")
		o.push(base, map[string]string{"main.tf": unappliedResource})
		o.push(dns, map[string]string{"zone/main.tf": unappliedResource})
		o.push(net, map[string]string{"main.tf": moduleBlock("base", "git@127.0.0.1:"+base+".git")}, "refs/tags/v1")
		o.push(net, map[string]string{"main.tf": "# emptied\n"})
		pinned := o.push(shared, map[string]string{"main.tf": moduleBlock("dns", "git::ssh://git@127.0.0.1:2222/"+dns+"//zone")})
		o.push(shared, map[string]string{"main.tf": "# emptied\n"})
		files := unappliedStacks("app")
		files["app/main.tf"] = moduleBlock("net", "git::"+o.web+"/"+net+".git?ref=v1") + moduleBlock("shared", "../shared")
		o.push(o.site.Repo, files)
		o.addSubmodule("shared", "ssh://git@127.0.0.1:2222/"+shared+".git", pinned)
		o.addSubmodule("relative", "../shared.git", pinned)

		realGit := Try(exec.LookPath("git")).Must(t)
		o.write(map[string]string{"spy/git": fmt.Sprintf("#!/bin/sh\necho \"$@\" >>%q\nexec %q \"$@\"\n", o.path("arguments"), realGit)})
		// Git's own trace has the arguments of the helpers that it starts. No test may reach an SSH server.
		o.setenv("PATH="+o.path("spy")+":"+os.Getenv("PATH"), "GIT_TRACE="+o.path("arguments"), "GIT_SSH_COMMAND=false")
		report := o.fetchAndScan()[0].Reports[0]
		Equal(t, "error", report.Error, "")
		Equal(t, "items", itemAddresses(report), []string{"module.net.module.base.terraform_data.unapplied", "module.shared.module.dns.terraform_data.unapplied"})

		contains(t, string(Try(os.ReadFile(o.path("arguments"))).Must(t)), "clone", "remote-http")
		Must(t, filepath.WalkDir(o.dir, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(file)
			if text := string(content); strings.Contains(text, o.site.Token) || strings.Contains(text, basicCredential(o.site.Token)) {
				t.Errorf("the token is in %s", file)
			}
			return err
		}))
		Equal(t, "shallow", o.tool(o.checkout()+"/shared", "git", "rev-parse", "--is-shallow-repository"), "true\n")
	})
}

func TestTheTokenOpensOnlyWhatModulesLists(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		vault := o.createElsewhere("vault")
		pinned := o.push(vault, map[string]string{"main.tf": unappliedResource})
		files := unappliedStacks("app")
		files["app/main.tf"] = moduleBlock("vault", "git::"+o.web+"/"+vault+".git")
		o.push(o.site.Repo, files)
		o.setenv("GIT_TERMINAL_PROMPT=0")
		Equal(t, "status with a module of another owner", o.fetchAndScan()[0].Reports[0].Status, drift.Failed)

		o.addSubmodule("vault", o.web+"/"+vault+".git", pinned)
		contains(t, o.fetchAndScan()[0].Error, "cannot check out the submodules", "`modules`")

		o.configure("repositories: [{name: %s, modules: [%s]}]", o.site.Repo, strings.ToUpper(vault))
		o.driftbot("run")
		contains(t, o.issue().Body, "module.vault.terraform_data.unapplied")
	})
}

func TestAMirrorDoesNotCatchAPublicModuleWithALongerName(t *testing.T) {
	o := giteaOperator(t)
	private, public := o.create(o.owner+"/net"), o.owner+"/network"
	Must(t, o.site.Gitea.CreateRepo(public, false))
	files := unappliedStacks("app")
	for _, name := range []string{private, public} {
		o.push(name, map[string]string{"main.tf": unappliedResource})
		files["app/main.tf"] += moduleBlock(path.Base(name), "git::"+o.web+"/"+name+".git")
	}
	o.push(o.site.Repo, files)
	o.configure("repositories: [{name: %s, modules: [%s]}]", o.site.Repo, private)

	report := o.fetchAndScan()[0].Reports[0]
	Equal(t, "error", report.Error, "")
	Equal(t, "items", len(report.Items), 3)
}

func TestFetchBringsPuppetBaselines(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		o.push(o.site.Repo, map[string]string{"README": "control repository"})
		commits := map[string]string{
			"deployed":       o.push(o.site.Repo, nil, "refs/heads/deployed"),
			"origin/staging": o.push(o.site.Repo, nil, "refs/heads/staging"),
			"v1":             o.push(o.site.Repo, nil, "refs/tags/v1"),
		}
		targets := "targets:\n  - {name: lost, puppet: {baseline: {ref: gone}}}\n"
		for ref := range commits {
			targets += fmt.Sprintf("  - {name: %s, puppet: {baseline: {ref: %[1]s}}}\n", ref)
		}
		o.push(o.site.Repo, map[string]string{".driftbot.yaml": targets})

		contains(t, o.exits(0, "fetch", o.path("work")).stderr, "cannot fetch a baseline", "ref=gone")
		for ref, commit := range commits {
			Equal(t, ref, o.tool(o.checkout(), "git", "rev-parse", "--verify", ref), commit+"\n")
		}
	})
}

func TestFetchForCommandsClonesOnlyWhenOneWaits(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		o.push(o.site.Repo, unappliedStacks("db", "net"))
		o.driftbot("run")
		Equal(t, "idle with no command", o.fetchAndScan("--for-commands")[0].Idle, true)
		Equal(t, "files in the workspace", len(Try(os.ReadDir(o.path("work"))).Must(t)), 1)
		o.quietly("sync", o.path("report.json"))

		o.site.Comment(Writer, 1, "/driftbot help")
		Equal(t, "scans for a command that needs none", len(o.fetchAndScan("--for-commands")[0].Reports), 0)
		o.driftbot("sync", o.path("report.json"))
		Equal(t, "replies to help", len(o.botComments(1)), 1)

		o.push(o.site.Repo, map[string]string{"db/main.tf": "terraform {}\n", "net/main.tf": "terraform {}\n"})
		o.site.Comment(Writer, 2, "/driftbot rescan")
		Equal(t, "scans for a rescan", len(o.fetchAndScan("--for-commands")[0].Reports), 1)
		o.driftbot("sync", o.path("report.json"))
		Equal(t, "issues after net alone was rescanned", o.filed(o.site.Repo), []string{"db"})
		Equal(t, "idle once it is answered", o.fetchAndScan("--for-commands")[0].Idle, true)
	})
}

func TestFetchQuotesNothingFromAFileThatTheRepositoryLinksTo(t *testing.T) {
	o := giteaOperator(t)
	o.push(o.site.Repo, unappliedStacks("net"))
	o.driftbot("run")
	o.site.Comment(Writer, 1, "/driftbot rescan")
	o.write(map[string]string{"mounted": "only-for-fetch: true\n"})
	o.tool("source/"+o.site.Repo, "ln", "-sf", o.path("mounted"), ".driftbot.yaml")
	o.push(o.site.Repo, nil)

	o.driftbot("fetch", o.path("work"), "--for-commands", "--keep-going")
	manifest := string(Try(os.ReadFile(o.path("work/" + fleet.ManifestName))).Must(t))
	contains(t, manifest, "commands wait")
	lacks(t, manifest, "only-for-fetch")
}

func TestFetchRefusesAFolderThatIsNotItsOwn(t *testing.T) {
	o := giteaOperator(t)
	contains(t, o.exits(1, "fetch", o.dir).stderr, "is not empty")
}

func TestSyncRefusesAReportAboutAnotherRepository(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		other := o.create(o.owner + "/other")
		o.site.ResetCounts()
		report := o.save(drift.Document{Repository: other, Reports: []drift.Report{scanned("net", web)}})
		contains(t, o.exits(1, "sync", report).stderr, other, "not among the configured repositories")
		Equal(t, "writes", o.site.Writes(), 0)
	})
}

func TestTheShardCountCanChangeBetweenRuns(t *testing.T) {
	o := giteaOperator(t)
	stacks := []string{"a", "b", "c", "d", "e", "f"}
	sweep := func(shards int) (out string) {
		for index := range shards {
			out += o.driftbot("run", "--shard", fmt.Sprintf("%d/%d", index, shards))
		}
		return out
	}
	o.push(o.site.Repo, unappliedStacks(stacks...))
	sweep(2)
	Equal(t, "issues from two shards", o.filed(o.site.Repo), stacks)
	lacks(t, sweep(3), "written to")

	o.tool("source/"+o.site.Repo, "git", "rm", "--quiet", "-r", "a")
	o.push(o.site.Repo, unappliedStacks(stacks[1:]...))
	Equal(t, "issues closed by four shards", strings.Count(sweep(4), "closed "), 1)
	Equal(t, "issues", o.filed(o.site.Repo), stacks[1:])
}

func TestADeadlineReportsTheRestAndTheNextRunStartsThere(t *testing.T) {
	o := giteaOperator(t)
	stacks := []string{"a", "b", "c"}
	o.push(o.site.Repo, unappliedStacks(stacks...))
	o.driftbot("run")
	o.push(o.site.Repo, map[string]string{"a/main.tf": "terraform {}\n", "b/main.tf": "terraform {}\n", "c/main.tf": "terraform {}\n"})

	report := func(flags ...string) []drift.Report {
		r := o.exits(0, append([]string{"run", "--format", "json", "--jobs", "1"}, flags...)...)
		return Try(drift.ParseDocuments([]byte(r.stdout))).Must(t)[0].Reports
	}
	cutOff := report("--deadline", "1ms")
	Equal(t, "reports", len(cutOff), len(stacks))
	for _, r := range cutOff {
		Equal(t, "status", r.Status, drift.Partial)
		contains(t, r.Error, "Not scanned")
	}
	Equal(t, "issues that stay open unscanned", o.filed(o.site.Repo), stacks)

	// c is the one that has waited longest, and the last by name.
	report("--target", "{a,b}")
	next := report("--deadline", "1h")
	Equal(t, "first target of the next run", slices.MinFunc(next, func(a, b drift.Report) int { return a.ScannedAt.Compare(b.ScannedAt) }).Target, "c")
	Equal(t, "issues once all are scanned", o.filed(o.site.Repo), nil)
}

func TestAllowLimitsARepositorysFile(t *testing.T) {
	o := giteaOperator(t)
	var requests atomic.Int64
	service := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer service.Close()
	o.push(o.site.Repo, map[string]string{
		"app/main.tf": `resource "terraform_data" "note" { input = "shown-under-all" }`,
		".driftbot.yaml": fmt.Sprintf("values: all\ntargets:\n  - {path: app, engine: tofu, allow_empty_state: true, "+
			"checks: [{name: Runs, run: [touch, %q]}, {name: Answers, http: %q}]}\n", o.path("ran"), service.URL),
	})
	ran := func() bool { return Try(os.Stat(o.path("ran"))).Err() == nil }

	o.configure("repositories: [%s]\nallow: {commands: false, http: false, values: none}", o.site.Repo)
	out := o.driftbot("run", "--format", "json")
	contains(t, out, "allows no commands", "allows no requests", "terraform_data.note")
	lacks(t, out, "shown-under-all")
	Equal(t, "the command ran, and the service was asked", []bool{ran(), requests.Load() > 0}, []bool{false, false})

	o.configure("repositories: [%s]", o.site.Repo)
	o.driftbot("run")
	Equal(t, "the same with no limits", []bool{ran(), requests.Load() > 0}, []bool{true, true})
}
