package stack

import (
	"path"
	"path/filepath"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/text/prose"
)

// Expected follows the command that plans.
const Expected = "# Without drift, that says: No changes"

// whereabouts are the backends' settings that only say where the state is.
var whereabouts = strings.Fields(`bucket container_name dynamodb_table encrypt key path prefix profile region resource_group_name
	storage_account_name use_lockfile workspace_dir workspace_key_prefix`)

// Reproduce returns the lines with which a person would plan the target. tool is the planner's name and version, if it was found.
func Reproduce(target engine.Target, tool string, out *assess.Builder) []string {
	recipe := &engine.Recipe{Target: target, Out: out}
	if NeedsCopy(target) { // the tool alone would lack the target's own commands
		return recipe.Lines(recipe.Rescan())
	}
	command := recipe.Environment() + workspaceSetting(target) + toolCommand(target, tool)
	plan := command + " plan"
	for _, name := range target.Config.VarFiles {
		plan += " " + fileFlag(target, "-var-file=", name)
	}
	initialize := command + " init"
	if len(target.Config.BackendConfig) > 0 { // the folder may be set up for another backend
		initialize += " -reconfigure"
	}
	return recipe.Lines(initialize+initFlags(recipe, tool), plan, Expected)
}

// initFlags gives each with a space before it.
func initFlags(recipe *engine.Recipe, tool string) string {
	target := recipe.Target
	var flags string
	for _, setting := range target.Config.BackendConfig {
		key, value, isSetting := strings.Cut(target.Fill(setting), "=")
		switch {
		case !isSetting:
			flags += " " + fileFlag(target, "-backend-config=", setting)
		case recipe.Shows(key, value, whereabouts):
			flags += " " + prose.ShellWord("-backend-config="+key+"="+value)
		default:
			gap := recipe.Gap("the value of " + key + " under backend_config in .driftbot.yaml")
			flags += " " + prose.ShellWord("-backend-config="+key+"="+gap)
		}
	}
	for _, name := range target.Config.VarFiles {
		if strings.HasPrefix(tool, string(program.Names[program.Tofu])) { // its backends and module sources can read variables
			flags += " " + fileFlag(target, "-var-file=", name)
		}
	}
	return flags
}

func workspaceSetting(target engine.Target) string {
	workspace := workspaceOf(target)
	if workspace == "" || workspace == config.DefaultWorkspace || target.Config.Env["TF_WORKSPACE"] != "" {
		return ""
	}
	return "TF_WORKSPACE=" + prose.ShellWord(workspace) + " "
}

func toolCommand(target engine.Target, tool string) string {
	var command string
	switch {
	case target.Engine == program.Terragrunt:
		if strings.HasPrefix(tool, string(program.Names[program.Terraform])) { // Terragrunt would take OpenTofu wherever that is installed
			command += "TG_TF_PATH=terraform "
		}
		return command + "terragrunt run --working-dir " + prose.ShellWord(target.Path) + " --"
	case target.Path == ".":
		return string(target.Engine)
	}
	return string(target.Engine) + " " + prose.ShellWord("-chdir="+target.Path)
}

// fileFlag gives Terragrunt a whole path, since it runs the tool in a folder of its own.
func fileFlag(target engine.Target, flag, name string) string {
	name = target.Fill(name)
	if target.Engine != program.Terragrunt || filepath.IsAbs(name) {
		return prose.ShellWord(flag + name)
	}
	return flag + `"$PWD"/` + prose.ShellWord(path.Join(target.Path, name))
}
