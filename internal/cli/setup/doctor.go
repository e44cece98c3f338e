package setup

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/cli/connect"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/pulls"
	"driftbot/internal/issue/triage"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// Doctor checks the tools, the credentials and the bot's permissions. It goes on after each finding, so that one run shows everything to fix.
type Doctor struct {
	Engines     engine.Set
	Credentials *connect.Credentials
	// Connect opens the forges for a folder, or with "" the configured ones.
	Connect func(ctx context.Context, dir string) (*fleet.Fleet, error)
	// Scan is how a sweep would scan.
	Scan scan.Options

	out    strings.Builder
	failed bool
}

// Examine returns a line for each finding, and whether every need is met. With no folder, any tool could be needed.
func (d *Doctor) Examine(ctx context.Context, dir string) (findings string, healthy bool) {
	policy := d.examineFolder(ctx, dir)
	d.examineForges(ctx, dir, policy)
	return d.out.String(), !d.failed
}

// check records a finding. A need that is not met fails the run, and a wish is a warning.
func (d *Doctor) check(need bool, what string, err error) bool {
	verdict := "ok"
	if err != nil {
		verdict = "warn"
		what += ": " + err.Error()
	}
	if err != nil && need {
		verdict = "FAIL"
		d.failed = true
	}
	fmt.Fprintf(&d.out, "%-5s %s\n", verdict, prose.OneLine(strings.ReplaceAll(d.Credentials.Mask(what), "\n", "; ")))
	return err == nil
}

// examineFolder checks the configuration and the tools.
func (d *Doctor) examineFolder(ctx context.Context, dir string) *drift.Policy {
	policy := &drift.Policy{}
	tools := d.Engines.Tools()
	if dir != "" {
		project, err := scan.Open(dir, d.Engines, d.Credentials.ChildEnvironment())
		if !d.check(true, "configuration", err) {
			return policy
		}
		d.check(true, string(prose.Count(len(project.Targets), "target")), scan.CheckSelection(dir, *project.Scope(drift.Share{})))
		if project.Err() != nil {
			d.check(true, "finding the targets", project.Err())
		}
		policy = project.Config.Policy()
		targets := slices.Concat(project.Targets, project.Unlisted)
		defer d.examineAccounts(ctx, project)
		defer d.examineTargets(ctx, targets)
		tools = slices.DeleteFunc(tools, func(tool engine.Tool) bool {
			return !slices.ContainsFunc(targets, func(target engine.Target) bool {
				return target.Engine == tool.Engine && len(target.Config.Command) == 0
			})
		})
	}
	d.examineProgram(ctx, dir == "", "git")
	for _, tool := range tools {
		if tool.Program != "" {
			d.examineProgram(ctx, dir != "", tool.Program)
		}
	}
	return policy
}

// examineTargets gives one line to all the targets of which there is the same to say.
func (d *Doctor) examineTargets(ctx context.Context, targets []engine.Target) {
	type verdict struct {
		program, problem string
		fails            bool
	}
	examiners := map[drift.Engine]engine.Examiner{}
	names := map[verdict][]string{}
	var verdicts []verdict
	for _, target := range targets {
		if newExaminer := d.Engines.Of(target.Engine).NewExaminer; examiners[target.Engine] == nil && newExaminer != nil {
			examiners[target.Engine] = newExaminer()
		}
		if examiners[target.Engine] == nil {
			continue
		}
		target.Env, target.TempDir = d.Credentials.ChildEnvironment(), os.TempDir()
		program, warning, err := examiners[target.Engine](ctx, target)
		v := verdict{program, prose.Plain(warning), err != nil}
		if err != nil {
			v.problem = err.Error()
		}
		verdicts = append(verdicts, v)
		names[v] = append(names[v], target.Name)
	}
	for _, v := range pie.UniqueStable(verdicts) {
		var problem error
		if v.problem != "" {
			problem = errors.New(v.problem)
		}
		d.check(v.fails, strings.TrimSuffix(prose.Plain(prose.Names(names[v], 3))+": "+v.program, ": "), problem)
	}
}

// examineAccounts only warns, since a sweep goes on without these permissions.
func (d *Doctor) examineAccounts(ctx context.Context, project *scan.Project) {
	accounts, err := project.TryAccounts(ctx, d.Scan)
	if err != nil {
		d.check(false, "the stacks' accounts", err)
	}
	for _, account := range accounts {
		if len(account.Gaps) == 0 {
			d.check(false, account.Name+": every type can be listed", nil)
		}
		for _, gap := range account.Gaps {
			d.check(false, account.Name+": "+gap.What, errors.New(prose.Plain(gap.Why)))
		}
		d.check(false, account.Name+": its log says who made a change", account.LogError)
	}
}

func (d *Doctor) examineProgram(ctx context.Context, need bool, program string) {
	environment := append(d.Credentials.ChildEnvironment(), "CHECKPOINT_DISABLE=1")
	result, err := proc.Run(ctx, proc.Command{Args: []string{program, "--version"}, Env: environment})
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("`%s --version` exits with %d", program, result.ExitCode)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(string(result.Stdout)), "\n")
	d.check(need, strings.TrimSuffix(program+": "+first, ": "), err)
}

func (d *Doctor) examineForges(ctx context.Context, dir string, policy *drift.Policy) {
	f, err := d.Connect(ctx, dir)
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

// examinePulls makes writes that cannot succeed, since a forge checks the token's access before what it is sent.
func examinePulls(ctx context.Context, repository forge.Repository, policy *drift.Policy, check func(need bool, what string, err error)) {
	refusal := func(err error) error {
		if errors.Is(err, forge.ErrMayNotWrite) {
			return err
		}
		return nil
	}
	open, err := repository.PullRequests(ctx, 1)
	check(policy.PullStatus, "the token may read pull requests", err)
	if len(open) > 0 && !policy.NoPullComments {
		_, err := repository.CommentOnPull(ctx, open[0].Number, 0, "")
		check(false, "the token may comment on pull requests", refusal(err))
	}
	if policy.PullStatus {
		noCommit := strings.Repeat("0", 40)
		check(true, "the token may set commit statuses", refusal(repository.SetStatus(ctx, noCommit, forge.Status{Name: pulls.StatusName, State: forge.Pending})))
	}
}

func (d *Doctor) examineRepository(ctx context.Context, r fleet.Repository, policy *drift.Policy) {
	repository, err := r.Account.Forge.Open(ctx, r.Name)
	if !d.check(true, r.Name+": the credential opens it", err) {
		return
	}
	login := repository.Login()
	check := func(need bool, what string, err error) { d.check(need, r.Name+": "+what, err) }
	check(true, "it can have issues", repository.Info().Usable())
	if repository.Info().Public {
		check(false, "it is public", errors.New("its issues will tell every reader about open ports, account IDs and names; make it private, or set values: none"))
	}
	_, err = repository.Issues(ctx, triage.DefaultLabel)
	check(true, login+" can read issues", err)
	// A forge checks the token's scope before it looks for the comment, and there is none with this ID.
	check(true, "the token may write issues", repository.DeleteComment(ctx, math.MaxInt64))
	examinePulls(ctx, repository, policy, check)

	// An App is no collaborator, so for one the question is only whether the forge answers.
	isApp := strings.HasSuffix(login, "[bot]")
	user := login
	if isApp {
		user, _, _ = strings.Cut(r.Name, "/")
	}
	writes, err := repository.CanWrite(ctx, user)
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
