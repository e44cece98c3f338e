package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const goldenCommit = "4f2a9c1000000000000000000000000000000000"

// A transcript is all that people see on the forge, step by step.
type transcript struct {
	*user
	text strings.Builder
	// seen holds each issue as it was last written down, and lastComment the latest comment that was.
	seen        map[int]string
	lastComment int64
}

func newTranscript(t *testing.T) *transcript {
	t.Parallel()
	u := newUser(t, GitHub(t))
	u.today = time.Date(2026, 5, 18, 9, 0, 0, 0, time.UTC)
	return &transcript{user: u, seen: map[int]string{}}
}

// step syncs the reports, a day after the step before, and writes down what that changed.
func (tr *transcript) step(title string, document drift.Document) {
	tr.t.Helper()
	tr.driftbot("sync", tr.save(document))
	tr.ahead += when.Day
	fmt.Fprintf(&tr.text, "\n# ======== %s\n", title)
	latest := tr.lastComment
	for _, issue := range tr.site.Issues() {
		tr.writeIssue(issue)
		for _, comment := range tr.site.Comments(issue.Number) {
			latest = max(latest, comment.ID)
			if comment.ID > tr.lastComment && comment.Author == Bot {
				said, _, _ := strings.Cut(comment.Body, "\n<!-- driftbot:comment")
				fmt.Fprintf(&tr.text, "\n## ---- Comment on #%d\n\n%s", issue.Number, said)
			}
		}
	}
	tr.lastComment = latest
}

func (tr *transcript) writeIssue(issue forge.Issue) {
	state, body := "open", page.Visible(issue.Body)
	if !issue.Open { // beneath its banner, a closed issue stays as it was
		state = "closed"
		body, _, _ = strings.Cut(body, "\n\n")
	}
	shown := fmt.Sprintf("\n## ---- #%d, %s, %s: %s\n\n%s\n", issue.Number, state, sorted(issue.Labels), issue.Title, strings.TrimSpace(body))
	if tr.seen[issue.Number] != shown {
		tr.seen[issue.Number] = shown
		tr.text.WriteString(shown)
	}
}

var loopback = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// compare holds the transcript against its golden file.
func (tr *transcript) compare(name string) {
	tr.t.Helper()
	got := "<!-- Made by a test. `make generate` rewrites it. -->\n" + loopback.ReplaceAllString(tr.text.String(), "https://forge.example")
	path := filepath.Join("testdata", "golden", name+".md")
	if *update {
		lab.WriteFiles(tr.t, ".", map[string]string{path: got})
	}
	want := Try(os.ReadFile(path)).Must(tr.t)
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		tr.t.Errorf("%s differs (-golden +now). If that is meant, run `make generate`.\n%s", path, diff)
	}
}

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// reportOf runs a command that prints one report, and takes out what differs between machines.
func (u *user) reportOf(args ...string) drift.Report {
	u.t.Helper()
	printed := u.driftbot(append(args, "--format", "json")...)
	report := Try(drift.ParseDocuments([]byte(printed))).Must(u.t)[0].Reports[0]
	report.Commit = goldenCommit
	report.ScannedAt = time.Time{}
	report.CommittedAt = time.Time{}
	report.Tool = versionNumber.ReplaceAllString(report.Tool, "X.Y.Z")
	for i := range report.Commits {
		report.Commits[i].SHA = goldenCommit
	}
	return report
}

func alone(reports ...drift.Report) drift.Document { return drift.Document{Reports: reports} }

// life takes one report's issue from its opening to its close.
func (tr *transcript) life(name string, report drift.Report, commands ...string) {
	tr.t.Helper()
	tr.step("A scan finds drift", alone(report))
	tr.site.Comment(Writer, 1, "/driftbot "+strings.Join(commands, "\n/driftbot "))
	tr.step("A maintainer gives commands", alone(report))
	tr.step("A scan is clean", alone(drift.Report{Target: report.Target, Engine: report.Engine, Commit: goldenCommit, Status: drift.Clean}))
	tr.compare(name)
}

func testdataOf(engine string, parts ...string) string {
	return filepath.Join(slices.Concat([]string{lab.Root(), "internal", "scan", engine}, parts)...)
}

func TestGoldenOpenTofu(t *testing.T) {
	tr := newTranscript(t)
	report := tr.reportOf("report", "--name", "stacks/platform", testdataOf("terraform", "plan", "testdata", "k8s-platform.plan.json"))
	tr.life("tofu", report, "explain null_resource.*", "explain kubernetes_secret_v1.*", "ack null_resource.* because it is idempotent",
		"snooze 7d helm_release.*", "ignore kubernetes_deployment_v1.* because the autoscaler owns it", "rescan")
}

func TestGoldenTerraform(t *testing.T) {
	tr := newTranscript(t)
	report := tr.reportOf("report", "--name", "stacks/platform", testdataOf("terraform", "plan", "testdata", "k8s-platform-terraform.plan.json"))
	tr.life("terraform", report, "explain null_resource.*", "ack", "snooze 2026-06-01 because of the freeze")
}

func TestGoldenTerragrunt(t *testing.T) {
	lab.Need(t, "terragrunt", "tofu")
	tr := newTranscript(t)
	tr.write(map[string]string{"live/app/terragrunt.hcl": "\n", "live/app/main.tf": stack(1, "web", "old"), "live/app/backend.tf": localBackend(t)})
	tr.tool("live/app", "terragrunt", "run", "--non-interactive", "--", "apply", "-auto-approve")
	tr.write(map[string]string{"live/app/main.tf": stack(3, "web", "worker")})
	lab.Commit(t, tr.dir, "Scale up")
	tr.life("terragrunt", tr.reportOf("scan", tr.dir), "explain *", "rescan")
}

func localBackend(t *testing.T) string {
	return fmt.Sprintf("terraform {\n  backend \"local\" {\n    path = %q\n  }\n}\n", filepath.Join(t.TempDir(), "state"))
}

func TestGoldenPuppetCatalogs(t *testing.T) {
	tr := newTranscript(t)
	catalog := func(side string) string {
		return testdataOf("puppet", "testdata", "catalogs", "destructive."+side+".json")
	}
	report := tr.reportOf("report", "--name", "fleet", "--before", catalog("before"), "--after", catalog("after"))
	// The lines differ by whether these tests lie in a repository.
	report.Reproduce = []string{"driftbot report --before destructive.before.json --after destructive.after.json --values all"}
	tr.life("puppet-catalogs", report, "explain User*", "ignore Package*", "rescan")
}

func TestGoldenPuppetReport(t *testing.T) {
	tr := newTranscript(t)
	report := tr.reportOf("report", "--name", "fleet", "--values", "all", testdataOf("puppet", "testdata", "reports", "refresh.last_run_report.yaml"))
	tr.life("puppet-report", report, "explain File*", "ack")
}

func TestGoldenAnsible(t *testing.T) {
	playbook := filepath.Join(lab.Root(), ".tools", "ansible-2.20", "bin", "ansible-playbook")
	lab.Need(t, "git", playbook)
	tr := newTranscript(t)
	tr.copyExample("ansible")
	tr.setenv("PATH="+filepath.Dir(playbook)+":"+os.Getenv("PATH"), "HOME="+t.TempDir(), "LC_ALL=C.UTF-8", "PACKAGES="+tr.path("hosts"))
	tr.write(map[string]string{
		"library/folder_package.py":         packageModule,
		"group_vars/storage.yml":            "storage_packages: [objstore]\nstorage_package_manager: folder_package\n",
		"hosts/node1/etc/objstore/sdb.yaml": "device: /dev/sdb\nsize: 50Gi\n",
	})
	lab.Commit(t, tr.dir, "Add the storage role")
	tr.life("ansible", tr.reportOf("scan", tr.dir), "explain `storage : Describe the disk*`", "snooze 3d `storage : Install*`", "rescan")
}

func TestGoldenTroubles(t *testing.T) {
	tr := newTranscript(t)
	everywhere := func(cause string) drift.Document {
		return alone(failing("net", cause), failing("dns", cause), failing("mail", cause))
	}
	unhealthy := scanned("net")
	unhealthy.Health = []drift.Health{{Name: "The site answers", Detail: "status 503"}}
	partial := scanned("net", web)
	partial.Status, partial.Error = drift.Partial, "web2: unreachable"

	tr.step("One target drifts, and one cannot be scanned", alone(scanned("net", web), failing("app", "tofu init failed:\nError: no credentials")))
	tr.step("The drift grows", alone(scanned("net", web, db), scanned("app")))
	tr.site.Comment(Writer, 2, "/driftbot help\n/driftbot snoze 7d\n/driftbot ignore aws_instance.wbe\n/driftbot snooze\n/driftbot resume")
	tr.site.Comment(Reader, 2, "/driftbot ack")
	tr.site.Comment(Writer, 3, "/driftbot ack")
	tr.step("Commands go wrong, and the scan is partial", alone(partial))
	tr.step("Three targets fail for one reason", everywhere("tofu plan failed:\nError: the token has expired"))
	tr.step("They recover, but a health check fails", alone(unhealthy, scanned("dns"), scanned("mail")))
	tr.site.Close(Writer, 2)
	tr.step("A person closes the issue, and drift returns", alone(scanned("net", api)))
	tr.site.Comment(Writer, 2, "/driftbot ignore * because it is planned")
	tr.step("Everything is accepted", alone(scanned("net", api)))
	tr.site.Comment(Writer, 2, "/driftbot resume")
	tr.step("That is undone", alone(scanned("net", api)))
	tr.step("The target is removed", drift.Document{Scope: &drift.Scope{Targets: []string{"dns"}}})
	tr.compare("troubles")
}
