package run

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

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

// This file applies a saved plan. Nothing else in driftbot changes infrastructure.

// Apply plans in the checkout with the state's lock, and applies that plan if the review says so.
func Apply(ctx context.Context, target engine.Target, review engine.Review) (outcome engine.Outcome, _ assess.Evidence, _ error) {
	target.Applies = true
	target.DirectProviders = true // the relay passes on no change
	if err := checkInherited(target); err != nil {
		return outcome, nil, err
	}
	metadata, err := metadataOf(ctx, target)
	if err != nil {
		return outcome, nil, err
	}
	if err := checkNoOrphan(metadata); err != nil {
		return outcome, nil, err
	}
	abandoned, err := takeBackAbandoned(target, metadata)
	if err != nil {
		return outcome, nil, err
	}
	states := newKeeper(target, metadata, abandoned)
	scanned, err := scanFirst(ctx, target)
	if err != nil {
		return outcome, scanned, err
	}
	evidence, err := new(Scanner).Do(ctx, target, func(p *Planning, ctx context.Context, result *Planned) error {
		for {
			if err := p.Run(ctx, result); err != nil {
				return err
			}
			result.recognizeBy(scanned)
			p.LearnNamed(&result.named)
			result.learnDecrypted()
			if err := states.checkStart(ctx, p, result); err != nil {
				return err
			}
			if p.wouldLoseState() {
				return errors.New("it keeps a local state in Terragrunt's own folders, where no scan would find that again; give it a remote backend, or apply it by hand")
			}
			reach := p.reach(result.Shown, result.prepared.lentFiles())
			if err := p.checkDownloads(result.Shown); err != nil {
				return err
			}
			if result.moved != nil {
				reach.Alongside = drift.SortedSet(result.moved.Alongside)
			}
			reach.State = states.start.StateVersion
			reach.Held = states.start.held(result.Shown)
			reach.Creates = p.creates(result.Shown, reach.Held)
			reach.StatePlace = p.placeOfState()
			reach.StateFile = p.stateInCheckout()
			if !states.outlivesCheckout(p) {
				reach.FleetingFile = p.stateFile()
			}
			verdict, err := review(result, reach)
			switch {
			case err != nil:
				return err
			case verdict.Apply:
				outcome, err = p.apply(ctx, result, states, reach.Creates)
				return err
			case len(verdict.LeaveOut) == 0:
				return nil
			}
			if err := p.leaveOut(verdict.LeaveOut); err != nil {
				return err
			}
		}
	})
	if states.start.text == nil { // there was no plan, and yet a command may have run
		states.saveReplaced(nil)
	}
	return outcome, evidence, errors.Join(states.confirm(ctx, &outcome), err)
}

// runsCommands reports whether any command of the user's runs around the tool.
func (p *Planning) runsCommands() bool {
	return p.ownCommand() != "" || anyMatches(p.PossibleUnitFiles(), unitCommand)
}

// harmlessWord matches a flag that has no say in where the state goes, or a flag's value.
var harmlessWord = regexp.MustCompile(`^['"]?([^-'"]|--?(` +
	`var|var-file|target|exclude|replace|parallelism|lock|lock-timeout|input|no-color|compact-warnings|concise)(=|['"]?$))`)

// mayMoveState reports whether anything but driftbot tells the tool what to do, and so could have it use another file than the backend's.
func (p *Planning) mayMoveState() bool {
	flags := p.tool.env["TF_CLI_ARGS"] + " " + p.tool.env["TF_CLI_ARGS_plan"] + " " + p.tool.env["TF_CLI_ARGS_apply"]
	areHarmless := pie.All(argument.FindAllString(flags, -1), harmlessWord.MatchString)
	return p.stateFile() != "" && (p.isSteered() || !areHarmless)
}

// isSteered reports whether a wrapper, a hook or a unit's settings stand between driftbot and the tool.
func (p *Planning) isSteered() bool {
	isWrapped := p.hasWrapperInRoot() || len(p.Target.Config.Command) > 0
	return isWrapped || anyMatches(p.PossibleUnitFiles(), unitCommand) || p.UnitMentions("extra_arguments")
}

// wouldLoseState reports whether the state would lie in a folder that Terragrunt makes anew for each scan.
func (p *Planning) wouldLoseState() bool {
	state := p.site.file
	inCache := p.Target.Engine == program.Terragrunt && paths.Inside(p.Whole.Root().Dir, p.DownloadDir())
	if !inCache && p.Target.Generated == "" || state == "" {
		return false
	}
	return !filepath.IsAbs(state) || paths.Inside(state, p.DownloadDir()) || p.Target.Generated != "" && paths.Inside(state, p.Dir)
}

// leaveOut has the next plan exclude the items. terraform-exec has no option for that.
func (p *Planning) leaveOut(items []drift.Item) error {
	flags, possible := AddressFlags("-exclude=", items)
	if !CanExclude(p.tool.program.Name()) || !possible || len(flags) == 0 {
		return &engine.Refusal{Why: prose.Text(p.tool.program.Name()) + " cannot leave out " + prose.Names(drift.Addresses(items), 5) +
			", which is snoozed or ignored, as OpenTofu 1.9 and later can for a resource. Resume it and review it, adopt it, or apply by hand."}
	}
	if !p.handsPlanOn() {
		return &engine.Refusal{Why: "Nothing shows that the wrapper hands the saved plan to the tool, so it might not leave out " + prose.Names(drift.Addresses(items), 5) +
			", which is snoozed or ignored. Name the wrapper in `command` and have it look the tool up on the `PATH` that it is given, or apply by hand."}
	}
	p.tool.env["TF_CLI_ARGS_plan"] += " " + strings.Join(flags, " ")
	return os.Remove(p.planFile)
}

// withLock runs a plan, which for an apply holds the state's lock. Only the tool hears of an interrupt, and it is given all the time that it takes.
func (p *Planning) withLock(ctx context.Context, step func(context.Context) (proc.Result, error)) (proc.Result, error) {
	if !p.Target.Applies || ctx.Err() != nil {
		return step(ctx)
	}
	defer proc.Tool{Verb: "plan", Mark: p.planFile}.PassInterrupt(ctx)()
	printed, err := step(context.WithoutCancel(ctx))
	return printed, errors.Join(context.Cause(ctx), err)
}

// apply does without terraform-exec, which has the tool killed when driftbot is.
func (p *Planning) apply(ctx context.Context, result *Planned, states *keeper, creates []engine.Object) (engine.Outcome, error) {
	command, err := p.applyCommand(result.Shown)
	if err = errors.Join(err, noteLastPlan(states.metadata, p.planFile), p.openGate()); err != nil {
		return engine.Outcome{State: engine.Untouched}, err
	}
	rescue := p.newRescue()
	log := toollog.NewApply()
	tool := proc.Tool{Verb: "apply", Mark: p.planFile}
	if p.runsCommands() {
		tool.State, tool.Copy = p.stateFile(), states.spareFile()
	}
	exitCode, err := tool.RunToEnd(ctx, command, log.Take, log.TakeComplaint)
	if err != nil {
		return engine.Outcome{State: engine.Untouched}, err
	}
	outcome := engine.Outcome{Done: log.At(toollog.StepDone), Failed: log.At(toollog.StepFailed, toollog.StepStarted)}
	outcome.LeftPlan = len(drift.Without(log.Changed(), actedOn(result.Shown))) > 0
	outcome.Made = states.start.made(creates, log.Made, log.IDs)
	if log.RanAgain { // each try may have made the same things, and stored them or not
		outcome.RanAgain = true
		rescue.finish(log.Dump, &outcome)
		if outcome.Rescued == "" && outcome.Dump == nil {
			states.takeLeft(ctx, p, result.prepared)
		}
		return outcome, errWithheld
	}
	if exitCode == 0 && log.Succeeded && len(log.Errors) == 0 && !outcome.LeftPlan {
		outcome.State = engine.Saved
		states.takeLeft(ctx, p, result.prepared)
		return outcome, nil
	}

	if p.neverApplied() && len(outcome.Done)+len(outcome.Failed) == 0 {
		outcome.State = engine.Untouched
		if p.hasMark(markRefused) {
			return outcome, errors.New("a wrapper did not hand the saved plan to the tool; have it pass on the arguments of `apply`, with that file last")
		}
		return outcome, p.failure("apply", errors.New("a hook failed"), toollog.PrintedErrors(log.Stderr.Bytes()))
	}
	rescue.finish(log.Dump, &outcome)
	if outcome.Rescued != "" || outcome.Dump != nil || log.FailedToStore() {
		outcome.State = engine.NotStored
		outcome.Push = p.pushLines(outcome)
		return outcome, errWithheld
	}
	states.takeLeft(ctx, p, result.prepared)
	if outcome.LeftPlan {
		return outcome, errors.New("the tool acted on what the plan lacked; have any wrapper pass on the arguments of `apply`")
	}
	state, err := p.readBack(context.WithoutCancel(ctx), &result.named)
	if err != nil {
		return outcome, errWithheld
	}
	tainted := pie.Filter(outcome.Failed, func(address string) bool { return state[address] })
	outcome.Made = states.start.made(creates, slices.Concat(log.Made, tainted), log.IDs)
	if log.IsIn(state) {
		outcome.State = engine.Saved
	} else if len(outcome.Done) > 0 {
		return outcome, errWithheld
	}
	problems := log.Errors
	if len(problems) == 0 {
		problems = toollog.PrintedErrors(log.Stderr.Bytes())
	}
	return outcome, p.failure("apply", fmt.Errorf("it ended with the code %d, and did not say that it had finished", exitCode), problems)
}

// actedOn lists the addresses that the plan does anything to.
func actedOn(shown *plan.Plan) []string {
	var addresses []string
	for _, change := range shown.Changes {
		if !slices.Equal(change.Change.Actions, []string{"no-op"}) || change.Change.Importing != nil {
			addresses = append(addresses, change.Address)
		}
	}
	return addresses
}

var errWithheld = errors.New("the tool's errors are " + redact.Hidden + ", since they may quote a secret that it made, and the state could not be read to find those")

func (p *Planning) applyCommand(shown *plan.Plan) (proc.Command, error) {
	env := maps.Clone(p.tool.env)
	env["TF_IN_AUTOMATION"] = "1"
	args := append(slices.Clip(p.tool.command), "apply", "-json", "-input=false")
	for _, count := range parallelisms(p.Target.Env, "apply") {
		args = append(args, "-parallelism="+strconv.Itoa(count))
	}
	if p.tool.takesVariablesAtApply() {
		env["TF_CLI_ARGS_apply"] = variableFlags(env["TF_CLI_ARGS_plan"]) + env["TF_CLI_ARGS_apply"]
	}
	if p.tool.isAtLeast(program.Tofu, "1.11.0") { // it refuses a variable that is not the plan's, as one that reads the clock is not
		file := filepath.Join(p.Target.TempDir, "planned.tfvars.json")
		values, err := shown.VariableFile()
		if err = errors.Join(err, os.WriteFile(file, values, 0o600)); err != nil {
			return proc.Command{}, err
		}
		args = append(args, "-var-file="+file)
	}
	return proc.Command{Args: append(args, p.planFile), Dir: p.tool.dir, Env: proc.Entries(env)}, nil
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

// patience bounds a look at the state that no interrupt ends, since the backend may be down.
const patience = 2 * time.Minute

// readBack returns the addresses in the stored state, and adds the secrets that an apply has made, which its error may quote.
// A wrapper or a hook might put an old state over the new one, so those run as in a scan, away from the checkout.
func (p *Planning) readBack(ctx context.Context, secrets *redact.Secrets) (state map[string]bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if len(p.tool.command) == 1 && p.ownCommand() == "" {
		return p.readState(ctx, secrets)
	}
	target := p.original
	target.Applies = false
	_, err = p.scanner.Do(ctx, target, func(scan *Planning, ctx context.Context, _ *Planned) error {
		if err := scan.runInit(ctx); err != nil {
			return err
		}
		state, err = scan.readState(ctx, secrets)
		return err
	})
	return state, err
}

func (p *Planning) readState(ctx context.Context, secrets *redact.Secrets) (map[string]bool, error) {
	printed, err := p.tool.runForJSON(ctx, textfile.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.Show(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return plan.ReadState(printed.Stdout, secrets)
}

// AddressFlags gives the flag for each resource, quoted for a shell. That is not possible with an address that hides a secret.
func AddressFlags(flag string, items []drift.Item) (flags []string, possible bool) {
	for _, item := range items {
		address, _, _ := strings.Cut(item.Address, " (deposed")
		if redact.IsMasked(address) {
			return nil, false
		}
		for _, name := range []string{item.PreviousAddress, address} { // a move needs both of its ends
			if name != "" && item.Action != drift.Output {
				flags = append(flags, prose.ShellWord(flag+name))
			}
		}
	}
	return flags, true
}

// CanExclude reports whether a tool, named with its version, has the flag -exclude.
func CanExclude(tool string) bool {
	number, isTofu := strings.CutPrefix(tool, string(program.Names[program.Tofu])+" ")
	return isTofu && program.Fits(number, ">= 1.9.0")
}
