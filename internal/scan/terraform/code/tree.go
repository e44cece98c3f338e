package code

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"

	"driftbot/internal/system/paths"
)

// Tree is a root module with the modules that it calls.
type Tree struct {
	// Modules is keyed by the names of the calls on the way, joined by dots. The root is "".
	Modules map[string]*Module
	// unit has the Terragrunt files that give the root its variables.
	unit        []*Scope
	uncommitted uncommitted
}

// maxDepth ends a module that calls itself.
const maxDepth = 16

// LoadTree reads a root module and every local module under it.
func LoadTree(dir string) *Tree {
	t := &Tree{Modules: map[string]*Module{}}
	t.add("", dir, map[string]*Module{}, nil)
	return t
}

func (t *Tree) add(key, dir string, loaded map[string]*Module, callers []string) {
	dir = paths.Resolved(dir)
	if len(callers) > maxDepth || slices.Contains(callers, dir) {
		return
	}
	if loaded[dir] == nil {
		loaded[dir] = Load(dir)
	}
	t.Modules[key] = loaded[dir]
	for name, call := range loaded[dir].Calls {
		if call.IsLocal() {
			t.add(joinKey(key, name), filepath.Join(dir, call.Source), loaded, append(slices.Clip(callers), dir))
		}
	}
}

// AddDownloaded adds the modules that init, run in workDir, put under dataDir.
func (t *Tree) AddDownloaded(workDir, dataDir string) {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	text, err := os.ReadFile(filepath.Join(dataDir, "modules", "modules.json"))
	if err != nil || json.Unmarshal(text, &manifest) != nil {
		return // a stack with no modules has no manifest
	}
	for _, module := range manifest.Modules {
		known := t.Modules[module.Key]
		if known == nil || module.Key != "" && len(known.Files) == 0 { // a damaged cache lacks it until init has run again
			t.Modules[module.Key] = Load(paths.From(workDir, module.Dir))
		}
	}
}

// Root returns the root module.
func (t *Tree) Root() *Module { return t.Modules[""] }

// Find returns a declaration, or nil. A nil Tree has none.
func (t *Tree) Find(module []string, key string) *Declaration {
	if t == nil || t.Modules[strings.Join(module, ".")] == nil {
		return nil
	}
	return t.Modules[strings.Join(module, ".")].Resources[key]
}

// MaySwitchOff reports whether the resource, or a module call on the way to it, has OpenTofu's `enabled`. A plan does not record that.
func (t *Tree) MaySwitchOff(module []string, key string) bool {
	if declaration := t.Find(module, key); declaration != nil && hasEnabled(declaration.body) {
		return true
	}
	for i := 0; t != nil && i < len(module); i++ {
		if caller := t.Modules[strings.Join(module[:i], ".")]; caller != nil && slices.ContainsFunc(caller.addressed["module."+module[i]], hasEnabled) {
			return true
		}
	}
	return false
}

func hasEnabled(body hcl.Body) bool {
	enables := func(lifecycle *hcl.Block) bool { return attribute(lifecycle.Body, "enabled") != nil }
	return slices.ContainsFunc(blocksIn(body, "lifecycle"), enables)
}

// Distinct lists each folder's module once, in the order of their paths.
func (t *Tree) Distinct() []*Module {
	if t == nil {
		return nil
	}
	byDir := map[string]*Module{}
	for _, module := range t.Modules {
		byDir[module.Dir] = module
	}
	return slices.SortedFunc(maps.Values(byDir), func(a, b *Module) int { return strings.Compare(a.Dir, b.Dir) })
}

// Files lists the source files of every module.
func (t *Tree) Files() []File { return filesOf(t.Distinct()) }

func filesOf(modules []*Module) []File {
	return pie.Flat(pie.Map(modules, func(m *Module) []File { return m.Files }))
}

// Mentions reports whether any source file holds one of the words.
func (t *Tree) Mentions(words ...string) bool {
	return slices.ContainsFunc(t.Files(), func(file File) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(file.Text, []byte(word)) })
	})
}

var (
	exactVersion = regexp.MustCompile(`^=? ?v?\d+\.\d+\.\d+$`)
	commitRef    = regexp.MustCompile(`[?&]ref=[0-9a-f]{40}(&|$)`)
)

// Pinned reports whether every module call would fetch the same code tomorrow. A branch or a tag can move.
func (t *Tree) Pinned() bool {
	mayMove := func(call Call) bool {
		return !exactVersion.MatchString(call.Version) && !commitRef.MatchString(call.Source)
	}
	return !slices.ContainsFunc(t.remoteCalls(), mayMove)
}

// IsLocal reports whether the tree is whole without a download.
func (t *Tree) IsLocal() bool { return len(t.remoteCalls()) == 0 }

func (t *Tree) remoteCalls() []Call {
	var calls []Call
	for _, module := range t.Modules {
		calls = slices.AppendSeq(calls, maps.Values(module.Calls))
	}
	return slices.DeleteFunc(calls, Call.IsLocal)
}

// LocalSources lists the folders, as they are written, that one file of a module or a unit calls.
func LocalSources(file File) []string {
	m := newModule("", file)
	calls := slices.Collect(maps.Values(m.Calls))
	for _, body := range m.addressed["terraform"] {
		calls = append(calls, Call{Source: literal(body, "source")})
	}
	return pie.Map(pie.Filter(calls, Call.IsLocal), func(call Call) string { return call.Source })
}
