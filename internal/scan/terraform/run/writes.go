package run

import (
	"context"
	"regexp"
	"slices"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
)

// This file makes real in the mirror whatever a scan may write, so that no write passes through a link.

// unitCommand matches the ways in which a Terragrunt file runs a command.
var unitCommand = regexp.MustCompile(`_hook|run_cmd`)

// shieldFromHooks comes before a unit's first step, since its commands may write anywhere.
func (p *Planning) shieldFromHooks(ctx context.Context) error {
	if p.workdir.mirror == nil || !anyMatches(p.PossibleUnitFiles(), unitCommand) {
		return nil
	}
	return p.workdir.mirror.AddAll(ctx)
}

func anyMatches(files []code.File, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(files, func(file code.File) bool { return pattern.Match(file.Text) })
}

// shieldFromPlan comes after init, which has fetched the modules. dir is the folder that the tool runs in.
func (p *Planning) shieldFromPlan(ctx context.Context, dir string, tree *code.Tree) error {
	mirror := p.workdir.mirror
	if mirror == nil {
		return nil
	}
	evaluation := p.Evaluate(tree, nil)
	if err := p.addWritten(ctx, dir, evaluation); err != nil {
		return err
	}
	return addListed(ctx, mirror, evaluation.Listings(), p.workdir.toolRunsIn)
}

func (p *Planning) addWritten(ctx context.Context, dir string, evaluation *code.Evaluation) error {
	mirror := p.workdir.mirror
	files, isAll := evaluation.Writes()
	if !isAll {
		return mirror.AddAll(ctx)
	}
	for _, file := range files {
		if err := mirror.AddToWrite(ctx, mirror.Restore(paths.From(dir, file))); err != nil {
			return err
		}
	}
	return nil
}
