package bot_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

// updatedAfter has the forge say that every comment was last updated this long after it was written.
func updatedAfter(u *User, gap time.Duration) {
	u.Site.Intercept(Rewrite(func(object map[string]any) {
		created, err := time.Parse(time.RFC3339, fmt.Sprint(object["created_at"]))
		if err == nil && object["issue_url"] != nil {
			object["updated_at"] = created.Add(gap)
		}
	}))
}

var longRemark = strings.Repeat("I have looked at this. ", 12) + "\n"

func TestAnEditCountsHoweverSoonItComes(t *testing.T) {
	for name, c := range map[string]struct {
		written, edited string
		gap             time.Duration
	}{
		"in the same second":         {written: "Thanks", edited: "/driftbot snooze 7d"},
		"in the next second":         {written: "Thanks", edited: "/driftbot snooze 7d", gap: time.Second},
		"that only adds":             {written: "Hmm…", edited: "Hmm…\n/driftbot snooze 7d"},
		"to a long comment's start":  {written: longRemark, edited: "/driftbot snooze 7d\n" + longRemark},
		"to a long comment's end":    {written: longRemark, edited: longRemark + "/driftbot snooze 7d", gap: time.Second},
		"that brings a command back": {written: "/driftbot snooze 7d", edited: "/driftbot snooze 7d", gap: time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			OnEach(t, func(t *testing.T, u *User) {
				u.Sync(Scanned("net", Web))
				id := u.Site.Comment(Admin, 1, c.written)
				u.Site.EditComment(Admin, id, "Never mind")
				u.Site.EditComment(Writer, id, c.edited)
				updatedAfter(u, c.gap)
				u.Driftbot("sync", u.Path("report.json"))
				Contains(t, u.LastWord(1), "was edited")
				Lacks(t, u.Issue().Body, "Snoozed")
				u.Quietly("sync", u.Path("report.json"))
			})
		})
	}
}

func TestACommandInALongCommentIsAnswered(t *testing.T) {
	OnEach(t, func(_ *testing.T, u *User) {
		u.Sync(Scanned("net", Web))
		updatedAfter(u, 0)
		u.Answer(Writer, longRemark+"/driftbot ack", forge.ThumbsUp, "sync", u.Path("report.json"))
		u.Answer(Writer, "/driftbot snooze 7d because "+strings.Repeat("дольше ", 40), forge.ThumbsUp, "sync", u.Path("report.json"))
	})
}

func TestACommandWaitsWhileTheForgeCannotSayWhetherItWasEdited(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web))
		u.Site.Comment(Writer, 1, "/driftbot snooze 7d")
		u.Site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/graphql") || strings.HasSuffix(r.URL.Path, "/feeds") {
				Refuse(http.StatusBadRequest)(w, r, forge)
				return
			}
			forge.ServeHTTP(w, r)
		})
		u.Exits(1, "sync", u.Path("report.json"))
		Equal(t, "replies", len(u.BotComments(1)), 0)
		u.Site.Intercept(nil)
		u.Driftbot("sync", u.Path("report.json"))
		Contains(t, u.Issue().Body, "Snoozed")
	})
}
