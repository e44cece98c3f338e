package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"driftbot/internal/config"
	"driftbot/internal/fleet"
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
		return run.finish(cmd.Context(), a.visit(cmd.Context(), visit{dir: argumentOr(args, ""), commandsOnly: commandsOnly}, run.take))
	}
	a.flags.addOutput(cmd.Flags())
	a.flags.addScanning(cmd.Flags())
	a.flags.addForge(cmd.Flags())
	a.flags.addWriting(cmd.Flags())
	return cmd
}

// visit says which repositories a run takes, and what it does there.
type visit struct {
	dir          string
	commandsOnly bool
	// only narrows the run to some repositories and targets.
	only  config.Schedule
	drain time.Duration
}

// visit runs each repository in turn. Its error is about the run as a whole; each outcome has its own.
func (a *app) visit(ctx context.Context, v visit, take func(context.Context, fleet.Outcome)) error {
	if v.dir != "" { // before the forge, whose settings may be in a folder that is not there
		if _, err := scan.OpenConfig(v.dir); err != nil {
			return err
		}
	}
	f, err := a.connect(ctx, v.dir)
	if err != nil {
		return err
	}
	if f.Drain = v.drain; len(v.only.Targets) > 0 {
		f.Scan.Share.Filters = v.only.Targets
	}
	repositories, err := f.Repositories(ctx)
	for _, r := range fleet.InTurn(repositories, f.Scan.Deadline) {
		wanted := len(v.only.Repositories) == 0 || slices.ContainsFunc(v.only.Repositories, func(glob string) bool {
			return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(r.Name))
		})
		if r.Dir = v.dir; wanted && ctx.Err() == nil {
			take(ctx, f.Run(ctx, r, v.commandsOnly))
		}
	}
	return errors.Join(err, ctx.Err())
}
