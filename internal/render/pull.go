package render

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/issue/pulls"
	"driftbot/internal/issue/stakes"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file words the warning on a pull request.

// PullWarning takes the targets that have something at stake. With none it says that the warning is over.
func PullWarning(site Site, targets []pulls.Target) markdown.Text {
	const mostTargets, mostLines = 10, 10
	var out markdown.Document
	if len(targets) == 0 {
		out.Say("By the last scan, applying this **no longer undoes or destroys** anything that I warned of.")
	}
	for _, target := range pie.Top(targets, mostTargets) {
		heading := markdown.Inline("**Applying this also " + stakeWords(target) + "** in " + prose.Name(target.Name))
		if target.Issue > 0 {
			heading += inIssue(target.Issue)
		}
		out.Line(heading + ".")
		lines := StakeLines(target.Stakes, target.Words)
		out.Bullets(pie.Top(lines, mostLines), max(0, len(lines)-mostLines)+target.Unlisted)
		out.Paragraph(waysPast(target, site))
	}
	if len(targets) > mostTargets {
		out.Say("It also touches such drift in " + prose.Count(len(targets)-mostTargets, "more target") + ".")
	}
	return out.Text()
}

func stakeWords(target pulls.Target) prose.Text {
	var undone, destroyed, held int
	for _, stake := range target.Stakes {
		switch {
		case stake.Cause.FromOutside():
			undone++
		case stake.Destroys() && (target.Words.KeepsState || stake.Ignored != nil):
			destroyed++
		default:
			held++
		}
	}
	var parts []prose.Text
	add := func(count int, before, noun, after prose.Text) {
		if count > 0 {
			parts = append(parts, before+prose.Count(count, noun)+after)
		}
	}
	add(undone, "undoes ", "change", verbFor(undone, " that was", " that were")+" made outside the code")
	add(destroyed, "destroys ", "resource", "")
	add(held, "makes ", "change", verbFor(held, " that is", " that are")+" snoozed or ignored")
	add(target.Unlisted, "acts on ", "finding", " that the issue has no room for")
	return prose.JoinAnd(parts)
}

// waysPast says how to keep what is at stake, and how to agree to losing it.
func waysPast(target pulls.Target, site Site) markdown.Text {
	open := pie.FilterNot(target.Stakes, stakes.Stake.IsAgreed)
	inIssue := pie.Filter(open, func(stake stakes.Stake) bool { return stake.Ignored == nil })
	adoptable := pie.Filter(inIssue, func(stake stakes.Stake) bool { return target.Words.Adopts != nil && target.Words.Adopts(stake.Item) })
	issue := markdown.Reference(target.Issue)
	var ways []markdown.Text
	switch {
	case len(adoptable) > 0 && site.Offers.Adopt:
		ways = append(ways, "To keep what is live, comment `/driftbot adopt` with its name in "+issue+", and merge that first.")
	case slices.ContainsFunc(inIssue, stakes.Stake.IsSeriousUndoing):
		ways = append(ways, "To keep what is live, put it in the code first.")
	}
	switch {
	case slices.ContainsFunc(inIssue, stakes.Stake.IsHeld):
		ways = append(ways, "To let the apply go ahead, comment `/driftbot resume` in "+issue+", and tick the boxes there.")
	case len(inIssue) > 0 || target.Unlisted > 0 && !target.UnlistedReviewed:
		ways = append(ways, "To let the apply go ahead, tick the boxes in "+issue+".")
	}
	if len(inIssue) < len(open) {
		ways = append(ways, "An ignore in `.driftbot.yaml` does not stop an apply. Have the code leave that alone, or remove the ignore and review it.")
	}
	return markdown.Join(ways, " ")
}
