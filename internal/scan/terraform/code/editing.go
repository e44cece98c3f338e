package code

import (
	"maps"
	"slices"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file has what an editor asks: the values and the references in one instance of a module, before and after an edit.

// Knowing returns the evaluation begun afresh, with what a plan has read. With a workspace, it is of that one.
func (e *Evaluation) Knowing(tree *Tree, state []Recorded, workspace string) *Evaluation {
	fresh := *e
	fresh.tree = tree
	fresh.given.State = state
	fresh.modules = map[string]*Scope{}
	fresh.steps = 0
	if workspace != "" {
		fresh.given.Workspace = workspace
	}
	return &fresh
}

// Root returns the root module's scope.
func (e *Evaluation) Root() *Scope { return e.moduleScope("") }

// Files returns every file that was read: the modules', the variable files and a unit's.
func (e *Evaluation) Files() []File {
	return slices.Concat(e.UnitFiles(), e.tree.Files(), filesOf(e.varFiles))
}

// OwnInput returns the place for a variable among the `inputs` of a unit's own file. Its Expr is nil when there are none.
func (e *Evaluation) OwnInput(name string) Definition {
	if len(e.unit) == 0 {
		return Definition{}
	}
	return e.unit[len(e.unit)-1].input(name)
}

// Data is Value in the shapes of JSON, with each scalar as a text, and nil for what is unknown.
func (s *Scope) Data(expr hcl.Expression) any { return toData(s.Value(expr)) }

// With returns the scope with a name bound, such as `each`.
func (s *Scope) With(name string, value cty.Value) *Scope {
	inner := *s
	inner.bound = map[string]cty.Value{}
	maps.Copy(inner.bound, s.bound)
	inner.bound[name] = value
	return &inner
}

// Enter returns the scope of a module that this one calls, and whether its code is at hand.
func (s *Scope) Enter(call string) (*Scope, bool) {
	called := s.called(call)
	if called == nil {
		return nil, false
	}
	instance := *called
	instance.caller = s
	instance.known = map[string]cty.Value{}
	return &instance, true
}

// IsCalledOnce reports whether only one module block of the stack names this module.
func (s *Scope) IsCalledOnce() bool {
	for key, module := range s.tree.Modules {
		if module.Dir == s.module.Dir && key != s.key {
			return false
		}
	}
	return true
}

// Dir returns the module's folder.
func (s *Scope) Dir() string { return s.module.Dir }

// Default returns a variable's default. Its Expr is nil when there is none.
func (s *Scope) Default(name string) Definition {
	return Definition{Scope: s, Expr: s.module.defaults[name]}
}

// Blocks returns those at the top of the module's files, less those in JSON.
func (s *Scope) Blocks() []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, body := range s.module.nativeBodies() {
		blocks = append(blocks, body.Blocks...)
	}
	return blocks
}

// Block returns the first block of this type and with these labels, or nil.
func (s *Scope) Block(blockType string, labels ...string) *hclsyntax.Block {
	return pie.First(pie.Filter(s.blocks(blockType), func(block *hclsyntax.Block) bool { return slices.Equal(block.Labels, labels) }))
}

// A Reference is one use of a name.
type Reference struct {
	hcl.Traversal
	// Block is the outermost around it, and User the address of that block, or of the local or the setting that it is in.
	Block *hclsyntax.Block
	User  string
}

// References lists those in the module's files that start with the root.
func (s *Scope) References(root string) []Reference {
	var found []Reference
	add := func(block *hclsyntax.Block, user string, expr hcl.Expression) {
		for _, traversal := range expr.Variables() {
			if traversal.RootName() == root {
				found = append(found, Reference{traversal, block, user})
			}
		}
	}
	for _, body := range s.module.nativeBodies() {
		for name, attribute := range body.Attributes {
			add(nil, name, attribute.Expr)
		}
	}
	for _, block := range s.Blocks() {
		for _, attribute := range only[*hclsyntax.Attribute](appendNodes(nil, block)) {
			user := addressOf(block.Type, block.Labels)
			if user == "locals" {
				user = "local." + attribute.Name
			}
			add(block, user, attribute.Expr)
		}
	}
	return found
}

// Edited returns the evaluation begun afresh, with other texts for some files of its modules and variables.
func (e *Evaluation) Edited(texts map[string][]byte) *Evaluation {
	reread := func(m *Module) *Module {
		if !slices.ContainsFunc(m.Files, func(file File) bool { return texts[file.Path] != nil }) {
			return m
		}
		files := slices.Clone(m.Files)
		for i, file := range files {
			if text, isEdited := texts[file.Path]; isEdited {
				files[i].Text = text
			}
		}
		return newModule(m.Dir, files...)
	}
	tree := &Tree{Modules: map[string]*Module{}, unit: e.tree.unit}
	for key, module := range e.tree.Modules {
		tree.Modules[key] = reread(module)
	}
	fresh := e.Knowing(tree, e.given.State, "")
	fresh.varFiles = pie.Map(e.varFiles, reread)
	return fresh
}
