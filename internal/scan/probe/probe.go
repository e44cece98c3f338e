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
	"strings"
	"time"

	"driftbot/internal/assess"
	"driftbot/internal/config"
	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/redact"
	"driftbot/internal/safety"
	"driftbot/internal/scan/job"
)

const (
	defaultTimeout = 30 * time.Second
	// maxOutput bounds a command's output and a response's body. It fits a large cluster's nodes as JSON.
	maxOutput = 16 << 20
)

// Run adds the target's probes to what its engine found. It fails only when the context ends.
func Run(ctx context.Context, j job.Job, out *assess.Builder) error {
	if len(j.Config.Checks) == 0 {
		pointToChecks(out.Report.NotChecked)
	}
	p := prober{job: j, redactor: &out.Redactor}
	checks, health := p.runAll(ctx, j.Config.Checks), p.runAll(ctx, j.Config.Health)
	if len(checks)+len(health) > 0 && ctx.Err() != nil {
		return context.Cause(ctx)
	}

	passed := true
	for _, check := range checks {
		p.addCheck(check, out)
		passed = passed && check.passed()
	}
	if !passed && len(out.Report.Reproduce) > 0 { // the engine's own command would show nothing of it
		out.Report.Reproduce = append(out.Report.Reproduce, "driftbot scan --values all --target "+prose.ShellWord(j.Name))
	}
	for _, check := range health {
		out.Report.Health = append(out.Report.Health, drift.Health{Name: check.name, Passed: check.passed(), Detail: p.detail(check)})
	}
	return nil
}

// pointToChecks tells the owner of a stack with provisioners how to watch their work.
func pointToChecks(gaps []drift.Gap) {
	for i, gap := range gaps {
		if strings.Contains(gap.Why, "provisioner") {
			gaps[i].Why += " A command or URL under the target's `checks` in `.driftbot.yaml` can watch it."
		}
	}
}

type prober struct {
	job      job.Job
	redactor *redact.Redactor
}

// A result is how one probe ended.
type result struct {
	probe config.Probe
	name  string
	answer
	// err says why it could not run.
	err error
}

// An answer is what a command or a server said.
type answer struct {
	// failure (Prose) is empty when the probe passed.
	failure string
	// output is what the expectations apply to, and complaint is a command's standard error. Both are raw.
	output, complaint string
}

func (r result) passed() bool { return r.err == nil && r.failure == "" }

func (p prober) runAll(ctx context.Context, probes []config.Probe) []result {
	results := make([]result, len(probes))
	uses := map[string]int{}
	for i, probe := range probes {
		name := probe.Name
		if uses[name]++; uses[name] > 1 { // the name is the identity of an item and of a box
			name = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		results[i] = result{probe: probe, name: name}
		results[i].answer, results[i].err = p.run(ctx, probe)
	}
	return results
}

func (p prober) run(ctx context.Context, probe config.Probe) (answer, error) {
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

func (p prober) addCheck(check result, out *assess.Builder) {
	switch report := &out.Report; {
	case check.err != nil:
		if report.Status != drift.Failed {
			report.Status = drift.Partial
		}
		report.Error = strings.TrimSpace(fmt.Sprintf("%s\nThe check %q %s", report.Error, check.name, p.detail(check)))
	case !check.passed():
		out.Add(safety.Subject{Item: drift.Item{
			Address: check.name, Action: drift.Check, Cause: drift.Unknown, Risk: cmp.Or(check.probe.Risk, drift.Medium),
			Detail: p.detail(check), File: p.script(check.probe),
		}})
	}
}

// script returns the repository's file that the probe runs, if it runs one.
func (p prober) script(probe config.Probe) string {
	if len(probe.Run) == 0 || !strings.Contains(probe.Run[0], "/") || path.IsAbs(probe.Run[0]) {
		return ""
	}
	if file := path.Join(p.job.Path, probe.Run[0]); filepath.IsLocal(file) {
		return file
	}
	return ""
}

// detail says, as Prose, why a probe did not pass.
func (p prober) detail(r result) string {
	if r.passed() {
		return ""
	}
	text := r.failure
	if r.err != nil {
		text = "could not run: " + p.redactor.Text(strings.ReplaceAll(r.err.Error(), p.job.Root+"/", ""))
	}
	if said := p.excerpt(r.output + "\n" + r.complaint); said != "" {
		text += ": " + prose.Quote(said)
	}
	return text
}

// excerpt returns the output on one line, or nothing unless all of it may be
// shown. To the `values` setting it is an attribute called output.
func (p prober) excerpt(output string) string {
	const longest = 300
	output = strings.TrimSpace(output)
	change := p.redactor.Change(diff.Leaf{Path: diff.Path{diff.Key("output")}, Kind: drift.Added, After: output}, false)
	if change.After+change.Diff == "" {
		return ""
	}
	return prose.Clip(strings.Join(strings.Fields(p.redactor.Text(output)), " "), longest)
}
