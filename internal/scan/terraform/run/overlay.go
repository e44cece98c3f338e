package run

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/elliotchance/pie/v2"
	"github.com/gofrs/flock"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// This file lends a checkout what `prepare` has made of a copy, for the length of an apply.
// The steps themselves never run there, so it is known just what to take back.

// An overlay has its files by their paths from the repository's root. Those that a link leads out to start with "..".
type overlay struct {
	root string
	// lent has the hash of each file that it added, and displaced the person's own that wait in the folder aside.
	lent      map[string][sha256.Size]byte
	displaced []string
	aside     string
	journal   *flock.Flock
	log       *slog.Logger
}

func newOverlay(checkout engine.Target) *overlay {
	return &overlay{root: checkout.Root, lent: map[string][sha256.Size]byte{}, log: checkout.Log}
}

// metadataOf returns Git's own folder, in which a person's files wait.
func metadataOf(ctx context.Context, checkout engine.Target) (string, error) {
	return git.Repository{Dir: checkout.Root, Env: checkout.Env}.Metadata(ctx)
}

const asidePrefix = "driftbot-set-aside-"

func hashOf(path string) [sha256.Size]byte {
	link, _ := os.Readlink(path)
	content := []byte(link)
	if isRegular(path) {
		content, _ = os.ReadFile(path) // one that cannot be read is as an empty one
	}
	return sha256.Sum256(content)
}

// lend makes the checkout what the copy is. It always returns an overlay, which has to be taken back.
func lend(ctx context.Context, from *preparation, checkout engine.Target) (*overlay, error) {
	o := newOverlay(checkout)
	repository := git.Repository{Dir: checkout.Root, Env: checkout.Env}
	metadata, err := metadataOf(ctx, checkout)
	if err != nil {
		return o, err
	}
	copied := from.target.Root
	for path := range from.copied {
		name := nameFrom(copied, path)
		if isState(path) && hashOf(path) != hashOf(filepath.Join(o.root, name)) && repository.Tracks(ctx, name) {
			return o, &engine.Refusal{Why: "`prepare` changes the committed state " + prose.Name(name) + ", which the apply would leave in clear for your next commit. " +
				"Decrypt the checkout yourself first, as with `git-crypt unlock`, or apply by hand."}
		}
	}
	if left, _ := filepath.Glob(filepath.Join(metadata, asidePrefix+"*", "*")); len(left) > 0 {
		o.log.Warn("an earlier apply could not put back files of yours that `prepare` had replaced; move them back, or delete them", "kept_in", filepath.Dir(left[0]))
	}
	if o.aside, err = os.MkdirTemp(metadata, asidePrefix); err != nil {
		return o, err
	}
	if _, err := o.lockJournal(); err != nil {
		return o, err
	}
	var problems []error
	for _, path := range slices.Sorted(maps.Keys(from.copied)) {
		if !paths.Exists(path) {
			problems = append(problems, o.displace(nameFrom(copied, path)))
		}
	}
	from.eachWritten(func(path string, _ time.Time) {
		if filepath.Base(path) != code.LockFile {
			problems = append(problems, o.add(copied, nameFrom(copied, path)))
		}
	})
	if len(o.displaced) > 0 {
		o.log.Info("`prepare` replaces files of yours, which are put back afterwards", "meanwhile_in", o.aside)
	}
	if err := errors.Join(problems...); err != nil {
		return o, fmt.Errorf("cannot give the checkout what `prepare` has made: %w", err)
	}
	return o, nil
}

func nameFrom(root, path string) string {
	name, _ := filepath.Rel(root, path) // both are absolute
	return name
}

func (o *overlay) asidePath(name string) string {
	if filepath.IsLocal(name) {
		return filepath.Join(o.aside, name)
	}
	return filepath.Join(o.aside, ".git", filepath.Join(o.root, name)) // no file of the repository has such a path
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o750); err != nil {
		return err
	}
	err := os.Rename(from, to)
	if !errors.Is(err, syscall.EXDEV) || !isRegular(from) { // a link may lead to another disk
		return err
	}
	if err := workcopy.File(from, to); err != nil {
		return err
	}
	return os.Remove(from)
}

func (o *overlay) displace(name string) error {
	if !paths.Exists(filepath.Join(o.root, name)) {
		return nil
	}
	if err := o.record(journalEntry{Name: name}); err != nil {
		return err
	}
	return move(filepath.Join(o.root, name), o.asidePath(name))
}

func (o *overlay) add(copied, name string) error {
	from, to := filepath.Join(copied, name), filepath.Join(o.root, name)
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	link, _ := os.Readlink(from)
	if paths.Inside(link, copied) {
		link = filepath.Join(o.root, strings.TrimPrefix(link, copied))
	}
	own, err := os.Lstat(to)
	ownLink, _ := os.Readlink(to)
	if err == nil && own.Mode().Type() == info.Mode().Type() && link == ownLink && (link != "" || hashOf(from) == hashOf(to)) {
		return nil
	}
	if err := o.displace(name); err != nil {
		return err
	}
	hash := hashOf(from)
	if link != "" {
		hash = sha256.Sum256([]byte(link))
	}
	if err := o.record(journalEntry{Name: name, Lent: &hash}); err != nil {
		return err
	}
	switch info.Mode().Type() {
	case fs.ModeDir:
		err = os.Mkdir(to, info.Mode().Perm())
	case fs.ModeSymlink:
		err = os.Symlink(link, to)
	case 0: // a regular file
		err = workcopy.File(from, to)
	}
	return err
}

// takeBack leaves what the apply has changed, such as a state that `prepare` had decrypted. A nil overlay has nothing.
func (o *overlay) takeBack() error {
	if o == nil || o.aside == "" {
		return nil
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(o.lent))) { // a folder comes after what is in it
		if path := filepath.Join(o.root, name); hashOf(path) == o.lent[name] {
			_ = os.Remove(path) // a folder stays if the apply has put something there
		} else if paths.Exists(path) {
			o.log.Warn("the apply has changed a file that `prepare` made, so it stays; it may be decrypted, so do not commit it as it is", "file", name)
		}
	}
	// It goes first, or a later apply could take a file that is back for one that was lent.
	journalErr := errors.Join(os.Remove(o.journal.Path()), o.journal.Unlock())
	var stranded []string
	for _, name := range o.displaced {
		kept, path := o.asidePath(name), filepath.Join(o.root, name)
		if paths.Exists(kept) && (paths.Exists(path) || move(kept, path) != nil) {
			stranded = append(stranded, name)
		}
	}
	if len(stranded) > 0 {
		o.log.Warn("these files have changed during the apply, so their earlier versions are kept elsewhere", "files", stranded, "kept_in", o.aside)
		return journalErr
	}
	return errors.Join(journalErr, os.RemoveAll(o.aside))
}

// lentFiles lists the files in which the checkout differs for the apply. A nil preparation has none.
func (p *preparation) lentFiles() []string {
	if p == nil || p.overlay == nil {
		return nil
	}
	files := slices.AppendSeq(slices.Clone(p.overlay.displaced), maps.Keys(p.overlay.lent))
	return slices.DeleteFunc(files, func(name string) bool { return paths.IsFolder(filepath.Join(p.overlay.root, name)) })
}

// lent returns nil unless `prepare` has lent the checkout anything. A nil preparation has not.
func (p *preparation) lent() *overlay {
	if p == nil {
		return nil
	}
	return p.overlay
}

// lentPaths lists what the overlay has added. A nil one has nothing.
func (o *overlay) lentPaths() []string {
	if o == nil {
		return nil
	}
	return pie.Map(slices.Sorted(maps.Keys(o.lent)), func(name string) string { return filepath.Join(o.root, name) })
}

// hasSetAside reports whether the person's own file of this path waits to be put back.
func (o *overlay) hasSetAside(path string) bool {
	return o != nil && slices.Contains(o.displaced, nameFrom(o.root, path))
}
