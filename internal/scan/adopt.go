package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/patch"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// This file makes the patch that adopts a target's drift. It leaves the working copy as it is.

// Adopt makes and proves the patch for the findings that the addresses or names fit, or with none for all that can be adopted.
func (p *Project) Adopt(ctx context.Context, options Options, name string, addresses []string) (drift.Adoption, error) {
	if drift.IsInventory(name) {
		return drift.Adoption{}, errors.New("these resources are in no stack; copy the import block from the issue into the one that should have them")
	}
	r, target, err := p.single(ctx, options, name)
	if err != nil {
		return drift.Adoption{}, err
	}
	defer r.end()
	definition := p.engines.Of(target.Engine)
	if definition.Adopt == nil {
		return drift.Adoption{}, fmt.Errorf("driftbot cannot edit the code of %s; change it by hand", definition.Title())
	}
	a := &adoption{run: r, target: target, result: drift.Adoption{Target: name, Path: target.Path, Commit: r.head.SHA}}
	a.before = a.settleAlone(ctx, a.scan(ctx, target, func(ctx context.Context, target engine.Target) (evidence assess.Evidence, err error) {
		a.adopter, err = definition.Adopt(ctx, target)
		return a.adopter, err
	}))
	if !a.before.Status.Complete() {
		return a.result, cmp.Or(ctx.Err(), fmt.Errorf("nothing can be adopted from a scan that is not complete: %s", a.before.Error))
	}

	matches, err := resolve(addresses, a.before.Findings())
	if err != nil {
		return a.result, err
	}
	a.result.Asked = p.asked(a.before, matches)
	var proposals []engine.Proposal
	proposals, a.result.Left = a.adopter.Propose(a.result.Asked, r.othersThan(target))
	a.accept(ctx, proposals)
	if ctx.Err() != nil {
		return a.result, context.Cause(ctx)
	}
	return a.result, patch.CheckSize(a.result.Files)
}

// resolve refuses an ambiguous name.
func resolve(addresses []string, findings []drift.Item) ([]drift.Match, error) {
	matches := drift.Resolve(addresses, findings)
	for _, match := range matches {
		if match.IsAmbiguous() {
			return nil, fmt.Errorf("%s fits %s; give the address of each one that you mean", match.Phrase, prose.Plain(match.Choices()))
		}
	}
	return matches, nil
}

// asked lists the findings that the matches fit, or with none those of a kind that can be adopted.
func (p *Project) asked(report drift.Report, matches []drift.Match) []drift.Item {
	if len(matches) > 0 {
		return drift.Matched(matches, report.Findings())
	}
	adopts := p.engines.Wording().Of(report).Adopts
	return pie.Filter(report.Findings(), func(item drift.Item) bool { return adopts != nil && adopts(item) })
}

// ToAdopt names the selected targets that have something to adopt, with those findings, and fails for those whose scans do.
// A lone target is not scanned for that, so its findings are not among them.
func (p *Project) ToAdopt(ctx context.Context, options Options, addresses []string) (names []string, asked []drift.Item, err error) {
	scope := p.Scope(options.Share)
	names = slices.DeleteFunc(scope.Targets, func(name string) bool { return !scope.Selects(name) })
	if len(names) == 1 && len(p.Unlisted) == 0 {
		return names, nil, nil
	}
	options.NoInventory = true // what is in no code is of no target
	document, err := p.Scan(ctx, options)
	names = nil
	problems := []error{err}
	var findings []drift.Item
	for _, report := range document.Reports {
		findings = append(findings, report.Findings()...)
	}
	matches, err := resolve(addresses, findings)
	if err != nil {
		return nil, nil, err
	}
	for _, report := range document.Reports {
		own := p.asked(report, matches)
		if !report.Status.Complete() {
			problems = append(problems, fmt.Errorf("%s cannot be scanned, so nothing of it is adopted: %s", report.Target, report.Error))
		} else if len(own) > 0 {
			names = append(names, report.Target)
			asked = append(asked, own...)
		}
	}
	return names, asked, errors.Join(problems...)
}

// othersThan lists the other targets of the same engine, each with its environment.
func (r *run) othersThan(own engine.Target) []engine.Target {
	p := r.project
	all := slices.Concat(r.found.targets, p.Unlisted)
	if p.under != p.base { // a target elsewhere can read this one's files too
		if whole, err := Open(filepath.Join(p.Root, p.base), p.engines, r.Env); err == nil {
			isKnown := func(other engine.Target) bool { return paths.Inside(other.Path, p.under) }
			all = append(all, slices.DeleteFunc(slices.Concat(whole.Targets, whole.Unlisted), isKnown)...)
		}
	}
	var others []engine.Target
	for _, other := range all {
		isOwnStack := other.WorkspaceGlobs != nil && other.Path == own.Path && own.Existing != nil // its workspaces are among the targets
		if other.Name != own.Name && !isOwnStack && p.engines.Of(own.Engine).Answers(other.Engine) {
			other.Env, _ = targetEnvironment(other, r.Env) // its own scan reports what is missing
			others = append(others, other)
		}
	}
	return others
}

// An adoption is one target's patch in the making.
type adoption struct {
	*run
	target  engine.Target
	adopter engine.Adopter
	before  drift.Report
	// accepted are the proposals that result has, and plans counts the proofs so far.
	accepted []engine.Proposal
	plans    int
	result   drift.Adoption
}

// mostProofs bounds the plans that one adoption makes.
const mostProofs = 16

// accept proves the proposals with those that are accepted already. When that fails, it finds the ones that are to blame.
func (a *adoption) accept(ctx context.Context, proposals []engine.Proposal) {
	if len(proposals) == 0 || ctx.Err() != nil {
		return
	}
	if a.plans == mostProofs {
		a.leave(proposals, "Too many other edits failed their proof. Adopt it by its address alone.")
		return
	}
	trial := slices.Concat(a.accepted, proposals)
	made, found, err := a.try(ctx, trial)
	isWorse := func(p engine.Proposal) bool { return found.worse[p.ID] }
	isToBlame := func(p engine.Proposal) bool {
		return found.failures[p.ID] != "" && (!isWorse(p) || len(proposals) == 1)
	}
	failed := pie.Filter(proposals, isToBlame)
	worse := pie.Filter(proposals, isWorse)
	switch {
	case err == nil && found.holds():
		a.accepted = trial
		a.take(made, found)
	case len(failed) > 0:
		for _, proposal := range failed {
			a.leave([]engine.Proposal{proposal}, found.failures[proposal.ID])
		}
		a.accept(ctx, pie.FilterNot(proposals, isToBlame))
	case len(worse) > 0 && len(worse) < len(proposals):
		a.accept(ctx, pie.FilterNot(proposals, isWorse))
		a.accept(ctx, worse)
	case len(proposals) > 1:
		a.accept(ctx, proposals[:len(proposals)/2])
		a.accept(ctx, proposals[len(proposals)/2:])
	case err != nil:
		why := prose.Clip(strings.Join(strings.Fields(err.Error()), " "), 400)
		a.leave(proposals, proposals[0].Subject+" cannot be edited: "+prose.Quote(why)+". Change it by hand.")
	case found.onlyOutputs:
		a.leave(proposals, proposals[0].Subject+" can be edited, but then the plan also changes "+prose.Names(found.others, 3)+
			", which other stacks may read. Change it by hand, and apply.")
	default:
		a.leave(proposals, proposals[0].Subject+" is shared: with the live value there, the plan also changes "+prose.Names(found.others, 3)+
			". Give this resource a value of its own, or change it for all of them, by hand.")
	}
}

func (a *adoption) leave(proposals []engine.Proposal, why prose.Text) {
	for _, proposal := range proposals {
		for _, item := range proposal.Items {
			a.result.Left = append(a.result.Left, drift.Left{Address: item.Address, Why: why})
		}
	}
}

// try scans a copy with the proposals made.
func (a *adoption) try(ctx context.Context, proposals []engine.Proposal) (engine.Patch, proof, error) {
	made, err := a.adopter.Patch(proposals)
	if err != nil {
		return made, proof{}, err
	}
	a.plans++
	a.Log.Info("planning the patched copy", "target", a.target.Name, "edits", len(proposals))
	target := a.target
	target.Patched = made.After
	var patched assess.Evidence
	after := a.settleAlone(ctx, a.scan(ctx, target, func(ctx context.Context, target engine.Target) (_ assess.Evidence, err error) {
		patched, err = a.scanners[target.Engine](ctx, target)
		return patched, err
	}))
	if !after.Status.Complete() {
		return made, proof{}, errors.New(after.Error)
	}
	return made, prove(a.before, after, proposals, a.adopter.Disturbed(patched, proposals)), nil
}

func (a *adoption) take(made engine.Patch, found proof) {
	result := &a.result
	result.Files, result.Diff, result.Masked = made.Files, made.Diff, made.Masked
	result.ToRecord = found.toRecord
	result.Remaining = found.remaining
	result.Adopted, result.Hazards = nil, nil
	for _, proposal := range a.accepted {
		for _, item := range proposal.Items {
			result.Adopted = append(result.Adopted, item.Address)
			result.Hazards = append(result.Hazards, hazardsOf(item)...)
		}
	}
	result.Adopted = drift.SortedSet(result.Adopted)
}

// hazardsOf words the harm that exists already. A note's label does, since its text also says what applying would do.
func hazardsOf(item drift.Item) []prose.Text {
	var labels []prose.Text
	for _, note := range item.Notes {
		if note.When == drift.Now && !note.Implied && note.Label != "" && note.Risk.Rank() >= drift.Medium.Rank() {
			labels = append(labels, prose.Name(item.Address)+": "+note.Label)
		}
	}
	return labels
}
