package triage

import (
	"fmt"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/when"
)

// This file is "Life of an issue" in docs/reference/issues.md.

// reopenWithin is how long drift that comes back counts as the same incident.
const reopenWithin = 14 * when.Day

type (
	scans  = []Scan
	states = []record.State
)

// life has one row for each pair of a scan and a state.
var life = []struct {
	scans  scans
	states states
	do     transition
}{
	{scans{Drifted, Failed}, states{record.Open}, update},
	{scans{Drifted, Failed}, states{record.None, record.Over, record.ClosedAsAccepted}, openOrReopen},
	{scans{Drifted, Failed}, states{record.ClosedByPerson}, reopenOnNews},

	{scans{Clean}, states{record.Open}, resolve},
	{scans{Unhealthy}, states{record.Open}, awaitHealth},
	{scans{Clean, Unhealthy}, states{record.ClosedByPerson, record.ClosedAsAccepted}, resolve},
	{scans{Clean, Unhealthy, Removed}, states{record.None, record.Over}, leave},

	{scans{Removed}, states{record.Open, record.ClosedByPerson, record.ClosedAsAccepted}, retire},

	// Without a scan there are still commands, and snoozes that end.
	{scans{NotScanned, Outdated}, states{record.Open}, update},
	{scans{NotScanned, Outdated}, states{record.ClosedAsAccepted}, openOrReopen},
	{scans{NotScanned, Outdated}, states{record.None, record.Over, record.ClosedByPerson}, leave},
}

type transition func(situation) Action

func transitionFrom(state record.State, scan Scan) transition {
	for _, row := range life {
		if slices.Contains(row.scans, scan) && slices.Contains(row.states, state) {
			return row.do
		}
	}
	panic(fmt.Sprintf("no row says what a scan that is %s does to an issue that is %s", scan, state))
}

// leave stores what people did, and nothing else.
func leave(s situation) Action { return s.updateIf(s.edited) }

// retire leaves a blocked issue open, since its state may live on under another name.
func retire(s situation) Action {
	if s.was.Open && s.next.IsBlocked() {
		return leave(s)
	}
	return s.close(record.Retired)
}

// resolve closes the issue, unless its drift flaps and is still expected back.
func resolve(s situation) Action {
	s = s.takeClean()
	if s.next.Flaps.Unsettled(s.report.ScannedAt) {
		if !s.was.Open {
			s.next.Closed = s.was.Record.Closed
		}
		return s.updateIf(s.edited || s.differs)
	}
	s.next.Flaps = s.next.Flaps.Settled()
	return s.close(record.Resolved)
}

func awaitHealth(s situation) Action {
	s = s.takeClean()
	action := s.updateIf(s.edited || s.differs || s.calmed())
	if action.Writes() && s.was.Record.Clean == nil && !s.next.Flaps.Any() && s.undone == nil {
		action.Event = s.announce("unhealthy")
	}
	return action
}

// update keeps an open issue true, and closes it when nothing in it asks for attention.
func update(s situation) Action {
	s = s.takeDrift().endSnoozes()
	scanned := s.report != nil
	s.next.Dismissed = s.next.Dismissed && !s.news.reopens() && len(s.revealed) == 0
	settled := s.next.Failure == nil && s.next.Clean == nil && (scanned || s.edited)
	switch {
	case settled && s.allAccepted():
		return s.close(record.Accepted)
	case settled && s.next.Dismissed:
		return s.close(record.Dismissed)
	}
	reopenedByPerson := scanned && s.next.Closed != nil
	if !s.edited && !reopenedByPerson && !s.differs && !s.rejudges() && !s.calmed() {
		return s.act(Answer)
	}
	s.next.Closed = nil
	action := s.act(Update)
	if s.next.Snooze == nil && (s.news.needsComment() || s.news.SnoozeEnded || s.news.FailureFlaps) {
		action.Event = s.announce("changed")
	}
	return alarmed(action, s.newsRisk(action.RiskRose))
}

func openOrReopen(before situation) Action {
	s := before.takeDrift().endSnoozes()
	drifting := s.next.Clean == nil && len(s.next.Report.Items) > 0 && !s.allAccepted()
	closed := s.was.Record.Closed
	switch {
	case s.was.State() == record.Over && s.report != nil && s.next.Failure == nil && s.allAccepted(): // ignored while it was away
		return s.close(record.Accepted)
	case !drifting && !s.failsAlone():
		return stayClosed(before, s)
	case closed == nil, s.next.Clean != nil: // a failing scan is no part of the drift that was resolved
		return s.openNew()
	case before.edited || s.hasSnooze() || len(s.revealed) > 0 || s.lost || s.Now.Sub(closed.At) <= reopenWithin:
		return s.reopen()
	default:
		return s.openNew()
	}
}

func reopenOnNews(before situation) Action {
	s := before.takeDrift()
	switch {
	case s.news.reopens(), len(s.revealed) > 0:
		s.next.Dismissed = false
		return s.reopen()
	case s.failsAlone() && !failsAsBefore(s.was.Record, *s.report):
		s.next.Dismissed = len(s.next.Report.Items) > 0
		return s.reopen()
	default:
		return stayClosed(before, s)
	}
}

// stayClosed forgets quietly a finding that went away, so that its return is news.
// Otherwise a closed issue keeps what it was closed with.
func stayClosed(before, after situation) Action {
	state := before.was.State()
	remembers := state == record.ClosedByPerson || state == record.ClosedAsAccepted
	whole := after.report != nil && after.report.Status.Complete()
	learns := before.next.LacksReason() && !after.next.LacksReason() || after.rejudges()
	if remembers && (learns || after.lost || whole && (after.news.Gone || after.moved || before.next.Failure != nil)) {
		return after.act(Update)
	}
	return leave(before)
}

// rejudges reports whether the scan is the first with a higher Judgement, a new key or, for an open issue, a new layout.
// So is one that reads further folders, since pull requests are warned by those.
// Ticks carry over to such a scan more readily, so it has to be written, or they would to every later one too.
func (s situation) rejudges() bool {
	was := s.was.Record.Report
	next := s.next.Report
	isRedrawn := s.report != nil && s.was.Open && s.was.Record.Layout < record.Layout
	readsMore := len(drift.Without(s.next.Reads, s.was.Record.Reads)) > 0
	return len(was.Items) > 0 && (isRedrawn || readsMore || next.Judgement > was.Judgement || next.Key != "" && next.Key != was.Key)
}
