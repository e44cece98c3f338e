package run

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/config"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

// unplannedWorkspaces are a stack's workspaces that no target plans.
type unplannedWorkspaces struct {
	Names []string
	// Unknown means that they could not be listed.
	Unknown bool
}

func (p *Planning) unplannedWorkspaces(ctx context.Context) unplannedWorkspaces {
	existing, err := slices.Clone(p.Target.Existing), error(nil)
	if existing == nil {
		existing, err = p.listWorkspaces(ctx)
	}
	planned := []string{cmp.Or(p.Workspace, config.DefaultWorkspace)}
	for _, name := range p.Target.Workspaces {
		planned = append(planned, cmp.Or(name, proc.Getenv(p.Target.Env, "TF_WORKSPACE"), config.DefaultWorkspace))
	}
	names := slices.DeleteFunc(existing, func(name string) bool { return slices.Contains(planned, name) })
	return unplannedWorkspaces{Names: names, Unknown: err != nil}
}

// listWorkspaces asks the tool only where the answer is not known already, since that costs a request to the backend.
func (p *Planning) listWorkspaces(ctx context.Context) ([]string, error) {
	switch backend := p.Tree.Root().Backend; {
	case p.Target.Engine == program.Terragrunt && !p.UnitMentions("workspace") && p.Target.WorkspaceGlobs == nil, backend == "http":
		return nil, nil
	case p.Target.Engine != program.Terragrunt && backend == "":
		return code.LocalWorkspaces(p.Dir)
	}
	printed, err := p.tool.run(ctx, proc.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, _, err := tf.WorkspaceList(ctx)
		return err
	})
	var names []string
	for _, match := range otherWorkspace.FindAllSubmatch(printed.Stdout, -1) {
		// Every backend lists the default one, whether or not it has a state.
		if name := string(match[1]); name != config.DefaultWorkspace {
			names = append(names, name)
		}
	}
	if err != nil {
		return names, p.failure("workspace list", err, toollog.PrintedErrors(printed.Stderr))
	}
	return names, nil
}

// ExistingWorkspaces lists those that have a state.
func ExistingWorkspaces(ctx context.Context, target engine.Target) (names []string, evidence assess.Evidence, err error) {
	isForOne := func(setting string) bool { return strings.Contains(setting, "${workspace}") }
	if slices.ContainsFunc(target.Config.BackendConfig, isForOne) {
		return nil, nil, errors.New("its `backend_config` depends on the workspace; list the workspaces by name, or use a glob in `var_files`")
	}
	target.Config.VarFiles = slices.DeleteFunc(slices.Clone(target.Config.VarFiles), isForOne)
	target.Workspace = config.DefaultWorkspace
	if tree := code.Load(target.Dir()); tree.Backend == "" && !tree.Broken && target.Engine != program.Terragrunt && !stack.NeedsCopy(target) {
		names, err = code.LocalWorkspaces(target.Dir())
		return names, nil, err
	}
	result, err := new(Scanner).Do(ctx, target, func(p *Planning, ctx context.Context, _ *Planned) error {
		err := p.init(ctx, "")
		lacksDefault := errors.Is(err, errNoState)
		if err != nil && !lacksDefault {
			return err
		}
		names, err = p.listWorkspaces(ctx)
		if err != nil || lacksDefault || slices.Contains(names, config.DefaultWorkspace) {
			return err
		}
		hasDefault, err := p.hasState(ctx)
		if hasDefault {
			names = append(names, config.DefaultWorkspace)
		}
		return err
	})
	return names, result, err
}

// holdsResource finds a resource in a state.
var holdsResource = regexp.MustCompile(`"mode":\s*"managed"`)

func (p *Planning) hasState(ctx context.Context) (bool, error) {
	printed, err := p.tool.run(ctx, textfile.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.StatePull(ctx)
		return err
	})
	if err != nil {
		return false, p.failure("state pull", err, toollog.PrintedErrors(printed.Stderr))
	}
	return holdsResource.Match(printed.Stdout), nil
}

// otherWorkspace is a line of `workspace list` without the star of the selected one.
var otherWorkspace = regexp.MustCompile(`(?m)^  ([\w.~$&+:=@-]+)\r?$`)

// describe makes one gap of them all, so that workspaces which come and go do not rewrite the issue.
func (u unplannedWorkspaces) describe(out *assess.Builder) {
	const what, mostNames = "other workspaces", 10
	names := pie.Map(u.Names, out.Name)
	switch {
	case u.Unknown:
		out.NotChecked(what, "`workspace list` failed, so the stack may have workspaces that were not planned.")
	case len(names) > 0:
		out.NotChecked(what, "No target plans "+prose.QuoteList(names, mostNames)+". Cover them with the target's `workspaces` in `.driftbot.yaml`, which `driftbot init` can write.")
	}
}
