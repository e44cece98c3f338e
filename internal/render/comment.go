package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/record"
	"driftbot/internal/triage"
)

var commentKey = regexp.MustCompile(`(?m)^<!-- driftbot:comment (\S+) -->\s*\z`)

// Keyed ends a comment with a hidden key, by which any later run can see that it was already posted.
func Keyed(markdown, key string) string {
	const cut = "\n\n(The rest did not fit.)"
	if len(markdown) > MaxBody-headroom {
		// Only between paragraphs that start outside a code block, or the key would be inside one.
		end := max(0, strings.LastIndex(markdown[:MaxBody-headroom], "\n"+sectionBreak))
		markdown = markdown[:end] + cut
	}
	return strings.TrimSpace(markdown) + "\n\n<!-- driftbot:comment " + key + " -->"
}

const sectionBreak = "#### "

// KeyOf returns a comment's hidden key, or "".
func KeyOf(comment string) string {
	if match := commentKey.FindStringSubmatch(comment); match != nil {
		return match[1]
	}
	return ""
}

// Event words an action's event, or returns "" when it has none.
func Event(site Site, action triage.Action) string {
	event, r := action.Event, action.Record
	if event == nil {
		return ""
	}
	d := &draft{site: site, record: r}
	switch {
	case r.Closed != nil:
		d.closingWords(*event)
	case r.Kind == record.Failures:
		d.paragraph("Scans fail for this reason again, or more of them do.")
	case r.Clean != nil && r.Failure == nil:
		d.paragraph("The drift is gone" + d.at(r.Clean.Commit) + ", but this issue stays open until its health checks pass.\n" + strings.Join(d.failingHealth(), "\n"))
	default:
		d.news(action)
	}
	return d.String()
}

func (d *draft) closingWords(event triage.Event) {
	r := d.record
	switch {
	case r.Closed.Outcome == record.Duplicate:
		d.paragraph(fmt.Sprintf("Duplicate of #%d, which has taken over the ticks.", event.Original))
	case r.Closed.Outcome == record.Retired:
		d.paragraph("The repository no longer has this target, so I am closing this as retired. Whatever it managed may still exist.")
	case r.Closed.Outcome == record.Accepted:
		d.paragraph("Every item is now accepted, so I am closing this. I will reopen it when a change is different or new. `/driftbot resume` undoes that.")
	case r.Clean == nil:
		d.paragraph("None of these targets fails this way any more.")
	case len(r.Report.Health) > 0:
		d.paragraph("The scan" + d.at(r.Clean.Commit) + " is clean and the health checks pass, so I am closing this.")
	default:
		d.paragraph("The scan" + d.at(r.Clean.Commit) + " is clean, so I am closing this.")
	}
}

func (d *draft) news(action triage.Action) {
	event, r := action.Event, d.record
	var lead []string
	switch {
	case event.Returned && r.Failure != nil && len(event.Fresh) == 0:
		lead = append(lead, "This target cannot be scanned, so I am reopening this. The cause is at the top.")
	case event.Returned:
		lead = append(lead, "There is drift again"+d.at(r.Report.Commit)+", so I am reopening this.")
	case len(event.Fresh)+len(event.Riskier) > 0:
		lead = append(lead, "The drift has changed"+d.at(r.Report.Commit)+".")
	}
	if action.RiskRose {
		lead = append(lead, "The risk is now **"+inline(string(r.Risk()))+"**.")
	}
	if event.SnoozeEnded {
		lead = append(lead, "The snooze is over.")
	}
	d.paragraph(strings.Join(lead, " "))
	d.itemList("New", event.Fresh)
	d.itemList("Riskier", event.Riskier)
	d.itemList("No longer snoozed or ignored", event.Woken)
}

func (d *draft) itemList(title string, items []drift.Item) {
	const most = 10
	if len(items) == 0 {
		return
	}
	items = slices.Clone(items)
	drift.SortItems(items)
	groups, more := drift.Groups(items), len(items)
	var lines []string
	for _, group := range groups[:min(len(groups), most)] {
		item := group.Items[0]
		more -= len(group.Items)
		lines = append(lines, fmt.Sprintf("%s: %s, %s risk; %s", record.Record{}.Name(group), item.Action, item.Risk, itemWords(item, d.record.Report.Engine)))
	}
	d.WriteString("**" + title + "**\n")
	d.bullets(lines, more)
}
