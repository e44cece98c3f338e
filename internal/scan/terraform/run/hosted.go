package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"driftbot/internal/config"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/hosted"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/git"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// This file gives a stack whose runs belong to HCP Terraform its workspace's variables, and keeps it from being applied.

// findHosted returns an error for a workspace that init would create.
func (p *Planning) findHosted(ctx context.Context, declared stack.Backend) error {
	backend := hosted.Backend{Kind: declared.Kind}
	isKnown := json.Unmarshal(declared.Settings, &backend.Settings) == nil
	address := backend.Address(cmp.Or(p.Workspace, config.DefaultWorkspace), proc.Entries(p.tool.env))
	if !isKnown || !address.IsWhole() {
		return nil
	}
	if _, err := hosted.Open(ctx, address, proc.Entries(p.tool.env)); errors.Is(err, hosted.ErrNoWorkspace) {
		return err
	}
	return nil
}

// followHosted goes by the backend that init has recorded, whatever wrote its settings.
func (p *Planning) followHosted(ctx context.Context, dir string, tree *code.Tree) error {
	data := p.tool.dataDir(dir)
	backend := hosted.Initialized(data)
	if !hosted.IsBackend(backend.Kind) {
		if hosted.IsBackend(tree.Root().Backend) {
			return errors.New("its runs may belong to HCP Terraform, and init left no record of the workspace where driftbot could find it")
		}
		return nil
	}
	workspace, err := hosted.Open(ctx, backend.Address(p.selectedIn(data), proc.Entries(p.tool.env)), proc.Entries(p.tool.env))
	switch {
	case err != nil:
		return err
	case workspace.OnlyStoresState(backend.Kind):
		return nil
	case p.Target.Applies:
		return fmt.Errorf("its runs belong to the HCP Terraform workspace %s, whose policies and approvals an apply from here would pass by; start a run there", workspace)
	case workspace.Branch != "" && !slices.Contains(git.BranchesHere(ctx, git.Repository{Dir: p.original.Root, Env: p.Target.Env}), workspace.Branch):
		return fmt.Errorf("the HCP Terraform workspace %s runs the branch %s, which is not checked out; scan that branch, or leave the target out here", workspace, workspace.Branch)
	case backend.Kind == "remote" && tree.Mentions("terraform.workspace", "tofu.workspace"):
		return fmt.Errorf("its code reads terraform.workspace, which the `remote` backend gives another value here than in the runs of %s; use a `cloud` block", workspace)
	}
	variables, err := workspace.Variables(ctx)
	if err != nil {
		return err
	}
	own, err := p.ownVariables(ctx, backend, tree)
	if err != nil {
		return err
	}
	run, err := hosted.Resolve(variables, own)
	if err != nil {
		return fmt.Errorf("its runs belong to the HCP Terraform workspace %s, and it is planned only with their variables: %w", workspace, err)
	}
	return p.imitate(run)
}

func (p *Planning) hostedFile() string {
	return filepath.Join(p.Target.TempDir, "workspace.tfvars.json")
}

func (p *Planning) ownVariables(ctx context.Context, backend hosted.Backend, tree *code.Tree) (hosted.Own, error) {
	own := hosted.Own{Declared: tree.Root().Variables(), Env: p.Target.Env, Chosen: slices.Collect(maps.Keys(p.Target.Config.Env))}
	for _, file := range p.VarFiles {
		if file != p.hostedFile() {
			own.InFiles = append(own.InFiles, code.SetBy(file)...)
		}
	}
	if p.Target.Engine != program.Terragrunt || backend.Kind != "cloud" { // the `remote` backend sends no input to a run
		return own, nil
	}
	if p.UnitMentions(`"-var`) || p.UnitMentions("_var_files") {
		return own, errors.New("its runs belong to HCP Terraform, and driftbot cannot weigh the variables in the unit's `extra_arguments` against the workspace's; give them as `inputs`")
	}
	rendered, err := p.tool.render(ctx)
	if err != nil {
		return own, errors.New("its runs belong to HCP Terraform, and `terragrunt render` did not tell which variables the unit sets")
	}
	own.Inputs = slices.Collect(maps.Keys(rendered.Inputs))
	return own, nil
}

// imitate gives the plan what a run would get.
func (p *Planning) imitate(run hosted.Run) error {
	maps.Copy(p.tool.env, run.Env)
	for _, assignment := range run.Assignments { // in the environment, where no other user sees them
		p.tool.env["TF_CLI_ARGS_plan"] += " " + prose.ShellWord("-var="+assignment)
	}
	if !slices.Contains(p.VarFiles, p.hostedFile()) {
		p.VarFiles = append(p.VarFiles, p.hostedFile())
		p.tool.passVariableFiles([]string{p.hostedFile()})
	}
	return os.WriteFile(p.hostedFile(), run.File, 0o600)
}

// hasCloudBlock matters because init refuses -reconfigure there, and takes new settings without it.
func (p *Planning) hasCloudBlock() bool {
	_, tree := p.initialized()
	return tree.Root().Backend == "cloud"
}
