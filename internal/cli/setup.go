package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"driftbot/internal/cli/setup"
	"driftbot/internal/config"
	"driftbot/internal/text/prose"
)

// This file has the commands that help to set driftbot up.

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a starting .driftbot.yaml",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			summary, err := setup.Init(argumentOr(args, "."), a.Engines, a.Environment)
			return errors.Join(err, a.print(summary))
		},
	}
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [DIR]",
		Short: "Check the tools, the credentials and the bot's permissions",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doctor := setup.Doctor{Engines: a.Engines, Credentials: a.credentials, Connect: a.connect, Scan: a.scanOptions()}
			dir := argumentOr(args, "")
			if dir == "" && len(a.operator.Repositories) == 0 {
				dir = "."
			}
			findings, healthy := doctor.Examine(cmd.Context(), dir)
			if err := a.print(findings); err != nil || healthy {
				return err
			}
			return errReported
		},
	}
	a.flags.addForge(cmd.Flags())
	a.flags.addInventory(cmd.Flags())
	return cmd
}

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
			validation, err := setup.Validate(argumentOr(args, "."), a.Engines, a.Environment, a.Now())
			for _, warning := range validation.Warnings {
				a.log.Warn(prose.Plain(warning))
			}
			if err != nil || validation.Missing && a.flags.config != "" {
				return err
			}
			return a.print(validation.Summary)
		},
	}
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:         "schema [repository | operator]",
		Short:       "Print the JSON Schema of .driftbot.yaml, or of the operator's file",
		Args:        cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		ValidArgs:   []string{"repository", "operator"},
		Annotations: map[string]string{needsNoConfig: "true"},
		RunE: func(_ *cobra.Command, args []string) error {
			schema, err := config.RepositorySchema(a.Engines.Choices())
			if slices.Contains(args, "operator") {
				schema, err = config.OperatorSchema()
			}
			if err != nil {
				return err
			}
			return a.print(string(schema))
		},
	}
}

func currentVersion(version string) string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:         "version",
		Short:       "Print the version",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{needsNoConfig: "true"},
		RunE: func(*cobra.Command, []string) error {
			return a.print(fmt.Sprintf("driftbot %s (%s, %s/%s)\n", currentVersion(a.Version), runtime.Version(), runtime.GOOS, runtime.GOARCH))
		},
	}
}
