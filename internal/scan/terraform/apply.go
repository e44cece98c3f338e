package terraform

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/assess"
	"driftbot/internal/drift"
	"driftbot/internal/paths"
	"driftbot/internal/prose"
	"driftbot/internal/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/textfile"
)

// This file applies a saved plan. Nothing else in driftbot changes infrastructure.

// savingState is how long a tool may take to stop after an interrupt. It first waits for what a cloud has begun, and then saves its state.
const savingState = 2 * time.Hour

func applyReviewed(ctx context.Context, target engine.Target, review engine.Review) (assess.Evidence, error) {
	target.Applies = true
	target.DirectProviders = true // the relay passes on no change
	return new(scanner).do(ctx, target, func(p *planning, ctx context.Context, result *planned) error {
		p.tool.grace = savingState // also to give back the lock
		for {
			if err := p.run(ctx, result); err != nil {
				return err
			}
			if p.wouldLoseState() {
				return errors.New("it keeps a local state, and runs in a copy or a cache where no scan would find that again; give it a remote backend, or apply it by hand")
			}
			p.learnNamed(&result.named)
			verdict, err := review(result)
			switch {
			case err != nil:
				return err
			case verdict.Apply:
				return p.apply(ctx, &result.named)
			case len(verdict.LeaveOut) == 0:
				return nil
			}
			if err := p.leaveOut(verdict.LeaveOut); err != nil {
				return err
			}
		}
	})
}

func (p *planning) wouldLoseState() bool {
	root := p.whole.Root()
	inCache := p.target.Engine == Terragrunt && paths.Inside(root.Dir, p.downloadDir())
	return p.workdir.place == inCopy && root.Backend == "local" || (p.workdir.place == inCopy || inCache) && root.Backend == ""
}

// leaveOut has the next plan exclude the items. terraform-exec has no option for that.
func (p *planning) leaveOut(items []drift.Item) error {
	flags, possible := addressFlags("-exclude=", items)
	if !canExclude(p.tool.program.name()) || !possible || len(flags) == 0 {
		return fmt.Errorf("%s cannot leave out %s, which is snoozed or ignored, as OpenTofu 1.9 and later can for a resource; "+
			"resume it and review it, adopt it, or apply by hand", p.tool.program.name(), prose.Plain(prose.Names(drift.Addresses(items), 5)))
	}
	p.tool.env["TF_CLI_ARGS_plan"] += " " + strings.Join(flags, " ")
	return os.Remove(p.planFile)
}

// provisionerOutput is how a failed provisioner's error goes on: with its command, and what that printed.
var provisionerOutput = regexp.MustCompile(`(?s)Error running command '.*': (exit status \d+|signal: \w+)\. Output:.*`)

func (p *planning) apply(ctx context.Context, secrets *redact.Secrets) error {
	printed, err := p.tool.run(ctx, math.MaxInt64, func(ctx context.Context, tf *tfexec.Terraform) error {
		options := []tfexec.ApplyOption{tfexec.DirOrPlan(p.planFile)}
		for _, count := range parallelisms(p.target.Env, "apply") {
			options = append(options, tfexec.Parallelism(count))
		}
		return tf.ApplyJSON(ctx, io.Discard, options...)
	})
	switch problems := readPlanLog(printed).errors; {
	case len(problems) > 0:
		for at, text := range problems {
			problems[at] = provisionerOutput.ReplaceAllString(text, "Its command ended with $1. The command and its output are "+redact.Hidden+".")
		}
		err = p.failure("apply", err, problems)
	case err != nil && ctx.Err() == nil:
		err = p.failure("apply", err, printedErrors(printed.Stderr))
	}
	if failure, isWorded := errors.AsType[*stepFailure](err); isWorded && (failure.lostState() || !p.learnState(ctx, secrets)) {
		err = failure.withoutWords()
	}
	return errors.Join(err, p.rescueState())
}

// learnState adds the secrets that an apply has made, which no plan had and its error may quote. It reports whether it could.
func (p *planning) learnState(ctx context.Context, secrets *redact.Secrets) bool {
	printed, err := p.tool.runForJSON(ctx, textfile.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.Show(ctx)
		return err
	})
	return err == nil && plan.StateSecrets(printed.Stdout, secrets) == nil
}

// rescueState brings a state that the tool could not store out of a copy that is about to be removed.
func (p *planning) rescueState() error {
	if p.workdir.place != inCopy {
		return nil
	}
	return filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "errored.tfstate" {
			return nil //nolint:nilerr // what cannot be read is no state
		}
		kept := filepath.Join(p.original.Dir(), "errored-"+p.target.Now.UTC().Format("20060102T150405")+".tfstate")
		if _, err := copyFile(path, kept); err != nil {
			return fmt.Errorf("cannot keep the state that the tool could not store: %w", err)
		}
		return fmt.Errorf("the state that the tool could not store is in %s; give it to `state push`", kept)
	})
}
