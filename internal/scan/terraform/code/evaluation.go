package code

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"driftbot/internal/system/textfile"
)

// Given is what a stack's code gets from outside. Its paths are absolute.
type Given struct {
	// Root is the repository, and Dir is the stack's folder.
	Root, Dir string
	// Workspace is empty where it is not known.
	Workspace string
	Env       []string
	// VarFiles are those on the command line.
	VarFiles []string
	// Values are those of the variables that a plan has recorded, in the shapes of JSON.
	Values map[string]any
	// State is what a plan has read. Without it, every resource, data source and module's output is unknown.
	State []Recorded
}

// An Evaluation works out the values that follow from one stack's files and
// environment alone. Whatever needs a provider or a command stays unknown.
type Evaluation struct {
	given Given
	tree  *Tree
	// unit is the Terragrunt unit's file, after those that it includes. configs also has those that they read.
	unit, configs []*Scope
	// unsure means that a Terragrunt file names another by a path that is unknown.
	unsure bool
	// onlyCommit means that whatever may differ between two callers at one commit is unknown.
	onlyCommit bool
	// listsFiles means that `fileset` is worked out.
	listsFiles bool
	modules    map[string]*Scope
	varFiles   []*Module
	steps      int
}

// Bounds for code that doubles a value again and again.
const (
	mostSteps    = 200_000
	largestValue = 1 << 20
)

// Evaluate starts an evaluation. For a Terragrunt unit it reads the unit's files.
func Evaluate(given Given, isUnit bool) *Evaluation {
	e := &Evaluation{given: given, modules: map[string]*Scope{}}
	if isUnit {
		e.readUnit()
	}
	automatic, _ := filepath.Glob(filepath.Join(escapeGlob(given.Dir), "*.auto.tfvars*")) // the pattern is sound
	always := []string{filepath.Join(given.Dir, "terraform.tfvars"), filepath.Join(given.Dir, "terraform.tfvars.json")}
	for _, path := range slices.Concat(always, automatic, given.VarFiles) {
		if file := loadFile(path); file != nil {
			e.varFiles = append(e.varFiles, file)
		}
	}
	return e
}

// Use says which modules the stack runs.
func (e *Evaluation) Use(tree *Tree) {
	e.tree = tree
	tree.unit = e.unit
}

// A Scope is one call of a module, or one Terragrunt file, in which expressions have values.
type Scope struct {
	*Evaluation
	module *Module
	// key is the module's in the tree.
	key string
	// unitDir is the folder that a Terragrunt file is evaluated for. It is empty for a module.
	unitDir  string
	includes map[string]*Scope
	// caller is set for one instance of a module. It has that instance's `each` or `count`.
	caller *Scope
	// known holds the locals and variables that have been asked for, and bound holds a template's variables.
	known, bound map[string]cty.Value
}

// moduleScope returns nil for a module that is not at hand.
func (e *Evaluation) moduleScope(key string) *Scope {
	if e.modules[key] == nil && e.tree.Modules[key] != nil {
		e.modules[key] = &Scope{Evaluation: e, module: e.tree.Modules[key], key: key, known: map[string]cty.Value{}}
	}
	return e.modules[key]
}

func (e *Evaluation) moduleScopes() []*Scope {
	return pie.Map(slices.Sorted(maps.Keys(e.tree.Modules)), e.moduleScope)
}

// Value is unknown, in whole or in part, where it cannot be worked out.
func (s *Scope) Value(expr hcl.Expression) cty.Value {
	if s == nil || expr == nil {
		return cty.DynamicVal
	}
	s.steps++
	if s.steps > mostSteps {
		return cty.DynamicVal
	}
	value, _ := expr.Value(&hcl.EvalContext{Variables: s.variablesOf(expr), Functions: s.functionsOf(expr)}) // the tool reports mistakes
	if value == cty.NilVal || roomAfter(value, largestValue) < 0 {
		return cty.DynamicVal
	}
	return value
}

// roomAfter takes the value's rough size in bytes from the room, and stops once there is none.
func roomAfter(value cty.Value, room int) int {
	const overhead = 32
	room -= overhead
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		room -= len(value.AsString())
	case value.CanIterateElements():
		for elements := value.ElementIterator(); room >= 0 && elements.Next(); {
			_, element := elements.Element()
			room = roomAfter(element, room)
		}
	}
	return room
}

// variablesOf works out only what the expression refers to.
func (s *Scope) variablesOf(expr hcl.Expression) map[string]cty.Value {
	variables, members := map[string]cty.Value{}, map[string]map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		root, names := traversal.RootName(), namesIn(traversal)
		switch value, isBound := s.bound[root]; {
		case isBound:
			variables[root] = value
		case len(names) == 0:
			variables[root] = cty.DynamicVal
		default:
			if members[root] == nil {
				members[root] = map[string]cty.Value{}
			}
			members[root][names[0]] = s.member(root, names[0])
		}
	}
	for root, object := range members {
		if _, isWhole := variables[root]; !isWhole {
			variables[root] = cty.ObjectVal(object)
		}
	}
	return variables
}

func (s *Scope) member(root, name string) cty.Value {
	key := root + "." + name
	if value, asked := s.known[key]; asked {
		return value
	}
	s.known[key] = cty.DynamicVal // should it refer to itself
	switch {
	case root == "local", root == "var":
		s.known[key] = s.Resolve(root, name).value()
	case root == "include" && s.includes[name] != nil:
		s.known[key] = s.includes[name].exposed()
	case s.unitDir != "":
	case key == "path.module":
		s.known[key] = cty.StringVal(s.module.Dir)
	case key == "path.root", key == "path.cwd":
		s.known[key] = cty.StringVal(s.tree.Root().Dir)
	case key == "terraform.workspace", key == "tofu.workspace":
		s.known[key] = knownIf(s.given.Workspace != "", s.given.Workspace)
	case s.given.State != nil:
		s.known[key] = s.recorded(root, name)
	}
	return s.known[key]
}

// fromCommandLine reads a variable's value as the environment or a flag gives it.
func fromCommandLine(text string) cty.Value {
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if expr, diagnostics := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diagnostics.HasErrors() {
			return constant(expr)
		}
	}
	return cty.StringVal(text)
}

// gap stands in a text for a part that is unknown. It reads as a template's own reference, which is no secret.
const gap = "${…}"

// text works out as much of a string as it can.
func (s *Scope) text(expr hcl.Expression) string { return s.textVia(expr, map[string]bool{}) }

// textVia follows each local once.
func (s *Scope) textVia(expr hcl.Expression, followed map[string]bool) string {
	if text, known := asText(s.Value(expr)); known {
		return text
	}
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		return strings.Join(pie.Map(e.Parts, func(part hclsyntax.Expression) string { return s.textVia(part, followed) }), "")
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "format" && len(e.Args) > 0 {
			text := s.textVia(e.Args[0], followed)
			for _, argument := range e.Args[1:] {
				text = strings.Replace(text, "%s", s.textVia(argument, followed), 1)
			}
			return text
		}
	case *hclsyntax.ScopeTraversalExpr:
		names := namesIn(e.Traversal)
		if e.Traversal.RootName() == "local" && len(names) == 1 && !followed[names[0]] {
			followed[names[0]] = true
			return s.textVia(s.Resolve("local", names[0]).Expr, followed)
		}
	}
	return gap
}

// Text returns a known scalar as a text, and "" for anything else.
func Text(value cty.Value) string {
	text, _ := asText(value)
	return text
}

func asText(value cty.Value) (string, bool) {
	if value == cty.NilVal || !value.IsKnown() || value.IsNull() || !value.Type().IsPrimitiveType() {
		return "", false
	}
	text, _ := convert.Convert(value, cty.String) // every primitive converts
	return text.AsString(), true
}

// readRegular returns nil for what is missing, too large, or a pipe or a device, which might never end.
func readRegular(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := textfile.Read(path, textfile.MaxSettings)
	return text
}
