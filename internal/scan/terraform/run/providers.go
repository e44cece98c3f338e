package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/relay"
	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file decides when the relay stands in for a stack's providers, and when the tool starts them itself.

// mayBeTheRelays matches the errors that a schema which was cut down, or a provider which was not installed, can cause.
var mayBeTheRelays = regexp.MustCompile(`(?i)schema|plugin|lock file|reattach|rpc error|(resource|action) type|(invalid|unknown|unsupported) (data source|ephemeral|list)|` +
	`does not support|provider.{0,60}(unavailable|not available|install)`)

// doWithRelay works the plain way whenever it doubts the other, and remembers to, so that no sweep after that pays twice.
func (p *Planning) doWithRelay(ctx context.Context, result *Planned, work work) error {
	if p.Target.DirectProviders || !relay.Available {
		return work(p, ctx, result)
	}
	var doubt error
	if why := p.whyDirect(); why != "" {
		p.Target.Log.Debug("planning with direct providers", "target", p.Target.Name, "why", why)
	} else {
		p.tool.relays = &relays{Options: p.relayOptions()}
		err := work(p, ctx, result)
		if doubt = p.tool.relays.doubtAbout(err); doubt == nil || ctx.Err() != nil {
			return err
		}
		p.Target.Log.Info("planning again with direct providers", "target", p.Target.Name, "why", doubt)
		p.tool.relays, result.Shown = nil, nil
		if err := errors.Join(paths.IgnoreMissing(os.Remove(p.planFile)), p.returnLock()); err != nil {
			return err
		}
	}
	err := work(p, ctx, result)
	p.noteDirect(result, doubt, err)
	return err
}

// These files in a target's memory send it the plain way: one until it is fixed, and the other for a while.
const (
	failedFile  = "failed-directly"
	doubtedFile = "relay-doubted"
	doubtedFor  = 7 * 24 * time.Hour
)

// whyDirect returns "" when the relay is worth trying.
func (p *Planning) whyDirect() string {
	doubted, err := os.Stat(filepath.Join(p.memory(), doubtedFile))
	switch {
	case p.tool.env[relay.Variable] != "":
		return relay.Variable + " is set"
	case len(p.Target.TempDir) > relay.LongestFolder:
		return "TMPDIR is too long for a socket's path"
	case paths.Exists(filepath.Join(p.memory(), failedFile)):
		return "its last plan failed both ways"
	case err == nil && time.Since(doubted.ModTime()) < doubtedFor:
		return "the relay could not serve it in the last week"
	}
	return ""
}

// noteDirect ignores its own errors, since without a note the next sweep is only slower.
func (p *Planning) noteDirect(result *Planned, doubt, err error) {
	note := func(name, text string) {
		_ = errors.Join(os.MkdirAll(p.memory(), 0o700), os.WriteFile(filepath.Join(p.memory(), name), []byte(text), 0o600))
	}
	if _, isStep := errors.AsType[*toollog.StepFailure](err); isStep {
		note(failedFile, "")
	}
	if err != nil || result.Shown == nil {
		return
	}
	_ = os.Remove(filepath.Join(p.memory(), failedFile))
	known, _ := os.ReadFile(filepath.Join(p.memory(), typesFile))
	types := strings.Join(result.Shown.Types(), "\n")
	note(typesFile, types)
	if doubt != nil && (!errors.Is(doubt, errMaybeRelay) || string(known) == types) {
		note(doubtedFile, "")
	}
}

// memory is the target's folder in the cache, also when it is planned in a copy.
func (p *Planning) memory() string { return homeOf(p.original) }

// typesFile lists the types of the last plain plan, among which are those that only the state has.
const typesFile = "types"

func (p *Planning) relayOptions() relay.Options {
	return relay.Options{
		Store:   relay.Store{Dir: filepath.Join(p.Target.CacheDir, "packages"), Source: string(p.tool.program.Planner) + p.tool.env["TF_CLI_CONFIG_FILE"]},
		Sockets: p.Target.TempDir,
		Types: func(caller relay.Caller) map[string]bool {
			tree := code.LoadTree(caller.Dir)
			tree.AddDownloaded(caller.Dir, cmp.Or(proc.Getenv(caller.Env, "TF_DATA_DIR"), filepath.Join(caller.Dir, code.DataDir)))
			types := tree.Words()
			known, _ := os.ReadFile(filepath.Join(p.memory(), typesFile))
			for name := range strings.FieldsSeq(string(known)) {
				types[name] = true
			}
			return types
		},
	}
}

// relays is what each step's relay answers for, and the first doubt about any.
type relays struct {
	relay.Options
	doubt error
}

var errMaybeRelay = errors.New("the step failed in a way that may be the relay's doing, such as a type that only the state has")

// doubtAbout returns why the outcome of the steps may not be the plain way's, or nil.
func (r *relays) doubtAbout(err error) error {
	if _, isStep := errors.AsType[*toollog.StepFailure](err); isStep && len(r.Packages) > 0 && mayBeTheRelays.MatchString(err.Error()) {
		return cmp.Or(r.doubt, errMaybeRelay)
	}
	return r.doubt
}

// around runs a step with a relay, if there is a package for one.
func (r *relays) around(ctx context.Context, step func(setting string) (proc.Result, error)) (proc.Result, error) {
	if r == nil || len(r.Packages) == 0 {
		return step("")
	}
	running, err := relay.Start(ctx, r.Options)
	if err != nil {
		r.doubt = cmp.Or(r.doubt, err)
		return proc.Result{}, err
	}
	printed, err := step(running.Setting)
	r.doubt = cmp.Or(r.doubt, running.Close())
	if overridesProviders(printed) {
		r.doubt = cmp.Or(r.doubt, errOverridden)
	}
	return printed, err
}

var errOverridden = errors.New("the tool's settings have `dev_overrides`")

func overridesProviders(printed proc.Result) bool {
	warning := []byte("Provider development overrides are in effect")
	return bytes.Contains(printed.Stdout, warning) || bytes.Contains(printed.Stderr, warning)
}
