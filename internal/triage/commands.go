package triage

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/glob"
	"driftbot/internal/prose"
	"driftbot/internal/record"
	"driftbot/internal/when"
)

// Limits on what commands can make an issue remember.
const (
	longestSnooze  = 366 * when.Day
	mostHolds      = 200
	mostAcks       = 10
	mostRemembered = 50
)

// Request is a comment with commands, from someone who may give them.
type Request struct {
	Comment  int64
	Issue    int
	Author   string
	Commands []chatops.Command
	// AwaitsScan puts off the reply until a rescan is made. The other commands take effect now, in their turn.
	AwaitsScan bool
}

// Wants reports whether the request has a well-formed command with this verb.
func (r Request) Wants(verb chatops.Verb) bool {
	return slices.ContainsFunc(r.Commands, func(c chatops.Command) bool { return c.Verb == verb && c.Problem == "" })
}

// Reply answers one request.
type Reply struct {
	Request
	Results []Result
}

// Understood reports whether every command could be carried out.
func (r Reply) Understood() bool {
	return !slices.ContainsFunc(r.Results, func(result Result) bool { return result.Problem != "" })
}

// Result is what came of one command. Its Problem is set when nothing did.
type Result struct {
	chatops.Command
	// Items are the findings that it was about. A command for the whole issue has none.
	Items []drift.Item
	// Scan is what a rescan found. Outdated means that the issue shows a later commit, and ignores it.
	Scan     *drift.Report
	Outdated bool
}

// obey carries out the commands on the issue as their authors saw it, before
// this run's scan is taken in. So nobody approves a change that came later.
func (c *decision) obey() []Reply {
	var replies []Reply
	for _, request := range c.target.Requests {
		before, approved, touched := c.next, maps.Clone(c.approved), c.touched
		c.touched = false
		reply := Reply{Request: request}
		for _, command := range request.Commands {
			reply.Results = append(reply.Results, c.carryOut(request.Author, command))
		}
		switch {
		case slices.Contains(before.Commands, request.Comment): // it took effect in a run that died before replying
			c.next, c.approved, c.touched = before, approved, touched
		case c.touched:
			remembered := before.Commands[max(0, len(before.Commands)-mostRemembered+1):]
			c.next.Commands = append(slices.Clone(remembered), request.Comment)
		default:
			c.touched = touched
		}
		if !request.AwaitsScan {
			replies = append(replies, reply)
		}
	}
	return replies
}

func (c *decision) carryOut(author string, command chatops.Command) Result {
	result := Result{Command: command}
	if command.Problem != "" || command.Verb == chatops.Help || command.Verb == chatops.Rescan {
		return result
	}
	if result.Items, result.Problem = c.find(command); result.Problem != "" || command.Verb == chatops.Explain {
		return result
	}
	switch command.Verb {
	case chatops.Resume:
		c.resume(result.Items)
	case chatops.Ack:
		c.ack(author, &result)
	default:
		c.hold(author, &result)
	}
	c.touched = c.touched || result.Problem == ""
	return result
}

// find resolves a command's addresses. One that matches nothing stops the whole command.
func (c *decision) find(command chatops.Command) (items []drift.Item, problem string) {
	known := c.next.Report.Items
	if command.Verb == chatops.Explain {
		known = slices.Concat(known, c.next.Report.Observed)
	}
	matched := make([]bool, len(known))
	for _, pattern := range command.Addresses {
		found := false
		for i, item := range known {
			if pattern == item.Family || glob.MatchAddress(pattern, item.Address) {
				matched[i], found = true, true
			}
		}
		if !found {
			return nil, c.unknownAddress(pattern, known)
		}
	}
	for i, item := range known {
		if matched[i] {
			items = append(items, item)
		}
	}
	return items, ""
}

func (c *decision) unknownAddress(pattern string, known []drift.Item) string {
	addresses := make([]string, len(known))
	for i, item := range known {
		addresses[i] = item.Address
	}
	text := "Nothing in this issue matches " + prose.Quote(prose.Clip(pattern, 200)) + ", so I changed nothing."
	switch meant := prose.Closest(pattern, addresses); {
	case meant != "":
		return text + " Did you mean " + prose.Quote(meant) + "?"
	case c.next.LeftOut.Digest != "":
		return text + " Items that the issue has no room for can be ignored in `.driftbot.yaml`."
	case len(addresses) > 0:
		return text + " It has " + prose.QuoteList(addresses, 5) + ". A reason goes after the word `because`."
	}
	return text
}

func (c *decision) ack(author string, result *Result) {
	count := len(result.Items)
	if count == 0 {
		c.approved.ApproveAll(c.next)
		count = c.next.Total()
	}
	if count == 0 || !slices.ContainsFunc(c.next.Report.Items, func(item drift.Item) bool { return item.Action != drift.Check }) {
		result.Problem = "This issue has no changes to review."
		return
	}
	c.approved.Approve(result.Items)
	acks := c.next.Acks[max(0, len(c.next.Acks)-mostAcks+1):]
	c.next.Acks = append(slices.Clone(acks), record.Ack{By: author, At: c.Now, Items: count, Reason: result.Reason})
}

func (c *decision) hold(author string, result *Result) {
	if result.For > 0 {
		result.Until = c.Now.Add(result.For).UTC().Truncate(time.Second)
	}
	switch snooze := result.Verb == chatops.Snooze; {
	case snooze && !c.issue.Open:
		result.Problem = "This issue is closed, so there is nothing to snooze."
	case snooze && !result.Until.After(c.Now):
		result.Problem = when.Format(result.Until) + " is in the past. Give a later date, or a duration such as `7d`."
	case snooze && result.Until.Sub(c.Now) > longestSnooze:
		result.Problem = "A snooze lasts a year at most. To accept drift for good, use `/driftbot ignore`."
	case len(c.next.Holds)+len(result.Items) > mostHolds || c.next.HasFolded(result.Items):
		result.Problem = fmt.Sprintf("One issue can hold back at most %d items, and only those that it lists. For more, use `ignore` in `.driftbot.yaml`.", mostHolds)
	case len(result.Items) == 0:
		c.next.Snooze = &record.Hold{Until: result.Until, By: author, Reason: result.Reason}
	default:
		c.resume(result.Items)
		for _, item := range result.Items {
			c.next.Holds = append(c.next.Holds, record.Hold{
				Address: item.Address, ID: item.ID(), Fingerprint: item.Fingerprint(), Risk: item.Risk,
				Until: result.Until, By: author, Reason: result.Reason,
			})
		}
	}
}

// resume lifts the holds on these findings, or with none given, all holds.
func (c *decision) resume(items []drift.Item) {
	if len(items) == 0 {
		c.next.Snooze = nil
	}
	c.next.Holds = slices.DeleteFunc(slices.Clone(c.next.Holds), func(hold record.Hold) bool {
		return len(items) == 0 || slices.ContainsFunc(items, hold.Covers)
	})
}

// answer completes the replies with what the scan found.
func (c *decision) answer(replies []Reply) []Reply {
	for _, reply := range replies {
		for i := range reply.Results {
			result := &reply.Results[i]
			if result.Verb != chatops.Rescan || result.Problem != "" {
				continue
			}
			switch result.Scan, result.Outdated = c.target.Report, c.outdated; {
			case result.Scan != nil:
			case c.issue.Record.Report.Path == "":
				result.Problem = "This issue was filed from saved output, which I cannot scan. It changes with the next `driftbot sync`."
			default:
				result.Problem = "The repository no longer has the target " + prose.Quote(c.target.Name) + ", so there is nothing to scan."
			}
		}
	}
	return replies
}

// Elsewhere answers commands on an issue that is about no single target.
func Elsewhere(id record.Identity, requests []Request) []Action {
	var actions []Action
	for _, request := range slices.DeleteFunc(slices.Clone(requests), func(r Request) bool { return r.AwaitsScan }) {
		reply := Reply{Request: request}
		for _, command := range request.Commands {
			switch {
			case command.Problem != "", command.Verb == chatops.Help, command.Verb == chatops.Rescan && id.Kind == record.Failures:
			default:
				command.Problem = "This issue is about several targets. Give " + prose.Quote(string(command.Verb)) + " on the issue of the one that you mean."
			}
			reply.Results = append(reply.Results, Result{Command: command})
		}
		actions = append(actions, Action{Verb: Answer, Number: request.Issue, Record: record.Record{Identity: id}, Replies: []Reply{reply}})
	}
	return actions
}
