package command

import (
	"strconv"

	"driftbot/internal/chatops"
	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/render"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Apply starts the repository's own workflow, which applies what its author saw. The bot itself applies nothing.
type Apply struct{}

// Describe implements chatops.Command.
func (Apply) Describe() chatops.Description {
	return chatops.Description{
		Verb:      "apply",
		Does:      "Starts the repository's apply workflow for what this issue shows, once every review box is ticked",
		Addresses: chatops.RefusedAddresses,
		On:        chatops.OnTargets,
		Job:       &job.Steps{Perform: apply.Dispatch},
		Guarded:   true,
	}
}

// Who implements chatops.Command.
func (Apply) Who(policy drift.Policy) chatops.Permission {
	if policy.Apply.Workflow == "" { // all that they get is to hear that it is off
		return chatops.Maintainers{}.Who(policy)
	}
	if named := policy.Apply; len(named.Users)+len(named.Teams) > 0 {
		const rule = "Applying is for the users and teams under `apply` in `.driftbot.yaml`."
		return chatops.Permission{Users: named.Users, Teams: named.Teams, Rule: rule}
	}
	return chatops.Permission{Writers: true, Rule: "Applying is for people with write access."}
}

// Decide implements chatops.Command.
func (Apply) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	refuse := func(why prose.Text) chatops.Outcome {
		return chatops.Outcome{Problem: "I started nothing. " + why}
	}
	r := issue.Record
	unfit := apply.WhyUnfit(r, issue.Open, issue.Words)
	switch unticked := r.Unreviewed(issue.Shown.Ticks); {
	case call.Policy.Apply.Workflow == "":
		return refuse("This command is off until `apply` in `.driftbot.yaml` names a workflow. You can run " +
			render.LocalApply(r, strconv.Itoa(call.Job.Issue)) + " with your own credentials.")
	case issue.Altered:
		return refuse(apply.Altered)
	case unfit != "":
		return refuse(unfit)
	case issue.RunningBy != "":
		return refuse(apply.StillRunning(issue.RunningBy))
	case r.IsBlocked():
		return refuse(render.Unsettled)
	case r.GrewAfter(call.Comment):
		return refuse("The issue has changed since you wrote this. Review it, and give the command again.")
	case len(unticked) > 0:
		const mostNamed = 5
		labels := render.BoxLabels(r, issue.Words, unticked[:min(len(unticked), mostNamed)])
		return refuse("Tick every review box first. " + prose.Number(len(unticked)) + " not ticked: " + prose.Join(labels, "; ") + ".")
	}
	return chatops.Outcome{Decision: r.ApplyDigest()}
}

// Reply implements chatops.Command.
func (Apply) Reply(answer chatops.Answer) markdown.Text {
	return markdown.Inline("I started " + prose.Quote(answer.Call.Policy.Apply.Workflow) +
		" for " + render.Standing(answer.Record, answer.Words) + ", with the digest " + prose.Quote(answer.Performed) +
		". It applies only if a new plan is still just that, and says here what came of it. " + apply.Promise)
}
