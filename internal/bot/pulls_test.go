package bot_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/pulls"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	"driftbot/internal/lab/fakegithub"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

var block = Changed("acl.edge", "blocked", "open")

// sweepOf saves a whole sweep of a repository that asks for statuses.
func sweepOf(u *User, reports ...drift.Report) string {
	scope := &drift.Scope{}
	for _, report := range reports {
		scope.Targets = append(scope.Targets, report.Target)
	}
	return u.Save(drift.Document{Reports: reports, Scope: scope, Policy: &drift.Policy{PullStatus: true}})
}

func statusOf(u *User, number int) forge.Status {
	u.T.Helper()
	open := Try(u.Site.Repository.PullRequests(u.T.Context(), 1000)).Must(u.T)
	pull := open[slices.IndexFunc(open, func(pull forge.PullRequest) bool { return pull.Number == number })]
	return Try(u.Site.Repository.Status(u.T.Context(), pull.Head, pulls.StatusName)).Must(u.T)
}

func warningOn(u *User, number int) string {
	u.T.Helper()
	said := u.BotComments(number)
	Equal(u.T, "comments on the pull request", len(said), 1)
	return said[0]
}

func TestAPullRequestIsWarnedOfWhatItsApplyUndoes(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Setenv("DRIFTBOT_TOKEN=" + u.Site.BotToken(true))
		u.Write(map[string]string{".driftbot.yaml": "pull_requests: {status: true}\n", ".gitignore": "*.json\n", "net/main.tf": "", "app/main.tf": ""})
		lab.Commit(t, u.Dir, "Add the stacks")
		u.Site.Push(u.Dir)
		network := Scanned("net", block)
		network.Folders = append(network.Folders, "modules/acl")
		network.Commit = ""
		touching := u.Site.OpenPullRequest(Writer, "Tag it", "modules/acl/tags.tf")
		other := u.Site.OpenPullRequest(Writer, "Grow it", "app/size.tf")
		u.Driftbot("commands", u.Dir)
		Equal(t, "before any scan", statusOf(u, other).State, forge.Pending)

		report := sweepOf(u, network, Scanned("app"))
		Contains(t, u.Driftbot("sync", report), fmt.Sprintf("pull request #%d a comment and the status failure", touching))
		issue := u.Issue()
		Contains(t, warningOn(u, touching), "**Applying this also undoes 1 change that was made outside the code** in `net` (#3)", "Not reviewed", "tick the boxes in #3")
		Equal(t, "its link", statusOf(u, touching).URL, issue.URL)
		Equal(t, "the other's status", statusOf(u, other).State, forge.Success)
		Equal(t, "the other's comments", u.BotComments(other), nil)
		u.Quietly("sync", report)

		t.Log("A tick and a snooze reach it with no scan.")
		u.Tick(issue.Number, "acl.edge")
		u.Driftbot("commands", u.Dir)
		Equal(t, "once reviewed", statusOf(u, touching).State, forge.Success)
		u.Say("snooze 7d acl.edge because keep the block")
		u.Driftbot("commands", u.Dir)
		Contains(t, warningOn(u, touching), "**Snoozed** by `alice` until", `"keep the block"`, "/driftbot resume")
		Equal(t, "once snoozed", statusOf(u, touching).State, forge.Failure)
		u.Quietly("commands", u.Dir)

		u.Driftbot("sync", sweepOf(u, Scanned("net"), Failing("app", "no credentials")))
		Contains(t, warningOn(u, touching), "no longer undoes")
		Equal(t, "once it is gone", statusOf(u, touching).State, forge.Success)
		Equal(t, "while its target fails", statusOf(u, other).State, forge.Pending)
	})
}

func TestOnlyAWholeSweepPassesAPullRequest(t *testing.T) {
	u := OnGitHub(t)
	pull := u.Site.OpenPullRequest(Writer, "Grow it", "app/size.tf")
	policy := &drift.Policy{PullStatus: true}
	filtered := &drift.Scope{Targets: []string{"app", "net"}, Share: drift.Share{Filters: []string{"net"}}}
	u.Driftbot("sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("net")}, Scope: filtered, Policy: policy}))
	Equal(t, "after a filtered run", statusOf(u, pull).State, forge.Pending)

	skipped := Scanned("app")
	skipped.Status, skipped.Skipped = drift.Partial, true
	u.Driftbot("sync", sweepOf(u, Scanned("net"), skipped))
	Equal(t, "after a deadline", statusOf(u, pull).Description, "Waits for a whole scan of app")
	u.Driftbot("sync", sweepOf(u, Scanned("net"), Failing("a", "denied"), Failing("b", "denied"), Failing("app", "denied")))
	Equal(t, "in a shared failure", statusOf(u, pull).State, forge.Pending)
}

func TestAPullRequestDoesNotHoldBackTheIssueThatStopsIt(t *testing.T) {
	u := OnGitHub(t)
	pull := u.Site.OpenPullRequest(Writer, "Tag it", "net/tags.tf")
	policy := &drift.Policy{PullStatus: true, WaitForPullRequests: true}
	scaled := Changed("group.web", "8", "2")
	scaled.Risk = drift.Medium
	u.Driftbot("sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("net", scaled)}, Scope: &drift.Scope{Targets: []string{"net"}}, Policy: policy}))
	Equal(t, "its status", statusOf(u, pull).State, forge.Failure)
}

func TestAFileThatATargetReadsTouchesIt(t *testing.T) {
	u := OnGitHub(t)
	pull := u.Site.OpenPullRequest(Writer, "Tag both", "settings/net.tfvars", "settings/web.tfvars")
	network, web := Scanned("net", block), Scanned("web")
	network.Reads = []string{"settings/net.tfvars"}
	web.Reads = []string{"settings/web.tfvars"}
	web.Ignored = []drift.Ignored{{Address: "group.web", Action: drift.Update, Cause: drift.Outside, Risk: drift.Medium}}
	u.Driftbot("sync", sweepOf(u, network, web))
	Contains(t, warningOn(u, pull), "`net`", "`group.web`")
}

func TestWhatIsDestroyedOrIgnoredIsAtStakeToo(t *testing.T) {
	u := OnGitHub(t)
	pull := u.Site.OpenPullRequest(Writer, "Touch all", "db/a.tf", "web/a.tf", "tags/a.tf")
	web := Scanned("web")
	web.Ignored = []drift.Ignored{
		{Address: "group.web", Action: drift.Update, Cause: drift.Outside, Risk: drift.Medium, Reason: "it scales itself"},
		{Address: "file.stamp", Action: drift.Update, Cause: drift.Perpetual, Risk: drift.Low},
	}
	harmless := Changed("bucket.tags", "a", "b")
	harmless.Risk = drift.Low
	u.Driftbot("sync", sweepOf(u, Scanned("db", drift.Item{Address: "db.old", Action: drift.Delete, Cause: drift.Code}), web, Scanned("tags", harmless)))
	Contains(t, warningOn(u, pull), "destroys 1 resource** in `db`", "`group.web`", `"it scales itself"`)
	Lacks(t, warningOn(u, pull), "file.stamp", "bucket.tags")
}

func TestManyPullRequestsCostNoWriteAndNoFilesTwice(t *testing.T) {
	u := OnGitHub(t)
	for at := range 200 {
		u.Site.OpenPullRequest(Writer, "Change", fmt.Sprintf("stack%d/main.tf", at))
	}
	report := sweepOf(u, Scanned("stack7", block))
	u.Driftbot("sync", report)
	var fileReads atomic.Int32
	u.Site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/files") {
			fileReads.Add(1)
		}
		forge.ServeHTTP(w, r)
	})
	u.Quietly("sync", report)
	Equal(t, "reads of files", fileReads.Load(), 0)
	u.Site.GitHub.MovePullRequest(u.Site.Repo, 200, fakegithub.File{Name: "stack7/main.tf"})
	u.Driftbot("sync", report)
	Equal(t, "reads of files after a push", fileReads.Load(), 1)
	Contains(t, warningOn(u, 200), "acl.edge")
}

func TestSyncKeepsWhatItKnowsOfPullRequestsInTheGivenFolder(t *testing.T) {
	u := OnGitHub(t)
	u.Site.OpenPullRequest(Writer, "Tag it", "net/tags.tf")
	cache := t.TempDir()
	u.Setenv("DRIFTBOT_CACHE_DIR=" + cache)
	u.Driftbot("sync", sweepOf(u, Scanned("net", block)))
	Contains(t, lab.Run(t, cache, "grep", "-rh", "tags.tf", "."), "net/tags.tf")
}

func TestKilledAfterEachWriteItWarnsOnce(t *testing.T) {
	lab.Slow(t)
	t.Parallel()
	for nth, wasKilled := int32(1), true; wasKilled; nth++ {
		u := NewUser(t, GitHub(t))
		pull := u.Site.OpenPullRequest(Writer, "Tag it", "net/tags.tf")
		report := sweepOf(u, Scanned("net", block))
		wasKilled = u.KilledAtWrite(nth, "sync", report)
		u.Driftbot("sync", report)
		Contains(t, warningOn(u, pull), "acl.edge")
		Equal(t, "status", statusOf(u, pull).State, forge.Failure)
	}
}

func TestATokenThatMayNotWriteToPullRequestsGetsOneWarning(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Setenv("DRIFTBOT_TOKEN=" + u.Site.BotToken(false))
		for range 2 {
			u.Site.OpenPullRequest(Writer, "Tag it", "net/tags.tf")
		}
		report := sweepOf(u, Scanned("net", block))
		u.Driftbot("sync", report)
		dashboard := u.Only(record.Dashboard).Body
		u.Driftbot("sync", report)
		Equal(t, "the dashboard after another run", u.Only(record.Dashboard).Body, dashboard)
		Equal(t, "warnings", strings.Count(dashboard, "- The token may not **set commit statuses**"), 1)

		u.Write(map[string]string{".driftbot.yaml": "pull_requests: {status: true}\n"})
		needs := map[forge.Kind]string{forge.GitHub: "Commit statuses (write)", forge.Gitea: "write:repository"}[u.Site.Kind]
		Contains(t, u.Try("doctor", u.Dir).Stdout, needs)
		u.Setenv("DRIFTBOT_TOKEN=" + u.Site.BotToken(true))
		Lacks(t, u.Try("doctor", u.Dir).Stdout, "it needs")
		u.Driftbot("sync", report)
		Lacks(t, u.Only(record.Dashboard).Body, "The token may not")
	})
}

// The model has two stacks. Each is clean, or has one outside change that is unreviewed, ticked or snoozed.
func TestAnyHistoryOfPullRequestsKeepsThePromises(t *testing.T) {
	lab.Slow(t)
	t.Parallel()
	const histories, steps = 6, 14
	stacks := []string{"a", "b"}
	for seed := range histories {
		u := NewUser(t, GitHub(t))
		u.Today = time.Now()
		standing, touches, closed := map[string]string{}, map[int]string{}, map[int][]string{}
		values := map[string]int{}
		sweep := func() string {
			var reports []drift.Report
			for _, stack := range stacks {
				reports = append(reports, Scanned(stack, Changed("acl."+stack, fmt.Sprint(values[stack]), "open")))
				if standing[stack] == "" {
					reports[len(reports)-1] = Scanned(stack)
				}
			}
			return sweepOf(u, reports...)
		}
		issueOf := func(stack string) int {
			issues := u.Issues(record.Target)
			return issues[slices.IndexFunc(issues, func(i forge.Issue) bool { return i.Open && strings.Contains(i.Body, "acl."+stack) })].Number
		}
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		for at := range steps {
			stack, open := stacks[random.IntN(2)], slices.Sorted(maps.Keys(touches))
			switch step := random.IntN(7); {
			case step == 0 || len(open) == 0:
				touches[u.Site.OpenPullRequest(Writer, "Change", stack+"/main.tf")] = stack
			case step == 1:
				u.Site.GitHub.MovePullRequest(u.Site.Repo, open[0], fakegithub.File{Name: stack + "/main.tf"})
				touches[open[0]] = stack
			case step == 2: // merged or closed, it is the same to the bot; a merge is applied too
				u.Site.Close(Writer, open[0])
				if random.IntN(2) == 0 {
					standing[touches[open[0]]] = ""
				}
				closed[open[0]] = u.BotComments(open[0])
				delete(touches, open[0])
			case step == 3 && standing[stack] == "Not reviewed":
				u.Tick(issueOf(stack), "acl."+stack)
				standing[stack] = "Reviewed"
			case step == 4 && standing[stack] != "":
				u.Site.Comment(Writer, issueOf(stack), "/driftbot snooze 7d acl."+stack)
				standing[stack] = "Snoozed"
			default:
				values[stack]++
				standing[stack] = "Not reviewed"
			}
			u.Driftbot("sync", sweep())
			u.Quietly("sync", sweep())
			for number, stack := range touches {
				said := strings.Join(u.BotComments(number), "\n")
				isFree := standing[stack] == "" || standing[stack] == "Reviewed"
				Equal(t, fmt.Sprintf("history %d, step %d: %q passes", seed, at, standing[stack]), statusOf(u, number).State == forge.Success, isFree)
				Equal(t, "at most one comment", len(u.BotComments(number)) <= 1, true)
				Equal(t, "is warned", strings.Contains(said, "acl."+stack), standing[stack] != "")
				Equal(t, "says how it stands in "+said, strings.Contains(said, standing[stack]), true)
			}
			for number, said := range closed {
				Equal(t, "the comments on a closed one", u.BotComments(number), said)
			}
		}
	}
}
