// Package bot brings one repository's issues up to date: read, decide, write.
//
// Its reads grow with pages of issues, and a sync that finds nothing new writes
// nothing. Each issue is read again right before it is written, so a tick made
// during the scan survives. Every write can be repeated or left undone without
// harm, so the run after a crash converges.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	gosync "sync"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/wording"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Bot works on one repository.
type Bot struct {
	Reader   forge.Reader
	Writer   forge.Writer
	Engines  wording.Engines
	Commands chatops.Set
	// Branch is the one that the operator has scanned. BranchPolicy reads its configuration from the forge.
	Branch       string
	BranchPolicy func(context.Context) (drift.Policy, error)
	// NamedBranch is the one in the operator's file, if that names any.
	NamedBranch string
	// CheckPatch is that of job.Site.
	CheckPatch func(ctx context.Context, commit string, adoption drift.Adoption) error
	// Announces, if set, reports whether this run has a channel that will hear of what was done.
	Announces func(Done) bool
	// Cache keeps what is known of pull requests.
	Cache forge.Cache
	// Budget is shared by all the repositories of a forge in one run.
	Budget *Budget
	// MostNew and MostRetired override the breaker's defaults.
	MostNew, MostRetired int
	Now                  func() time.Time
	Log                  *slog.Logger
}

// Done is an action that was carried out.
type Done struct {
	triage.Action
	URL, Title, Body string
	Comments         []markdown.Text
	// Reminder means that nothing has changed, and that the Alarm is about that.
	Reminder bool
	// WereMembers are the targets that a shared failure's issue had before.
	WereMembers []string
}

// Synced is what a sync did.
type Synced struct {
	Done []Done
	Told []Told
	// Deferred names the issues that the write budget left for the next run.
	Deferred []string
}

// A task decides about one identity's issues, from however they stand at that moment.
type task struct {
	id     record.Identity
	decide func(ctx context.Context, final bool) []triage.Action
	// expected is what it decided from the listing.
	expected []triage.Action
}

// sync is one pass over a repository.
type sync struct {
	*Bot
	writer   forge.Writer
	decider  triage.Decider
	site     render.Site
	document drift.Document
	reports  map[string]*drift.Report
	readable *drift.Report
	issues   *issueCache
	folders  drift.TargetFolders
	result   Synced
	// branches has, by target, the branch that its issue is about. The working copy may follow another.
	branches map[string]string
	// applies has, by issue, how its earlier applies stand, if that was read.
	applies map[int]*triage.Applies
	// refused has the access that the token lacks for work on pull requests.
	refused map[record.Work]prose.Text
	// isApply means that the run is that of `driftbot apply`, and not the bot's own.
	isApply bool

	// These cost requests or time, so each is worked out once, when it is first needed.
	pulls      func() ([]forge.PullRequest, error)
	unrelated  func() bool
	oldest     func() triage.Issue
	standings  map[commitBranch]standing
	changed    map[commitFolder]bool
	merges     merges
	pullMemory map[int]pullMemory
}

// mostFailures in a row mean that the forge is down, and that trying the rest would only add to its load.
const mostFailures = 5

// Site is what the repository's issues are written for.
func (b *Bot) Site() render.Site {
	info := b.Reader.Info()
	return render.Site{
		Name: info.Name, Engines: b.Engines, Attaches: info.Kind == forge.Gitea, Offers: chatops.Offers{Adopt: b.Commands.Offers("adopt")},
		Links: markdown.Links{FileURL: info.FileURL, CommitURL: info.CommitURL},
	}
}

func (b *Bot) begin(ctx context.Context, document drift.Document) (*sync, error) {
	if err := b.Reader.Info().Usable(); err != nil {
		return nil, err
	}
	s := b.newSync(ctx, document)
	err := s.issues.list(ctx)
	s.decider = s.decider.Knowing(s.issues.of(triage.DashboardID))
	return s, err
}

func (b *Bot) newSync(ctx context.Context, document drift.Document) *sync {
	s := &sync{
		Bot: b, writer: forge.Counted(b.Writer, b.Budget.spend), document: document, reports: map[string]*drift.Report{},
		decider: triage.Decider{Policy: *cmp.Or(document.Policy, &drift.Policy{}), Now: b.Now().UTC(), Engines: b.Engines},
		site:    b.Site(), branches: map[string]string{}, standings: map[commitBranch]standing{}, changed: map[commitFolder]bool{},
		applies: map[int]*triage.Applies{},
	}
	s.site.Offers.Apply = s.decider.Policy.OffersApply && b.Commands.Offers("apply")
	s.site.Sweep = &s.document
	s.pulls = gosync.OnceValues(func() ([]forge.PullRequest, error) { return s.listPullRequests(ctx) })
	s.unrelated = gosync.OnceValue(func() bool { return s.isUnrelated(ctx) })
	s.oldest = gosync.OnceValue(s.oldestIssue)
	s.decider = s.onBranch(cmp.Or(document.Origin.Branch, b.Branch))
	for i := range document.Reports {
		report := &document.Reports[i]
		if other := s.reports[report.Target]; other == nil || supersedes(*report, *other) {
			s.reports[report.Target] = report
		}
	}
	// A document with a list of targets shows that the configuration can be read, which closes any issue about that.
	if scope := document.Scope; scope != nil && scope.Targets != nil && scope.Under == "" && scope.Shard.Owns(drift.ConfigurationTarget) {
		s.readable = &drift.Report{Target: drift.ConfigurationTarget, Status: drift.Clean}
	}
	s.folders = s.targetFolders()
	s.issues = newIssueCache(s.Reader, s.decider.Labels()[0], b.Log)
	return s
}

// onBranch returns the decider for a scan of that branch.
func (s *sync) onBranch(branch string) triage.Decider {
	decider := s.decider
	decider.Branch = branch
	if branch == s.Reader.Info().DefaultBranch {
		decider.Branch = ""
	}
	return decider
}

// supersedes picks between two reports of one target: the later, or in doubt the one that closes nothing.
func supersedes(a, b drift.Report) bool {
	return cmp.Or(a.ScannedAt.Compare(b.ScannedAt), slices.Index(drift.Statuses, a.Status)-slices.Index(drift.Statuses, b.Status)) > 0
}

// Sync answers waiting commands and brings the issues in line with the document.
// One issue's failure stops no other; the error then names each, and the result still holds what was done.
func (b *Bot) Sync(ctx context.Context, document drift.Document) (Synced, error) {
	s, err := b.begin(ctx, document)
	if err != nil {
		return Synced{}, err
	}
	defer s.rememberPulls()
	inbox, inboxErr := s.readInbox(ctx)
	if !isFatal(ctx, inboxErr) {
		inboxErr = errors.Join(inboxErr, s.noteApplies(ctx, inbox))
	}
	if isFatal(ctx, inboxErr) {
		return Synced{}, inboxErr
	}
	tasks := s.planCurrent(ctx, inbox.requests)
	if err := s.checkBreaker(tasks); err != nil {
		return Synced{}, errors.Join(inboxErr, err)
	}
	if s.takeTurns(ctx, inbox.requests) {
		tasks = s.plan(ctx, inbox.requests)
	}

	problems := []error{inboxErr, s.announceApplied(ctx)}
	inARow := 0
	for _, t := range tasks {
		err := s.carryOut(ctx, t)
		if err == nil {
			inARow = 0
			continue
		}
		inARow++
		problems = append(problems, fmt.Errorf("%s: %w", describe(t.id), err))
		if isFatal(ctx, err) || inARow == mostFailures {
			return s.result, errors.Join(problems...)
		}
	}
	// The pull requests go by the issues as they are now, and the dashboard says what those were refused.
	if problems = append(problems, s.warnPulls(ctx)); isFatal(ctx, pie.Last(problems)) {
		return s.result, errors.Join(problems...)
	}
	if err := s.carryOut(ctx, s.dashboardTask(inbox.requests[triage.DashboardID])); err != nil {
		problems = append(problems, fmt.Errorf("%s: %w", describe(triage.DashboardID), err))
	}
	if isFatal(ctx, pie.Last(problems)) {
		return s.result, errors.Join(problems...)
	}
	problems = append(problems, s.remind(ctx, inbox.recent), s.finishInbox(ctx, inbox), s.reportUnfinished(ctx, inbox.recent))
	return s.result, errors.Join(problems...)
}

// SyncIssue brings one issue in line with its target's report, whoever wrote that issue. It answers no command, and touches no other.
func (b *Bot) SyncIssue(ctx context.Context, issue forge.Issue, document drift.Document, applied bool) (Synced, error) {
	s := b.newSync(ctx, document)
	s.isApply = true
	s.issues.put(issue, false)
	id := s.issues.byNumber[issue.Number].page.Record.Identity
	s.decider.Policy.Labels = configuredLabels(s.issues.byNumber[issue.Number].page.Record) // the operator's file may not be at hand
	unread := s.readApplies(ctx, s.issues.byNumber[issue.Number])
	err := s.carryOut(ctx, s.targetTask(triage.Target{Name: id.Key, Report: s.reports[id.Key], Applied: applied}))
	return s.result, errors.Join(unread, err)
}

func configuredLabels(r record.Record) []string {
	return slices.DeleteFunc(slices.Clone(r.Labels), func(label string) bool {
		return strings.HasPrefix(label, triage.RiskLabel) || label == triage.FailureLabel
	})
}

func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, forge.ErrUnauthorized) || errors.Is(err, forge.ErrRateLimited))
}

func describe(id record.Identity) string {
	switch id.Kind {
	case record.Target:
		return id.Key
	case record.Failures:
		return "failing scans"
	default:
		return string(id.Kind)
	}
}

// Subject names what the action's issue is about.
func (d Done) Subject() string { return describe(d.Record.Identity) }
