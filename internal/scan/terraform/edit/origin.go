package edit

import (
	"slices"
	"strconv"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/text/prose"
)

// This file follows a value as an edit would, only to say where it is written.

// A Question asks where one value of a resource is written.
type Question struct {
	Resource string
	Path     diff.Path
	// Values are those that the code gives the resource.
	Values any
	// Provider and Alias, if set, say whose block Path lies in. Wanted is the value, or "" for one that goes or is no scalar.
	Provider, Alias, Wanted string
	// LeftSharedMap means that the value is gone from a map, and from that of other blocks too.
	LeftSharedMap bool
}

// An Origin is the way from an attribute to where its value is written.
type Origin struct {
	// Stops starts at the attribute. It is empty if that is not written.
	Stops []Stop
	// Ingredients make up the last stop. IsWhole means that nothing else goes into it.
	Ingredients []code.Ingredient
	IsWhole     bool
	// Inputs make up the first stop.
	Inputs []code.Ingredient
	// Unset is the last block on the way that does not set the value, and UnsetName what it would call it.
	Unset     hcl.Range
	UnsetName string
	// Frame has the first lines of the blocks on the way, and the sources and versions of the modules.
	Frame []hcl.Range
	// IsOfInstance means that the block's other instances may have other origins.
	IsOfInstance bool
	// IsDoubtful means that the code gives another value than the plan has.
	IsDoubtful bool
}

// A Stop is an expression on the way. Setting names the local, the variable or the input that it stands in, if any.
type Stop struct {
	At      hcl.Range
	Setting string
}

// A search is an Origin that is being worked out.
type search struct {
	Origin
	Question
	setting string
	last    position
	// beforeVariable counts the stops before the value of one of the stack's variables, which a flag can override.
	beforeVariable int
}

// searcher returns an editor that words nothing, or nil for an address that cannot be read.
func searcher(evaluation *code.Evaluation, resource string) *editor {
	parsed, isAddress := parseAddress(resource)
	if !isAddress {
		return nil
	}
	stack := &Stack{Evaluation: evaluation, Name: func(string) string { return "" }, Locked: func(string) prose.Text { return "" }}
	return &editor{Stack: stack, address: parsed, shows: func(string) bool { return false }}
}

// OriginOf answers a question.
func OriginOf(evaluation *code.Evaluation, question Question) Origin {
	e := searcher(evaluation, question.Resource)
	if e == nil {
		return Origin{}
	}
	s := &search{Question: question}
	e.search = s
	p, block := e.resource()
	if block == nil {
		return Origin{}
	}
	s.Frame = e.frame(block)
	if question.Provider != "" {
		p = position{scope: evaluation.Root()}
		block = providerBlock(p.scope, question.Provider, question.Alias)
		s.setting = question.Path[0].Key
	}
	e.seekIn(p, block, question.Path, question.Values)
	if len(s.Stops) == 0 {
		return s.Origin
	}
	written := code.Text(s.last.scope.Value(s.last.expr))
	s.IsDoubtful = written != "" && question.Wanted != "" && written != question.Wanted
	if s.IsDoubtful && s.beforeVariable > 0 {
		s.Stops = s.Stops[:s.beforeVariable]
	}
	s.Ingredients, s.IsWhole = s.last.scope.Ingredients(s.last.expr)
	return s.Origin
}

func providerBlock(root *code.Scope, name, alias string) *hclsyntax.Block {
	return pie.First(pie.Filter(root.Blocks(), func(block *hclsyntax.Block) bool {
		own := ""
		if attribute := block.Body.Attributes["alias"]; attribute != nil {
			own = code.Text(root.Value(attribute.Expr))
		}
		return block.Type == "provider" && slices.Equal(block.Labels, []string{name}) && own == alias
	}))
}

func (e *editor) frame(resource *hclsyntax.Block) []hcl.Range {
	var frame []hcl.Range
	for _, call := range e.calls {
		frame = append(frame, call.block.DefRange())
		for _, name := range []string{"source", "version"} {
			if attribute := call.block.Body.Attributes[name]; attribute != nil {
				frame = append(frame, attribute.Range())
			}
		}
	}
	if resource != nil {
		frame = append(frame, resource.DefRange())
	}
	return frame
}

// seekIn goes through nested blocks to the attribute that the path starts with.
func (e *editor) seekIn(p position, block *hclsyntax.Block, path diff.Path, values any) {
	if block == nil || len(path) == 0 {
		return
	}
	name := path[0].Key
	if attribute := block.Body.Attributes[name]; attribute != nil {
		for _, step := range path[1:] {
			if step.IsIndex { // a plan has a set in an order of its own
				break
			}
			p = p.under(cty.StringVal(step.Key))
		}
		e.search.Inputs, _ = p.scope.Ingredients(attribute.Expr)
		e.follow(p.at(attribute.Expr), change{})
		return
	}
	nested, _ := p.nested(block, name)
	planned := asList(diff.Get(values, name))
	index := 0
	path = path[1:]
	if len(path) > 0 && path[0].IsIndex {
		index, _ = strconv.Atoi(path[0].Key)
		path = path[1:]
	}
	at, isWritten := 0, len(nested) == 1 && index == 0
	if len(nested) > 1 && e.search.Wanted != "" {
		e.search.IsOfInstance = true
		at, isWritten = match(pie.Map(nested, nestedBlock.data), planned)[index]
	}
	if !isWritten {
		e.search.Unset = block.Range()
		e.search.UnsetName = name
		return
	}
	e.seekIn(nested[at].position, nested[at].block, path, diff.Child(planned, diff.Index(index)))
}

// seek notes a stop, and takes the steps in which a search differs from an edit. It returns false to leave the step to follow.
func (e *editor) seek(p position) (isDone bool) {
	s := e.search
	s.Stops = append(s.Stops, Stop{At: p.expr.Range(), Setting: s.setting})
	s.last = p
	switch x := p.expr.(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.ConditionalExpr:
		return false
	case *hclsyntax.IndexExpr, *hclsyntax.ForExpr:
		s.IsOfInstance = true
		return false
	case *hclsyntax.ScopeTraversalExpr:
		if _, isLoop := p.loops[x.Traversal.RootName()]; isLoop {
			s.IsOfInstance = true
			return false
		}
		e.seekName(p.within(x, code.KeysOf(x.Traversal)...), x.Traversal.RootName())
		return true
	case *hclsyntax.FunctionCallExpr:
		return e.seekArgument(p, x)
	}
	return len(p.keys) == 0 || !p.has(p.keys[0])
}

func (e *editor) seekName(p position, root string) {
	if root != "local" && root != "var" || len(p.keys) == 0 {
		return
	}
	s := e.search
	name := code.Text(p.keys[0])
	definition := p.scope.Resolve(root, name)
	s.setting = p.scope.SettingName(root, name)
	p.keys = p.keys[1:]
	p.loops = nil
	switch {
	case root == "local":
	case p.depth == 0:
		s.beforeVariable = len(s.Stops)
		s.Stops[len(s.Stops)-1].Setting = s.setting // should no file set it
	case e.calls[p.depth-1].block.Body.Attributes[name] != nil:
		p = p.leadingTo(e.calls[p.depth-1].position)
		definition.Scope = p.scope
	default:
		s.Unset = e.calls[p.depth-1].block.Range()
		s.UnsetName = name
	}
	if definition.Expr != nil {
		e.follow(p.inSetting(definition), change{})
	}
}

func (e *editor) seekArgument(p position, x *hclsyntax.FunctionCallExpr) (isDone bool) {
	passing := code.PassingOf(x.Name)
	switch {
	case len(x.Args) == 0 || x.ExpandFinal:
	case passing == code.Converts, passing == code.Chooses, x.Name == "lookup":
		e.search.IsOfInstance = e.search.IsOfInstance || passing != code.Converts
		return false
	case passing == code.Encodes:
		e.follow(p.at(x.Args[0]), change{})
	case x.Name == "merge" && len(p.keys) > 0:
		if giver := e.giver(p, x.Args); giver != nil {
			e.follow(p.at(giver), change{})
		}
	}
	return true
}

// giver returns the merged map that the key comes from, or has gone from. It is nil where that cannot be told.
func (e *editor) giver(p position, maps []hclsyntax.Expression) hclsyntax.Expression {
	givers := pie.Filter(maps, func(expr hclsyntax.Expression) bool { return p.at(expr).has(p.keys[0]) })
	if len(givers) > 0 || !e.search.LeftSharedMap {
		return pie.Last(givers)
	}
	shared := pie.Filter(maps, func(expr hclsyntax.Expression) bool {
		_, isWrittenOut := expr.(*hclsyntax.ObjectConsExpr)
		return !isWrittenOut && !diff.IsEmpty(p.scope.Data(expr))
	})
	if len(shared) != 1 {
		return nil
	}
	return shared[0]
}

// has is mayHave for a map that is known.
func (p position) has(key cty.Value) bool {
	elements, _ := p.elements()
	return slices.ContainsFunc(elements, func(e element) bool { return sameKey(e.key, key) })
}

// A Level is one of the blocks that an instance of a resource lies in: a module call, or its own.
type Level struct {
	// Address is that of the block's instance, and Block that without its own key.
	Address, Block string
	// Key is the instance's under for_each.
	Key string
	// Words open the block, as it is written.
	Words []string
	// Header is empty for a block that the code does not have.
	Header hcl.Range
	// Folder is that of the module which has the block, or had it.
	Folder string
	// Repetition makes up its count or for_each. IsWhole means that nothing else does.
	Repetition []code.Ingredient
	IsWhole    bool
}

// LevelsOf lists a resource's levels from the outermost on, as far as their code is at hand, and returns its frame.
func LevelsOf(evaluation *code.Evaluation, resource string) (levels []Level, frame []hcl.Range) {
	e := searcher(evaluation, resource)
	if e == nil {
		return nil, nil
	}
	a := e.address
	p, atHand := e.module()
	for depth, module := range a.modules {
		scope := p.scope
		if depth < len(e.calls) {
			scope = e.calls[depth].scope
		}
		level := levelOf(scope, a.prefix(depth)+"module.", module, "module", module.name)
		levels = append(levels, level)
		if level.Header.Empty() || !atHand && depth == len(e.calls)-1 && p.depth == depth {
			return levels, e.frame(nil)
		}
	}
	own := levelOf(p.scope, a.prefix(len(a.modules))+a.resourceType+".", a.instance, "resource", a.resourceType, a.name)
	return append(levels, own), e.frame(nil)
}

func levelOf(scope *code.Scope, prefix string, i instance, blockType string, labels ...string) Level {
	level := Level{Address: prefix + i.String(), Block: prefix + i.name, Folder: scope.Dir(), Words: []string{blockType}, IsWhole: true}
	level.Words = append(level.Words, pie.Map(labels, func(label string) string { return `"` + label + `"` })...)
	if i.key != cty.NilVal && i.key.Type() == cty.String {
		level.Key = i.key.AsString()
	}
	block := scope.Block(blockType, labels...)
	if block == nil {
		return level
	}
	level.Header = block.DefRange()
	for _, name := range []string{"count", "for_each"} {
		if attribute := block.Body.Attributes[name]; attribute != nil {
			level.Repetition, level.IsWhole = scope.Ingredients(attribute.Expr)
		}
	}
	return level
}
