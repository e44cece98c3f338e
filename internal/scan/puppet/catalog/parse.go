package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/scan/puppet/rubydata"
)

// Limits on a catalog, each far above real use.
const (
	MaxResources = 500_000
	maxWrappers  = 4
)

// ErrNotCatalog means that the text is something else.
var ErrNotCatalog = errors.New("it is not a Puppet catalog; save one with `puppet catalog compile NODE --render-as=rich_data_json`")

// Parse reads a catalog as the compiler prints it, as an agent caches it, as
// Puppet 3 or the v4 server API wraps it, or as PuppetDB returns it.
func Parse(data []byte) (*Catalog, error) {
	text, err := rubydata.AsJSON(data)
	if err != nil {
		return nil, err
	}
	p := parser{reader: reader{text: text, words: map[string]string{}}, catalog: &Catalog{}}
	switch p.wrapped(); {
	case p.err != nil:
		return nil, p.err
	case len(p.catalog.Resources) == 0:
		return nil, ErrNotCatalog
	case p.lists > 1 || bytes.Contains(text[p.at:], []byte(`"resources"`)):
		return nil, errors.New("it holds several catalogs, and each needs its own file")
	}
	p.catalog.index()
	return p.catalog, nil
}

type parser struct {
	reader
	catalog *Catalog
	// lists counts the lists of resources.
	lists int
}

func (p *parser) wrapped() {
	if p.depth > maxWrappers {
		p.fail(ErrNotCatalog)
	}
	p.each(p.wrapped, func(key string) {
		switch key {
		case "data", "catalog":
			p.wrapped()
		case "resources":
			p.lists++
			p.list(p.resource)
		case "edges":
			p.list(p.edge)
		case "name", "certname":
			p.catalog.Node, p.catalog.Stored = p.name(), p.catalog.Stored || key == "certname"
		default:
			p.skip()
		}
	})
}

// list reads a list, which PuppetDB puts under "data".
func (p *parser) list(element func()) {
	p.each(element, func(key string) {
		if key == "data" {
			p.list(element)
		} else {
			p.skip()
		}
	})
}

func (p *parser) resource() {
	r := &Resource{}
	var title any
	p.each(p.skip, func(key string) {
		switch key {
		case "type":
			r.Type = p.name()
		case "title":
			title = p.value()
		case "file":
			r.File = p.name()
		case "line":
			r.Line = rubydata.Whole(p.value())
		case "kind":
			r.Container = p.name() == "defined_type"
		case "exported":
			r.Exported = p.value() == true
		case "parameters":
			r.Parameters, _ = p.value().(map[string]any)
		case "sensitive_parameters":
			diff.Walk(p.value(), func(_ diff.Path, name any) { r.sensitive = append(r.sensitive, diff.Text(name)) })
		default:
			p.skip()
		}
	})
	switch {
	case r.Type == "" || title == nil:
		p.fail(fmt.Errorf("its resource %d lacks a type or a title, so %w", len(p.catalog.Resources)+1, ErrNotCatalog))
	case len(p.catalog.Resources) == MaxResources:
		p.fail(fmt.Errorf("it has more than %d resources", MaxResources))
	}
	r.Container = r.Container || strings.Contains(r.Type, "::") || r.Type == "Class" || r.Type == "Node" || r.Type == "Stage"
	r.Ref = mainAsCompiled(reference(r.Type, diff.Text(title)))
	r.Title = r.Ref[len(r.Type)+1 : len(r.Ref)-1]
	p.catalog.Resources = append(p.catalog.Resources, r)
}

// mainAsCompiled undoes the capital that PuppetDB gives the main class.
func mainAsCompiled(ref string) string {
	if ref == "Class[Main]" {
		return "Class[main]"
	}
	return ref
}

// edge keeps containment. PuppetDB's other edges repeat what the parameters say.
func (p *parser) edge() {
	var ends [2]struct{ ref, kind, title string }
	contains := true
	p.each(p.skip, func(key string) {
		name, part, _ := strings.Cut(key, "_")
		end, value := &ends[0], p.value()
		if name == "target" {
			end = &ends[1]
		}
		switch table, isTable := value.(map[string]any); {
		case key == "relationship":
			contains = value == "contains"
		case name != "source" && name != "target":
		case isTable:
			end.kind, end.title = diff.Text(table["type"]), diff.Text(table["title"])
		case part == "type":
			end.kind = diff.Text(value)
		case part == "title":
			end.title = diff.Text(value)
		default:
			end.ref = diff.Text(value)
		}
	})
	for i, end := range ends {
		if end.ref == "" {
			ends[i].ref = mainAsCompiled(reference(end.kind, end.title))
		}
	}
	if contains {
		p.catalog.containment = append(p.catalog.containment, edge{ends[0].ref, ends[1].ref})
	}
}
