package main

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"driftbot/internal/lab"
)

func TestTheCopyRunsAndWhatItWasLinkedToIsUnchanged(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("only programs for Linux on x86-64 are changed")
	}
	dir := t.TempDir()
	lab.WriteFiles(t, dir, map[string]string{"main.go": "package main\nvar words = []string{\"a\", \"b\"}\nfunc main() { print(words[1]) }\n"})
	lab.Run(t, dir, "go", "build", "-buildmode=pie", "-o", "cached", "main.go")
	program, cached := filepath.Join(dir, "program"), filepath.Join(dir, "cached")
	if err := os.Link(cached, program); err != nil {
		t.Fatal(err)
	}
	if err := replace(program); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]elf.Type{program: elf.ET_EXEC, cached: elf.ET_DYN} {
		image, _ := os.ReadFile(path) // with none, the next line fails
		file, err := elf.NewFile(bytes.NewReader(image))
		if err != nil {
			t.Fatal(err)
		}
		if said := lab.Run(t, dir, path); file.Type != want || said != "b" {
			t.Errorf("%s is %v and printed %q, want %v and b", path, file.Type, said, want)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for _, path := range []string{"main.go", "/bin/sh"} {
		image, err := os.ReadFile(path)
		if _, changed := prelink(image); err != nil || changed {
			t.Errorf("%s: changed is %v, and the error %v", path, changed, err)
		}
	}
}
