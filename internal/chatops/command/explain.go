package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/wording"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Explain says all that is known of some items.
type Explain struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Explain) Describe() chatops.Description {
	return chatops.Description{
		Verb:      "explain",
		Does:      "Shows an item's changes, cause, notes and source, and the ways to resolve it",
		Addresses: chatops.SomeAddresses,
		On:        chatops.OnTargets,
	}
}

// Decide implements chatops.Command.
func (Explain) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	return issue.Find(call, slices.Concat(issue.Record.Report.Items, issue.Record.Report.Observed))
}

// Reply implements chatops.Command.
func (Explain) Reply(answer chatops.Answer) markdown.Text {
	const most = 5
	var reply markdown.Document
	groups := drift.Groups(answer.Outcome.Items)
	for _, group := range groups[:min(len(groups), most)] {
		item := group.Items[0]
		reply.Paragraph(page.Section + markdown.Inline(render.RowName(answer.Record, group)))
		about := markdown.Inline("**" + prose.Text(item.Action) + "**, " + prose.Text(item.Risk) + " risk. " +
			causeSentence(item, answer.Words))
		if drift.IsInventory(answer.Record.Key) {
			about = markdown.Inline("**In no stack**, " + prose.Text(item.Risk) + " risk.")
		}
		if item.File != "" {
			place := markdown.Code(fmt.Sprintf("%s:%d", item.File, item.Line))
			about += " Declared in " + answer.Links.File(place, answer.Record.Report.Commit, item.File, item.Line) + "."
		}
		reply.Paragraph(about)
		if object := render.Whereabouts(item); object != "" && len(group.Items) == 1 {
			reply.Line("- " + object)
		}
		for _, words := range []prose.Text{item.Detail, render.ChangedByWords(item.ChangedBy)} {
			if words != "" {
				reply.Line("- " + markdown.Inline(words))
			}
		}
		reply.Paragraph(render.ItemDetails(item, answer.Words))
		reply.Line("Ways to resolve it:")
		reply.Bullets(resolutions(item, group.Address(), answer), 0)
	}
	if len(groups) > most {
		reply.Say(prose.Number(len(groups)-most) + " more match. Ask for them by address.")
	}
	return reply.Text()
}

func causeSentence(item drift.Item, words wording.Engine) prose.Text {
	switch item.Cause {
	case drift.Outside:
		return "It was " + render.Cause(item, words) + " " + words.Name + "."
	case drift.Code:
		return "The code asks for something that has not been applied."
	case drift.Both:
		return "It was changed outside " + words.Name + ", and the code changed too."
	case drift.State:
		return "The state marks it as " + render.Cause(item, words) + "."
	case drift.Perpetual:
		return "It differs on every run, so applying will not settle it."
	default:
		return "The evidence does not show whether the code or the world changed."
	}
}

func resolutions(item drift.Item, row string, answer chatops.Answer) []prose.Text {
	words := answer.Words
	ways := usualWays(item, row, answer)
	for _, remedy := range words.Remedies {
		if remedy.Action == item.Action && !item.OpensIssue {
			ways = append(ways, remedyFor(item, remedy))
		}
	}
	address := render.InCommand(item.Address)
	return append(ways, "**Ignore** it until its change is different: "+prose.Quote(chatops.Prefix+" ignore "+address+" because …")+".")
}

func usualWays(item drift.Item, row string, answer chatops.Answer) []prose.Text {
	words := answer.Words
	// Of saved output there is no code to work on, and what is only observed is no finding.
	isAtHand := answer.Record.Report.Path != "" && slices.ContainsFunc(answer.Record.Report.Items, item.SameChange)
	apply := prose.Text("**Apply**, to make it what the code says.")
	if isAtHand && words.Applies {
		apply = "**Apply** the issue, to make it what the code says: " +
			render.ApplyCommands(answer.Record, strconv.Itoa(answer.Number), answer.Offers)
	}
	if isAtHand && words.Adopts != nil && words.Adopts(item) && item.Cause != drift.Perpetual {
		if item.OpensIssue {
			apply = "**Undo** the change by hand; applying will not."
		}
		commands := render.AdoptCommands(answer.Record, []string{row}, answer.Offers)
		return []prose.Text{apply, "**Adopt** it, to make the code say what is live: " + commands}
	}
	own := slices.IndexFunc(words.Remedies, func(remedy wording.Remedy) bool { return item.HasRule(remedy.Rule) })
	switch {
	case item.Action == drift.Check:
		return []prose.Text{"**Put right** what the check tests; applying will not."}
	case drift.IsInventory(answer.Record.Key):
		return []prose.Text{"**Delete** it, or **import** it into a stack and apply that."}
	case item.OpensIssue:
		return []prose.Text{"**Undo** the change by hand, or **adopt** it in the code and apply."}
	case item.Cause == drift.Perpetual:
		return []prose.Text{words.Perpetual}
	case own >= 0:
		return []prose.Text{apply, remedyFor(item, words.Remedies[own])}
	case item.Action == drift.Create && item.Cause == drift.Outside:
		return []prose.Text{apply, "**Adopt** the deletion: remove it from the code."}
	case item.Cause == drift.Code:
		return []prose.Text{apply, "**Revert** the change in the code, if it was a mistake."}
	case item.Action == drift.Update && item.Cause == drift.Outside && words.Adopts != nil && !words.Adopts(item):
		return []prose.Text{apply}
	default:
		return []prose.Text{apply, "**Adopt** it: change the code to match what is there."}
	}
}

func remedyFor(item drift.Item, remedy wording.Remedy) prose.Text {
	address := prose.ClipName(item.Address)
	code := strings.NewReplacer("{address}", address, "{word}", prose.ShellWord(address)).Replace(remedy.Code)
	return prose.Fill(remedy.Text, "{code}", prose.Quote(code))
}
