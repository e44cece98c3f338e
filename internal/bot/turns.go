package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftbot/internal/chatops"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/resolve/apply"
)

// This file starts a repository's applies one at a time. Gitea cancels a workflow's run when the next is
// started, and does not let the bot list runs. So the comments have to say whose turn it is.

const (
	// longestTail is how long after it began an apply that has its result may still be scanning.
	longestTail = time.Hour
	// longestAhead is how long a request that this run cannot answer keeps its place in the line.
	longestAhead = time.Hour
)

// A turn is that of an apply which was started, or which comes first.
type turn struct {
	issue int
	// yields means that it is not applying, so a new request on its own issue may take its place.
	yields bool
}

// takeTurns puts off each apply that would run beside another, and reports whether there is any.
func (s *sync) takeTurns(ctx context.Context, requests map[record.Identity][]triage.Request) (putOff bool) {
	ready := readyApplies(requests)
	if len(ready) == 0 {
		return false
	}
	comments, err := s.recentComments(ctx)
	if err != nil {
		s.Log.Warn("cannot tell whether an apply is running, so none is started", "error", err)
	}
	turns := s.turnsTaken(ctx, comments, ready)
	for _, request := range ready {
		at := slices.IndexFunc(turns, func(t turn) bool { return t.issue != request.Issue || !t.yields })
		if at < 0 && err == nil {
			turns = append(turns, turn{issue: request.Issue})
			continue
		}
		request.AwaitsJob = true
		putOff = true
		if at >= 0 {
			s.sayWaiting(ctx, *request, turns[at].issue)
		}
	}
	return putOff
}

// readyApplies lists the requests for an apply that this run could answer, oldest first.
func readyApplies(requests map[record.Identity][]triage.Request) []*triage.Request {
	var ready []*triage.Request
	for id, list := range requests {
		for i, request := range list {
			if id.Kind == record.Target && !request.AwaitsJob && slices.ContainsFunc(request.Calls, isApply) {
				ready = append(ready, &list[i])
			}
		}
	}
	slices.SortFunc(ready, func(a, b *triage.Request) int { return cmp.Compare(a.Comment, b.Comment) })
	return ready
}

func isApply(call chatops.Call) bool {
	return call.Problem == "" && call.Command.Describe().Verb == "apply"
}

// turnsTaken lists the applies that may be running, and the earlier requests that another run may be starting at this moment.
func (s *sync) turnsTaken(ctx context.Context, comments []forge.Comment, ready []*triage.Request) []turn {
	var turns []turn
	for _, asked := range comments {
		if s.issues.byNumber[asked.Issue] == nil || s.isOwn(asked) {
			continue
		}
		at := slices.IndexFunc(comments, func(c forge.Comment) bool {
			return s.isOwn(c) && strings.HasPrefix(page.KeyOf(c.Body), ReplyKey(asked.ID))
		})
		asksToApply := mayBeCommand(asked) && slices.ContainsFunc(s.Commands.Parse(asked.Body), isApply)
		if at >= 0 {
			if t, isTaken := s.turnOf(ctx, asked.ID, comments[at], asksToApply, comments); isTaken {
				turns = append(turns, t)
			}
		} else if asksToApply && asked.ID < ready[0].Comment && s.isAhead(ctx, asked) {
			turns = append(turns, turn{issue: asked.Issue, yields: true})
		}
	}
	return turns
}

// isAhead reports whether another run may be about to start a request that has no reply.
func (s *sync) isAhead(ctx context.Context, asked forge.Comment) bool {
	isThisRuns := s.answersFor(asked.Issue) && s.reports[s.issues.byNumber[asked.Issue].page.Record.Key] != nil
	if isThisRuns || s.Now().Sub(asked.CreatedAt) > longestAhead {
		return false
	}
	reacted, err := s.Reader.HasReacted(ctx, asked.ID) // it was refused, or its reply was deleted
	return err != nil || !reacted
}

// turnOf returns the turn of the workflow that a reply has started, unless it started none or that has ended.
func (s *sync) turnOf(ctx context.Context, request int64, reply forge.Comment, asksToApply bool, comments []forge.Comment) (turn, bool) {
	hasStarted := len(apply.Unanswered([]forge.Comment{reply}, reply.Author)) > 0
	if !hasStarted && (!asksToApply || !strings.HasPrefix(reply.Body, string(render.Working))) {
		return turn{}, false
	}
	applyKey := fmt.Sprintf("apply:%d-", request)
	at := slices.IndexFunc(comments, func(c forge.Comment) bool {
		return c.Issue == reply.Issue && strings.HasPrefix(page.KeyOf(c.Body), applyKey) && s.speaksForWorkflow(ctx, c)
	})
	if at < 0 { // one whose plan is empty says nothing, and only brings the issue up to date
		issue := s.issues.byNumber[reply.Issue]
		isWanted := issue.Open && issue.page.Record.Clean == nil
		return turn{issue: reply.Issue, yields: true}, isWanted && s.Now().Sub(reply.CreatedAt) < longestQueue
	}
	begun := comments[at]
	if len(apply.Running([]forge.Comment{begun})) == 0 { // all that may be left is its health checks and its scan
		return turn{issue: reply.Issue, yields: true}, !render.IsLastWord(begun.Body) && s.Now().Sub(begun.CreatedAt) < longestTail
	}
	isSaidDead := len(s.ownWithKey(comments, unfinishedKey(begun))) > 0
	return turn{issue: reply.Issue}, !isSaidDead
}

// speaksForWorkflow keeps a stranger from ending a turn, and so from having its apply cancelled.
func (s *sync) speaksForWorkflow(ctx context.Context, comment forge.Comment) bool {
	if s.isOwn(comment) || comment.FromApp {
		return true
	}
	writes, err := s.Reader.CanWrite(ctx, comment.Author)
	return err == nil && writes
}

// sayWaiting says so once. The request's reply comes when its turn does.
func (s *sync) sayWaiting(ctx context.Context, request triage.Request, behind int) {
	e := s.issues.byNumber[request.Issue]
	done := e.done(triage.Wait)
	done.Why = fmt.Sprintf("its apply waits for its turn, after that of #%d", behind)
	if !s.Budget.Spent() {
		if _, err := s.comment(ctx, &done, e.Number, render.WaitsForTurn(behind), fmt.Sprint("turn:", request.Comment)); err != nil {
			s.Log.Warn("cannot say that an apply waits", "issue", e.URL, "error", err)
		}
	}
	s.result.Done = append(s.result.Done, done)
}
