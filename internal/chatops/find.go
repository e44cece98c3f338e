package chatops

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file finds what a command's addresses and names are about.

const changedSince prose.Text = "The issue has changed since you wrote this, so I changed nothing."

// Find resolves a call's addresses and names among the items. One that fits nothing, or is ambiguous, stops the whole command.
func (i *Issue) Find(call Call, among []drift.Item) Outcome {
	matches := resolve(i.Record, call, among)
	for _, match := range matches {
		if len(match.Items) == 0 {
			return Outcome{Problem: i.unknown(match.Phrase, among)}
		}
		if match.IsAmbiguous() {
			return Outcome{Problem: ambiguous(match)}
		}
	}
	return Outcome{Items: drift.Matched(matches, among)}
}

// resolve passes over a namesake that the issue first showed after the comment was written.
func resolve(r record.Record, call Call, among []drift.Item) []drift.Match {
	matches := drift.Resolve(call.Addresses, among)
	for at, match := range matches {
		seen := pie.FilterNot(match.Items, func(item drift.Item) bool { return r.CameAfter(call.Comment, item) })
		if match.ByName && len(seen) > 0 {
			matches[at].Items = seen
		}
	}
	return matches
}

// FindSeen is Find for a decision about findings, which covers only those that its author could see.
// With no addresses it is about the whole issue, unless that has grown since: it is then about what was there.
func (i *Issue) FindSeen(call Call) Outcome {
	r := i.Record
	outcome := i.Find(call, r.Report.Items)
	if outcome.Problem != "" || !r.GrewAfter(call.Comment) {
		return outcome
	}
	named := outcome.Items
	if len(call.Addresses) == 0 {
		named = r.Active()
	}
	cameLater := func(item drift.Item) bool { return r.CameAfter(call.Comment, item) }
	outcome.Later = pie.Filter(named, cameLater)
	outcome.Items = pie.FilterNot(named, cameLater)
	if len(outcome.Items) == 0 {
		outcome.Problem = changedSince
	}
	return outcome
}

// JobAddresses puts an address in the place of each name, since in the job's own scan another finding may have that name.
// What fits nothing here stays as it is. With a problem, the job must not be done.
func JobAddresses(r record.Record, call Call) (addresses []string, problem prose.Text) {
	for _, match := range resolve(r, call, r.Report.Items) {
		switch {
		case !match.ByName:
			addresses = append(addresses, match.Phrase)
		case r.CameAfter(call.Comment, match.Items[0]):
			return nil, changedSince
		case match.IsAmbiguous():
			return nil, ambiguous(match)
		default:
			addresses = append(addresses, match.Items[0].Address)
		}
	}
	return addresses, ""
}

func ambiguous(match drift.Match) prose.Text {
	return prose.Name(match.Phrase) + " fits " + match.Choices() + ", so I changed nothing. Give the address of each one that you mean."
}

func (i *Issue) unknown(phrase string, known []drift.Item) prose.Text {
	var names, withKinds []string
	for _, item := range known {
		if !slices.Contains(names, item.Name()) {
			names = append(names, item.Name())
		}
		if item.Object.Kind != "" {
			withKinds = append(withKinds, item.Object.Kind+" "+item.Name())
		}
	}
	text := "Nothing in this issue matches " + prose.Name(phrase) + ", so I changed nothing."
	meant := prose.Closest(phrase, slices.Concat(names, drift.Addresses(known), withKinds))
	switch {
	case meant != "":
		return text + " Did you mean " + prose.Name(meant) + "?"
	case i.Record.LeftOut.Digest != "":
		return text + " Items that the issue has no room for can be ignored in `.driftbot.yaml`."
	case len(names) > 0:
		return text + " It has " + prose.Names(names, 5) + ". A reason goes after the word `because`."
	}
	return text
}
