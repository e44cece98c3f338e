package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/spf13/cobra"

	"driftbot/internal/drift"
	"driftbot/internal/drift/patch"
	"driftbot/internal/render"
	"driftbot/internal/scan"
	"driftbot/internal/system/paths"
)

func (a *app) adoptCommand() *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "adopt [DIR] [ADDRESS...]",
		Short: "Print the patch that makes the code say what is live",
		Long: "Print the patch that makes the code say what is live, once a plan of a patched copy has proved it.\n\n" +
			"A finding's real name does as well as its address, alone or after its kind.\n" +
			"Without either it takes every outside change and every rename. What it leaves, and why, goes to standard error.",
		Example: "  driftbot adopt\n  driftbot adopt stacks/app 'aws_instance.web[*]' --write",
		RunE: func(cmd *cobra.Command, args []string) error {
			request := adoptRequest{dir: ".", addresses: args, write: write}
			first := pie.First(args)
			if paths.IsFolder(first) || strings.HasPrefix(first, "./") || strings.HasPrefix(first, "../") {
				request.dir, request.addresses = first, args[1:]
			} else {
				request.mayBeFolder = first != "" && looksLikePath(first)
			}
			return a.adopt(cmd.Context(), request)
		},
	}
	cmd.Flags().BoolVar(&write, "write", false, "also make the edits in the files")
	a.flags.addScanning(cmd.Flags())
	return cmd
}

type adoptRequest struct {
	dir       string
	addresses []string
	write     bool
	// mayBeFolder means that the first of the addresses is either a name or a mistyped folder.
	mayBeFolder bool
}

// checkFolder fails if it is no name. The other addresses were then meant for a folder, and not for all that is here.
func (r adoptRequest) checkFolder(findings []drift.Item) error {
	if !r.mayBeFolder {
		return nil
	}
	first := drift.Resolve(r.addresses, findings)[0]
	if len(first.Items) > 0 {
		return nil
	}
	return fmt.Errorf("%s is not a folder, and no finding matches %s; `driftbot scan` lists them", r.addresses[0], first.Phrase)
}

// looksLikePath tells a mistyped folder from an address, which has a slash only in a key.
func looksLikePath(argument string) bool {
	name, _, _ := strings.Cut(argument, "[")
	return strings.Contains(name, "/") || !strings.ContainsAny(name, ".*")
}

func (a *app) adopt(ctx context.Context, request adoptRequest) error {
	dir, addresses, write := request.dir, request.addresses, request.write
	options := a.scanOptions()
	project, err := scan.Open(dir, a.Engines, options.Env)
	if err != nil {
		return err
	}
	if err := scan.CheckSelection(dir, *project.Scope(options.Share)); err != nil {
		return cmp.Or(project.Err(), request.checkFolder(nil), err)
	}
	names, asked, err := project.ToAdopt(ctx, options, addresses)
	problems := []error{err}
	var adopted, left, edited []string
	for _, name := range names {
		adoption, err := project.Adopt(ctx, options, name, addresses)
		asked = append(asked, adoption.Asked...)
		err = cmp.Or(err, request.checkFolder(asked))
		files := pie.Map(adoption.Files, func(file patch.File) string { return file.Path })
		if err == nil && !write && len(pie.Intersect(files, edited)) > 0 {
			err = errors.New("its patch edits a file that another target's does; take them one by one with --target, or give --write")
		}
		if err == nil && write {
			err = writeFiles(project.Root, adoption.Files)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
			continue
		}
		_, _ = io.WriteString(a.Stderr, render.AdoptionText(adoption, write))
		problems = append(problems, a.print(render.PatchText(adoption.Diff)))
		adopted = append(adopted, adoption.Adopted...)
		edited = append(edited, files...)
		for _, finding := range adoption.Left {
			left = append(left, finding.Address)
		}
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	return cmp.Or(request.checkFolder(asked), a.judgeAdoption(drift.Resolve(addresses, asked), adopted, left))
}

// judgeAdoption fails when an address that was asked for got no edit, or when nothing did though something was changed outside.
func (a *app) judgeAdoption(asked []drift.Match, adopted, left []string) error {
	var failed error
	for _, match := range asked {
		addresses := match.Addresses()
		matches := func(address string) bool { return slices.Contains(addresses, address) }
		switch {
		case slices.ContainsFunc(adopted, matches):
		case slices.ContainsFunc(left, matches):
			failed = errReported
		default:
			return fmt.Errorf("no finding matches %s; `driftbot scan` lists them, "+
				"and a change that it says applying leaves cannot be adopted", match.Phrase)
		}
	}
	switch {
	case len(adopted) > 0:
		return failed
	case len(left) > 0:
		return errReported
	}
	_, _ = fmt.Fprintln(a.Stderr, "Nothing was changed outside or renamed, so there is nothing to adopt.")
	return nil
}
