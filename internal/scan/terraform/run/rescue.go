package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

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

// erroredPrefix starts the name of each file with a state that was not stored, as it does the tool's own.
const erroredPrefix = "errored"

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
		outcome.Earlier = keepIn(r.folders, erroredPrefix+"-earlier-*.tfstate", r.earlier)
	}
	switch {
	case dump != nil:
		outcome.Left = versionOf(dump)
		if outcome.Rescued = keepIn(r.folders, erroredPrefix+"-*.tfstate", dump); outcome.Rescued == "" {
			outcome.Dump = dump
		}
	case isNew && json.Valid(written):
		outcome.Left = versionOf(written)
		outcome.Rescued = r.file
	}
}

// keepIn returns the path of a private file with the state, or "".
func keepIn(folders []string, pattern string, state []byte) string {
	for _, folder := range folders {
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
