package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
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
	p := parser{decoder: json.NewDecoder(bytes.NewReader(text)), catalog: &Catalog{}, words: map[string]string{}}
	p.decoder.UseNumber()
	if err := p.wrapped(0); err != nil {
		return nil, p.describe(err)
	}
	switch {
	case p.lists == 0 || len(p.catalog.Resources) == 0:
		return nil, ErrNotCatalog
	case p.lists > 1 || bytes.Contains(text[p.decoder.InputOffset():], []byte(`"resources"`)):
		return nil, errors.New("it holds several catalogs, and each needs its own file")
	}
	p.catalog.index()
	return p.catalog, nil
}

// parser reads one resource at a time, so that a large catalog is never in memory a second time as text.
type parser struct {
	decoder *json.Decoder
	catalog *Catalog
	// lists counts the lists of resources.
	lists int
	// words holds one copy of the types and file names, which repeat thousands of times.
	words map[string]string
}

// describe says where the text went wrong without quoting it.
func (p *parser) describe(err error) error {
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("its JSON is cut short; save it again")
	case errors.As(err, &syntax):
		return fmt.Errorf("its JSON is broken after byte %d (%w); save it again", p.decoder.InputOffset(), syntax)
	case errors.As(err, &mismatch):
		return ErrNotCatalog
	}
	return err
}

// container calls element for each entry of the list that comes next, or field for each key of the object.
func (p *parser) container(element func() error, field func(key string) error) error {
	opening, err := p.decoder.Token()
	if _, opens := opening.(json.Delim); err != nil || !opens {
		return err
	}
	for err == nil && p.decoder.More() {
		if opening == json.Delim('[') {
			err = element()
			continue
		}
		var key json.Token
		if key, err = p.decoder.Token(); err == nil {
			err = field(diff.Text(key))
		}
	}
	if err == nil {
		_, err = p.decoder.Token()
	}
	return err
}

func (p *parser) skip() error { return p.decoder.Decode(&json.RawMessage{}) }

func (p *parser) wrapped(depth int) error {
	if depth > maxWrappers {
		return ErrNotCatalog
	}
	inner := func() error { return p.wrapped(depth + 1) }
	return p.container(inner, func(key string) error {
		switch key {
		case "data", "catalog":
			return inner()
		case "resources":
			p.lists++
			return p.list(p.resource)
		case "edges":
			return p.list(p.edge)
		case "name", "certname":
			var name any
			err := p.decoder.Decode(&name)
			p.catalog.Node, p.catalog.Stored = diff.Text(name), p.catalog.Stored || key == "certname"
			return err
		}
		return p.skip()
	})
}

// list reads a list, which PuppetDB puts under "data".
func (p *parser) list(element func() error) error {
	return p.container(element, func(key string) error {
		if key != "data" {
			return p.skip()
		}
		return p.container(element, func(string) error { return p.skip() })
	})
}

func (p *parser) resource() error {
	var entry struct {
		Type, File, Kind      string
		Title, Line, Exported any
		Parameters            map[string]any
		Sensitive             []string `json:"sensitive_parameters"`
	}
	if err := p.decoder.Decode(&entry); err != nil {
		return err
	}
	if entry.Type == "" || entry.Title == nil {
		return ErrNotCatalog
	}
	if len(p.catalog.Resources) == MaxResources {
		return fmt.Errorf("it has more than %d resources", MaxResources)
	}
	r := &Resource{
		Type: p.word(entry.Type), File: p.word(entry.File), Parameters: entry.Parameters, Exported: entry.Exported == true, sensitive: entry.Sensitive,
		Container: entry.Kind == "defined_type" || strings.Contains(entry.Type, "::") || entry.Type == "Class" || entry.Type == "Node" || entry.Type == "Stage",
	}
	r.Ref = mainAsCompiled(reference(r.Type, diff.Text(entry.Title)))
	r.Title = r.Ref[len(r.Type)+1 : len(r.Ref)-1]
	r.Line, _ = strconv.Atoi(diff.Text(entry.Line)) // the compiler's own resources have none
	p.catalog.Resources = append(p.catalog.Resources, r)
	return nil
}

// mainAsCompiled undoes the capital that PuppetDB gives the main class.
func mainAsCompiled(ref string) string {
	if ref == "Class[Main]" {
		return "Class[main]"
	}
	return ref
}

func (p *parser) word(text string) string {
	if _, known := p.words[text]; !known {
		p.words[text] = text
	}
	return p.words[text]
}

// edge keeps containment. PuppetDB's other edges repeat what the parameters say.
func (p *parser) edge() error {
	var entry struct {
		Source, Target any
		Relationship   string
		SourceType     string `json:"source_type"`
		SourceTitle    string `json:"source_title"`
		TargetType     string `json:"target_type"`
		TargetTitle    string `json:"target_title"`
	}
	if err := p.decoder.Decode(&entry); err != nil || entry.Relationship != "" && entry.Relationship != "contains" {
		return err
	}
	end := func(value any, kind, title string) string {
		switch v := value.(type) {
		case string:
			return v
		case map[string]any:
			kind, title = diff.Text(v["type"]), diff.Text(v["title"])
		}
		return mainAsCompiled(reference(kind, title))
	}
	p.catalog.containment = append(p.catalog.containment,
		edge{end(entry.Source, entry.SourceType, entry.SourceTitle), end(entry.Target, entry.TargetType, entry.TargetTitle)})
	return nil
}
