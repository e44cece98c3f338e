package edit

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/text/prose"
)

// This file follows a value through expressions, to where it is written.

// mostSteps ends a local that refers to itself.
const mostSteps = 20_000

const isComputed = "works it out from other values"

func (e *editor) follow(p position, c change) {
	e.steps++
	if e.steps > mostSteps {
		e.giveUp(p.expr.Range(), c, isComputed)
		return
	}
	if e.search != nil && e.seek(p) {
		return
	}
	c = p.asWritten(c)
	switch x := p.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		e.follow(p.at(x.Expression), c)
	case *hclsyntax.TemplateWrapExpr:
		e.follow(p.at(x.Wrapped), c)
	case *hclsyntax.ConditionalExpr:
		e.branch(p, x, c)
	case *hclsyntax.RelativeTraversalExpr:
		e.follow(p.within(x.Source, code.KeysOf(x.Traversal)...), c)
	case *hclsyntax.IndexExpr:
		e.index(p, x.Collection, x.Key, c)
	case *hclsyntax.ScopeTraversalExpr:
		e.reference(p.within(x, code.KeysOf(x.Traversal)...), x.Traversal.RootName(), c)
	case *hclsyntax.FunctionCallExpr:
		e.call(p, x, c)
	case *hclsyntax.ForExpr:
		e.loop(p, x, c)
	default:
		e.written(p, c)
	}
}

// asWritten undoes the lists that a policy's single values are compared as.
func (p position) asWritten(c change) change {
	from, _ := c.from.([]any)
	to, _ := c.to.([]any)
	if len(p.keys) > 0 || len(from) != 1 || len(to) != 1 {
		return c
	}
	if value := p.scope.Value(p.expr); value.Type() != cty.DynamicPseudoType && !isList(value) {
		c.from, c.to = from[0], to[0]
	}
	return c
}

func (e *editor) branch(p position, x *hclsyntax.ConditionalExpr, c change) {
	switch code.Text(p.scope.Value(x.Condition)) {
	case "true":
		e.follow(p.at(x.TrueResult), c)
	case "false":
		e.follow(p.at(x.FalseResult), c)
	default:
		e.giveUp(x.Range(), c, isComputed)
	}
}

func (e *editor) index(p position, collection, key hcl.Expression, c change) {
	value := p.scope.Value(key)
	if !value.IsKnown() || value.IsNull() {
		e.giveUp(p.expr.Range(), c, isComputed)
		return
	}
	e.follow(p.within(collection, value), c)
}

// ownRoots start the references that the tools give a value, and no resource does.
var ownRoots = []string{"local", "count", "path", "terraform", "tofu", "include", "dependency"}

// reference has the steps after the root among the position's keys.
func (e *editor) reference(p position, root string, c change) {
	turn, isLoop := p.loops[root]
	name := ""
	if len(p.keys) > 0 {
		name = code.Text(p.keys[0])
	}
	switch {
	case isLoop && !turn.isPair:
		e.follow(p.leadingTo(turn.element), c)
	case isLoop && name == "value":
		p.keys = p.keys[1:]
		e.follow(p.leadingTo(turn.element), c)
	case root == "local" && p.scope.Resolve(root, name).Expr != nil:
		e.follow(e.read(p, root).at(p.scope.Resolve(root, name).Expr), c)
	case root == "var":
		e.variable(e.read(p, root), name, c)
	case root == "data" && name == policyDocument && len(p.keys) == 3:
		e.policy(p, c)
	case isLoop, slices.Contains(ownRoots, root), p.whole == nil, c.removes:
		e.giveUp(p.expr.Range(), c, isComputed)
	default: // another resource's attribute, which is not this one's to change
		e.replace(*p.whole, c)
	}
}

// read notes who else reads the name that is first among the keys, and takes it off them.
func (e *editor) read(p position, root string) position {
	p.users = slices.Concat(p.users, e.usersOf(p, root))
	p.isReadWhole = e.isReadWhole(p, root)
	p.keys = p.keys[1:]
	p.loops = nil
	return p
}

func (e *editor) variable(p position, name string, c change) {
	if p.depth > 0 {
		e.argument(p, name, c)
		return
	}
	setting := e.Evaluation.Root().Resolve("var", name)
	if setting.Expr == nil {
		e.refuse("It comes from the variable " + prose.Quote(name) + ", which no file of the repository sets. " +
			"Change " + c.name() + " where that is set.")
		return
	}
	written := e.attempt(func(e *editor) { e.follow(p.inSetting(setting), c) })
	inputs := e.Evaluation.OwnInput(name)
	switch file := setting.Expr.Range().Filename; {
	case e.isOwn(written), len(p.keys) > 0, len(p.users) > 0:
		e.keep(written)
	case e.OwnVarFile != "" && e.OwnVarFile != file:
		e.addVariable(p.inSetting(setting), name, c)
	case inputs.Expr != nil && inputs.Expr.Range().Filename != file:
		e.follow(p.inSetting(inputs), like(p.scope.Value(p.expr), c))
	default:
		e.keep(written)
	}
}

// inSetting moves to where a variable is set.
func (p position) inSetting(setting code.Definition) position {
	p.scope = setting.Scope
	p.expr = setting.Expr
	p.isConstant = true
	for _, key := range slices.Backward(setting.Keys) {
		p.keys = slices.Concat([]cty.Value{cty.StringVal(key)}, p.keys)
	}
	return p
}

// argument follows a module's variable to its caller. A default is edited only where nothing else gets it.
func (e *editor) argument(p position, name string, c change) {
	caller := e.calls[p.depth-1]
	if given := caller.block.Body.Attributes[name]; given != nil {
		e.follow(p.leadingTo(caller.at(given.Expr)), c)
		return
	}
	fallback := p.scope.Default(name)
	if fallback.Expr == nil {
		e.giveUp(p.expr.Range(), c, isComputed)
		return
	}
	written := e.attempt(func(e *editor) { e.follow(p.inSetting(fallback), c) })
	if e.isOwn(written) && p.scope.IsCalledOnce() || len(p.keys) > 0 {
		e.keep(written)
		return
	}
	e.addAttribute(p.leadingTo(caller.position), caller.block, name, like(p.scope.Value(fallback.Expr), c))
}

func (e *editor) call(p position, x *hclsyntax.FunctionCallExpr, c change) {
	if len(x.Args) == 0 || x.ExpandFinal {
		e.giveUp(x.Range(), c, isComputed)
		return
	}
	switch passing := code.PassingOf(x.Name); {
	case passing == code.Encodes:
		e.document(p.at(x.Args[0]), c)
	case passing == code.Converts:
		e.follow(p.at(x.Args[0]), c)
	case passing == code.Chooses:
		at := slices.IndexFunc(x.Args, func(argument hclsyntax.Expression) bool { return !diff.IsEmpty(p.scope.Data(argument)) })
		e.follow(p.at(x.Args[max(at, 0)]), c)
	case x.Name == "merge":
		e.merge(p, x, c)
	case x.Name == "concat":
		e.concat(p, x, c)
	case x.Name == "join":
		e.join(p, x, c)
	case x.Name == "format":
		e.format(p, x, c)
	case x.Name == "lookup":
		e.index(p, x.Args[0], x.Args[min(1, len(x.Args)-1)], c)
	case x.Name == "file", x.Name == "templatefile":
		e.giveUp(x.Range(), c, "reads it from a file that is not Terraform code")
	default:
		e.giveUp(x.Range(), c, isComputed)
	}
}

// document goes on inside what a function encodes.
func (e *editor) document(p position, c change) {
	from, wasDocument := diff.Document(diff.Text(c.from))
	to, isDocument := diff.Document(diff.Text(c.to))
	if !wasDocument || !isDocument || len(p.keys) > 0 || reflect.DeepEqual(from, to) {
		e.giveUp(p.expr.Range(), c, "encodes a document, and cannot give the live text")
		return
	}
	e.follow(p, change{path: c.path, from: from, to: to, inDocument: true})
}

// merge edits the argument that gives a key.
// A key that is new, or that comes from something shared, goes into the last map that is written out.
func (e *editor) merge(p position, x *hclsyntax.FunctionCallExpr, c change) {
	if len(p.keys) == 0 {
		e.eachKey(p, e.passToCaller(p.at(x.Args[len(x.Args)-1]), c))
		return
	}
	giver, literal := -1, -1
	for at, argument := range x.Args {
		if p.at(argument).mayHave(p.keys[0]) {
			giver = at
		}
		if _, isWrittenOut := argument.(*hclsyntax.ObjectConsExpr); isWrittenOut {
			literal = at
		}
	}
	if giver >= 0 {
		written := e.attempt(func(e *editor) { e.follow(p.at(x.Args[giver]), c) })
		if literal <= giver || e.isOwn(written) || c.removes || len(p.keys) > 1 {
			e.keep(written)
			return
		}
	}
	if literal < 0 {
		literal = len(x.Args) - 1
	}
	e.follow(p.at(x.Args[literal]), c)
}

// passToCaller sets the new and changed keys in the variable that a shared module merges in last. It returns what is left to do.
func (e *editor) passToCaller(last position, c change) change {
	reference, isReference := last.expr.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || reference.Traversal.RootName() != "var" || !e.isSharedModule(last) {
		return c
	}
	given, _ := last.scope.Data(last.expr).(map[string]any)
	to, _ := c.to.(map[string]any)
	wanted, rest := map[string]any{}, map[string]any{}
	maps.Copy(wanted, given)
	maps.Copy(rest, to)
	for _, key := range changedKeys(c) {
		if _, isGiven := given[key]; !isGiven && diff.Text(to[key]) != "" {
			wanted[key] = to[key]
			rest[key] = diff.Get(c.from, key)
		}
	}
	if len(wanted) == len(given) {
		return c
	}
	passed := e.attempt(func(e *editor) {
		e.follow(last, change{path: c.path, from: given, to: wanted, inDocument: c.inDocument})
	})
	if len(passed.Refusals) > 0 || slices.ContainsFunc(passed.Edits, func(edit Edit) bool { return len(edit.Users) > 0 }) {
		return c
	}
	e.keep(passed)
	c.to = rest
	return c
}

// loop goes on in the turn of a for expression that gives the part that is meant.
func (e *editor) loop(p position, x *hclsyntax.ForExpr, c change) {
	outside := p
	outside.keys = nil
	collection := outside.at(x.CollExpr)
	elements, _ := collection.elements()
	if len(p.keys) == 0 || x.Group {
		elements = nil
	}
	index := 0
	for _, member := range elements {
		turn := p.looping(x.ValVar, loop{element: collection.under(member.key)})
		turn.scope = p.scope.With(x.ValVar, member.value).With(x.KeyVar, member.key)
		if x.CondExpr != nil && code.Text(turn.scope.Value(x.CondExpr)) != "true" {
			continue
		}
		key := cty.NumberIntVal(int64(index))
		index++
		if x.KeyExpr != nil {
			key = turn.scope.Value(x.KeyExpr)
		}
		if !sameKey(key, p.keys[0]) {
			continue
		}
		turn.keys = p.keys[1:]
		c.leaving = nil
		if c.removes && len(turn.keys) == 0 {
			e.follow(collection.under(member.key), c)
		} else {
			e.follow(turn.at(x.ValExpr), c)
		}
		return
	}
	e.giveUp(x.Range(), c, isComputed)
}
