package main

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/cli"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) { userlab.Main(m) }

// user is a userlab.User who also has real tools. The fields mean what they do there.
type user struct {
	t        testing.TB
	site     *forgelab.Site
	build    cli.Build
	dir      string
	env      []string
	today    time.Time
	ahead    time.Duration
	stdin    string
	keyboard io.Reader
	began    time.Time
}

func newUser(t testing.TB, site *forgelab.Site) *user {
	u := userlab.NewUser(t, site)
	if _, isTest := t.(*testing.T); isTest {
		u.Setenv("TF_DISABLE_PLUGIN_TLS=1") // the keys cost more than a small provider's work; startAWS puts it back
	}
	return &user{t: t, site: site, build: u.Build, dir: u.Dir, env: u.Env, began: u.Began}
}

func onGitHub(t *testing.T) *user {
	t.Parallel()
	return newUser(t, forgelab.GitHub(t))
}

// each runs a story on both forges.
func each(t *testing.T, story func(*testing.T, *user)) {
	t.Parallel()
	forgelab.Each(t, func(t *testing.T, site *forgelab.Site) { story(t, newUser(t, site)) })
}

func (u *user) setenv(entries ...string) { u.env = append(u.env, entries...) }

// tool runs another program in a folder under the user's, with the user's environment.
func (u *user) tool(folder string, args ...string) string {
	u.t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = u.path(folder), u.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return string(out)
}

// apply initializes and applies the stack in the folder.
func (u *user) apply(folder string) {
	u.t.Helper()
	u.tool(folder, "tofu", "init", "-no-color")
	u.tool(folder, "tofu", "apply", "-auto-approve", "-no-color")
}

type result struct {
	code           int
	stdout, stderr string
}

// eventually waits for a condition that another goroutine or process brings about.
func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

// planOf reports on a plan that has one change.
func (u *user) planOf(address, actions, before, after string) drift.Report {
	kind, name, _ := strings.Cut(address, ".")
	u.write(map[string]string{"plan.json": fmt.Sprintf(`{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": [
		{"address": %q, "mode": "managed", "type": %q, "name": %q, "change": {"actions": [%q], "before": %s, "after": %s}}]}`, address, kind, name, actions, before, after)})
	return u.reportOf("report", "--name", "net", u.path("plan.json"))
}

func sorted(list []string) []string { return slices.Sorted(slices.Values(list)) }

// The rest hands on to userlab, which says what each does.

var (
	web      = userlab.Web
	api      = userlab.API
	db       = userlab.DB
	changed  = userlab.Changed
	scanned  = userlab.Scanned
	failing  = userlab.Failing
	contains = userlab.Contains
	lacks    = userlab.Lacks
)

func (u *user) shared() *userlab.User {
	return &userlab.User{
		T: u.t, Site: u.site, Build: u.build, Dir: u.dir, Env: u.env,
		Today: u.today, Ahead: u.ahead, Stdin: u.stdin, Keyboard: u.keyboard, Began: u.began,
	}
}

func resultOf(r userlab.Outcome) result { return result{r.Code, r.Stdout, r.Stderr} }

func (u *user) write(files map[string]string)       { u.shared().Write(files) }
func (u *user) path(name string) string             { return u.shared().Path(name) }
func (u *user) try(args ...string) result           { return resultOf(u.shared().Try(args...)) }
func (u *user) process(args ...string) *exec.Cmd    { return u.shared().Process(args...) }
func (u *user) save(document drift.Document) string { return u.shared().Save(document) }
func (u *user) issues() []forge.Issue               { return u.shared().Issues(record.Target) }
func (u *user) botComments(number int) []string     { return u.shared().BotComments(number) }
func (u *user) lastWord(number int) string          { return u.shared().LastWord(number) }
func (u *user) say(command string)                  { u.shared().Say(command) }
func (u *user) killedAtWrite(n int32, args ...string) bool {
	return u.shared().KilledAtWrite(n, args...)
}

func (u *user) exits(code int, args ...string) result {
	u.t.Helper()
	return resultOf(u.shared().Exits(code, args...))
}

func (u *user) driftbot(args ...string) string {
	u.t.Helper()
	return u.shared().Driftbot(args...)
}

func (u *user) quietly(args ...string) {
	u.t.Helper()
	u.shared().Quietly(args...)
}

func (u *user) sync(reports ...drift.Report) {
	u.t.Helper()
	u.shared().Sync(reports...)
}

func (u *user) issue() forge.Issue {
	u.t.Helper()
	return u.shared().Issue()
}

func (u *user) only(kind record.Kind) forge.Issue {
	u.t.Helper()
	return u.shared().Only(kind)
}

func (u *user) lastSaid() string {
	u.t.Helper()
	return u.shared().LastSaid()
}

func (u *user) tick(number int, text string) {
	u.t.Helper()
	u.shared().Tick(number, text)
}

func (u *user) answer(as, comment string, reaction forge.Reaction, args ...string) string {
	u.t.Helper()
	return u.shared().Answer(as, comment, reaction, args...)
}
