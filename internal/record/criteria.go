package record

import (
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
)

// Criterion is one line of the acceptance criteria.
type Criterion struct {
	// Key names the line in the body, whatever its text.
	Key  string
	Text string // Prose
	// Verified is set on the lines that driftbot ticks itself.
	Verified *bool
	// needs are the approvals that tick it, and gives those that a tick implies besides.
	needs, gives []string
}

// mostDecisions keeps the list one that a person will go through. The rest share a box.
const mostDecisions = 40

// reviewed is the approval of a change as such, apart from any rule.
const reviewed = ""

// The keys of the boxes that are about no single change. The last two are their own approvals.
const (
	othersKey = "others"
	applied   = "apply"
	healthy   = "healthy"
)

func approval(item drift.Item, rule string) string { return drift.Hash(item.Fingerprint(), rule) }

// Criteria lists what must be true before the issue is done, made from its actual risks.
func (r Record) Criteria() []Criterion {
	if r.Kind != Target {
		return nil
	}
	var decisions []*decision
	others := Criterion{Key: othersKey}
	otherCount := r.LeftOut.Total()
	for _, group := range drift.Groups(r.Active()) {
		var asked bool
		// A failing check is no change to review. Only a scan can settle it.
		if decisions, asked = r.ask(decisions, group); asked || group.Items[0].Action == drift.Check {
			continue
		}
		otherCount += r.Count(group)
		for _, item := range group.Items {
			others.needs = append(others.needs, approval(item, reviewed))
		}
	}
	var criteria []Criterion
	for _, d := range decisions {
		criteria = append(criteria, d.worded())
	}
	if r.LeftOut.Digest != "" {
		others.needs = []string{r.LeftOut.Digest}
	}
	if otherCount > 0 {
		others.Text = othersText(otherCount, len(criteria) > 0)
		criteria = append(criteria, others)
	}
	return append(criteria, r.closingCriteria()...)
}

// Count is how many findings a row stands for.
func (r Record) Count(group drift.Group) int { return len(group.Items) + r.LeftOut.Folded[group.Key] }

// Name is a row's address, with its count if it stands for several, as Prose.
func (r Record) Name(group drift.Group) string {
	const longest = 200
	name := prose.Quote(prose.Clip(group.Address(), longest))
	if count := r.Count(group); count > 1 {
		return fmt.Sprintf("%d × %s", count, name)
	}
	return name
}

// A decision is a criterion in the making: one question, and the rows that it is asked of.
type decision struct {
	Criterion
	question string
	rows     []string
}

const placeholder = "{address}"

// ask adds the row's questions, and reports whether it has any. One that does
// not name its item, such as whether a restart is safe, is asked once for all rows.
func (r Record) ask(decisions []*decision, group drift.Group) ([]*decision, bool) {
	full := len(decisions) >= mostDecisions
	var asked []string
	for _, note := range group.Items[0].Notes {
		question := strings.TrimSpace(note.Checklist)
		if full || question == "" || note.Implied || slices.Contains(asked, question) {
			continue
		}
		asked = append(asked, question)
		key := drift.Hash(question)[:8]
		if strings.Contains(question, placeholder) {
			key = drift.Hash(group.Address(), string(group.Items[0].Action), group.Key, note.Rule)[:8]
		}
		at := slices.IndexFunc(decisions, func(d *decision) bool { return d.Key == key })
		if at < 0 {
			at, decisions = len(decisions), append(decisions, &decision{Criterion: Criterion{Key: key}, question: question})
		}
		d := decisions[at]
		d.rows = append(d.rows, r.Name(group))
		folded := r.LeftOut.Folded[group.Key] > 0
		if folded { // the members are not all known, so any other number is another decision
			d.needs = append(d.needs, drift.Hash(group.Key, note.Rule, fmt.Sprint(r.Count(group))))
		}
		for _, item := range group.Items {
			if d.gives = append(d.gives, approval(item, reviewed)); !folded {
				d.needs = append(d.needs, approval(item, note.Rule))
			}
		}
	}
	return decisions, len(asked) > 0
}

func (d *decision) worded() Criterion {
	const mostRows = 3
	rows, question := d.rows, d.question
	if len(rows) > mostRows {
		rows = append(slices.Clone(rows[:mostRows]), fmt.Sprintf("%d more", len(rows)-mostRows))
	}
	if !strings.Contains(question, placeholder) {
		question = strings.TrimSuffix(question, ".") + " (" + placeholder + ")"
	}
	d.Text = strings.Replace(question, placeholder, prose.JoinAnd(rows), 1)
	return d.Criterion
}

func othersText(count int, afterOthers bool) string {
	switch {
	case count == 1 && afterOthers:
		return "The other change is reviewed"
	case count == 1:
		return "The change is reviewed"
	case afterOthers:
		return fmt.Sprintf("The other %d changes are reviewed", count)
	}
	return fmt.Sprintf("The %d changes are reviewed", count)
}

func (r Record) closingCriteria() []Criterion {
	manual := func(key, text string) Criterion { return Criterion{Key: key, Text: text, needs: []string{key}} }
	verified := func(key, text string, done bool) Criterion {
		return Criterion{Key: key, Text: text + " (driftbot ticks this)", Verified: &done}
	}
	engine := string(r.Report.Engine)
	apply, clean := "`"+engine+" apply` succeeds", "`"+engine+" plan` shows no changes"
	switch r.Report.Engine {
	case drift.Puppet:
		apply, clean = "The change is deployed, and Puppet runs without failures", "No node differs any more"
	case drift.Ansible:
		apply, clean = "The playbook runs without failures", "A check run shows no changes"
	default:
	}

	var criteria []Criterion
	var workloads []string
	applies := false
	for _, item := range r.Active() {
		applies = applies || item.Action != drift.Check && !item.OpensIssue
		if item.Workload != "" && !slices.Contains(workloads, item.Workload) {
			workloads = append(workloads, item.Workload)
		}
	}
	switch {
	case applies:
		criteria = append(criteria, manual(applied, apply))
	case len(r.Report.Items) == 0:
		clean = "A whole scan succeeds and finds no drift"
	default:
		clean = "A scan finds nothing"
	}
	criteria = append(criteria, verified("clean", clean, r.Clean != nil && r.Failure == nil))
	for _, health := range r.Report.Health {
		c := verified(drift.Hash("health", health.Name)[:8], health.Name, health.Passed)
		if !health.Passed && health.Detail != "" {
			c.Text += ": " + health.Detail
		}
		criteria = append(criteria, c)
	}
	if slices.Sort(workloads); len(workloads) == 1 {
		criteria = append(criteria, manual(healthy, prose.Quote(workloads[0])+" is healthy afterwards"))
	} else if len(workloads) > 1 {
		criteria = append(criteria, manual(healthy, prose.QuoteList(workloads, 6)+" are healthy afterwards"))
	}
	return criteria
}
