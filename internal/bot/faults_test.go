package bot_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func isEdit(r *http.Request) bool { return r.Method == http.MethodPatch }

// busyDay is a run with every kind of write: a new issue, news, a close, a reopening and a command.
type busyDay struct {
	*User
	round   int
	command int64
	numbers map[string]int
}

// next sets up another such run on new targets, and returns its report.
func (d *busyDay) next() string {
	d.round++
	name := func(role string) string { return fmt.Sprint(role, d.round) }
	before := []drift.Report{Scanned(name("news"), Web), Scanned(name("fixed"), Web), Scanned(name("asked"), Web, API), Scanned(name("back"), Web)}
	var opened struct {
		Actions []struct {
			Target string
			Issue  int
		}
	}
	Must(d.T, json.Unmarshal([]byte(d.Driftbot("sync", "--format", "json", d.Save(drift.Document{Reports: before}))), &opened))
	d.Sync(Scanned(name("back")))
	d.numbers = map[string]int{}
	for _, action := range opened.Actions {
		d.numbers[strings.TrimRight(action.Target, "0123456789")] = action.Issue
	}
	d.Tick(d.numbers["news"], "aws_instance.web")
	d.command = d.Site.Comment(Writer, d.numbers["asked"], "/driftbot ack aws_instance.web\n/driftbot snooze 7d aws_instance.api")
	return d.Save(drift.Document{Reports: []drift.Report{
		Scanned(name("new"), Web), Scanned(name("news"), Web, DB), Scanned(name("fixed")), Scanned(name("asked"), Web, API), Scanned(name("back"), Web),
	}})
}

func (d *busyDay) about(target string) []forge.Issue {
	return slices.DeleteFunc(d.Issues(record.Target), func(issue forge.Issue) bool { return !strings.Contains(issue.Body, "target="+target+" ") })
}

// converges checks that one more run leaves everything as an undisturbed run would have.
func (d *busyDay) converges(after, report string) {
	t := d.T
	t.Helper()
	d.Site.Intercept(nil)
	d.Driftbot("sync", report)
	d.Quietly("sync", report)

	open := slices.DeleteFunc(d.about(fmt.Sprint("new", d.round)), func(issue forge.Issue) bool { return !issue.Open })
	Equal(t, after+": open issues for the new target", len(open), 1)
	for role, want := range map[string]struct {
		open     bool
		comments int
		says     []string
	}{
		"news":  {true, 1, []string{"- [x] **Reverting `aws_instance.web`", "aws_db_instance.main"}},
		"fixed": {false, 1, []string{"**Resolved**"}},
		"asked": {true, 1, []string{"- [x] **Reverting `aws_instance.web`", "snoozed until"}},
		"back":  {true, 2, []string{"- [ ] `tofu plan` shows no changes"}},
	} {
		issue := d.Site.Issue(d.numbers[role])
		Equal(t, after+": "+role+" is open", issue.Open, want.open)
		Equal(t, after+": comments on "+role, len(d.BotComments(issue.Number)), want.comments)
		Contains(t, issue.Body, want.says...)
	}
	Equal(t, after+": labels", sorted(d.Site.Issue(d.numbers["news"]).Labels), []string{"drift", "risk/critical"})
	Equal(t, after+": reviews", strings.Count(d.Site.Issue(d.numbers["asked"]).Body, "(1 item)"), 1)
	Equal(t, after+": reaction", d.ReactionTo(d.command), []forge.Reaction{forge.ThumbsUp})
}

// atEachWrite runs a busy day once for each of its writes, with a fault at that write.
func atEachWrite(t *testing.T, onForges func(*testing.T, func(*testing.T, *Site)), disturb func(u *User, report string, arm func(Interceptor))) {
	lab.Slow(t)
	t.Parallel()
	onForges(t, func(t *testing.T, site *Site) {
		newSite := map[forge.Kind]func(testing.TB) *Site{forge.Gitea: Gitea, forge.GitHub: GitHub}[site.Kind]
		for nth := int32(1); ; nth++ {
			u := NewUser(t, newSite(t))
			day := &busyDay{User: u}
			report := day.next()
			var seen atomic.Int32
			disturb(u, report, func(fault Interceptor) {
				u.Site.InterceptOnce(func(r *http.Request) bool { return IsWrite(r) && seen.Add(1) == nth }, fault)
			})
			day.converges(fmt.Sprint("write ", nth), report)
			if seen.Load() < nth {
				const writesOfABusyDay = 12
				if nth <= writesOfABusyDay {
					t.Fatalf("the run made only %d writes", nth-1)
				}
				return
			}
		}
	})
}

func TestKilledAfterEachWrite(t *testing.T) {
	atEachWrite(t, Each, func(u *User, report string, arm func(Interceptor)) {
		process, started := u.Process("sync", report), make(chan struct{})
		arm(func(_ http.ResponseWriter, r *http.Request, forge http.Handler) {
			forge.ServeHTTP(httptest.NewRecorder(), r)
			<-started
			_ = process.Process.Kill()
			<-r.Context().Done()
		})
		Must(u.T, process.Start())
		close(started)
		_ = process.Wait() // it was killed
	})
}

// On Gitea, the forge's own tests drop replies, and the test above stops at each write.
func TestTheReplyToEachWriteIsDropped(t *testing.T) {
	atEachWrite(t, EachOnRequest, func(u *User, report string, arm func(Interceptor)) {
		arm(DropReply)
		u.Try("sync", report)
	})
}

func TestAForgeThatMisbehavesForAWhile(t *testing.T) {
	lab.Slow(t)
	OnEach(t, func(t *testing.T, u *User) {
		day := &busyDay{User: u}
		cut := func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			whole := httptest.NewRecorder()
			forge.ServeHTTP(whole, r)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(whole.Code)
			_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
		}
		for _, fault := range []struct {
			name      string
			from, to  int32
			misbehave Interceptor
			code      int
		}{
			{"500 for good", 12, 1000, Refuse(http.StatusInternalServerError), 1},
			{"429 for a moment", 9, 10, Refuse(http.StatusTooManyRequests, "Retry-After", "1"), 0},
			{"403 with Retry-After", 14, 15, Refuse(http.StatusForbidden, "Retry-After", "2"), 0},
			{"429 for an hour", 10, 1000, Refuse(http.StatusTooManyRequests, "Retry-After", "3600"), 1},
			{"an expired token", 15, 1000, Refuse(http.StatusUnauthorized), 1},
			{"cut pages", 3, 1000, cut, 1},
		} {
			report := day.next()
			var seen atomic.Int32
			u.Site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
				if n := seen.Add(1); n >= fault.from && n <= fault.to {
					fault.misbehave(w, r, forge)
				} else {
					forge.ServeHTTP(w, r)
				}
			})
			Equal(t, fault.name+": exit code", u.Try("sync", report).Code, fault.code)
			day.converges(fault.name, report)
		}

		report := day.next()
		u.Site.InterceptOnce(IsWrite, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			u.Site.Rename("renamed")
			forge.ServeHTTP(w, r)
		})
		u.Try("sync", report)
		day.converges("a rename", report)
	})
}

func TestAListThatLagsACreate(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web))
		u.Site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			if r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/issues") {
				w.Header().Set("Content-Type", "application/json")
				w.Header().Set("X-Total-Count", "0")
				_, _ = fmt.Fprint(w, "[]")
				return
			}
			forge.ServeHTTP(w, r)
		})
		u.Sync(Scanned("net", Web))
		u.Site.Intercept(nil)
		u.Sync(Scanned("net", Web))
		for _, kind := range []record.Kind{record.Target, record.Dashboard} {
			issues := u.Issues(kind)
			Equal(t, "open, the first and the second "+string(kind), []bool{issues[0].Open, issues[1].Open}, []bool{true, false})
		}
		u.Quietly("sync", u.Path("report.json"))
	})
}

var markerState = regexp.MustCompile(`state=\S+`)

func TestABodyThatWasTamperedWith(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web, API))
		u.Tick(1, "aws_instance.web")
		for name, tamper := range map[string]func(string) string{
			"garbled": func(body string) string { return markerState.ReplaceAllString(body, "state=AAAA") },
			"deleted": func(body string) string { return regexp.MustCompile(`.*state=.*`).ReplaceAllString(body, "") },
		} {
			u.Site.EditBody(Writer, 1, tamper(u.Issue().Body)+"\n\nMy note on a "+name+" marker")
			u.Sync(Scanned("net", Web, API))
			Contains(t, u.Issue().Body, "- [x] **Reverting `aws_instance.web`", "My note on a "+name+" marker")
			Equal(t, "tables after a "+name+" marker", strings.Count(u.Issue().Body, "**Update ("), 1)
			u.Quietly("sync", u.Path("report.json"))
		}

		newer := strings.ReplaceAll(u.Issue().Body, "driftbot:v1", "driftbot:v2")
		u.Site.EditBody(Writer, 1, newer)
		Contains(t, u.Sync(Scanned("net")), "a newer driftbot wrote it")
		Equal(t, "a newer driftbot's issue", []any{u.Issue().Open, u.Issue().Body}, []any{true, newer})

		// With nothing left of its marker or its title, it is no longer the bot's.
		u.Site.EditTitle(Writer, 1, "Ours now")
		u.Site.EditBody(Writer, 1, "Handled elsewhere.")
		u.Sync(Scanned("net", Web))
		Equal(t, "the erased issue", u.Site.Issue(1).Body, "Handled elsewhere.")
		Equal(t, "its successor is open", u.Issue().Open, true)
	})
}

func TestAnIssueThatWasLockedDeletedOrTransferred(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web))
		u.Site.LockIssue(1)
		u.Sync(Scanned("net", Web, API))
		Contains(t, u.Issue().Body, "aws_instance.api")

		removals := []func(int){u.Site.DeleteIssue}
		if u.Site.GitHub != nil {
			u.Site.GitHub.AddRepository("acme/other")
			u.Site.GitHub.Grant("acme/other", Bot, "write")
			removals = append(removals, func(number int) { u.Site.GitHub.TransferIssue(u.Site.Repo, number, "acme/other") })
		}
		for i, remove := range removals {
			number := u.Issue().Number
			isListing := func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/issues") }
			u.Site.InterceptOnce(isListing, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
				forge.ServeHTTP(w, r)
				remove(number)
			})
			u.Sync(Scanned("net", Changed("aws_instance.web", fmt.Sprint(i), "9")))
			if issue := u.Issue(); issue.Number == number || !issue.Open {
				t.Fatalf("no new issue took the place of #%d", number)
			}
		}
	})
}

func TestAnInterruptedSyncSaysSo(t *testing.T) {
	t.Parallel()
	u := NewUser(t, GitHub(t))
	ctx, cancel := context.WithCancel(context.Background())
	u.Site.InterceptOnce(IsWrite, func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		cancel()
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	r := u.TryUntil(ctx, "sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("net", Web)}}))
	Equal(t, "exit code and message", []any{r.Code, r.Stderr}, []any{1, "driftbot: interrupted\n"})
}

func TestAWriteThatCollidesWithAnotherIsMadeAgain(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	u.Site.InterceptOnce(isEdit, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		_, _ = w.Write([]byte(`{"message": "the issue is already changed"}`)) // as Gitea answers the later of two
	})
	u.Sync(Scanned("net", Web, DB))
	Contains(t, u.Issue().Body, DB.Address)
	Equal(t, "comments", len(u.BotComments(1)), 1)
}

// Gitea answers an edit with the issue as it stands afterwards, which may be as a later writer left it.
func TestAWriteThatIsOverwrittenAtOnceIsMadeAgain(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web))
		dashboard := u.Only(record.Dashboard)
		var edits atomic.Int32
		u.Site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			const otherShards = 2
			if isEdit(r) && strings.HasSuffix(r.URL.Path, fmt.Sprint("/", dashboard.Number)) && edits.Add(1) <= otherShards {
				forge.ServeHTTP(httptest.NewRecorder(), r)
				u.Site.EditBody(Bot, dashboard.Number, dashboard.Body)
				r.Method, r.Body, r.ContentLength = http.MethodGet, http.NoBody, 0
			}
			forge.ServeHTTP(w, r)
		})
		u.Sync(Scanned("net", Web), Scanned("dns", API))
		Contains(t, u.Only(record.Dashboard).Body, "2 targets drifted")
	})
}

func TestAForgeThatDropsEveryEditFailsTheRun(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	u.Site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if isEdit(r) {
			r.Method, r.Body, r.ContentLength = http.MethodGet, http.NoBody, 0
		}
		forge.ServeHTTP(w, r)
	})
	r := u.Exits(1, "sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("net", Web, DB)}}))
	Contains(t, r.Stderr, "did not store the body")
	Equal(t, "comments", len(u.BotComments(1)), 1)
}
