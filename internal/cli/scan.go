package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"driftbot/internal/drift"
	"driftbot/internal/render"
)

func (a *app) scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scan [DIR]",
		Short:   "Find the targets, scan them and print the result",
		Example: "  driftbot scan\n  driftbot scan infra --target 'stacks/prod-*' --format json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			documents, err := a.scanner().ScanFolder(cmd.Context(), argumentOr(args, "."))
			if err != nil {
				return err
			}
			return a.printDocument(documents...)
		},
	}
	cmd.Flags().StringVar(&a.flags.output, "output", "", "write the result to this `file`, whole or not at all")
	a.flags.addKeepGoing(cmd.Flags())
	a.flags.addOutput(cmd.Flags())
	a.flags.addScanning(cmd.Flags())
	return cmd
}

// printDocument prints a scan's result and returns what its exit code should be.
func (a *app) printDocument(documents ...drift.Document) error {
	incomplete := false
	for _, document := range documents {
		incomplete = incomplete || !document.Complete()
		// Where a person reads the result, the errors are in it already.
		if a.terminalWidth(a.Stdout) == 0 || a.flags.output != "" {
			a.logIncomplete(document)
		}
	}
	switch err := a.deliver(documents); {
	case err != nil:
		return cannotWrite(err)
	case incomplete && !a.flags.keepGoing:
		return errReported
	case a.flags.detailedExit && slices.ContainsFunc(documents, drift.Document.Drifted):
		return errDrift
	}
	return nil
}

func (a *app) logIncomplete(document drift.Document) {
	skipped := 0
	for _, report := range document.Reports {
		switch {
		case report.Skipped:
			skipped++
		case report.Status == drift.Partial && drift.IsInventory(report.Target):
			a.log.Warn("the account was not searched whole", "target", report.Target, "why", report.Error)
		case !report.Status.Complete():
			a.log.Error("the scan was not complete", "target", report.Target, "status", report.Status, "error", report.Error)
		}
	}
	if skipped > 0 {
		a.log.Warn("the deadline came before some targets were scanned; the next run starts elsewhere", "targets", skipped)
	}
}

func (a *app) format(out io.Writer, documents []drift.Document) (err error) {
	for _, document := range documents {
		switch a.flags.format {
		case "json":
			err = render.JSON(out, document)
		case "markdown":
			_, err = io.WriteString(out, render.Markdown(document, a.Engines.Wording()))
		default:
			_, err = io.WriteString(out, render.Text(document, a.Engines.Wording(), a.colour() && a.flags.output == ""))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deliver prints the result, or writes --output so that a full disk leaves neither half a report nor an old one.
func (a *app) deliver(documents []drift.Document) error {
	path := a.flags.output
	if path == "" || path == "-" {
		return a.format(a.Stdout, documents)
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() { // a device, a pipe or a link must not be replaced
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o640)
		if err != nil {
			return err
		}
		return errors.Join(a.format(file, documents), file.Close())
	}
	err := a.replaceFile(path, documents)
	if err != nil {
		_ = os.Remove(path) // there may be no old one
	}
	return err
}

func (a *app) replaceFile(path string, documents []drift.Document) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o640))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if err := a.format(file, documents); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
