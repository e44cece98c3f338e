package triage

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/record"
)

// A situation is one target's issue on its way to an action. Each step returns a new one.
type situation struct {
	Decider
	target Target
	// was is the issue as it stands, and report the scan to act on, if there is one.
	was    Issue
	report *drift.Report

	next     record.Record
	approved record.Approvals
	news     Event
	// edited means that next differs for another reason than the scan: a command, a duplicate or the time.
	edited bool
}

// takeDrift absorbs a scan that was not clean, and notes what is news.
func (s situation) takeDrift() situation {
	if s.report == nil {
		return s
	}
	report := *s.report
	known := s.next
	s.approved = maps.Clone(s.approved)
	if known.Clean != nil {
		known = record.Record{}
		if report.HasFindings() {
			s.approved.ForgetApplying()
		}
	}
	absorb(&s.next, report)
	if s.next.FirstSeen.IsZero() {
		s.next.FirstSeen = report.ScannedAt
		s.next.FirstCommit = report.Commit
	}
	s.next.PullRequests = s.target.PullRequests
	s.next.PullRequestsUnknown = s.target.PullRequests == nil

	findings := report.Findings()
	compared := known.Compare(findings)
	s.news.Gone = compared.Gone
	if !s.was.Damaged || !s.was.Open { // a lost record makes everything look new
		held := func(item drift.Item) bool { return s.next.HoldOn(item) != nil }
		s.news.Fresh = slices.DeleteFunc(compared.Fresh, held)
		s.news.Riskier = slices.DeleteFunc(compared.Riskier, held)
	}
	if s.approved[known.LeftOut.Digest] && !compared.Different {
		s.approved.Review(findings)
	}
	return s.endOutgrownHolds(findings)
}

func (s situation) endOutgrownHolds(findings []drift.Item) situation {
	var kept []record.Hold
	for _, hold := range s.next.Holds {
		at := slices.IndexFunc(findings, func(item drift.Item) bool { return item.Address == hold.Address && item.ID() == hold.ID })
		switch {
		case at < 0 && hold.IsIgnore() && s.report.Status.Complete(): // it ends with its item: a hidden value could come back as anything
		case at < 0, slices.ContainsFunc(findings, hold.Covers):
			kept = append(kept, hold)
		case findings[at].Risk.Rank() <= hold.Risk.Rank(): // a riskier one is announced as that
			s.news.Woken = append(s.news.Woken, findings[at])
		}
	}
	s.next.Holds = kept
	return s
}

// takeClean absorbs a scan that found nothing. The findings stay, as history.
func (s situation) takeClean() situation {
	report := *s.report
	if s.next.Clean == nil || report.Healthy() {
		s.next.Clean = &record.Moment{At: report.ScannedAt, Commit: report.Commit}
	}
	s.next.Failure = nil
	s.next.Dismissed = false
	s.next.Closed = nil
	s.next.Digest = digest(report)
	s.next.Report.Health = report.Health
	s.next.Report.ScannedAt = report.ScannedAt
	s.next.Report.CommittedAt = report.CommittedAt
	if s.next.Report.Target == "" { // the marker was damaged
		s.next.Report = report
	}
	s.next.Holds = slices.DeleteFunc(slices.Clone(s.next.Holds), record.Hold.IsIgnore)
	return s
}

// endSnoozes lifts those whose time has come, and the whole issue's when there is news.
func (s situation) endSnoozes() situation {
	var kept []record.Hold
	for _, hold := range s.next.Holds {
		if hold.IsIgnore() || s.Now.Before(hold.Until) {
			kept = append(kept, hold)
			continue
		}
		s.edited = true
		if at := slices.IndexFunc(s.next.Report.Items, hold.Covers); at >= 0 && s.next.Clean == nil {
			s.news.Woken = append(s.news.Woken, s.next.Report.Items[at])
		}
	}
	s.next.Holds = kept
	if snooze := s.next.Snooze; snooze != nil && (s.news.isWorse() || !s.Now.Before(snooze.Until)) {
		s.next.Snooze = nil
		s.news.SnoozeEnded = true
		s.edited = true
	}
	return s
}

// allAccepted reports whether there are findings, and every one is ignored.
func (s situation) allAccepted() bool {
	held := s.next.Held()
	return len(held) > 0 && s.next.Total() == 0 && !slices.ContainsFunc(held, func(h record.Hold) bool { return !h.IsIgnore() })
}

// failsAlone reports whether the scan failed, and no shared issue speaks for it.
func (s situation) failsAlone() bool {
	return s.report != nil && s.next.Failure != nil && !s.target.SharesFailure
}

func (s situation) reopen() Action {
	s = s.endSnoozes()
	s.next.Closed = nil
	s.next.Snooze = nil
	s.news.Returned = true
	action := s.act(Reopen)
	action.Event = s.announce("returned")
	return action
}

func (s situation) openNew() Action {
	s = s.endSnoozes()
	s.next.Closed = nil
	s.next.Snooze = nil
	if why := s.reasonToWait(); why != "" {
		action := s.act(Wait)
		action.Why = why
		return action
	}
	if s.next.Clean != nil {
		s.next = Preview(*s.report)
	}
	s.next.Previous = s.was.Number
	s.next.FirstSeen = s.next.Report.ScannedAt
	s.next.FirstCommit = s.next.Report.Commit
	s.next.Acks = nil
	s.approved = record.Approvals{}
	action := s.act(Open)
	action.Number = 0
	action.Assignees = s.Policy.Assignees
	if len(action.Assignees) == 0 {
		action.Assignees = s.next.Report.Owners
	}
	return action
}

// reasonToWait holds back a new issue about work that is evidently under way.
func (s situation) reasonToWait() string {
	report := s.next.Report
	grace := time.Duration(s.Policy.GraceSeconds) * time.Second
	fromOutside := slices.ContainsFunc(report.Items, func(item drift.Item) bool { return item.Cause.FromOutside() })
	switch {
	case s.next.Failure != nil, fromOutside && s.next.Risk().Rank() >= drift.High.Rank():
	case s.Policy.WaitForPullRequests && len(s.target.PullRequests) > 0:
		return fmt.Sprintf("pull request #%d touches it", s.target.PullRequests[0].Number)
	case grace > 0 && len(report.Commits) > 0 && s.Now.Sub(report.Commits[0].At) < grace && !fromOutside:
		return "its code changed less than " + grace.String() + " ago"
	}
	return ""
}

func (s situation) close(outcome record.Outcome) Action {
	s.next.Closed = &record.Closure{Outcome: outcome, At: s.Now}
	s.next.Dismissed = false
	action := s.act(Close)
	// The revision stays, so however often a close has to be repeated, that is explained only once.
	action.Record.Revision = s.was.Record.Revision
	if !s.was.Open { // it was closed already, and only its record changes
		action.Verb = Update
	} else if outcome != record.Dismissed {
		action.Event = &Event{Key: drift.Hash(fmt.Sprint(action.Record.Revision, s.was.Record.Closed != nil), string(outcome))}
	}
	return action
}

func (s situation) updateIf(changed bool) Action {
	if changed {
		return s.act(Update)
	}
	return s.act(Answer)
}

func (s situation) act(verb Verb) Action {
	action := Action{Verb: verb, Number: s.was.Number, Record: s.next, Approved: s.approved}
	if !action.Writes() {
		return action
	}
	action.Record.Revision++
	action.RiskRose = s.was.Open && s.news.isWorse() && s.next.Risk().Rank() > s.was.Record.Risk().Rank()
	labels := s.Labels()
	if risk := s.next.Risk(); risk != "" {
		labels = append(labels, RiskLabel+string(risk))
	}
	if s.next.Failure != nil {
		labels = append(labels, FailureLabel)
	}
	action.relabel(labels)
	return action
}

func (s situation) announce(kind string) *Event {
	event := s.news
	event.Key = drift.Hash(fmt.Sprint(s.was.Record.Revision), kind, s.next.Digest)
	return &event
}
