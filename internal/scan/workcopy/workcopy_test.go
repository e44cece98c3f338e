package workcopy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newTarget has a repository with links of each kind, and a folder beside it.
func newTarget(t *testing.T) engine.Target {
	around := paths.Resolved(t.TempDir())
	root := filepath.Join(around, "repository")
	lab.WriteFiles(t, around, map[string]string{
		"beside/fn.zip": "old", "repository/app/main.tf": "old", "repository/build/fn.zip": "old", "repository/node_modules/a/index.js": "old",
		"repository/image.iso": "old",
	})
	must(t, os.Truncate(filepath.Join(root, "image.iso"), 33<<20))
	must(t, os.Symlink("../build", filepath.Join(root, "app/relative")))
	must(t, os.Symlink(filepath.Join(root, "build/fn.zip"), filepath.Join(root, "app/absolute")))
	return engine.Target{Root: root, TempDir: t.TempDir(), RunDir: t.TempDir()}
}

func start(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content[:3])
}

// overwrite writes in the copy, where the original's content must have been, and fails if that reaches the original.
func overwrite(t *testing.T, private *workcopy.Copy, path string) {
	t.Helper()
	before := start(t, private.Prefix+path)
	must(t, os.WriteFile(private.Prefix+path, []byte("new"), 0o600))
	if original := start(t, path); before != "old" || original != "old" {
		t.Errorf("%s: the copy had %q, and the original has %q", path, before, original)
	}
}

func TestNoWriteInAWholeCopyReachesTheRepository(t *testing.T) {
	for _, name := range []string{"app/main.tf", "app/relative/fn.zip", "app/absolute", "node_modules/a/index.js", "image.iso"} {
		target := newTarget(t)
		private, err := workcopy.Whole(t.Context(), target, workcopy.Options{})
		must(t, err)
		overwrite(t, private, filepath.Join(target.Root, name))
	}
}

func TestAFileThatIsAddedToWriteIsTheCopysOwn(t *testing.T) {
	for _, name := range []string{"build/fn.zip", "app/relative/fn.zip", "app/absolute", "image.iso", "../beside/fn.zip"} {
		target := newTarget(t)
		private, err := workcopy.Linked(target, workcopy.Options{})
		must(t, err)
		must(t, private.AddToWrite(t.Context(), filepath.Join(target.Root, name)))
		overwrite(t, private, filepath.Join(target.Root, name))
	}
}

func TestANewFileInANewFolderStaysInTheCopy(t *testing.T) {
	target := newTarget(t)
	private, err := workcopy.Linked(target, workcopy.Options{})
	must(t, err)
	folder := filepath.Join(target.Root, "build/out")
	must(t, private.AddToWrite(t.Context(), filepath.Join(folder, "fn.zip")))
	must(t, os.Mkdir(private.Path(folder), 0o700))
	if paths.Exists(folder) {
		t.Error("the original has the folder")
	}
}

func TestNothingOutsideItsTopIsLinked(t *testing.T) {
	target := newTarget(t)
	private, err := workcopy.Whole(t.Context(), target, workcopy.Options{Top: target.Root})
	must(t, err)
	if paths.Exists(filepath.Join(private.Path(target.Root), "../beside")) {
		t.Error("what is beside the repository is linked")
	}
}

func TestGitInAWholeCopyHasAHistoryOfItsOwn(t *testing.T) {
	target := newTarget(t)
	must(t, os.Remove(filepath.Join(target.Root, "image.iso")))
	commit := lab.Commit(t, target.Root, "Start")
	target.Env = os.Environ()
	private, err := workcopy.Whole(t.Context(), target, workcopy.Options{})
	must(t, err)
	lab.Run(t, private.Path(target.Root), "git", "tag", "mine", commit)
	if tags := lab.Run(t, target.Root, "git", "tag"); tags != "" {
		t.Errorf("the original has the tag %s", tags)
	}
}

func TestNoWriteInAWholeCopyPassesThroughALinkThatLeavesTheRepository(t *testing.T) {
	for _, name := range []string{"relative/fn.zip", "absolute/fn.zip", "file", "relative/back/main.tf"} {
		target := newTarget(t)
		beside := filepath.Join(target.Root, "../beside")
		must(t, os.Symlink("../beside", filepath.Join(target.Root, "relative")))
		must(t, os.Symlink(beside, filepath.Join(target.Root, "absolute")))
		must(t, os.Symlink("../beside/fn.zip", filepath.Join(target.Root, "file")))
		must(t, os.Symlink("../repository/app", filepath.Join(beside, "back")))
		private, err := workcopy.Whole(t.Context(), target, workcopy.Options{Top: target.Root})
		must(t, err)
		overwrite(t, private, filepath.Join(target.Root, name))
	}
}

func TestGitWorksInACopiedSubmodule(t *testing.T) {
	target := newTarget(t)
	must(t, os.Remove(filepath.Join(target.Root, "image.iso")))
	beside := filepath.Join(target.Root, "../beside")
	commit := lab.Commit(t, beside, "Start")
	lab.Commit(t, target.Root, "Start")
	lab.Run(t, target.Root, "git", "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", beside, "module")
	lab.Commit(t, target.Root, "Add the module")
	target.Env = os.Environ()
	private, err := workcopy.Whole(t.Context(), target, workcopy.Options{})
	must(t, err)
	if head := lab.Run(t, private.Path(filepath.Join(target.Root, "module")), "git", "rev-parse", "HEAD"); strings.TrimSpace(head) != commit {
		t.Errorf("its commit is %s, want %s", head, commit)
	}
}

func TestPooledLinksCarryNothingOver(t *testing.T) {
	target := newTarget(t)
	for i := range 10 {
		lab.WriteFiles(t, target.Root, map[string]string{fmt.Sprint(i, ".md"): ""})
	}
	var pool workcopy.Pool
	var idle []int
	for _, strays := range []bool{false, false, true, false} {
		private, err := workcopy.Linked(target, workcopy.Options{Pool: &pool})
		must(t, err)
		must(t, private.AddToRead(t.Context(), filepath.Join(target.Root, "app")))
		must(t, private.AddToWrite(t.Context(), filepath.Join(target.Root, "app/absolute")))
		overwrite(t, private, filepath.Join(target.Root, "app/main.tf"))
		overwrite(t, private, filepath.Join(target.Root, "app/absolute"))
		stray := private.Path(filepath.Join(target.Root, "stray"))
		if paths.Exists(stray) {
			t.Error("a file of the last copy is in this one")
		}
		if strays {
			must(t, os.WriteFile(stray, nil, 0o600))
		}
		must(t, private.Remove())
		kept, err := filepath.Glob(filepath.Join(target.RunDir, "*", "0.md"))
		must(t, err)
		idle = append(idle, len(kept))
	}
	if got := strings.Trim(fmt.Sprint(idle), "[]"); got != "1 1 0 1" {
		t.Errorf("the pool held the repository's links %s times", got)
	}
}

func TestNoWriteReachesAProgramOrALargeFolderThatTheRepositoryLinksTo(t *testing.T) {
	target := newTarget(t)
	around := filepath.Dir(target.Root)
	lab.WriteFiles(t, around, map[string]string{
		"tool/bin/run": "old", "large/a.iso": "old", "large/z.txt": "old", "further/file": "old",
		"repository/.terraform/providers/host/a/b/1.0.0/linux_amd64/LICENSE": "old",
	})
	must(t, os.Chmod(filepath.Join(around, "tool/bin/run"), 0o700))
	must(t, os.Truncate(filepath.Join(around, "large/a.iso"), 33<<20))
	for link, end := range map[string]string{
		"repository/run": "../tool/bin/run", "repository/large": "../large", "repository/missing": "../beside/new",
		"large/further": "../further", "further/circle": "../large",
	} {
		must(t, os.Symlink(end, filepath.Join(around, link)))
	}
	private, err := workcopy.Whole(t.Context(), target, workcopy.Options{})
	must(t, err)
	for _, name := range []string{"run", "large/a.iso", "large/further/file", ".terraform/providers/host/a/b/1.0.0/linux_amd64/LICENSE"} {
		overwrite(t, private, filepath.Join(target.Root, name))
	}
	must(t, os.WriteFile(private.Path(filepath.Join(target.Root, "missing")), nil, 0o600))
	if paths.Exists(filepath.Join(around, "beside/new")) {
		t.Error("a write through a broken link made a file beside the repository")
	}
}

func TestALinkedProgramFindsWhatLiesBesideIt(t *testing.T) {
	target := newTarget(t)
	lab.WriteFiles(t, filepath.Dir(target.Root), map[string]string{
		"tool/bin/run": "#!/bin/sh\ncat \"$(dirname \"$(readlink -f \"$0\")\")/../lib/words\"\n", "tool/lib/words": "found",
	})
	must(t, os.Symlink("../tool/bin/run", filepath.Join(target.Root, "run")))
	private, err := workcopy.Whole(t.Context(), target, workcopy.Options{Top: target.Root})
	must(t, err)
	if printed := lab.Run(t, ".", private.Path(filepath.Join(target.Root, "run"))); printed != "found" {
		t.Errorf("it printed %q", printed)
	}
}

func TestALinkToMoreThanCanBeCopiedIsNamed(t *testing.T) {
	target := newTarget(t)
	must(t, os.Truncate(filepath.Join(target.Root, "../beside/fn.zip"), 2<<30))
	must(t, os.Symlink("../../beside", filepath.Join(target.Root, "app/images")))
	_, err := workcopy.Whole(t.Context(), target, workcopy.Options{})
	if err == nil || !strings.Contains(err.Error(), "the link app/images") {
		t.Errorf("the error is %v", err)
	}
}

func TestWhatACommandRemovedFromAWholeCopyStaysAway(t *testing.T) {
	target := newTarget(t)
	private, err := workcopy.Whole(t.Context(), target, workcopy.Options{})
	must(t, err)
	removed := private.Path(filepath.Join(target.Root, "app/main.tf"))
	must(t, os.Remove(removed))
	must(t, private.AddAll(t.Context()))
	if paths.Exists(removed) {
		t.Error("it was copied again")
	}
}
