package applier

import (
	"context"
	"fmt"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/prose"
)

// This file is what has to hold of the state that an apply starts from.

// checkState holds the apply to what any issue remembers of its state, and refuses one whose new state would be thrown away.
func (a *application) checkState(ctx context.Context, reach engine.Reach) error {
	others, err := a.otherIssues(ctx)
	if err != nil {
		return fmt.Errorf("cannot tell what other issues remember of the state: %w", err)
	}
	memories := []apply.Memory{a.memoryOf(a.issue.Number, a.page.Record)}
	for _, other := range others {
		memory := a.memoryOf(other.Number, other.Record)
		memories = append(memories, memory)
		if other.Record.Begun == 0 && other.Record.UnsettledUpTo == 0 || !memory.IsAbout(a.start) || a.isReplaced(other, others) {
			continue
		}
		comments, err := a.bot.Reader.Comments(ctx, other.Number)
		if err != nil {
			return err
		}
		records := apply.Records(ctx, a.bot.Reader, a.issue.Author, comments)
		if why := apply.WhyUnsettled(records, comments, other.Record, a.Scan.Now()); why != "" {
			return refuse(memory.HeldBy(why))
		}
	}
	if why := apply.WhyBehind(a.start, memories, a.order.ForgetSerial); why != "" {
		return refuse(why)
	}
	if reach.StateFile != "" { // each clone has its own, so a fork may go back several applies
		a.made = apply.StillMade(a.start, memories, a.planned)
	}
	if !a.order.Throwaway || reach.FleetingFile == "" {
		return nil
	}
	const advice = "Give the stack a remote backend, or apply it by hand. " +
		"If the workflow keeps that file, take `DRIFTBOT_THROWAWAY_CHECKOUT` out of it."
	if reach.StateFile != "" {
		return refuse("The new state would be only the file " + prose.Quote(reach.StateFile) + ", in a checkout that is thrown away. " + advice)
	}
	return &engine.Refusal{
		Why:    "The state is a local file that is new, or that a command or a flag can move, so nothing shows that it outlives this run. " + advice,
		Detail: reach.FleetingFile,
	}
}

// otherIssues lists the bot's other issues about targets, open or closed.
func (a *application) otherIssues(ctx context.Context) ([]triage.Issue, error) {
	issues, err := a.bot.Reader.IssuesBy(ctx, a.issue.Author, pie.First(a.page.Record.Labels))
	var others []triage.Issue
	for _, issue := range issues {
		read := page.Read(issue.Title, issue.Body)
		if issue.Number != a.issue.Number && read.Problem == nil && read.Record.Kind == record.Target {
			others = append(others, triage.Issue{Number: issue.Number, Open: issue.Open, Record: read.Record})
		}
	}
	return others, err
}

// isReplaced reports whether another issue of the same target has taken over from this one, and with that its block.
func (a *application) isReplaced(issue triage.Issue, others []triage.Issue) bool {
	all := append(slices.Clip(others), triage.Issue{Number: a.issue.Number, Open: true, Record: a.page.Record})
	current, _ := triage.Current(pie.Filter(all, func(other triage.Issue) bool { return other.Record.Key == issue.Record.Key }))
	return !issue.Open && current.Number != issue.Number
}

func (a *application) memoryOf(number int, r record.Record) apply.Memory {
	isListed := slices.ContainsFunc(a.project.Targets, func(target engine.Target) bool { return target.Name == r.Key })
	isRetired := r.Closed != nil && r.Closed.Outcome == record.Retired
	mayBeFound := slices.ContainsFunc(a.project.Unlisted, func(stack engine.Target) bool { return stack.Path == r.Report.Path })
	return apply.Memory{Number: number, Record: r, IsListed: isListed, IsGone: !isListed && (isRetired || !mayBeFound)}
}
