package render_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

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

// noted is a finding with a change of its own.
func noted(address string, notes ...drift.Note) drift.Item {
	noted := item(address, drift.Low)
	noted.File = ""
	noted.Changes = []drift.Change{{Path: "size", Before: fmt.Sprint(len(address) + int(address[len(address)-1])), After: "2"}}
	noted.Notes = notes
	for _, note := range notes {
		noted.Risk = drift.MaxRisk(noted.Risk, note.Risk)
	}
	return noted
}

func called(kind, name string, item drift.Item) drift.Item {
	item.Object.Kind, item.Object.Name = kind, name
	return item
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

func issueOf(items ...drift.Item) render.Written {
	return render.Issue(site, opening(reportOf(items...)), page.Page{})
}

func bodyOf(items ...drift.Item) string { return issueOf(items...).Body }

// unfolded is what a reader sees before any click.
func unfolded(body string) string {
	shown, _, _ := strings.Cut(page.Visible(body), "<details>")
	return shown
}

var reviewBox = regexp.MustCompile(`(?m)^- (\[.\] )\*\*(.*?)\.\*\*`)

func hasBoxes(t *testing.T, body string, want ...string) {
	t.Helper()
	var got []string
	for _, match := range reviewBox.FindAllStringSubmatch(body, -1) {
		got = append(got, match[1]+match[2])
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("the boxes are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func inOrder(t *testing.T, text string, phrases ...string) {
	t.Helper()
	rest := text
	for _, phrase := range phrases {
		_, after, found := strings.Cut(rest, phrase)
		if !found {
			t.Fatalf("%q is missing or out of order in\n%s", phrase, text)
		}
		rest = after
	}
}

func TestTheWorstComesFirstAndEachFindingStandsWithItsBox(t *testing.T) {
	left := called("security group", "db", noted("module.net.aws_security_group.this[0]", isOpen))
	left.OpensIssue = true
	left.Changes = []drift.Change{{Path: "ingress.0", Kind: drift.Added, After: "tcp 5432"}}
	database := called("database", "orders", noted("module.db.aws_db_instance.this[0]", isOff, erases))
	database.Changes = []drift.Change{{Path: "size", Before: "5", After: "2"}}
	written := issueOf(database, left)
	has(t, written.Title, "Drift in stacks/net: applying erases database orders, and 1 more")
	inOrder(t, page.Visible(written.Body),
		"> **Wrong now:** security group `db` is open, and database `orders`'s log is off.\n", "> **Applying** erases database `orders`.\n",
		"### Acceptance criteria",
		"**Applying leaves these (1)** They need a fix by hand, or in the code.\n- [ ] **The opening of security group `db` is explained.** `ingress` has `tcp 5432` now. It is open.\n",
		"**Update (1)**\n- [ ] **Database `orders` is backed up.** `size` live `5`, code `2`. Applying erases it. Its log is off.\n",
		"**Then**", "Addresses and values in full", database.Address, left.Address)
	if shown := unfolded(written.Body); strings.Contains(shown, "module.") || strings.ContainsAny(shown, "|→") {
		t.Errorf("an address, a table or an arrow in\n%s", shown)
	}

	text := render.Text(drift.Document{Reports: []drift.Report{reportOf(database, left)}}, site.Engines, false)
	inOrder(t, text, "Wrong now: security group db is open", "Applying erases", "Applying leaves these (1)", "security group db", left.Address,
		"Update (1)", "database orders", database.Address, "size live 5, code 2")
}

func TestAnApplyThatWillFailAndAnOpenDoorAreNotBuried(t *testing.T) {
	refused := drift.Note{Rule: "refused", When: drift.OnApply, Risk: drift.Medium, Fails: true, Text: "Applying cannot shrink it.", Checklist: "{address} fits"}
	items := []drift.Item{noted("a", erases), noted("b", isOpen, refused), noted("c", stops), noted("d", stops), noted("e", stops)}
	has(t, bodyOf(items...), "**Applying** erases `a`, and cannot shrink `b`. 3 more below.", "- [ ] **`b` fits.**")
	has(t, string(render.Worst(items, site.Engines.Of(reportOf()))), "applying erases `a`; `b` is open, and 3 more")
}

func TestOneBoxForEachFindingAndEachOfTheRepositorysOwnRules(t *testing.T) {
	own := drift.Note{Rule: "ask-dba", When: drift.OnApply, Own: true, Risk: drift.Medium, Text: "Ask.", Checklist: "A DBA has seen {address}"}
	hasBoxes(t, bodyOf(noted("a", reverts, stops, erases, isOff, isOpen, own), noted("b", reverts, stops), noted("c", reverts, own)),
		"[ ] `a` is backed up", "[ ] A DBA has seen `a`", "[ ] `b` may stop",
		"[ ] The outside change to `c` is reverted on purpose, or adopted in code", "[ ] A DBA has seen `c`")
}

func TestANewQuestionTakesNoTickAndGetsNone(t *testing.T) {
	ticked := strings.Replace(bodyOf(noted("a", isOpen)), "- [ ] **", "- [x] **", 1)
	body := update(ticked, reportOf(noted("a", isOpen, stops)))
	hasBoxes(t, body, "[x] The opening of `a` is explained", "[ ] `a` may stop")
	body = update(strings.Replace(body, "- [ ] **", "- [x] **", 1), reportOf(noted("a", isOpen, stops), noted("b")))
	hasBoxes(t, body, "[x] The opening of `a` is explained", "[ ] `b` is reviewed")
}

func TestEachActionHasItsOwnBoxForTheRest(t *testing.T) {
	created := noted("new")
	created.Action = drift.Create
	body := bodyOf(created, noted("a"), noted("b"), noted("c", stops))
	hasBoxes(t, body, "[ ] `new` is reviewed", "[ ] `c` may stop", "[ ] The other 2 changes are reviewed")
	inOrder(t, body, "The other 2", "\n  - `a`: `size` live", "\n  - `b`: `size` live")

	body = update(strings.Replace(body, "- [ ] **`new`", "- [x] **`new`", 1), reportOf(created, noted("a"), noted("d")))
	hasBoxes(t, body, "[x] `new` is reviewed", "[ ] The 2 changes are reviewed")
}

func TestANoteStaysWithItsRowAndKeepsNoOldValue(t *testing.T) {
	items := []drift.Item{noted("a"), noted("b"), noted("c"), noted("d", stops)}
	body := bodyOf(items...)
	for text, edit := range map[string]func(line string) string{
		"  - `a`": func(line string) string { return line + "\n    - beneath a" },
		"  - `b`": func(line string) string { return strings.Replace(line, " <!--", " beside b <!--", 1) },
		"] **`d`": func(line string) string { return strings.Replace(line, "] **", "] before d: **", 1) },
	} {
		body = strings.Replace(body, lineWith(body, text), edit(lineWith(body, text)), 1)
	}
	items[1].Changes[0].Before, items[3].Changes[0].Before = "7", "8"
	shown := unfolded(update(body, reportOf(items...)))
	inOrder(t, shown, "`d` may stop.** `size` live `8`", "stops it. before d:\n", "`a`: `size`", "\n    - beneath a\n", "`b`: `size` live `7`, code `2`. beside b\n")
	if count := strings.Count(shown, "`size`"); count != len(items) {
		t.Errorf("%d values for %d findings in\n%s", count, len(items), shown)
	}

	t.Log("A row that gets a box of its own takes its note along.")
	items[0].Notes = []drift.Note{stops}
	has(t, page.Visible(update(body, reportOf(items...))), "`a` may stop.** `size` live `98`, code `2`. Applying stops it.\n    - beneath a\n")
}

func TestADangerousChangeShowsWhatMayDecide(t *testing.T) {
	changed := noted("a", erases)
	for _, name := range strings.Fields("b c d e deletion_protection") {
		changed.Changes = append(changed.Changes, drift.Change{Path: name, Before: "on", After: "off"})
	}
	created := noted("new", erases)
	created.Action, created.Cause = drift.Create, drift.Code
	created.Changes = []drift.Change{{Path: "group", Kind: drift.Added, After: "Everyone"}}
	has(t, unfolded(bodyOf(changed, created)), "`deletion_protection` live `on`, code `off`", "`group` is `Everyone`")
}

func TestManyRowsShareAnExplanationButNotARiskOfApplying(t *testing.T) {
	var explained, stopped []drift.Item
	for _, name := range strings.Split("abcdefgh", "") {
		explained = append(explained, noted(name, isOpen))
		stopped = append(stopped, noted(name, stops))
	}
	if boxes := strings.Count(bodyOf(stopped...), "may stop."); boxes != 8 {
		t.Errorf("%d boxes about stopping, want one for each", boxes)
	}
	body := bodyOf(explained...)
	hasBoxes(t, body, "[ ] The opening of each of these 8 resources is explained")
	body = update(strings.Replace(body, "- [ ] **", "- [x] **", 1), reportOf(append(explained, noted("i", isOpen))...))
	hasBoxes(t, body, "[x] The opening of each of these 8 resources is explained", "[ ] The opening of `i` is explained")
	hasBoxes(t, update(body, reportOf(explained[1], noted("i", isOpen))), "[x] The opening of `b` is explained", "[ ] The opening of `i` is explained")
}

func TestWhatNoRuleKnowsIsSaidOnce(t *testing.T) {
	unknown := drift.Note{Rule: hazard.NotJudged, When: drift.OnApply, Risk: drift.Medium, Text: "Look.", Checklist: "Someone has read {address}"}
	var items []drift.Item
	for _, name := range []string{"a", "b", "c"} {
		created := noted(name, unknown)
		created.Action = drift.Create
		items = append(items, created)
	}
	has(t, page.Visible(bodyOf(items...)), "- [ ] **Someone has read each of these 3 resources.** Its risk is not known.\n  - `a`\n  - `b`\n  - `c`\n")
}

func TestOneCauseIsOneEntry(t *testing.T) {
	tag := drift.Change{Path: "tags.Team", Kind: drift.Added, After: "shop", Cause: drift.Code}
	source := drift.Source{Setting: "local.tags", File: "stacks/net/tags.tf", Line: 3, Pull: 41, Author: "alice", At: time.Date(2026, 5, 3, 0, 0, 0, 0, time.UTC)}
	var items []drift.Item
	for n := range 17 {
		tagged := called("queue", fmt.Sprint("q", n), noted(fmt.Sprintf("module.q%02d.aws_sqs_queue.this[0]", n)))
		tagged.Cause, tagged.Changes, tagged.Source = drift.Code, []drift.Change{tag}, source
		items = append(items, tagged)
	}
	items[16].Changes = []drift.Change{{Path: "tag.0", Kind: drift.Added, After: "Team=shop"}}
	resized := noted("big", stops)
	resized.Cause = drift.Both
	resized.Changes = []drift.Change{{Path: "size", Before: "5", After: "2", Cause: drift.Outside}, tag}

	body := bodyOf(append(items, resized)...)
	shown := unfolded(body)
	has(t, shown, "`size` live `5`, code `2`. Applying stops it. Changed outside.\n", "and 15 more are reviewed.**", "`tag` has `Team=shop` in code",
		"Set by [`local.tags`](https://git.example.test/acme/infra/src/commit/4f2a9c1/stacks/net/tags.tf#L3).",
		"It also changes 1 of the other findings. From #41 by `alice`, merged on 2026-05-03.", "**Update (18)**\n")
	if tags, boxes := strings.Count(shown, "tags.Team"), strings.Count(shown, "- [ ] **"); tags != 1 || boxes != 2 {
		t.Errorf("the tag stands %d times among %d boxes, want once among 2, in\n%s", tags, boxes, shown)
	}
	has(t, body, drift.Addresses(items)...)
}

func TestHiddenValuesThatReadTheSameAreNoOneCause(t *testing.T) {
	var items []drift.Item
	for _, name := range []string{"a", "b", "c"} {
		file := noted(name, stops)
		file.Changes = []drift.Change{{Path: "content", Kind: drift.Modified}}
		items = append(items, file)
	}
	hasBoxes(t, bodyOf(items...), "[ ] `a` may stop", "[ ] `b` may stop", "[ ] `c` may stop")
}

func TestARowNamesTheRealObject(t *testing.T) {
	const group = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/"
	listener := noted("aws_lb_listener.web", isOpen)
	listener.Risk = drift.Critical
	listener.Object = drift.Object{
		Kind: "listener", Name: "web-443", Account: "123456789012", Region: "us-east-1", History: "https://console.example/events?name=web-443",
	}
	listener.Changes = []drift.Change{
		{Path: "target_group_arn", Before: group + "green/1a", After: group + "blue/2b"},
		{Path: "cidr_blocks.2", Kind: drift.Added, After: "10.0.0.0/8"},
		{Path: "body", Kind: drift.Modified},
	}
	forged := noted("aws_vpc.main", isOpen)
	forged.Object = drift.Object{Name: "main", History: "javascript:alert(1)"}
	body := bodyOf(listener, forged)
	has(t, body, "**2 resources** in account `123456789012` were changed outside OpenTofu.", "- Regions: `us-east-1`",
		"of listener `web-443` is explained.** `target_group_arn` live `…targetgroup/green/1a`, code `…targetgroup/blue/2b`; "+
			"`cidr_blocks` has `10.0.0.0/8` in code, not live; `body` differs. It is open. [Who did it?](https://console.example/events?name=web-443)",
		"The opening of `aws_vpc.main` is", "Some values are hidden")
	if strings.Contains(body, "javascript") || strings.Contains(bodyOf(forged), "Some values are hidden") {
		t.Error("it links a script, or offers to show more where nothing is hidden")
	}
}

func TestNamesakesGoByTheirAddresses(t *testing.T) {
	hasBoxes(t, bodyOf(called("queue", "jobs", noted("q.east", stops)), called("queue", "jobs", noted("q.west", stops)), called("topic", "jobs", noted("t", stops))),
		"[ ] `q.east` may stop", "[ ] `q.west` may stop", "[ ] Topic `jobs` may stop")
}

func TestAmountsAreInPeoplesUnits(t *testing.T) {
	for change, want := range map[drift.Change]string{
		{Path: "message_retention_seconds", Before: "1209600", After: "345600"}: "live 14 days, code 4 days",
		{Path: "visibility_timeout_seconds", Before: "300", After: "60"}:        "live `300`, code `60`",
		{Path: "retention_in_days", Before: "90", After: "0"}:                   "live 90 days, code `0`",
		{Path: "ttl", Before: "1", After: "3600"}:                               "live `1`, code 1 hour",
		{Path: "ttl", Before: "86401", After: "86400"}:                          "live 86401 seconds, code 1 day",
		{Path: `config["retention.ms"]`, Before: "604800000", After: "-1"}:      "live 7 days, code `-1`",
		{Path: "message_retention_duration", Before: "604800s", After: "600s"}:  "live 7 days, code 10 minutes",
		{Path: "max_message_size", Before: "262144", After: "1048576"}:          "live 256 KiB, code 1 MiB",
		{Path: "allocated_storage", Before: "100", After: "50"}:                 "live 100 GiB, code 50 GiB",
		{Path: "limit_per_seconds", Before: "7200", After: "3600"}:              "live `7200`, code `3600`",
		{Path: "storage_mb", Before: "131072", After: "32768"}:                  "live 128 GiB, code 32 GiB",
		{Path: "max_items", Before: "86400", After: "3600"}:                     "live `86400`, code `3600`",
		{Path: "max_days", Before: "99999999999999999", After: "many"}:          "live `99999999999999999`, code `many`",
	} {
		changed := noted("a")
		changed.Changes = []drift.Change{change}
		body := bodyOf(changed)
		has(t, unfolded(body), want)
		has(t, body, "live `"+change.Before+"`, code `"+change.After+"`")
	}
}

func TestATitleIsCutFromTheWorstNote(t *testing.T) {
	for _, c := range []struct {
		when       drift.When
		text, want string
	}{
		{drift.Now, "It was **opened to the whole internet** outside OpenTofu: port `22`.", "bucket logs was opened to the whole internet"},
		{drift.Now, "A change outside OpenTofu **weakened encryption** (`tls`).", "a change to bucket logs weakened encryption"},
		{drift.Now, "It **admits** port `a, b. c` (Redis) from `x` since a change outside OpenTofu.", "bucket logs admits port a, b. c from x"},
		{drift.Now, "**Every user can write to it now**.", "every user can write to bucket logs now"},
		{drift.Now, "The bucket should run, and **is not running now**.", "bucket logs should run, and is not running now"},
		{drift.OnApply, "Applying **destroys it with its data** (forced by `a`), and more.", "applying destroys bucket logs with its data"},
		{drift.OnApply, "It is **disabled, and applying activates it again**, even so.", "applying activates bucket logs again"},
		{drift.OnApply, "Applying **lowers its capacity** (`a`).", "applying lowers bucket logs's capacity"},
		{drift.OnApply, "Applying **removes the bucket** with its files, and more.", "applying removes bucket logs with its files"},
		{drift.OnApply, "The origin becomes public. Ask @bob.", "applying updates bucket logs (the origin becomes public)"},
	} {
		worst := called("bucket", "logs", noted("a", drift.Note{Rule: "r", When: c.when, Risk: drift.High, Text: prose.Text(c.text)}))
		if got, want := issueOf(noted("b", stops), worst).Title, "Drift in stacks/net: "+c.want+", and 1 more"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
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
		written := issueOf(items...)
		if want := "Drift in stacks/net: File[a] was changed outside OpenTofu"; written.Title != want {
			t.Errorf("got the title %q, want %q", written.Title, want)
		}
		has(t, written.Body, "**1 resource** was changed", "("+string(prose.Number(classes))+")**")
		if strings.Contains(unfolded(written.Body), "Class[") {
			t.Errorf("a class is not folded in\n%s", unfolded(written.Body))
		}
		has(t, issueOf(items[1:]...).Title, ", and "+string(prose.Number(classes-1))+" more")
	}
}
