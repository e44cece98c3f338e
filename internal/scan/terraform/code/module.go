// Package code reads what a plan leaves out from the HCL: which folders are
// stacks, where each resource is declared, its lifecycle and its provisioners.
//
// It runs nothing, and evaluates only what follows from files and the environment.
// A file that does not parse gives what could be read of it; the tool itself reports the mistake.
package code

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/system/textfile"
)

// Module is the code in one folder.
type Module struct {
	Dir   string
	Files []File
	// Calls maps each module block's name to what it calls.
	Calls map[string]Call
	// Resources is keyed by TYPE.NAME, check.NAME and output.NAME.
	Resources map[string]*Declaration
	// SensitiveVariables names the variables declared sensitive or ephemeral.
	SensitiveVariables []string
	// Backend is the backend's type, or "cloud"; it is empty when none is declared.
	Backend string
	// PartialBackend means that the backend block is empty, and something else fills it in.
	PartialBackend bool
	// Broken means that a file did not parse.
	Broken bool

	locals map[string]hcl.Expression
	// defaults are its variables', and arguments are the bodies of its module blocks.
	defaults  map[string]hcl.Expression
	arguments map[string]hcl.Body
	bodies    []hcl.Body
	backend   hcl.Body
}

// File is one source file.
type File struct {
	Path string
	Text []byte
}

// Call is a module block.
type Call struct{ Source, Version string }

// IsLocal reports whether the source is a folder beside the caller.
func (c Call) IsLocal() bool {
	return c.Source == "." || c.Source == ".." || strings.HasPrefix(c.Source, "./") || strings.HasPrefix(c.Source, "../")
}

var extensions = []string{".tf", ".tofu", ".tf.json", ".tofu.json"}

// IsSource reports whether OpenTofu would read a file of this name.
func IsSource(name string) bool {
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(extensions, func(ext string) bool { return strings.HasSuffix(name, ext) })
}

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"}, {Type: "locals"},
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}}, {Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}}, {Type: "check", LabelNames: []string{"name"}},
}}

func newModule(dir string) *Module {
	return &Module{
		Dir: dir, Calls: map[string]Call{}, Resources: map[string]*Declaration{},
		locals: map[string]hcl.Expression{}, defaults: map[string]hcl.Expression{}, arguments: map[string]hcl.Body{},
	}
}

// Load reads the folder's source files. A folder that cannot be read has none.
func Load(dir string) *Module {
	m := newModule(dir)
	entries, _ := os.ReadDir(dir)
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return readingOrder(a.Name()) - readingOrder(b.Name()) })
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !IsSource(name) || shadowed(name, entries) {
			continue
		}
		path := filepath.Join(dir, name)
		text, err := textfile.Read(path, textfile.MaxOutput)
		m.Broken = m.Broken || err != nil
		m.Files = append(m.Files, File{Path: path, Text: text})
		m.read(path, text)
	}
	return m
}

// readingOrder puts override files last, as the tools do.
func readingOrder(name string) int {
	if strings.HasPrefix(name, "override.") || strings.Contains(name, "_override.") {
		return 1
	}
	return 0
}

var outwardPath = regexp.MustCompile(`["}]/?((?:\.\./)+[\w./-]*)`)

// OutwardPaths lists the paths in the code that start with "../", as far as they are written out.
func (m *Module) OutwardPaths() []string {
	var paths []string
	for _, file := range m.Files {
		for _, match := range outwardPath.FindAllSubmatch(file.Text, -1) {
			paths = append(paths, string(match[1]))
		}
	}
	return paths
}

// shadowed reports whether a .tofu file of the same name replaces this .tf file.
func shadowed(name string, entries []os.DirEntry) bool {
	stem, json := strings.CutSuffix(name, ".json")
	stem, isTF := strings.CutSuffix(stem, ".tf")
	if stem += ".tofu"; json {
		stem += ".json"
	}
	return isTF && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == stem })
}

func (m *Module) read(path string, text []byte) {
	file, diagnostics := parse(path, text)
	m.Broken = m.Broken || diagnostics.HasErrors()
	if file == nil || file.Body == nil {
		return
	}
	m.bodies = append(m.bodies, file.Body)
	for _, block := range partial(file.Body, fileSchema).Blocks {
		switch block.Type {
		case "terraform":
			m.readSettings(block.Body)
		case "locals":
			attributes, _ := block.Body.JustAttributes()
			for name, attribute := range attributes {
				m.locals[name] = attribute.Expr
			}
		case "module":
			if source := literal(block.Body, "source"); source != "" || m.Calls[block.Labels[0]].Source == "" {
				m.Calls[block.Labels[0]] = Call{Source: source, Version: literal(block.Body, "version")}
				m.arguments[block.Labels[0]] = block.Body
			}
		case "variable":
			if value := attribute(block.Body, "default"); value != nil {
				m.defaults[block.Labels[0]] = value
			}
			if literal(block.Body, "sensitive") == "true" || literal(block.Body, "ephemeral") == "true" {
				m.SensitiveVariables = append(m.SensitiveVariables, block.Labels[0])
			}
		case "resource":
			m.declare(strings.Join(block.Labels, "."), block)
		default:
			m.declare(block.Type+"."+block.Labels[0], block)
		}
	}
}

func parse(path string, text []byte) (*hcl.File, hcl.Diagnostics) {
	if strings.HasSuffix(path, ".json") {
		return hcljson.Parse(text, path)
	}
	return hclsyntax.ParseConfig(text, path, hcl.InitialPos)
}

func (m *Module) readSettings(body hcl.Body) {
	for _, block := range partial(body, backendBlocks).Blocks {
		m.Backend, m.backend = append(block.Labels, block.Type)[0], block.Body
		attributes, _ := block.Body.JustAttributes()
		m.PartialBackend = len(attributes) == 0
	}
}

// partial picks the schema's parts out of a body. Mistakes in it are the tool's to report.
func partial(body hcl.Body, schema *hcl.BodySchema) *hcl.BodyContent {
	content, _, _ := body.PartialContent(schema)
	if content == nil {
		return &hcl.BodyContent{}
	}
	return content
}

func attribute(body hcl.Body, name string) hcl.Expression {
	if found := partial(body, &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}}).Attributes[name]; found != nil {
		return found.Expr
	}
	return nil
}

// literal returns an attribute that is a constant string, a flag or a bare keyword, and "" otherwise.
func literal(body hcl.Body, name string) string {
	expr := attribute(body, name)
	if expr == nil {
		return ""
	}
	value, diagnostics := expr.Value(nil)
	switch {
	case diagnostics.HasErrors() || !value.IsKnown() || value.IsNull():
		return hcl.ExprAsKeyword(expr)
	case value.Type() == cty.String:
		return value.AsString()
	case value.RawEquals(cty.True):
		return "true"
	}
	return ""
}

// RequiredVersion returns the folder's required_version, or "". It parses only a file that has the word.
func RequiredVersion(dir string) string {
	var constraints []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !IsSource(entry.Name()) {
			continue
		}
		text := readRegular(path)
		if !bytes.Contains(text, []byte("required_version")) {
			continue
		}
		if file, _ := parse(path, text); file != nil && file.Body != nil {
			for _, block := range partial(file.Body, fileSchema).Blocks.OfType("terraform") {
				constraints = append(constraints, literal(block.Body, "required_version"))
			}
		}
	}
	return strings.Join(slices.DeleteFunc(constraints, func(c string) bool { return c == "" }), ", ")
}
