package render

import (
	"regexp"
	"unicode/utf8"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file words the title of an issue.

// inTitle breaks up what a forge would act on in a title, which has no code spans to protect it.
var inTitle = regexp.MustCompile(`[@#!<` + "`" + `]`)

// title is plain text, in which the marks of prose mean nothing.
func (d *draft) title() string {
	longest := roomInTitle(d.record.Key) * 2 / 3
	target := targetInTitle(d.record.Key, min(longest, 110))
	inPlain := func(worst prose.Text) prose.Text {
		return prose.Text(inPlainTitle(prose.Plain(worst), roomInTitle(target+prose.Plain(worst))-utf8.RuneCountInString(target)))
	}
	return string(d.heading(prose.Text(target), inPlain))
}

// roomInTitle is how many characters of this text fit beside a title's own words. Gitea cuts at 255, and counts a wide one twice.
func roomInTitle(text string) int {
	const narrow, wide = 215, 100
	if len(text) == utf8.RuneCountInString(text) && len(inTitle.FindAllString(text, 11)) <= 10 {
		return narrow
	}
	return wide
}

func targetInTitle(target string, longest int) string {
	if target == "." {
		return "the root folder"
	}
	return inPlainTitle(target, longest)
}

func inPlainTitle(text string, longest int) string {
	return inTitle.ReplaceAllString(prose.Clip(prose.OneLine(text), longest), "$0\u2060")
}

// heading names the worst finding, in the form that show gives it.
func (d *draft) heading(name prose.Text, show func(prose.Text) prose.Text) prose.Text {
	r := d.record
	count := d.tally()
	switch {
	case r.Kind == record.Dashboard:
		return "Drift dashboard"
	case r.Kind == record.Failures:
		return "Cannot scan " + prose.Count(len(r.Members), "target") + ", for one reason"
	case count.total() > 0:
		worst := pie.First(drift.Worst(r.Active()))
		return "Drift in " + name + ": " + show(clause(d.names.subject(worst), worst, d.words)) + andMore(count.total()-1)
	case len(r.Report.Items) > 0:
		return "Drift in " + name + ": " + prose.Number(len(r.Report.Items)) + " snoozed or ignored"
	case r.Report.Status == drift.Partial:
		return "Cannot fully scan " + name
	case r.Report.Status == drift.Failed:
		return "Cannot scan " + name
	}
	return "No drift in " + name
}
