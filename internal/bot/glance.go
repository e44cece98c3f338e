package bot

import (
	"context"
	"slices"
	"time"

	"driftbot/internal/forge"
)

// LongestPollInterval is how far back a glance with no bookmark must see before it calls a repository idle.
const LongestPollInterval = time.Hour

// Bookmark is the newest comment up to which no command waits. The zero Bookmark is none.
type Bookmark struct {
	Comment int64
	At      time.Time
}

// Glance is what a repository's latest comments show, with no look at its issues.
type Glance struct {
	// Commands have no reply. They may be on anybody's issue.
	Commands []forge.Comment
	// Partial means that a command could lie behind the comments that were seen.
	Partial bool
	// Next is the bookmark to keep if nothing turns out to wait.
	Next Bookmark
}

// GlanceAt looks for commands in one request. What it misses is old, and is left to the next sweep.
func GlanceAt(ctx context.Context, account forge.Forge, repository string, mark Bookmark) (Glance, error) {
	since := mark.At
	if since.IsZero() {
		since = time.Now().Add(-lookBack)
	}
	latest, more, err := account.LatestComments(ctx, repository, since)
	if err != nil || len(latest) == 0 {
		return Glance{Next: mark}, err
	}
	oldest, newest := latest[0], latest[len(latest)-1]
	glance := Glance{Next: Bookmark{newest.ID, later(mark.At, newest.CreatedAt)}}
	if mark.At.IsZero() {
		glance.Partial = more && time.Since(oldest.CreatedAt) < LongestPollInterval
	} else {
		glance.Partial = more && oldest.ID > mark.Comment
	}

	unseen := slices.DeleteFunc(latest, func(c forge.Comment) bool {
		return c.ID <= mark.Comment || c.Issue == 0 || c.CreatedAt.Before(since)
	})
	if !slices.ContainsFunc(unseen, mayBeCommand) { // which spares the question who the bot is
		return glance, nil
	}
	login, err := account.Login(ctx)
	glance.Commands, _ = sortOut(unseen, login)
	return glance, err
}
