package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/pulls"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file warns the open pull requests of what their applies would undo. It reads the names of their files, and none of their code.

const warningKey = "warning"

// Told is what was written to a pull request.
type Told struct {
	forge.PullRequest
	Comment markdown.Text
	Status  forge.Status
}

// A round is one pass over the open pull requests.
type round struct {
	*sync
	targets []pulls.Target
	// wasSwept means that a target with no issue is known to have had no drift, and hasDashboard that a later run will know that too.
	wasSwept, hasDashboard bool
}

// warnPulls is the first shard's job, since it goes by all the issues.
func (s *sync) warnPulls(ctx context.Context) error {
	policy := s.decider.Policy
	scope := cmp.Or(s.document.Scope, &drift.Scope{})
	dashboard, _ := triage.Current(s.issues.of(triage.DashboardID))
	s.refused = dashboard.Record.Refused
	if scope.Shard.Index != 0 || s.document.Error != "" {
		return nil
	}
	if s.isSweep() { // only a sweep tries again
		s.refused = nil
	}
	if policy.NoPullComments && !policy.PullStatus {
		return nil
	}
	if scope.Shard.Count > 1 {
		if err := s.issues.list(ctx); err != nil {
			return err
		}
	}
	r := s.newRound(dashboard, scope)
	if len(r.targets)+len(s.issues.current()) == 0 && !policy.PullStatus { // no pull request can have been warned
		return nil
	}
	open, err := s.pulls()
	if s.noteRefusal(record.ReadingPulls, err) || !isFatal(ctx, err) {
		err = nil // the log has it
	}
	problems := []error{err}
	for _, pull := range open {
		err := r.tell(ctx, pull)
		if err != nil && !errors.Is(err, forge.ErrChanged) { // the next run sees its new files
			problems = append(problems, fmt.Errorf("pull request #%d: %w", pull.Number, err))
		}
		if isFatal(ctx, err) || len(problems) > mostFailures {
			break
		}
	}
	return errors.Join(problems...)
}

func (s *sync) newRound(dashboard triage.Issue, scope *drift.Scope) round {
	const longestUnswept = 8 * 24 * time.Hour // a weekly sweep is enough
	document := s.document
	document.Reports = s.reportsInForce()
	r := round{sync: s, hasDashboard: !s.decider.Policy.NoDashboard && (dashboard.Open || dashboard.Number == 0)}
	if !r.hasDashboard {
		dashboard = triage.Issue{}
	}
	overview := s.decider.Overview(dashboard.Record, document)
	known := pulls.Known{
		Issues: s.issues.current(), Remarks: overview.Remarks, Unchecked: scope.Unchecked, Engines: s.Engines,
		DefaultBranch: s.Reader.Info().DefaultBranch, Branch: cmp.Or(s.document.Origin.Branch, s.Branch),
	}
	if !r.hasDashboard { // the next run would not know these, and would take its warning back
		maps.DeleteFunc(known.Remarks, func(_ string, remark record.Remark) bool { return !remark.Skipped })
	}
	r.targets = known.Targets()
	r.wasSwept = s.decider.Now.Sub(overview.Sweep.UnfilteredAt) < longestUnswept
	return r
}

func (r round) tell(ctx context.Context, pull forge.PullRequest) error {
	if r.Budget.Spent() {
		r.result.Deferred = append(r.result.Deferred, fmt.Sprintf("pull request #%d", pull.Number))
		return nil
	}
	touched, err := r.touchedBy(ctx, pull)
	if err != nil {
		return err
	}
	told := Told{PullRequest: pull}
	// The status goes first, since it is what stops a merge.
	statusErr := r.setStatus(ctx, &told, touched)
	commentErr := r.warn(ctx, &told, pie.Filter(touched, func(target pulls.Target) bool { return target.Count() > 0 }))
	if told.Comment != "" || told.Status.State != "" {
		r.result.Told = append(r.result.Told, told)
	}
	if r.noteRefusal(record.SettingStatuses, statusErr) {
		statusErr = nil
	}
	if r.noteRefusal(record.WarningPulls, commentErr) {
		commentErr = nil
	}
	return errors.Join(statusErr, commentErr)
}

func (r round) touchedBy(ctx context.Context, listed forge.PullRequest) ([]pulls.Target, error) {
	if len(r.targets) == 0 {
		return nil, nil
	}
	files, err := r.filesOf(ctx, listed)
	pull := pulls.Pull{Base: listed.Base, Files: files}
	if strings.EqualFold(listed.Author, r.Reader.Login()) {
		pull.Adopts = page.KeyOf(listed.Body)
	}
	return pull.Touched(r.targets, r.folders), err
}

func (r round) warn(ctx context.Context, told *Told, atStake []pulls.Target) error {
	const tick = 2 * time.Second // a comment in the same second would not move a pull request's time
	known := r.pullMemory[told.Number]
	isUnwarned := known.UnwarnedAt.Equal(told.UpdatedAt)
	if r.decider.Policy.NoPullComments || r.refused[record.WarningPulls] != "" || len(atStake) == 0 && isUnwarned {
		return nil
	}
	comment := PullComment{Pull: told.Number, Key: warningKey, Text: render.PullWarning(r.site, atStake), OnlyEdits: len(atStake) == 0}
	exists, wrote, err := comment.Keep(ctx, r.Reader, r.writer)
	if wrote {
		told.Comment = comment.Text
	}
	if err == nil && !exists && time.Since(told.UpdatedAt) > tick {
		known.UnwarnedAt = told.UpdatedAt
		r.pullMemory[told.Number] = known
	}
	return err
}

func (r round) setStatus(ctx context.Context, told *Told, touched []pulls.Target) error {
	isScanned := told.Base == cmp.Or(r.document.Origin.Branch, r.Branch) || len(touched) > 0
	if !r.decider.Policy.PullStatus || r.refused[record.SettingStatuses] != "" || !isScanned {
		return nil
	}
	status, issue := pulls.StatusOf(touched, r.wasSwept)
	wanted := forge.Status{Name: pulls.StatusName, State: forge.StatusState(status.State), Description: status.Description}
	if e := r.issues.byNumber[issue]; e != nil {
		wanted.URL = e.URL
	}
	has, err := r.Reader.Status(ctx, told.Head, wanted.Name)
	knowsLess := !r.hasDashboard && !r.isSweep() && has.State != "" && status == pulls.Unswept
	if err != nil || has == wanted || knowsLess {
		return err
	}
	if err := r.writer.SetStatus(ctx, told.Head, wanted); err != nil {
		return err
	}
	told.Status = wanted
	return nil
}

// noteRefusal reports whether the error is for want of a permission, which the dashboard then names.
func (s *sync) noteRefusal(work record.Work, err error) bool {
	refusal, isRefusal := errors.AsType[*forge.Refusal](err)
	if isRefusal {
		s.Log.Warn("the token lacks a permission", "error", err)
		s.refused = maps.Collect(maps.All(s.refused))
		s.refused[work] = prose.Text(refusal.Needs)
	}
	return isRefusal
}

// OwesPulls reports whether a sync between sweeps would write to a pull request. It writes nothing itself.
func (b *Bot) OwesPulls(ctx context.Context) (bool, error) {
	if open, _ := b.Reader.PullRequests(ctx, 1); len(open) == 0 { // a sweep says why they cannot be listed
		return false, nil
	}
	policy, err := b.BranchPolicy(ctx)
	if err != nil { // a sweep reports that too
		return false, nil
	}
	trial := *b
	trial.Writer = forge.DryRun(b.Reader)
	trial.Budget = &Budget{Writes: 1}
	s, err := trial.begin(ctx, drift.Document{Policy: &policy, Scope: &drift.Scope{OnRequest: true}})
	if err != nil {
		return false, err
	}
	defer s.rememberPulls()
	err = s.warnPulls(ctx)
	return len(s.result.Told) > 0, err
}
