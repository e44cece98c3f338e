package userlab

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab/forgelab"
)

// This file is what a user sees and does on the forge.

// Quietly runs driftbot, which must write nothing to the forge.
func (u *User) Quietly(args ...string) {
	u.T.Helper()
	u.Site.ResetCounts()
	out := u.Driftbot(args...)
	passedMidnight := u.Today.IsZero() && u.Began.UTC().YearDay() != time.Now().UTC().YearDay()
	datesDashboard := passedMidnight && u.Site.Writes() == 1 && strings.Contains(out, "Drift dashboard")
	if u.Site.Writes() != 0 && !datesDashboard {
		u.T.Fatalf("driftbot %q made %d writes, want none\n%s", args, u.Site.Writes(), out)
	}
}

// QuietlyOnANewDay is Quietly for a day's first sweep, which dates the dashboard.
func (u *User) QuietlyOnANewDay(args ...string) {
	u.T.Helper()
	u.Site.ResetCounts()
	out := u.Driftbot(args...)
	if u.Site.Writes() != 1 || !strings.Contains(out, "Drift dashboard") {
		u.T.Fatalf("driftbot %q made %d writes, want one to the dashboard\n%s", args, u.Site.Writes(), out)
	}
}

// KilledAtWrite runs driftbot, and kills it once the forge has taken its nth write. It reports whether there were so many.
func (u *User) KilledAtWrite(n int32, args ...string) bool {
	process := u.Process(args...)
	started := make(chan struct{})
	var writes atomic.Int32
	u.Site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if !forgelab.IsWrite(r) || writes.Add(1) != n {
			forge.ServeHTTP(w, r)
			return
		}
		forge.ServeHTTP(httptest.NewRecorder(), r)
		<-started
		_ = process.Process.Kill()
		<-r.Context().Done()
	})
	defer u.Site.Intercept(nil)
	forgelab.Must(u.T, process.Start())
	close(started)
	_ = process.Wait() // it may have been killed
	return writes.Load() >= n
}

// Issues lists the issues of one kind, lowest number first.
func (u *User) Issues(kind record.Kind) []forge.Issue {
	return slices.DeleteFunc(u.Site.Issues(), func(issue forge.Issue) bool { return page.Read(issue.Title, issue.Body).Record.Kind != kind })
}

// Issue returns the repository's only issue about a target.
func (u *User) Issue() forge.Issue {
	u.T.Helper()
	return u.Only(record.Target)
}

// Only returns the repository's only issue of a kind.
func (u *User) Only(kind record.Kind) forge.Issue {
	u.T.Helper()
	issues := u.Issues(kind)
	if len(issues) != 1 {
		u.T.Fatalf("there are %d %s issues, want 1", len(issues), kind)
	}
	return issues[0]
}

// BotComments returns what the bot has said on an issue.
func (u *User) BotComments(number int) []string {
	var said []string
	for _, comment := range u.Site.Comments(number) {
		if comment.Author == forgelab.Bot {
			said = append(said, comment.Body)
		}
	}
	return said
}

// LastWord returns an issue's last comment, whoever wrote it.
func (u *User) LastWord(number int) string {
	comments := u.Site.Comments(number)
	return comments[len(comments)-1].Body
}

// Say gives a command as a writer on the only issue about a target, and returns the issue's number.
func (u *User) Say(command string) int {
	number := u.Issue().Number
	u.Site.Comment(forgelab.Writer, number, "/driftbot "+command)
	return number
}

// LastSaid returns the bot's last comment on the only issue about a target.
func (u *User) LastSaid() string {
	u.T.Helper()
	said := u.BotComments(u.Issue().Number)
	if len(said) == 0 {
		u.T.Fatal("the bot has said nothing")
	}
	return said[len(said)-1]
}

// ReactionTo returns the bot's reactions to a comment.
func (u *User) ReactionTo(comment int64) []forge.Reaction {
	var given []forge.Reaction
	for _, reaction := range u.Site.Reactions(comment) {
		if reaction.User == forgelab.Bot {
			given = append(given, reaction.Content)
		}
	}
	return given
}

// Answer has someone comment on issue 1, runs driftbot, and returns its only new comment.
func (u *User) Answer(as, comment string, reaction forge.Reaction, args ...string) string {
	u.T.Helper()
	before := len(u.BotComments(1))
	id := u.Site.Comment(as, 1, comment)
	u.Driftbot(args...)
	said := u.BotComments(1)
	forgelab.Equal(u.T, "new comments after "+comment, len(said)-before, 1)
	forgelab.Equal(u.T, "reactions to "+comment, u.ReactionTo(id), []forge.Reaction{reaction})
	u.Quietly(args...)
	return said[len(said)-1]
}

// Tick ticks the box whose line holds the text, as Gitea's web page does: the whole body turns to CRLF.
func (u *User) Tick(number int, text string) {
	u.T.Helper()
	lines := strings.Split(strings.ReplaceAll(u.Site.Issue(number).Body, "\r\n", "\n"), "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "- [ ] ") && strings.Contains(line, text) })
	if at < 0 {
		u.T.Fatalf("no empty box holds %q in\n%s", text, strings.Join(lines, "\n"))
	}
	lines[at] = "- [x]" + lines[at][len("- [ ]"):]
	u.Site.EditBody(forgelab.Writer, number, strings.Join(lines, "\r\n"))
}
