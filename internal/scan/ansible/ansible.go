// Package ansible finds drift by running a playbook in check mode.
//
// It runs the real ansible-playbook, 2.14 to 2.20, and reads only what its own
// callback plugin records. A run without a final event is a failure, a host that
// dropped out makes the report partial, and a task that check mode cannot judge
// is listed as not checked. An address is made of the playbook's own text and
// the names of things on the host, so it holds no secret and no line number.
// Ansible's own files (retry lists, logs, caches, bytecode) stay out of the
// working copy.
package ansible

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"driftbot/internal/assess"
	"driftbot/internal/drift"
	"driftbot/internal/paths"
	"driftbot/internal/proc"
	"driftbot/internal/prose"
	"driftbot/internal/scan/job"
)

// Scan checks one playbook against its hosts.
func Scan(ctx context.Context, j job.Job, out *assess.Builder) error {
	if err := scan(ctx, j, out); err != nil {
		return errors.New(withoutLocalPaths(j, err.Error()))
	}
	return nil
}

func scan(ctx context.Context, j job.Job, out *assess.Builder) error {
	if err := checkPlaybook(j); err != nil {
		return err
	}
	command, err := prepare(j, &out.Redactor.Secrets)
	if err != nil {
		return err
	}
	out.Report.Reproduce = []string{reproduce(j, &out.Redactor)}
	ended, err := proc.Run(ctx, command)
	if errors.As(err, &proc.NotInstalledError{}) {
		return fmt.Errorf("%w; install ansible-core 2.14 or later", err)
	} else if err != nil {
		return err
	}
	run, err := readRecording(filepath.Join(j.TempDir, eventsFile), &out.Redactor.Secrets)
	if err != nil {
		return fmt.Errorf("cannot read what the check run recorded: %w", err)
	}
	(&reporter{job: j, run: run, out: out}).report()
	return verdict(j, run, ended)
}

// reporter turns a recording into a report. It does no I/O.
type reporter struct {
	job job.Job
	run *recording
	out *assess.Builder
}

func (r *reporter) report() {
	if r.run.version != "" {
		r.out.Report.Tool = "ansible-core " + r.run.version
	}
	r.assignAddresses()
	handlers, guesses := r.handlersByHost(), r.run.guesses()
	r.addItems(handlers, guesses)
	r.addRefreshes(handlers)
	r.addGaps(guesses)
	r.warnOfRealRuns()
	if lost := r.lostHosts(); lost != "" {
		r.out.Report.Status, r.out.Report.Error = drift.Partial, lost
	}
	for _, t := range r.run.tasks {
		if role := r.inRepository(t.RolePath); role != "" && !paths.Inside(role, r.job.Path) {
			r.out.Report.Folders = append(r.out.Report.Folders, role)
		}
	}
}

// inRepository returns a file's path from the repository's root, or "" for a file elsewhere, such as an installed role.
func (r *reporter) inRepository(file string) string { return paths.Relative(file, r.job.Root) }

// verdict fails a run whose recording cannot be taken at its word. Ansible
// exits with 0 when it has checked nothing, and with 4 for several reasons.
func verdict(j job.Job, run *recording, ended proc.Result) error {
	settings := j.Config.Ansible
	switch {
	case run.recap == nil:
		return fmt.Errorf("%s stopped before the end of %s, with the exit code %d:\n%s",
			program, path.Join(j.Path, settings.Playbook), ended.ExitCode, cmp.Or(diagnostics(ended.Stderr), "It gave no reason."))
	case run.recap.Broken != "":
		return fmt.Errorf("driftbot's callback plugin lost an event (%s) with ansible-core %s; it supports 2.14 to 2.20, and needs room in the temporary folder",
			run.recap.Broken, run.version)
	case len(run.unexplained()) > 0:
		return fmt.Errorf("%s failed outside any task:\n%s", prose.JoinAnd(run.unexplained()), diagnostics(ended.Stderr))
	case len(run.losses()) > 0:
		return nil
	case ended.ExitCode != 0:
		return fmt.Errorf("%s exited with %d:\n%s", program, ended.ExitCode, diagnostics(ended.Stderr))
	case len(run.results) == 0 && len(run.emptyPlays) > 0:
		return errors.New("no host matches the playbook, so nothing was checked; correct the target's `inventory` or `limit`, or the plays' `hosts`")
	case !run.checkedAnything():
		return errors.New("the playbook has no task to run, so nothing was checked; correct the target's `playbook`, `tags` or `skip_tags`")
	}
	return nil
}

// withoutLocalPaths makes a message the same on every machine.
func withoutLocalPaths(j job.Job, text string) string {
	return strings.NewReplacer(j.Root+"/", "", j.TempDir, "TEMP").Replace(text)
}
