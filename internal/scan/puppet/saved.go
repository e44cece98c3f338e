package puppet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"driftbot/internal/assess"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/scan/puppet/agentrun"
	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/findings"
)

// Wrote reports whether saved output looks like Puppet's. It may still be broken.
func Wrote(data []byte) bool {
	has := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) })
	}
	if has(`"format_version"`, `"terraform_version"`) && has(`"planned_values"`, `"resource_changes"`, `"lineage"`) {
		return false
	}
	return has("resource_statuses", "resource_events", "!ruby/object:Puppet::", "catalog_uuid", "report_format", "\nresources:") || has(`"resources"`) && has(`"title"`)
}

// ReadReport fills the report from an agent's saved report, however old it is.
func ReadReport(data []byte, out *assess.Builder) error {
	out.Report.Engine = drift.Puppet
	runs, err := agentrun.Parse(data)
	if err != nil {
		if _, notCatalog := catalog.Parse(data); notCatalog == nil {
			return errors.New("it is one Puppet catalog, which shows no change by itself; compare two with `driftbot report --before OLD --after NEW`")
		}
		return err
	}
	fleet := findings.New(out, manifestPath)
	for _, run := range runs {
		if fleet.Ran(run); run.At.After(out.Report.ScannedAt) {
			out.Report.ScannedAt = run.At
		}
	}
	out.Report.Reproduce = []string{"puppet agent --test --noop   # on the node; expected: nothing to change"}
	return fleet.Finish()
}

// File is a saved catalog.
type File struct {
	Name string
	Read func() ([]byte, error)
}

func (f File) parse() (*catalog.Catalog, error) {
	data, err := f.Read()
	if err != nil {
		return nil, err
	}
	parsed, err := catalog.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Name, err)
	}
	return parsed, nil
}

// ReadCatalogs fills the report from two saved catalogs.
func ReadCatalogs(before, after File, out *assess.Builder) error {
	out.Report.Engine = drift.Puppet
	var catalogs [2]*catalog.Catalog
	var failures [2]error
	var readers errgroup.Group
	for i, file := range []File{before, after} {
		readers.Go(func() error {
			catalogs[i], failures[i] = file.parse()
			return failures[i]
		})
	}
	if readers.Wait() != nil {
		return errors.Join(failures[:]...)
	}
	older, newer := catalogs[0], catalogs[1]
	if older.Node != newer.Node && older.Node != "" && newer.Node != "" {
		out.Report.Warnings = append(out.Report.Warnings, "The catalogs are those of two nodes, "+prose.QuoteList([]string{older.Node, newer.Node}, 2)+".")
	}
	fleet := findings.New(out, manifestPath)
	fleet.Compared(cmp.Or(newer.Node, older.Node, out.Report.Target), older, newer)
	return fleet.Finish()
}
