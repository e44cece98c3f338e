// Package edit works out the smallest edits that make a stack's code give other values.
//
// It follows a value to where it is written, and changes only those bytes, so comments and layout stay.
// Each edit says who else would get the new value. It writes no value that may not be shown, and
// copies nothing of the old code. What it makes is a proposal, which only a plan can prove. It writes no file.
package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/patch"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/text/prose"
)

// Stack is the code to edit, and what is known around it.
type Stack struct {
	Evaluation *code.Evaluation
	// Instances are the resources in its state.
	Instances []Instance
	// Name returns a file's path in the repository, and Locked why it may not be edited, or "".
	Name   func(file string) string
	Locked func(file string) prose.Text
	// Readers lists the other targets, workspaces and stacks that read a file.
	Readers func(file string) []Reader
	// OwnVarFile is a variable file that nothing else reads, or "".
	OwnVarFile string

	texts map[string][]byte
	// declared holds the addresses that new resources have taken.
	declared map[string]bool
}

// Instance is a resource as it is now.
type Instance struct {
	Address string
	Values  func() any
}

// Reader is something else that reads a file of the stack.
type Reader struct {
	Name string
	// Evaluation is set when it runs the same code, with other variables or in another workspace.
	Evaluation *code.Evaluation
}

// Edit is one change to a file. It counts its bytes in the file as it was read.
type Edit struct {
	Splice
	// Subject says what is changed and where, and ByHand how to make the change for this resource alone.
	Subject, ByHand prose.Text
	// Users are the stack's other resources and blocks that it would change, and Readers the other targets.
	Users, Readers []string

	isReadWhole bool
}

// Splice is what an edit does to its file. Equal ones are made once.
type Splice struct {
	File string
	patch.Edit
	// Closes puts it after the other insertions at its place.
	Closes bool
}

// Draft is what can be done for one resource, and why the rest cannot.
type Draft struct {
	Edits    []Edit
	Refusals []prose.Text
}

// Shows reports whether a value may be written.
type Shows func(value string) bool

// An editor gathers the edits for one resource.
type editor struct {
	*Stack
	Draft
	address address
	shows   Shows
	// calls are the module blocks on the way to the resource, the outermost first.
	calls []call
	steps int
	// wholeText is the attribute's live value, while a piece of it is being followed.
	wholeText string
	// search is set when the editor only looks for where a value is written.
	search *search
}

// A change asks that what now gives one value give another. The values are shaped like JSON.
type change struct {
	path     diff.Path
	from, to any
	// removes means that the element goes.
	removes bool
	// inDocument means that its type counts, and null is a value.
	inDocument bool
	// leaving are the keys that go from the map that it is in.
	leaving []string
}

func (c change) inside(step diff.Step, from, to any) change {
	return change{path: c.path.With(step), from: from, to: to, inDocument: c.inDocument}
}

// name is the attribute, as a row of the issue calls it.
func (c change) name() prose.Text {
	if len(c.path) == 0 {
		return "it"
	}
	return prose.Quote(drift.Change{Path: c.path.String()}.ShortPath())
}

// Update makes a resource's code give the values `to`, where it now gives `from`.
func (s *Stack) Update(resource string, from, to any, shows Shows) Draft {
	return s.edit(resource, shows, func(e *editor) {
		if at, block := e.resource(); block != nil {
			e.body(at, block, change{from: from, to: to})
		}
	})
}

// edit does the work for a resource, and then finds out who shares what it would change.
func (s *Stack) edit(resource string, shows Shows, work func(*editor)) Draft {
	parsed, isAddress := parseAddress(resource)
	if !isAddress {
		return Draft{Refusals: []prose.Text{"Its address holds a hidden value. Edit its code by hand."}}
	}
	if s.texts == nil {
		s.declared = map[string]bool{}
		s.texts = textsOf(s.Evaluation)
	}
	e := &editor{Stack: s, address: parsed, shows: shows}
	work(e)
	e.findSiblings(work)
	e.findReaders(work)
	return e.Draft
}

func textsOf(evaluation *code.Evaluation) map[string][]byte {
	texts := map[string][]byte{}
	for _, file := range evaluation.Files() {
		texts[file.Path] = file.Text
	}
	return texts
}

// attempt returns what the work would do, and does none of it.
func (e *editor) attempt(work func(*editor)) Draft {
	trial := *e
	trial.Draft = Draft{}
	work(&trial)
	e.steps = trial.steps
	return trial.Draft
}

// keep takes over what an attempt came to.
func (e *editor) keep(draft Draft) {
	e.Edits = append(e.Edits, draft.Edits...)
	e.Refusals = append(e.Refusals, draft.Refusals...)
}

// isOwn reports whether an attempt worked, and touches nothing that anything else reads.
func (e *editor) isOwn(draft Draft) bool {
	return len(draft.Refusals) == 0 && !slices.ContainsFunc(draft.Edits, func(edit Edit) bool {
		return len(edit.Users) > 0 || edit.isReadWhole || len(e.Readers(edit.File)) > 0
	})
}

func (e *editor) refuse(why prose.Text) {
	if !slices.Contains(e.Refusals, why) {
		e.Refusals = append(e.Refusals, why)
	}
}

// where names a line of the code.
func (e *editor) where(at hcl.Range) prose.Text {
	return prose.Quote(fmt.Sprintf("%s:%d", e.Name(at.Filename), at.Start.Line))
}

// giveUp says that a value is written in a way that only a person can change.
func (e *editor) giveUp(at hcl.Range, c change, how prose.Text) {
	e.refuse("The code at " + e.where(at) + " " + how + ". " + e.byHand(c))
}

func (e *editor) byHand(c change) prose.Text {
	if text := cmp.Or(e.wholeText, diff.Text(c.to)); text != "" && len(text) <= 80 && e.shows(text) {
		return "Set " + c.name() + " to " + prose.Quote(text) + " by hand, for this resource alone."
	}
	return "Change " + c.name() + " by hand, for this resource alone."
}

// splice adds edits to the file that the range is in, unless that may not be edited.
func (e *editor) splice(p position, at hcl.Range, c change, splices ...Splice) {
	if why := e.Locked(at.Filename); why != "" {
		e.giveUp(at, c, why)
		return
	}
	if slices.ContainsFunc(splices, func(splice Splice) bool { return strings.Contains(splice.Text, hiddenMark) }) {
		e.refuse(Hidden(c.name()))
		return
	}
	for _, splice := range splices {
		splice.File = at.Filename
		splice.Text = source(e.texts[at.Filename]).withOwnLineEnds(splice.Text)
		e.Edits = append(e.Edits, Edit{
			Splice: splice, Subject: "The code for " + c.name() + " at " + e.where(at), ByHand: e.byHand(c),
			Users: slices.Clone(p.users), isReadWhole: p.isReadWhole,
		})
	}
}

// Hidden says that an attribute is not adopted for its value.
func Hidden(name prose.Text) prose.Text {
	return "The live value of " + name + " is hidden, and a hidden value never goes into a patch. " +
		"Unless it looks like a secret, `safe_attributes` or `driftbot adopt --values all` shows it. Otherwise change it by hand."
}
