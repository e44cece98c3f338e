package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// answers are what a plan should give. They are model-labelled from what was done to its stack.
type answers struct {
	Canaries  []string
	Resources map[string]answer
	Observed  map[string]answer
}

type answer struct {
	Action   drift.Action
	Cause    drift.Cause
	MinRisk  drift.Risk `json:"min_risk"`
	MaxRisk  drift.Risk `json:"max_risk"`
	MustShow []string   `json:"must_show"`
	// When says whether the harm is there now, comes with applying, is both, or is none.
	When string
}

// score counts findings. One that nobody expected counts as a wrong one.
type score struct {
	all    int
	misses []string
	// calledLow are the misses that should have had a higher risk than low.
	calledLow []string
}

func TestAWSPlansAreJudgedRightly(t *testing.T) {
	t.Parallel()
	judgesRightly(t, "testdata/aws", 78)
	judgesRightly(t, "testdata/aws-services", 39)
}

func TestEstatesAreJudgedRightly(t *testing.T) {
	t.Parallel()
	judgesRightly(t, "testdata/estates", 62)
}

func judgesRightly(t *testing.T, folder string, findings int) {
	got := scoreFolder(t, folder)
	Equal(t, "findings in "+folder, got.all, findings)
	Equal(t, "misses in "+folder, got.misses, nil)
}

// The labels of these estates are narrower than any rule could always meet, so some misses are expected.
func TestNothingDangerousIsLowInTheBlindEstates(t *testing.T) {
	t.Parallel()
	lab.Slow(t)
	const mostMisses = 67
	got := scoreFolder(t, "testdata/blind")
	Equal(t, "called low", got.calledLow, nil)
	t.Logf("%d of %d are right", got.all-len(got.misses), got.all)
	if len(got.misses) > mostMisses {
		t.Errorf("%d misses, want at most %d:\n%s", len(got.misses), mostMisses, strings.Join(got.misses, "\n"))
	}
}

// scoreFolder scores each plan that the folder's expected.json names.
func scoreFolder(t *testing.T, folder string) score {
	var expected map[string]answers
	Must(t, json.Unmarshal(Try(os.ReadFile(filepath.Join(folder, "expected.json"))).Must(t), &expected))
	var total score
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		t.Run(name, func(t *testing.T) {
			want := expected[name]
			report := reportRecorded(t, filepath.Join(folder, name), want.Canaries)
			total.add("item", report.Items, want.Resources)
			total.add("observed", report.Observed, want.Observed)
			if len(want.Resources)+len(want.Observed) == 0 {
				Equal(t, "status", report.Status, drift.Clean)
				Equal(t, "observed", len(report.Observed), 0)
			}
		})
	}
	return total
}

// reportRecorded reports on a plan beside its code, and looks for the canaries in every format.
func reportRecorded(t *testing.T, folder string, canaries []string) drift.Report {
	u := newUser(t, nil)
	Must(t, os.CopyFS(u.dir, os.DirFS(folder)))
	packed := Try(os.Open(u.path("plan.json.gz"))).Must(t)
	defer func() { _ = packed.Close() }()
	plan := Try(io.ReadAll(Try(gzip.NewReader(packed)).Must(t))).Must(t)
	u.write(map[string]string{"plan.json": string(plan)})

	var document drift.Document
	for _, format := range []string{"text", "markdown", "json"} {
		run := u.exits(0, "report", u.path("plan.json"), "--format", format, "--log-level", "debug")
		marker := Try(json.Marshal(page.Read("", run.stdout).Record)).Must(t)
		for _, canary := range canaries {
			if strings.Contains(run.stdout+run.stderr+string(marker), canary) {
				t.Errorf("the %s output shows %q", format, canary)
			}
		}
		if format == "json" {
			Must(t, json.Unmarshal([]byte(run.stdout), &document))
		}
	}
	return document.Reports[0]
}

func (s *score) add(list string, items []drift.Item, want map[string]answer) {
	miss := func(address, fault string) { s.misses = append(s.misses, list+" "+address+": "+fault) }
	for _, address := range slices.Sorted(maps.Keys(want)) {
		s.all++
		at := slices.IndexFunc(items, func(item drift.Item) bool { return item.Address == address })
		if at < 0 {
			miss(address, "unseen")
			continue
		}
		item := items[at]
		faults := want[address].faults(item)
		isDangerous := want[address].MinRisk != drift.Low
		if list == "observed" && !item.OpensIssue && isDangerous {
			faults = append(faults, "opens no issue")
		}
		if len(faults) > 0 {
			miss(address, strings.Join(faults, "; "))
		}
		if item.Risk == drift.Low && isDangerous {
			s.calledLow = append(s.calledLow, address)
		}
	}
	for _, item := range items {
		if _, expected := want[item.Address]; !expected && (list == "item" || item.OpensIssue) {
			s.all++
			miss(item.Address, "false alarm")
		}
	}
}

func (a answer) faults(item drift.Item) []string {
	var faults []string
	if a.Action != "" && item.Action != a.Action {
		faults = append(faults, fmt.Sprintf("action is %s, want %s", item.Action, a.Action))
	}
	if a.Cause != "" && item.Cause != a.Cause {
		faults = append(faults, fmt.Sprintf("cause is %s, want %s", item.Cause, a.Cause))
	}
	if item.Risk.Rank() < a.MinRisk.Rank() || item.Risk.Rank() > a.MaxRisk.Rank() {
		faults = append(faults, fmt.Sprintf("risk is %s, want %s to %s", item.Risk, a.MinRisk, a.MaxRisk))
	}
	if !a.hasItsTime(item) {
		faults = append(faults, fmt.Sprintf("its notes do not fit the time %q", a.When))
	}
	text := readable(item)
	for _, value := range a.MustShow {
		if !strings.Contains(text, value) {
			faults = append(faults, fmt.Sprintf("%q is not shown", value))
		}
	}
	return faults
}

// hasItsTime wants a warning for each time at which there is harm, and nothing called wrong now where there is none.
func (a answer) hasItsTime(item drift.Item) bool {
	warns := func(when drift.When) bool {
		return slices.ContainsFunc(item.Notes, func(n drift.Note) bool { return n.When == when && n.Risk != drift.Low })
	}
	switch a.When {
	case "none":
		return !warns(drift.Now)
	case "both":
		return warns(drift.Now) && warns(drift.OnApply)
	}
	return a.When == "" || warns(drift.When(a.When))
}

// readable is what an item tells a reader. A digest, a line number, a link or a bold mark could hold a short value by chance.
func readable(item drift.Item) string {
	parts := []string{item.PreviousAddress, item.Object.Name, strings.ReplaceAll(string(item.Detail), "**", "")}
	for _, note := range item.Notes {
		parts = append(parts, strings.ReplaceAll(string(note.Text), "**", ""), note.Snippet)
	}
	for _, change := range item.Changes {
		parts = append(parts, change.Path, change.Before, change.After, change.Diff)
	}
	return strings.Join(parts, "\n")
}
