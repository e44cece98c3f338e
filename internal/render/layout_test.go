package render_test

import (
	"regexp"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/issue/page"
	"driftbot/internal/render"
	"driftbot/internal/text/prose"
)

var (
	reverts = drift.Note{Rule: "reverts", When: drift.OnApply, Risk: drift.Medium, Text: "Applying undoes that.", Checklist: hazard.RevertChecklist}
	isOpen  = drift.Note{Rule: "open-now", When: drift.Now, Risk: drift.High, Text: "It is open.", Checklist: "The opening of {address} is explained"}
	isOff   = drift.Note{Rule: "off-now", When: drift.Now, Risk: drift.Medium, Text: "Its log is off.", Checklist: "The log of {address} is not needed"}
	stops   = drift.Note{Rule: "stops", When: drift.OnApply, Risk: drift.Medium, Text: "Applying stops it.", Checklist: "{address} may stop"}
	erases  = drift.Note{Rule: "erases", When: drift.OnApply, Risk: drift.Critical, Text: "Applying erases it.", Checklist: "{address} is backed up"}
)

func noted(address string, notes ...drift.Note) drift.Item {
	noted := item(address, drift.Low)
	noted.File = ""
	noted.Notes = notes
	for _, note := range notes {
		noted.Risk = drift.MaxRisk(noted.Risk, note.Risk)
	}
	return noted
}

func reportOf(items ...drift.Item) drift.Report {
	report := plainReport(0)
	for _, item := range items {
		if item.OpensIssue {
			report.Observed = append(report.Observed, item)
		} else {
			report.Items = append(report.Items, item)
		}
	}
	report.Settle()
	return report
}

func bodyOf(items ...drift.Item) string {
	return render.Issue(site, opening(reportOf(items...)), page.Page{}).Body
}

var reviewBox = regexp.MustCompile(`(?m)^- (\[.\] [^\n]*?) <!--`)

func hasBoxes(t *testing.T, body string, want ...string) {
	t.Helper()
	var got []string
	for _, match := range reviewBox.FindAllStringSubmatch(body, -1) {
		if !strings.Contains(match[1], "`tofu ") {
			got = append(got, match[1])
		}
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("the boxes are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestWhatIsWrongNowComesBeforeWhatApplyingDoes(t *testing.T) {
	left := noted("aws_security_group.db", isOpen)
	left.OpensIssue = true
	left.Changes = []drift.Change{{Path: "ingress.0", Kind: drift.Added, After: "tcp 5432"}}
	body := page.Visible(bodyOf(noted("aws_db_instance.main", isOff, erases), left))
	rest := body
	for _, phrase := range []string{
		"> **Wrong now**\n> - `aws_security_group.db` is open.\n> - `aws_db_instance.main`: Its log is off.\n",
		"> **Read before applying**\n> - `aws_db_instance.main`: Applying erases it.\n",
		"### Applying leaves these (1)", "`ingress` has `tcp 5432`", "### Update (1)", "### Acceptance criteria",
	} {
		_, after, found := strings.Cut(rest, phrase)
		if !found {
			t.Fatalf("%q is missing or out of order in\n%s", phrase, body)
		}
		rest = after
	}
	if strings.Contains(body, "|") {
		t.Errorf("a table in\n%s", body)
	}
}

func TestOneBoxForEachDecision(t *testing.T) {
	own := drift.Note{Rule: "ask-dba", When: drift.OnApply, Own: true, Risk: drift.Medium, Text: "Ask.", Checklist: "A DBA has seen {address}"}
	hasBoxes(t, bodyOf(noted("a", reverts, stops, erases, isOff, isOpen, own), noted("b", reverts, stops), noted("c", reverts, own)),
		"[ ] `a` is backed up", "[ ] The opening of `a` is explained", "[ ] A DBA has seen `a`", "[ ] `b` may stop",
		"[ ] The outside change to `c` is reverted on purpose, or adopted in code", "[ ] A DBA has seen `c`")
}

func TestRowsShareAnExplanationButNotARiskOfApplying(t *testing.T) {
	items := []drift.Item{noted("a", isOpen, stops), noted("b", isOpen, stops), noted("c", isOpen, stops)}
	body := bodyOf(items...)
	hasBoxes(t, body, "[ ] The opening of `a`, `b` and `c` is explained", "[ ] `a` may stop", "[ ] `b` may stop", "[ ] `c` may stop")

	body = update(strings.Replace(body, "- [ ] The opening", "- [x] The opening", 1), reportOf(append(items, noted("d", isOpen))...))
	hasBoxes(t, body, "[x] The opening of `a`, `b` and `c` is explained", "[ ] `a` may stop", "[ ] `b` may stop", "[ ] `c` may stop",
		"[ ] The opening of `d` is explained")
	hasBoxes(t, update(body, reportOf(items[1], noted("d", isOpen))),
		"[x] The opening of `b` is explained", "[ ] `b` may stop", "[ ] The opening of `d` is explained")
}

func TestARowNamesTheRealObject(t *testing.T) {
	const group = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/"
	listener := noted("aws_lb_listener.web")
	listener.Object = drift.Object{Name: "web-443", Account: "123456789012", Region: "us-east-1", History: "https://console.example/events?name=web-443"}
	listener.Changes = []drift.Change{
		{Path: "target_group_arn", Before: group + "green/1a", After: group + "blue/2b"},
		{Path: "cidr_blocks.2", Kind: drift.Added, After: "10.0.0.0/8"},
		{Path: "body", Kind: drift.Modified},
	}
	forged := noted("aws_vpc.main")
	forged.Object = drift.Object{Name: "main", History: "javascript:alert(1)"}
	has(t, bodyOf(listener, forged), "This is in account `123456789012`, region `us-east-1`.", "### Update (2), all changed outside",
		"- `aws_lb_listener.web` (`web-443`): `target_group_arn` `…targetgroup/green/1a` → `…targetgroup/blue/2b`, adds `10.0.0.0/8` to `cidr_blocks`, "+
			"`body` changed · [who changed it](https://console.example/events?name=web-443)\n",
		"- `aws_vpc.main`: `size` `5` → `2`\n", "Some values are hidden")
	if strings.Contains(bodyOf(forged), "Some values are hidden") {
		t.Error("it offers to show more where nothing is hidden")
	}
}

func TestClassesAreNotCountedBesideResources(t *testing.T) {
	for _, classes := range []int{3, 900} {
		items := []drift.Item{noted("File[a]")}
		for n := range classes {
			class := noted("Class[C" + string(prose.Number(n)) + "]")
			class.Action = drift.Create
			class.Indirect = true
			items = append(items, class)
		}
		written := render.Issue(site, opening(reportOf(items...)), page.Page{})
		has(t, written.Title, ": 1 resource (1 update)")
		has(t, written.Body, "("+string(prose.Number(classes))+")</summary>")
		has(t, render.Issue(site, opening(reportOf(items[1:]...)), page.Page{}).Title, ": "+string(prose.Number(classes))+" resources")
	}
}
