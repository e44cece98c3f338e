package record

import (
	"maps"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// Approvals is what people have ticked: not boxes but decisions about
// particular changes. So a tick survives any rewording or regrouping, and does
// not cover a change that its author never saw.
type Approvals map[string]bool

// Approvals returns what the ticked boxes approve, with what the marker carries.
func (r Record) Approvals(shown Approvals) Approvals {
	approved := Approvals{}
	maps.Copy(approved, shown)
	for _, token := range r.Carried {
		approved[token] = true
	}
	return approved
}

// Answer approves what a row's box for the rule stands for.
func (a Approvals) Answer(r Record, row drift.Group, rule string) {
	var c Criterion
	r.cover(&c, row, rule)
	a.add(c)
}

func (a Approvals) add(c Criterion) {
	for _, token := range slices.Concat(c.needs, c.gives) {
		a[token] = true
	}
}

// Ticks reports whether the criterion's box is ticked.
func (a Approvals) Ticks(c Criterion) bool {
	if c.Verified != nil {
		return *c.Verified
	}
	return pie.All(c.needs, a.has)
}

func (a Approvals) has(token string) bool { return a[token] }

// Approve approves every decision about these findings.
func (a Approvals) Approve(items []drift.Item) {
	for _, item := range items {
		for _, token := range approvalsOf(item) {
			a[token] = true
		}
	}
}

// ApproveAll ticks every box of the record that asks for a review.
func (a Approvals) ApproveAll(r Record) {
	for _, c := range r.Criteria() {
		if c.IsReview() {
			a.add(c)
		}
	}
}

// TickApplied ticks the box for an apply that has succeeded.
func (a Approvals) TickApplied() { a[applied] = true }

// HasApplied reports whether that box is ticked.
func (a Approvals) HasApplied() bool { return a[applied] }

// ForgetApplying withdraws the ticks for an apply that is over, when drift comes back.
func (a Approvals) ForgetApplying() {
	delete(a, applied)
	delete(a, healthy)
}

// ForgetDestroying withdraws the ticks for what would be destroyed a second time. The backup that they vouch for is of the first.
func (a Approvals) ForgetDestroying(findings []drift.Item) {
	for _, item := range pie.Filter(findings, drift.Item.Destroys) {
		a.forget(item)
	}
}

func (a Approvals) forget(item drift.Item) {
	for _, token := range approvalsOf(item) {
		delete(a, token)
	}
}

// After returns the approvals that hold for a new scan's findings: those of the changes that the known record had, on the same hosts.
// They then name each finding, also where one tick stood for many that the known record left out.
func (a Approvals) After(known Record, findings []drift.Item, compared Comparison) Approvals {
	next := Approvals{}
	if len(a) == 0 {
		return next
	}
	maps.Copy(next, a)
	maps.DeleteFunc(next, func(token string, _ bool) bool { return token != applied && token != healthy && !isLost(token) })
	seen := pie.Filter(findings, compared.Saw)
	for _, item := range seen {
		for _, token := range pie.Filter(approvalsOf(item), a.has) {
			next[token] = true
		}
	}
	if known.LeftOut.Digest != "" {
		next.spellOut(a, known, seen)
	}
	return next
}

// Within keeps the approvals that also hold for another issue's findings: the issue on which they were given showed just those changes.
func (a Approvals) Within(given Record, findings []drift.Item) Approvals {
	a = maps.Clone(a)
	for _, item := range pie.FilterNot(findings, given.Compare(findings).Saw) {
		a.forget(item)
	}
	return a
}

// spellOut approves each of the findings that a tick for a whole row, or for all others, stood for.
func (a Approvals) spellOut(given Approvals, known Record, findings []drift.Item) {
	folded := map[string]drift.Group{}
	for _, row := range known.foldedRows() {
		folded[row.Key] = row
	}
	asked := known.askedAbout()
	for _, item := range findings {
		row, isFolded := folded[item.GroupKey()]
		for _, rule := range rulesOf(item) {
			if isFolded && given[known.rowApproval(row, rule)] {
				a[approval(item, rule)] = true
				a[approval(item, reviewed)] = true
			}
		}
		if given[known.LeftOut.Digest] && !asked[row.Key] && !asked[item.Fingerprint()] && !known.IsHeld(item) {
			a[approval(item, reviewed)] = true
		}
	}
}

// askedAbout has the keys of the rows with a box of their own, and the fingerprints of their items.
func (r Record) askedAbout() map[string]bool {
	asked := map[string]bool{}
	for _, c := range r.Criteria() {
		if c.Question != AboutRisk {
			continue
		}
		for _, row := range c.Rows {
			asked[row.Key] = true
			for _, item := range row.Items {
				asked[item.Fingerprint()] = true
			}
		}
	}
	return asked
}

// AnyReview reports whether any of the findings has an approval.
func (a Approvals) AnyReview(findings []drift.Item) bool {
	return slices.ContainsFunc(findings, func(item drift.Item) bool { return slices.ContainsFunc(approvalsOf(item), a.has) })
}

func (r Record) foldedRows() []drift.Group {
	if len(r.LeftOut.Folded) == 0 {
		return nil
	}
	return slices.DeleteFunc(drift.Groups(r.Active()), func(row drift.Group) bool { return r.LeftOut.Folded[row.Key] == 0 })
}

// Trimmed returns the approvals as they apply to a trimmed record, in which one stands for many that it leaves out.
func (a Approvals) Trimmed(whole, trimmed Record) Approvals {
	if len(a) == 0 {
		return a
	}
	a = maps.Clone(a)
	a.findLost(trimmed)
	if trimmed.LeftOut.Digest == "" {
		return a
	}
	members := map[string][]drift.Item{}
	for _, row := range drift.Groups(whole.Active()) {
		members[row.Key] = row.Items
	}
	for _, row := range trimmed.foldedRows() {
		for _, rule := range rulesOf(row.Items[0]) {
			lacking := slices.ContainsFunc(members[row.Key], func(item drift.Item) bool { return !a[approval(item, rule)] })
			if !lacking && whole.LeftOut.Folded[row.Key] == 0 {
				a[trimmed.rowApproval(row, rule)] = true
			}
		}
	}
	a[trimmed.LeftOut.Digest] = a.reviewsOthers(whole, trimmed)
	return a
}

// reviewsOthers reports whether every finding is reviewed that has no box of its own in the trimmed record.
func (a Approvals) reviewsOthers(whole, trimmed Record) bool {
	asked := trimmed.askedAbout()
	if whole.LeftOut.Digest == "" && a[trimmed.LeftOut.Digest] { // a lost tick, found again
		return true
	}
	if whole.LeftOut.Digest != "" && !a[whole.LeftOut.Digest] {
		return false
	}
	askedBefore := whole.askedAbout()
	for _, row := range drift.Groups(whole.Active()) {
		wasAmongOthers := whole.LeftOut.Digest != "" && !askedBefore[row.Key]
		if asked[row.Key] || wasAmongOthers || row.Items[0].Action == drift.Check {
			continue
		}
		if slices.ContainsFunc(row.Items, func(item drift.Item) bool { return !a[approval(item, reviewed)] }) {
			return false
		}
	}
	return true
}

// rulesOf lists the decisions that there are about an item.
func rulesOf(item drift.Item) []string {
	rules := []string{reviewed}
	for _, box := range questionsOf(item) {
		rules = append(rules, box.Rule)
	}
	return rules
}

func approvalsOf(item drift.Item) []string {
	return pie.Map(rulesOf(item), func(rule string) string { return approval(item, rule) })
}

// Carrying returns the record with the approvals that still apply but that no
// ticked box shows, such as a snoozed item's. Only those need storing, and a
// person who unticks a box must not be overruled by a stored copy.
func (r Record) Carrying(a Approvals) Record {
	const most = 300
	shown := r.Shown(a.Ticks)
	tokens := []string{applied, healthy}
	for _, item := range r.Report.Items {
		tokens = append(tokens, approvalsOf(item)...)
	}
	r.Carried = pie.Top(pie.Filter(tokens, func(token string) bool { return a[token] && !shown[token] }), most)
	return r
}
