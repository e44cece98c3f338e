package render

import (
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/wording"
)

// tally counts findings by action.
type tally struct {
	byAction map[drift.Action]int
	observed int
	outside  int
}

func (t *tally) add(item drift.Item, count int) {
	if t.byAction == nil {
		t.byAction = map[drift.Action]int{}
	}
	if item.OpensIssue {
		t.observed += count
		return
	}
	t.byAction[item.Action] += count
	if item.Cause.FromOutside() && item.Action != drift.Check {
		t.outside += count
	}
}

func (t tally) resources() int {
	total := 0
	for action, count := range t.byAction {
		if action != drift.Output && action != drift.Check {
			total += count
		}
	}
	return total
}

func (t tally) total() int {
	return t.resources() + t.byAction[drift.Output] + t.byAction[drift.Check] + t.observed
}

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
	var count tally
	for _, item := range report.Findings() {
		count.add(item, 1)
	}
	return count.headline(words)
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
	for _, extra := range []struct {
		count int
		noun  prose.Text
	}{{t.byAction[drift.Output], "output"}, {t.byAction[drift.Check], "failing check"}, {t.observed, "outside change"}} {
		if extra.count > 0 {
			parts = append(parts, prose.Count(extra.count, extra.noun))
		}
	}
	return parts
}

// summary is the sentence that opens an issue.
func (t tally) summary(words wording.Engine) prose.Text {
	if t.resources() == 0 {
		return "The scan finds **" + prose.JoinAnd(t.extras()) + "**, and no " + words.Item + " that applying would change."
	}
	text := words.Scanner + " finds **" + prose.Count(t.resources(), words.Item) + "** out of step with the code"
	// The tool's own figures, which count a replacement twice, let a reader match the issue to a plan.
	added := t.byAction[drift.Create] + t.byAction[drift.Replace]
	changed := t.byAction[drift.Update]
	destroyed := t.byAction[drift.Delete] + t.byAction[drift.Replace]
	if words.KeepsState && added+changed+destroyed > 0 {
		text += " (" + prose.Number(added) + " to add, " + prose.Number(changed) + " to change, " + prose.Number(destroyed) + " to destroy)"
	}
	if extras := t.extras(); len(extras) > 0 {
		text += ", and " + prose.JoinAnd(extras)
	}
	switch {
	case t.outside == 1 && t.resources() == 1:
		return text + ". It was changed outside " + words.Name + "."
	case t.outside == 1:
		return text + ". One was changed outside " + words.Name + "."
	case t.outside > 1:
		return text + ". " + prose.Number(t.outside) + " were changed outside " + words.Name + "."
	}
	return text + "."
}
