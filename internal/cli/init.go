package cli

import (
	"errors"

	"driftbot/internal/cli/setup"

	"github.com/spf13/cobra"
)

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
