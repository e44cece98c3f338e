package main

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"driftbot/internal/cli"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/lab/userlab"
)

const webhookSecret = "a-webhook-secret"

// serve starts `driftbot serve` and returns its address, its log, and a function that stops it and returns its exit code.
func (u *user) serve(args ...string) (address string, log *userlab.Buffer, stop func() int) {
	ctx, cancel := context.WithCancel(context.Background())
	log = &userlab.Buffer{}
	exited := make(chan int, 1)
	system := u.shared().System(log, log)
	go func() {
		exited <- cli.Run(ctx, u.build, system, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...))
	}()
	stop = sync.OnceValue(func() int {
		cancel()
		return <-exited
	})
	u.t.Cleanup(func() { stop() })
	listening := regexp.MustCompile(`msg=listening address=(\S+)`)
	eventually(u.t, "serve to listen", func() bool { return len(exited) > 0 || listening.MatchString(log.String()) })
	contains(u.t, log.String(), "msg=listening")
	return "http://" + listening.FindStringSubmatch(log.String())[1], log, stop
}

func request(t testing.TB, method, url, body string, header ...string) (int, string) {
	t.Helper()
	r := Try(http.NewRequest(method, url, strings.NewReader(body))).Must(t)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	response, err := http.DefaultClient.Do(r)
	Must(t, err)
	defer func() { _ = response.Body.Close() }()
	return response.StatusCode, string(Try(io.ReadAll(response.Body)).Must(t))
}

// hook makes the real Gitea deliver comments, and these other events, to the server.
func (u *user) hook(address, secret string, events ...string) {
	u.site.Call(Admin, http.MethodPost, "/hooks", map[string]any{
		"type": "gitea", "active": true, "events": append(events, "issue_comment"),
		"config": map[string]string{"url": address + "/webhook", "content_type": "json", "secret": secret},
	}, nil)
}

// serveHooks starts a server that only a webhook can set to work, over a repository with one issue.
func (u *user) serveHooks(args ...string) (address string, log *userlab.Buffer) {
	u.sync(scanned("net", web))
	u.setenv("DRIFTBOT_WEBHOOK_SECRET=" + webhookSecret)
	address, log, _ = u.serve(append(args, "--run-at-start=false", "--poll", "0", "--schedule", "0 0 30 2 *", "--log-level", "debug")...)
	return address, log
}

func TestARealGiteaWebhookGetsItsReply(t *testing.T) {
	t.Parallel()
	u := newUser(t, Gitea(t))
	address, log := u.serveHooks(u.dir)
	u.hook(address, "another-secret")
	u.site.Comment(Writer, 1, "/driftbot help")
	eventually(t, "the wrongly signed delivery", func() bool { return strings.Contains(log.String(), "wrong signature") })
	Equal(t, "replies", len(u.botComments(1)), 0)

	u.hook(address, webhookSecret)
	u.site.Comment(Writer, 1, "/driftbot ack")
	eventually(t, "both replies", func() bool { return len(u.botComments(1)) == 2 })
	contains(t, u.issue().Body, "- [x] **Reverting")
}

func TestARealGiteaWebhookHasAPullRequestWarned(t *testing.T) {
	t.Parallel()
	u := newUser(t, Gitea(t))
	u.write(map[string]string{"net/main.tf": "", ".gitignore": "*.json\n"})
	u.publish("Add the stack")
	address, _ := u.serveHooks(u.dir)
	u.hook(address, webhookSecret, "pull_request", "issues")
	pull := u.site.OpenPullRequest(Writer, "Tag it", "net/tags.tf")
	says := func(text string) func() bool {
		return func() bool { return strings.Contains(strings.Join(u.botComments(pull), ""), text) }
	}
	eventually(t, "the warning", says("Not reviewed"))
	u.tick(1, "Reverting")
	eventually(t, "word of the tick", says("Reviewed."))
}

func TestDeliveriesAreCheckedAndHarmlessToRepeat(t *testing.T) {
	t.Parallel()
	u := newUser(t, GitHub(t))
	address, log := u.serveHooks(u.dir)
	payload := fmt.Sprintf(`{"action":"created","comment":{"body":"/driftbot snooze 9d"},"repository":{"full_name":%q}}`, u.site.Repo)
	deliver := func(body, secret string) int {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(body))
		status, _ := request(t, http.MethodPost, address+"/webhook", body, "X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
		return status
	}
	unsigned, _ := request(t, http.MethodPost, address+"/webhook", payload)
	Equal(t, "unsigned, signed with no secret, too large", []int{unsigned, deliver(payload, ""), deliver(payload+strings.Repeat(" ", 2<<20), webhookSecret)}, []int{401, 401, 413})

	u.site.Comment(Writer, 1, "/driftbot help")
	for range 3 {
		Equal(t, "status", deliver(payload, webhookSecret), http.StatusAccepted)
	}
	eventually(t, "the reply", func() bool { return strings.Contains(log.String(), "msg=answer") })
	u.driftbot("commands", u.dir)
	Equal(t, "replies", len(u.botComments(1)), 1)
	lacks(t, u.issue().Body, "Snoozed") // the payload's text is only a hint
}

func TestServeSweepsOnItsScheduleAndStopsCleanly(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	u := newUser(t, Gitea(t))
	u.write(map[string]string{
		"often/main.tf": stack(1, "web"), "rarely/main.tf": stack(1, "web"),
		"operator.yaml": "schedule:\n  - {cron: '@every 1s', jitter: 50ms, targets: [often]}\n  - {cron: '0 0 30 2 *', time_zone: Asia/Tokyo}\n",
	})
	u.apply("often")
	u.write(map[string]string{"often/main.tf": stack(2, "web")})
	address, log, stop := u.serve(u.dir, "--config", u.path("operator.yaml"), "--run-at-start=false", "--poll", "100ms")
	eventually(t, "two sweeps", func() bool { return strings.Count(log.String(), "msg=swept") >= 2 })
	contains(t, u.issue().Title, "Drift in often")

	_, metrics := request(t, http.MethodGet, address+"/metrics", "")
	contains(t, metrics, `driftbot_items{action="update",repository="`+u.site.Repo+`",risk="low"} 1`, "driftbot_last_success_timestamp_seconds")
	var statuses []int
	for _, route := range [][2]string{{"GET", "/healthz"}, {"GET", "/readyz"}, {"POST", "/webhook"}} {
		status, _ := request(t, route[0], address+route[1], "")
		statuses = append(statuses, status)
	}
	Equal(t, "healthz, readyz, and a webhook with no secret set", statuses, []int{200, 200, 404})

	u.site.Comment(Writer, 1, "/driftbot help")
	eventually(t, "a polled reply", func() bool { return len(u.botComments(1)) == 1 })
	Equal(t, "exit code", stop(), 0)
}

func TestAPushRescansWhatItTouches(t *testing.T) {
	o := giteaOperator(t)
	files := unappliedStacks("net", "app", "db")
	files["app/main.tf"] = moduleBlock("shared", "../modules/shared")
	files["modules/shared/main.tf"] = unappliedResource
	o.push(o.site.Repo, files)
	o.setenv("DRIFTBOT_WEBHOOK_SECRET=" + webhookSecret)
	o.push(o.site.Repo, map[string]string{"README.md": "Hello\n"})
	address, log, _ := o.serve("--run-at-start=false", "--poll", "0", "--schedule", "0 0 30 2 *", "--log-level", "debug")
	deliver := func(branch, before string) {
		body := fmt.Sprintf(`{"ref":"refs/heads/%s","before":%q,"repository":{"full_name":%q}}`, branch, before, o.site.Repo)
		mac := hmac.New(sha256.New, []byte(webhookSecret))
		mac.Write([]byte(body))
		request(t, http.MethodPost, address+"/webhook", body, "X-Gitea-Signature", fmt.Sprintf("%x", mac.Sum(nil)))
	}
	deliver("feature", strings.Repeat("0", 40))
	o.hook(address, webhookSecret, "push")

	o.push(o.site.Repo, map[string]string{"modules/shared/notes.txt": "", "net/notes.txt": ""})
	eventually(t, "the issues", func() bool { return strings.Count(log.String(), "msg=open") >= 2 })
	Equal(t, "targets with an issue", o.filed(o.site.Repo), []string{"app", "net"})
	lacks(t, log.String(), "target=db")
}

func TestRescanOnTheDashboardScansEveryTarget(t *testing.T) {
	t.Parallel()
	o := newOperator(t, GitHub(t))
	o.push(o.site.Repo, unappliedStacks("net"))
	o.driftbot("run")
	o.push(o.site.Repo, unappliedStacks("net", "app"))
	board := o.only(record.Dashboard).Number
	o.site.Comment(Writer, board, "/driftbot rescan")
	o.fetchAndScan("--for-commands")
	o.driftbot("sync", o.path("report.json"))
	Equal(t, "targets with an issue", o.filed(o.site.Repo), []string{"app", "net"})
	contains(t, o.lastWord(board), "I scanned 2 targets (2 drifted)")
}
