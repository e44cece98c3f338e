package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"driftbot/internal/text/prose"
)

func (a *app) fetchCommand() *cobra.Command {
	var commandsOnly bool
	cmd := &cobra.Command{
		Use:   "fetch [DIR]",
		Short: "Clone the configured repositories, for a scan that has no credential",
		Long:  "Clone the configured repositories into DIR (default: checkouts), which `driftbot scan DIR` then scans with no forge credential.",
		Example: "  driftbot fetch work --config operator.yaml\n  driftbot scan work --format json --output report.json --keep-going\n" +
			"  driftbot sync report.json --config operator.yaml",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := filepath.Abs(argumentOr(args, "checkouts"))
			if err != nil {
				return err
			}
			f, err := a.connect(cmd.Context(), "")
			if err != nil {
				return err
			}
			manifest, err := f.Fetch(cmd.Context(), dir, commandsOnly)
			if err != nil {
				return err
			}
			var lines string
			for _, checkout := range manifest.Checkouts {
				if checkout.Error != "" {
					a.log.Error("cannot fetch", "repository", checkout.Repository, "error", checkout.Error)
					err = errReported
					continue
				}
				lines += prose.OneLine(fmt.Sprintf("%s  %s", checkout.Repository, filepath.Join(dir, checkout.Dir))) + "\n"
			}
			if a.flags.keepGoing {
				err = nil
			}
			return errors.Join(err, a.print(lines))
		},
	}
	cmd.Flags().BoolVar(&commandsOnly, "for-commands", false, "clone only where a command is waiting, and have the scan take only what commands ask for")
	cmd.Flags().StringVar(&a.flags.cacheDir, "cache-dir", "", "the `folder` that makes the next look for commands cheaper (default: the user's cache)")
	a.flags.addKeepGoing(cmd.Flags())
	a.flags.addShare(cmd.Flags())
	a.flags.addForge(cmd.Flags())
	return cmd
}
