// Package probe runs a target's checks and health checks: commands and HTTP
// requests that look at what no plan can see.
//
// A probe passes, fails or cannot run, and one that cannot run is never a pass.
// A report holds no argument, URL or header of a probe, and holds its output
// only where the `values` setting allows. Nothing that a probe prints reaches
// a fingerprint.
package probe

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/text/prose"
)

const (
	defaultTimeout = 30 * time.Second
	// maxOutput bounds a command's output and a response's body. It fits a large cluster's nodes as JSON.
	maxOutput = 16 << 20
)

// Run runs the target's probes. It fails only when the context ends.
func Run(ctx context.Context, target engine.Target) (assess.Evidence, error) {
	p := newProber(ctx, target)
	checks := p.runAll(ctx, target.Config.Checks)
	health := p.runAll(ctx, target.Config.Health)
	if len(checks)+len(health) > 0 && ctx.Err() != nil {
		return p, context.Cause(ctx)
	}
	p.checks, p.health = checks, health
	return p, nil
}

type prober struct {
	target         engine.Target
	secrets        redact.Secrets
	checks, health []outcome
	// workingCopy is where the commands run. It is made for the first of them.
	workingCopy func() (*workcopy.Copy, error)
}

func newProber(ctx context.Context, target engine.Target) *prober {
	return &prober{target: target, workingCopy: sync.OnceValues(func() (*workcopy.Copy, error) { return workcopy.Whole(ctx, target, workcopy.Options{}) })}
}

func (p *prober) Secrets(secrets *redact.Secrets) { secrets.AddAll(&p.secrets) }

func (p *prober) Describe(out *assess.Builder) error {
	for _, check := range p.checks {
		p.addCheck(check, out)
	}
	if !pie.All(p.checks, outcome.passed) && len(out.Context.Reproduce) > 0 { // the engine's own command would show nothing of it
		out.Context.Reproduce = append(out.Context.Reproduce, "driftbot scan --values all --target "+prose.ShellWord(p.target.Name))
	}
	for _, check := range p.health {
		out.Health(drift.Health{Name: check.name, Passed: check.passed(), Detail: check.detail(out)})
	}
	return nil
}

// An outcome is how one probe ended.
type outcome struct {
	probe config.Probe
	name  string
	answer
	// err says why it could not run.
	err error
}

// An answer is what a command or a server said.
type answer struct {
	// failure is empty when the probe passed.
	failure prose.Text
	// output is what the expectations apply to, and complaint is a command's standard error. Both are raw.
	output, complaint string
}

func (r outcome) passed() bool { return r.err == nil && r.failure == "" }

func (p *prober) runAll(ctx context.Context, probes []config.Probe) []outcome {
	outcomes := make([]outcome, len(probes))
	uses := map[string]int{}
	for i, probe := range probes {
		name := probe.Name
		uses[name]++
		if uses[name] > 1 { // the name is the identity of an item and of a box
			name = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		outcomes[i] = outcome{probe: probe, name: name}
		outcomes[i].answer, outcomes[i].err = p.run(ctx, probe)
	}
	return outcomes
}

// prepareFor makes the copy that a command runs in, before the probe's time starts.
func (p *prober) prepareFor(probe config.Probe) {
	if len(probe.Run) > 0 && !p.target.NoCommands {
		_, _ = p.workingCopy() // command reports a failure
	}
}

func (p *prober) run(ctx context.Context, probe config.Probe) (answer, error) {
	p.prepareFor(probe)
	timeout := probe.Timeout.Or(defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took longer than %s; raise its `timeout`, or find what it waits for", timeout))
	defer cancel()
	ask := p.request
	if len(probe.Run) > 0 {
		ask = p.command
	}
	got, err := ask(ctx, probe)
	if err == nil && got.failure == "" {
		got.failure = unmet(probe, got.output)
	}
	return got, err
}

func (p *prober) addCheck(check outcome, out *assess.Builder) {
	if check.err == nil {
		out.Saw(check.name)
	}
	switch {
	case check.err != nil:
		out.Incomplete(fmt.Sprintf("The check %q %s", check.name, check.detail(out)))
	case !check.passed():
		out.Add(&hazard.Subject{Item: drift.Item{
			Address: check.name, Action: drift.Check, Cause: drift.Unknown, Risk: cmp.Or(check.probe.Risk, drift.Medium),
			Detail: check.detail(out), File: p.script(check.probe), Probe: true,
		}})
	}
}

// script returns the repository's file that the probe runs, if it runs one.
func (p *prober) script(probe config.Probe) string {
	if len(probe.Run) == 0 || !strings.Contains(probe.Run[0], "/") || path.IsAbs(probe.Run[0]) {
		return ""
	}
	if file := path.Join(p.target.Path, probe.Run[0]); filepath.IsLocal(file) {
		return file
	}
	return ""
}

// detail says why a probe did not pass.
func (r outcome) detail(out *assess.Builder) prose.Text {
	if r.passed() {
		return ""
	}
	text := r.failure
	if r.err != nil {
		text = "could not run: " + prose.Text(out.Text(r.err.Error()))
	}
	if said := excerpt(out, r.output+"\n"+r.complaint); said != "" {
		text += ": " + prose.Quote(said)
	}
	return text
}

// excerpt returns the output on one line, or nothing unless all of it may be
// shown. To the `values` setting it is an attribute called output.
func excerpt(out *assess.Builder, output string) string {
	const longest = 300
	output = strings.TrimSpace(output)
	change := out.Show("output", output)
	if change.After+change.Diff == "" {
		return ""
	}
	return prose.Clip(strings.Join(strings.Fields(out.Text(output)), " "), longest)
}

// Await asks each health check again, until it passes or its timeout is over. What was just applied takes time to come up.
func Await(ctx context.Context, target engine.Target) {
	p := newProber(ctx, target)
	for _, check := range target.Config.Health {
		p.prepareFor(check)
		waiting, cancel := context.WithTimeout(ctx, check.Timeout.Or(defaultTimeout))
		for waiting.Err() == nil {
			if got, err := p.run(waiting, check); err == nil && got.failure == "" {
				break
			}
			select {
			case <-waiting.Done():
			case <-time.After(time.Second):
			}
		}
		cancel()
	}
}

// unmet says which expectation the output misses, or nothing. It
// quotes neither side: what a probe expects can be a secret too.
func unmet(probe config.Probe, output string) prose.Text {
	tidy := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
	output = strings.TrimSpace(tidy(strings.TrimPrefix(output, "\ufeff")))
	if probe.Expect != nil && output != strings.TrimSpace(tidy(*probe.Expect)) {
		return "its output is not what `expect` says"
	}
	for _, text := range probe.Contains {
		if !strings.Contains(output, strings.TrimRight(tidy(text), "\n")) {
			return "its output lacks a text that `contains` asks for"
		}
	}
	if matched, _ := regexp.MatchString(probe.Matches, output); !matched { // the pattern was checked when the file was read
		return "its output does not fit the pattern in `matches`"
	}
	return ""
}
