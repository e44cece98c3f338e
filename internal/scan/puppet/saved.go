package puppet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"driftbot/internal/scan/engine"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/puppet/agentrun"
	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/findings"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// wrote reports whether saved output looks like Puppet's. It may still be broken.
func wrote(data []byte) bool {
	has := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) })
	}
	if has(`"format_version"`, `"terraform_version"`) && has(`"planned_values"`, `"resource_changes"`, `"lineage"`) {
		return false
	}
	return has("resource_statuses", "resource_events", "!ruby/object:Puppet::", "catalog_uuid", "report_format", "\nresources:") || has(`"resources"`) && has(`"title"`)
}

// readReport reads an agent's saved report, however old it is.
func readReport(target engine.Target, _ engine.File, data []byte) (drift.Engine, assess.Evidence, error) {
	runs, err := agentrun.Parse(data)
	if err != nil {
		if _, notCatalog := catalog.Parse(data); notCatalog == nil {
			err = errors.New("it is one Puppet catalog, which shows no change by itself; compare two with `driftbot report --before OLD --after NEW`")
		}
		return puppet, nil, err
	}
	found := &evidence{Fleet: findings.New(target.Values, manifestPath), reproduce: onANode()}
	for _, run := range runs {
		found.Ran(run)
		if run.At.After(found.ranAt) {
			found.ranAt = run.At
		}
	}
	return puppet, found, nil
}

func parseCatalog(file engine.File) (*catalog.Catalog, error) {
	data, err := file.Read()
	if err != nil {
		return nil, err
	}
	parsed, err := catalog.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", file.Name(), err)
	}
	return parsed, nil
}

// compareAgain names only the files that are in the repository. Any other may be on another machine, or gone.
func compareAgain(target engine.Target, before, after engine.File) []string {
	var recipe engine.Recipe
	name := func(file engine.File, what string) string {
		absolute, _ := filepath.Abs(file.Path) // without it, the file is in no repository
		if inside := paths.Relative(absolute, target.Root); inside != "" && file.Path != "-" {
			return prose.ShellWord(inside)
		}
		return recipe.Gap(what)
	}
	older := name(before, "the file of the older catalog, after --before")
	newer := name(after, "the file of the newer catalog, after --after")
	return recipe.Lines("driftbot report --before " + older + " --after " + newer + " --values all")
}

// readCatalogs compares two saved catalogs.
func readCatalogs(target engine.Target, before, after engine.File) (assess.Evidence, error) {
	found := &evidence{Fleet: findings.New(target.Values, manifestPath)}
	found.reproduce = compareAgain(target, before, after)
	var older, newer *catalog.Catalog
	var olderErr, newerErr error
	var readers sync.WaitGroup
	readers.Go(func() { older, olderErr = parseCatalog(before) })
	readers.Go(func() { newer, newerErr = parseCatalog(after) })
	readers.Wait()
	if err := errors.Join(olderErr, newerErr); err != nil {
		return found, err
	}
	if older.Node != newer.Node && older.Node != "" && newer.Node != "" {
		found.warnings = append(found.warnings, "The catalogs are those of two nodes, "+prose.QuoteList([]string{older.Node, newer.Node}, 2)+".")
	}
	found.Compared(cmp.Or(newer.Node, older.Node, target.Name), older, newer)
	return found, nil
}
