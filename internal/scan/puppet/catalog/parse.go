package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/puppet/rubydata"
)

// MaxResources bounds a catalog, far above real use.
const MaxResources = 500_000

// ErrNotCatalog means that the text is something else.
var ErrNotCatalog = errors.New("it is not a Puppet catalog; save one with `puppet catalog compile NODE --render-as=rich_data_json`")

// saved is a catalog as it is written, or a wrapper around one.
type saved struct {
	Data, Catalog  *saved
	Name, Certname any
	Resources      rubydata.List[savedResource]
	Edges          rubydata.List[savedEdge]
}

type savedResource struct {
	Type, File, Kind      string
	Title, Line, Exported any
	Parameters            any
	Sensitive             any `json:"sensitive_parameters"`
}

// savedEdge has its ends as references, as objects, or in PuppetDB's four fields.
type savedEdge struct {
	Source, Target any
	SourceType     string `json:"source_type"`
	SourceTitle    any    `json:"source_title"`
	TargetType     string `json:"target_type"`
	TargetTitle    any    `json:"target_title"`
	Relationship   string
}

// Parse reads a catalog as the compiler prints it, as an agent caches it, as
// Puppet 3 or the v4 server API wraps it, or as PuppetDB returns it.
func Parse(data []byte) (*Catalog, error) {
	all, err := rubydata.Decode[saved](data)
	switch {
	case errors.Is(err, rubydata.ErrWrongShape):
		return nil, ErrNotCatalog
	case err != nil:
		return nil, err
	case len(all) > 1:
		return nil, errors.New("it holds several catalogs, and each needs its own file")
	}
	inner := &all[0]
	for len(inner.Resources) == 0 {
		inner = cmp.Or(inner.Data, inner.Catalog)
		if inner == nil {
			return nil, ErrNotCatalog
		}
	}
	return inner.catalog()
}

func (s *saved) catalog() (*Catalog, error) {
	if len(s.Resources) > MaxResources {
		return nil, fmt.Errorf("it has more than %d resources", MaxResources)
	}
	c := &Catalog{Node: cmp.Or(diff.Text(s.Certname), diff.Text(s.Name)), Stored: s.Certname != nil}
	for i, r := range s.Resources {
		if r.Type == "" || r.Title == nil {
			return nil, fmt.Errorf("its resource %d lacks a type or a title, so %w", i+1, ErrNotCatalog)
		}
		c.Resources = append(c.Resources, r.resource())
	}
	for _, e := range s.Edges {
		// PuppetDB's other edges repeat what the parameters say.
		if e.Relationship == "" || e.Relationship == "contains" {
			source := endOf(e.Source, e.SourceType, e.SourceTitle)
			target := endOf(e.Target, e.TargetType, e.TargetTitle)
			c.containment = append(c.containment, edge{source, target})
		}
	}
	c.index()
	return c, nil
}

func (s savedResource) resource() *Resource {
	r := &Resource{Type: s.Type, File: s.File, Line: rubydata.Whole(s.Line), Exported: s.Exported == true}
	r.Parameters, _ = s.Parameters.(map[string]any)
	r.sensitive = diff.Scalars(s.Sensitive)
	r.Container = s.Kind == "defined_type" || strings.Contains(r.Type, "::") || r.Type == "Class" || r.Type == "Node" || r.Type == "Stage"
	r.Ref = mainAsCompiled(reference(r.Type, diff.Text(s.Title)))
	r.Title = r.Ref[len(r.Type)+1 : len(r.Ref)-1]
	return r
}

func endOf(end any, kind string, title any) string {
	switch end := end.(type) {
	case string:
		return end
	case map[string]any:
		kind = diff.Text(end["type"])
		title = end["title"]
	}
	return mainAsCompiled(reference(kind, diff.Text(title)))
}

// mainAsCompiled undoes the capital that PuppetDB gives the main class.
func mainAsCompiled(ref string) string {
	if ref == "Class[Main]" {
		return "Class[main]"
	}
	return ref
}
