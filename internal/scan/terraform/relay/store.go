package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/google/renameio/v2"

	"driftbot/internal/drift"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
)

// This file remembers which packages a tool has installed and verified. It verifies none itself.

// A Package is an installed provider that the tool has held against a lock file's entry.
type Package struct {
	// ID changes with the entry, and with the files.
	ID, Executable string
	// Identity is what the file system said of its files then.
	Identity string
	// Constraints are those that the tool found it to fit.
	Constraints []string
	Protocol    int
	// ListensInTemp marks an old provider, which has no other way to be told where to put its socket.
	ListensInTemp bool
}

// A Store is a folder of packages' records and schemas. Source is whatever else decides where a package comes from.
type Store struct{ Dir, Source string }

func (s Store) file(locked code.Lock) string {
	return filepath.Join(s.Dir, drift.Hash(slices.Concat([]string{s.Source, locked.Address, locked.Version}, locked.Hashes)...)+".json")
}

// Find returns the entry's package, unless that has changed on disk.
func (s Store) Find(locked code.Lock) (p Package, isFound bool) {
	text, err := os.ReadFile(s.file(locked))
	return p, err == nil && json.Unmarshal(text, &p) == nil && identify(p.Executable) == p.Identity
}

// Fits reports whether the tool has checked each of the constraints.
func (p Package) Fits(constraints []string) bool {
	return !slices.ContainsFunc(constraints, func(constraint string) bool { return !slices.Contains(p.Constraints, constraint) })
}

// An Installation is an init that has just succeeded.
type Installation struct {
	// Data is its data folder, and Sockets a private one.
	Data, Sockets string
	Caller        Caller
}

// Add records a package that the init installed. asked is the entry that it started from, which may have had fewer hashes.
func (s Store) Add(ctx context.Context, from Installation, asked, locked code.Lock, constraints []string) (Package, error) {
	dir, err := filepath.EvalSymlinks(filepath.Join(from.Data, "providers", locked.Address, locked.Version, runtime.GOOS+"_"+runtime.GOARCH))
	if err != nil {
		return Package{}, err
	}
	programs, _ := fs.Glob(os.DirFS(dir), "terraform-provider-"+path.Base(locked.Address)+"*")
	if len(programs) != 1 {
		return Package{}, fmt.Errorf("the package of %s has %d programs", locked.Address, len(programs))
	}
	executable := filepath.Join(dir, programs[0])
	p, isFound := s.Find(locked)
	if !isFound || p.Executable != executable {
		p = Package{Executable: executable, Identity: identify(executable)}
		p.ID = drift.Hash(locked.Address, locked.Version, p.Identity)
		if err := p.greet(ctx, from); err != nil {
			return p, fmt.Errorf("%s: %w", locked.Address, err)
		}
	}
	p.Constraints = slices.Compact(slices.Sorted(slices.Values(append(p.Constraints, constraints...))))
	if err := os.MkdirAll(s.Dir, 0o700); err != nil || paths.Inside(dir, from.Data) { // it goes with this stack
		return p, err
	}
	text, err := json.Marshal(p)
	if asked.Version == locked.Version {
		err = errors.Join(err, s.save(s.file(asked), text))
	}
	return p, errors.Join(err, s.save(s.file(locked), text))
}

// greet starts the provider to learn how it speaks.
func (p *Package) greet(ctx context.Context, from Installation) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p.ListensInTemp = true
	process, err := start(ctx, *p, from.Caller, from.Sockets, &running)
	if err != nil {
		return err
	}
	h, err := process.ready()
	p.Protocol = h.protocol
	p.ListensInTemp = paths.Inside(h.socket, temporary(from.Sockets))
	return err
}

// temporary makes a folder for an old provider's socket.
func temporary(sockets string) string {
	dir := filepath.Join(sockets, "t")
	_ = os.Mkdir(dir, 0o700) // the provider fails without it
	return dir
}

// identify changes whenever a file of the program's package is written, replaced, added or removed.
func identify(executable string) string {
	parts := []string{executable}
	_ = filepath.WalkDir(filepath.Dir(executable), func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			parts = append(parts, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano(), lastChange(info)))
		}
		return nil
	})
	return drift.Hash(parts...)
}

// save lets no reader see half of the file.
func (s Store) save(file string, content []byte) error {
	return renameio.WriteFile(file, content, 0o600, renameio.WithTempDir(s.Dir))
}
