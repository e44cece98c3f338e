package code

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file finds exactly the files that the modules' functions read, by going through each loop as the tool does. It guesses none.

// A readSearch gives each file to visit, with the call that reads it. The file is "" when its path cannot be worked out.
type readSearch struct {
	visit func(site callSite, file string)
	// reading has the keys of the modules that read a file, or call one that does.
	reading map[string]bool
}

func (e *Evaluation) eachRead(visit func(site callSite, file string)) {
	e.listsFiles = true
	search := readSearch{visit: visit, reading: map[string]bool{}}
	for key, module := range e.tree.Modules {
		if !hasRead(module.nodes()) {
			continue
		}
		for ; key != ""; key, _ = splitKey(key) {
			search.reading[key] = true
		}
		search.reading[""] = true
	}
	search.inModule(e.moduleScope(""))
}

func hasRead(nodes []hclsyntax.Node) bool {
	return slices.ContainsFunc(callsAmong(nodes), func(call *hclsyntax.FunctionCallExpr) bool { return builtins[call.Name].readsFile })
}

func (r readSearch) inModule(s *Scope) {
	if s == nil || !r.reading[s.key] {
		return
	}
	for _, block := range s.Blocks() {
		called := ""
		if block.Type == "module" && len(block.Labels) > 0 {
			called = joinKey(s.key, block.Labels[0])
		}
		callsReader := called != "" && r.reading[called] && s.moduleScope(called) != nil
		if !callsReader && !hasRead(appendNodes(nil, block)) {
			continue
		}
		for _, instance := range r.inBlock(s, block) {
			if callsReader {
				inner := *s.moduleScope(called)
				inner.caller = instance
				inner.known = map[string]cty.Value{}
				r.inModule(&inner)
			}
		}
	}
}

// inBlock searches each instance of a block, and returns their scopes.
func (r readSearch) inBlock(s *Scope, block *hclsyntax.Block) []*Scope {
	instances := s.instancesOf(block)
	for name, setting := range block.Body.Attributes {
		where := instances
		if name == "for_each" || name == "count" {
			where = []*Scope{s}
		}
		for _, scope := range where {
			r.inExpression(scope, setting.Expr, nil)
		}
	}
	for _, inner := range block.Body.Blocks {
		if !hasRead(appendNodes(nil, inner)) {
			continue
		}
		where := instances
		if literal(inner.Body, "when") == "destroy" { // it runs for an instance that the code no longer has
			where = []*Scope{s}
		}
		for _, scope := range where {
			r.inBlock(scope, inner)
		}
	}
	return instances
}

// instancesOf has a scope for each value of the block's `each`, `count` or iterator.
func (s *Scope) instancesOf(block *hclsyntax.Block) []*Scope {
	name := "each"
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		name = cmp.Or(literal(block.Body, "iterator"), block.Labels[0])
	}
	var instances []*Scope
	each, count := block.Body.Attributes["for_each"], block.Body.Attributes["count"]
	switch {
	case each != nil && block.Type != "locals":
		eachElement(s.Value(each.Expr), func(key, value cty.Value) {
			instances = append(instances, s.With(name, cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})))
		})
	case count != nil && block.Type != "locals":
		indexes, err := pureFunctions["range"].Call([]cty.Value{s.Value(count.Expr)})
		if err != nil {
			indexes = cty.DynamicVal
		}
		eachElement(indexes, func(_, index cty.Value) {
			instances = append(instances, s.With("count", cty.ObjectVal(map[string]cty.Value{"index": index})))
		})
	}
	if len(instances) == 0 && (each == nil && count == nil || block.Type == "locals" || block.Type == "module") { // a module's may be destroyed
		return []*Scope{s}
	}
	return instances
}

// eachElement visits what is not known to be a collection once, with an unknown key and value.
func eachElement(collection cty.Value, visit func(key, value cty.Value)) {
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		visit(cty.DynamicVal, cty.DynamicVal)
		return
	}
	for elements := collection.ElementIterator(); elements.Next(); {
		visit(elements.Element())
	}
}

// inExpression searches an expression. What a template reads counts as read by the call that renders it, which is then given.
func (r readSearch) inExpression(s *Scope, expr hcl.Expression, renderer *hclsyntax.FunctionCallExpr) {
	nodes := nodesIn(expr)
	if !hasRead(nodes) {
		return
	}
	done := map[hclsyntax.Node]bool{}
	search := func(scope *Scope, parts ...hclsyntax.Expression) {
		for _, part := range parts {
			if part != nil {
				r.inExpression(scope, part, renderer)
			}
		}
	}
	for _, node := range nodes {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		loop, isLoop := node.(*hclsyntax.ForExpr)
		choice, isChoice := node.(*hclsyntax.ConditionalExpr)
		if !isCall && !isLoop && !isChoice || done[node] {
			continue
		}
		switch {
		case isLoop:
			search(s, loop.CollExpr)
			eachElement(s.Value(loop.CollExpr), func(key, value cty.Value) {
				inner := s.With(loop.KeyVar, key).With(loop.ValVar, value)
				search(inner, loop.CondExpr)
				if !inner.Value(loop.CondExpr).RawEquals(cty.False) {
					search(inner, loop.KeyExpr, loop.ValExpr)
				}
			})
		case isChoice:
			condition := s.Value(choice.Condition)
			search(s, choice.Condition)
			if !condition.RawEquals(cty.False) {
				search(s, choice.TrueResult)
			}
			if !condition.RawEquals(cty.True) {
				search(s, choice.FalseResult)
			}
		default:
			search(s, call.Args...)
			r.inCall(s, call, renderer)
		}
		for _, inner := range appendNodes(nil, node) {
			switch inner.(type) {
			case *hclsyntax.FunctionCallExpr, *hclsyntax.ForExpr, *hclsyntax.ConditionalExpr:
				done[inner] = true
			}
		}
	}
}

func (r readSearch) inCall(s *Scope, call, renderer *hclsyntax.FunctionCallExpr) {
	if !builtins[call.Name].readsFile || len(call.Args) == 0 {
		return
	}
	if renderer == nil {
		renderer = call
	}
	site := callSite{s.key, renderer.Range()}
	value := s.Value(call.Args[0])
	path, isNamed := asText(value)
	switch {
	case value.IsNull():
	case !isNamed:
		r.visit(site, "")
	case call.Name == "fileset":
		eachElement(s.Value(call), func(_, name cty.Value) {
			file, isNamed := asText(name)
			if isNamed {
				file = filepath.Join(s.locate(path), file)
			}
			r.visit(site, file)
		})
	default:
		r.visit(site, s.locate(path))
	}
	if isNamed && call.Name == "templatefile" && len(call.Args) > 1 {
		template := readTemplate(s.locate(path))
		if template == nil { // it renders another
			r.visit(site, "")
		}
		r.inExpression(s.with(s.Value(call.Args[1])), template, renderer)
	}
}

// listFiles is `fileset`. Only the search above works it out, since it may walk a large tree.
func (s *Scope) listFiles(arguments []cty.Value) cty.Value {
	pattern := arguments[1].AsString()
	if !s.listsFiles || slices.Contains(strings.Split(pattern, "/"), "..") {
		return cty.DynamicVal
	}
	names, err := doublestar.Glob(os.DirFS(s.locate(arguments[0].AsString())), filepath.Clean(pattern), doublestar.WithFilesOnly())
	switch {
	case err != nil:
		return cty.DynamicVal
	case len(names) == 0:
		return cty.SetValEmpty(cty.String)
	}
	return cty.SetVal(pie.Map(names, cty.StringVal))
}
