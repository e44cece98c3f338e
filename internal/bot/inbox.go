package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/when"
)

// Limits on comments, far above real use.
const (
	// mostRequests are answered in one run; the rest wait.
	mostRequests = 50
	// Someone who may not give commands gets one reply per issue in refusalPause, and all such people
	// together mostRefusalReplies per hour. Beyond that they get a reaction, mostRefusals per run.
	refusalPause       = when.Day
	mostRefusalReplies = 5
	mostRefusals       = 10
	// mostLookups is how many people's permissions, and how many refused comments, one run asks about.
	mostLookups = 100
)

// inbox is the comments with commands that have no answer yet.
type inbox struct {
	requests map[record.Identity][]triage.Request
	refusals []refusal
	// recent are all the comments that were read, and answers the bot's own among them.
	recent, answers []forge.Comment
	// jobs are those that wait for a scan.
	jobs []drift.Job
}

type refusal struct {
	comment forge.Comment
	why     prose.Text
}

// ReplyKey is the hidden key of the answer to a comment. That of a refusal goes on to say whom it was for.
func ReplyKey(comment int64) string { return fmt.Sprintf("reply:%d:", comment) }

func refusalKey(author string) string { return "refused:" + drift.Hash(strings.ToLower(author)) }

// unanswered returns the comments with commands on this run's issues that have no reply, and an inbox with what else was read.
func (s *sync) unanswered(ctx context.Context) (waiting []forge.Comment, in inbox, err error) {
	comments, err := s.recentComments(ctx)
	if err != nil {
		return nil, in, fmt.Errorf("cannot read comments, so commands wait: %w", err)
	}
	in.recent = comments
	waiting, in.answers = sortOut(comments, s.Reader.Login())
	return slices.DeleteFunc(waiting, func(comment forge.Comment) bool { return !s.answersFor(comment.Issue) }), in, nil
}

// answersFor reports whether commands on the issue are this run's to answer.
func (s *sync) answersFor(number int) bool {
	e := s.issues.byNumber[number]
	return e != nil && !errors.Is(e.page.Problem, record.ErrNewer) && s.owns(e.page.Record.Identity)
}

// sortOut returns the comments with commands that have no reply among them, and the bot's own comments.
func sortOut(comments []forge.Comment, login string) (waiting, answers []forge.Comment) {
	answered := map[string]bool{}
	for _, comment := range comments {
		if key := page.KeyOf(comment.Body); strings.EqualFold(comment.Author, login) && key != "" {
			answers = append(answers, comment)
			answered[strings.Split(key, "refused:")[0]] = true
		}
	}
	for _, comment := range comments {
		if !strings.EqualFold(comment.Author, login) && !answered[ReplyKey(comment.ID)] && mayBeCommand(comment) {
			waiting = append(waiting, comment)
		}
	}
	return waiting, answers
}

// WaitingHold returns a comment whose snooze or ignore the bot, whose login is given, has not answered yet.
// It passes over an outsider whom the bot has refused before, since their later comments may never get an answer.
func (b *Bot) WaitingHold(ctx context.Context, comments []forge.Comment, login string) (forge.Comment, bool) {
	waiting, answers := sortOut(comments, login)
	holds := func(call chatops.Call) bool {
		return call.Command != nil && slices.Contains([]string{"snooze", "ignore"}, call.Command.Describe().Verb)
	}
	isOutsider := func(author string) bool {
		refuses := func(answer forge.Comment) bool { return strings.HasSuffix(page.KeyOf(answer.Body), refusalKey(author)) }
		if !slices.ContainsFunc(answers, refuses) {
			return false
		}
		writes, err := b.Reader.CanWrite(ctx, author)
		return err == nil && !writes
	}
	for _, comment := range waiting {
		if slices.ContainsFunc(b.Commands.Parse(comment.Body), holds) && !isOutsider(comment.Author) {
			return comment, true
		}
	}
	return forge.Comment{}, false
}

func mayBeCommand(comment forge.Comment) bool {
	return !comment.FromApp && comment.Author != "" && chatops.HasCommands(comment.Body)
}

func (s *sync) readInbox(ctx context.Context) (inbox, error) {
	waiting, in, err := s.unanswered(ctx)
	in.requests = map[record.Identity][]triage.Request{}
	problems := []error{err}
	gate := s.newGate(ctx)
	accepted := 0
	for _, comment := range waiting {
		calls := s.Commands.Parse(comment.Body)
		v := gate.admit(ctx, comment.Author, calls)
		switch {
		case v.waits, accepted == mostRequests: // for the next run
		case v.why != "":
			in.refusals = append(in.refusals, refusal{comment, v.why})
		default:
			isAccepted, err := s.acceptUnedited(ctx, &in, comment, calls)
			problems = append(problems, err)
			if isAccepted {
				accepted++
			}
		}
	}
	return in, errors.Join(append(problems, gate.problems...)...)
}

// Others can edit a comment, and it keeps its author's name.
const (
	wasEdited   prose.Text = "the comment was edited, and others can edit comments too. Post it again as a new one."
	mayBeEdited prose.Text = "the forge does not show that nobody has edited this part of the comment. " +
		"Post the command again, alone. On Gitea, your profile must also let me see your activity."
)

// acceptUnedited queues a request or its refusal, unless the comment has been dealt with.
func (s *sync) acceptUnedited(ctx context.Context, in *inbox, comment forge.Comment, calls []chatops.Call) (isAccepted bool, err error) {
	// A reaction without a reply means that someone deleted the reply, or that it was refused quietly.
	reacted, err := s.Reader.HasReacted(ctx, comment.ID)
	if err != nil || reacted {
		return false, err
	}
	unedited, err := s.Reader.Unedited(ctx, comment)
	switch {
	case errors.Is(err, forge.ErrEdited):
		in.refusals = append(in.refusals, refusal{comment, wasEdited})
	case errors.Is(err, forge.ErrGone):
	case err != nil:
		return false, err
	// Whoever can edit a comment can edit the issue too, so only a guarded command would give them a power that they lack.
	case countGuarded(calls) > countGuarded(s.Commands.Parse(unedited)):
		in.refusals = append(in.refusals, refusal{comment, mayBeEdited})
	default:
		s.accept(in, comment, calls)
		return true, nil
	}
	return false, nil
}

func countGuarded(calls []chatops.Call) int {
	return len(pie.Filter(calls, func(call chatops.Call) bool { return call.Command != nil && call.Command.Describe().Guarded }))
}

// accept queues a request. One with a job is answered only after a scan that began after it was written.
func (s *sync) accept(in *inbox, comment forge.Comment, calls []chatops.Call) {
	r := s.issues.byNumber[comment.Issue].page.Record
	request := triage.Request{Comment: comment.ID, Issue: comment.Issue, Calls: calls}
	var jobs []drift.Job
	for i, call := range calls {
		calls[i].Author = comment.Author
		if call.Steps(r.Kind) == nil {
			continue
		}
		call.Comment = comment.ID
		call.Addresses, calls[i].Problem = chatops.JobAddresses(r, call)
		if calls[i].Problem != "" {
			continue
		}
		job, ready := s.jobOf(comment, i, call, r)
		calls[i].Job = job
		jobs = append(jobs, job)
		request.AwaitsJob = request.AwaitsJob || !ready
	}
	if request.AwaitsJob {
		in.jobs = append(in.jobs, jobs...)
	}
	in.requests[r.Identity] = append(in.requests[r.Identity], request)
}

// HasMail reports whether any command is waiting, from anyone. It needs no checkout, and writes nothing.
// seen are the commands that a glance found.
func (b *Bot) HasMail(ctx context.Context, share drift.Share, seen []forge.Comment) (bool, error) {
	s, err := b.begin(ctx, drift.Document{Scope: &drift.Scope{Share: share}})
	if err != nil {
		return false, err
	}
	for _, comment := range seen {
		// The list of issues may not show the comment yet, and then unanswered would not find it.
		e := s.issues.byNumber[comment.Issue]
		if s.answersFor(comment.Issue) && (e.Comments == 0 || comment.CreatedAt.Sub(e.UpdatedAt) > time.Minute) {
			return true, nil
		}
	}
	waiting, _, err := s.unanswered(ctx)
	for _, comment := range slices.Backward(waiting[max(0, len(waiting)-mostRequests):]) {
		if reacted, err := s.Reader.HasReacted(ctx, comment.ID); err != nil || !reacted {
			return true, err
		}
	}
	return false, err
}
