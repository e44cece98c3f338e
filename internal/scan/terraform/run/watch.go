package run

import (
	"cmp"
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/sys/unix"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
)

// This file notices what changes on disk between a plan and its apply. Git cannot, for what it ignores.

// A watch has the places that an apply can read. Its paths are absolute.
type watch struct {
	root string
	// places are watched with all that is in them. A file that is itself a place counts whatever its name.
	places []string
	// caches are folders that other runs write to.
	caches []string
}

// A stamp tells the versions of a file apart without reading it, since a repository may ignore gigabytes.
// No program can put back an inode's time.
type stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// harmlessFile matches logs, and what an editor or a desktop leaves. It also matches states and their locks, which the tool checks itself.
var harmlessFile = regexp.MustCompile(`\.(log|sw[a-p]|tfstate|tfstate(\.\d+)?\.backup|lock\.info)$|~$|^\.#|^#.*#$|^\.DS_Store$`)

// isHarmlessFolder is for Git's, an editor's and the tools' own. The downloads in those are places of their own.
func isHarmlessFolder(name string) bool {
	return code.IsToolFolder(name) || slices.Contains([]string{".git", ".idea", ".vscode"}, name)
}

// watch comes right after the plan. It returns a function that names what has changed since.
func (p *Planning) watch(reach engine.Reach, folders, named []string) func() []string {
	w := watch{root: paths.Resolved(p.Target.Root)}
	w.places = slices.Concat(folders, p.downloadFolders())
	for _, place := range slices.Concat(named, linkedFrom(w.places, w.root)) {
		if paths.Inside(w.root, place) {
			place = w.root
		}
		if paths.Inside(place, w.root) || !paths.IsFolder(place) { // a folder outside can be as large and busy as /tmp
			w.places = append(w.places, place)
		}
	}
	for _, file := range reach.Prepared {
		w.places = append(w.places, filepath.Join(w.root, file))
	}
	if reach.Runs != "" || len(reach.ReadLater) > 0 {
		w.places = append(w.places, w.root)
	}
	if p.tool.env["TF_WORKSPACE"] == "" { // the apply goes to the workspace that is selected by then
		w.places = append(w.places, filepath.Join(p.tool.dataDir(p.Whole.Root().Dir), "environment"))
	}
	w.places = drift.SortedSet(w.places)
	for _, cache := range []string{p.Target.CacheDir, p.Target.RunDir, p.tool.env[pluginCacheVariable]} {
		w.caches = append(w.caches, paths.Resolved(cache))
	}
	before := w.stamps()
	return func() []string { return w.changedSince(before) }
}

// checkDownloads covers the time from init until the watch begins. A plan that runs a command may change its modules itself.
func (p *Planning) checkDownloads(shown *plan.Plan) error {
	written, isAll := p.Evaluate(p.Whole, shown.VariableValues()).Writes()
	if !isAll || p.runsCommands() {
		return nil
	}
	fetched := maps.Clone(p.downloads)
	maps.DeleteFunc(fetched, func(name string, _ [sha256.Size]byte) bool {
		return slices.ContainsFunc(written, func(file string) bool { return filepath.Base(file) == filepath.Base(name) })
	})
	if len(fetched) == 0 || fetched.areIn(p.downloaded()) {
		return nil
	}
	return &engine.Refusal{Why: "A downloaded module changed while the plan was being made, as by an `init` elsewhere. Run this again."}
}

// downloadFolders lists where the tool runs, which for a unit is a copy, and where its modules lie.
func (p *Planning) downloadFolders() []string {
	dir := p.Whole.Root().Dir
	if p.Target.Engine != program.Terragrunt {
		return []string{filepath.Join(p.workdir.data, "modules")}
	}
	return []string{p.DownloadDir(), dir, filepath.Join(p.tool.dataDir(dir), "modules")}
}

func (w watch) stamps() map[string]stamp {
	stamps := map[string]stamp{}
	for _, place := range w.places {
		top := paths.Resolved(place)
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil //nolint:nilerr // the apply cannot read it either
			}
			switch {
			case entry.IsDir() && path != top && (isHarmlessFolder(entry.Name()) || slices.Contains(w.caches, path)):
				return filepath.SkipDir
			case path == top || !harmlessFile.MatchString(entry.Name()):
				addStamp(stamps, path)
			}
			return nil
		})
	}
	return stamps
}

// addStamp follows a link. It leaves out folders, pipes and devices, and the files that driftbot itself prints to.
func addStamp(stamps map[string]stamp, path string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || isOwnOutput(info) {
		return
	}
	var stat unix.Stat_t
	if unix.Stat(path, &stat) == nil {
		stamps[path] = stamp{inode: stat.Ino, size: stat.Size, changed: stat.Ctim}
	}
}

func isOwnOutput(file fs.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(stream *os.File) bool {
		info, err := stream.Stat()
		return err == nil && os.SameFile(file, info)
	})
}

// changedSince gives only the last name of a file outside the repository, since the issue may show it.
func (w watch) changedSince(before map[string]stamp) []string {
	now := w.stamps()
	var changed []string
	for _, stamps := range []map[string]stamp{before, now} {
		for path := range stamps {
			if before[path] != now[path] {
				changed = append(changed, cmp.Or(paths.Relative(path, w.root), filepath.Base(path)))
			}
		}
	}
	return drift.SortedSet(changed)
}
