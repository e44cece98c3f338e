package code

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file finds the ways in which code can tell a copy of the repository from the original.

// ReadsOwnPath reports whether the absolute path of one of the stack's folders may go into a value.
func (e *Evaluation) ReadsOwnPath() bool {
	return e.unsure || e.tree.Mentions("abspath(", "path.cwd") || slices.ContainsFunc(e.configs, (*Scope).passesPathOn)
}

// passesPathOn reports whether a Terragrunt file uses an absolute path for more than finding files.
func (s *Scope) passesPathOn() bool {
	nodes := s.module.nodes()
	onlyFinds := map[hclsyntax.Node]bool{}
	for _, node := range nodes {
		for _, part := range findingParts(node) {
			for _, inner := range appendNodes(nil, part) {
				if call, isCall := inner.(*hclsyntax.FunctionCallExpr); isCall {
					onlyFinds[call] = true
				}
			}
		}
	}
	return slices.ContainsFunc(callsAmong(nodes), func(call *hclsyntax.FunctionCallExpr) bool {
		return builtins[call.Name].givesPath && !onlyFinds[call]
	})
}

// findingParts returns those of a node in which a path only leads to a file or another unit.
func findingParts(node hclsyntax.Node) []hclsyntax.Node {
	switch n := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		if builtins[n.Name].readsFile && len(n.Args) > 0 {
			return []hclsyntax.Node{n.Args[0]}
		}
	case *hclsyntax.Block:
		if n.Type == "include" || n.Type == "dependency" || n.Type == "dependencies" {
			return []hclsyntax.Node{n}
		}
		if source := n.Body.Attributes["source"]; n.Type == "terraform" && source != nil {
			return []hclsyntax.Node{source}
		}
	}
	return nil
}

// MixesPath reports whether more than a folder's path may go into a value that does not show what it is made from, such as a hash.
// Unless the whole value is like that, it looks at what each function in it computes.
// followsPath knows which sources differ only by the folder.
func (t *Tree) MixesPath(module []string, address string, names []string, isWhole bool, followsPath func(Source) bool) bool {
	definitions := t.scopeOf(module).attributesOf(address, names)
	if isWhole || len(definitions) == 0 {
		hasPath, hasMore := ingredients(definitions, followsPath)
		return hasMore || !hasPath
	}
	mixes := false
	outer := trace{seen: map[visited]bool{}, follows: func(reference) bool { return true }}
	outer.visit = func(d Definition) {
		mixes = mixes || !isNative(d.Expr)
		for _, call := range callsAmong(nodesIn(d.Expr)) {
			known := builtins[call.Name]
			if known.passes == computes && !known.givesPath || call.Name == "base64encode" {
				hasPath, hasMore := ingredients([]Definition{{Scope: d.Scope, Expr: call}}, followsPath)
				mixes = mixes || hasPath && hasMore
			}
		}
	}
	outer.follow(definitions...)
	return mixes
}

// IsOnlyPath reports whether the address is that of a variable which a unit makes from nothing but a folder's path.
func (t *Tree) IsOnlyPath(address string) bool {
	name, isVariable := strings.CutPrefix(address, "var.")
	hasPath, hasMore := ingredients(t.scopeOf(nil).inputsAt([]string{name}), func(Source) bool { return false })
	return isVariable && hasPath && !hasMore
}

// inputsAt returns the part of each of a unit's `inputs` that the keys lead to.
func (s *Scope) inputsAt(keys []string) []Definition {
	var found []Definition
	for _, file := range s.unit {
		if inputs := file.module.setting("inputs"); inputs != nil {
			found = append(found, Definition{Scope: file, Expr: inputs, Keys: keys})
		}
	}
	return found
}

// ingredients says whether a path goes into the definitions, and whether anything else does that could change.
func ingredients(definitions []Definition, followsPath func(Source) bool) (hasPath, hasMore bool) {
	t := &trace{seen: map[visited]bool{}}
	t.visit = func(d Definition) {
		_, isConstant := d.Expr.(*hclsyntax.LiteralValueExpr)
		hasMore = hasMore || isConstant || !isNative(d.Expr)
		for _, literal := range only[*hclsyntax.LiteralValueExpr](nodesIn(d.Expr)) {
			isWord := literal.Val.Type() == cty.String && strings.Trim(Text(literal.Val), "/.-") != ""
			hasMore = hasMore || isWord
		}
		for _, call := range callsAmong(nodesIn(d.Expr)) {
			known, isKnown := builtins[call.Name]
			hasPath = hasPath || known.givesPath
			hasMore = hasMore || !known.givesPath && (!isKnown || known.readsFile || known.inUnit != nil)
		}
	}
	t.follows = func(r reference) bool {
		in := r.in.Scope
		switch {
		case r.root == "local", r.root == "var" && in.key != "", r.root == "module" && len(r.path) > 1:
			return true
		case r.root == "path":
			hasPath = true
		case followsPath(Source{Module: in.key, Address: r.root + "." + r.path[0]}):
			hasPath = true
			if r.root == "var" {
				t.follow(in.inputsAt(r.path)...)
			}
		default:
			hasMore = true
		}
		return false
	}
	t.follow(definitions...)
	return hasPath, hasMore
}

// A Listing is a folder whose files the code lists, with a glob for them.
type Listing struct{ Folder, Pattern string }

// Listings has those of fileset and archive_file. A part of a path that cannot be worked out matches anything.
func (e *Evaluation) Listings() []Listing {
	var listings []Listing
	for _, s := range e.scopes() {
		for _, call := range callsAmong(s.module.nodes()) {
			if call.Name == "fileset" && len(call.Args) == 2 {
				listings = append(listings, s.listings(s.text(call.Args[0]), s.text(call.Args[1]))...)
			}
		}
		for _, block := range slices.Concat(s.module.blocks("data", twoLabels...), s.module.blocks("resource", twoLabels...)) {
			if folder := attribute(block.Body, "source_dir"); block.Labels[0] == "archive_file" && folder != nil {
				listings = append(listings, s.listings(s.text(folder), "**")...)
			}
		}
	}
	return listings
}

func (s *Scope) listings(folder, pattern string) []Listing {
	if strings.Contains(pattern, gap) {
		pattern = "**"
	}
	if strings.Contains(folder, gap) {
		pattern = "**/" + pattern
	}
	var listings []Listing
	for _, place := range slices.Compact(s.placesOf(folder)) {
		rest := filepath.Clean(pattern)
		for strings.HasPrefix(rest, "../") {
			place, rest = filepath.Dir(place), strings.TrimPrefix(rest, "../")
		}
		listings = append(listings, Listing{Folder: place, Pattern: rest})
	}
	return listings
}
