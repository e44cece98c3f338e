package puppet_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
)

type peerFigures struct {
	Total, Added, Removed, Modified int
	Percent                         string
}

// expectation holds a pair's right answers, and two other tools' own.
type expectation struct {
	Added, Removed, Canaries []string
	Modified                 map[string][]string
	Wikimedia                struct{ Main, Full peerFigures }
	Octocatalog              struct{ Added, Removed, Modified []string } `json:"octocatalog_diff"`
	Labelled                 map[string]any                              `json:"model_labelled"`
	Refreshed                *struct {
		Existing []string `json:"existing_services"`
		New      []string `json:"new_services"`
		Execs    []string
	}
}

func expectations(t testing.TB) map[string]expectation {
	var all struct{ Pairs map[string]expectation }
	must(t, json.Unmarshal(testdata(t, "catalogs/expected.json"), &all))
	return all.Pairs
}

func pair(t testing.TB, name string) (before, after []byte) {
	return testdata(t, "catalogs/"+name+".before.json"), testdata(t, "catalogs/"+name+".after.json")
}

func checkFigures(t *testing.T, got *drift.Catalog, want expectation) {
	t.Helper()
	equal(t, "main figures", peerFigures{got.Total, got.Added, got.Removed, got.Modified, fmt.Sprintf("%.2f%%", got.Percent)}, want.Wikimedia.Main)
	equal(t, "full figures", peerFigures{got.Total, got.Added, got.Removed, got.ModifiedFull, fmt.Sprintf("%.2f%%", got.PercentFull)}, want.Wikimedia.Full)
}

func TestEveryPairGivesItsExpectedAnswers(t *testing.T) {
	t.Parallel()
	noise := []string{"File[/etc/order.conf]", "File[/etc/single.conf]", "File[/etc/tagged.conf]", "File[/etc/gone.conf]"}
	for name, want := range expectations(t) {
		t.Run(name, func(t *testing.T) {
			before, after := pair(t, name)
			report := compareSaved(before, after, redact.Safe)
			checkFigures(t, report.Catalog, want)
			items := slices.DeleteFunc(slices.Concat(want.Added, want.Removed, slices.Collect(maps.Keys(want.Modified))), func(address string) bool {
				return name == "noise" || slices.Contains(noise, address)
			})
			equal(t, "items", addresses(report), slices.Sorted(slices.Values(items)))
			equal(t, "forgotten", addresses(report, drift.Forget), want.Removed)
			for _, item := range report.Items {
				equal(t, "cause of "+item.Address, item.Cause, drift.Code)
			}
			if want.Refreshed == nil {
				equal(t, "refreshes", report.Refreshes, nil)
				return
			}
			equal(t, "restarts", report.Restarts, want.Refreshed.Existing)
			equal(t, "starts", refreshed(report, drift.Start), want.Refreshed.New)
			equal(t, "commands", refreshed(report, drift.Run), want.Refreshed.Execs)
		})
	}
}

func TestNoCanaryShows(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"worker", "secrets"} {
		before, after := pair(t, name)
		for _, values := range redact.Modes {
			// Even the unmarked ones are secret by their name or shape.
			report := compareSaved(before, after, values)
			hasStatus(t, report, drift.Drifted)
			lacks(t, asJSON(report), expectations(t)[name].Canaries...)
			lacks(t, asJSON(compareSaved(after, before, values)), "CANARY")
		}
	}
}

func TestValuesDecideWhetherContentShows(t *testing.T) {
	t.Parallel()
	before, after := pair(t, "worker")
	for values, shows := range map[redact.Mode]bool{redact.All: true, redact.Safe: false, redact.None: false} {
		change := itemOf(t, compareSaved(before, after, values), "File[/etc/sysctl.d/70-base.conf]").Changes[0]
		equal(t, "the diff shows under "+string(values), strings.Contains(change.Diff, "-vm.swappiness = 10\n+vm.swappiness = 0\n"), shows)
	}
}

func TestTheDestructivePairGetsItsNotes(t *testing.T) {
	t.Parallel()
	before, after := pair(t, "destructive")
	report, labelled := compareSaved(before, after, redact.Safe), expectations(t)["destructive"].Labelled
	for label, rules := range map[string][]string{
		"destroys": {"directory-removed", "file-removed", "purge-enabled", "package-removed", "user-removed"}, "stops": {"service-stopped"},
		"downgrades": {"package-downgrade"}, "loosens_mode": {"mode-loosened"}, "runs_every_time": {"unguarded-exec"}, "only_becomes_unmanaged": {"leaves-unmanaged"},
	} {
		var noted []any
		for _, item := range report.Items {
			if slices.ContainsFunc(rules, item.HasRule) {
				noted = append(noted, item.Address)
			}
		}
		want, _ := labelled[label].([]any)
		byText := func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
		equal(t, label, slices.SortedFunc(slices.Values(noted), byText), slices.SortedFunc(slices.Values(want), byText))
	}
	equal(t, "deleted", addresses(report, drift.Delete), []string{"File[/etc/old.conf]", "File[/srv/data]", "Package[nginx]", "User[alice]"})
}

func TestThePublicPairsAgreeWithOtherTools(t *testing.T) {
	t.Parallel()
	read := func(name string) []byte {
		data, err := os.ReadFile(lab.ExternalData(t, "puppet", "public", name))
		must(t, err)
		return data
	}
	var answers map[string]expectation
	must(t, json.Unmarshal(read("answers.json"), &answers))
	for name, want := range answers {
		report := compareSaved(read(name+".before.json"), read(name+".after.json"), redact.Safe)
		hasStatus(t, report, drift.Drifted)
		if strings.HasPrefix(name, "ocd") { // the two formats hold the same catalogs
			checkFigures(t, report.Catalog, answers["ocd-v4"])
		}
		// octocatalog-diff does not compare classes.
		got := slices.DeleteFunc(addresses(report), func(address string) bool { return strings.HasPrefix(address, "Class[") })
		// In this one only "exported" differs, which holds a word where Puppet writes a flag.
		modified := slices.DeleteFunc(want.Octocatalog.Modified, func(address string) bool { return strings.HasPrefix(address, "Ruby::Install[") })
		equal(t, name, got, slices.Sorted(slices.Values(slices.Concat(want.Octocatalog.Added, want.Octocatalog.Removed, modified))))
	}
}

func TestWhatIsNotACatalogSaysWhy(t *testing.T) {
	t.Parallel()
	good, _ := pair(t, "noise")
	report := compareSaved(good, good[:len(good)/2], redact.Safe)
	hasStatus(t, report, drift.Failed)
	contains(t, report.Error, "after.json", "cut short")
	contains(t, readSaved(good, redact.Safe).Error, "--before OLD --after NEW")
	contains(t, readSaved([]byte("hello"), redact.Safe).Error, "as a plan or a Puppet report")
}

func FuzzCatalog(f *testing.F) {
	for _, name := range []string{"noise", "secrets", "destructive", "source"} {
		before, after := pair(f, name)
		f.Add(before, after)
	}
	f.Add([]byte("---\nresources:\n- &a {type: File, title: /a, parameters: {notify: 'File[/a]'}}\n- *a"), testdata(f, "reports/drift.last_run_report.yaml"))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		report := compareSaved(before, after, redact.All)
		equal(t, "a failure has a message", report.Error != "", report.Status == drift.Failed)
		equal(t, "a second reading", asJSON(compareSaved(before, after, redact.All)), asJSON(report))
		if same := compareSaved(after, after, redact.All); same.Status != drift.Failed {
			hasStatus(t, same, drift.Clean)
		}
		if run := readSaved(after, redact.All); !run.Status.Complete() && run.Error == "" {
			t.Error("an incomplete report gives no reason")
		}
	})
}
