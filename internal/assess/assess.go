// Package assess is the one gate between an engine's raw evidence and a report.
//
// An engine hands it each resource that differs. It applies the repository's
// ignores, works out the cause from the attributes that are left, redacts the
// values and runs the safety rules, in that order, so that an ignored attribute
// raises no note and a note holds no secret. It does no I/O and reads no clock.
package assess

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"driftbot/internal/config"
	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/redact"
	"driftbot/internal/safety"
)

// Policy is what the repository and the operator have decided.
type Policy struct {
	Values         redact.Mode
	SafeAttributes []string
	Ignore         []config.Ignore
	Rules          []config.Rule
	Now            time.Time
}

// Builder builds one target's report. Every secret must be in Redactor.Secrets before the first Add.
type Builder struct {
	Report   drift.Report
	Redactor redact.Redactor

	policy Policy
	// matched holds the indexes of the ignores that applied to something.
	matched map[int]bool
	// masked counts the items under each address that hides a secret, to keep them apart.
	masked map[string]int
}

// New starts from a report that names its target and engine.
func New(report drift.Report, policy Policy) *Builder {
	return &Builder{
		Report:   report,
		Redactor: redact.Redactor{Mode: cmp.Or(policy.Values, redact.Safe), SafeAttributes: policy.SafeAttributes},
		policy:   policy, matched: map[int]bool{}, masked: map[string]int{},
	}
}

// Add assesses a subject and puts it in the report, unless it is ignored.
func (b *Builder) Add(s safety.Subject) {
	item, kept := b.Assess(s)
	if kept && redact.IsMasked(item.Address) {
		key := item.ID()
		if b.masked[key]++; b.masked[key] > 1 {
			item.Address += fmt.Sprintf(" (%d)", b.masked[key])
		}
	}
	switch {
	case !kept:
	case s.Observed:
		b.Report.Observed = append(b.Report.Observed, item)
	default:
		b.Report.Items = append(b.Report.Items, item)
	}
}

// Assess turns a subject into an item, or reports false when it is ignored.
// The engine has already passed the address through Redactor.Name. An item
// that comes with no cause gets the one that its attributes show.
func (b *Builder) Assess(s safety.Subject) (drift.Item, bool) {
	s.Engine = b.Report.Engine
	if !b.applyIgnores(&s) {
		return drift.Item{}, false
	}
	s.Item.Cause = cmp.Or(s.Item.Cause, CauseOf(s.Leaves))
	holdsSecrets := safety.HoldsSecrets(s.Type)
	s.Item.Changes = make([]drift.Change, len(s.Leaves))
	for i, leaf := range s.Leaves {
		s.Item.Changes[i] = b.Redactor.Change(leaf, holdsSecrets)
	}

	item := s.Item
	item.Notes = append(safety.Notes(&s), b.ownNotes(&s)...)
	item.Risk = cmp.Or(item.Risk, drift.Low)
	for _, note := range item.Notes {
		item.Risk = drift.MaxRisk(item.Risk, note.Risk)
	}
	item.OpensIssue = s.Observed && len(item.Notes) > 0
	if item.Action == drift.Create && s.Engine.Plans() {
		item.Changes = settingsWorthShowing(item.Changes)
	}
	return item, true
}

// NotChecked records something that the scan cannot see. why is Prose.
func (b *Builder) NotChecked(what, why string) {
	b.Report.NotChecked = append(b.Report.NotChecked, drift.Gap{What: what, Why: why})
}

// Finish returns the report. An error, scrubbed, makes it a failed one that keeps what was found.
func (b *Builder) Finish(err error) drift.Report {
	if err != nil {
		b.Report.Fail(b.Redactor.Text(err.Error()))
	}
	b.Report.Settle()
	return b.Report
}

// CauseOf sums up the attributes' causes. An attribute with no cause of its own follows the others.
func CauseOf(leaves []diff.Leaf) drift.Cause {
	seen := map[drift.Cause]bool{}
	for _, leaf := range leaves {
		seen[leaf.Cause] = true
	}
	if seen[drift.Both] || seen[drift.Outside] && seen[drift.Code] {
		return drift.Both
	}
	for _, cause := range []drift.Cause{drift.Outside, drift.Code, drift.Unknown, drift.Perpetual} {
		if seen[cause] {
			return cause
		}
	}
	return drift.Unknown
}

// settingsWorthShowing keeps a new resource's telling values. Every one of its paths is new, which says nothing.
func settingsWorthShowing(changes []drift.Change) []drift.Change {
	const most = 12
	changes = slices.DeleteFunc(changes, func(c drift.Change) bool {
		return c.Diff == "" && slices.Contains([]string{"", "true", "false", "0"}, c.After)
	})
	return slices.Clone(changes[:min(len(changes), most)])
}
