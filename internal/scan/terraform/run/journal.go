package run

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"driftbot/internal/scan/engine"
)

// This file lets the next apply take back the overlay of one that was killed.

// The journal lies beside the overlay's folder aside, and is locked for as long as its apply lives.
const journalEnding = ".journal"

// A journalEntry is written before the change that it records.
type journalEntry struct {
	Name string
	// Lent is the hash of the file that is added. Without one, the person's own is moved aside.
	Lent *[sha256.Size]byte
}

// lockJournal reports false for an overlay that is in use.
func (o *overlay) lockJournal() (bool, error) {
	o.journal = flock.New(o.aside + journalEnding)
	return o.journal.TryLock()
}

func (o *overlay) record(entry journalEntry) error {
	file, err := os.OpenFile(o.journal.Path(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	o.note(entry)
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
}

func (o *overlay) note(entry journalEntry) {
	if entry.Lent == nil {
		o.displaced = append(o.displaced, entry.Name)
	} else {
		o.lent[entry.Name] = *entry.Lent
	}
}

// takeBackAbandoned comes before anything reads the checkout, which would take what was lent for the person's own.
// It returns the states that were lent, which stay.
func takeBackAbandoned(checkout engine.Target, metadata string) (states []string, _ error) {
	entries, _ := os.ReadDir(metadata) // what cannot be read got no journal either
	for _, entry := range entries {
		name, isJournal := strings.CutSuffix(entry.Name(), journalEnding)
		if !isJournal || !strings.HasPrefix(name, asidePrefix) {
			continue
		}
		o := newOverlay(checkout)
		o.aside = filepath.Join(metadata, name)
		if isAbandoned, _ := o.lockJournal(); !isAbandoned {
			continue
		}
		checkout.Log.Warn("an earlier apply was killed, so what `prepare` had made for it is taken back now")
		text, _ := os.ReadFile(o.journal.Path()) // its apply may just have ended
		for line := range bytes.Lines(text) {
			var entry journalEntry
			if json.Unmarshal(line, &entry) == nil {
				o.note(entry)
			}
		}
		for name := range o.lent {
			file := filepath.Join(o.root, name)
			if isRegular(file) && isState(file) || versionAt(file).Serial > 0 { // the tool outlives driftbot, and may yet write there
				states = append(states, file)
				o.log.Warn("a state that `prepare` made stays; store it if it is newer than the stored one, and delete it", "file", name)
				delete(o.lent, name)
			}
		}
		if err := o.takeBack(); err != nil {
			return nil, err
		}
	}
	return states, nil
}
