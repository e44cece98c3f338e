package apply

import (
	"slices"
	"strings"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/render"
	"driftbot/internal/text/prose"
)

// This file says whether earlier applies have left a state that the next one can trust.

// WhyUnsettled returns why no apply may begin, or "". It takes the comments of one issue's applies, and those that reviewed all of it.
func WhyUnsettled(records, acks []forge.Comment, now time.Time) prose.Text {
	for _, begun := range Running(records) {
		if now.Before(begun.Due) {
			return "The apply that " + prose.Quote(begun.Author) + " began is still running, or was killed in the last two minutes. Wait for its result."
		}
	}
	began := slices.DeleteFunc(slices.Clone(records), func(c forge.Comment) bool { return strings.Contains(c.Body, render.NotStarted) })
	// An apply begins only when all before it are settled, so a later one vouches for them as an ack does.
	vouchers := slices.Concat(acks, began)
	for _, record := range began {
		// The result is edited into the comment with which the apply began.
		isLater := func(c forge.Comment) bool { return c.ID > record.ID && !c.CreatedAt.Before(record.UpdatedAt) }
		if !render.SaysStateIsWhole(record.Body) && !slices.ContainsFunc(vouchers, isLater) {
			return "An earlier apply of this issue is unfinished, or could not store its state, or is not known to have. This one could make everything a second time. " +
				"Put the state right as that apply's comment says. Then comment `/driftbot rescan`, and after its reply `/driftbot ack`."
		}
	}
	return ""
}
