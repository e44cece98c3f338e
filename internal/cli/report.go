package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/elliotchance/pie/v2"
	"github.com/spf13/cobra"

	"driftbot/internal/drift"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/textfile"
)

func (a *app) reportCommand() *cobra.Command {
	var name, before, after string
	cmd := &cobra.Command{
		Use:   "report {FILE... | --before CATALOG --after CATALOG}",
		Short: "Print the same result from saved output; - is standard input",
		Example: "  tofu show -json tfplan | driftbot report -\n  driftbot report plan.json --name stacks/platform --format json\n" +
			"  driftbot report last_run_report.yaml\n  driftbot report --before deployed.json --after new.json",
		RunE: func(_ *cobra.Command, args []string) error {
			if err := checkReportArguments(args, name, before, after); err != nil {
				return err
			}
			project, err := scan.OpenConfig(".", a.Engines)
			if err != nil {
				return err
			}
			read := a.savedReader(args, name, before, after)
			return a.printSaved(read(project, a.scanOptions()))
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the `target`'s name (default: from the file's)")
	cmd.Flags().StringVar(&before, "before", "", "the Puppet `catalog` that is deployed")
	cmd.Flags().StringVar(&after, "after", "", "the Puppet `catalog` to compare with it")
	a.flags.addOutput(cmd.Flags())
	a.flags.addValues(cmd.Flags())
	return cmd
}

func (a *app) savedReader(files []string, name, before, after string) func(*scan.Project, scan.Options) drift.Document {
	saved := func(path string) engine.File {
		return engine.File{Path: path, Read: func() ([]byte, error) { return a.readInput(path) }}
	}
	return func(project *scan.Project, options scan.Options) drift.Document {
		if before != "" {
			return project.CompareSaved(name, saved(before), saved(after), options)
		}
		return project.ReadSaved(name, pie.Map(files, saved), options)
	}
}

// printSaved gives a lone file that could not be read one message. JSON still gets its failed report, which sync can file.
func (a *app) printSaved(document drift.Document) error {
	if only := document.Reports[0]; len(document.Reports) == 1 && only.Status == drift.Failed && !only.HasFindings() && a.flags.format == "text" {
		return errors.New(only.Error)
	}
	return a.printDocument(document)
}

func checkReportArguments(files []string, name, before, after string) error {
	switch {
	case (before == "") != (after == ""):
		return errors.New("--before and --after go together; give each one Puppet catalog")
	case before != "" && len(files) > 0:
		return errors.New("give either files, or --before and --after")
	case before == "-" && after == "-":
		return errors.New("only one of --before and --after can be standard input")
	case before == "" && len(files) == 0:
		return errors.New("name a file of plan JSON or a Puppet report, - for standard input, or two Puppet catalogs with --before and --after")
	case name != "" && len(files) > 1:
		return errors.New("--name names one target; give it one file")
	}
	return nil
}

// readInput reads a file named on the command line.
func (a *app) readInput(path string) ([]byte, error) {
	if path == "-" {
		return textfile.ReadAll(a.Stdin, textfile.MaxOutput)
	}
	data, err := textfile.Read(path, textfile.MaxOutput)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the file %s does not exist; check its path", path)
	}
	return data, err
}
