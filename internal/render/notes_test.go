package render_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/lab"
	"driftbot/internal/render"
)

func opened(report drift.Report) string {
	return render.Issue(site, opening(report), page.Page{}).Body
}

func lineWith(body, text string) string {
	for line := range strings.SplitSeq(body, "\n") {
		if strings.Contains(line, text) {
			return line
		}
	}
	return ""
}

func TestANoteSurvivesWholeAndOnceWhereverItIsPut(t *testing.T) {
	lines := strings.Split(opened(plainReport(2)), "\n")
	for _, note := range []string{"I got:\n```\nMINE\n```", "```\nMINE\n```", "<details><summary>log</summary>\n\nMINE\n\n</details>", "| A | B | C |\n|---|---|---|\n| MINE | 2 | 3 |"} {
		for at := range len(lines) + 1 {
			body := strings.Join(lines[:at], "\n") + "\n" + note + "\n" + strings.Join(lines[at:], "\n")
			if body = update(update(body, plainReport(3)), plainReport(2)); strings.Count(body, note) != 1 || strings.Count(body, "MINE") != 1 {
				t.Fatalf("after line %d, %q became\n%s", at, note, page.Visible(body))
			}
		}
	}
}

func TestEditsAroundBoxes(t *testing.T) {
	body := opened(plainReport(1))
	review, apply := lineWith(body, "- [ ] **Reverting"), lineWith(body, "`tofu apply` succeeds")
	_, key, _ := strings.Cut(review, " <!--")
	key = " <!--" + key
	criteria := body[strings.Index(body, "### Acceptance"):strings.Index(body, "<details><summary>Reproduce")]
	other := plainReport(2)
	other.Target = "stacks/other"
	for name, c := range map[string]struct{ old, new, want string }{
		"a copied box is the person's own": {review, review + "\n- [x] Told the DBA" + key, review + "\n- [x] Told the DBA\n"},
		"so is another issue's":            {review, review + "\n- [x] Restored <!-- driftbot:box 0badcafe -->", "\n- [x] Restored\n"},
		"a hidden remark":                  {review, "- [x]" + review[5:] + " <!-- asked Bob -->", "- [x]" + review[5:] + " <!-- asked Bob -->\n"},
		"a reworded box":                   {apply, "- [x] Applied on Friday <!-- driftbot:box apply -->", "- [x]" + apply[5:] + "\n  - Applied on Friday\n"},
		"a paragraph beneath":              {apply, apply + "\n\nA paragraph.", apply + "\n\nA paragraph.\n"},
		"a section moved":                  {body, criteria + strings.Replace(body, criteria, "", 1), review},
		"another issue's top pasted above": {body, strings.Join(strings.Split(opened(other), "\n")[:3], "\n") + "\n" + body, "target=stacks/net state="},
	} {
		updated := update(update(strings.Replace(body, c.old, c.new, 1), plainReport(2)), plainReport(1))
		if !strings.Contains(updated, c.want) || strings.Count(updated, "### Acceptance") != 1 || strings.Count(updated, "] **Reverting") != 1 {
			t.Errorf("%s: want %q in\n%s", name, c.want, updated)
		}
	}
}

func TestALostMarkerLosesNoNote(t *testing.T) {
	body := strings.Replace(opened(plainReport(1)), "is intended", "is intended, says Bob", 1)
	body = strings.Replace(body[:strings.LastIndex(body, "<!-- driftbot:v1")], "**Update (", "Seen on Monday.\n**Update (", 1)
	has(t, update(update(body, plainReport(2)), plainReport(3)), "says Bob", "Text from before the marker was repaired", "Seen on Monday.")
}

func TestOneTickForManyChangesOutlivesAFix(t *testing.T) {
	lab.Slow(t)
	harmless := func(count int) drift.Report {
		report := plainReport(count)
		for i := range report.Items {
			report.Items[i].Notes = nil
		}
		return report
	}
	ticked := strings.Replace(opened(harmless(600)), "- [ ] The 600", "- [x] The 600", 1)
	has(t, update(ticked, harmless(599)), "- [x] The 599 changes")
	has(t, update(ticked, harmless(3)), "- [x] **[`aws_instance.")
	has(t, update(ticked, harmless(601)), "- [ ] The 601 changes")
	different := harmless(600)
	different.Items[599].Changes = []drift.Change{{Path: "other"}}
	has(t, update(ticked, different), "- [ ] The 600 changes")
}
