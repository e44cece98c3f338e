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

// This file sees to it that a request is applied once, and only one apply of an issue runs at a time.

// key is that of the apply's comment. One that a comment asked for has the same key in every run.
func (a *application) key() string {
	return apply.Key(a.order.Digest)
}

// checkComments refuses a request that is used up, an apply that would come on top of an unsettled one, and one that would overtake a hold.
// Once this apply has its own comment, only those before that count, so that of two runs the later gives way.
func (a *application) checkComments(ctx context.Context, own *forge.Comment) error {
	comments, err := a.bot.Reader.Comments(ctx, a.issue.Number)
	if err != nil {
		return err
	}
	records := apply.Records(ctx, a.bot.Reader, a.issue.Author, comments)
	records = slices.DeleteFunc(records, func(c forge.Comment) bool { return own != nil && c.ID >= own.ID })
	if digest := a.order.Digest; digest != nil {
		request := slices.IndexFunc(comments, func(c forge.Comment) bool { return c.ID == digest.Comment })
		if request < 0 || !slices.ContainsFunc(comments, a.isDispatch) {
			return errNotDispatched
		}
		a.record.AskedBy = comments[request].Author
		if slices.ContainsFunc(records, func(c forge.Comment) bool { return page.KeyOf(c.Body) == a.key() }) {
			return errUsed
		}
	}
	if why := apply.WhyUnsettled(records, comments, a.page.Record, a.Scan.Now()); why != "" {
		return refuse(why)
	}
	if waiting, found := a.bot.WaitingHold(ctx, comments, a.issue.Author); found {
		return refuse("A snooze or an ignore by " + prose.Quote(waiting.Author) + " has not been answered yet, so the issue does not show it. " +
			"Run `driftbot commands` or wait for the bot, and then run this again. If it was a mistake, delete that comment.")
	}
	return nil
}

// isDispatch reports whether a comment is the bot's reply to the request. A workflow can start before that has its last words.
func (a *application) isDispatch(c forge.Comment) bool {
	isReply := strings.EqualFold(c.Author, a.issue.Author) && page.KeyOf(c.Body) == bot.ReplyKey(a.order.Digest.Comment)
	return isReply && (strings.Contains(c.Body, a.order.Digest.String()) || strings.HasPrefix(c.Body, string(render.Working)))
}

// These two refusals get no comment, since anyone who can start the workflow could repeat them.
var (
	errNotDispatched = refuse("driftbot started no workflow with this digest. Comment `/driftbot apply` on the issue.")
	errUsed          = refuse("This request has been taken up before, and is never tried twice. The issue says what came of it. To apply again, comment `/driftbot apply` again.")
)

// begin says on the issue that the apply starts. What cannot be recorded is not applied.
func (a *application) begin(ctx context.Context) error {
	claim, err := a.bot.Writer.CreateComment(ctx, a.issue.Number, a.begun(firstBeat))
	if err != nil {
		return fmt.Errorf("it cannot be recorded on the issue: %w", err)
	}
	if err := a.checkComments(ctx, &claim); err != nil {
		return errors.Join(err, a.bot.Writer.DeleteComment(ctx, claim.ID))
	}
	if err := a.rememberBegun(ctx, claim.ID); err != nil {
		return errors.Join(fmt.Errorf("it cannot be recorded on the issue: %w", err), a.bot.Writer.DeleteComment(ctx, claim.ID))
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

func (a *application) keyed(text markdown.Text) string { return page.Keyed(text, a.key()) }
