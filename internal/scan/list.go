package scan

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// A Listing says what a scan would take, and what it would leave out. The JSON names are part of the command's output.
type Listing struct {
	Targets  []Listed  `json:"targets"`
	LeftOut  []LeftOut `json:"left_out"`
	Problems []string  `json:"problems"`
}

// Listed is one target.
type Listed struct {
	Name      string       `json:"name"`
	Path      string       `json:"path"`
	Engine    drift.Engine `json:"engine"`
	Why       string       `json:"why"`
	Workspace string       `json:"workspace,omitempty"`
	VarFiles  []string     `json:"var_files,omitempty"`
	// Source is the other tool's file that lists it.
	Source string `json:"source,omitempty"`
}

// LeftOut is a folder, or a workspace of one, that has code and is no target.
type LeftOut struct {
	Path string `json:"path"`
	Why  string `json:"why"`
	// Unchecked means that it manages something all the same.
	Unchecked bool `json:"unchecked,omitempty"`
}

// List plans nothing. It asks a backend only for a glob over workspaces.
func (p *Project) List(ctx context.Context, options Options) (Listing, error) {
	r := &run{Options: options, project: p, started: options.Now()}
	if len(p.Unlisted) > 0 {
		if err := r.makeFolder(); err != nil {
			return Listing{}, err
		}
		defer r.end()
	}
	scope := p.Scope(options.Share)
	if err := CheckSelection(p.Root, *scope); err != nil && len(scope.Filters) > 0 {
		return Listing{}, err
	}
	found := r.expand(ctx, scope)
	listing := Listing{Targets: []Listed{}, LeftOut: append([]LeftOut{}, found.leftOut...), Problems: append([]string{}, p.Problems...)}
	for _, failure := range found.failures {
		listing.Problems = append(listing.Problems, failure.Target+": "+failure.Error)
	}
	for _, t := range found.targets {
		if !scope.Scans(t.Name, t.Path) {
			continue
		}
		listing.Targets = append(listing.Targets, Listed{
			Name: t.Name, Path: t.Path, Engine: t.Engine, Why: t.Why, Workspace: t.Workspace, Source: t.Source,
			VarFiles: pie.Map(t.Config.VarFiles, t.Fill),
		})
	}
	return listing, context.Cause(ctx)
}

// Text has a line for each entry.
func (l Listing) Text() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, t := range l.Targets {
		about := t.Why
		if t.Source != "" {
			about += "; listed in " + t.Source
		}
		if len(t.VarFiles) > 0 {
			about += "; with " + strings.Join(t.VarFiles, " and ")
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", prose.OneLine(t.Name), t.Engine, prose.OneLine(about))
	}
	if len(l.LeftOut) > 0 {
		_, _ = fmt.Fprintln(table, "\nLeft out:")
	}
	for _, out := range l.LeftOut {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", prose.OneLine(out.Path), prose.OneLine(out.Why))
	}
	_ = table.Flush() // a Builder cannot fail
	return text.String() + "\n" + string(prose.Count(len(l.Targets), "target")) + "\n"
}

// warnings words what was left unchecked, for the dashboard.
func (e expansion) warnings(problems []string) []prose.Text {
	var all []prose.Text
	for _, problem := range problems {
		all = append(all, "Some targets may be missing: "+prose.Quote(prose.OneLine(problem)))
	}
	for _, out := range e.leftOut {
		if out.Unchecked {
			all = append(all, prose.Name(out.Path)+" is not checked: "+prose.Quote(prose.OneLine(out.Why)))
		}
	}
	return all
}
