// Package callers finds who made the outside changes of a run's targets, from their clouds' logs.
//
// It asks once for each finding: the issue and the cache remember the answer. The riskiest are asked first, within a
// bound on the time. Nothing that goes wrong here fails a target, or takes away a name that was known. It knows no cloud.
package callers

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
)

// mostTime is what a sweep of one repository spends on asking. The next sweep goes on with the rest.
const mostTime = time.Minute

// A Finder serves one run over one repository.
type Finder struct {
	// Issues has, by target, what its issue knows.
	Issues map[string]drift.Known
	// AsReviewed hides for its callers what the issue does, and nothing else. It asks nobody.
	AsReviewed bool
	// CacheFile keeps the answers that no issue has.
	CacheFile string
	// Deadline, if set, is the run's.
	Deadline time.Time
	Now      time.Time
	Log      *slog.Logger
}

// An inquiry is a question, and what is known of its answer.
type inquiry struct {
	assess.Question
	target string
	known  *entry
}

// Name gives the results their callers, and takes out what an ignore hides for those.
func (f Finder) Name(ctx context.Context, results []assess.Assessment) {
	if f.AsReviewed {
		f.nameAsReviewed(results)
		return
	}
	remembered := loadCache(f.CacheFile)
	var all []*inquiry
	for _, result := range results {
		shown := entriesOf(f.Issues[result.Target].Callers, f.Now)
		for _, question := range result.Questions {
			known := better(remembered[result.Target].about(question), shown.about(question))
			all = append(all, &inquiry{Question: question, target: result.Target, known: known})
		}
	}
	f.ask(ctx, pie.Filter(all, f.isOpen))

	byTarget := pie.GroupBy(all, func(i *inquiry) string { return i.target })
	for at := range results {
		result := &results[at]
		own := entries{}
		for _, i := range byTarget[result.Target] {
			own.add(i.Question, i.known)
		}
		result.Attribute(own.attribution)
		remembered.keep(result.Report, own)
	}
	if err := remembered.save(f.CacheFile); err != nil {
		f.Log.Debug("cannot save who made the changes", "error", err)
	}
}

// nameAsReviewed falls back on the address, since an issue is not written again when only an ignored value moves.
// The answer keeps its own key, so that the next sweep does not take it for one about the new value.
func (f Finder) nameAsReviewed(results []assess.Assessment) {
	for at := range results {
		issue := f.Issues[results[at].Target].Callers
		shown := entriesOf(issue, f.Now)
		results[at].Attribute(func(question assess.Question) (drift.Attribution, bool) {
			if known, isKnown := shown.attribution(question); isKnown {
				return known, true
			}
			hidden, isHidden := issue.Ignored[question.Address]
			return hidden, isHidden && question.IsIgnoredFor(hidden.By)
		})
	}
}

// isOpen also asks a second time where a call that had not been delivered could matter: when nobody was found, or the finding is hidden.
func (f Finder) isOpen(i *inquiry) bool {
	switch {
	case i.Log == nil:
		return false
	case i.known == nil:
		return true
	case i.known.IsFinal || f.Now.Sub(i.known.AskedAt) < delivery:
		return false
	}
	return i.known.By.NotFound || i.IsIgnoredFor(i.known.By)
}

// ask takes the accounts side by side, since each has a rate of its own.
func (f Finder) ask(ctx context.Context, open []*inquiry) {
	deadline := time.Now().Add(mostTime)
	if !f.Deadline.IsZero() && f.Deadline.Before(deadline) {
		deadline = f.Deadline
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	slices.SortStableFunc(open, func(a, b *inquiry) int {
		return cmp.Or(b.urgency()-a.urgency(), cmp.Compare(a.target, b.target))
	})
	var accounts sync.WaitGroup
	for account, own := range pie.GroupBy(open, (*inquiry).account) {
		accounts.Go(func() { f.askAccount(ctx, account, own) })
	}
	accounts.Wait()
}

func (i *inquiry) account() string {
	account, _ := i.Log.Place()
	return account
}

// urgency puts a change that is only listed after all the findings.
func (i *inquiry) urgency() int {
	if !i.IsFinding {
		return 0
	}
	return i.Risk.Rank()
}

// askAccount hands each log as many questions as it has in a row.
func (f Finder) askAccount(ctx context.Context, account string, open []*inquiry) {
	for len(open) > 0 && ctx.Err() == nil {
		log := open[0].Log
		count := 1
		for count < len(open) && open[count].Log == log {
			count++
		}
		answers, err := log.Ask(ctx, pie.Map(open[:count], func(i *inquiry) assess.Question { return i.Question }))
		for at, answer := range pie.Top(answers, count) {
			open[at].take(answer, f.Now)
		}
		if err == nil {
			open = open[count:]
			continue
		}
		f.Log.Debug("cannot ask who made a change", "target", open[0].target, "account", account, "error", err)
		if errors.Is(err, assess.ErrLogRefuses) {
			return
		}
		open = slices.DeleteFunc(open, func(i *inquiry) bool { return i.Log == log })
	}
}

func (i *inquiry) take(answer drift.ChangedBy, now time.Time) {
	isSecond := i.known != nil
	if isSecond && answer.NotFound { // an event is kept only for so long
		answer = i.known.By
	}
	attribution := drift.Attribution{Finding: i.Finding, Keyed: i.Keyed, By: i.Masked(answer)}
	i.known = &entry{Attribution: attribution, AskedAt: now, IsFinal: isSecond}
}
