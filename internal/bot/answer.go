package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
)

// reply answers an action's requests, after their effect on the issue has been stored.
func (s *sync) reply(ctx context.Context, done *Done) error {
	for i, reply := range done.Replies {
		var news markdown.Text
		if i == len(done.Replies)-1 && done.Writes() && repliesWithEvent(done.Action) {
			news = render.Event(s.site, done.Action)
		}
		words := func() markdown.Text { return render.Reply(s.site, done.Record, reply, s.Commands) + news }
		var err error
		if jobs := toPerform(reply, done.Record.Kind); len(jobs) > 0 {
			err = s.perform(ctx, done, reply, jobs, words)
		} else {
			_, err = s.comment(ctx, done, reply.Issue, words(), ReplyKey(reply.Comment))
		}
		if err != nil {
			return err
		}
		reaction := forge.ThumbsUp
		if !reply.Understood() {
			reaction = forge.Confused
		}
		if err := s.writer.React(ctx, reply.Comment, reaction); err != nil && !errors.Is(err, forge.ErrGone) {
			return err
		}
	}
	return nil
}

// finishInbox refuses what has to be refused, last and at a bounded rate, so that strangers cannot use up the budget.
func (s *sync) finishInbox(ctx context.Context, in inbox) error {
	if err := s.healReaction(ctx, in.answers); err != nil {
		return err
	}
	refused := 0
	for _, r := range in.refusals[max(0, len(in.refusals)-mostLookups):] {
		reacted, err := s.Reader.HasReacted(ctx, r.comment.ID)
		if err != nil || s.Budget.Spent() || refused == mostRefusals {
			return err
		}
		if reacted {
			continue
		}
		refused++
		if mayExplain(r.comment, in.answers) {
			e := s.issues.byNumber[r.comment.Issue]
			if e == nil {
				continue
			}
			done := e.done(triage.Answer)
			key := ReplyKey(r.comment.ID) + refusalKey(r.comment.Author)
			if _, err := s.comment(ctx, &done, e.Number, render.Refusal(r.comment.Author, r.why), key); err != nil {
				return err
			}
			s.result.Done = append(s.result.Done, done)
			in.answers = append(in.answers, forge.Comment{Issue: e.Number, Body: page.Keyed("", key), CreatedAt: r.comment.CreatedAt})
		}
		if err := s.writer.React(ctx, r.comment.ID, forge.ThumbsDown); err != nil && !errors.Is(err, forge.ErrGone) {
			return err
		}
	}
	return nil
}

func mayExplain(comment forge.Comment, answers []forge.Comment) bool {
	lately := 0
	for _, answer := range answers {
		key := page.KeyOf(answer.Body)
		since := comment.CreatedAt.Sub(answer.CreatedAt)
		if answer.Issue == comment.Issue && strings.HasSuffix(key, refusalKey(comment.Author)) && since < refusalPause {
			return false
		}
		if strings.Contains(key, "refused:") && since < time.Hour {
			lately++
		}
	}
	return lately < mostRefusalReplies
}

// healReaction reacts to the comment that was answered last, in case a run died between its reply and its reaction.
func (s *sync) healReaction(ctx context.Context, answers []forge.Comment) error {
	for _, answer := range slices.Backward(answers) {
		var id int64
		key := page.KeyOf(answer.Body)
		if _, err := fmt.Sscanf(key, "reply:%d:", &id); err != nil {
			continue
		}
		reaction := forge.ThumbsUp
		if strings.Contains(key, "refused:") {
			reaction = forge.ThumbsDown
		}
		reacted, err := s.Reader.HasReacted(ctx, id)
		if err == nil && !reacted {
			err = s.writer.React(ctx, id, reaction)
		}
		if errors.Is(err, forge.ErrGone) {
			return nil
		}
		return err
	}
	return nil
}
