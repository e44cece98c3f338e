package applier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/render"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file sees to it that a request is applied once.

// key is that of the apply's comment. One that a comment asked for has the same key in every run.
func (a *application) key() string {
	return apply.Key(a.order.Digest)
}

// claims lists the comments by which this request was taken up, and finds out whose it is.
func (a *application) claims(ctx context.Context) ([]forge.Comment, error) {
	if a.order.Digest == nil {
		return nil, nil
	}
	comments, err := a.bot.Reader.Comments(ctx, a.issue.Number)
	at := slices.IndexFunc(comments, func(c forge.Comment) bool { return c.ID == a.order.Digest.Comment })
	if err != nil {
		return nil, err
	}
	if at < 0 || !slices.ContainsFunc(comments, a.isDispatch) {
		return nil, refuse("driftbot started no workflow with this digest. Comment `/driftbot apply` on the issue.")
	}
	a.record.AskedBy = comments[at].Author
	return slices.DeleteFunc(comments, func(c forge.Comment) bool { return page.KeyOf(c.Body) != a.key() || !a.mayClaim(ctx, c.Author) }), nil
}

// isDispatch reports whether a comment is the bot's reply to the request. A workflow can start before that has its last words.
func (a *application) isDispatch(c forge.Comment) bool {
	isReply := strings.EqualFold(c.Author, a.issue.Author) && page.KeyOf(c.Body) == bot.ReplyKey(a.order.Digest.Comment)
	return isReply && (strings.Contains(c.Body, a.order.Digest.String()) || strings.HasPrefix(c.Body, string(render.Working)))
}

// mayClaim keeps a stranger from using up a request. In doubt a claim counts.
func (a *application) mayClaim(ctx context.Context, author string) bool {
	if strings.EqualFold(author, a.bot.Reader.Login()) || strings.EqualFold(author, a.issue.Author) || strings.HasSuffix(author, "[bot]") {
		return true
	}
	writes, err := a.bot.Reader.CanWrite(ctx, author)
	return writes || err != nil
}

var errUsed = refuse("This request has been taken up before, and is never tried twice. The issue says what came of it. To apply again, comment `/driftbot apply` again.")

func (a *application) checkUnused(ctx context.Context) error {
	claims, err := a.claims(ctx)
	if len(claims) > 0 {
		return errUsed
	}
	return err
}

// begin says on the issue that the apply starts. What cannot be recorded is not applied, and of two runs for one request the later gives way.
func (a *application) begin(ctx context.Context) error {
	claim, err := a.bot.Writer.CreateComment(ctx, a.issue.Number, a.begun(firstBeat))
	if err != nil {
		return fmt.Errorf("it cannot be recorded on the issue: %w", err)
	}
	claims, err := a.claims(ctx)
	if err == nil && len(claims) > 0 && claims[0].ID != claim.ID {
		err = errUsed
	}
	if err != nil {
		return errors.Join(err, a.bot.Writer.DeleteComment(ctx, claim.ID))
	}
	a.claim = &claim
	beating, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var beats sync.WaitGroup
	beats.Go(func() { a.beat(beating) })
	a.stopBeating = func() {
		cancel()
		beats.Wait()
	}
	return nil
}

// The pauses between an apply's signs of life. They grow, since each is an edit.
const (
	firstBeat   = 10 * time.Second
	longestBeat = 2 * time.Minute
)

// begun promises the next sign of life, by whose absence the bot knows that this run was killed.
func (a *application) begun(pause time.Duration) string {
	return a.keyed(apply.Due(a.record.Begun(a.bot.Site().Links), a.Scan.Now().Add(pause)))
}

func (a *application) beat(ctx context.Context) {
	for pause := firstBeat; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		pause = min(2*pause, longestBeat)
		err := patiently(ctx, func(ctx context.Context) error { return a.bot.Writer.EditComment(ctx, a.claim.ID, a.begun(pause)) })
		if err != nil {
			a.Log.Warn("cannot say on the issue that the apply goes on", "error", err)
		}
	}
}

// checkEarlier comes before the plan, which may well fail on the lock that an unfinished apply has left.
func (a *application) checkEarlier(ctx context.Context) error {
	comments, err := a.bot.Reader.Comments(ctx, a.issue.Number)
	if err != nil {
		return err
	}
	acks := slices.DeleteFunc(slices.Clone(comments), func(c forge.Comment) bool { return !a.page.Record.IsAcknowledgedBy(c.ID) })
	comments = slices.DeleteFunc(comments, func(c forge.Comment) bool { return !apply.IsRecord(c) || !a.mayClaim(ctx, c.Author) })
	for _, running := range apply.Running(comments) {
		a.Log.Warn("an earlier apply of this issue is unfinished: it has not reported back. "+prose.Plain(render.CheckUnfinished),
			"by", running.Author, "began", running.CreatedAt)
	}
	isUnsettled := func(c forge.Comment) bool {
		// The failure is edited into the comment with which the apply began.
		isLater := func(ack forge.Comment) bool { return ack.ID > c.ID && !ack.CreatedAt.Before(c.UpdatedAt) }
		return strings.Contains(c.Body, render.NotStored) && !slices.ContainsFunc(acks, isLater)
	}
	if slices.ContainsFunc(comments, isUnsettled) {
		return refuse("An earlier apply of this issue could not store its state, so this one could make everything a second time. " +
			"Put the state right, and then comment `/driftbot rescan`, and after its reply `/driftbot ack`.")
	}
	return nil
}

func (a *application) keyed(text markdown.Text) string { return page.Keyed(text, a.key()) }
