package triage

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/stakes"
)

// This file finds the protective or held outside changes that a scan has seen gone, and that nobody had agreed to lose.

// A Loss is one of them. Its item has only the changes and the hosts that went.
type Loss struct {
	stakes.Stake
	// Unsure means that the code may have taken it over instead.
	Unsure bool
}

// losses compares the known findings with those that the issue has after the scan, the unchecked ones included.
func (s situation) losses(known record.Record, findings []drift.Item) []Loss {
	if known.Clean != nil || s.was.State() == record.Over {
		return nil
	}
	later := map[string][]drift.Item{}
	for _, item := range slices.Concat(findings, s.report.OnlyObserved()) {
		later[item.Address] = append(later[item.Address], item)
		later[item.PreviousAddress] = append(later[item.PreviousAddress], item)
	}
	var losses []Loss
	for _, item := range known.Report.Items {
		if !item.IsTouched() || !item.Cause.FromOutside() && item.Cause != drift.Unknown {
			continue
		}
		if loss, isLost := s.lossOf(known, item, later[item.Address]); isLost {
			losses = append(losses, loss)
		}
	}
	return losses
}

func (s situation) lossOf(known record.Record, item drift.Item, later []drift.Item) (Loss, bool) {
	attributes, places := s.whatWent(item, later)
	if len(attributes) == 0 {
		return Loss{}, false
	}
	isShown := slices.ContainsFunc(attributes, func(attribute string) bool {
		_, isKnown := s.report.FateOf(item.Fingerprint(), attribute)
		return isKnown
	})
	was := known.Report
	sameCode := was.Commit != "" && was.Commit == s.report.Commit && was.Modules == s.report.Modules
	if sameCode && !isShown && was.Judgement < s.report.Judgement { // the upgrade may be all that has changed
		return Loss{}, false
	}

	stake := s.stakeIn(known, item, attributes, places)
	isApplied := s.target.Applied && stake.IsReviewed // `driftbot apply` goes ahead under a snooze of the whole issue
	if stake.IsAgreed() || isApplied && stake.Hold == known.Snooze || !stake.IsHeld() && !losesProtection(item, later, places) {
		return Loss{}, false
	}
	if len(item.Hosts) > 0 && len(places) < len(item.Hosts) {
		stake.Item = item.OnHosts(places)
	}
	if item.Action != drift.Create {
		stake.Changes = pie.Filter(item.ChangesNotFromCode(), func(c drift.Change) bool { return slices.Contains(attributes, c.Attribute()) })
	}
	stake.Unchecked = false
	stake.UncheckedOn = nil
	return Loss{Stake: stake, Unsure: !isShown && !sameCode}, true
}

// wholeItem stands for the attributes of a finding that lists none, such as a resource that was deleted.
const wholeItem = ""

// whatWent lists the attributes whose outside values no finding has any more, unless the scan saw them live, and where that is so.
func (s situation) whatWent(item drift.Item, later []drift.Item) (attributes, places []string) {
	isCut := func(other drift.Item) bool { return !other.NamesAllHosts() }
	if slices.ContainsFunc(later, isCut) { // it may be on a host whose name was cut
		return nil, nil
	}
	outside := drift.AttributesOf(item.ChangesNotFromCode())
	if len(outside) == 0 {
		outside = []string{wholeItem}
	}
	for _, attribute := range outside {
		if fate, _ := s.report.FateOf(item.Fingerprint(), attribute); fate.Live || s.ignores(item, attribute) {
			continue
		}
		left := item.Places()
		for _, other := range later {
			if stillHas(other, item, attribute) {
				left = drift.Without(left, other.Places())
			}
		}
		if len(left) > 0 {
			attributes = append(attributes, attribute)
			places = append(places, left...)
		}
	}
	return attributes, drift.SortedSet(places)
}

// ignores reports whether the configuration now hides the attribute, which is then as it was.
func (s situation) ignores(item drift.Item, attribute string) bool {
	return slices.ContainsFunc(s.report.Ignored, func(entry drift.Ignored) bool {
		names := func(path string) bool {
			return attribute == wholeItem || drift.Change{Path: path}.Attribute() == attribute
		}
		return entry.Address == item.Address && (len(entry.Attributes) == 0 || slices.ContainsFunc(entry.Attributes, names))
	})
}

// stillHas reports whether a later finding at the item's address may still have an outside value in the attribute.
func stillHas(later, item drift.Item, attribute string) bool {
	isEdit := later.Action == drift.Update || later.Action == drift.Replace || later.Action == drift.Move
	switch {
	case later.Fingerprint() == item.Fingerprint():
		return true
	case attribute == wholeItem:
		return later.ID() == item.ID() && (later.Cause != drift.Code || !isEdit)
	case !isEdit, later.ChangeCount() > len(later.Changes): // it does not list its live values
		return true
	}
	if slices.Contains(drift.AttributesOf(later.ChangesNotFromCode()), attribute) {
		return true
	}
	// Once the state is refreshed, the same live value seems to differ because of the code.
	return slices.ContainsFunc(item.ChangesNotFromCode(), func(old drift.Change) bool {
		isSame := func(c drift.Change) bool { return c.ShortPath() == old.ShortPath() && c.Before == old.Before }
		return old.Attribute() == attribute && slices.ContainsFunc(later.Changes, isSame)
	})
}

// stakeIn returns what people had decided about the part of the item that went.
func (s situation) stakeIn(known record.Record, item drift.Item, attributes, places []string) stakes.Stake {
	known.Holds = pie.Filter(known.Holds, func(hold record.Hold) bool {
		went := func(a record.Attribute) bool {
			return slices.Contains(attributes, drift.Change{Path: a.Path}.Attribute())
		}
		isThere := len(hold.Hosts) == 0 || drift.Item{Hosts: hold.Hosts}.SharesPlace(drift.Item{Hosts: places})
		return hold.IsAbout(item) && isThere && (len(hold.Attributes) == 0 || slices.ContainsFunc(hold.Attributes, went))
	})
	stake := stakes.On(known, s.approved, item)
	// A further change wakes a held finding, and its reason holds all the same.
	woken := slices.Concat(known.Holds, pie.Filter(known.Lapsed, func(hold record.Hold) bool { return hold.Address == item.Address && s.isUnexpired(hold) }))
	if !stake.IsHeld() && !stake.IsReviewed && len(woken) > 0 {
		stake.Hold = &woken[0]
	}
	return stake
}

// losesProtection reports whether a harm that applying would have done is no longer ahead in those places.
func losesProtection(item drift.Item, later []drift.Item, places []string) bool {
	return slices.ContainsFunc(stakes.Protections(item), func(rule string) bool {
		isAhead := func(other drift.Item) bool {
			return other.HasRule(rule) && other.SharesPlace(drift.Item{Hosts: places})
		}
		return !slices.ContainsFunc(later, isAhead)
	})
}
