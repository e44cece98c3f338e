package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/lab/toycommand"
	"driftbot/internal/lab/toyengine"
)

// addToys is all that the toy engine and the toy command take, besides their own packages.
func (u *user) addToys() {
	u.build.Engines = append(u.build.Engines, toyengine.Engine)
	u.build.Commands = append(u.build.Commands, toycommand.Ticket{})

	const drifted = `{"/etc/sudoers": "0666", "/etc/motd": "0644"}`
	u.write(map[string]string{
		".driftbot.yaml":      "chatops: {users: [carol]}\n",
		"TICKET.md":           "Items to look at",
		"web/token":           "CANARY-toy-token",
		"web/wanted.json":     `{"/etc/sudoers": "0440", "/etc/motd": "0644", "/run/CANARY-toy-token": "0600"}`,
		"web/hosts/web1.json": drifted, "web/hosts/web2.json": drifted, "web/hosts/web3.json": drifted,
	})
	lab.Commit(u.t, u.dir, "Describe the servers")
}

func TestGoldenToyEngine(t *testing.T) {
	tr := newTranscript(t)
	tr.addToys()
	tr.life("toy", tr.reportOf("scan", tr.dir), "explain /etc/sudoers", "rescan")
}

func TestAToyEngineCanBeListed(t *testing.T) {
	u := newUser(t, nil)
	u.addToys()
	u.write(map[string]string{".driftbot.yaml": "discover: {enabled: false}\ntargets: [{path: web, engine: Modes, name: servers}]\n"})
	contains(t, u.driftbot("scan", u.dir), "servers: drifted 2 files (2 update)")
	contains(t, u.driftbot("schema"), `"modes"`)
}

func TestAnEngineThatThisBuildLacksGetsPlainWords(t *testing.T) {
	u := newUser(t, GitHub(t))
	report := scanned("shop", web, drift.Item{Address: "release.shop", Action: drift.Import})
	report.Engine = "kubernetes"
	u.sync(report)
	contains(t, u.issue().Body, "**2 resources** differ from the code", "- [ ] The change is applied", "- [ ] A scan finds nothing", "**Import (1)**")
	if body := page.Visible(u.issue().Body); strings.Contains(body, "kubernetes") {
		t.Errorf("the issue makes up a command:\n%s", body)
	}
}

func (u *user) tickets() []forge.Issue {
	return slices.DeleteFunc(u.site.Issues(), func(issue forge.Issue) bool { return !strings.HasPrefix(issue.Title, "Ticket") })
}

func TestAToyCommandsJobGoesThroughFetchScanAndSync(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.addToys()
		u.site.Push(u.dir)
		u.driftbot("run")
		contains(t, u.answer(Writer, "/driftbot help", forge.ThumbsUp, "commands"), "`/driftbot ticket ADDRESS…`")
		contains(t, u.answer(Writer, "/driftbot ticket /etc/sudoers", forge.ThumbsDown, "commands"), "Tickets are for the users under")
		contains(t, u.answer(Reader, "/driftbot ticket /etc/nothing", forge.Confused, "commands"), "Nothing in this issue matches")

		u.site.Comment(Reader, 1, "/driftbot ticket /etc/sudoers")
		work, report := filepath.Join(t.TempDir(), "work"), filepath.Join(t.TempDir(), "report.json")
		u.quietly("fetch", work, "--for-commands")
		u.site.ResetCounts()
		u.driftbot("scan", work, "--format", "json", "--output", report)
		Equal(t, "requests by the scan", u.site.Reads()+u.site.Writes(), 0)
		u.quietly("sync", report, "--dry-run")
		Equal(t, "tickets so far", len(u.tickets()), 0)

		u.driftbot("sync", report)
		u.quietly("sync", report)
		Equal(t, "tickets", len(u.tickets()), 1)
		contains(t, u.tickets()[0].Body, "Items to look at: 2")
		said := u.botComments(1)
		contains(t, said[len(said)-1], "I opened the ticket `Ticket for /etc/sudoers`.")

		u.answer(Reader, "/driftbot ticket /etc/sudoers", forge.ThumbsUp, "run")
		Equal(t, "tickets after a sweep", len(u.tickets()), 2)

		Must(t, os.Remove(u.path("TICKET.md")))
		reply := u.answer(Reader, "/driftbot ticket /etc/sudoers", forge.Confused, "commands", u.dir)
		contains(t, reply, "This failed", "open TICKET.md: no such file")
	})
}

func TestAJobHappensAtMostOnceWhicheverWriteFails(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.addToys()
		u.driftbot("run", u.dir)
		// The claim, the ticket, the reply and the reaction. The forge does each, and the bot hears that it failed.
		for failing := range 4 {
			before := len(u.tickets())
			u.site.Comment(Reader, 1, "/driftbot ticket /etc/sudoers")
			ctx, die := context.WithCancel(t.Context())
			writes := 0
			u.site.InterceptOnce(func(r *http.Request) bool {
				if IsWrite(r) {
					writes++
				}
				return writes == failing+1
			}, func(_ http.ResponseWriter, r *http.Request, forge http.Handler) {
				forge.ServeHTTP(httptest.NewRecorder(), r)
				die()
				<-r.Context().Done()
			})
			u.shared().TryUntil(ctx, "commands", u.dir)
			u.driftbot("commands", u.dir)
			said := u.botComments(1)
			Equal(t, "replies", len(said), failing+1)
			Equal(t, "new tickets", len(u.tickets())-before, min(failing, 1))
			contains(t, said[failing], []string{"I was interrupted", "I was interrupted", "I opened", "I opened"}[failing])
		}
	})
}

func TestAJobHappensOnceWhenTwoBotsSeeIt(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.addToys()
		u.driftbot("run", u.dir)
		u.site.Comment(Reader, 1, "/driftbot ticket /etc/sudoers")
		u.site.InterceptOnce(IsWrite, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			other := *u // the same repository under another spelling, which this process does not lock
			other.env = append(slices.Clone(u.env), "DRIFTBOT_FORGE_URL="+u.site.URL+"/")
			Equal(t, "the other bot's exit code", other.try("commands", u.dir).code, 0)
			forge.ServeHTTP(w, r)
		})
		u.driftbot("commands", u.dir)
		Equal(t, "tickets and replies", []int{len(u.tickets()), len(u.botComments(1))}, []int{1, 1})
	})
}
