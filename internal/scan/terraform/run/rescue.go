package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/scan/engine"
)

// This file keeps the state that a tool could not store.

// A rescue knows the errored.tfstate that was there before the apply, which the tool would overwrite.
type rescue struct {
	file    string
	earlier []byte
	// folders are the places to try for a copy, the best first.
	folders []string
}

// erroredIn reads the states that earlier applies have left in a folder, by their paths.
func erroredIn(dir string) map[string][]byte {
	found := map[string][]byte{}
	names, _ := doublestar.Glob(os.DirFS(dir), "errored*.tfstate") // the pattern is sound
	for _, name := range names {
		file := filepath.Join(dir, name)
		found[file], _ = os.ReadFile(file) // what cannot be read has no version
	}
	return found
}

// checkErrored looks among those for a state that was never stored, since the issue may know nothing of that apply.
func (p *Planning) checkErrored(found map[string][]byte) error {
	stored := versionIn(p.planFile)
	for file, text := range found {
		errored := versionOf(text)
		if errored.serial > stored.serial && (stored.lineage == "" || stored.lineage == errored.lineage) {
			return &engine.Refusal{Detail: file, Why: "A state that an earlier apply could not store is newer than the stored one, so this could make everything a second time. " +
				"Give its file to `state push`, or move that away if the state has been put right."}
		}
	}
	return nil
}

func (p *Planning) newRescue() rescue {
	r := rescue{file: filepath.Join(p.Whole.Root().Dir, "errored.tfstate"), folders: []string{p.original.Dir(), os.TempDir()}}
	r.earlier, _ = os.ReadFile(r.file) // there is usually none
	return r
}

// finish says where the state is that this apply could not store. It returns the dump itself if no file can hold it.
func (r rescue) finish(dump []byte, outcome *engine.Outcome) {
	written, err := os.ReadFile(r.file)
	isNew := err == nil && !bytes.Equal(written, r.earlier)
	if isNew && len(r.earlier) > 0 {
		outcome.Earlier = r.keep("errored-earlier-*.tfstate", r.earlier)
	}
	switch {
	case dump != nil:
		if outcome.Rescued = r.keep("errored-*.tfstate", dump); outcome.Rescued == "" {
			outcome.Dump = dump
		}
	case isNew && json.Valid(written):
		outcome.Rescued = r.file
	}
}

// keep returns the path of a private file with the state, or "".
func (r rescue) keep(pattern string, state []byte) string {
	for _, folder := range r.folders {
		file, err := os.CreateTemp(folder, pattern)
		if err != nil {
			continue
		}
		_, err = file.Write(state)
		if errors.Join(err, file.Sync(), file.Close()) == nil {
			return file.Name()
		}
		_ = os.Remove(file.Name()) // half a state is worse than none
	}
	return ""
}
