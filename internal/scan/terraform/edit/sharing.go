package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/text/prose"
)

// This file finds who else would get a value that is edited.

// usersOf lists the module's other blocks that read just what the position's keys pick from the root, or a part of it.
// Whether one that reads more than that is affected, only a plan can tell.
func (e *editor) usersOf(p position, root string) []string {
	// An output changes only if something reads it, which is the plan's to show.
	return e.readersOf(p, root, "output.", "variable.")
}

// readersOf is usersOf that spares only the blocks whose addresses start in one of these ways.
func (e *editor) readersOf(p position, root string, spared ...string) []string {
	var users []string
	for _, other := range p.otherReferences(root) {
		isSpared := slices.ContainsFunc(spared, func(start string) bool { return strings.HasPrefix(other.User, start) })
		if !isSpared && startsWith(code.KeysOf(other.Traversal), p.keys) {
			users = append(users, e.address.prefix(p.depth)+other.User)
		}
	}
	slices.Sort(users)
	return slices.Compact(users)
}

// isReadWhole reports whether another block reads something that holds the position's value, and does not just pick from it.
func (e *editor) isReadWhole(p position, root string) bool {
	return slices.ContainsFunc(p.otherReferences(root), func(other code.Reference) bool {
		keys := code.KeysOf(other.Traversal)
		at := other.SourceRange()
		if len(keys) == len(p.keys) || !startsWith(p.keys, keys) || strings.HasPrefix(other.User, "variable.") {
			return false
		}
		text := e.texts[at.Filename]
		return !bytes.HasPrefix(text[at.End.Byte:], []byte("[")) && !bytes.HasSuffix(text[:at.Start.Byte], []byte("lookup("))
	})
}

// otherReferences leaves out the position's own, and those in the blocks that are being edited.
func (p position) otherReferences(root string) []code.Reference {
	return slices.DeleteFunc(p.scope.References(root), func(r code.Reference) bool {
		return slices.Contains(p.own, r.Block) || p.expr != nil && r.SourceRange().Overlaps(p.expr.Range())
	})
}

func startsWith(keys, start []cty.Value) bool {
	return len(keys) >= len(start) && slices.EqualFunc(keys[:len(start)], start, sameKey)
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
	rehearsed := map[string]Draft{}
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
func (r Draft) belongingWith(edit Edit) []Edit {
	return slices.DeleteFunc(slices.Clone(r.Edits), func(other Edit) bool { return other.Subject != edit.Subject })
}

// isSharedModule reports whether the code at the position also makes other instances of its module.
func (e *editor) isSharedModule(p position) bool {
	isOneOfMany := func(module instance) bool { return module.key != cty.NilVal }
	return p.depth > 0 && (!p.scope.IsCalledOnce() || slices.ContainsFunc(e.address.modules[:p.depth], isOneOfMany))
}

// rehearse returns what the work would edit for another instance or target, were nothing shared.
func (e *editor) rehearse(evaluation *code.Evaluation, a address, work func(*editor)) Draft {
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
	return other.Draft
}

func (r Draft) touches(edit Edit) bool {
	return slices.ContainsFunc(r.Edits, func(other Edit) bool {
		isSamePlace := other.File == edit.File && other.Start == edit.Start && other.End == edit.End
		return isSamePlace && (edit.Start < edit.End || other.Text == edit.Text) // different things can be added at one place
	})
}
