package render

import (
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// tally counts findings by action.
type tally struct {
	byAction map[drift.Action]int
	// undone are those among the observed changes that applying does not leave.
	observed, undone  int
	outside, restarts int
}

func (t *tally) add(item drift.Item, count int) {
	if item.OpensIssue {
		t.observed += count
		if item.Undone {
			t.undone += count
		}
		return
	}
	t.byAction[item.Action] += count
	if item.Cause.FromOutside() && item.Action != drift.Check {
		t.outside += count
	}
}

func (t tally) resources() int {
	return pie.Sum(pie.Values(t.byAction)) - t.byAction[drift.Output] - t.byAction[drift.Check]
}

func (t tally) total() int { return pie.Sum(pie.Values(t.byAction)) + t.observed }

// counts joins the counts that are not zero, as in "4 create, 5 update".
func counts[Word ~string](of map[Word]int, order ...Word) prose.Text {
	var parts []prose.Text
	for _, word := range order {
		if of[word] > 0 {
			parts = append(parts, prose.Number(of[word])+" "+prose.Text(word))
		}
	}
	return prose.Join(parts, ", ")
}

// Headline is a report's findings in a few words: "10 resources (4 create, 5 update, 1 replace)".
func Headline(report drift.Report, words wording.Engine) prose.Text {
	return Standing(record.Record{Report: drift.Report{Items: report.Findings()}}, words)
}

func (t tally) headline(words wording.Engine) prose.Text {
	var parts []prose.Text
	if t.resources() > 0 {
		byAction := counts(t.byAction, drift.Create, drift.Update, drift.Replace, drift.Delete, drift.Move, drift.Import, drift.Forget)
		parts = append(parts, prose.Count(t.resources(), words.Item)+" ("+byAction+")")
	}
	if words.Left != "" && t.observed > 0 {
		return prose.Count(t.observed, words.Item) + " " + uncapitalized(words.Left)
	}
	return prose.Join(append(parts, t.extras()...), ", ")
}

func (t tally) extras() []prose.Text {
	var parts []prose.Text
	add := func(count int, noun prose.Text) {
		if count > 0 {
			parts = append(parts, prose.Count(count, noun))
		}
	}
	add(t.byAction[drift.Output], "output")
	add(t.byAction[drift.Check], "failing check")
	add(t.observed, "outside change")
	return parts
}

const allIsWell = "Nothing needs attention."

// summary opens an issue. aside counts what is snoozed or ignored, which applying acts on all the same.
func (t tally) summary(aside tally, where prose.Text, words wording.Engine) prose.Text {
	count := t.resources() + t.observed
	outside := min(t.outside+t.observed, count) // of those with no row, the incidental ones are among the first too
	what := "**" + prose.Count(count, words.Item) + "**" + where
	var text prose.Text
	switch {
	case t.total() == 0:
		text = allIsWell
	case words.Left != "":
		return what + verbFor(count, " is ", " are ") + uncapitalized(words.Left) + verbFor(count, ", and needs", ", and need") + " a look."
	case count == 0:
	case outside == count:
		text = what + verbFor(count, " was", " were") + " changed outside " + words.Name + "."
	case outside == 0:
		text = what + verbFor(count, " differs", " differ") + " from the code."
	default:
		text = what + " differ from the code, " + prose.Number(outside) + " by " + verbFor(outside, "a change", "changes") + " outside " + words.Name + "."
	}
	var checks prose.Text
	if failing := t.byAction[drift.Check]; failing > 0 {
		checks = "**" + prose.Count(failing, "check") + verbFor(failing, " fails", " fail") + "**."
	}
	return prose.Join([]prose.Text{text, checks, t.applying(aside, words)}, " ")
}

// applying says what that does in all, as in "Applying updates 9, destroys none and leaves 2."
func (t tally) applying(aside tally, words wording.Engine) prose.Text {
	both := func(action drift.Action) int { return t.byAction[action] + aside.byAction[action] }
	var does []prose.Text
	for _, action := range []drift.Action{drift.Create, drift.Update, drift.Replace, drift.Delete, drift.Move, drift.Import, drift.Forget} {
		if both(action) > 0 {
			does = append(does, verbs[action]+" "+prose.Number(both(action)))
		}
	}
	if both(drift.Output) > 0 {
		does = append(does, "changes "+prose.Count(both(drift.Output), "output"))
	}
	if t.undone > 0 {
		does = append(does, "undoes "+prose.Number(t.undone)+" inside releases")
	}
	if t.restarts > 0 {
		does = append(does, "sets off "+prose.Count(t.restarts, "restart"))
	}
	if words.KeepsState && len(does) > 0 && both(drift.Delete)+both(drift.Replace) == 0 {
		does = append(does, "destroys none")
	}
	if left := t.observed - t.undone; left > 0 {
		does = append(does, "**leaves "+prose.Number(left)+verbFor(left, " as it is", " as they are")+"**")
	}
	switch {
	case len(does) == 0:
		return ""
	case aside.total() > 0:
		return "Applying " + prose.JoinAnd(does) + ", with " + prose.Number(aside.total()) + " snoozed or ignored."
	}
	return "Applying " + prose.JoinAnd(does) + "."
}

// planned gives the tool's own figures, which count a replacement twice, so that a reader can match the issue to a plan.
func (t tally) planned(aside tally, words wording.Engine) prose.Text {
	both := func(action drift.Action) int { return t.byAction[action] + aside.byAction[action] }
	added := both(drift.Create) + both(drift.Replace)
	changed := both(drift.Update)
	destroyed := both(drift.Delete) + both(drift.Replace)
	if !words.KeepsState || added+changed+destroyed == 0 {
		return ""
	}
	return prose.Number(added) + " to add, " + prose.Number(changed) + " to change, " + prose.Number(destroyed) + " to destroy"
}

func verbFor(count int, one, several prose.Text) prose.Text {
	if count == 1 {
		return one
	}
	return several
}
