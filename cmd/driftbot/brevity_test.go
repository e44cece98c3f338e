package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"
	"unicode/utf8"

	"driftbot/internal/issue/page"
	. "driftbot/internal/lab/forgelab"
)

var (
	foldedPart = regexp.MustCompile(`(?s)<details><summary>(.*?)</summary>.*?</details>`)
	linkedText = regexp.MustCompile(`\[((?:[^\[\]]|\[[^\]]*\])*)\]\(http[^)]*\)`)
	marks      = regexp.MustCompile("`|\\*\\*")
)

// The figure in docs/issues.md.
func TestAFindingTakesFewCharactersAndKeepsWhatDecides(t *testing.T) {
	t.Parallel()
	const most = 220
	var characters, findings int
	for _, folder := range []string{"testdata/aws", "testdata/estates"} {
		var expected map[string]answers
		Must(t, json.Unmarshal(Try(os.ReadFile(filepath.Join(folder, "expected.json"))).Must(t), &expected))
		for _, name := range slices.Sorted(maps.Keys(expected)) {
			report := reportRecorded(t, filepath.Join(folder, name), nil)
			if !report.HasFindings() {
				continue
			}
			report.Path = "stacks/app"
			report.ScannedAt = time.Time{}
			u := newUser(t, GitHub(t))
			u.sync(report)
			body := page.Visible(u.issue().Body)
			for _, answers := range []map[string]answer{expected[name].Resources, expected[name].Observed} {
				for _, want := range answers {
					contains(t, marks.ReplaceAllString(body, ""), want.MustShow...)
				}
			}
			shown := linkedText.ReplaceAllString(foldedPart.ReplaceAllString(body, "$1"), "$1")
			characters += utf8.RuneCountInString(shown)
			findings += len(report.Findings())
		}
	}
	t.Logf("%d characters for each of %d findings", characters/findings, findings)
	if characters/findings >= most {
		t.Errorf("want fewer than %d", most)
	}
}
