package bot_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestTwoBotsAtOnceConverge(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		together := func(reports ...drift.Report) {
			report := u.Save(drift.Document{Reports: reports})
			var bots sync.WaitGroup
			for range 2 {
				bots.Go(func() {
					if out, err := u.Process("sync", report).CombinedOutput(); err != nil {
						t.Errorf("a concurrent run failed: %v\n%s", err, out)
					}
				})
			}
			bots.Wait()
			u.Driftbot("sync", report)
			u.Quietly("sync", report)
		}
		together(Scanned("net", Web))
		open := slices.DeleteFunc(u.Site.Issues(), func(issue forge.Issue) bool { return !issue.Open })
		Equal(t, "open issues, with the dashboard", len(open), 2)

		number := u.Issues(record.Target)[0].Number
		u.Site.Comment(Writer, number, "/driftbot ack")
		together(Scanned("net", Web))
		together(Scanned("net", Web, DB))
		Equal(t, "comments: the reply and the news", len(u.BotComments(number)), 2)
		Equal(t, "reviews", strings.Count(u.Site.Issue(number).Body, "by `alice`"), 1)
	})
}

func TestAShardSeesWhatAnotherWroteMeanwhile(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		scope := &drift.Scope{Targets: []string{"a", "b", "c", "d", "e", "f"}}
		var reports []drift.Report
		for _, name := range scope.Targets {
			reports = append(reports, Scanned(name, Web))
		}
		report := u.Save(drift.Document{Reports: reports, Scope: scope})
		u.Site.InterceptOnce(IsWrite, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			forge.ServeHTTP(w, r)
			Must(t, u.Process("sync", report, "--shard", "1/2").Run())
		})
		u.Driftbot("sync", report, "--shard", "0/2")
		Contains(t, u.Only(record.Dashboard).Body, "6 targets drifted")
	})
}

func TestATickMadeDuringTheRunSurvives(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web, API))
		isListing := func(r *http.Request) bool {
			return r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/issues")
		}
		for _, moment := range []struct {
			when  func(*http.Request) bool
			box   string
			items []drift.Item
		}{{isListing, "aws_instance.web", []drift.Item{Web, API, Changed("a.b", "1", "2")}}, {IsWrite, "aws_instance.api", []drift.Item{Web, API, DB}}} {
			u.Site.InterceptOnce(moment.when, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
				forge.ServeHTTP(w, r)
				u.Tick(1, moment.box)
			})
			u.Sync(Scanned("net", moment.items...))
			Contains(t, u.Issue().Body, "- [x] **Reverting `"+moment.box+"`", moment.items[2].Address)
		}
	})
}
