package triage

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// This file says when a snooze or an ignore ends.

// holdsAfter returns the holds that outlast the scan. A snooze lasts until its date, whether or not it
// covers anything. An ignore ends with its change, since with no key a hidden value could come back as anything.
func (s situation) holdsAfter(known record.Record, compared record.Comparison) []record.Hold {
	var kept []record.Hold
	for _, hold := range known.Holds {
		var variants []drift.Item
		if s.next.Clean == nil {
			variants = pie.Filter(s.next.Report.Items, hold.IsAbout)
		}
		for _, item := range variants {
			hold = follow(hold, item, known, compared)
		}
		if !hold.IsIgnore() || slices.ContainsFunc(variants, hold.Touches) || len(variants) == 0 && s.flaps(hold) {
			kept = append(kept, hold)
		}
	}
	return kept
}

// follow keeps a hold on an item that has lost hosts, or has gained or lost changes beside the hold's attributes.
func follow(hold record.Hold, item drift.Item, known record.Record, compared record.Comparison) record.Hold {
	if hold.HostsHash != "" && compared.Saw(item) {
		wasHeld := func(old drift.Item) bool { return hold.Touches(old) && old.SameChange(item) }
		if slices.ContainsFunc(known.Report.Items, wasHeld) {
			hold.HostsHash = item.HostsHash()
		}
	}
	learns := hold.Digest == "" && item.Digest != "" || hold.Keyed.Renewed(item.Keyed) != hold.Keyed
	if len(hold.Attributes) > 0 && hold.Touches(item) && item.Abridged == nil || hold.Fits(item) && learns {
		return hold.Pinned(item)
	}
	return hold
}

func (s situation) flaps(hold record.Hold) bool {
	return slices.ContainsFunc(drift.Item{Hosts: hold.Hosts}.Places(), func(host string) bool {
		return s.next.Flaps[record.FlapKey(hold.ID, host)].Returns >= record.FlapsFrom
	})
}

// woken lists the findings that were held and no longer are, but for those that are announced for another reason.
func woken(known, next record.Record, announced []drift.Item) []drift.Item {
	held := known.Held()
	return pie.Filter(next.Active(), func(item drift.Item) bool {
		wasThis := func(old drift.Item) bool {
			return old.Address == item.Address && old.ID() == item.ID() && item.SharesPlace(old)
		}
		return slices.ContainsFunc(held, wasThis) && !slices.ContainsFunc(announced, item.SameChange)
	})
}

// endSnoozes lifts those whose time has come, and the whole issue's when there is something that it does not cover.
func (s situation) endSnoozes() situation {
	before := s.next
	s.next.Holds = pie.Filter(s.next.Holds, s.isUnexpired)
	if len(s.next.Holds) < len(before.Holds) {
		s.edited = true
		if s.next.Clean == nil {
			s.news.Woken = append(s.news.Woken, slices.DeleteFunc(before.Held(), s.next.IsHeld)...)
		}
	}
	if s.next.Snooze != nil && (!s.isSnoozed() || s.news.endsSnooze()) {
		for _, item := range s.was.Record.Report.Items {
			s = s.lapse(*s.next.Snooze, item)
		}
		s.next.Snooze = nil
		s.news.SnoozeEnded = s.next.Clean == nil
		s.edited = true
	}
	return s
}

func (s situation) isUnexpired(hold record.Hold) bool {
	return hold.IsIgnore() || s.Now.Before(hold.Until)
}

// noteLapsed remembers the ignores that the scan has ended while their findings stay, and forgets those whose findings have gone.
func (s situation) noteLapsed(known record.Record) situation {
	listed := drift.Addresses(s.next.Report.Items)
	s.next.Lapsed = pie.Filter(s.next.Lapsed, func(hold record.Hold) bool { return s.isUnexpired(hold) && slices.Contains(listed, hold.Address) })
	for _, item := range known.Held() {
		if hold := known.HoldOn(item); hold.IsIgnore() && !slices.ContainsFunc(s.next.Holds, func(kept record.Hold) bool { return kept.IsAbout(item) }) {
			s = s.lapse(*hold, item)
		}
	}
	return s
}

func (s situation) lapse(hold record.Hold, item drift.Item) situation {
	const most = 10
	stays := s.next.Clean == nil && slices.ContainsFunc(s.next.Report.Items, func(later drift.Item) bool { return later.Address == item.Address })
	if stays && item.Cause.FromOutside() && s.isUnexpired(hold) && len(s.next.Lapsed) < most {
		s.next.Lapsed = append(slices.Clip(s.next.Lapsed), quoted(hold, item.Address))
	}
	return s
}

func (s situation) isSnoozed() bool { return s.next.Snooze != nil && s.Now.Before(s.next.Snooze.Until) }

// hasSnooze reports whether a snooze, of the issue or of an item, has yet to run out.
func (s situation) hasSnooze() bool {
	return s.isSnoozed() || slices.ContainsFunc(s.next.Holds, func(hold record.Hold) bool { return s.Now.Before(hold.Until) })
}

// allAccepted reports whether there are findings, and every one is ignored.
func (s situation) allAccepted() bool {
	held := s.next.Held()
	return len(held) > 0 && s.next.Total() == 0 && pie.All(held, func(item drift.Item) bool { return s.next.HoldOn(item).IsIgnore() })
}
