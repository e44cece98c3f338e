package triage

import (
	"maps"
	"slices"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// mostRemembered is how many comments an issue remembers having carried out.
const mostRemembered = 50

// Request is a comment with commands, from someone who may give them.
type Request struct {
	Comment int64
	Issue   int
	Calls   []chatops.Call
	// AwaitsJob puts off the reply until a scan has done its part. The other commands take effect now, in their turn.
	AwaitsJob bool
}

// Reply answers one request.
type Reply struct {
	Comment int64
	Issue   int
	Results []chatops.CallResult
}

// Understood reports whether every command could be carried out.
func (r Reply) Understood() bool {
	return !slices.ContainsFunc(r.Results, func(result chatops.CallResult) bool { return result.Outcome.Problem != "" })
}

// carryOut carries out the commands on the issue as their authors saw it, before this run's
// scan is taken in. So nobody approves a change that came later.
func carryOut(issue *chatops.Issue, number int, requests []Request) (replies []Reply, edited bool) {
	for _, request := range requests {
		trial := *issue
		trial.Approved = maps.Clone(issue.Approved)
		trial.Shown = maps.Clone(issue.Shown)
		reply := Reply{Comment: request.Comment, Issue: request.Issue}
		edits := false
		for _, call := range request.Calls {
			call.Comment = request.Comment
			outcome := decideCall(&trial, call)
			if outcome.Edited && request.Issue != number {
				outcome = chatops.Outcome{Problem: "Another issue has taken this one's place, so I changed nothing.", Elsewhere: number}
			}
			edits = edits || outcome.Edited
			reply.Results = append(reply.Results, chatops.CallResult{Call: call, Outcome: outcome})
		}
		// A comment that is in Commands has taken effect already, in a run that died before it could reply.
		if done := issue.Record.Commands; edits && !slices.Contains(done, request.Comment) {
			latest := done[max(0, len(done)-mostRemembered+1):]
			trial.Record.Commands = append(slices.Clone(latest), request.Comment)
			*issue = trial
			edited = true
		}
		if !request.AwaitsJob {
			replies = append(replies, reply)
		}
	}
	return replies, edited
}

func decideCall(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	if call.Problem != "" {
		return chatops.Outcome{Problem: call.Problem}
	}
	description := call.Command.Describe()
	if !slices.Contains(description.On, issue.Record.Kind) {
		return chatops.Outcome{Problem: "This issue is about several targets. Give " + prose.Quote(description.Verb) +
			" on the issue of the one that you mean."}
	}
	if call.Job.Error != "" {
		return chatops.Outcome{Problem: chatops.Failed(call.Job.Error)}
	}
	return call.Command.Decide(issue, call)
}

// redraws reports whether a command asks for the issue to be written anew, and that would change something.
func (s situation) redraws(replies []Reply) bool {
	asks := func(reply Reply) bool {
		return slices.ContainsFunc(reply.Results, func(result chatops.CallResult) bool { return result.Outcome.Redraws })
	}
	if s.report == nil || !slices.ContainsFunc(replies, asks) {
		return false
	}
	shown := s.next.Report
	otherCode := s.report.Commit != shown.Commit || s.report.Modules != shown.Modules
	return s.target.Altered || s.next.NeedsApplying() && (otherCode || drift.HiddenIn(shown.Items).DifferIn(*s.report))
}

// addScan completes the results of the commands that had the target scanned.
func (s situation) addScan(replies []Reply, scan Scan) {
	for _, reply := range replies {
		for i := range reply.Results {
			result := &reply.Results[i]
			if result.Outcome.Problem != "" || result.Call.Steps(record.Target) == nil {
				continue
			}
			result.Scan = s.target.Report
			result.Outdated = scan == Outdated
			switch {
			case result.Scan != nil:
			case s.was.Record.Report.Path == "":
				result.Outcome.Problem = "This issue was filed from saved output, which I cannot scan. " +
					"It changes with the next `driftbot sync`."
			default:
				result.Outcome.Problem = "The repository no longer has the target " + prose.Quote(s.target.Name) +
					", so there is nothing to scan."
			}
		}
	}
}

// Elsewhere answers commands on an issue that is about no single target, and that they cannot change.
func (d Decider) Elsewhere(id record.Identity, requests []Request) []Action {
	issue := chatops.Issue{Record: record.Record{Identity: id}, Approved: record.Approvals{}, Shown: record.Approvals{}, Now: d.Now}
	replies, _ := carryOut(&issue, 0, requests)
	var actions []Action
	for _, reply := range replies {
		actions = append(actions, Action{Verb: Answer, Number: reply.Issue, Record: record.Record{Identity: id}, Replies: []Reply{reply}})
	}
	return actions
}
