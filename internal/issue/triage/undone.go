package triage

import (
	"fmt"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file has an issue say once what was undone, and remember that.

// Undone is worth a comment of its own and a notification, whatever else becomes of the issue.
type Undone struct {
	// Key is the same until the record has these losses, whatever else is written meanwhile.
	Key    string
	Losses []Loss
	// Changes are the same, as the record has them.
	Changes []record.Undoing
}

// mostUndone costs 2 kB of a body.
const mostUndone = 20

// noteUndone takes in what has gone since the known record. It needs the approvals as they were before the scan.
func (s situation) noteUndone(known record.Record, findings []drift.Item) situation {
	memory := s.stillUndone(known, findings)
	earlier := memory.Changes
	var news Undone
	for _, loss := range s.losses(known, findings) {
		change := s.undoing(loss)
		if at := slices.IndexFunc(earlier, change.Repeats); at >= 0 {
			change.Times += earlier[at].Times
		}
		memory.Changes = append(pie.FilterNot(memory.Changes, change.Replaces), change)
		s.lost = true
		isUncounted := change.Times == 1 && len(earlier) == mostUndone && known.Flaps.Any()
		if change.Times <= record.FlapsFrom && !isUncounted {
			news.Losses = append(news.Losses, loss)
			news.Changes = append(news.Changes, change)
		}
	}
	if len(news.Losses) > 0 {
		memory.Comments++
		addresses := pie.Map(news.Changes, func(change record.Undoing) string { return change.Address })
		news.Key = drift.Hash(append(addresses, "undone", fmt.Sprint(memory.Comments))...)
		s.undone = &news
	}
	memory.Changes = memory.Changes[max(0, len(memory.Changes)-mostUndone):]
	s.next.Undone = memory
	s.differs = s.differs || s.lost
	return s
}

func (s situation) undoing(loss Loss) record.Undoing {
	change := record.Undoing{
		Address: loss.Address, Attributes: pie.Top(drift.AttributesOf(loss.ChangesNotFromCode()), drift.MostNames),
		Hosts: pie.Top(loss.Hosts, drift.MostNames), Risk: drift.MaxRisk(loss.Risk, drift.High),
		Unsure: loss.Unsure, At: s.report.ScannedAt, Times: 1,
	}
	if hold := loss.Hold; hold != nil {
		change.Hold = new(quoted(*hold, ""))
	}
	return change
}

// quoted keeps only as much of a hold as a comment says.
func quoted(hold record.Hold, address string) record.Hold {
	const longestReason = 200
	return record.Hold{Address: address, By: hold.By, Until: hold.Until, Reason: prose.Clip(hold.Reason, longestReason)}
}

// stillUndone ends what is back, and what belongs to drift that is over or that a review and an apply have dealt with since.
func (s situation) stillUndone(known record.Record, findings []drift.Item) record.Undoings {
	movedOn := s.target.Applied || s.was.State() == record.Over && len(findings) > 0
	memory := known.Undone.Each(func(change *record.Undoing) {
		isBack := func(item drift.Item) bool { return bringsBack(item, *change) }
		change.Over = change.Over || movedOn || slices.ContainsFunc(findings, isBack)
	})
	if known.Clean == nil { // a close that waits must not forget
		memory.Changes = pie.Filter(memory.Changes, func(change record.Undoing) bool { return s.Now.Sub(change.At) <= reopenWithin })
	}
	return memory
}

func bringsBack(item drift.Item, change record.Undoing) bool {
	if item.Address != change.Address || item.Cause == drift.Code || !item.SharesPlace(drift.Item{Hosts: change.Hosts}) {
		return false
	}
	return len(drift.Without(change.Attributes, drift.AttributesOf(item.ChangesNotFromCode()))) == 0
}
