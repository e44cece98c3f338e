package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"driftbot/internal/assess"
	"driftbot/internal/config"
	"driftbot/internal/prose"
	"driftbot/internal/render"
	"driftbot/internal/scan"
)

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate [DIR | FILE]",
		Short: "Check .driftbot.yaml, and the file given by --config",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if a.flags.config != "" { // it was loaded before any command ran
				if err := a.print(a.flags.config + " is valid\n"); err != nil {
					return err
				}
			}
			path := argumentOr(args, ".")
			info, err := os.Stat(path)
			switch {
			case err != nil:
				return fmt.Errorf("%s does not exist; name a repository's folder or its .driftbot.yaml", path)
			case info.IsDir():
				return a.validateProject(path)
			case slices.Contains(config.FileNames, filepath.Base(path)):
				return a.validateProject(filepath.Dir(path))
			}
			if _, err := config.LoadRepository(path); err != nil {
				if _, asOperator := config.LoadOperator(path); asOperator != nil {
					return err
				}
			}
			return a.print(path + " is valid\n")
		},
	}
}

func (a *app) validateProject(dir string) error {
	project, err := scan.Open(dir, a.environment)
	if err != nil {
		return err
	}
	if project.ConfigFile == "" {
		if a.flags.config != "" {
			return nil
		}
		return a.print(fmt.Sprintf("There is no .driftbot.yaml, which is fine: %s found\n", prose.Count(len(project.Targets), "target")))
	}
	name := filepath.Base(project.ConfigFile)
	var problems []error
	for _, target := range project.Targets {
		if info, err := os.Stat(target.Dir()); err != nil || !info.IsDir() {
			problems = append(problems, fmt.Errorf("%s:%d: the folder %s does not exist; correct the `path`", name, target.Config.Line, target.Path))
		}
	}
	for _, warning := range assess.IgnoreWarnings(assess.Policy{Ignore: project.Config.Ignore, Now: a.now()}, nil, false) {
		a.log.Warn(render.Plain(warning))
	}
	if len(problems) > 0 {
		return errors.Join(problems...)
	}
	return a.print(fmt.Sprintf("%s is valid: %s\n", name, prose.Count(len(project.Targets), "target")))
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:         "schema [repository | operator]",
		Short:       "Print the JSON Schema of .driftbot.yaml, or of the operator's file",
		Args:        cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		ValidArgs:   []string{"repository", "operator"},
		Annotations: map[string]string{needsNoConfig: "true"},
		RunE: func(_ *cobra.Command, args []string) error {
			generate := config.RepositorySchema
			if slices.Contains(args, "operator") {
				generate = config.OperatorSchema
			}
			schema, err := generate()
			if err != nil {
				return err
			}
			return a.print(string(schema))
		},
	}
}
