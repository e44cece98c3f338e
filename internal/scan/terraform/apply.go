package terraform

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

// This file applies a saved plan. Nothing else in driftbot changes infrastructure.

func applyReviewed(ctx context.Context, target engine.Target, review engine.Review) (outcome engine.Outcome, _ assess.Evidence, _ error) {
	target.Applies = true
	target.DirectProviders = true // the relay passes on no change
	evidence, err := new(scanner).do(ctx, target, func(p *planning, ctx context.Context, result *planned) error {
		for {
			if err := p.run(ctx, result); err != nil {
				return err
			}
			if p.wouldLoseState() {
				return errors.New("it keeps a local state in Terragrunt's own folders, where no scan would find that again; give it a remote backend, or apply it by hand")
			}
			p.learnNamed(&result.named)
			result.learnDecrypted()
			verdict, err := review(result, p.reach(result.shown))
			switch {
			case err != nil:
				return err
			case verdict.Apply:
				outcome, err = p.apply(ctx, result)
				return err
			case len(verdict.LeaveOut) == 0:
				return nil
			}
			if err := p.leaveOut(verdict.LeaveOut); err != nil {
				return err
			}
		}
	})
	return outcome, evidence, err
}

// wouldLoseState reports whether the state would lie in a folder that Terragrunt makes anew for each scan.
func (p *planning) wouldLoseState() bool {
	root := p.whole.Root()
	inCache := p.target.Engine == Terragrunt && paths.Inside(root.Dir, p.downloadDir())
	if !inCache && p.target.Generated == "" || root.Backend != "" && root.Backend != "local" {
		return false
	}
	place := p.backendSettings()["path"]
	if p.workspace != "" && p.workspace != config.DefaultWorkspace {
		place = p.backendSettings()["workspace_dir"]
	}
	return !filepath.IsAbs(place) || paths.Inside(place, p.downloadDir()) || p.target.Generated != "" && paths.Inside(place, p.dir)
}

// leaveOut has the next plan exclude the items. terraform-exec has no option for that.
func (p *planning) leaveOut(items []drift.Item) error {
	flags, possible := addressFlags("-exclude=", items)
	if !canExclude(p.tool.program.name()) || !possible || len(flags) == 0 {
		return &engine.Refusal{Why: prose.Text(p.tool.program.name()) + " cannot leave out " + prose.Names(drift.Addresses(items), 5) +
			", which is snoozed or ignored, as OpenTofu 1.9 and later can for a resource. Resume it and review it, adopt it, or apply by hand."}
	}
	p.tool.env["TF_CLI_ARGS_plan"] += " " + strings.Join(flags, " ")
	return os.Remove(p.planFile)
}

// withLock runs a plan, which for an apply holds the state's lock. Only the tool hears of an interrupt, and it is given all the time that it takes.
func (p *planning) withLock(ctx context.Context, step func(context.Context) (proc.Result, error)) (proc.Result, error) {
	if !p.target.Applies || ctx.Err() != nil {
		return step(ctx)
	}
	defer proc.Tool{Verb: "plan", Mark: p.planFile}.PassInterrupt(ctx)()
	printed, err := step(context.WithoutCancel(ctx))
	return printed, errors.Join(context.Cause(ctx), err)
}

// apply does without terraform-exec, which has the tool killed when driftbot is.
func (p *planning) apply(ctx context.Context, result *planned) (engine.Outcome, error) {
	command, err := p.applyCommand(result.shown)
	if err != nil {
		return engine.Outcome{State: engine.Untouched}, err
	}
	rescue := p.newRescue()
	log := newApplyLog()
	exitCode, err := proc.Tool{Verb: "apply", Mark: p.planFile}.RunToEnd(ctx, command, log.take, log.takeComplaint)
	if err != nil {
		return engine.Outcome{State: engine.Untouched}, err
	}
	outcome := engine.Outcome{Done: log.at(stepDone), Failed: log.at(stepFailed, stepStarted)}
	if exitCode == 0 && log.succeeded && len(log.errors) == 0 {
		outcome.State = engine.Saved
		return outcome, nil
	}

	rescue.finish(log.dump, &outcome)
	if outcome.Rescued != "" || log.failedToStore() {
		outcome.State = engine.NotStored
		return outcome, errWithheld
	}
	state, err := p.readState(context.WithoutCancel(ctx), &result.named)
	if err != nil {
		return outcome, errWithheld
	}
	if log.isIn(state) {
		outcome.State = engine.Saved
	}
	problems := log.errors
	if len(problems) == 0 {
		problems = printedErrors(log.stderr.Bytes())
	}
	return outcome, p.failure("apply", fmt.Errorf("it ended with the code %d, and did not say that it had finished", exitCode), problems)
}

var errWithheld = errors.New("the tool's errors are " + redact.Hidden + ", since they may quote a secret that it made, and the state could not be read to find those")

func (p *planning) applyCommand(shown *plan.Plan) (proc.Command, error) {
	env := maps.Clone(p.tool.env)
	env["TF_IN_AUTOMATION"] = "1"
	args := append(slices.Clip(p.tool.command), "apply", "-json", "-input=false")
	for _, count := range parallelisms(p.target.Env, "apply") {
		args = append(args, "-parallelism="+strconv.Itoa(count))
	}
	if p.tool.takesVariablesAtApply() {
		env["TF_CLI_ARGS_apply"] = variableFlags(env["TF_CLI_ARGS_plan"]) + env["TF_CLI_ARGS_apply"]
	}
	if p.tool.isAtLeast(Tofu, "1.11.0") { // it refuses a variable that is not the plan's, as one that reads the clock is not
		file := filepath.Join(p.target.TempDir, "planned.tfvars.json")
		values, err := shown.VariableFile()
		if err = errors.Join(err, os.WriteFile(file, values, 0o600)); err != nil {
			return proc.Command{}, err
		}
		args = append(args, "-var-file="+file)
	}
	return proc.Command{Args: append(args, p.planFile), Dir: p.tool.dir, Env: entries(env)}, nil
}

var (
	argument     = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\])+`)
	variableFlag = regexp.MustCompile(`^['"]?--?var(?:-file)?(=|['"]?$)`)
)

// variableFlags picks each -var and -var-file out of a shell's words, and leaves their quotes as they are.
func variableFlags(line string) string {
	var flags string
	words := argument.FindAllString(line, -1)
	for at, word := range words {
		switch flag := variableFlag.FindStringSubmatch(word); {
		case flag == nil:
		case flag[1] == "=":
			flags += word + " "
		case at+1 < len(words):
			flags += word + " " + words[at+1] + " "
		}
	}
	return flags
}

// readState returns the addresses in the stored state, and adds the secrets that an apply has made, which its error may quote.
func (p *planning) readState(ctx context.Context, secrets *redact.Secrets) (map[string]bool, error) {
	const patience = 2 * time.Minute // for a backend that is down, since no interrupt ends this
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	printed, err := p.tool.runForJSON(ctx, textfile.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.Show(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return plan.ReadState(printed.Stdout, secrets)
}
