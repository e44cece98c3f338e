package command

import (
	"time"

	"driftbot/internal/chatops"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/when"
)

// Snooze silences an issue or some of its items for a while.
type Snooze struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Snooze) Describe() chatops.Description {
	return chatops.Description{
		Verb:        "snooze",
		Does:        "Silences the issue or those items for a duration or until a date; what is new, different or riskier wakes it",
		TakesTime:   true,
		Addresses:   chatops.AnyAddresses,
		TakesReason: true,
		On:          chatops.OnTargets,
	}
}

// Decide implements chatops.Command.
func (Snooze) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	outcome := issue.FindSeen(call)
	outcome.Until = call.Until
	if call.For > 0 {
		outcome.Until = issue.Now.Add(call.For).UTC().Truncate(time.Second)
	}
	switch {
	case outcome.Problem != "":
	case !issue.Open:
		outcome.Problem = "This issue is closed, so there is nothing to snooze."
	case !outcome.Until.After(issue.Now):
		outcome.Problem = prose.Date(outcome.Until) + " is in the past. Give a later date, or a duration such as `7d`."
	case outcome.Until.Sub(issue.Now) > longestSnooze:
		outcome.Problem = "A snooze lasts a year at most. To accept drift for good, use `/driftbot ignore`."
	case len(outcome.Items) > 0:
		for _, item := range outcome.Items {
			outcome.Holds = append(outcome.Holds, record.Hold{Until: outcome.Until, By: call.Author, Reason: call.Reason}.For(item))
		}
		return hold(issue, outcome)
	default:
		issue.Record.Snooze = &record.Hold{Until: outcome.Until, By: call.Author, Reason: call.Reason}
		outcome.Edited = true
	}
	return outcome
}

// Reply implements chatops.Command.
func (Snooze) Reply(answer chatops.Answer) markdown.Text {
	return markdown.Inline("I snoozed " + subjectOf(answer) + " until " + prose.Date(answer.Outcome.Until) +
		". Anything new, different or riskier still wakes it.")
}

const longestSnooze = 366 * when.Day
