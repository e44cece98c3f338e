package apply

import (
	"context"
	"slices"
	"strings"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/prose"
)

// This file says whether earlier applies have left a state that the next one can trust.

// Records picks the comments of an issue's applies out of all of them, and leaves out a stranger's copies. In doubt one counts.
func Records(ctx context.Context, reader forge.Reader, issueAuthor string, comments []forge.Comment) []forge.Comment {
	mayApply := func(author string) bool {
		if strings.EqualFold(author, reader.Login()) || strings.EqualFold(author, issueAuthor) || strings.HasSuffix(author, "[bot]") {
			return true
		}
		writes, err := reader.CanWrite(ctx, author)
		return writes || err != nil
	}
	return slices.DeleteFunc(slices.Clone(comments), func(c forge.Comment) bool { return !IsRecord(c) || !mayApply(c.Author) })
}

// WhyUnsettled returns why no apply may begin, or "". It takes the comments of one issue's applies, and all of its comments.
func WhyUnsettled(records, comments []forge.Comment, r record.Record, now time.Time) prose.Text {
	standing := Standing(records, comments, r, now)
	if standing.RunningBy != "" {
		return StillRunning(standing.RunningBy)
	}
	if standing.Blocking(r).IsBlocked() {
		return render.Unsettled
	}
	return ""
}

// StillRunning is why no apply begins beside another.
func StillRunning(by string) prose.Text {
	return "The apply that " + prose.Quote(by) + " began is still running, or was killed in the last two minutes. Wait for its result."
}

// AnyUnsettled reports whether one of an issue's applies may have lost its state, whoever has reviewed the issue since.
func AnyUnsettled(records []forge.Comment) bool { return len(unsettled(records)) > 0 }

// Standing says how an issue's applies stand, in a form that it can remember, and that holds for the acks to come.
// A comment can only add to what the record knows, since anyone may have edited it.
func Standing(records, comments []forge.Comment, r record.Record, now time.Time) triage.Applies {
	standing := triage.Applies{Begun: r.Begun, UnsettledUpTo: r.UnsettledUpTo}
	isUnreported := r.Begun > r.UnsettledUpTo
	for _, alive := range stillAlive(records, now) {
		standing.RunningBy = alive.Author
		isUnreported = isUnreported && alive.ID != r.Begun
		records = slices.DeleteFunc(slices.Clone(records), func(c forge.Comment) bool { return c.ID == alive.ID })
	}
	open := unsettled(records)
	if isUnreported {
		open = append(open, begunIn(comments, r.Begun))
	}
	for _, applied := range open {
		standing.UnsettledUpTo = max(standing.UnsettledUpTo, applied.ID)
		for _, comment := range comments {
			if !isAfter(comment, applied) {
				standing.UnsettledUpTo = max(standing.UnsettledUpTo, comment.ID)
			}
		}
	}
	for _, ack := range r.Acks {
		isDeleted := !slices.ContainsFunc(comments, func(c forge.Comment) bool { return c.ID == ack.Comment })
		if standing.UnsettledUpTo != 0 && isDeleted {
			standing.UnsettledUpTo = max(standing.UnsettledUpTo, ack.Comment)
		}
	}
	return standing
}

// begunIn returns an apply's comment. If that is gone, no comment so far is known to have come after the apply, so the last stands in.
func begunIn(comments []forge.Comment, id int64) forge.Comment {
	last := id
	for _, comment := range comments {
		if comment.ID == id {
			return comment
		}
		last = max(last, comment.ID)
	}
	return forge.Comment{ID: last}
}

func stillAlive(records []forge.Comment, now time.Time) []Begun {
	return slices.DeleteFunc(Running(records), func(begun Begun) bool { return !now.Before(begun.Due) })
}

// unsettled picks out the applies that are not known to have saved their state, and after which no other began.
func unsettled(records []forge.Comment) []forge.Comment {
	began := slices.DeleteFunc(slices.Clone(records), isRefusal)
	// An apply begins only when all before it are settled, so a later one vouches for them as an ack does.
	vouchers := slices.Clone(began)
	return slices.DeleteFunc(began, func(applied forge.Comment) bool {
		vouches := func(c forge.Comment) bool { return isAfter(c, applied) }
		return render.SaysStateIsWhole(applied.Body) || slices.ContainsFunc(vouchers, vouches)
	})
}

func isRefusal(applied forge.Comment) bool { return strings.Contains(applied.Body, render.NotStarted) }

// isAfter reports whether a comment came after an apply's result, which is edited into the comment with which that began.
func isAfter(comment, applied forge.Comment) bool {
	return comment.ID > applied.ID && !comment.CreatedAt.Before(applied.UpdatedAt)
}
