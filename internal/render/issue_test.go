package render_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/prose"
)

func item(address string, risk drift.Risk) drift.Item {
	return drift.Item{
		Address: address, Action: drift.Update, Cause: drift.Outside, Risk: risk, File: "stacks/net/main.tf", Line: 7,
		Changes: []drift.Change{{Path: "size", Before: "5", After: "2"}},
		Notes:   []drift.Note{{Rule: "reverts-manual-change", Risk: risk, Text: "It is reverted.", Checklist: "Reverting {address} is intended"}},
	}
}

func plainReport(items int) drift.Report {
	report := drift.Report{Target: "stacks/net", Engine: "tofu", Commit: "4f2a9c1"}
	for i := range items {
		report.Items = append(report.Items, item("aws_instance.n"+drift.Hash(fmt.Sprint(i)), drift.Medium))
	}
	report.Settle()
	return report
}

func instances(count int) drift.Report {
	report := plainReport(0)
	for i := range count {
		instance := item(fmt.Sprintf("aws_instance.web[%d]", i), drift.Medium)
		instance.Family = "aws_instance.web[*]"
		report.Items = append(report.Items, instance)
	}
	report.Settle()
	return report
}

func has(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from\n%s", phrase, prose.Clip(page.Visible(text), 5000))
		}
	}
}

// update takes an issue's body through one more scan.
func update(body string, report drift.Report) string {
	read := page.Read("", body)
	issue := triage.Issue{Number: 1, Open: true, Record: read.Record, Approved: read.Approvals()}
	return render.Issue(site, decider.Target(triage.Target{Name: report.Target, Report: &report, Issues: []triage.Issue{issue}})[0], read).Body
}

func TestManyInstancesAreOneRowAndOneBox(t *testing.T) {
	body := render.Issue(site, opening(instances(40)), page.Page{}).Body
	has(t, body, "**Reverting 40 × [`aws_instance.web[*]`](https://git.example.test/acme/infra/src/commit/4f2a9c1/stacks/net/main.tf#L7) is intended.** ")
	if boxes := strings.Count(body, "- [ ] **Reverting"); boxes != 1 {
		t.Errorf("%d boxes, want 1", boxes)
	}
	ticked := strings.Replace(body, "- [ ] **Reverting", "- [x] **Reverting", 1)
	has(t, update(ticked, instances(39)), "- [x] **Reverting 39 ×")
	has(t, update(ticked, instances(2)), "- [x] **Reverting [`aws_instance.web[0]`]", "- [x] **Reverting [`aws_instance.web[1]`]")
	has(t, update(ticked, instances(41)), "- [ ] **Reverting 41 ×")

	unticked := strings.Replace(update(ticked, instances(39)), "- [x] **Reverting", "- [ ] **Reverting", 1)
	has(t, update(unticked, instances(38)), "- [ ] **Reverting 38 ×")
}

func TestAnIssueAlwaysFits(t *testing.T) {
	noise := func(seed string, length int) string {
		var text strings.Builder
		for i := 0; text.Len() < length; i++ {
			text.WriteString(drift.Hash(seed, fmt.Sprint(i)))
		}
		return text.String()
	}
	manyChanges, longNames, manyHosts, longLists := plainReport(30), plainReport(300), plainReport(200), plainReport(5)
	for i := range manyChanges.Items {
		for n := range 300 {
			manyChanges.Items[i].Changes = append(manyChanges.Items[i].Changes, drift.Change{Path: noise(fmt.Sprint(i, n), 60), Diff: noise(fmt.Sprint(n, i), 600)})
		}
	}
	for i := range longNames.Items {
		longNames.Items[i].Address = noise(fmt.Sprint(i), 3000)
	}
	for n := range 8000 {
		host := noise(fmt.Sprint(n), 24)
		manyHosts.Items[n%3].Hosts = append(manyHosts.Items[n%3].Hosts, host)
		longLists.NotChecked = append(longLists.NotChecked, drift.Gap{What: host, Why: prose.Text(host)})
		longLists.Health = append(longLists.Health, drift.Health{Name: host})
	}
	manyHosts.Nodes = []drift.Nodes{{Names: slices.Concat(manyHosts.Items[0].Hosts, manyHosts.Items[1].Hosts, manyHosts.Items[2].Hosts)}}
	manyHosts.Refreshes = []drift.Refresh{{Address: "Service[a]", Effect: drift.Restart, Hosts: manyHosts.Nodes[0].Names, Because: manyHosts.Nodes[0].Names}}
	longError := plainReport(5)
	longError.Status, longError.Error = drift.Partial, noise("error", 200_000)

	for name, report := range map[string]drift.Report{
		"many items": plainReport(5000), "many instances": instances(5000), "many changes": manyChanges, "long names": longNames,
		"many hosts": manyHosts, "long lists": longLists, "a long error": longError,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report.Items = append(report.Items, item("zzz_database.main", drift.Critical))
			written := render.Issue(site, opening(report), page.Page{})
			if len(written.Body) > page.MaxBody {
				t.Fatalf("%d bytes", len(written.Body))
			}
			has(t, written.Body, "- [ ] **Reverting [`zzz_database.main`]", fmt.Sprintf("**Update (%d)**", len(report.Items)))
			if total := page.Read("", written.Body).Record.Total(); total != len(report.Items) {
				t.Errorf("the marker accounts for %d items of %d", total, len(report.Items))
			}
		})
	}
}

func TestLongNotesPushOutRowsAndStay(t *testing.T) {
	note := strings.Repeat("A line of the incident's timeline.\n", 1200)
	body := update(render.Issue(site, opening(plainReport(400)), page.Page{}).Body+"\n"+note, plainReport(401))
	if len(body) > page.MaxBody {
		t.Errorf("%d bytes", len(body))
	}
	has(t, body, strings.TrimSpace(note), "items left out")
}

func TestANoteOutlivesItsBox(t *testing.T) {
	report := plainReport(2)
	body := render.Issue(site, opening(report), page.Page{}).Body
	gone := lineWith(body, "**Reverting [`"+report.Items[1].Address)
	body = strings.Replace(body, gone, gone+" says Bob", 1) + " typed at the end"
	report.Items = report.Items[:1]
	has(t, update(body, report), "says Bob", "typed at the end")
}

func TestColourOnlyWhenAsked(t *testing.T) {
	document := drift.Document{Reports: []drift.Report{plainReport(1)}}
	if plain, coloured := render.Text(document, site.Engines, false), render.Text(document, site.Engines, true); strings.Contains(plain, "\x1b") || !strings.Contains(coloured, "\x1b[33mdrifted\x1b[0m") {
		t.Errorf("plain:\n%q\ncoloured:\n%q", plain, coloured)
	}
}

// The samples were written by the release that introduced their version, and are never regenerated.
func TestAVersion1IssueOpensWhole(t *testing.T) {
	body, err := os.ReadFile("testdata/issue-v1.md")
	if err != nil {
		t.Fatal(err)
	}
	read := page.Read("", string(body))
	r := read.Record
	got := []any{read.Problem, r.Identity, len(r.Report.Items), r.Holds[0].Address, r.Holds[0].By, r.Acks[0].By, r.Labels, r.Commands}
	want := []any{nil, record.Identity{Kind: record.Target, Key: "stacks/net"}, 3, "aws_instance.n673aeeb08cfb", "alice", "alice", []string{"drift", "risk/medium"}, []int64{7}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}

	same := plainReport(3)
	issue := triage.Issue{Number: 1, Open: true, Record: r, Approved: read.Approvals()}
	actions := decider.Target(triage.Target{Name: same.Target, Report: &same, Issues: []triage.Issue{issue}})
	if len(actions) != 1 || actions[0].Event != nil {
		t.Fatalf("the same findings give %+v, want one quiet update", actions)
	}
	issue.Record = render.Issue(site, actions[0], read).Record
	if again := decider.Target(triage.Target{Name: same.Target, Report: &same, Issues: []triage.Issue{issue}}); len(again) > 0 {
		t.Errorf("the next scan would %s it again", again[0].Verb)
	}
	updated := update(string(body), plainReport(4))
	has(t, updated, "Ask Bob first.", "- [x] `tofu apply` succeeds", "snoozed until")
	if ticks, tables := strings.Count(updated, "- [x] **Reverting"), strings.Count(updated, "**Update ("); ticks != 2 || tables != 1 {
		t.Errorf("%d ticked reviews and %d tables, want 2 and 1, in\n%s", ticks, tables, updated)
	}
}

func TestAQuestionThatNamesNoItemIsAskedOnce(t *testing.T) {
	report := plainReport(5)
	for i := range report.Items {
		report.Items[i].Notes[0].Checklist = "Restarting `Service[ferm]` is safe"
	}
	report.Items = append(report.Items, drift.Item{Address: "check.label", Action: drift.Check, Risk: drift.Medium, Detail: "exits with 1"})
	report.Health = []drift.Health{{Name: "It answers", Detail: "status 503"}}
	body := render.Issue(site, opening(report), page.Page{}).Body
	has(t, body, "is safe ([`aws_instance.", "and 3 more).**", "- `check.label`: exits with 1", "- [ ] It answers (driftbot ticks this): status 503")
	if boxes := strings.Count(body, "- [ ] "); boxes != 4 {
		t.Errorf("%d boxes, want the restart, the apply, the plan and the health check, in\n%s", boxes, page.Visible(body))
	}
	report.Items = report.Items[1:]
	has(t, update(strings.Replace(body, "- [ ] **Restarting", "- [x] **Restarting", 1), report), "- [x] **Restarting")
}
