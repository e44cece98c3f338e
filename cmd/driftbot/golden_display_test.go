package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// Ticks hang on a finding's fingerprint and rules, and the fingerprint on what is displayed.
// When those change for the same input, only a higher drift.Judgement carries the ticks over.
func TestGoldenDisplayChangesOnlyWithTheJudgement(t *testing.T) {
	t.Parallel()
	const path = "testdata/golden/displayed.txt"
	header := fmt.Sprint("Judgement ", drift.Judgement)
	now := displayedByInput(t)

	storedHeader, stored := readDisplayed(t, path)
	for input, was := range stored {
		if shown, exists := now[input]; exists && shown != was && storedHeader == header {
			t.Fatalf("%s is displayed differently, which would clear ticks. If that is meant, raise drift.Judgement and run `make generate`.\nwas:\n%s\nnow:\n%s", input, was, shown)
		}
	}
	if *update {
		sections := []string{header}
		for _, input := range slices.Sorted(maps.Keys(now)) {
			sections = append(sections, input+"\n"+now[input])
		}
		lab.WriteFiles(t, ".", map[string]string{path: strings.Join(sections, "\n\n") + "\n"})
	} else if storedHeader != header || !maps.Equal(stored, now) {
		t.Errorf("%s is for another judgement or other inputs; run `make generate`", path)
	}
}

func readDisplayed(t *testing.T, path string) (header string, byInput map[string]string) {
	sections := strings.Split(strings.TrimSpace(string(Try(os.ReadFile(path)).Must(t))), "\n\n")
	byInput = map[string]string{}
	for _, section := range sections[1:] {
		input, lines, _ := strings.Cut(section, "\n")
		byInput[input] = lines
	}
	return sections[0], byInput
}

// displayedByInput reports on every recorded plan, catalog and agent run.
func displayedByInput(t *testing.T) map[string]string {
	u := newUser(t, nil)
	byInput := map[string]string{}
	each := func(pattern string, report func(path string) drift.Report) {
		inputs := Try(filepath.Glob(pattern)).Must(t)
		if len(inputs) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range inputs {
			byInput[filepath.Base(path)] = displayed(report(path))
		}
	}
	reportOn := func(args ...string) drift.Report {
		printed := u.try(append([]string{"report", "--format", "json"}, args...)...).stdout
		return Try(drift.ParseDocuments([]byte(printed))).Must(t)[0].Reports[0]
	}
	each(testdataOf("terraform", "plan", "testdata", "*.plan.json"), func(path string) drift.Report { return reportOn(path) })
	each(testdataOf("puppet", "testdata", "reports", "*.yaml"), func(path string) drift.Report { return reportOn(path) })
	each(testdataOf("puppet", "testdata", "catalogs", "*.after.json"), func(path string) drift.Report {
		return reportOn("--before", strings.TrimSuffix(path, "after.json")+"before.json", "--after", path)
	})
	each("testdata/aws*/*-*", func(folder string) drift.Report { return reportRecorded(t, folder, nil) })
	return byInput
}

func displayed(report drift.Report) string {
	lines := []string{"  " + string(report.Status)}
	for _, item := range report.Findings() {
		line := fmt.Sprintf("  %q %s %s", item.Address, item.Fingerprint(), item.Risk)
		for _, note := range item.Notes {
			line += " " + note.Rule
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
