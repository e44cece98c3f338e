package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftbot/internal/coverage"
	"driftbot/internal/drift"
	"driftbot/internal/fleet"
	"driftbot/internal/forge"
	"driftbot/internal/proc"
	"driftbot/internal/prose"
	"driftbot/internal/scan"
	"driftbot/internal/triage"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [DIR]",
		Short: "Check the tools, the credentials and the bot's permissions",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			d := &doctor{app: a}
			dir := argumentOr(args, "")
			if dir == "" && len(a.operator.Repositories) == 0 {
				dir = "."
			}
			d.examineForges(cmd.Context(), dir, d.examineFolder(cmd.Context(), dir))
			if err := a.print(d.out.String()); err != nil || !d.failed {
				return err
			}
			return errReported
		},
	}
	a.flags.addForge(cmd.Flags())
	return cmd
}

// doctor goes on after each finding, so that one run shows everything to fix.
type doctor struct {
	*app
	out    strings.Builder
	failed bool
}

// check records a finding. A need that is not met fails the run, and a wish is a warning.
func (d *doctor) check(need bool, what string, err error) bool {
	verdict := "ok"
	if err != nil {
		verdict, what, d.failed = map[bool]string{true: "FAIL", false: "warn"}[need], what+": "+err.Error(), d.failed || need
	}
	fmt.Fprintf(&d.out, "%-5s %s\n", verdict, prose.OneLine(strings.ReplaceAll(d.secrets.mask(what), "\n", "; ")))
	return err == nil
}

var programs = map[drift.Engine]string{drift.Ansible: "ansible-playbook"}

// examineFolder checks the configuration and the tools. Without a folder, any tool could be needed.
func (d *doctor) examineFolder(ctx context.Context, dir string) *drift.Policy {
	policy, engines := &drift.Policy{}, drift.Engines
	env := d.scanOptions().Env
	if dir != "" {
		project, err := scan.Open(dir, env)
		if !d.check(true, "configuration", err) {
			return policy
		}
		d.check(true, prose.Count(len(project.Targets), "target"), scan.CheckSelection(dir, *project.Scope(coverage.Share{})))
		policy, engines = project.Config.Policy(), nil
		for _, target := range project.Targets {
			if !slices.Contains(engines, target.Engine) {
				engines = append(engines, target.Engine)
			}
		}
	}
	version := func(need bool, program string) {
		result, err := proc.Run(ctx, proc.Command{Args: []string{program, "--version"}, Env: append(slices.Clip(env), "CHECKPOINT_DISABLE=1")})
		if err == nil && result.ExitCode != 0 {
			err = fmt.Errorf("`%s --version` exits with %d", program, result.ExitCode)
		}
		first, _, _ := strings.Cut(strings.TrimSpace(string(result.Stdout)), "\n")
		d.check(need, strings.TrimSuffix(program+": "+first, ": "), err)
	}
	version(dir == "", "git")
	for _, engine := range engines {
		version(dir != "", cmp.Or(programs[engine], string(engine)))
	}
	return policy
}

func (d *doctor) examineForges(ctx context.Context, dir string, policy *drift.Policy) {
	f, err := d.connect(ctx, dir)
	if !d.check(true, "forge settings and credential", err) {
		return
	}
	repositories, err := f.Repositories(ctx)
	if err != nil {
		d.check(true, "repositories", err)
	}
	for _, r := range repositories {
		d.examineRepository(ctx, r, policy)
	}
}

func (d *doctor) examineRepository(ctx context.Context, r fleet.Repository, policy *drift.Policy) {
	repository, err := r.Account.Forge.Open(ctx, r.Name)
	if !d.check(true, r.Name+": the credential opens it", err) {
		return
	}
	login := repository.Login()
	check := func(need bool, what string, err error) { d.check(need, r.Name+": "+what, err) }
	check(true, "it can have issues", repository.Info().Usable())
	_, err = repository.Issues(ctx, triage.DefaultLabel)
	check(true, login+" can read issues", err)
	// A forge checks the token's scope before it looks for the comment, and there is none with this ID.
	check(true, "the token may write issues", repository.DeleteComment(ctx, math.MaxInt64))
	_, err = repository.PullRequests(ctx, 1)
	check(false, "the token may read pull requests", err)

	// An App is no collaborator, so for one the question is only whether the forge answers.
	isApp := strings.HasSuffix(login, "[bot]")
	owner, _, _ := strings.Cut(r.Name, "/")
	writes, err := repository.CanWrite(ctx, map[bool]string{true: owner, false: login}[isApp])
	if err == nil && !isApp && !writes {
		check(true, login+" has write access", errors.New("without it the forge drops labels and assignees; make it a collaborator with write access"))
	}
	check(false, "commands can be authorized by write access", err)
	for _, team := range policy.Teams {
		member, err := repository.InTeam(ctx, team, login)
		if err == nil && !member && repository.Info().Kind == forge.GitHub {
			continue // GitHub says the same of a team that does not exist
		}
		check(false, "commands can be authorized by the team "+team, err)
	}
}
