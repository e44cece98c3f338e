package cli

import (
	"github.com/spf13/cobra"

	"driftbot/internal/render"
	"driftbot/internal/scan"
	"driftbot/internal/text/prose"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [DIR]",
		Short:   "Print each target with its engine and why, and what is left out",
		Example: "  driftbot list\n  driftbot list --shard 0/3 --format json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options := a.scanOptions()
			project, err := scan.Open(argumentOr(args, "."), a.Engines, options.Env)
			if err != nil {
				return err
			}
			listing, err := project.List(cmd.Context(), options)
			if err != nil {
				return err
			}
			if a.flags.format == "json" {
				err = cannotWrite(render.JSON(a.Stdout, listing))
			} else {
				err = a.print(listing.Text())
			}
			for _, problem := range listing.Problems {
				a.log.Error(prose.OneLine(problem))
			}
			if err == nil && len(listing.Problems) > 0 {
				return errReported
			}
			return err
		},
	}
	a.flags.addOutput(cmd.Flags())
	a.flags.addScanning(cmd.Flags())
	return cmd
}
