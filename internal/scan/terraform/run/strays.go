package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/system/paths"
)

// This file keeps init from finding a stray: a local state that is not the backend's own, which it would copy over that.

// localStates lists those that init would find in the folders, in any workspace.
func localStates(folders []string) []site {
	var states []site
	for _, folder := range folders {
		for _, state := range (localBackend{}).sites(folder) {
			state.file = filepath.Join(folder, state.file)
			if !isEmptyState(state.file) {
				states = append(states, state)
			}
		}
	}
	return states
}

// isEmptyState is true of what a migration or a destroy leaves behind.
func isEmptyState(file string) bool {
	text, _ := os.ReadFile(file) // the tool cannot read it either
	if len(bytes.TrimSpace(text)) == 0 {
		return true
	}
	var state struct {
		Resources []json.RawMessage
		Outputs   map[string]json.RawMessage
	}
	return json.Unmarshal(text, &state) == nil && state.Resources != nil && len(state.Resources)+len(state.Outputs) == 0
}

// strays looks in the folder that the tool runs in, and in those that Terragrunt copies there.
func strays(backend stack.Backend, dir string, copied ...string) []string {
	states := localStates(append(copied, dir))
	if cmp.Or(backend.Kind, "local") == "local" {
		var settings map[string]string
		if backend.Kind != "" && json.Unmarshal(backend.Settings, &settings) != nil { // any may be its own, so the gate decides
			return nil
		}
		var own []string
		for _, state := range states {
			used := paths.From(dir, localBackendOf(settings).siteOf(state.workspace).file)
			if backend.Kind == "" || paths.Resolved(used) == paths.Resolved(state.file) {
				own = append(own, state.workspace)
			}
		}
		states = slices.DeleteFunc(states, func(state site) bool { return slices.Contains(own, state.workspace) })
	}
	return pie.UniqueStable(pie.Map(states, func(state site) string { return state.file }))
}

// straysOf goes by the code. A unit's are known only once Terragrunt has generated its files.
func straysOf(s *stack.Stack, dir string) []string {
	if s.Target.Engine == program.Terragrunt || len(localStates([]string{dir})) == 0 {
		return nil
	}
	return strays(s.BackendOf(s.Tree), dir)
}

// copiedFolders are the unit's and its module's, as Terragrunt sees them.
func (p *Planning) copiedFolders() []string {
	folders := []string{p.workdir.dir}
	source, _ := p.Evaluation.UnitSource()
	if source == "" {
		return folders
	}
	if p.workdir.mirror != nil {
		source = p.workdir.mirror.Path(source)
	}
	return append(folders, source)
}

func (p *Planning) unitHasLocalState() bool {
	return len(localStates(p.copiedFolders())) > 0 || holdsState(p.DownloadDir())
}

func (p *Planning) clearUnit(ctx context.Context, declared stack.Backend) error {
	if p.Target.Engine != program.Terragrunt || declared.Kind == "" {
		return nil
	}
	dir, _ := p.initialized()
	return p.workdir.clear(ctx, p.Target, strays(declared, dir, p.copiedFolders()...))
}

// clear takes the strays out of a scan's copy. It refuses to go on where one is a person's own file.
func (w *workdir) clear(ctx context.Context, target engine.Target, strays []string) error {
	private := []string{paths.Resolved(target.TempDir)}
	switch w.kind {
	case inMirror:
		private = append(private, w.mirror.Prefix)
	case inCopy:
		private = append(private, paths.Resolved(target.Root))
	case inCheckout:
	}
	for _, file := range strays {
		if w.mirror != nil && paths.Inside(file, w.mirror.Prefix) {
			if err := w.mirror.AddToWrite(ctx, w.mirror.Restore(file)); err != nil {
				return err
			}
		}
		resolved := paths.Resolved(file)
		if !paths.InsideAny(resolved, private) {
			return &engine.Refusal{Why: toollog.NoMigration, Detail: file}
		}
		if err := paths.IgnoreMissing(os.Remove(resolved)); err != nil {
			return err
		}
	}
	return nil
}
