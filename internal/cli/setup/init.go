// Package setup helps a person get a repository going: it writes a first configuration, checks one, and examines the forge.
//
// It scans nothing, overwrites no file, and leaves nothing on the forge.
package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/prose"
)

// Init writes a starting .driftbot.yaml into dir, and returns what to tell the person.
func Init(dir string, engines engine.Set, environment []string) (string, error) {
	if existing, _ := config.FindRepository(dir); existing != "" {
		return "", fmt.Errorf("%s exists already, and is left as it is; check it with `driftbot validate`", existing)
	}
	project, err := scan.Open(dir, engines, environment)
	if err != nil {
		return "", err
	}
	var suggested []config.Target
	for _, definition := range engines {
		if definition.Suggest != nil {
			suggested = append(suggested, definition.Suggest(dir)...)
		}
	}
	path := filepath.Join(dir, config.FileNames[0])
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(startingFile(project, suggested))
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	next := "driftbot scan"
	if slices.ContainsFunc(suggested, isUnfinished) {
		next = "fill in each " + engine.FillIn + " there, and then run " + next
	}
	return fmt.Sprintf("Wrote %s: %s found, and %s suggested. Next: %s\n",
		path, prose.Count(len(project.Targets), "stack"), prose.Count(len(suggested), "other target"), next), nil
}

func isUnfinished(target config.Target) bool { return strings.Contains(target.Inline(), engine.FillIn) }

func startingFile(project *scan.Project, suggested []config.Target) string {
	const mostListed = 50
	var out strings.Builder
	out.WriteString("version: 1\n\n")
	if len(project.Targets) > 0 {
		out.WriteString("# These stacks are found without being listed:\n")
	}
	for _, target := range project.Targets[:min(len(project.Targets), mostListed)] {
		fmt.Fprintf(&out, "#   %s (%s)\n", prose.OneLine(target.Name), target.Engine)
	}
	out.WriteString("discover:\n  exclude: []          # folders to leave out, such as \"examples/**\"\n\n" +
		"values: safe           # safe, all or none: which values an issue may show\n\n")
	header := "# targets:\n"
	isStack := func(target config.Target) bool {
		return target.Engine == "" && len(target.Workspaces)+len(target.VarFiles) > 0 && !isUnfinished(target)
	}
	if stacks := pie.Filter(suggested, isStack); len(stacks) > 0 {
		header = ""
		out.WriteString("# These stacks have an environment for each workspace or variable file. Check them with: driftbot list\ntargets:\n")
		for _, target := range stacks {
			out.WriteString("  - " + target.Inline() + "\n")
		}
		suggested = pie.FilterNot(suggested, isStack)
	}
	if slices.ContainsFunc(suggested, isUnfinished) {
		out.WriteString("# A backend's settings are not all in the code. Replace each " + engine.FillIn + " with what you give `init -backend-config`.\n")
	}
	if len(suggested) > 0 {
		// Running a playbook connects to its hosts, and some tasks ignore check mode.
		out.WriteString("# These run only once you have checked them and taken away the #.\n")
	} else if header != "" {
		out.WriteString("# List a target to give it workspaces, variable files or checks.\n")
		suggested = []config.Target{{Path: "stacks/platform", Workspaces: []string{"prod", "staging"}, VarFiles: []string{"${workspace}.tfvars"}}}
	}
	out.WriteString(header)
	for _, target := range suggested {
		out.WriteString("#   - " + target.Inline() + "\n")
	}
	out.WriteString("\n# ignore:\n#   - {address: \"kubernetes_deployment_v1.*\", attributes: [\"spec.*.replicas\"], reason: the autoscaler owns it}\n\n" +
		"issues:\n  labels: [drift]\n")
	return out.String()
}
