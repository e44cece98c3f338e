package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// This file finds what a value is made from, for the values that a plan does not hold.

// A Source is a variable of the root, a data source or another resource: something that can change while the code does not.
type Source struct {
	// Module is its module's key, and Address is as in var.NAME, data.TYPE.NAME or TYPE.NAME.
	Module, Address string
	// Names lead to the part of it that is read. Picks are the attributes that the expression goes on to take from something.
	Names, Picks []string
	// FromClock means that Terragrunt gives the variable another value at every run.
	FromClock bool
	// Text is set, in place of the rest, for a piece of code or a file that is in no commit.
	Text string
}

// UnnamedFile is the Text that stands for a file whose path cannot be worked out, and which no hash covers.
const UnnamedFile = "a file"

// Sources lists those of a block's attributes and inner blocks that pass the test.
// isKnown says whether a plan has read a data source. One that it has not is followed to its own sources.
func (t *Tree) Sources(module []string, address string, wanted func(name string) bool, isKnown func(Source) bool) []Source {
	if t == nil {
		return nil
	}
	search := t.newSearch(isKnown)
	search.inBlock(t.scopeOf(module), address, wanted)
	return search.found
}

func (t *Tree) newSearch(isKnown func(Source) bool) *sourceSearch {
	search := &sourceSearch{uncommitted: t.uncommitted, isKnown: isKnown}
	search.trace = trace{visit: search.addUncommitted, follows: search.addSource, seen: map[visited]bool{}}
	return search
}

type sourceSearch struct {
	trace       trace
	uncommitted uncommitted
	isKnown     func(Source) bool
	found       []Source
}

func everything(string) bool { return true }

func (s *sourceSearch) inBlock(module *Scope, address string, wanted func(string) bool) {
	if module == nil {
		return
	}
	for _, body := range module.module.addressed[address] {
		for _, expr := range expressionsIn(body, wanted) {
			s.trace.follow(Definition{Scope: module, Expr: expr, block: address})
		}
	}
}

func (s *sourceSearch) addUncommitted(d Definition) {
	texts, readsUnnamed := s.uncommitted.in(d.Scope, d.Expr)
	for _, text := range texts {
		s.found = append(s.found, Source{Text: text})
	}
	if readsUnnamed {
		s.found = append(s.found, Source{Text: UnnamedFile})
	}
}

// addSource notes a reference that is a source, and reports whether it is only another name for something.
func (s *sourceSearch) addSource(r reference) (follows bool) {
	in := r.in.Scope
	source := Source{Module: in.key, Address: r.root + "." + r.path[0], Names: r.path[1:], Picks: r.picks}
	switch {
	case r.root == "local", r.root == "var" && in.key != "":
		return true
	case r.root == "var":
		source.FromClock = readsClock(in.definitions(r.root, r.path), everything)
		s.found = append(s.found, source)
	case source.Address == "each.value":
		s.inBlock(in, r.in.block, func(name string) bool { return name == "for_each" })
	case r.root == "module":
		s.inOutputs(in.called(r.path[0]), slices.Concat(source.Names, r.picks))
	case r.root == "data", r.root == "ephemeral":
		named := min(len(r.path), 2)
		source.Address = addressOf(r.root, r.path[:named])
		source.Names = r.path[named:]
		s.found = append(s.found, source)
		if !s.isKnown(source) {
			s.inBlock(in, source.Address, everything)
		}
	case in.module.Resources[source.Address] != nil && len(source.Names)+len(r.picks) > 0:
		s.found = append(s.found, source)
	}
	return false
}

// inOutputs follows those of a module that are among the names, or else all of them.
func (s *sourceSearch) inOutputs(module *Scope, names []string) {
	if module == nil {
		return
	}
	outputs := module.module.names("output")
	isNamed := func(output string) bool { return slices.Contains(names, output) }
	wantsAll := !slices.ContainsFunc(outputs, isNamed)
	for _, output := range outputs {
		if wantsAll || isNamed(output) {
			s.inBlock(module, "output."+output, func(name string) bool { return name == "value" })
		}
	}
}

// expressionsIn lists the attributes whose names pass the test, and all that is in the blocks whose names do.
// In the other blocks it looks for what is write-only.
func expressionsIn(body hcl.Body, wanted func(name string) bool) []hcl.Expression {
	var found []hcl.Expression
	attributes, _ := body.JustAttributes() // in JSON, a block is one too
	for name, attribute := range attributes {
		if wanted(name) {
			found = append(found, attribute.Expr)
		}
	}
	for _, block := range nativeBlocksIn(body) {
		name := block.Type
		if name == "dynamic" && len(block.Labels) > 0 {
			name = block.Labels[0]
		}
		inner := func(name string) bool { return IsWriteOnly(name) && wanted(name) }
		switch {
		case !wanted(name):
		case name == "connection": // each caller signs in with their own key
			inner = func(name string) bool { return name == "host" || name == "port" }
		default:
			inner = everything
		}
		found = append(found, expressionsIn(block.Body, inner)...)
	}
	return found
}

// IsWriteOnly reports whether an attribute's value reaches the provider and no plan. Providers mark that in its name.
func IsWriteOnly(name string) bool { return strings.HasSuffix(name, "_wo") }
