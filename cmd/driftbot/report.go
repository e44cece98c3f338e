package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"driftbot/internal/scan"
	"driftbot/internal/textfile"
)

func (a *app) reportCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:     "report FILE...",
		Short:   "Print the same result from saved output; - is standard input",
		Example: "  tofu show -json tfplan | driftbot report -\n  driftbot report plan.json --name stacks/platform --format json",
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return errors.New("name a file of plan JSON, or - for standard input")
			case name != "" && len(args) > 1:
				return errors.New("--name names one target; give it one file")
			}
			project, err := scan.OpenConfig(".")
			if err != nil {
				return err
			}
			var files []scan.Saved
			for _, path := range args {
				files = append(files, scan.Saved{Path: path, Target: name, Read: func() ([]byte, error) { return a.readInput(path) }})
			}
			return a.printDocument(project.ReadSaved(files, a.scanOptions()))
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the `target`'s name (default: from the file's)")
	a.flags.addOutput(cmd.Flags())
	a.flags.addValues(cmd.Flags())
	return cmd
}

// readInput reads a file named on the command line.
func (a *app) readInput(path string) ([]byte, error) {
	if path == "-" {
		return textfile.ReadAll(a.stdin, textfile.MaxOutput)
	}
	data, err := textfile.Read(path, textfile.MaxOutput)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the file %s does not exist; check its path", path)
	}
	return data, err
}
