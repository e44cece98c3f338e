package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/stack"
)

// This file keeps the state that a tool could not store.

// A rescue knows the errored.tfstate that was there before the apply, which the tool would overwrite.
type rescue struct {
	file    string
	earlier []byte
	// folders are the places to try for a copy, the best first.
	folders []string
	// pattern names a copy after the target, since several may share a folder.
	pattern string
}

// erroredPrefix starts the name of each file with a state that was not stored, as it does the tool's own.
const erroredPrefix = "errored"

const longestName = 100

var notInFileName = regexp.MustCompile(`\W+`)

func (p *Planning) newRescue() rescue {
	r := rescue{file: filepath.Join(p.Whole.Root().Dir, "errored.tfstate"), folders: []string{p.original.Dir(), os.TempDir()}}
	name := notInFileName.ReplaceAllString(p.Target.Name, "-")
	r.pattern = erroredPrefix + "-" + name[:min(len(name), longestName)] + "-*.tfstate"
	r.earlier, _ = os.ReadFile(r.file) // there is usually none
	return r
}

// finish gives the state that this apply could not store a file of its own, since the next apply in the folder overwrites the tool's.
// That one stays too, for whatever looks for it. The outcome gets the state itself if no file can hold it.
func (r rescue) finish(dump []byte, outcome *engine.Outcome) {
	written, err := os.ReadFile(r.file)
	isNew := err == nil && !bytes.Equal(written, r.earlier)
	if isNew && len(r.earlier) > 0 && copyIn(r.folders[0], r.earlier) == "" {
		outcome.Earlier = keepIn(r.folders, erroredPrefix+"-earlier-*.tfstate", r.earlier)
	}
	state := dump
	if state == nil && isNew && json.Valid(written) {
		state = written
	}
	if state == nil {
		return
	}
	outcome.Left = versionOf(state)
	outcome.Rescued = keepIn(r.folders, r.pattern, state)
	if outcome.Rescued == "" {
		outcome.Dump = state
	}
}

// pushLines says how to store the rescued state, if there is one.
func (p *Planning) pushLines(outcome engine.Outcome) []string {
	if outcome.Rescued == "" && outcome.Dump == nil {
		return nil
	}
	text := outcome.Dump
	if text == nil {
		text, _ = os.ReadFile(outcome.Rescued) // it has just been written
	}
	state := stack.Unstored{Workspace: p.site.workspace, File: outcome.Rescued, IsEncrypted: isEncrypted(text), IsSteered: p.isSteered()}
	return stack.Push(p.original, p.tool.program.Name(), state)
}

func isEncrypted(state []byte) bool {
	var envelope struct {
		Version string `json:"encryption_version"`
	}
	return json.Unmarshal(state, &envelope) == nil && envelope.Version != ""
}

// copyIn returns the path of a copy of the state that driftbot has kept in the folder, or "".
func copyIn(folder string, state []byte) string {
	for _, file := range filesIn(folder) {
		if !strings.HasPrefix(filepath.Base(file), erroredPrefix+"-") {
			continue
		}
		text, _ := os.ReadFile(file) // what cannot be read is no copy
		if bytes.Equal(text, state) {
			return file
		}
	}
	return ""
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
