package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"driftbot/internal/cli"
	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

// beDriftbot makes the test binary the program itself, for tests that need a process to signal or to kill.
const beDriftbot = "DRIFTBOT_TEST_BE_DRIFTBOT"

func TestMain(m *testing.M) {
	if os.Getenv(beDriftbot) != "" {
		main()
	}
	lab.UseTools()
	code := m.Run()
	forgelab.Stop()
	os.Exit(code)
}

// user is someone who runs driftbot: with a folder, an environment, a clock, and perhaps a forge.
type user struct {
	t     testing.TB
	site  *forgelab.Site
	build cli.Build
	dir   string
	env   []string
	// today, if set, stops the clock, and ahead is how far it is set forward.
	today time.Time
	ahead time.Duration
	stdin string
	// keyboard, if set, is read in place of stdin.
	keyboard io.Reader
	// began is when the user was made, by the real clock.
	began time.Time
}

// newUser gives a user an empty folder. With a site, the forge's variables are set.
func newUser(t testing.TB, site *forgelab.Site) *user {
	u := &user{t: t, site: site, dir: t.TempDir(), began: time.Now(), build: cli.Build{Engines: builtin.Engines(), Commands: builtin.Commands()}}
	u.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "DRIFTBOT_") || strings.HasPrefix(entry, "GITHUB_") || strings.HasPrefix(entry, "GITEA_")
	})
	u.setenv("DRIFTBOT_CACHE_DIR=" + t.TempDir())
	if site != nil {
		u.setenv("DRIFTBOT_FORGE="+string(site.Kind), "DRIFTBOT_FORGE_URL="+site.URL, "DRIFTBOT_REPO="+site.Repo, "DRIFTBOT_TOKEN="+site.Token)
	}
	return u
}

func (u *user) setenv(entries ...string) { u.env = append(u.env, entries...) }

func (u *user) write(files map[string]string) { lab.WriteFiles(u.t, u.dir, files) }

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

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

// syncedDocument is what sync prints as JSON.
type syncedDocument struct {
	drift.Document
	Actions  []jsonAction
	Deferred []string
	DryRun   bool `json:"dry_run"`
}

type jsonAction struct {
	Action, Target, URL, Title, Why, Body string
	Issue                                 int
	Comments                              []string
}

type result struct {
	code           int
	stdout, stderr string
}

// lockedBuffer can be read while a server writes to it.
type lockedBuffer struct {
	mutex  sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.String()
}

func (u *user) system(stdout, stderr *lockedBuffer) cli.System {
	today, ahead := u.today, u.ahead
	return cli.System{
		Stdin: cmp.Or[io.Reader](u.keyboard, strings.NewReader(u.stdin)), Stdout: stdout, Stderr: stderr, Environment: slices.Clone(u.env),
		Now: func() time.Time { return cmp.Or(today, time.Now()).Add(ahead) }, HTTP: forge.HTTPOptions{Sleep: forgelab.NoSleep},
	}
}

// try runs driftbot, whatever comes of it.
func (u *user) try(args ...string) result { return u.tryUntil(context.Background(), args...) }

func (u *user) tryUntil(ctx context.Context, args ...string) result {
	var stdout, stderr lockedBuffer
	code := cli.Run(ctx, u.build, u.system(&stdout, &stderr), args)
	return result{code, stdout.String(), stderr.String()}
}

// exits runs driftbot, which must exit with the code.
func (u *user) exits(code int, args ...string) result {
	u.t.Helper()
	r := u.try(args...)
	if r.code != code {
		u.t.Fatalf("driftbot %q exited with %d, want %d\n%s\n%s", args, r.code, code, r.stdout, r.stderr)
	}
	return r
}

// driftbot runs driftbot, which must succeed, and returns what it printed.
func (u *user) driftbot(args ...string) string {
	u.t.Helper()
	return u.exits(0, args...).stdout
}

// quietly runs driftbot, which must write nothing to the forge.
func (u *user) quietly(args ...string) {
	u.t.Helper()
	u.site.ResetCounts()
	out := u.driftbot(args...)
	passedMidnight := u.today.IsZero() && u.began.UTC().YearDay() != time.Now().UTC().YearDay()
	datesDashboard := passedMidnight && u.site.Writes() == 1 && strings.Contains(out, "Drift dashboard")
	if u.site.Writes() != 0 && !datesDashboard {
		u.t.Fatalf("driftbot %q made %d writes, want none\n%s", args, u.site.Writes(), out)
	}
}

// quietlyOnANewDay is quietly for a day's first sweep, which dates the dashboard.
func (u *user) quietlyOnANewDay(args ...string) {
	u.t.Helper()
	u.site.ResetCounts()
	if out := u.driftbot(args...); u.site.Writes() != 1 || !strings.Contains(out, "Drift dashboard") {
		u.t.Fatalf("driftbot %q made %d writes, want one to the dashboard\n%s", args, u.site.Writes(), out)
	}
}

// process returns driftbot as a process of its own, not yet started.
func (u *user) process(args ...string) *exec.Cmd {
	self, err := os.Executable()
	forgelab.Must(u.t, err)
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Env = u.dir, append(slices.Clone(u.env), beDriftbot+"=1")
	return cmd
}

// save writes a document where sync can read it.
func (u *user) save(document drift.Document) string {
	document.Version = drift.DocumentVersion
	document.Reports = append([]drift.Report{}, document.Reports...)
	text, err := json.Marshal(document)
	forgelab.Must(u.t, err)
	u.write(map[string]string{"report.json": string(text)})
	return u.path("report.json")
}

// sync syncs reports that say nothing of other targets.
func (u *user) sync(reports ...drift.Report) string {
	u.t.Helper()
	return u.driftbot("sync", u.save(drift.Document{Reports: reports}))
}

// issues lists the issues of one kind, lowest number first.
func (u *user) issues(kind record.Kind) []forge.Issue {
	issues := slices.DeleteFunc(u.site.Issues(), func(issue forge.Issue) bool { return page.Read(issue.Title, issue.Body).Record.Kind != kind })
	slices.SortFunc(issues, func(a, b forge.Issue) int { return a.Number - b.Number })
	return issues
}

// issue returns the repository's only issue about a target.
func (u *user) issue() forge.Issue {
	u.t.Helper()
	return u.only(record.Target)
}

func (u *user) only(kind record.Kind) forge.Issue {
	u.t.Helper()
	issues := u.issues(kind)
	if len(issues) != 1 {
		u.t.Fatalf("there are %d %s issues, want 1", len(issues), kind)
	}
	return issues[0]
}

// botComments returns what the bot has said on an issue.
func (u *user) botComments(number int) []string {
	var said []string
	for _, comment := range u.site.Comments(number) {
		if comment.Author == forgelab.Bot {
			said = append(said, comment.Body)
		}
	}
	return said
}

// tick ticks the box whose line holds the text, as Gitea's web page does: the whole body turns to CRLF.
func (u *user) tick(number int, text string) {
	u.t.Helper()
	lines := strings.Split(strings.ReplaceAll(u.site.Issue(number).Body, "\r\n", "\n"), "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "- [ ] ") && strings.Contains(line, text) })
	if at < 0 {
		u.t.Fatalf("no empty box holds %q in\n%s", text, strings.Join(lines, "\n"))
	}
	lines[at] = "- [x]" + lines[at][len("- [ ]"):]
	u.site.EditBody(forgelab.Writer, number, strings.Join(lines, "\r\n"))
}

// contains fails unless the text holds every phrase.
func contains(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Fatalf("%q is missing from\n%s", phrase, page.Visible(text))
		}
	}
}

// lacks fails if the text, or the record in its marker, holds any phrase.
func lacks(t testing.TB, text string, phrases ...string) {
	t.Helper()
	stored, err := json.Marshal(page.Read("", text).Record)
	forgelab.Must(t, err)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) || strings.Contains(string(stored), phrase) {
			t.Fatalf("%q should not be in\n%s\n%s", phrase, text, stored)
		}
	}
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

// changed is an item that was changed outside, with a box of its own.
func changed(address, from, to string) drift.Item {
	return drift.Item{
		Address: address, Action: drift.Update, Cause: drift.Outside, Risk: drift.Medium,
		Changes: []drift.Change{{Path: "size", Before: from, After: to}},
		Notes:   []drift.Note{{Rule: "reverts-manual-change", Risk: drift.Medium, Text: "Applying undoes it.", Checklist: "Reverting {address} is intended"}},
	}
}

// scanned is a whole scan of a target, which is clean when it has no items.
func scanned(target string, items ...drift.Item) drift.Report {
	report := drift.Report{Target: target, Engine: "tofu", Commit: "4f2a9c1000000000000000000000000000000000", Items: items}
	report.Path, report.Folders = target, []string{target}
	report.Settle()
	return report
}

func failing(target, cause string) drift.Report {
	report := scanned(target)
	report.Fail(cause)
	return report
}
