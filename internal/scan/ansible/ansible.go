// Package ansible finds drift by running a playbook in check mode.
//
// It runs the real ansible-playbook, 2.14 to 2.21, and reads only what its own
// callback plugin records. A run without a final event is a failure, a host that
// dropped out makes the report partial, and a task that check mode cannot judge,
// or that the run left out, is listed as not checked on its hosts.
// An address is made of the playbook's own text and
// the names of things on the host, so it holds no secret and no line number.
// The playbook runs in a private copy, so nothing that it writes reaches the
// working copy.
package ansible

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// scan checks one playbook against its hosts.
func scan(ctx context.Context, target engine.Target) (assess.Evidence, error) {
	if err := checkPlaybook(target); err != nil {
		return nil, err
	}
	checked := &checkRun{target: target}
	private, err := workcopy.Whole(ctx, target, workcopy.Options{})
	if err != nil {
		return checked, err
	}
	command, err := prepare(target, private, &checked.secrets)
	if err != nil {
		return checked, err
	}
	checked.started = true
	ended, err := proc.Run(ctx, command)
	if errors.As(err, &proc.NotInstalledError{}) {
		return checked, fmt.Errorf("%w; install ansible-core 2.14 or later", err)
	} else if err != nil {
		return checked, err
	}
	checked.run, err = readRecording(filepath.Join(target.TempDir, eventsFile), &checked.secrets)
	if err != nil {
		return checked, fmt.Errorf("cannot read what the check run recorded: %w", err)
	}
	ended.Stderr = []byte(private.Restore(string(ended.Stderr)))
	return checked, verdict(target, checked.run, ended)
}

// checkRun is what came of running a playbook, however far that got.
type checkRun struct {
	target  engine.Target
	secrets redact.Secrets
	started bool
	run     *recording
}

func (c *checkRun) Secrets(secrets *redact.Secrets) { secrets.AddAll(&c.secrets) }

func (c *checkRun) Describe(out *assess.Builder) error {
	out.SpareAddresses() // see sourceText
	if c.started {
		out.Context.Reproduce = reproduce(c.target, out)
	}
	if c.run != nil {
		(&reporter{target: c.target, run: c.run, out: out}).report()
	}
	return nil
}

// reporter turns a recording into a report. It does no I/O.
type reporter struct {
	target engine.Target
	run    *recording
	out    *assess.Builder
	// These list the addresses that tasks can have. Which of them a task that did not start would get is unknown.
	addressesByTitle, addressesByWork map[string][]string
}

func (r *reporter) report() {
	if r.run.version != "" {
		r.out.Context.Tool = "ansible-core " + r.run.version
	}
	r.nameTasks()
	r.assignAddresses()
	r.addItems()
	r.addGaps()
	r.warnOfRealRuns()
	r.addLostHosts()
	r.out.LookedAt(r.run.finishedHosts()...)
	roles := pie.Map(r.run.results, func(res *taskResult) string { return res.task.RolePath })
	for _, folder := range drift.SortedSet(roles) {
		if role := r.inRepository(folder); role != "" && !paths.Inside(role, r.target.Path) {
			r.out.Context.Folders = append(r.out.Context.Folders, role)
		}
	}
}

// inRepository returns a file's path from the repository's root, or "" for a file elsewhere, such as an installed role.
func (r *reporter) inRepository(file string) string { return paths.Relative(file, r.target.Root) }

// verdict fails a run whose recording cannot be taken at its word. Ansible
// exits with 0 when it has checked nothing, and with 4 for several reasons.
func verdict(target engine.Target, run *recording, ended proc.Result) error {
	settings := target.Config.Ansible
	switch {
	case run.recap == nil:
		return fmt.Errorf("%s stopped before the end of %s, with the exit code %d:\n%s",
			program, path.Join(target.Path, settings.Playbook), ended.ExitCode, cmp.Or(diagnostics(ended.Stderr), "It gave no reason."))
	case run.recap.Broken != "":
		return fmt.Errorf("driftbot's callback plugin lost an event (%s) with ansible-core %s; it supports 2.14 to 2.21, and needs room in the temporary folder",
			run.recap.Broken, run.version)
	case len(run.unexplained()) > 0:
		return fmt.Errorf("%s failed outside any task:\n%s", prose.JoinAnd(run.unexplained()), diagnostics(ended.Stderr))
	case len(run.losses()) > 0:
		return nil
	case ended.ExitCode != 0:
		return fmt.Errorf("%s exited with %d:\n%s", program, ended.ExitCode, diagnostics(ended.Stderr))
	case len(run.results) == 0 && slices.ContainsFunc(run.plays, func(p *play) bool { return len(p.Hosts) == 0 }):
		return errors.New("no host matches the playbook, so nothing was checked; correct the target's `inventory` or `limit`, or the plays' `hosts`")
	case !run.checkedAnything():
		return errors.New("the playbook has no task to run, so nothing was checked; correct the target's `playbook`, `tags` or `skip_tags`")
	}
	return nil
}

var (
	// excerpt matches the source lines that Ansible quotes, which may be a variable's value: a
	// block after "The offending line" up to 2.18, and numbered lines with a row of carets since.
	excerpt = lazy.Regexp(`(?ms)^The offending line appears to be:.*?(^\s*\^ here$|\z)|^Origin: <[^\n]*\n\n.*?(\n\n|\z)|^ *\d+( [^\n]*)?$|^ *\^+( column \d+)?$`)
	// nextMessage starts what follows an error that is not part of it.
	nextMessage = regexp.MustCompile(`(?m)^\[(DEPRECATION )?WARNING\]`)
	firstError  = regexp.MustCompile(`(?m)^(ERROR!|\[ERROR\])`)
	blankLines  = regexp.MustCompile(`\n\s*\n`)
)

// diagnostics returns what Ansible said on standard error, from its first error on, without the source that it quotes.
func diagnostics(stderr []byte) string {
	text := excerpt().ReplaceAllString(strings.ReplaceAll(string(stderr), "\r\n", "\n"), "")
	if at := firstError.FindStringIndex(text); at != nil {
		text = nextMessage.Split(text[at[0]:], 2)[0]
	}
	return strings.TrimSpace(blankLines.ReplaceAllString(text, "\n"))
}
