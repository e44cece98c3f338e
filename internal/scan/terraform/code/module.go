// Package code reads what a plan leaves out from the HCL: which folders are
// stacks, where each resource is declared, its lifecycle and its provisioners.
//
// Its questions share one table of functions (builtins.go), one way to resolve a reference (resolve.go),
// one evaluation, and one trace for what needs no value (trace.go).
//
// It runs nothing, and evaluates only what follows from files and the environment.
// A file that does not parse gives what could be read of it; the tool itself reports the mistake.
package code

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"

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
	// defaults are its variables'.
	defaults map[string]hcl.Expression
	// addressed has the body of each block under its address, and then those of its overrides.
	addressed map[string][]hcl.Body
	bodies    []hcl.Body
	backend   hcl.Body
}

// File is one source file.
type File struct {
	Path string
	Text []byte
}

// PathsOf lists the files' paths.
func PathsOf(files []File) []string {
	return pie.Map(files, func(file File) string { return file.Path })
}

// Call is a module block.
type Call struct {
	Source, Version string
	// File and Line are where it is declared.
	File string
	Line int
}

// IsLocal reports whether the source is a folder beside the caller.
func (c Call) IsLocal() bool {
	return c.Source == "." || c.Source == ".." || strings.HasPrefix(c.Source, "./") || strings.HasPrefix(c.Source, "../")
}

var extensions = []string{".tf", ".tofu", ".tf.json", ".tofu.json"}

// IsSource reports whether OpenTofu would read a file of this name.
func IsSource(name string) bool {
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(extensions, func(ext string) bool { return strings.HasSuffix(name, ext) })
}

var (
	oneLabel   = []string{"name"}
	twoLabels  = []string{"type", "name"}
	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "locals"}, {Type: "removed"},
		{Type: "resource", LabelNames: twoLabels}, {Type: "data", LabelNames: twoLabels},
		{Type: "ephemeral", LabelNames: twoLabels}, {Type: "action", LabelNames: twoLabels},
		{Type: "module", LabelNames: oneLabel}, {Type: "variable", LabelNames: oneLabel},
		{Type: "output", LabelNames: oneLabel}, {Type: "check", LabelNames: oneLabel},
	}}
	backendSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "backend", LabelNames: oneLabel}, {Type: "cloud"}}}
)

func newModule(dir string, files ...File) *Module {
	m := &Module{
		Dir: dir, Calls: map[string]Call{}, Resources: map[string]*Declaration{}, addressed: map[string][]hcl.Body{},
		locals: map[string]hcl.Expression{}, defaults: map[string]hcl.Expression{},
	}
	for _, file := range files {
		m.read(file)
	}
	return m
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
		m.read(File{Path: path, Text: text})
	}
	return m
}

// loadFile reads one file of settings as a module. It returns nil for one that cannot be read.
func loadFile(path string) *Module {
	text := readRegular(path)
	if text == nil {
		return nil
	}
	return newModule(filepath.Dir(path), File{Path: path, Text: text})
}

// body returns that of a file of settings, which is empty if the file could not be read.
func (m *Module) body() hcl.Body {
	if m == nil || len(m.bodies) == 0 {
		return hcl.EmptyBody()
	}
	return m.bodies[0]
}

// setting returns an attribute at the top of a file of settings, or nil.
func (m *Module) setting(name string) hcl.Expression { return attribute(m.body(), name) }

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
	replacement := tfEnding.ReplaceAllString(name, ".tofu$1")
	return replacement != name && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == replacement })
}

var tfEnding = regexp.MustCompile(`\.tf(\.json)?$`)

func (m *Module) read(source File) {
	m.Files = append(m.Files, source)
	file, diagnostics := parse(source.Path, source.Text)
	m.Broken = m.Broken || diagnostics.HasErrors()
	if file == nil || file.Body == nil {
		return
	}
	m.bodies = append(m.bodies, file.Body)
	for _, block := range partial(file.Body, fileSchema).Blocks {
		address := addressOf(block.Type, block.Labels)
		m.addressed[address] = append(m.addressed[address], block.Body)
		switch block.Type {
		case "terraform":
			m.readBackend(block.Body)
		case "locals":
			attributes, _ := block.Body.JustAttributes()
			for name, attribute := range attributes {
				m.locals[name] = attribute.Expr
			}
		case "module":
			if source := literal(block.Body, "source"); source != "" || m.Calls[block.Labels[0]].Source == "" {
				m.Calls[block.Labels[0]] = Call{
					Source: source, Version: literal(block.Body, "version"), File: block.DefRange.Filename, Line: block.DefRange.Start.Line,
				}
			}
		case "variable":
			if value := attribute(block.Body, "default"); value != nil {
				m.defaults[block.Labels[0]] = value
			}
			if literal(block.Body, "sensitive") == "true" || literal(block.Body, "ephemeral") == "true" {
				m.SensitiveVariables = append(m.SensitiveVariables, block.Labels[0])
			}
		case "resource", "output", "check":
			m.declare(address, block)
		}
	}
}

func (m *Module) readBackend(body hcl.Body) {
	for _, block := range partial(body, backendSchema).Blocks {
		m.Backend = append(block.Labels, block.Type)[0]
		m.backend = block.Body
		attributes, _ := block.Body.JustAttributes()
		m.PartialBackend = len(attributes) == 0
	}
}

// names lists the labels of the module's variables or outputs.
func (m *Module) names(blockType string) []string {
	return pie.Map(m.blocks(blockType, "name"), func(block *hcl.Block) string { return block.Labels[0] })
}
