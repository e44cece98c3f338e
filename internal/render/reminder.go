package render

import (
	"time"

	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/when"
)

// Reminder is the comment on an issue that nobody has touched since that moment.
func Reminder(site Site, r record.Record, since time.Time) markdown.Text {
	worst := Worst(r.Active(), site.Engines.Of(r.Report))
	return markdown.Inline("**Still " + prose.Text(r.Risk()) + ":** " + worst + ". Nobody has touched this issue since " +
		prose.Date(since.UTC().Truncate(when.Day)) + ". If it can wait, comment `/driftbot snooze 30d`.")
}
