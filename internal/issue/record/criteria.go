package record

import (
	"fmt"
	"slices"

	"github.com/elliotchance/pie/v2"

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
	Section  Section
	// Follows means that it is a further question about the row of an earlier criterion.
	Follows bool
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

// IsReview reports whether it asks about findings, and is no step that follows.
func (c Criterion) IsReview() bool { return c.Question == AboutRisk || c.Question == AboutOthers }

// Placeholder stands for its rows in a criterion's Checklist.
const Placeholder = "{address}"

// mostEntries keeps the list one that a person will go through. The rest share a box.
const mostEntries = 40

// reviewed is the approval of a change as such, apart from any rule.
const reviewed = ""

// The keys of the boxes that are about no single change. The last two are their own approvals.
const (
	OthersKey = "others"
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
	var others []drift.Group
	rows := drift.Groups(r.Active())
	sectionOf := r.Sections()
	entries := map[string]bool{}
	for at, boxes := range boxesOf(rows, sectionOf) {
		row := rows[at]
		switch {
		case len(boxes) > 0 && (len(entries) < mostEntries || entries[boxes[0].Key]):
			entries[boxes[0].Key] = true
			criteria = r.ask(criteria, row, boxes, sectionOf(row.Items[0]))
		case row.Items[0].Action != drift.Check: // a failing check is no change to review, and only a scan can settle it
			others = append(others, row)
		}
	}
	return slices.Concat(criteria, r.aboutOthers(others, sectionOf), r.closingCriteria())
}

// Count is how many findings a row stands for.
func (r Record) Count(group drift.Group) int { return len(group.Items) + r.LeftOut.Folded[group.Key] }

// ask adds a row to the criteria that have its boxes' keys.
func (r Record) ask(criteria []Criterion, row drift.Group, boxes []drift.Box, section Section) []Criterion {
	for n, box := range boxes {
		at := slices.IndexFunc(criteria, func(c Criterion) bool { return c.Key == box.Key })
		if at < 0 {
			at = len(criteria)
			criteria = append(criteria, Criterion{Key: box.Key, Question: AboutRisk, Section: section, Checklist: box.Checklist, Follows: n > 0})
		}
		if !slices.ContainsFunc(boxes[:n], func(earlier drift.Box) bool { return earlier.Key == box.Key }) {
			criteria[at].Rows = append(criteria[at].Rows, row)
		}
		r.cover(&criteria[at], row, box.Rule)
	}
	return criteria
}

// aboutOthers gives each section a box for its rows that have none. Where findings are left out, one box stands for them and all those rows.
func (r Record) aboutOthers(rows []drift.Group, sectionOf func(drift.Item) Section) []Criterion {
	if r.LeftOut.Digest != "" {
		all := Criterion{Key: OthersKey, Question: AboutOthers, Rows: rows, Count: r.LeftOut.Total(), needs: []string{r.LeftOut.Digest}}
		all.Count += pie.Sum(pie.Map(rows, r.Count))
		if all.Count == 0 {
			return nil
		}
		return []Criterion{all}
	}
	var criteria []Criterion
	for _, row := range rows {
		section := sectionOf(row.Items[0])
		at := slices.IndexFunc(criteria, func(c Criterion) bool { return c.Section == section })
		if at < 0 {
			at = len(criteria)
			criteria = append(criteria, Criterion{Key: othersKeyOf(section), Question: AboutOthers, Section: section})
		}
		c := &criteria[at]
		c.Count += len(row.Items)
		c.Rows = append(c.Rows, row)
		for _, item := range row.Items {
			c.needs = append(c.needs, approval(item, reviewed))
		}
	}
	return criteria
}

func othersKeyOf(section Section) string {
	if section == Section(drift.Update) { // the usual one keeps its key when the issue grows too large to list everything
		return OthersKey
	}
	return drift.Hash(OthersKey, string(section))[:8]
}

// cover makes the criterion stand for a row's answer to the rule too.
func (r Record) cover(c *Criterion, group drift.Group, rule string) {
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
