package cli

import (
	"context"

	"github.com/spf13/cobra"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/scan"
)

func (a *app) runCommand() *cobra.Command {
	return a.withRunFlags(&cobra.Command{
		Use:   "run [DIR]",
		Short: "Scan, answer waiting commands, and bring the issues up to date",
		Long: "Scan, answer waiting commands, and bring the issues up to date.\n\n" +
			"With DIR it scans that working copy. Without, it clones the configured repositories.",
		Example: "  DRIFTBOT_TOKEN=... driftbot run .\n  driftbot run --config operator.yaml --shard 0/3",
	}, false)
}

func (a *app) commandsCommand() *cobra.Command {
	return a.withRunFlags(&cobra.Command{
		Use:   "commands [DIR]",
		Short: "Answer waiting comment commands, scanning just what they ask for",
	}, true)
}

func (a *app) withRunFlags(cmd *cobra.Command, commandsOnly bool) *cobra.Command {
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		run := a.beginRun(!commandsOnly)
		visit := fleet.Visit{Dir: argumentOr(args, ""), CommandsOnly: commandsOnly}
		return run.finish(cmd.Context(), a.visit(cmd.Context(), visit, func(*fleet.Fleet) {}, run.take))
	}
	a.flags.addOutput(cmd.Flags())
	a.flags.addScanning(cmd.Flags())
	a.flags.addForge(cmd.Flags())
	a.flags.addWriting(cmd.Flags())
	return cmd
}

// visit connects, lets the caller adjust the run, and takes each repository in turn.
func (a *app) visit(ctx context.Context, v fleet.Visit, adjust func(*fleet.Fleet), take func(context.Context, fleet.Outcome)) error {
	if v.Dir != "" { // before the forge, whose settings may be in a folder that is not there
		if _, err := scan.OpenConfig(v.Dir, a.Engines); err != nil {
			return err
		}
	}
	f, err := a.connect(ctx, v.Dir)
	if err != nil {
		return err
	}
	adjust(f)
	return f.RunAll(ctx, v, take)
}
