package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

// traffic is the bot's requests, as methods and paths.
type traffic struct {
	mutex sync.Mutex
	seen  []string
}

func watch(site *Site) *traffic {
	tr := &traffic{}
	site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		tr.mutex.Lock()
		tr.seen = append(tr.seen, r.Method+" "+r.URL.Path)
		tr.mutex.Unlock()
		forge.ServeHTTP(w, r)
	})
	return tr
}

// count returns how many requests there were, and how many of them hold the text.
func (tr *traffic) count(text string) (all, matching int) {
	tr.mutex.Lock()
	defer tr.mutex.Unlock()
	return len(tr.seen), strings.Count(strings.Join(tr.seen, "\n"), text)
}

// requests runs driftbot, which must write nothing, and returns how many requests it made.
func (u *user) requests(args ...string) int {
	u.t.Helper()
	u.quietly(args...)
	return u.site.Reads()
}

// chatter puts comments on an issue that is not the bot's.
func (u *user) chatter(count int) {
	number := u.site.OpenIssue(Writer, "Unrelated", "text")
	for i := range count {
		u.site.Comment(Writer, number, fmt.Sprint("remark ", i))
	}
}

func TestAnIdlePollIsTwoRequestsForEachRepository(t *testing.T) {
	eachOperator(t, func(t *testing.T, o *operator) {
		o.push(o.site.Repo, unappliedStacks("net"))
		o.sync(scanned("net", web))
		o.site.Comment(Writer, 1, "Looking into it.")
		o.configure("repositories: [%s, %s]", o.site.Repo, o.create(o.owner+"/apps"))
		newPod := func() int { return o.requests("fetch", t.TempDir(), "--for-commands", "--cache-dir", t.TempDir()) }
		Equal(t, "requests of commands", o.requests("commands"), 4)
		Equal(t, "requests of a new pod", newPod(), 4)

		o.site.Comment(Writer, 1, "/driftbot help")
		o.driftbot("commands")
		Equal(t, "replies", len(o.botComments(1)), 1)
		Equal(t, "requests of a new pod, which has to ask whose the reply is", newPod(), 5)

		t.Log("A command that is for nobody is looked into once.")
		o.site.Comment(Writer, o.site.OpenIssue(Writer, "Unrelated", "text"), "/driftbot help")
		o.quietly("commands")
		Equal(t, "requests after that", o.requests("commands"), 4)

		t.Log("Only the bot's own reply answers a command.")
		id := o.site.Comment(Writer, 1, "/driftbot help")
		o.site.Comment(Reader, 1, fmt.Sprintf("Done.\n\n<!-- driftbot:comment reply:%d: -->", id))
		o.driftbot("commands")
		Equal(t, "replies", len(o.botComments(1)), 2)
	})
}

func TestAnIdlePollCostsNoQuotaOnGitHub(t *testing.T) {
	t.Parallel()
	o := newOperator(t, GitHub(t))
	o.sync(scanned("net", web))
	o.chatter(120)
	o.create(o.owner + "/apps")
	o.configure("repositories: [{organization: %s}]", o.owner)
	o.quietly("commands")
	before := o.site.GitHub.Charged()
	o.quietly("commands")
	Equal(t, "requests that count", o.site.GitHub.Charged()-before, 0)
}

func TestServePollsWithoutOpeningTheRepository(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web))
		u.site.Comment(Writer, 1, "/driftbot help")
		u.setenv("DRIFTBOT_FORGE=")
		_, log, stop := u.serve(u.dir, "--run-at-start=false", "--poll", "20ms", "--schedule", "0 0 30 2 *")
		eventually(t, "the reply", func() bool { return strings.Contains(log.String(), "msg=answer") })
		tr := watch(u.site)
		eventually(t, "five more requests", func() bool { all, _ := tr.count(""); return all >= 5 })
		stop()
		all, polls := tr.count("/issues")
		_, onOne := tr.count("/issues/1")
		Equal(t, "requests besides the polls", all-polls+onOne, 0)
	})
}

func TestARateLimitStopsTheRun(t *testing.T) {
	t.Parallel()
	o := newOperator(t, GitHub(t))
	names := []string{o.site.Repo, o.create(o.owner + "/b"), o.create(o.owner + "/c")}
	o.configure("repositories: [%s]", strings.Join(names, ", "))
	var documents string
	for _, name := range names {
		documents += fmt.Sprintf(`{"version": 1, "repository": %q, "reports": []}`, name)
	}
	o.write(map[string]string{"all.json": documents})
	o.site.Intercept(Refuse(http.StatusTooManyRequests, "Retry-After", "3600"))
	for _, args := range [][]string{{"run"}, {"commands"}, {"fetch", o.path("work")}, {"sync", o.path("all.json")}} {
		o.site.ResetCounts()
		contains(t, o.exits(1, args...).stderr, "rate limited", "2 more repositories")
		Equal(t, "requests of "+args[0], o.site.Reads(), 1)
	}

	t.Log("serve asks again only when the pause is over.")
	o.site.ResetCounts()
	_, log, stop := o.serve("--run-at-start=false", "--poll", "20ms", "--schedule", "0 0 30 2 *")
	eventually(t, "five polls", func() bool { return strings.Count(log.String(), "the run was not complete") >= 5 })
	stop()
	if o.site.Reads() > 2 { // the first poll and the check for readiness may overlap
		t.Errorf("serve made %d requests", o.site.Reads())
	}
}

func TestServeHasOneWriteBudget(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	u.site.Comment(Writer, 1, "/driftbot help")
	_, log, _ := u.serve(u.dir, "--run-at-start=false", "--poll", "20ms", "--schedule", "0 0 30 2 *", "--max-writes", "2")
	eventually(t, "the first reply", func() bool { return strings.Contains(log.String(), "msg=answer") })
	u.site.Comment(Writer, 1, "/driftbot help")
	eventually(t, "the next polls", func() bool {
		return strings.Count(log.String(), "the write budget is spent") >= 2 || strings.Count(log.String(), "msg=answer") >= 2
	})
	Equal(t, "replies", len(u.botComments(1)), 1)
}
