package record

import (
	"maps"
	"slices"

	"driftbot/internal/drift"
)

// Approvals is what people have ticked: not boxes but decisions about
// particular changes. So a tick survives any rewording or regrouping, and does
// not cover a change that its author never saw.
type Approvals map[string]bool

// Approvals turns the keys of the ticked boxes into what they approve.
func (r Record) Approvals(ticked []string) Approvals {
	approved := Approvals{}
	for _, token := range r.Carried {
		approved[token] = true
	}
	for _, c := range r.Criteria() {
		if slices.Contains(ticked, c.Key) {
			approved.add(c)
		}
	}
	return approved
}

// ApprovalsOfKeys keeps the ticks of an issue whose record was lost.
func ApprovalsOfKeys(ticked []string) Approvals {
	approved := Approvals{}
	for _, key := range ticked {
		approved["box:"+key] = true
	}
	return approved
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
	return a["box:"+c.Key] || !slices.ContainsFunc(c.needs, func(token string) bool { return !a[token] })
}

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
		if c.Key == othersKey || len(c.gives) > 0 {
			a.add(c)
		}
	}
}

// ForgetApplying withdraws the ticks for an apply that is over, when drift comes back.
func (a Approvals) ForgetApplying() {
	delete(a, applied)
	delete(a, healthy)
}

// Review approves the findings as changes, and none of the decisions about them.
func (a Approvals) Review(items []drift.Item) {
	for _, item := range items {
		a[approval(item, reviewed)] = true
	}
}

// Trimmed returns the approvals as they apply to a trimmed record, in which one stands for all that has no box of its own.
func (a Approvals) Trimmed(whole, trimmed Record) Approvals {
	if len(a) == 0 || trimmed.LeftOut.Digest == "" || whole.LeftOut.Digest != "" {
		return a
	}
	asked := Approvals{}
	for _, c := range trimmed.Criteria() {
		asked.add(Criterion{gives: c.gives})
	}
	for _, item := range whole.Active() {
		if token := approval(item, reviewed); !a[token] && !asked[token] {
			return a
		}
	}
	a = maps.Clone(a)
	a[trimmed.LeftOut.Digest] = true
	return a
}

func approvalsOf(item drift.Item) []string {
	tokens := []string{approval(item, reviewed)}
	for _, note := range item.Notes {
		if note.Checklist != "" {
			tokens = append(tokens, approval(item, note.Rule))
		}
	}
	return tokens
}

// Carrying returns the record with the approvals that still apply but that no
// ticked box shows, such as a snoozed item's. Only those need storing, and a
// person who unticks a box must not be overruled by a stored copy.
func (r Record) Carrying(a Approvals) Record {
	const most = 300
	shown := Approvals{}
	for _, c := range r.Criteria() {
		if a.Ticks(c) {
			shown.add(c)
		}
	}
	r.Carried = nil
	for _, token := range []string{applied, healthy} {
		if a[token] && !shown[token] {
			r.Carried = append(r.Carried, token)
		}
	}
	for _, item := range r.Report.Items {
		for _, token := range approvalsOf(item) {
			if a[token] && !shown[token] && len(r.Carried) < most {
				r.Carried = append(r.Carried, token)
			}
		}
	}
	return r
}
