package run

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/textfile"
)

// This file notices an apply that has saved its state in a file which `prepare` will make anew for the next run.

// writtenStates has the hash of each state that the steps have written in the copy, by its path from the root.
func (p *preparation) writtenStates() map[string][sha256.Size]byte {
	states := map[string][sha256.Size]byte{}
	p.eachWritten(func(path string, _ time.Time) {
		if looksLikeState(path) && !strings.HasSuffix(path, ".backup") {
			states[paths.Relative(path, p.target.Root)] = hashOf(path)
		}
	})
	return states
}

// looksLikeState also goes by the content, since a backend's `path` can be any name.
func looksLikeState(path string) bool {
	if !isRegular(path) {
		return false
	}
	text, _ := textfile.Read(path, textfile.MaxOutput) // a larger one is known only by its name
	return isState(path) || versionOf(text) != (stateVersion{})
}

// checkStatesKept fails if the apply has changed such a state, and the steps do not give the new one. A wrapper may have stored it.
// A nil preparation has none.
func (p *preparation) checkStatesKept(ctx context.Context, checkout engine.Target) error {
	if p == nil {
		return nil
	}
	now := func(name string) [sha256.Size]byte { return hashOf(filepath.Join(checkout.Root, name)) }
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(p.states)), func(name string) bool {
		return !paths.Exists(filepath.Join(checkout.Root, name)) || now(name) == p.states[name]
	})
	if len(changed) == 0 {
		return nil
	}
	checkout.Applies = false
	next, err := prepare(ctx, checkout, "", new(redact.Secrets))
	if err == nil { // its words may hold secrets, and steps that fail give no state
		given := next.writtenStates()
		changed = slices.DeleteFunc(changed, func(name string) bool { return given[name] == now(name) })
	}
	if err := next.undo(); err != nil {
		checkout.Log.Warn("cannot remove a copy of the repository", "error", err)
	}
	if len(changed) == 0 {
		return nil
	}
	return fmt.Errorf("the new state is only in %s, which `prepare` makes, so the next run would get the old one. "+
		"Store that file where `prepare` takes it from before anyone applies again", strings.Join(changed, " and "))
}
