package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// These are about which code a report is of: a commit that the branch has left, or another repository.

// at returns a report as a scan of the commit would have made it.
func at(commit string, report drift.Report) drift.Report {
	report.Commit = commit
	return report
}

func TestAScanThatTheBranchHasLeftBehindRaisesNoAlarm(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		o.push(o.site.Repo, unappliedStacks("db", "net"))
		o.fetchAndScan()
		t.Log("A commit's own date says nothing of when it was pushed.")
		source := "source/" + o.site.Repo
		o.write(map[string]string{source + "/net/main.tf": "terraform {}\n"})
		o.tool(source, "env", "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z", "git", "-c", "user.name=a", "-c", "user.email=a@example.test", "commit", "-qam", "Remove it")
		o.site.Push(o.path(source))

		r := o.exits(0, "sync", o.path("report.json"))
		Equal(t, "issues", o.filed(o.site.Repo), []string{"db"})
		contains(t, r.stdout, "waiting  net: ", "has changed it since")
		contains(t, r.stderr, "held a scan", "target=net")
		o.quietly("sync", o.path("report.json"))

		t.Log("A rescan waits for the scan of the new commit.")
		o.site.Comment(Writer, 1, "/driftbot rescan")
		o.push(o.site.Repo, map[string]string{"db/more.tf": `resource "terraform_data" "more" {}`})
		o.fetchAndScan("--for-commands")
		o.push(o.site.Repo, map[string]string{"db/more.tf": "\n"})
		o.quietly("sync", o.path("report.json"))
		o.driftbot("commands")
		contains(t, o.botComments(1)[0], "still drifted")
		lacks(t, o.issue().Body, "terraform_data.more")
	})
}

func TestWhichScansAreHeld(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		change := func(file string, refs ...string) string {
			return o.push(o.site.Repo, map[string]string{file: time.Now().String()}, refs...)
		}
		old := o.push(o.site.Repo, map[string]string{"net/main.tf": "", "net/edge/main.tf": "", "network/main.tf": "", "modules/vpc/main.tf": ""})
		change("net/edge/main.tf")
		head := change("modules/vpc/main.tf")
		o.tool("source/"+o.site.Repo, "git", "checkout", "--quiet", "--detach", old)
		aside := change("other/main.tf", "refs/heads/aside")

		caller := scanned("network", web)
		caller.Folders = append(caller.Folders, "modules/vpc")
		edge := scanned("net/edge", web)
		var broken []drift.Report
		for _, workspace := range []string{"a", "b", "c"} {
			report := at(old, failing("net/edge:"+workspace, "no credentials"))
			report.Path, report.Folders = "net/edge", nil
			broken = append(broken, report)
		}
		for _, c := range []struct {
			name    string
			ahead   time.Duration
			reports []drift.Report
			held    int
		}{
			{"its own folder changed", 0, []drift.Report{at(old, edge)}, 1},
			{"a module of its changed", 0, []drift.Report{at(old, caller)}, 1},
			{"failures with one cause", 0, broken, 3},
			{"only a target inside it changed", 0, []drift.Report{at(old, scanned("net", web)), at(old, scanned("net/edge"))}, 0},
			{"only other targets changed", 0, []drift.Report{at(old, scanned("network", web))}, 0},
			{"the latest commit", 0, []drift.Report{at(head, edge)}, 0},
			{"a commit of another branch", 0, []drift.Report{at(aside, edge)}, 0},
			{"a commit that was never pushed", 0, []drift.Report{edge}, 0},
			{"a checkout that is never updated", 25 * time.Hour, []drift.Report{at(old, edge)}, 0},
		} {
			o.ahead = c.ahead
			r := o.exits(0, "sync", "--dry-run", o.save(drift.Document{Reports: c.reports}))
			Equal(t, c.name+": held", strings.Count(r.stdout, "has changed it since"), c.held)
			Equal(t, c.name+": an issue would open", strings.Contains(r.stdout, "would open"), c.held == 0)
			lacks(t, r.stderr, "cannot tell")
		}

		t.Log("A run with nothing to write does not ask.")
		o.ahead = 0
		o.sync(at(head, edge))
		var asked atomic.Bool
		o.site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			isListing := strings.Contains(r.URL.Path, "/issues") || strings.HasSuffix(r.URL.Path, "/pulls")
			if !isListing && strings.Contains(r.URL.Path, o.site.Repo+"/") {
				asked.Store(true)
			}
			forge.ServeHTTP(w, r)
		})
		o.quietly("sync", o.save(drift.Document{Reports: []drift.Report{at(old, edge)}}))
		Equal(t, "asked about commits", asked.Load(), false)

		t.Log("Nobody will update this checkout for a rescan, so it is answered from what there is.")
		o.site.Comment(Writer, 1, "/driftbot rescan")
		o.sync(at(old, scanned("net/edge", web, api)))
		contains(t, strings.Join(o.botComments(1), ""), "still drifted")
	})
}

func TestABusyTargetIsNotHeldForGood(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		source := o.path("source/" + o.site.Repo)
		var commits []string
		for i := range 21 {
			lab.WriteFiles(t, source, map[string]string{"net/main.tf": fmt.Sprint("# ", i)})
			commits = append(commits, lab.Commit(t, source, "Again"))
		}
		o.site.Push(source)
		o.sync(at(commits[18], scanned("net", web)))
		Equal(t, "issues after 19 commits", o.filed(o.site.Repo), nil)
		o.sync(at(commits[19], scanned("net", web)))
		Equal(t, "issues after 20", o.filed(o.site.Repo), []string{"net"})
	})
}

func TestAChangeOfMoreFilesThanGitHubListsHoldsOnlyItsTargets(t *testing.T) {
	t.Parallel()
	o := newOperator(t, GitHub(t))
	old := o.push(o.site.Repo, map[string]string{"db/main.tf": "", "net/main.tf": ""})
	files := map[string]string{"net/main.tf": "# changed"}
	for i := range 300 {
		files[fmt.Sprint("assets/", i)] = ""
	}
	o.push(o.site.Repo, files)
	o.sync(at(old, scanned("db", web)), at(old, scanned("net", web)))
	Equal(t, "issues", o.filed(o.site.Repo), []string{"db"})
}

// clone gives the operator a working copy of a repository's branch, whose remote is that repository.
func (o *operator) clone(name, branch string) string {
	dir := o.path("clones/" + name)
	o.tool(".", "git", "-c", "http.extraHeader=Authorization: Basic "+basicCredential(o.site.Token), "clone", "--quiet", "--branch", branch, o.web+"/"+name+".git", dir)
	return dir
}

func TestAWorkingCopyIsJudgedByTheBranchThatItFollows(t *testing.T) {
	o := giteaOperator(t)
	o.push(o.site.Repo, unappliedStacks("net"), "refs/heads/main", "refs/heads/release/1")
	o.push(o.site.Repo, map[string]string{"net/main.tf": "terraform {}\n"})
	dir := o.clone(o.site.Repo, "release/1")
	contains(t, o.driftbot("run", dir, "--dry-run"), "would open")
	o.push(o.site.Repo, nil, "refs/heads/release/1")
	contains(t, o.driftbot("run", dir), "the branch release/1 has changed it since")
}

func TestAScanOfAnotherRepositorysWorkingCopyRetiresNothing(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		other := o.create(o.owner + "/other")
		o.push(other, unappliedStacks("web"))
		dir := o.clone(other, "main")
		o.driftbot("scan", dir, "--format", "json", "--output", o.path("other.json"))
		o.sync(scanned("net", web))

		o.site.ResetCounts()
		r := o.exits(1, "sync", "--repo", o.site.Repo, o.path("other.json"))
		contains(t, r.stderr, "a working copy of "+other, "--scanned-from "+other)
		Equal(t, "writes", o.site.Writes(), 0)

		contains(t, o.exits(0, "run", dir, "--repo", o.site.Repo).stderr, "no issue is retired", "--scanned-from "+other)
		Equal(t, "issues after a run", o.filed(o.site.Repo), []string{"net", "web"})

		o.driftbot("scan", dir, "--format", "json", "--output", o.path("other.json")) // one from before the issue would retire nothing
		o.driftbot("sync", "--repo", o.site.Repo, o.path("other.json"), "--scanned-from", strings.ToUpper(other))
		Equal(t, "issues once it is called a mirror", o.filed(o.site.Repo), []string{"web"})
	})
}

func TestAWorkingCopyFromBeforeARenameStillSyncs(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		o.push(o.site.Repo, unappliedStacks("net"))
		o.driftbot("scan", o.clone(o.site.Repo, "main"), "--format", "json", "--output", o.path("report.json"))
		o.driftbot("sync", "--repo", o.site.Rename("renamed"), o.path("report.json"))
		Equal(t, "issues", len(o.issues()), 1)
	})
}
