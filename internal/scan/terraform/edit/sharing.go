package edit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/text/prose"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file finds who else would get a value that is edited.

// usersOf lists the module's other blocks that read just what the place's keys pick from the root, or a part of it.
// Whether one that reads more than that is affected, only a plan can tell.
func (e *editor) usersOf(p place, root string) []string {
	var users []string
	eachReference(p.frame.Bodies(), func(block *hclsyntax.Block, user string, traversal hcl.Traversal) {
		keys := keysOf(traversal)
		isSame := traversal.RootName() == root && len(keys) >= len(p.keys) && slices.EqualFunc(keys[:len(p.keys)], p.keys, sameKey)
		isOwn := slices.Contains(p.own, block) || traversal.SourceRange().Overlaps(p.expr.Range())
		// An output changes only if something reads it, which is the plan's to show.
		if isSame && !isOwn && !strings.HasPrefix(user, "output.") && !strings.HasPrefix(user, "variable.") {
			users = append(users, e.address.prefix(p.depth)+user)
		}
	})
	slices.Sort(users)
	return slices.Compact(users)
}

// isReadWhole reports whether another block reads something that holds the place's value, and does not just pick from it.
func (e *editor) isReadWhole(p place, root string) bool {
	found := false
	eachReference(p.frame.Bodies(), func(block *hclsyntax.Block, user string, traversal hcl.Traversal) {
		keys, at := keysOf(traversal), traversal.SourceRange()
		holds := traversal.RootName() == root && len(keys) < len(p.keys) && slices.EqualFunc(keys, p.keys[:len(keys)], sameKey)
		if !holds || slices.Contains(p.own, block) || at.Overlaps(p.expr.Range()) || strings.HasPrefix(user, "variable.") {
			return
		}
		text := e.texts[at.Filename]
		picks := bytes.HasPrefix(text[at.End.Byte:], []byte("[")) || bytes.HasSuffix(text[:at.Start.Byte], []byte("lookup("))
		found = found || !picks
	})
	return found
}

// eachReference visits every reference in the files, with the block that it is in and that block's address.
func eachReference(files []*hclsyntax.Body, visit func(block *hclsyntax.Block, user string, traversal hcl.Traversal)) {
	var inBody func(top *hclsyntax.Block, body *hclsyntax.Body)
	inBody = func(top *hclsyntax.Block, body *hclsyntax.Body) {
		for name, attribute := range body.Attributes {
			user := name
			if top != nil {
				user = strings.TrimPrefix(strings.Join(slices.Concat([]string{top.Type}, top.Labels), "."), "resource.")
			}
			if user == "locals" {
				user = "local." + name
			}
			for _, traversal := range attribute.Expr.Variables() {
				visit(top, user, traversal)
			}
		}
		for _, block := range body.Blocks {
			inBody(cmp.Or(top, block), block.Body)
		}
	}
	for _, file := range files {
		inBody(nil, file)
	}
}

// readersOf lists the module's other blocks that refer to a resource's or a module's block.
func (e *editor) readersOf(p place, root, name string) []string {
	var users []string
	eachReference(p.frame.Bodies(), func(block *hclsyntax.Block, user string, traversal hcl.Traversal) {
		keys := keysOf(traversal)
		isSame := traversal.RootName() == root && len(keys) > 0 && textOf(keys[0]) == name
		if isSame && !slices.Contains(p.own, block) {
			users = append(users, e.address.prefix(p.depth)+user)
		}
	})
	slices.Sort(users)
	return slices.Compact(users)
}

// mostSiblings are asked. The plan of the patched code sees to the rest.
const mostSiblings = 30

// findSiblings does the same work for the other instances of the resource's block, and sees whether it ends at the same place.
func (e *editor) findSiblings(work func(*editor)) {
	asked := 0
	for _, other := range e.Instances {
		a, _ := parseAddress(other.Address)
		if a.resourceType != e.address.resourceType || a.name != e.address.name || other.Address == e.address.String() || asked == mostSiblings {
			continue
		}
		asked++
		theirs := e.rehearse(e.Evaluation, a, work)
		for i := range e.Edits {
			if theirs.touches(e.Edits[i]) {
				e.Edits[i].Users = append(e.Edits[i].Users, other.Address)
			}
		}
	}
}

// findReaders does the same for the other targets. No plan of theirs is made, so in doubt they share the value.
func (e *editor) findReaders(work func(*editor)) {
	rehearsed := map[string]Result{}
	for i, edit := range e.Edits {
		for _, reader := range e.Readers(edit.File) {
			theirs, known := rehearsed[reader.Name]
			if !known && reader.Evaluation != nil {
				theirs = e.rehearse(reader.Evaluation, e.address, work)
				rehearsed[reader.Name] = theirs
			}
			inDoubt := len(theirs.Edits) == 0 || len(theirs.Refusals) > len(e.Refusals) || edit.isReadWhole
			if inDoubt || theirs.touches(edit) || e.changes(reader.Evaluation, e.belongingWith(edit)) {
				e.Edits[i].Readers = append(e.Edits[i].Readers, reader.Name)
			}
		}
	}
}

// belongingWith lists the edits that make up one change of a value.
func (r Result) belongingWith(edit Edit) []Edit {
	return slices.DeleteFunc(slices.Clone(r.Edits), func(other Edit) bool { return other.Subject != edit.Subject })
}

// isSharedModule reports whether the code at the place also makes other instances of its module.
func (e *editor) isSharedModule(p place) bool {
	isOneOfMany := func(module instance) bool { return module.key != cty.NilVal }
	return p.depth > 0 && (!p.frame.IsCalledOnce() || slices.ContainsFunc(e.address.modules[:p.depth], isOneOfMany))
}

// rehearse returns what the work would edit for another instance or target, were nothing shared.
func (e *editor) rehearse(evaluation *code.Evaluation, a address, work func(*editor)) Result {
	stack := *e.Stack
	stack.Evaluation = evaluation
	stack.declared = map[string]bool{}
	if evaluation != e.Evaluation {
		stack.Locked = func(string) prose.Text { return "" }
		stack.Readers = func(string) []Reader { return nil }
		stack.OwnVarFile = ""
		stack.texts = textsOf(evaluation)
	}
	other := &editor{Stack: &stack, address: a, shows: e.shows}
	work(other)
	return other.Result
}

func (r Result) touches(edit Edit) bool {
	return slices.ContainsFunc(r.Edits, func(other Edit) bool {
		isSamePlace := other.File == edit.File && other.Start == edit.Start && other.End == edit.End
		return isSamePlace && (edit.Start < edit.End || other.Text == edit.Text) // different things can be added at one place
	})
}
