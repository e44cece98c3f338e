package run

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
)

// This file is about the tool folders that the code lists. A person's plan sees those, and a copy starts without any.

// addListed gives them to a copy, except those of the folders in which the tool runs.
func addListed(ctx context.Context, private *workcopy.Copy, listings []code.Listing, toolRunsIn []string) error {
	for _, listing := range listings {
		for _, folder := range toolFoldersIn(private.Restore(listing.Folder), listing.Pattern) {
			if slices.Contains(toolRunsIn, filepath.Dir(folder)) {
				continue
			}
			if err := private.AddOmitted(ctx, folder); err != nil {
				return err
			}
		}
	}
	return nil
}

var errListsOwnData = errors.New("the code lists the files in its own .terraform or .terragrunt-cache, " +
	"which each init fills differently; give fileset or source_dir a folder below the stack, or leave those files out")

// checkListings fails if a file in the stack's own tool folders changes the plan.
// Only a plan can tell, since the code may filter what it lists.
func (p *Planning) checkListings(ctx context.Context, shown *plan.Plan) (err error) {
	decoys := p.decoys()
	if len(decoys) == 0 {
		return nil
	}
	for _, decoy := range decoys {
		defer func() { err = errors.Join(err, os.RemoveAll(filepath.Dir(decoy))) }()
		if err := errors.Join(os.MkdirAll(filepath.Dir(decoy), 0o700), os.WriteFile(decoy, nil, 0o600)); err != nil {
			return err
		}
	}
	if _, err := p.plan(ctx); err != nil {
		return err
	}
	withDecoys, err := p.show(ctx)
	if err == nil && !shown.PlansTheSame(withDecoys) {
		return errListsOwnData
	}
	return err
}

// decoys are new files in those folders that a listing would find. Each is named like one that init has written, here or for a person.
func (p *Planning) decoys() []string {
	dir, tree := p.fetched()
	data := filepath.Join(dir, code.DataDir)
	// The code may have been read in the working copy, so each folder is known by two paths.
	folders := map[string]string{filepath.Join(tree.Root().Dir, code.DataDir): data}
	if p.Target.Engine == program.Terragrunt {
		folders[filepath.Join(p.Dir, ".terragrunt-cache")] = filepath.Join(p.workdir.dir, ".terragrunt-cache")
	}
	var decoys []string
	for _, listing := range p.Evaluate(tree, nil).Listings() {
		for listed, actual := range folders {
			below := paths.Relative(listed, listing.Folder)
			if below == "" || !strings.Contains(listing.Pattern, "**") {
				continue
			}
			names := []string{"terraform.tfstate"}
			for _, filled := range []string{actual, filepath.Join(p.original.Dir(), filepath.Base(actual))} {
				pattern := "**/" + filepath.Base(listing.Pattern)
				found, _ := doublestar.Glob(os.DirFS(filled), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
				names = append(names, pie.Top(found, 1)...)
			}
			for _, name := range names {
				decoy := filepath.Join("driftbot-decoy", filepath.Base(name))
				if isListed, _ := doublestar.Match(listing.Pattern, filepath.Join(below, decoy)); isListed {
					decoys = append(decoys, filepath.Join(actual, decoy))
				}
			}
		}
	}
	return decoys
}

// toolFoldersIn lists those that hold a file which the pattern matches.
func toolFoldersIn(folder, pattern string) []string {
	folder = paths.Resolved(folder)
	var found []string
	note := func(name string, _ fs.DirEntry) error {
		steps := strings.Split(filepath.Join(folder, name), "/")
		if at := slices.IndexFunc(steps, code.IsToolFolder); at >= 0 {
			found = append(found, strings.Join(steps[:at+1], "/"))
		}
		return nil
	}
	// The plan reports a pattern that is not sound.
	_ = doublestar.GlobWalk(os.DirFS(folder), pattern, note, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return slices.Compact(slices.Sorted(slices.Values(found)))
}
