package render

import (
	"fmt"
	"strconv"
	"strings"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/record"
	"driftbot/internal/triage"
	"driftbot/internal/when"
)

// Reply words the answer to one comment's commands.
func Reply(site Site, r record.Record, reply triage.Reply) string {
	d := &draft{site: site, record: r}
	for _, result := range reply.Results {
		if result.Line != "" { // one run can answer many comments, far below them
			d.paragraph("> " + prose.Quote(result.Line))
		}
		switch {
		case result.Problem != "":
			d.paragraph(inline(result.Problem))
		case result.Verb == chatops.Help:
			d.help()
		case result.Verb == chatops.Rescan:
			if d.rescanned(result.Scan); result.Outdated {
				d.paragraph("This issue shows a later commit than the one that I scanned, so I left it as it is.")
			}
		case result.Verb == chatops.Explain:
			d.explain(result.Items)
		default:
			d.confirm(result, reply.Author)
		}
	}
	return d.String()
}

// Refusal tells someone why their command was not carried out. why is Prose.
func Refusal(author, why string) string {
	return inline("I did not carry out this command from " + prose.Quote(author) + ": " + why)
}

func (d *draft) help() {
	d.table([]string{"Command", "Does"}, mapTo(chatops.Definitions, func(definition chatops.Definition) []string {
		return []string{prose.Quote(definition.Usage()), inline(definition.Does)}
	}))
	d.paragraph("Put a command at the start of a line, in a new comment. An address may be bare, in backticks, or a glob with `*`. " +
		"Commands are for people with write access and those named under `chatops` in `.driftbot.yaml`.")
}

func (d *draft) rescanned(report *drift.Report) {
	if report == nil {
		d.paragraph("I scanned these targets again, and this issue shows how they stand.")
		return
	}
	var count tally
	for _, item := range report.Findings() {
		count.add(item, 1)
	}
	text := "I scanned " + inline(prose.Quote(clipName(report.Target))) + d.at(report.Commit)
	switch {
	case !report.Status.Complete():
		d.paragraph(text + ", and the scan was **not complete**:")
		d.paragraph(fenced("text", report.Error))
	case count.total() > 0:
		d.paragraph(text + ". It is **still drifted**: " + count.headline(report.Engine) + ".")
	case !report.Healthy():
		d.paragraph(text + " and found **no drift**, but a health check fails.")
	default:
		d.paragraph(text + " and found **no drift**.")
	}
}

func (d *draft) confirm(result triage.Result, author string) {
	what := "this issue"
	if len(result.Items) > 0 {
		what = prose.QuoteList(mapTo(result.Items, func(item drift.Item) string { return clipName(item.Address) }), 5)
	}
	switch result.Verb {
	case chatops.Ack:
		d.paragraph(inline("I recorded that " + prose.Quote(author) + " reviewed " + what + ". A box is ticked once all that it covers is reviewed."))
	case chatops.Snooze:
		d.paragraph(inline("I snoozed " + what + " until " + when.Format(result.Until) + ". Anything new or riskier still wakes it."))
	case chatops.Resume:
		d.paragraph(inline("I lifted every snooze and ignore on " + what + "."))
	default:
		d.paragraph(inline("I will ignore " + what + " until the change is different. To make that permanent, add this to `.driftbot.yaml`:"))
		d.paragraph(fenced("yaml", ignoreYAML(d.record.Key, result.Items, result.Reason)))
	}
}

// ignoreYAML is as narrow as the items: an update by its attributes, anything else by its action.
func ignoreYAML(target string, items []drift.Item, reason string) string {
	const mostEntries, mostAttributes = 20, 10
	var out strings.Builder
	out.WriteString("ignore:\n")
	groups := drift.Groups(items)
	for _, group := range groups[:min(len(groups), mostEntries)] {
		item := group.Items[0]
		// A JSON string is a YAML string, whatever is in it.
		fmt.Fprintf(&out, "  - target: %s\n    address: %s\n", strconv.Quote(target), strconv.Quote(group.Address()))
		if count := item.ChangeCount(); item.Action == drift.Update && count > 0 && count <= mostAttributes && count == len(item.Changes) {
			fmt.Fprintf(&out, "    attributes: [%s]\n", strings.Join(mapTo(item.Changes, func(c drift.Change) string { return strconv.Quote(c.Path) }), ", "))
		} else {
			fmt.Fprintf(&out, "    actions: [%s]\n", item.Action)
		}
		if reason != "" {
			fmt.Fprintf(&out, "    reason: %s\n", strconv.Quote(reason))
		}
	}
	if len(groups) > mostEntries {
		fmt.Fprintf(&out, "  # and %d more, which one address with * could cover\n", len(groups)-mostEntries)
	}
	return out.String()
}

func (d *draft) explain(items []drift.Item) {
	const most = 5
	engine := d.record.Report.Engine
	groups := drift.Groups(items)
	for _, group := range groups[:min(len(groups), most)] {
		item := group.Items[0]
		d.paragraph(sectionBreak + inline(d.record.Name(group)))
		about := inline(fmt.Sprintf("**%s**, %s risk. %s", item.Action, item.Risk, causeSentence(item, engine)))
		if item.File != "" {
			about += " Declared in " + d.linked(prose.Quote(fmt.Sprintf("%s:%d", item.File, item.Line)), item) + "."
		}
		d.paragraph(about)
		if item.Detail != "" {
			d.WriteString("- " + inline(item.Detail) + "\n")
		}
		d.paragraph(itemDetails(item))
		d.WriteString("Ways to resolve it:\n")
		d.bullets(resolutions(item, engine), 0)
	}
	if len(groups) > most {
		d.paragraph(fmt.Sprintf("%d more match. Ask for them by address.", len(groups)-most))
	}
}

func causeSentence(item drift.Item, engine drift.Engine) string {
	switch item.Cause {
	case drift.Outside:
		return "It was " + causeWords(item) + " " + engine.Name() + "."
	case drift.Code:
		return "The code asks for something that has not been applied."
	case drift.Both:
		return "It was changed outside " + engine.Name() + ", and the code changed too."
	case drift.State:
		return "The state marks it as " + causeWords(item) + "."
	case drift.Perpetual:
		return "It differs on every run, so applying will not settle it."
	default:
		return "The evidence does not show whether the code or the world changed."
	}
}

func resolutions(item drift.Item, engine drift.Engine) []string {
	address := prose.Quote(clipName(item.Address))
	ways := []string{"**Apply**, to make it what the code says."}
	switch {
	case item.Action == drift.Check:
		ways = []string{"**Put right** what the check tests; applying will not."}
	case item.OpensIssue:
		ways = []string{"**Undo** the change by hand, or **adopt** it in the code and apply."}
	case item.Cause == drift.Perpetual:
		ways = []string{"**Change the code** so that it no longer depends on the time of the run, or add the attribute to `ignore_changes`."}
	case item.HasRule("tainted"):
		ways = append(ways, "**Untaint** it, if it is sound: "+prose.Quote(string(engine)+" untaint "+prose.ShellWord(clipName(item.Address)))+".")
	case item.Action == drift.Create && item.Cause == drift.Outside:
		ways = append(ways, "**Adopt** the deletion: remove it from the code.")
	case item.Cause == drift.Code:
		ways = append(ways, "**Revert** the change in the code, if it was a mistake.")
	default:
		ways = append(ways, "**Adopt** it: change the code to match what is there.")
	}
	if engine.Plans() && item.Action == drift.Create {
		ways = append(ways, "**Import** it, if it exists already: add an `import` block with "+prose.Quote("to = "+clipName(item.Address))+".")
	}
	if engine.Plans() && item.Action == drift.Delete && !item.OpensIssue {
		ways = append(ways, "**Keep** it, unmanaged: add a `removed` block for "+address+".")
	}
	return append(ways, "**Ignore** it until its change is different: "+prose.Quote(chatops.Prefix+" ignore "+clipName(item.Address)+" because …")+".")
}
