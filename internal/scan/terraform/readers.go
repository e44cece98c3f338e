package terraform

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/edit"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// This file says which of a stack's files may be edited, and what else in the repository reads them.

func (a *adopter) editable(others []engine.Target) *edit.Stack {
	s := a.stack
	tree := s.tree
	if len(tree.Root().Files) == 0 {
		tree = s.whole
	}
	editable := &edit.Stack{Evaluation: s.evaluation.Knowing(tree, a.shown.Recorded(), "")}
	editable.Name = func(file string) string { return cmp.Or(paths.Relative(file, s.target.Root), filepath.Base(file)) }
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
	for _, file := range s.varFiles {
		if a.whyLocked(file) == "" && len(editable.Readers(file)) == 0 {
			editable.OwnVarFile = file
		}
	}
	a.shown.EachManaged(func(address string, values func() any) {
		editable.Instances = append(editable.Instances, edit.Instance{Address: address, Values: values})
	})
	return editable
}

// whyLocked ends a sentence that starts with a place in the code, and is "" for a file that may be edited.
func (a *adopter) whyLocked(file string) prose.Text {
	name := paths.Relative(file, a.stack.target.Root)
	own := filepath.Join(cmp.Or(a.original, a.stack).target.Root, name)
	switch {
	case name == "" && a.stack.tree.IsLocal() && a.stack.target.Engine != Terragrunt:
		return "is outside the repository"
	case name == "", slices.ContainsFunc(strings.Split(name, "/"), isToolFolder):
		return "is in a module that was downloaded"
	case !paths.Exists(own):
		return "is in a file that a command generates"
	case resolved(own) != own:
		return "is in a linked file, which other stacks may share"
	case !isPatchable(name), filepath.Base(name) == code.UnitFile && filepath.Dir(file) != a.stack.dir:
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
	own := cmp.Or(a.original, a.stack)
	root := own.target.Root
	listed := map[string]bool{own.dir: true}
	for _, other := range others {
		listed[resolved(other.Dir())] = true
	}
	found, _ := discover(engine.Search{Root: root, Dir: root, Env: own.target.Env, Wanted: func(string) bool { return false }}) // it has been searched before
	for _, stack := range found.Found {
		if name := paths.Relative(stack.Dir, root); (stack.LeftOut == "" || stack.Unchecked) && !listed[stack.Dir] {
			other := engine.Target{Name: name, Root: root, Path: name, Env: own.target.Env}
			if paths.Exists(filepath.Join(stack.Dir, code.UnitFile)) {
				other.Engine = Terragrunt
			}
			others = append(others, other)
		}
	}

	var readers []reader
	add := func(name string, s *stack, workspace string) {
		evaluation := s.evaluation.Knowing(s.tree, nil, workspace)
		r := reader{Reader: edit.Reader{Name: name}, files: map[string]bool{}}
		if s.dir == own.dir && a.original == nil {
			r.Evaluation = evaluation
		}
		files := evaluation.Files()
		if own.mayBeSourceOf(s) {
			for _, module := range own.tree.Distinct() {
				files = append(files, module.Files...)
			}
		}
		for _, file := range files {
			r.files[paths.Relative(resolved(file.Path), root)] = true
		}
		readers = append(readers, r)
	}
	for _, other := range others {
		s, _ := loadStack(other) // what is missing reads nothing
		add(other.Name, s, "")
	}

	// A workspace that no target plans has variable files of its own, which are not known.
	bare := own.target
	bare.Config.VarFiles = nil
	s, _ := loadStack(bare) // it has been planned
	for _, workspace := range a.unplanned.names {
		add(own.target.Path+":"+workspace, s, workspace)
	}
	if a.unplanned.unknown {
		add(own.target.Path+":*", s, "")
	}
	return readers
}

// mayBeSourceOf reports whether a unit, whose source only Terragrunt can work out, names one of this stack's modules.
func (s *stack) mayBeSourceOf(other *stack) bool {
	if other.target.Engine != Terragrunt || other.unit.Source != "" {
		return false
	}
	return slices.ContainsFunc(s.tree.Distinct(), func(module *code.Module) bool {
		return slices.ContainsFunc(other.evaluation.UnitFiles(), func(file code.File) bool {
			return bytes.Contains(file.Text, []byte("/"+filepath.Base(module.Dir)))
		})
	})
}

// reads lists a stack's modules, the folders that it names, its variable files, the files that a unit includes or names, and where links among those lead.
func reads(target engine.Target) []string {
	s, _ := loadStack(target) // what is missing may have just been deleted
	places := slices.Concat(s.folders, s.neighbours(), s.varFiles, s.backendConfig)
	if target.WorkspaceGlobs != nil { // whose files are not known by name
		places = append(places, pie.Map(s.varFiles, filepath.Dir)...)
	}
	for _, file := range s.evaluation.UnitFiles() {
		places = append(places, file.Path)
	}
	places = append(places, s.evaluation.NamedFiles()...)
	for _, folder := range s.folders {
		entries, _ := os.ReadDir(folder) // what cannot be read has no links
		for _, entry := range entries {
			if entry.Type() == fs.ModeSymlink {
				places = append(places, filepath.Join(folder, entry.Name()))
			}
		}
	}
	places = append(places, pie.Map(places, resolved)...)
	places = pie.Map(places, func(place string) string { return paths.Relative(place, target.Root) })
	return slices.DeleteFunc(places, func(place string) bool { return place == "" })
}
