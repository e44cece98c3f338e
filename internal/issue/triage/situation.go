package triage

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/stakes"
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
	// differs means that the scan found something else than the record has, and moved that something went or came back.
	differs, moved bool
	// unseen are the findings that the issue does not list yet.
	unseen []drift.Item
	// revealed are those among them that only an upgrade has brought to light. They get no comment.
	revealed []drift.Item
	// lost means that a protective or held change has gone, and undone has those that are to be announced.
	lost   bool
	undone *Undone
}

// takeClean absorbs a scan that found nothing. The findings stay, as history.
func (s situation) takeClean() situation {
	report := *s.report
	known := s.next
	if s.next.Clean == nil || report.Healthy() {
		s.next.Clean = &record.Moment{At: report.ScannedAt, Commit: report.Commit}
	}
	s.next.Failure = nil
	s.next.Dismissed = false
	s.next.Closed = nil
	s.next.Digest = digest(report)
	s.next.Report.Health = report.Health
	s.next.Report.Ignored = report.Ignored
	s.next.Report.ScannedAt = report.ScannedAt
	s.next.Report.CommittedAt = report.CommittedAt
	if s.next.Report.Target == "" { // the marker was damaged
		s.next.Report = report
	}
	s.differs = s.next.Digest != known.Digest || known.Clean == nil
	s = s.track(known).noteUndone(known, nil)
	s.next.Holds = s.holdsAfter(known, record.Comparison{})
	s.next.Lapsed = nil
	return s
}

// track notes what has gone or come back since the known record.
func (s situation) track(known record.Record) situation {
	s.next, s.moved = s.next.Tracking(known, s.report.ScannedAt)
	s.next = s.next.WithoutIgnoredFlaps(*s.report, known)
	return s
}

// calmed reports whether the issue says that its drift flaps, and that is no longer so.
func (s situation) calmed() bool { return s.was.Record.Flaps.Any() && !s.next.Flaps.Any() }

// failsAlone reports whether the scan failed, and no shared issue speaks for it.
func (s situation) failsAlone() bool {
	return s.report != nil && s.next.Failure != nil && !s.target.SharesFailure
}

func (s situation) reopen() Action {
	s = s.endSnoozes()
	s.next.Closed = nil
	s.news.Returned = true
	// Drift that is back under a snooze opens the issue, which is no longer fixed, and tells nobody.
	if s.report != nil && s.next.Failure == nil && !s.news.needsComment() && !s.news.SnoozeEnded && s.hasSnooze() {
		return s.act(Reopen)
	}
	action := alarmed(s.act(Reopen), s.risk())
	if len(s.revealed) == 0 || s.news.IsNews() {
		action.Event = s.announce("returned")
	}
	return action
}

func (s situation) openNew() Action {
	s.next.Closed = nil
	s.next.Snooze = nil
	if why := s.reasonToWait(); why != "" {
		action := s.act(Wait)
		action.Why = why
		return action
	}
	earlier := s.next
	if s.next.Clean != nil {
		s.next = Preview(*s.report)
	}
	s.next.Previous = s.was.Number
	s.next.FirstSeen = s.next.Report.ScannedAt
	s.next.FirstCommit = s.next.Report.Commit
	s.next.Acks = nil
	s.next.UnsettledUpTo = 0
	s.next.Begun = 0
	s.next = s.next.TakingBlockOf(earlier)
	s.next.Left = earlier.Left
	s.next.LeftAt = earlier.LeftAt
	s.next.LeftBy = earlier.LeftBy
	s.next.Made = earlier.Made
	s.next.Attachment = 0
	s.next.TickedAt = ""
	s.next.Doubt = ""
	s.next.ChangedAgain = nil
	s.next.Later = nil
	s.next.Lapsed = nil
	s.next.Flaps = nil
	s.next.Announced = ""
	s.approved = record.Approvals{}
	action := alarmed(s.act(Open), s.risk())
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
	case s.isAtStake(): // pull requests are warned of only what an issue has
	case s.Policy.WaitForPullRequests && len(s.target.PullRequests) > 0:
		return fmt.Sprintf("pull request #%d touches it", s.target.PullRequests[0].Number)
	case grace > 0 && len(report.Commits) > 0 && s.Now.Sub(report.Commits[0].At) < grace && !fromOutside:
		return "its code changed less than " + grace.String() + " ago"
	}
	return ""
}

// isAtStake reports whether a pull request has to hear of the findings before it is merged.
func (s situation) isAtStake() bool {
	const keepsState = true // which errs on the side of an issue
	return s.Policy.PullStatus && len(stakes.Of(s.next, nil, keepsState)) > 0
}

func (s situation) close(outcome record.Outcome) Action {
	s.next.Closed = &record.Closure{Outcome: outcome, At: s.Now}
	s.next.Dismissed = false
	action := s.act(Close)
	// The revision stays, so however often a close has to be repeated, that is explained only once.
	action.Record.Revision = s.was.Record.Revision
	if outcome == record.Resolved {
		action.Record.Announced = ""
	}
	if outcome == record.Resolved && len(s.next.Undone.Standing()) == 0 {
		action.Alarm = s.next.Announced
	}
	isExplained := outcome == record.Dismissed || outcome == record.Resolved && s.undone != nil
	if !s.was.Open { // it was closed already, and only its record changes
		action.Verb = Update
	} else if !isExplained {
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
	action := Action{Verb: verb, Number: s.was.Number, Record: s.next, Approved: s.approved, Unseen: record.Unseen{Findings: s.unseen}}
	if !action.Writes() {
		return action
	}
	action.Record.Revision++
	action.Undone = s.undone
	was := s.was.Record.Report
	next := s.next.Report
	action.Unseen.Code = (was.Commit != next.Commit || was.Modules != next.Modules) && s.next.NeedsApplying()
	if s.report != nil && s.report.Path != "" {
		action.Record.Branch = s.Branch
		action.Record.BranchUnknown = false
	}
	action.RiskRose = s.was.Open && s.news.isWorse() && s.next.Risk().Rank() > s.was.Record.Risk().Rank()
	action.News = s.newsItems()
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

// risk is what a notification says of the whole issue. A scan that fails could hide anything.
func (s situation) risk() drift.Risk {
	if s.next.Failure != nil {
		return drift.MaxRisk(s.next.Risk(), drift.High)
	}
	return cmp.Or(s.next.Risk(), drift.Low)
}

// newsItems lists each finding that is news once, in the report's order.
func (s situation) newsItems() []drift.Item {
	isNews := map[string]bool{}
	for _, item := range slices.Concat(s.news.Fresh, s.news.Spread, s.news.Riskier, s.news.Flapping, s.revealed) {
		isNews[item.Fingerprint()] = true
	}
	if len(isNews) == 0 {
		return nil
	}
	return pie.Filter(s.next.Active(), func(item drift.Item) bool { return isNews[item.Fingerprint()] })
}

// newsRisk is the risk at which an open issue's news is worth a notification, or "".
func (s situation) newsRisk(rose bool) drift.Risk {
	risk := drift.HighestRisk(slices.Concat(s.news.Fresh, s.news.Spread, s.news.Riskier, s.news.Flapping, s.revealed))
	if s.news.Unnamed > 0 {
		risk = drift.MaxRisk(risk, s.was.Record.LeftOut.Risk)
	}
	switch {
	case s.news.StartsFailing, rose:
		return s.risk()
	case risk.Rank() >= drift.High.Rank():
		return risk
	}
	return ""
}

func alarmed(action Action, risk drift.Risk) Action {
	action.Alarm = risk
	action.Record.Announced = drift.MaxRisk(action.Record.Announced, risk)
	return action
}

func (s situation) announce(kind string) *Event {
	event := s.news
	event.Key = drift.Hash(fmt.Sprint(s.was.Record.Revision), kind, s.next.Digest)
	return &event
}
