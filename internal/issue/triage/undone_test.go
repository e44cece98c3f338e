package triage_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/bot/notify"
	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

const (
	undoneSurely  = "**Undone.**"
	undonePerhaps = "**Perhaps undone.**"
	keepIt        = "because keep the block"
)

func noted(item drift.Item, rule string, risk drift.Risk, when drift.When) drift.Item {
	item.Risk = drift.MaxRisk(item.Risk, risk)
	note := drift.Note{Rule: rule, Risk: risk, When: when, Text: "Applying does that.", Checklist: "{address} is thought through"}
	item.Notes = append([]drift.Note{note}, item.Notes...)
	return item
}

var (
	block  = noted(Changed("acl.edge", "deny", ""), "lifts-block", drift.High, drift.OnApply)
	newTag = drift.Change{Path: "tags.team", Kind: drift.Added, After: "net", Cause: drift.Code}
	tagged = drift.Item{Address: block.Address, Action: drift.Update, Cause: drift.Code, Risk: drift.Low, Changes: []drift.Change{newTag}}
)

func blockAndTag() drift.Item {
	item := block
	item.Cause = drift.Both
	item.Changes = []drift.Change{{Path: "size", Before: "deny", Cause: drift.Outside}, newTag}
	return item
}

func net(items ...drift.Item) drift.Report { return Scanned("net", items...) }

func merged(report drift.Report, fates ...drift.Fate) drift.Report {
	report.Commit = strings.Repeat("9", 40)
	report.Fates = fates
	return report
}

func onHosts(hosts ...string) drift.Report {
	report := net()
	if len(hosts) > 0 {
		item := Web.OnHosts(hosts)
		item.Cause = drift.Unknown
		report = net(item)
	}
	report.Hosts = []string{"a", "b"}
	return report
}

func reportWith(report drift.Report, edit func(*drift.Report)) drift.Report {
	edit(&report)
	return report
}

func countIn(texts []string, phrase string) int {
	return strings.Count(strings.Join(texts, "\n"), phrase)
}

func TestWhatWasUndoneIsSaidOnceAndNeverResolved(t *testing.T) {
	type reports = []drift.Report
	critical := noted(block, "open-to-world", drift.Critical, drift.OnApply)
	refreshed := drift.Item{Address: block.Address, Action: block.Action, Cause: drift.Code, Risk: drift.Low, Changes: block.Changes}
	again := Changed(Web.Address, "8", "2")
	unhealthy := reportWith(net(), func(r *drift.Report) { r.Health = []drift.Health{{Name: "answers"}} })
	for name, c := range map[string]struct {
		first   drift.Report
		command string
		later   reports
		unsure  bool
		risk    drift.Risk
	}{
		"protective":                 {first: net(critical), later: reports{net()}, risk: drift.Critical},
		"snoozed":                    {first: net(Web), command: "snooze 7d aws_instance.web " + keepIt, later: reports{net()}},
		"the issue is snoozed":       {first: net(Web, tagged), command: "snooze 7d " + keepIt, later: reports{net(tagged), net()}},
		"a hold overrules a tick":    {first: net(Web), command: "ack\n/driftbot snooze 7d " + keepIt, later: reports{net()}},
		"accepted":                   {first: net(Web), command: "ignore * " + keepIt, later: reports{net()}},
		"accepted, and others too":   {first: net(Web, API), command: "ignore * " + keepIt, later: reports{net(API)}},
		"closed by a person":         {first: net(block, Web), command: "close", later: reports{net(Web), net()}},
		"others stay":                {first: net(block, Web), later: reports{net(Web), net(Web), net()}},
		"only its outside part":      {first: net(blockAndTag()), later: reports{net(tagged), net()}},
		"woken by a merge":           {first: net(block), command: "snooze 7d acl.edge " + keepIt, later: reports{net(blockAndTag()), net()}},
		"snoozed, and changed again": {first: net(Web), command: "snooze 7d aws_instance.web " + keepIt, later: reports{net(again), net()}},
		"ignored, and changed again": {first: net(Web), command: "ignore * " + keepIt, later: reports{net(again), net(again), net()}},
		"news has ended the snooze":  {first: net(Web), command: "snooze 7d " + keepIt, later: reports{net(Web, DB), net(Web, DB), net()}},
		"the state was refreshed":    {first: net(block), later: reports{net(refreshed), net()}},
		"health checks wait":         {first: net(block), later: reports{unhealthy, unhealthy, net()}},
		"after a failed scan":        {first: net(block), later: reports{Failing("net", "no token"), net()}},
		"on the host that is held":   {first: onHosts("a", "b"), command: "ignore * on a " + keepIt, later: reports{onHosts("b"), onHosts()}},
		"shown by the scan":          {first: net(block), later: reports{merged(net(), drift.Fate{Finding: block.Fingerprint(), Attribute: "size"})}},
		"at another commit":          {first: net(block), later: reports{merged(net())}, unsure: true},
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			events := listen(u, t, "events: [undone, resolved]")
			u.Sync(c.first)
			decide(u, c.command)
			for _, report := range c.later {
				u.Sync(report)
			}
			u.Quietly("sync", u.Path("report.json"))

			said := u.BotComments(u.Issue().Number)
			lead := undoneSurely
			if c.unsure {
				lead = undonePerhaps
			}
			Equal(t, "comments that say so", countIn(said, lead), 1)
			Equal(t, "events", events(), []string{"undone " + string(drift.MaxRisk(c.risk, drift.High))})
			Contains(t, u.Issue().Body, "ndone** by")
			Lacks(t, u.Issue().Body+strings.Join(said, ""), "Resolved", "Nothing needs attention")
			for _, comment := range said {
				if strings.Contains(comment, lead) && strings.Contains(c.command, keepIt) {
					Contains(t, comment, `"keep the block"`)
				}
			}
		})
	}
}

// decide has a person give a command or close the issue.
func decide(u *User, command string) {
	switch command {
	case "":
	case "close":
		u.Site.Close(Writer, u.Issue().Number)
	default:
		u.Say(command)
		u.Sync()
	}
}

func TestWhatWasNotUndone(t *testing.T) {
	const snooze = "snooze 7d"
	opened := noted(noted(Web, "closes-public-access", drift.High, drift.Now), "dns-change", drift.High, drift.OnApply)
	refreshed := block
	refreshed.Cause = drift.Code
	adopted := drift.Fate{Finding: block.Fingerprint(), Attribute: "size", Live: true}
	for name, c := range map[string]struct {
		first   drift.Report
		command string
		later   drift.Report
	}{
		"reviewed":               {net(block), "ack", net()},
		"adopted":                {net(block), snooze, merged(net(), adopted)},
		"it was the harm":        {net(opened), "", net()},
		"tampered with":          {net(noted(Web, "service-restart", drift.Medium, drift.OnApply)), "", net()},
		"from the code":          {net(DB), snooze, net()},
		"changed again":          {net(Web), snooze, net(Changed(Web.Address, "8", "2"))},
		"the state is refreshed": {net(block), snooze, net(refreshed)},
		"on another host":        {onHosts("a", "b"), "ignore * on a", onHosts("a")},
		"failed":                 {net(block), snooze, Failing("net", "no token")},
		"partial":                {net(block), snooze, reportWith(net(Web), func(r *drift.Report) { r.Status = drift.Partial })},
		"unchecked":              {net(block), snooze, reportWith(net(), func(r *drift.Report) { r.NotChecked = []drift.Gap{{What: block.Address}} })},
		"now ignored":            {net(block), snooze, ignoring(block, net())},
		"an upgrade":             {net(block), snooze, reportWith(net(), func(r *drift.Report) { r.Judgement = drift.Judgement })},
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			events := listen(u, t, "events: [undone]")
			u.Sync(c.first)
			decide(u, c.command)
			u.Sync(c.later)
			Equal(t, "events", len(events()), 0)
			Lacks(t, u.Issue().Body+strings.Join(u.BotComments(u.Issue().Number), ""), "ndone")
		})
	}
}

func TestWhatIsUndoneOverAndOverIsSaidTwice(t *testing.T) {
	for name, c := range map[string]struct{ there, gone drift.Report }{
		"the finding":      {net(block), net()},
		"its outside part": {net(blockAndTag()), net(tagged)},
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			events := listen(u, t, "events: [undone, resolved]")
			for range 4 {
				u.Sync(c.there)
				Lacks(t, u.Issue().Body, "**Undone**")
				u.Sync(c.gone)
				u.Ahead += time.Hour
			}
			Equal(t, "events", events(), []string{"undone high", "undone high"})
			Equal(t, "comments", countIn(u.BotComments(u.Issue().Number), undoneSurely), 2)
			Contains(t, u.Issue().Body, "**Undone**")
		})
	}
}

func TestAKilledRunSaysOnceWhatWasUndone(t *testing.T) {
	u := OnGitHub(t)
	events := listen(u, t, "events: [undone, resolved]")
	u.Sync(net(block, Web))
	Equal(t, "killed", u.KilledAtWrite(1, "sync", u.Save(drift.Document{Reports: []drift.Report{net(Web)}})), true)
	decide(u, "ack aws_instance.web")
	u.Sync(net())
	Equal(t, "comments", countIn(u.BotComments(u.Issue().Number), undoneSurely), 1)
	Equal(t, "events", events(), []string{"undone high"})
}

func TestAnApplyResolvesWhatWasReviewedAndLeavesTheRestToTheBot(t *testing.T) {
	saved := func(items ...drift.Item) drift.Report { // this forge has no code to hold a scan against
		return reportWith(found(items...), func(r *drift.Report) { r.Commit = "" })
	}
	for command, want := range map[string]string{
		"ack":                      "resolved",
		"ack\n/driftbot snooze 7d": "resolved",
		"ack aws_instance.web\n/driftbot snooze 7d acl.edge": "undone",
	} {
		t.Run(command, func(t *testing.T) {
			site := &memory{reacted: map[int64]bool{}, now: func() time.Time { return start }, stored: func(forge.Issue) {}}
			b := bot.Bot{
				Reader: site, Writer: site, Engines: engines, Commands: builtin.Commands(), Budget: &bot.Budget{Writes: 100},
				Now: site.now, Log: slog.New(slog.DiscardHandler),
			}
			sweep := func(reports ...drift.Report) (events []string) {
				synced := Try(b.Sync(t.Context(), drift.Document{Reports: reports, Policy: &drift.Policy{NoDashboard: true}})).Must(t)
				for _, notice := range notify.Notices("acme/infra", synced.Done, engines) {
					events = append(events, string(notice.Event))
				}
				return events
			}
			sweep(saved(block, Web))
			site.post("alice", 1, "/driftbot "+command)
			sweep()
			Try(b.SyncIssue(t.Context(), site.issues[0], drift.Document{Reports: []drift.Report{saved()}}, true)).Must(t)
			Equal(t, "called resolved", strings.Contains(site.issues[0].Body, "**Resolved**"), want == "resolved")

			b.Announces = func(bot.Done) bool { return true }
			Equal(t, "the next sweep's events", sweep(saved()), []string{want})
			Equal(t, "later events", len(sweep(saved())), 0)
		})
	}
}
