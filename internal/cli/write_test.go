package cli

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"driftbot/internal/drift/patch"
	"driftbot/internal/lab"
)

func TestFilesAreWrittenWholeOrNotAtAll(t *testing.T) {
	const room = 512 << 10
	root, large := t.TempDir(), strings.Repeat("#\n", room)
	lab.WriteFiles(t, root, map[string]string{"shared/a.tf": "a", "app/large.tf": large})
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.Chmod(filepath.Join(root, "shared/a.tf"), 0o664))
	must(os.Symlink("../shared/a.tf", filepath.Join(root, "app/a.tf")))
	edits := []patch.Edit{{End: 1, Text: "b"}}
	files := []patch.File{{Path: "app/a.tf", Edits: edits}, {Path: "app/large.tf", Edits: edits}}
	expect := func(small, big string) {
		t.Helper()
		for name, want := range map[string]string{"shared/a.tf": small, "app/large.tf": big} {
			if got, _ := os.ReadFile(filepath.Join(root, name)); string(got) != want {
				t.Errorf("%s has %d bytes from %.1q, want %d from %.1q", name, len(got), got, len(want), want)
			}
		}
		if left, _ := filepath.Glob(filepath.Join(root, "*/*")); len(left) != 3 {
			t.Errorf("the files are %v", left)
		}
	}

	var before syscall.Rlimit // a limit on a file's size cuts a write short, as a full disk does
	must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: before.Max}))
	err := writeFiles(root, files)
	must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))
	if err == nil {
		t.Error("no error")
	}
	expect("a", large)

	must(writeFiles(root, files))
	expect("b", "b"+large[1:])
	if info, _ := os.Stat(filepath.Join(root, "shared/a.tf")); info.Mode() != 0o664 {
		t.Errorf("the mode is %v", info.Mode())
	}
}
