package cli

import (
	"github.com/spf13/cobra"

	"driftbot/internal/cli/setup"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [DIR]",
		Short: "Check the tools, the credentials and the bot's permissions",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doctor := setup.Doctor{Engines: a.Engines, Credentials: a.credentials, Connect: a.connect}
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
	return cmd
}
