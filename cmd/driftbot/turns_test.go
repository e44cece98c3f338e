package main

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"driftbot/internal/issue/page"
	. "driftbot/internal/lab/forgelab"
)

// withTwoReviewedIssues has the issues 1 and 2, of the stacks app and db. Their commands are answered from one saved scan.
func withTwoReviewedIssues(t *testing.T, site *Site) (a *applier, scan string) {
	a = newUnscannedApplier(t, site, "tofu")
	a.write(map[string]string{
		".driftbot.yaml": applySettings + "defaults: {engine: tofu, allow_empty_state: true}\ntargets: [{path: app}, {path: db}]\n",
		"db/main.tf":     logged("db", 1, ""),
	})
	a.change(logged("web", 1, ""))
	document := parseReport(t, a.driftbot("scan", a.dir, "--format", "json"))
	for i := range document.Reports {
		document.Reports[i].ScannedAt = time.Time{} // so that it answers every comment
	}
	scan = newUser(t, nil).save(document)
	a.driftbot("sync", scan)
	for number := 1; number <= 2; number++ {
		site.EditBody(Writer, number, strings.ReplaceAll(site.Issue(number).Body, "- [ ] ", "- [x] "))
	}
	return a, scan
}

func TestAppliesRunInTurn(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, site *Site) {
		a, scan := withTwoReviewedIssues(t, site)
		site.Comment(Writer, 2, "/driftbot apply")
		site.Comment(Writer, 1, "/driftbot apply")
		a.driftbot("sync", scan)
		Equal(t, "started", site.Started(), 1)
		digest := digestInReply.FindStringSubmatch(a.lastWord(2))[1]
		contains(t, a.lastWord(1), "waits for its turn", "#2")
		a.quietly("sync", scan)

		t.Log("A stranger cannot say that the first has ended.")
		forged := site.Comment(Reader, 2, page.Keyed("It **did not start**.", "apply:"+digest))
		a.quietly("sync", scan)
		site.Call(Admin, http.MethodDelete, "/issues/comments/"+strconv.FormatInt(forged, 10), nil, nil)

		t.Log("Nothing starts at any point of the first, up to its last scan.")
		bot := *a.user
		bot.ahead = -10 * time.Minute // so that it waits for no sign of life, which this test holds up
		var busy atomic.Bool
		site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			if r.Method == http.MethodPatch && strings.Contains(r.URL.Path, "/comments/") && busy.CompareAndSwap(false, true) {
				bot.try("sync", scan)
				busy.Store(false)
			}
			forge.ServeHTTP(w, r)
		})
		a.driftbot("apply", a.dir, "--issue", "2", "--yes", "--digest", digest)
		busy.Store(true)
		Equal(t, "started while the first ran", site.Started(), 1)

		a.driftbot("commands", a.dir)
		Equal(t, "started afterwards", site.Started(), 2)
		a.driftbot(a.arguments("--digest", digestInReply.FindStringSubmatch(a.lastWord(1))[1])...)
		Equal(t, "applied", a.applied(), []string{"db", "web"})
	})
}

func TestAWorkflowThatNeverReportsBackGivesUpItsTurn(t *testing.T) {
	t.Parallel()
	a, scan := withTwoReviewedIssues(t, GitHub(t))
	a.site.Comment(Writer, 1, "/driftbot apply")
	a.site.Comment(Writer, 2, "/driftbot apply")
	a.driftbot("sync", scan, "--target", "db")
	Equal(t, "started ahead of another run's earlier request", a.site.Started(), 0)
	a.driftbot("sync", scan)
	Equal(t, "started", a.site.Started(), 1)

	reply := a.site.Comments(1)[1]
	a.site.Call(Admin, http.MethodDelete, "/issues/comments/"+strconv.FormatInt(reply.ID, 10), nil, nil)
	a.driftbot("sync", scan)
	Equal(t, "started once the reply is deleted", a.site.Started(), 2)

	a.site.Comment(Writer, 1, "/driftbot apply")
	a.driftbot("sync", scan)
	Equal(t, "started", a.site.Started(), 2)
	a.ahead = 25 * time.Hour
	a.driftbot("sync", scan)
	Equal(t, "started a day later", a.site.Started(), 3)
}
