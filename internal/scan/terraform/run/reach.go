package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// reach bounds the files of the repository that applying the plan can read.
func (p *Planning) reach(shown *plan.Plan, prepared []string) engine.Reach {
	root := paths.Resolved(p.Target.Root)
	evaluation := p.Evaluate(p.Whole, shown.VariableValues())
	folders := slices.Clone(p.Folders)
	if source, _ := evaluation.UnitSource(); source != "" {
		for _, module := range code.LoadTree(source).Distinct() {
			folders = append(folders, module.Dir)
		}
	}
	settings := append(slices.Collect(maps.Values(p.Target.Config.Env)), p.Target.Config.Kubernetes.Kubeconfig)
	named := slices.Concat(evaluation.Named(slices.Concat(shown.Texts(), pie.Map(settings, p.Target.Fill))), p.VarFiles, p.BackendConfig)
	named = append(named, code.PathsOf(evaluation.UnitFiles())...)
	named = append(named, linkedFrom(slices.Concat(folders, named), root)...)
	written, _ := evaluation.Writes()
	written = pie.Map(append(written, evaluation.GeneratedFiles()...), func(file string) string { return paths.From(p.Dir, file) })
	for _, folder := range p.scanner.withLockFile(p.Stack) {
		written = append(written, filepath.Join(paths.Resolved(folder), code.LockFile))
	}
	readLater := append(shown.ReadLater(), shown.UnnamedFiles(p.Whole)...)
	for _, hook := range evaluation.OpenHooks() {
		readLater = append(readLater, "the command of the hook "+hook)
	}
	runs := cmp.Or(p.ownCommand(), shown.Command(p.Whole), evaluation.Command())
	if runs != "" && p.hasModuleOutside(folders, root) { // a command can read what lies around it, which is in no commit and no download
		readLater = append(readLater, "the files around a module outside the repository")
	}
	reach := engine.Reach{
		Prepared:  prepared,
		Written:   inRepository(written, root),
		Runs:      prose.Text(runs),
		ReadLater: readLater,
		Code:      inRepository(folders, root),
		Named:     inRepository(named, root),
	}
	reach.Changed = p.watch(reach, folders, named)
	return reach
}

func (p *Planning) hasModuleOutside(folders []string, root string) bool {
	known := []string{root, paths.Resolved(p.workdir.data), paths.Resolved(p.DownloadDir())}
	all := append(pie.Map(p.Whole.Distinct(), func(module *code.Module) string { return module.Dir }), folders...)
	return slices.ContainsFunc(all, func(folder string) bool { return !paths.InsideAny(paths.Resolved(folder), known) })
}

// ownCommand names a command that the target's settings run, or returns "".
func (p *Planning) ownCommand() string {
	if p.hasWrapperInRoot() {
		return "a wrapper"
	}
	return configuredCommand(p.Target)
}

func (p *Planning) hasWrapperInRoot() bool {
	return p.isInRoot(p.tool.program.Command) || p.isInRoot(p.tool.terragrunt)
}

func (p *Planning) isInRoot(command []string) bool {
	return len(command) > 0 && paths.Inside(paths.Resolved(command[0]), paths.Resolved(p.Target.Root))
}

func configuredCommand(target engine.Target) string {
	switch {
	case len(target.Config.Prepare) > 0:
		return "`prepare`"
	case len(target.Config.Command) > 0:
		return "a wrapper"
	case target.Generated != "":
		return "`terragrunt stack generate`"
	}
	return ""
}

// Runs says what may run before there is a plan.
func Runs(target engine.Target) engine.Commands {
	s, _ := stack.Load(target) // the plan says what is missing
	commands := engine.Commands{Name: prose.Text(cmp.Or(configuredCommand(target), s.Evaluation.Command()))}
	files := s.PossibleUnitFiles()
	if anyMatches(files, unitCommand) {
		for _, file := range append(code.PathsOf(files), s.Evaluation.ReadByUnit()...) {
			relative, _ := filepath.Rel(target.Root, file) // both are absolute
			commands.SetIn = append(commands.SetIn, relative)
		}
	}
	return commands
}

// linkedFrom lists where the places, and the links inside them, lead.
func linkedFrom(places []string, root string) []string {
	var targets []string
	seen := map[string]bool{root: true}
	for at := 0; at < len(places); at++ { // the list grows
		place := paths.Resolved(places[at])
		if place != places[at] {
			targets = append(targets, place)
		}
		if seen[place] || !paths.Inside(place, root) {
			continue
		}
		seen[place] = true
		_ = filepath.WalkDir(place, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || code.IsToolFolder(entry.Name()) {
				return filepath.SkipDir
			}
			if entry.Type() == fs.ModeSymlink {
				places = append(places, path)
			}
			return nil
		})
	}
	return targets
}

// inRepository makes the places relative to its root. One above that stands for all of it.
func inRepository(places []string, root string) []string {
	var inside []string
	for _, place := range places {
		if paths.Inside(root, place) {
			place = root
		}
		if relative := paths.Relative(place, root); relative != "" {
			inside = append(inside, relative)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(inside)))
}

// noteUncommitted makes what neither the commit nor the downloads vouch for a part of the changes that it goes into.
func (p *Planning) noteUncommitted(ctx context.Context, shown *plan.Plan) {
	checkout, isRepository := git.Around(p.original.Root, p.original.Env)
	if !isRepository { // nothing is applied from there
		return
	}
	p.scanner.listContents.Do(func() { p.scanner.contents = checkout.Contents(ctx) })
	downloaded := slices.Collect(maps.Values(p.downloads))
	p.Whole.NoteUncommitted(p.Evaluate(p.Whole, shown.VariableValues()), func(file code.File) bool {
		isDownloaded := strings.Contains(file.Path, "/"+code.DataDir+"/modules/") || slices.Contains(downloaded, sha256.Sum256(file.Text))
		return isDownloaded || p.scanner.contents.Has(filepath.Base(file.Path), file.Text) && p.mayBeTracked(file.Path, checkout)
	})
}

// mayBeTracked keeps a committed file from vouching for a copy of it elsewhere, unless a tool has made that copy.
func (p *Planning) mayBeTracked(file string, checkout git.Repository) bool {
	if slices.ContainsFunc(strings.Split(file, "/"), code.IsToolFolder) || p.Target.Generated != "" || paths.Inside(file, p.DownloadDir()) {
		return true
	}
	roots := []string{p.Target.Root, paths.Resolved(p.Target.Root), p.workdir.top, p.original.Root, paths.Resolved(p.original.Root)}
	below := paths.Relative(p.original.Root, checkout.Dir)
	return slices.ContainsFunc(roots, func(root string) bool {
		return paths.Inside(file, root) && p.scanner.contents.Covers(filepath.Join(below, paths.Relative(file, root)))
	})
}
