package notify_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"driftbot/internal/bot/notify"
	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/when"
)

// A neglecter wants reminders after 14 days, and has an issue from 20 days ago. The forge dates what people do as today.
type neglecter struct {
	*User
	t      *testing.T
	hooks  *Receiver
	policy drift.Policy
	items  []drift.Item
}

func neglect(t *testing.T, site *Site, items ...drift.Item) *neglecter {
	n := &neglecter{User: NewUser(t, site), t: t, items: items}
	n.hooks = listen(n.User, map[string]string{"hook": "kind: webhook, events: [reminder]"})
	n.policy = drift.Policy{RemindSeconds: int((14 * when.Day).Seconds()), NoDashboard: true}
	n.Driftbot(n.on(-20)...)
	return n
}

// on sets the bot's clock to that many days from today, and returns the arguments of a sync.
func (n *neglecter) on(day int) []string {
	n.Ahead = time.Duration(day) * when.Day
	return []string{"sync", n.Save(drift.Document{Policy: &n.policy, Reports: []drift.Report{Scanned("net", n.items...)}})}
}

// hasReminded checks the comments and the notifications so far.
func (n *neglecter) hasReminded(comments, notifications int) {
	n.t.Helper()
	said := strings.Count(strings.Join(n.BotComments(1), ""), "driftbot:comment reminder:")
	Equal(n.t, "comments and notifications", []int{said, len(n.hooks.Got("/hook"))}, []int{comments, notifications})
}

func TestNeglectedDriftGetsOneReminderInEachPeriod(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, site *Site) {
		n := neglect(t, site, DB, Web)
		n.items = []drift.Item{DB, Web, API}
		n.Driftbot(n.on(-10)...) // the bot's own comment and edit
		n.Quietly(n.on(-7)...)
		n.Driftbot(append(n.on(-5), "--dry-run")...)
		n.hasReminded(0, 0)
		n.Driftbot(n.on(-5)...)
		n.hasReminded(1, 1)
		Contains(t, n.LastSaid(), DB.Address)
		notice := decoded[notify.Notice](t, n.hooks.Got("/hook"))[0]
		Equal(t, "risk", notice.Risk, drift.Critical)
		Contains(t, notice.Summary, DB.Address)

		n.Quietly(n.on(8)...)
		reads := n.Site.Reads()
		period := n.policy.RemindSeconds
		n.policy.RemindSeconds = 0
		n.Quietly(n.on(10)...)
		Equal(t, "reads while it is not due, and while it is off", reads, n.Site.Reads())
		n.policy.RemindSeconds = period
		n.Driftbot(n.on(10)...)
		n.hasReminded(2, 2)
	})
}

func TestATouchPutsOffTheReminder(t *testing.T) {
	t.Parallel()
	for name, touch := range map[string]func(*neglecter){
		"comment": func(n *neglecter) { n.Site.Comment(Writer, 1, "I am on it") },
		"command": func(n *neglecter) { n.Say("ack") },
		"tick":    func(n *neglecter) { n.Tick(1, "") },
		"title":   func(n *neglecter) { n.Site.EditTitle(Writer, 1, "Mine") },
		"note":    func(n *neglecter) { n.Site.EditBody(Writer, 1, n.Issue().Body+" A note") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := neglect(t, GitHub(t), DB)
			touch(n)
			n.Driftbot(n.on(0)...)
			n.items = []drift.Item{DB, Web}
			n.Driftbot(n.on(10)...) // a write, which must not hide the touch
			n.Driftbot(n.on(13)...)
			n.Quietly(n.on(13)...)
			n.hasReminded(0, 0)
			n.Driftbot(n.on(15)...)
			n.hasReminded(1, 1)
		})
	}
}

func TestOnlyActiveAndSeriousDriftIsRemindedOf(t *testing.T) {
	t.Parallel()
	for name, silence := range map[string]func(*neglecter){
		"snoozed":      func(n *neglecter) { n.Say("snooze 60d") },
		"item snoozed": func(n *neglecter) { n.Say("snooze 60d " + DB.Address) },
		"ignored":      func(n *neglecter) { n.Say("ignore " + DB.Address) },
		"closed":       func(n *neglecter) { n.Site.Close(Writer, 1) },
		"medium":       func(n *neglecter) { n.items = []drift.Item{Web} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := neglect(t, GitHub(t), DB, Web)
			silence(n)
			n.Driftbot(n.on(0)...)
			n.Quietly(n.on(30)...)
			n.hasReminded(0, 0)
		})
	}
}

func TestSeriousDriftInAnOldIssueGetsAWholePeriod(t *testing.T) {
	t.Parallel()
	n := neglect(t, GitHub(t), Web)
	n.items = []drift.Item{DB, Web}
	n.Driftbot(n.on(0)...)
	n.Quietly(n.on(13)...)
	n.hasReminded(0, 0)
	n.Driftbot(n.on(15)...)
	n.hasReminded(1, 1)
}

func TestAReminderIsNotRepeatedAfterAFailedWrite(t *testing.T) {
	t.Parallel()
	n := neglect(t, GitHub(t), DB)
	n.Site.InterceptOnce(IsWrite, DropReply)
	n.Try(n.on(0)...)
	n.Driftbot(n.on(0)...)
	n.Quietly(n.on(13)...)
	n.hasReminded(1, 0)

	isEdit := func(r *http.Request) bool { return r.Method == http.MethodPatch }
	n.Site.InterceptOnce(isEdit, Refuse(http.StatusUnprocessableEntity))
	n.Exits(1, n.on(15)...)
	n.Driftbot(n.on(15)...)
	n.Quietly(n.on(28)...)
	n.hasReminded(2, 1)
}

func TestOverlappingRunsRemindOnce(t *testing.T) {
	t.Parallel()
	n := neglect(t, GitHub(t), DB)
	sync := n.on(0)
	n.Site.InterceptOnce(IsWrite, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		other := n.Process(sync...) // in one process, two syncs take turns
		if out, err := other.CombinedOutput(); err != nil {
			t.Errorf("the other run: %v\n%s", err, out)
		}
		forge.ServeHTTP(w, r)
	})
	n.Driftbot(sync...)
	n.Quietly(sync...)
	n.hasReminded(1, 1)
}
