package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"driftbot/internal/drift"
	"driftbot/internal/render"
	"driftbot/internal/scan"
)

func (a *app) scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scan [DIR]",
		Short:   "Find the targets, scan them and print the result",
		Example: "  driftbot scan\n  driftbot scan infra --target 'stacks/prod-*' --format json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			document, err := a.scanFolder(cmd.Context(), folderIn(args), a.scanOptions())
			if err != nil {
				return err
			}
			return a.printDocument(document)
		},
	}
	a.flags.addOutput(cmd.Flags())
	a.flags.addScanning(cmd.Flags())
	return cmd
}

func folderIn(args []string) string { return append(args, ".")[0] }

// scanFolder scans a folder that a person named, for whom finding nothing is a mistake and not a clean result.
func (a *app) scanFolder(ctx context.Context, dir string, options scan.Options) (drift.Document, error) {
	project, err := scan.Open(dir, options.Env)
	if err != nil {
		return drift.Document{}, err
	}
	names := project.Scope(options.Share).Targets
	if len(names) == 0 {
		return drift.Document{}, fmt.Errorf("found nothing to scan in %s: no OpenTofu, Terraform or Terragrunt stack, and no `targets` in a .driftbot.yaml; "+
			"run `driftbot init` there to list Puppet and Ansible targets", dir)
	}
	if !slices.ContainsFunc(names, options.Share.Selects) {
		return drift.Document{}, fmt.Errorf("--target %s matches no target; there are %s",
			drift.JoinAnd(options.Share.Filters), render.Plain(drift.QuoteList(names, 10)))
	}
	return project.Scan(ctx, options)
}

// printDocument prints a scan's result and returns what its exit code should be.
func (a *app) printDocument(document drift.Document) error {
	var text string
	var err error
	switch a.flags.format {
	case "json":
		text, err = render.JSON(document)
	case "markdown":
		text = render.Markdown(document)
	default:
		text = render.Text(document, a.colour())
	}
	if err != nil {
		return err
	}
	if err := a.print(text); err != nil {
		return err
	}

	failed := false
	for _, report := range document.Reports {
		if failed = failed || !report.Status.Complete(); !report.Status.Complete() && a.terminalWidth(a.stdout) == 0 {
			a.log.Error("the scan was not complete", "target", report.Target, "status", report.Status, "error", report.Error)
		}
	}
	if failed {
		return errReported
	}
	return a.driftExit(document)
}

func (a *app) driftExit(documents ...drift.Document) error {
	if a.flags.detailedExit && slices.ContainsFunc(documents, drift.Document.Drifted) {
		return errDrift
	}
	return nil
}
