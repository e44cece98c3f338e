package code

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/redact"
)

// Secrets records whatever is secret by its name, in the code and in all that the code is given or reads.
// No mark follows such a value into a message, a key or another attribute.
func (e *Evaluation) Secrets(secrets *redact.Secrets) {
	read := map[string]bool{}
	for i := 0; i < len(e.configs); i++ { // the list may grow
		search{e.configs[i], secrets, read}.inFiles(e.configs[i].module)
	}
	for _, scope := range e.moduleScopes() {
		e.steps = 0 // so that one costly module cannot use up the others' share
		search{scope, secrets, read}.inModule()
	}
	search{e.moduleScope(""), secrets, read}.inVariables()
}

// SecretsFrom records what the code takes from providers' results and gives a secret's name.
func (e *Evaluation) SecretsFrom(state []Recorded, secrets *redact.Secrets) {
	state = slices.Clone(state)
	for at, resource := range state {
		state[at].Values = sync.OnceValue(resource.withoutIdentity)
	}
	knowing := e.Knowing(e.tree, state, "")
	for _, scope := range knowing.moduleScopes() {
		knowing.steps = 0
		for _, node := range scope.module.nodes() {
			search{Scope: scope, secrets: secrets}.inNames(node)
		}
	}
}

// identifies matches the attributes by which code refers to an object, as in `secret = vault_entry.db.name`.
var identifies = regexp.MustCompile(`(^|_)(id|arn|name|path|link|metadata)$`)

func (r Recorded) withoutIdentity() any {
	values, _ := r.Values().(map[string]any)
	if strings.HasPrefix(r.Type, "random_") { // its ID is its value
		return values
	}
	values = maps.Clone(values)
	for name := range values {
		if identifies.MatchString(name) {
			values[name] = nil
		}
	}
	return values
}

// A search looks for secrets in one scope.
type search struct {
	*Scope
	secrets *redact.Secrets
	read    map[string]bool
}

// marked is the name under which a value counts that the code calls sensitive.
const marked = "secret"

func (s search) add(value cty.Value, keys ...string) {
	s.secrets.AddInputs(toData(value), keys...)
}

func (s search) inText(text string) {
	s.secrets.AddNamed(nil, strings.ReplaceAll(text, gap, "")) // what is known of a URL's password
	s.secrets.AddSettings(text)
}

func (s search) inModule() {
	s.inFiles(s.module)
	for name, expr := range s.module.defaults {
		s.inNamed(expr, name)
	}
	for _, name := range s.module.SensitiveVariables {
		s.add(s.member("var", name), marked)
	}
}

func (s search) inVariables() {
	others, _ := filepath.Glob(filepath.Join(escapeGlob(s.given.Dir), "*.tfvars*")) // the pattern is sound
	pie.Each(slices.Concat(s.given.VarFiles, others), s.inDataFile)
	for _, entry := range s.given.Env {
		name, text, _ := strings.Cut(entry, "=")
		if variable, isVariable := strings.CutPrefix(name, "TF_VAR_"); isVariable {
			s.add(fromCommandLine(text), variable)
		}
		if strings.HasPrefix(name, "TF_CLI_ARGS") {
			for argument := range strings.FieldsSeq(text) {
				s.inArgument(strings.NewReplacer(`"`, "", "'", "").Replace(argument))
			}
		}
	}
}

// inArgument reads what may be an argument of the tool: a variable, a backend's setting, or a file of them.
func (s search) inArgument(text string) {
	for _, flag := range []string{"-var-file=", "-var=", "-backend-config="} {
		text = strings.TrimPrefix(text, flag)
	}
	if strings.HasSuffix(text, ".tfvars") || strings.HasSuffix(text, ".tfvars.json") {
		s.inDataFiles(text)
	}
	s.inText(text)
}

func (s search) inFiles(module *Module) {
	for _, node := range module.nodes() {
		s.inNode(node)
	}
	for _, body := range module.bodies {
		if _, isNative := body.(*hclsyntax.Body); isNative {
			continue
		}
		attributes, _ := body.JustAttributes() // in JSON, blocks are values too
		for name, attribute := range attributes {
			s.add(s.Value(attribute.Expr), name)
		}
	}
}

func (s search) inNode(node hclsyntax.Node) {
	switch n := node.(type) {
	case *hclsyntax.TemplateExpr:
		s.inArgument(s.text(n))
	case *hclsyntax.FunctionCallExpr:
		if len(n.Args) > 0 {
			s.inCall(n)
		}
	}
	s.inNames(node)
}

// inNames looks at each way in which code gives a value a name.
func (s search) inNames(node hclsyntax.Node) {
	switch n := node.(type) {
	case *hclsyntax.Attribute:
		s.inNamed(n.Expr, n.Name)
	case *hclsyntax.Block:
		if value := n.Body.Attributes["value"]; value != nil && n.Type == "output" && len(n.Labels) > 0 {
			s.inNamed(value.Expr, n.Labels[0])
		} else if name := n.Body.Attributes["name"]; value != nil && name != nil {
			s.inNamed(value.Expr, s.text(name.Expr))
		}
	case *hclsyntax.ObjectConsExpr:
		s.inObject(n)
	}
}

func (s search) inObject(object *hclsyntax.ObjectConsExpr) {
	members := map[string]hcl.Expression{}
	for _, item := range object.Items {
		members[s.text(item.KeyExpr)] = item.ValueExpr
	}
	for key, expr := range members {
		if key == "value" && members["name"] != nil {
			key = s.text(members["name"])
		}
		s.inNamed(expr, key)
	}
}

// inNamed records the expression's value if its name is a secret's, and each value that it might have had.
func (s search) inNamed(expr hcl.Expression, name string) {
	if !redact.HintsAtSecret(name) {
		return
	}
	s.add(s.Value(expr), name)
	var alternatives []hclsyntax.Expression
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		alternatives = append(alternatives, e.Expression)
	case *hclsyntax.ConditionalExpr:
		alternatives = append(alternatives, e.TrueResult, e.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		if called := builtins[e.Name]; called.passes != computes {
			alternatives = e.Args[min(called.firstPassed, len(e.Args)):]
		}
	}
	for _, alternative := range alternatives {
		s.inNamed(alternative, name)
	}
}

func (s search) inCall(call *hclsyntax.FunctionCallExpr) {
	switch first := call.Args[0]; {
	case call.Name == "sensitive":
		s.inNamed(first, marked)
	case builtins[call.Name].decodes:
		s.add(s.Value(call))
	case builtins[call.Name].givesFile:
		s.inDataFiles(s.text(first))
	case call.Name == "fileset":
		// The code reads these through a loop's variable, which may be anything.
		if len(call.Args) == 2 && s.decodes() {
			s.inFileSet(s.text(first), s.text(call.Args[1]))
		}
	case call.Name == "templatefile":
		variables := s.Value(call.Args[len(call.Args)-1])
		for _, path := range s.filesNamed(s.text(first)) {
			s.inDataFile(path)
			if !programFile.MatchString(path) {
				s.inText(s.with(variables).text(readTemplate(path)))
			}
		}
	}
}

func (s search) decodes() bool {
	return slices.ContainsFunc(s.module.Files, func(file File) bool { return bytes.Contains(file.Text, []byte("decode(")) })
}

func (s search) inFileSet(dir, pattern string) {
	if strings.Contains(dir, gap) {
		return
	}
	dir = s.locate(dir)
	matches, _ := doublestar.Glob(os.DirFS(dir), strings.ReplaceAll(pattern, gap, "*"), doublestar.WithNoFollow()) // the tool reports mistakes
	for _, name := range pie.Filter(matches, dataFile.MatchString) {
		s.inDataFile(filepath.Join(dir, name))
	}
}

func (s search) inDataFiles(path string) {
	pie.Each(s.filesNamed(path), s.inDataFile)
}

func (s search) inDataFile(path string) {
	if s.read[path] || programFile.MatchString(path) {
		return
	}
	s.read[path] = true
	switch filepath.Ext(path) {
	case ".tfvars", ".hcl":
		if file := loadFile(path); file != nil {
			s.inFiles(file)
		}
	case ".csv":
		s.secrets.AddCSV(string(readRegular(path)))
	default:
		s.inText(string(readRegular(path)))
	}
}
