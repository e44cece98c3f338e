package record

import (
	"fmt"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// Question is what a criterion asks.
type Question int

// The questions, in the order of the checklist.
const (
	// AboutRisk is a rule's own question, and AboutOthers covers the changes that have none.
	AboutRisk Question = iota
	AboutOthers
	AboutApplying
	AboutScan
	AboutHealthCheck
	AboutWorkloads
)

// Criterion is one line of the acceptance criteria.
type Criterion struct {
	// Key names the line in the body, whatever its text.
	Key      string
	Question Question
	// Rows are for the two reviews, Checklist for AboutRisk, Count for AboutOthers, and so on.
	Checklist prose.Text
	Rows      []drift.Group
	Count     int
	Health    drift.Health
	Workloads []string
	// Verified is set on the lines that driftbot ticks itself.
	Verified *bool
	// needs are the approvals that tick it, and gives those that a tick implies besides.
	needs, gives []string
}

// Placeholder stands for its rows in a criterion's Checklist.
const Placeholder = "{address}"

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

// rowApproval stands for a row whose members the record does not all list. It lasts until the next scan is taken in.
func (r Record) rowApproval(group drift.Group, rule string) string {
	return drift.Hash(group.Key, rule, fmt.Sprint(r.Count(group)))
}

// Seal sums up exactly what a criterion stands for, so that its tick can be judged when the record is lost.
func (r Record) Seal(c Criterion) string {
	parts := []string{c.Key}
	for _, row := range c.Rows {
		for _, item := range row.Items {
			parts = append(parts, item.Seal())
		}
		if r.LeftOut.Folded[row.Key] > 0 {
			parts = append(parts, r.LeftOut.Digest)
		}
	}
	if c.Question == AboutOthers {
		parts = append(parts, r.LeftOut.Digest)
	}
	return drift.Hash(parts...)[:8]
}

// Criteria lists what must be true before the issue is done, made from its actual risks.
func (r Record) Criteria() []Criterion {
	if r.Kind != Target {
		return nil
	}
	var criteria []Criterion
	others := Criterion{Key: othersKey, Question: AboutOthers, Count: r.LeftOut.Total()}
	rows := drift.Groups(r.Active())
	boxes := boxesOf(rows)
	for at, group := range rows {
		var asked bool
		criteria, asked = r.ask(criteria, group, boxes[at])
		// A failing check is no change to review. Only a scan can settle it.
		if asked || group.Items[0].Action == drift.Check {
			continue
		}
		others.Count += r.Count(group)
		others.Rows = append(others.Rows, group)
		for _, item := range group.Items {
			others.needs = append(others.needs, approval(item, reviewed))
		}
	}
	if r.LeftOut.Digest != "" {
		others.needs = []string{r.LeftOut.Digest}
	}
	if others.Count > 0 {
		criteria = append(criteria, others)
	}
	return append(criteria, r.closingCriteria()...)
}

// Count is how many findings a row stands for.
func (r Record) Count(group drift.Group) int { return len(group.Items) + r.LeftOut.Folded[group.Key] }

// ask adds a row to the criteria that have its boxes' keys, and reports whether it has any.
func (r Record) ask(criteria []Criterion, group drift.Group, boxes []drift.Box) ([]Criterion, bool) {
	if len(criteria) >= mostDecisions {
		return criteria, false
	}
	for _, box := range boxes {
		at := slices.IndexFunc(criteria, func(c Criterion) bool { return c.Key == box.Key })
		if at < 0 {
			at = len(criteria)
			criteria = append(criteria, Criterion{Key: box.Key, Question: AboutRisk, Checklist: box.Checklist})
		}
		r.cover(&criteria[at], group, box.Rule)
	}
	return criteria, len(boxes) > 0
}

// cover makes the criterion stand for a row too.
func (r Record) cover(c *Criterion, group drift.Group, rule string) {
	c.Rows = append(c.Rows, group)
	folded := r.LeftOut.Folded[group.Key] > 0
	if folded {
		c.needs = append(c.needs, r.rowApproval(group, rule))
	}
	for _, item := range group.Items {
		c.gives = append(c.gives, approval(item, reviewed))
		if !folded {
			c.needs = append(c.needs, approval(item, rule))
		}
	}
}

// NeedsApplying reports whether applying would resolve one of the active findings.
func (r Record) NeedsApplying() bool {
	return slices.ContainsFunc(r.Active(), drift.Item.IsApplied)
}

// Watched lists the workloads that have drifted since the issue opened.
func (r Record) Watched() []string {
	const most = 100
	names := slices.Clone(r.Workloads)
	for _, item := range r.Active() {
		if item.Workload != "" && !slices.Contains(names, item.Workload) && len(names) < most {
			names = append(names, item.Workload)
		}
	}
	return names
}

func (r Record) closingCriteria() []Criterion {
	var criteria []Criterion
	if r.NeedsApplying() {
		criteria = append(criteria, Criterion{Key: applied, Question: AboutApplying, needs: []string{applied}})
	}
	criteria = append(criteria, Criterion{Key: "clean", Question: AboutScan, Verified: new(r.Clean != nil && r.Failure == nil)})
	for _, health := range r.Report.Health {
		key := drift.Hash("health", health.Name)[:8]
		criteria = append(criteria, Criterion{Key: key, Question: AboutHealthCheck, Health: health, Verified: new(health.Passed)})
	}
	var workloads []string
	for _, item := range r.Active() {
		isVerified := slices.ContainsFunc(r.Report.Health, func(h drift.Health) bool { return h.OfWorkload && h.Name == item.Workload })
		if item.Workload != "" && !isVerified {
			workloads = append(workloads, item.Workload)
		}
	}
	if len(workloads) > 0 {
		workloads = drift.SortedSet(workloads)
		criteria = append(criteria, Criterion{Key: healthy, Question: AboutWorkloads, Workloads: workloads, needs: []string{healthy}})
	}
	return criteria
}
