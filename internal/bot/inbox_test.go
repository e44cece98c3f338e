package bot_test

import (
	"fmt"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/when"
)

func TestWhatIsNotACommandIsLeftAlone(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web))
		u.Site.Comment(Writer, 1, "> /driftbot snooze 7d\n\nTry `/driftbot help`, or\n```\n/driftbot rescan\n```")
		u.Site.Comment(Bot, 1, "/driftbot help")
		u.Site.Comment(Writer, u.Site.OpenIssue(Writer, "Unrelated", "text"), "/driftbot help")
		u.Quietly("sync", u.Path("report.json"))

		// A writer can edit someone else's comment, and it keeps its author.
		edited := u.Site.Comment(Admin, 1, "Thanks")
		NextSecond()
		u.Site.EditComment(Writer, edited, "/driftbot snooze 7d")
		u.Driftbot("sync", u.Path("report.json"))
		Contains(t, u.BotComments(1)[1], "was edited")
		Lacks(t, u.Issue().Body, "Snoozed")
	})
}

func TestACommandUnderMuchChatterIsAnswered(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web))
		u.Site.Comment(Writer, 1, "Looking into it.")
		u.Quietly("commands", u.Dir)
		u.Site.Comment(Writer, 1, "/driftbot help")
		chatter(u, 101)
		Contains(t, u.Driftbot("commands", u.Dir, "--dry-run", "--cache-dir", t.TempDir()), "would answer #1")
		u.Driftbot("commands", u.Dir)
		Equal(t, "replies", len(u.BotComments(1)), 1)
	})
}

func TestACommentWhoseUpdateTimeIsASecondLateIsNotEdited(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web))
		u.Site.Comment(Writer, 1, "/driftbot help")
		updatedAfter(u, time.Second)
		u.Driftbot("commands", u.Dir)
		Contains(t, u.BotComments(1)[0], "/driftbot snooze")
	})
}

func TestRefusalsAreBoundedAndAListedUserIsLetIn(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	for range 4 {
		u.Site.Comment(Reader, 1, "/driftbot snooze 7d")
	}
	u.Driftbot("sync", u.Path("report.json"))
	Equal(t, "replies", len(u.BotComments(1)), 1)

	allowed := u.Save(drift.Document{Reports: []drift.Report{Scanned("net", Web)}, Policy: &drift.Policy{Users: []string{"Carol"}}})
	u.Quietly("sync", allowed) // what was refused stays refused
	u.Answer(Reader, "/driftbot ack", forge.ThumbsUp, "sync", allowed)
}

// requests runs driftbot, which must write nothing, and returns how many requests it made.
func requests(u *User, args ...string) int {
	u.T.Helper()
	u.Quietly(args...)
	return u.Site.Reads()
}

// chatter puts comments on an issue that is not the bot's.
func chatter(u *User, count int) {
	number := u.Site.OpenIssue(Writer, "Unrelated", "text")
	for i := range count {
		u.Site.Comment(Writer, number, fmt.Sprint("remark ", i))
	}
}

func TestTheCommentWindowDoesNotGrow(t *testing.T) {
	for _, issues := range []int{1, 8} {
		t.Run(fmt.Sprint(issues, " issues with comments"), func(t *testing.T) {
			u := OnGitHub(t)
			var reports []drift.Report
			for i := range issues {
				reports = append(reports, Scanned(fmt.Sprint("net", i), Web))
			}
			u.Ahead = -300 * when.Day
			u.Sync(reports...)
			for i := range issues {
				u.Site.Comment(Writer, i+1, "Looking into it.")
			}
			u.Site.GitHub.Age(u.Site.Repo, 300*when.Day)
			quiet := requests(u, "sync", u.Path("report.json"))
			chatter(u, 210)
			Equal(t, "reads", requests(u, "sync", u.Path("report.json")), quiet)
		})
	}
}

func TestACommandOutlastsALongOutage(t *testing.T) {
	u := OnGitHub(t)
	u.Ahead = -30 * when.Day
	u.Sync(Scanned("db", DB), Scanned("net", Web))
	u.Site.Comment(Writer, 1, "/driftbot help")
	u.Site.GitHub.Age(u.Site.Repo, 30*when.Day)
	u.Site.Comment(Writer, 2, "Is the bot still there?")
	u.Ahead = 0
	u.Driftbot("sync", u.Path("report.json"))
	Equal(t, "replies", len(u.BotComments(1)), 1)
}
