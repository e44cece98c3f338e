package code

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/system/proc"
)

// This file says where a value is written, for whoever would edit it.

// A Frame is one instance of a module, or a Terragrunt file, in which expressions have values.
type Frame struct{ scope *scope }

// Knowing returns the evaluation begun afresh, with what a plan has read. With a workspace, it is of that one.
func (e *Evaluation) Knowing(tree *Tree, state []Recorded, workspace string) *Evaluation {
	fresh := *e
	fresh.tree = tree
	fresh.given.State = state
	fresh.modules = map[string]*scope{}
	fresh.steps = 0
	if workspace != "" {
		fresh.given.Workspace = workspace
	}
	return &fresh
}

// Root returns the root module's frame.
func (e *Evaluation) Root() Frame { return Frame{e.moduleScope("")} }

// Files returns every file that was read: the modules', the variable files and a unit's.
func (e *Evaluation) Files() []File {
	files := e.UnitFiles()
	for _, module := range slices.Concat(e.tree.Distinct(), e.varFiles) {
		files = append(files, module.Files...)
	}
	return files
}

// A Setting is an expression that gives a root variable its value.
type Setting struct {
	Frame Frame
	Expr  hcl.Expression
	// IsInputs means that Expr is a unit's `inputs`, in which the variable is one key.
	IsInputs bool
}

// Setting follows the tools' order of precedence. Its Expr is nil when the environment sets the variable, or nothing does.
func (e *Evaluation) Setting(name string) Setting {
	for _, file := range slices.Backward(e.varFiles) {
		if expr := file.setting(name); expr != nil {
			return Setting{Frame: e.Root(), Expr: expr}
		}
	}
	if _, isSet := proc.LookupEnv(e.given.Env, "TF_VAR_"+name); isSet {
		return Setting{}
	}
	for _, file := range slices.Backward(e.unit) {
		if inputs := file.inputs(); !inputs.IsNull() && inputs.Type().IsObjectType() && inputs.Type().HasAttribute(name) {
			return Setting{Frame: Frame{file}, Expr: file.module.setting("inputs"), IsInputs: true}
		}
	}
	return Setting{Frame: e.Root(), Expr: e.Root().Default(name)}
}

// OwnInputs returns the `inputs` of a unit's own file. Its Expr is nil when there are none.
func (e *Evaluation) OwnInputs() Setting {
	if len(e.unit) == 0 {
		return Setting{}
	}
	own := e.unit[len(e.unit)-1]
	return Setting{Frame: Frame{own}, Expr: own.module.setting("inputs"), IsInputs: true}
}

// Value is unknown, in whole or in part, where it cannot be worked out.
func (f Frame) Value(expr hcl.Expression) cty.Value { return f.scope.value(expr) }

// Data is Value in the shapes of JSON, with each scalar as a text, and nil for what is unknown.
func (f Frame) Data(expr hcl.Expression) any { return toData(f.Value(expr)) }

// With returns the frame with a name bound, such as `each`.
func (f Frame) With(name string, value cty.Value) Frame {
	inner := *f.scope
	inner.bound = map[string]cty.Value{}
	maps.Copy(inner.bound, f.scope.bound)
	inner.bound[name] = value
	return Frame{&inner}
}

// Enter returns the frame of a module that this one calls, and whether its code is at hand.
func (f Frame) Enter(call string) (Frame, bool) {
	key := strings.TrimPrefix(f.scope.key+"."+call, ".")
	module := f.scope.tree.Modules[key]
	return Frame{&scope{Evaluation: f.scope.Evaluation, module: module, key: key, caller: f.scope, known: map[string]cty.Value{}}}, module != nil
}

// IsCalledOnce reports whether only one module block of the stack names this module.
func (f Frame) IsCalledOnce() bool {
	for key, module := range f.scope.tree.Modules {
		if module.Dir == f.scope.module.Dir && key != f.scope.key {
			return false
		}
	}
	return true
}

// Local returns a local's expression, or nil.
func (f Frame) Local(name string) hcl.Expression { return f.scope.module.locals[name] }

// Default returns a variable's default, or nil.
func (f Frame) Default(name string) hcl.Expression { return f.scope.module.defaults[name] }

// Bodies returns the module's files, less those in JSON.
func (f Frame) Bodies() []*hclsyntax.Body { return f.scope.module.nativeBodies() }

// Block returns the first block of this type and with these labels, or nil.
func (f Frame) Block(blockType string, labels ...string) *hclsyntax.Block {
	for _, body := range f.Bodies() {
		for _, block := range body.Blocks {
			if block.Type == blockType && slices.Equal(block.Labels, labels) {
				return block
			}
		}
	}
	return nil
}

// Edited returns the evaluation begun afresh, with other texts for some files of its modules and variables.
func (e *Evaluation) Edited(texts map[string][]byte) *Evaluation {
	reread := func(m *Module) *Module {
		if !slices.ContainsFunc(m.Files, func(file File) bool { return texts[file.Path] != nil }) {
			return m
		}
		fresh := newModule(m.Dir)
		for _, file := range m.Files {
			if text, isEdited := texts[file.Path]; isEdited {
				file.Text = text
			}
			fresh.Files = append(fresh.Files, file)
			fresh.read(file.Path, file.Text)
		}
		return fresh
	}
	tree := &Tree{Modules: map[string]*Module{}, inputs: e.tree.inputs}
	for key, module := range e.tree.Modules {
		tree.Modules[key] = reread(module)
	}
	fresh := e.Knowing(tree, e.given.State, "")
	fresh.varFiles = nil
	for _, file := range e.varFiles {
		fresh.varFiles = append(fresh.varFiles, reread(file))
	}
	return fresh
}
