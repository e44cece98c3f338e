package assess

import (
	"context"
	"errors"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// This file gives outside changes the callers that a cloud's log names. Those come later than the report, and an ignore may go by them.

// A Log reads one account's calls, with the identity of one of the target's providers.
type Log interface {
	// Place is where that provider works.
	Place() (account, region string)
	// Ask answers the first few questions, or all. An error says why not all.
	Ask(context.Context, []Question) ([]drift.ChangedBy, error)
	// Try says why no question would be answered.
	Try(context.Context) error
}

// ErrLogRefuses means that further questions about the account would be refused too.
var ErrLogRefuses = errors.New("the account's log cannot be read")

// A Question asks who made one outside change.
type Question struct {
	Address string
	// Finding and Keyed are those of its drift.Attribution.
	Finding string
	Keyed   drift.Keyed
	Risk    drift.Risk
	// IsFinding is false for a change that is only listed. IsObserved means that an apply does not undo it.
	IsFinding, IsObserved bool

	Logged drift.Logged
	Region string
	// Log is nil when none of the target's is known to have the object.
	Log Log

	id       outsideChange
	account  string
	ignores  []*ignore
	redactor *redact.Redactor
}

// An outsideChange is the same in each pass over the evidence.
type outsideChange struct {
	change
	observed bool
}

// MayBeIgnored reports whether an ignore goes by its callers.
func (q Question) MayBeIgnored() bool { return len(q.ignores) > 0 }

// IsIgnoredFor reports whether an ignore names all of these callers.
func (q Question) IsIgnoredFor(by drift.ChangedBy) bool {
	return slices.ContainsFunc(q.ignores, func(i *ignore) bool { return i.namesClients(by.Callers()) })
}

// Masked returns an answer with no secret of the target's, since a caller picks the name of their own session.
func (q Question) Masked(by drift.ChangedBy) drift.ChangedBy {
	mask := func(name string) string { return prose.OneLine(q.redactor.Name(name)) }
	by.Who = mask(by.Who)
	by.On = mask(by.On)
	by.Earlier = pie.Map(by.Earlier, mask)
	return by
}

// ReadsLogs records where the target's outside changes may be asked about.
func (b *Builder) ReadsLogs(logs ...Log) { b.logs = append(b.logs, logs...) }

func outsideChangeOf(s *hazard.Subject) outsideChange {
	return outsideChange{changeOf(&s.Item), s.Observed}
}

// ask notes the question about an item that is in the report. A masked address may stand for several.
func (b *Builder) ask(item drift.Item, s *hazard.Subject, ignores []*ignore) {
	isOnlyCounted := b.policy.OpensFrom != "" && !item.OpensIssue
	if s.Logged.Name == "" || isOnlyCounted || !item.Cause.FromOutside() || redact.IsMasked(item.Address) {
		return
	}
	b.questions = append(b.questions, Question{
		Address: item.Address, Finding: item.AttributionKey(), Keyed: item.Keyed, Risk: item.Risk,
		IsFinding: !s.Observed || item.OpensIssue, IsObserved: s.Observed, Logged: s.Logged, Region: item.Object.Region,
		id: outsideChangeOf(s), account: item.Object.Account, redactor: b.names.redactor,
		ignores: pie.Filter(ignores, func(i *ignore) bool { return len(i.By) > 0 }),
	})
}

// placedQuestions gives each question its log. An object that does not say where it is needs all the logs to agree on that.
func (b *Builder) placedQuestions() []Question {
	for at := range b.questions {
		q := &b.questions[at]
		var accounts, regions []string
		var found Log
		for _, log := range b.logs {
			account, region := log.Place()
			if q.account != "" && account != q.account {
				continue
			}
			accounts = append(accounts, account)
			regions = append(regions, region)
			if found == nil || region == q.Region {
				found = log
			}
		}
		hasRegion := q.Region != "" || q.Logged.IsGlobal || len(drift.SortedSet(regions)) == 1
		if hasRegion && len(drift.SortedSet(accounts)) == 1 {
			q.Log = found
		}
	}
	return b.questions
}

// tellCallers gives a subject what the log said, for the ignores to go by. What comes from code is nobody's.
func (b *Builder) tellCallers(s *hazard.Subject) {
	known, isKnown := b.attributions[outsideChangeOf(s)]
	if !isKnown {
		return
	}
	s.Item.ChangedBy = known.By
	isAllOutside := s.Item.Cause == drift.Outside || s.Item.Cause == "" && CauseOf(s.Leaves) == drift.Outside
	s.Leaves = pie.Map(s.Leaves, func(leaf diff.Leaf) diff.Leaf {
		if leaf.Cause == drift.Outside || leaf.Cause == "" && isAllOutside {
			leaf.By = known.By.Callers()
		}
		return leaf
	})
}

// attributionFor returns what an ignore went by, if that came from a log.
func (b *Builder) attributionFor(s *hazard.Subject, i *ignore) *drift.Attribution {
	known, isKnown := b.attributions[outsideChangeOf(s)]
	if !isKnown || len(i.By) == 0 {
		return nil
	}
	return &known
}

// Attribute names the callers that find knows, and takes out of the report what an ignore hides for them. It comes after Discount.
func (r *Assessment) Attribute(find func(Question) (drift.Attribution, bool)) {
	attributions := map[outsideChange]drift.Attribution{}
	isAnyIgnored := false
	for _, q := range r.Questions {
		if known, isKnown := find(q); isKnown {
			known.By = q.Masked(known.By)
			attributions[q.id] = known
			isAnyIgnored = isAnyIgnored || q.IsIgnoredFor(known.By)
		}
	}
	if isAnyIgnored {
		r.take(r.again(r.elsewhere, attributions))
		return
	}
	name := func(items []drift.Item, observed bool) {
		for at := range items {
			if known, isKnown := attributions[outsideChange{changeOf(&items[at]), observed}]; isKnown {
				items[at].ChangedBy = known.By
			}
		}
	}
	name(r.Items, false)
	name(r.Observed, true)
}
