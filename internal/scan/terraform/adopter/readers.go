package adopter

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/discover"
	"driftbot/internal/scan/terraform/edit"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// This file says which of a stack's files may be edited, and what else in the repository reads them.

func (a *adopter) editable(others []engine.Target) *edit.Stack {
	s := a.Stack
	tree := s.Tree
	if len(tree.Root().Files) == 0 {
		tree = s.Whole
	}
	editable := &edit.Stack{Evaluation: s.Evaluation.Knowing(tree, a.Shown.Recorded(), "")}
	editable.Name = func(file string) string { return cmp.Or(paths.Relative(file, s.Target.Root), filepath.Base(file)) }
	editable.Locked = a.whyLocked
	readers := sync.OnceValue(func() []reader { return a.readers(others) })
	editable.Readers = func(file string) []edit.Reader {
		var found []edit.Reader
		for _, r := range readers() {
			if r.files[editable.Name(file)] {
				found = append(found, r.Reader)
			}
		}
		return found
	}
	for _, file := range s.VarFiles {
		if a.whyLocked(file) == "" && len(editable.Readers(file)) == 0 {
			editable.OwnVarFile = file
		}
	}
	a.Shown.EachManaged(func(address string, values func() any) {
		editable.Instances = append(editable.Instances, edit.Instance{Address: address, Values: values})
	})
	return editable
}

// whyLocked ends a sentence that starts with a place in the code, and is "" for a file that may be edited.
func (a *adopter) whyLocked(file string) prose.Text {
	name := paths.Relative(file, a.Stack.Target.Root)
	own := filepath.Join(a.Original.Target.Root, name)
	switch {
	case name == "" && a.Stack.Tree.IsLocal() && a.Stack.Target.Engine != program.Terragrunt:
		return "is outside the repository"
	case name == "", slices.ContainsFunc(strings.Split(name, "/"), code.IsToolFolder):
		return "is in a module that was downloaded"
	case !paths.Exists(own):
		return "is in a file that a command generates"
	case paths.Resolved(own) != own:
		return "is in a linked file, which other stacks may share"
	case !isPatchable(name), filepath.Base(name) == code.UnitFile && filepath.Dir(file) != a.Stack.Dir:
		return "is in a file that is not this target's own Terraform code"
	}
	return ""
}

// A reader has the paths in the repository of the files that it reads.
type reader struct {
	edit.Reader
	files map[string]bool
}

func (a *adopter) readers(others []engine.Target) []reader {
	own := a.Original
	root := own.Target.Root
	listed := map[string]bool{own.Dir: true}
	for _, other := range others {
		listed[paths.Resolved(other.Dir())] = true
	}
	search := engine.Search{Root: root, Dir: root, Env: own.Target.Env, Wanted: func(string) bool { return false }}
	found, _ := discover.Search(search) // it has been searched before
	for _, stack := range found.Found {
		if name := paths.Relative(stack.Dir, root); (stack.LeftOut == "" || stack.Unchecked) && !listed[stack.Dir] {
			other := engine.Target{Name: name, Root: root, Path: name, Env: own.Target.Env}
			if paths.Exists(filepath.Join(stack.Dir, code.UnitFile)) {
				other.Engine = program.Terragrunt
			}
			others = append(others, other)
		}
	}

	var readers []reader
	add := func(name string, s *stack.Stack, workspace string) {
		evaluation := s.Evaluation.Knowing(s.Tree, nil, workspace)
		r := reader{Reader: edit.Reader{Name: name}, files: map[string]bool{}}
		if s.Dir == own.Dir && own == a.Stack {
			r.Evaluation = evaluation
		}
		files := evaluation.Files()
		if own.MayBeSourceOf(s) {
			files = append(files, own.Tree.Files()...)
		}
		for _, file := range files {
			r.files[paths.Relative(paths.Resolved(file.Path), root)] = true
		}
		readers = append(readers, r)
	}
	for _, other := range others {
		s, _ := stack.Load(other) // what is missing reads nothing
		add(other.Name, s, "")
	}

	// A workspace that no target plans has variable files of its own, which are not known.
	bare := own.Target
	bare.Config.VarFiles = nil
	s, _ := stack.Load(bare) // it has been planned
	for _, workspace := range a.Unplanned.Names {
		add(own.Target.Path+":"+workspace, s, workspace)
	}
	if a.Unplanned.Unknown {
		add(own.Target.Path+":*", s, "")
	}
	return readers
}
