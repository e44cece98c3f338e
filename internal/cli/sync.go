package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record/migrate"
	"driftbot/internal/system/textfile"
)

func (a *app) syncCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sync REPORT...",
		Short:   "Bring the issues up to date from JSON reports; - is standard input",
		Example: "  driftbot scan --format json > report.json\n  DRIFTBOT_TOKEN=... driftbot sync report.json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			documents, err := a.readDocuments(args)
			if err != nil {
				return err
			}
			run := a.beginRun(slices.ContainsFunc(documents, func(d drift.Document) bool {
				return d.Scope == nil && len(d.Reports) > 0 || d.Scope != nil && !d.Scope.OnRequest
			}))
			return run.finish(cmd.Context(), a.syncDocuments(cmd.Context(), documents, run))
		},
	}
	a.flags.addOutput(cmd.Flags())
	a.flags.addShare(cmd.Flags())
	a.flags.addForge(cmd.Flags())
	a.flags.addWriting(cmd.Flags())
	a.flags.addCache(cmd.Flags())
	return cmd
}

// readDocuments reads every file before anything is written. Reports of saved output become one document, and so one pass.
func (a *app) readDocuments(paths []string) ([]drift.Document, error) {
	var documents []drift.Document
	for _, path := range paths {
		data, err := a.readInput(path)
		if err != nil {
			return nil, err
		}
		data, _ = textfile.SkipLogs(data, textfile.JSONWith("reports"))
		parsed, err := drift.ParseDocuments(data)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		for _, document := range parsed {
			migrate.Reports(document.Reports)
			if document, err = document.Narrow(a.flags.share()); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			if at := slices.IndexFunc(documents, document.CanJoin); at >= 0 {
				documents[at].Reports = append(documents[at].Reports, document.Reports...)
			} else {
				documents = append(documents, document)
			}
		}
	}
	return documents, nil
}

func (a *app) syncDocuments(ctx context.Context, documents []drift.Document, run *run) error {
	documents = slices.DeleteFunc(documents, func(d drift.Document) bool { return d.Idle })
	if len(documents) == 0 {
		return nil
	}
	f, err := a.connect(ctx, "")
	if err != nil {
		return err
	}
	return f.SyncAll(ctx, documents, run.take)
}
