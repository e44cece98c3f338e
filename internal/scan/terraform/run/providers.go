package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/inventory"
	"driftbot/internal/scan/terraform/relay"
	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file decides when the relay stands in for a stack's providers, and when the tool starts them itself.

// doWithRelay works again with direct providers whenever the relay may have changed the outcome.
// It leaves a note of that, so that later sweeps do not pay twice.
func (p *Planning) doWithRelay(ctx context.Context, result *Planned, work work) error {
	if p.Target.DirectProviders || !relay.Available {
		return work(p, ctx, result)
	}
	var suspicion error
	if why := p.whyDirect(); why != "" {
		p.Target.Log.Debug("planning with direct providers", "target", p.Target.Name, "why", why)
	} else {
		p.tool.relays = &relays{Options: p.relayOptions(), identifies: p.Target.AsksClouds}
		err := work(p, ctx, result)
		result.Access = p.tool.relays.access
		suspicion = p.tool.relays.suspicion(err)
		if err == nil && suspicion == nil {
			_ = os.Remove(p.note(suspectedNote)) // there is usually none
		}
		if suspicion == nil || ctx.Err() != nil {
			return err
		}
		p.Target.Log.Info("planning again with direct providers", "target", p.Target.Name, "why", suspicion)
		p.tool.relays = nil
		result.Shown = nil
		if err := errors.Join(paths.IgnoreMissing(os.Remove(p.planFile)), p.returnLock()); err != nil {
			return err
		}
	}
	err := work(p, ctx, result)
	p.noteDirect(result, suspicion, err)
	return err
}

// These are the notes in a target's folder in the cache.
const (
	// failedNote gives it direct providers until it is fixed.
	failedNote = "failed-directly"
	// suspectedNote says that its last plan failed with the relay alone, as a passing fault of the backend makes it do.
	suspectedNote = "relay-suspected"
	// unservedNote gives it direct providers for a while.
	unservedNote = "relay-doubted"
	unservedFor  = 7 * 24 * time.Hour
	// typesNote lists the types of the last direct plan, among which are those that only the state has.
	typesNote = "types"
)

// note returns a note's path, which is the same when the target is planned in a copy.
func (p *Planning) note(name string) string { return filepath.Join(homeOf(p.original), name) }

// whyDirect returns "" when the relay is worth trying.
func (p *Planning) whyDirect() string {
	unserved, err := os.Stat(p.note(unservedNote))
	switch {
	case p.tool.env[relay.Variable] != "":
		return relay.Variable + " is set"
	case len(p.Target.TempDir) > relay.LongestFolder:
		return "TMPDIR is too long for a socket's path"
	case paths.Exists(p.note(failedNote)):
		return "its last plan failed both ways"
	case err == nil && time.Since(unserved.ModTime()) < unservedFor:
		return "the relay could not serve it in the last week"
	}
	return ""
}

// noteDirect ignores its own errors, since without a note the next sweep is only slower.
func (p *Planning) noteDirect(result *Planned, suspicion, err error) {
	write := func(name, text string) {
		_ = errors.Join(os.MkdirAll(homeOf(p.original), 0o700), os.WriteFile(p.note(name), []byte(text), 0o600))
	}
	if _, isStep := errors.AsType[*toollog.StepFailure](err); isStep {
		write(failedNote, "")
	}
	if err != nil || result.Shown == nil {
		return
	}
	_ = os.Remove(p.note(failedNote))
	write(typesNote, strings.Join(result.Shown.Types(), "\n"))
	if suspicion == nil {
		return
	}
	wasSuspected := os.Remove(p.note(suspectedNote)) == nil
	if errors.Is(suspicion, relay.ErrUnexplained) && !wasSuspected { // the types may cure it too
		write(suspectedNote, "")
	} else {
		write(unservedNote, "")
	}
}

func (p *Planning) relayOptions() relay.Options {
	source := string(p.tool.program.Planner) + p.tool.env["TF_CLI_CONFIG_FILE"]
	return relay.Options{
		Store:   relay.Store{Dir: filepath.Join(p.Target.CacheDir, "packages"), Source: source},
		Sockets: p.Target.TempDir,
		Types: func(caller relay.Caller) map[string]bool {
			tree := code.LoadTree(caller.Dir)
			tree.AddDownloaded(caller.Dir, cmp.Or(proc.Getenv(caller.Env, "TF_DATA_DIR"), filepath.Join(caller.Dir, code.DataDir)))
			types := tree.Words()
			known, _ := os.ReadFile(p.note(typesNote))
			for name := range strings.FieldsSeq(string(known)) {
				types[name] = true
			}
			return types
		},
	}
}

// relays is what each step's relay answers for, and the record of all of them.
type relays struct {
	relay.Options
	record relay.Record
	// identifies has it ask each configured provider for its account, and keep the answer in access.
	identifies bool
	access     []inventory.Access
}

// suspicion takes the outcome of the steps, and says why direct providers might give another.
func (r *relays) suspicion(err error) error {
	if failure, isStep := errors.AsType[*toollog.StepFailure](err); isStep && len(r.Packages) > 0 {
		return r.record.Suspicion(failure.Diagnostics())
	}
	return r.record.Fault
}

var errOverridden = errors.New("the tool's settings have `dev_overrides`")

func overridesProviders(printed proc.Result) bool {
	warning := []byte("Provider development overrides are in effect")
	return bytes.Contains(printed.Stdout, warning) || bytes.Contains(printed.Stderr, warning)
}
