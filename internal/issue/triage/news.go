package triage

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// This file takes in a scan that was not clean, and works out what is news.

// takeDrift absorbs the scan, and withdraws every decision from what its author did not see.
func (s situation) takeDrift() situation {
	if s.report == nil {
		return s
	}
	report := keepingCauses(*s.report, s.next)
	shown := s.next
	rejudged := s.next.Rejudge(report, s.approved)
	known := rejudged.Record
	s.approved = rejudged.Approved
	s.revealed = rejudged.Revealed
	s.next = absorb(known, report)
	s.differs = s.next.Digest != known.Digest || uncheckedDigest(s.next.Report.Items, known) != uncheckedDigest(known.Report.Items, known)
	if s.next.FirstSeen.IsZero() {
		s.next.FirstSeen = report.ScannedAt
		s.next.FirstCommit = report.Commit
	}
	s.next.PullRequests = s.target.PullRequests
	s.next.PullRequestsUnknown = s.target.PullRequests == nil
	s = s.track(known)
	s = s.noteFailure(known)
	if s.next.Clean != nil {
		return s
	}
	s = s.noteUndone(known, s.next.Report.Items)

	// A review is good for one apply. Whoever has changed it again since then may have had a reason.
	if known.Clean != nil && known.LeftBy != 0 && s.approved.HasApplied() {
		s.approved = record.Approvals{}
		s.next.Acks = nil
	}
	findings := known.KeepingBoxes(s.next.Report.Items)
	s.differs = s.differs || s.hidesNews(known, findings)
	wasReviewed := s.approved
	var compared record.Comparison
	if s.differs {
		compared = known.Compare(findings)
		s.unseen = append(known.Unlisted(findings), s.revealed...)
	}
	if s.next.LeftOut.Digest == "" { // otherwise the findings are the known ones, and so are the approvals
		s.approved = s.approved.After(known, findings, compared)
		if !s.approved.AnyReview(findings) && !compared.SawAll() {
			s.next.Acks = nil
		}
	}
	s.next.Report.Items = findings
	s.next = s.next.ReviewedAs(shown, s.approved)
	s.next.ChangedAgain = known.LostToHiddenValues(wasReviewed, compared)
	if known.Clean != nil {
		s.approved.ForgetApplying()
	}
	if known.Clean != nil && s.was.Record.Closed != nil {
		s.approved.ForgetDestroying(findings)
	}
	s.next.Holds = s.holdsAfter(known, compared)
	s = s.noteLapsed(known)
	if s.was.Damaged && s.was.Open {
		return s.noteUnmentioned(findings)
	}
	return s.noteNews(known, compared)
}

// hidesNews reports whether a scan has to be written because a hidden value has changed, though all that is shown is the same.
func (s situation) hidesNews(known record.Record, findings []drift.Item) bool {
	if s.report.Key == "" {
		return false
	}
	other := known.HidingOtherValues(findings)
	// One scan cannot tell a new value from one that differs at every run. That matters only once there is a decision.
	isDecided := func(item drift.Item) bool {
		isHeld := slices.ContainsFunc(known.Holds, func(hold record.Hold) bool { return hold.IsAbout(item) })
		return isHeld || known.Snooze != nil || !s.was.Open || known.IsReviewed(s.approved, item)
	}
	return len(other) > 0 && s.report.ScannedTwice || slices.ContainsFunc(other, isDecided)
}

// noteUnmentioned is for an issue whose record is lost, which makes everything look new.
func (s situation) noteUnmentioned(findings []drift.Item) situation {
	s.news.Fresh = pie.FilterNot(findings, s.was.Mentions)
	s.unseen = s.news.Fresh
	s.approved.ForgetLost(s.next, s.news.Fresh)
	return s
}

func (s situation) noteNews(known record.Record, compared record.Comparison) situation {
	s.news.Gone = compared.Gone
	active := func(items []drift.Item) []drift.Item {
		return pie.Filter(items, func(item drift.Item) bool { return !item.Unchecked && !s.next.IsHeld(item) })
	}
	arrived := compared.Fresh
	if known.Clean != nil { // all that is there has come back
		arrived = s.next.Report.Items
		if len(compared.Fresh) == len(arrived) { // other drift, and no return
			delete(s.next.Flaps, record.AnyDrift)
		}
	} else {
		s.news.Unnamed = compared.Unnamed
		s.news.Riskier = active(compared.Riskier)
		s.news.Changed = active(compared.Changed)
		s.news.Spread = s.withoutFlaps(active(compared.Spread), known, compared)
	}
	s.news.Fresh = s.withoutFlaps(active(arrived), known, compared)
	s.news.Woken = woken(known, s.next, slices.Concat(s.news.Fresh, s.news.Spread, s.news.Riskier))
	return s
}

// withoutFlaps takes out what only comes back: that is said to flap, once, or is covered by the snooze that it left under.
func (s *situation) withoutFlaps(arrived []drift.Item, known record.Record, compared record.Comparison) []drift.Item {
	var news []drift.Item
	for _, item := range arrived {
		flap := s.flapOf(item, known, compared)
		same := flap.Change == record.FlapChange(item) && !flap.Keyed.Contradicts(item.Keyed)
		switch {
		case item.Risk.Rank() > flap.Risk.Rank():
			news = append(news, item)
		case flap.Snoozed && same && s.isSnoozed():
		case flap.Returns < record.FlapsFrom:
			news = append(news, item)
		case flap.Returns == record.FlapsFrom:
			s.news.Flapping = append(s.news.Flapping, item)
		case !same:
			s.news.Changed = append(s.news.Changed, item)
		}
	}
	return news
}

// flapOf returns the past of the item on the host where it has come back least often.
func (s situation) flapOf(item drift.Item, known record.Record, compared record.Comparison) record.Flap {
	var least record.Flap
	for at, host := range item.Places() {
		flap := s.next.Flaps[record.FlapKey(item.ID(), host)]
		if at == 0 || flap.Returns < least.Returns || flap.Returns == least.Returns && !flap.Snoozed {
			least = flap
		}
	}
	// What went and came back with all the rest shares its past. There may be too many to track each.
	all := s.next.Flaps[record.AnyDrift]
	if known.Clean == nil || !compared.Saw(item) || all.Returns < least.Returns || slices.ContainsFunc(compared.Riskier, item.SameChange) {
		return least
	}
	all.Change = record.FlapChange(item)
	all.Keyed = item.Keyed
	all.Risk = item.Risk
	return all
}

func (s situation) noteFailure(known record.Record) situation {
	if known.Failure != nil || !s.failsAlone() {
		return s
	}
	flap := s.next.Flaps[record.AnyFailure]
	s.news.StartsFailing = flap.Returns <= record.FlapsFrom
	s.news.FailureFlaps = flap.Returns == record.FlapsFrom
	return s
}
