package run

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/discover"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// A folderKind says where a stack is planned.
type folderKind string

const (
	// inMirror is a copy in which only what the stack reads and writes is real. The rest is linked.
	inMirror folderKind = "mirror"
	// inCopy is a whole copy in which the target's own commands have run. Nothing of it is kept.
	inCopy folderKind = "copy"
	// inCheckout is where a person would apply: the working copy, with their own data folder.
	inCheckout folderKind = "checkout"
)

// A place says where a stack is planned. The same place has the same path each time in one scan.
type place struct {
	kind folderKind
	// below, if set, is a name that makes the path of a mirror or a copy another.
	below string
	// rootName, if set, is the name of the repository's root there.
	rootName string
	// without lists files of the working copy that a whole copy is not to have.
	without []string
}

// workdir is where one stack is planned. Its data folder and the lock file that
// init made are kept in the cache, so that the next run can skip init.
type workdir struct {
	place
	dir  string // the tool's working folder
	data string // the tool's data folder
	home string // this target's folder in the cache
	// top is where the repository's root is, as the tool sees it.
	top string
	// mirror is nil in any other kind of folder.
	mirror *workcopy.Copy
	// toolRunsIn lists the real folders of the stack and of the units that it depends on, for a mirror.
	toolRunsIn []string
	// selectsByFile means that the checkout's own selection of a workspace is replaced for the time of an apply.
	selectsByFile bool
	undo          []func() error
}

func (w *workdir) onRelease(undo func() error) { w.undo = append(w.undo, undo) }

// release takes back what was set up, the last thing first.
func (w *workdir) release() (err error) {
	for _, undo := range slices.Backward(w.undo) {
		err = errors.Join(err, undo())
	}
	return err
}

// open sets up the folder, which has to be released also when that fails.
func (w *workdir) open(ctx context.Context, s *stack.Stack, e *Scanner) (err error) {
	if w.kind == inCopy {
		w.home, err = os.MkdirTemp(s.Target.RunDir, "scripts-")
		w.onRelease(func() error { return os.RemoveAll(w.home) })
		return err
	}
	w.home = homeOf(s.Target)
	if err := os.MkdirAll(w.home, 0o700); err != nil {
		return err
	}
	lock := filepath.Join(w.home, "lock")
	if w.kind != inMirror { // every workspace of the stack borrows the same lock file
		lock = filepath.Join(s.Target.CacheDir, "stacks", drift.Hash(s.Dir)+".lock")
	}
	unlock, err := proc.Lock(ctx, lock)
	if err != nil {
		return err
	}
	w.onRelease(func() error {
		unlock()
		return nil
	})
	if w.kind == inCheckout {
		return w.enter(e.withLockFile(s))
	}
	return w.makeMirror(ctx, s, e)
}

func homeOf(target engine.Target) string {
	return filepath.Join(target.CacheDir, "stacks", drift.Hash(target.Dir(), target.Name, string(target.Engine)))
}

// withLockFile lists the folders in which init may write a lock file.
func (e *Scanner) withLockFile(s *stack.Stack) []string {
	if s.Target.Engine != program.Terragrunt {
		return []string{s.Dir}
	}
	if units, isKnown := s.WrittenUnits(); isKnown {
		return units
	}
	e.findUnits.Do(func() { e.units = discover.UnitsIn(s.Target.Root) })
	return e.units
}

// toolFolders are left out of every copy, since a person's own may have another backend selected.
var toolFolders = []string{code.DataDir, ".terragrunt-cache"}

func (w *workdir) makeMirror(ctx context.Context, s *stack.Stack, e *Scanner) (err error) {
	// The prefix is the same at every run, since a plan may hash it. Its dot hides it from discovery.
	prefix := filepath.Join(w.home, ".tree")
	if err := os.RemoveAll(prefix); err != nil { // left by a run that was killed
		return err
	}
	withLockFile := e.withLockFile(s)
	folders := pie.UniqueStable(pie.Map(slices.Concat(s.Folders, s.Neighbours(), withLockFile), paths.Resolved))
	options := workcopy.Options{
		Prefix: filepath.Join(prefix, w.below), RootName: w.rootName,
		Omit: toolFolders, Top: folderAbove(s.Target.Root, folders), Pool: &e.links,
	}
	if w.mirror, err = workcopy.Linked(s.Target, options); err != nil {
		return err
	}
	w.toolRunsIn = withLockFile
	w.dir = w.mirror.At(s.Dir)
	w.top = w.mirror.Path(s.Target.Root)
	w.data = filepath.Join(w.dir, code.DataDir)
	w.onRelease(w.mirror.Remove)

	for _, folder := range folders {
		if err := w.mirror.AddToRead(ctx, folder); err != nil {
			return err
		}
	}
	for _, folder := range withLockFile {
		if err := w.mirror.AddToWrite(ctx, filepath.Join(folder, code.LockFile)); err != nil {
			return err
		}
	}

	// The data folder moves and is not linked, because path.module of a downloaded module must stay relative.
	kept := filepath.Join(w.home, code.DataDir)
	w.onRelease(func() error { return paths.IgnoreMissing(os.Rename(w.data, kept)) })
	return paths.IgnoreMissing(os.Rename(kept, w.data))
}

// folderAbove returns one that holds the repository and all of the folders. Links to more would lead whatever walks the cache through the whole disk.
func folderAbove(root string, folders []string) string {
	top := root
	if !paths.Exists(filepath.Join(root, ".git")) { // the folder that was named need not be the whole project
		top = filepath.Dir(filepath.Dir(root))
	}
	for _, folder := range folders {
		for !paths.Inside(folder, top) {
			top = filepath.Dir(top)
		}
	}
	return top
}

// preserve has release make the file what it is now, or remove it if there is none.
func (w *workdir) preserve(path string) error {
	original, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		w.onRelease(func() error { return paths.IgnoreMissing(os.Remove(path)) })
		return nil
	}
	info, statErr := os.Stat(path)
	if err = errors.Join(err, statErr); err != nil {
		return err
	}
	link, _ := os.Readlink(path) // init replaces a link to a shared lock file
	w.onRelease(func() error {
		if now, err := os.Stat(path); err == nil && os.SameFile(now, info) && now.ModTime().Equal(info.ModTime()) {
			return nil
		}
		if link != "" {
			return errors.Join(os.Remove(path), os.Symlink(link, path))
		}
		return errors.Join(os.WriteFile(path, original, info.Mode()), os.Chmod(path, info.Mode()), os.Chtimes(path, info.ModTime(), info.ModTime()))
	})
	return nil
}

// resume reports whether init has run for this stamp, and if so puts its lock file in place.
// The sum of the downloads is the remembered one, since a plan may have written among them.
func (p *Planning) resume(stamp string) bool {
	w := p.workdir
	saved, _ := os.ReadFile(filepath.Join(w.data, "driftbot-stamp")) // there is none before the first init
	modules, isSame := strings.CutPrefix(string(saved), stamp+" ")
	if !isSame {
		return false
	}
	p.modules = modules
	return copyLock(filepath.Join(w.data, "driftbot-lock"), filepath.Join(w.dir, code.LockFile)) == nil
}

// remember records that init has run for this stamp.
func (w *workdir) remember(stamp, modules string) error {
	if err := copyLock(filepath.Join(w.dir, code.LockFile), filepath.Join(w.data, "driftbot-lock")); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.data, "driftbot-stamp"), []byte(stamp+" "+modules), 0o600)
}

// reset empties the data folder, since init alone leaves a module on a moving branch stale, and selects the workspace.
func (w *workdir) reset(workspace string) error {
	if w.selectsByFile {
		return w.selectWorkspace(workspace)
	}
	if w.kind == inCheckout { // it is a person's own
		return nil
	}
	return errors.Join(os.RemoveAll(w.data), os.MkdirAll(w.data, 0o700), w.selectWorkspace(workspace))
}

func copyLock(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return paths.IgnoreMissing(err) // a stack with no providers has none
	}
	if present, err := os.ReadFile(to); err == nil && slices.Equal(present, content) {
		return nil
	}
	return os.WriteFile(to, content, 0o600)
}
