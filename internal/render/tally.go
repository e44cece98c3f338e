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
	// someUndone means that applying does not leave every observed change.
	someUndone bool
	byAction   map[drift.Action]int
	observed   int
	outside    int
}

func (t *tally) add(item drift.Item, count int) {
	if item.OpensIssue {
		t.observed += count
		t.someUndone = t.someUndone || item.Undone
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

// summary is the sentence that opens an issue. aside counts what is snoozed or ignored, which applying acts on all the same.
func (t tally) summary(aside tally, words wording.Engine) prose.Text {
	switch {
	case t.resources() > 0:
	case aside.resources() > 0:
		return t.withoutChanges() + " Applying still acts on " + prose.Count(aside.resources(), words.Item) + " that " +
			verbFor(aside.resources(), "is", "are") + " snoozed or ignored" + t.planned(aside, "", words) + "."
	case t.total() > 0:
		return "The scan finds **" + prose.JoinAnd(t.extras()) + "**, and no " + words.Item + " that applying would change."
	default:
		return t.withoutChanges()
	}
	text := words.Scanner + " finds **" + prose.Count(t.resources(), words.Item) + "** out of step with the code"
	if aside.resources() > 0 {
		text += ", besides " + prose.Number(aside.resources()) + " snoozed or ignored" + t.planned(aside, "in all ", words)
	} else {
		text += t.planned(aside, "", words)
	}
	listed := t
	if t.outside > 0 { // the next sentence has them
		listed.observed = 0
	}
	if extras := listed.extras(); len(extras) > 0 {
		text += ", and " + prose.JoinAnd(extras)
	}
	return text + "." + t.outsideWords(words)
}

func (t tally) withoutChanges() prose.Text {
	if t.total() == 0 {
		return "Nothing needs attention."
	}
	return "The scan finds **" + prose.JoinAnd(t.extras()) + "**."
}

// planned gives the tool's own figures, which count a replacement twice, so that a reader can match the issue to a plan.
func (t tally) planned(aside tally, lead prose.Text, words wording.Engine) prose.Text {
	both := func(action drift.Action) int { return t.byAction[action] + aside.byAction[action] }
	added := both(drift.Create) + both(drift.Replace)
	changed := both(drift.Update)
	destroyed := both(drift.Delete) + both(drift.Replace)
	if !words.KeepsState || added+changed+destroyed == 0 {
		return ""
	}
	return " (" + lead + prose.Number(added) + " to add, " + prose.Number(changed) + " to change, " +
		prose.Number(destroyed) + " to destroy)"
}

func (t tally) outsideWords(words wording.Engine) prose.Text {
	var text prose.Text
	switch {
	case t.outside == 0:
		return ""
	case t.outside == 1 && t.resources() == 1:
		text = " It was"
	case t.outside == t.resources():
		text = " All were"
	case t.outside == 1:
		text = " One was"
	default:
		text = " " + prose.Number(t.outside) + " were"
	}
	text += " changed outside " + words.Name
	more := ", and so " + verbFor(t.observed, "was ", "were ") + prose.Number(t.observed) + " more"
	switch {
	case t.someUndone:
		text += more + ", inside releases"
	case t.observed > 0:
		text += more + ", which applying leaves alone"
	}
	return text + "."
}

func verbFor(count int, one, several prose.Text) prose.Text {
	if count == 1 {
		return one
	}
	return several
}
