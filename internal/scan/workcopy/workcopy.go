// Package workcopy gives a repository's own code a private copy to run in, so that what it writes stays out of the original.
//
// The copy lies at the original's whole path under a prefix, and what is beside the original is linked beside the copy.
// So a relative path that leaves the repository leads where it did, and dropping the prefix gives the real path.
//
// A copy starts as links, and its user says what must be real. Code that may write anywhere gets all of the repository.
// Only code that is known to write nothing else gets less, since 2,000 stacks cannot each have the other 1,999 copied.
package workcopy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// Options say where a copy lies and what it lacks.
type Options struct {
	// Prefix is a folder for the copy alone. Without one, the copy lies in the target's temporary folder, and goes with that.
	Prefix string
	// RootName, if set, is another name for the repository's root. A link with the real name leads to it.
	RootName string
	// Omit names the files and folders to leave out, wherever they are.
	Omit []string
	// Top, if set, is the repository or a folder above it. Nothing outside that is linked.
	Top string
	// Pool, if set, lets one copy's folders of links serve the next.
	Pool *Pool
}

// Copy is one copy of a repository. Its methods take real paths.
type Copy struct {
	Options
	target engine.Target
	// wide lists the folders of links that are worth keeping for another copy, the outermost first.
	wide []string
	// replaced lists the links that have been made real, by their folder.
	replaced map[string][]string
	// wanted has the folders that are copied whole in spite of Omit.
	wanted []string
	// followed has the places outside the repository that its links lead to, and outside is the room for them.
	followed map[string]bool
	outside  extent
	isWhole  bool
}

// The most that a repository's links may add to a copy.
const (
	mostFilesOutside = 100_000
	mostBytesOutside = 1 << 30
)

// Whole returns a copy in which all of the target's repository is real.
func Whole(ctx context.Context, target engine.Target, options Options) (*Copy, error) {
	c, err := Linked(target, options)
	if err != nil {
		return nil, err
	}
	return c, c.AddAll(ctx)
}

// Linked returns a copy in which nothing is real yet.
func Linked(target engine.Target, options Options) (c *Copy, err error) {
	if options.Prefix == "" {
		options.Prefix, err = os.MkdirTemp(target.TempDir, "copy-")
	} else {
		err = os.MkdirAll(options.Prefix, 0o700)
	}
	if err != nil {
		return nil, err
	}
	options.Top = cmp.Or(options.Top, "/")
	options.Prefix = paths.Resolved(options.Prefix)
	c = &Copy{
		Options: options, target: target, replaced: map[string][]string{}, followed: map[string]bool{},
		outside: extent{isForWriting: true, files: mostFilesOutside, bytes: mostBytesOutside},
	}
	err = errors.Join(c.linkEntries("/"), c.open(filepath.Dir(target.Root)))
	if err != nil || c.RootName == "" {
		return c, err
	}
	named := c.Prefix + target.Root
	return c, errors.Join(paths.IgnoreMissing(os.Remove(named)), os.Symlink(c.RootName, named))
}

// At returns the place in the copy for any real path.
func (c *Copy) At(path string) string {
	rest := paths.Relative(path, c.target.Root)
	if c.RootName == "" || rest == "" {
		return c.Prefix + path
	}
	return filepath.Join(c.Prefix, filepath.Dir(c.target.Root), c.RootName, rest)
}

// Empty returns a copy whose repository is an empty folder, to be filled with another commit.
func Empty(target engine.Target, options Options) (*Copy, error) {
	c, err := Linked(target, options)
	if err != nil {
		return nil, err
	}
	return c, c.replace(target.Root, func(copied string) error { return os.Mkdir(copied, 0o700) })
}

// AddAll makes the whole repository real, once. Git works there, on a history of the copy's own.
func (c *Copy) AddAll(ctx context.Context) error {
	if c.isWhole {
		return nil
	}
	err := c.Add(ctx, c.target.Root)
	c.isWhole = err == nil
	return err
}

// IsWhole reports whether AddAll has run.
func (c *Copy) IsWhole() bool { return c.isWhole }

// Add makes a file real, or a folder with all that is in it.
func (c *Copy) Add(ctx context.Context, path string) error {
	return copyFailure(c.addWithin(ctx, path, allOfIt()))
}

// AddOmitted is Add for a path that Omit names. It does nothing if the copy shows one there, or has no real folder for it.
func (c *Copy) AddOmitted(ctx context.Context, path string) error {
	folder := c.At(filepath.Dir(path))
	if paths.Exists(c.At(path)) || !isRealFolder(folder) || paths.Resolved(folder) != folder {
		return nil
	}
	c.wanted = append(c.wanted, path)
	return c.Add(ctx, path)
}

// AddToRead makes a folder real, so that it can be listed and packed like the original. What is beyond a fair size stays linked.
func (c *Copy) AddToRead(ctx context.Context, folder string) error {
	return copyFailure(c.addWithin(ctx, folder, &extent{files: 2000, bytes: 32 << 20}))
}

func (c *Copy) addWithin(ctx context.Context, path string, left *extent) error {
	if err := c.open(filepath.Dir(path)); err != nil {
		return err
	}
	return c.add(ctx, path, left)
}

func copyFailure(err error) error {
	if err != nil {
		return fmt.Errorf("cannot copy the repository: %w", err)
	}
	return nil
}

// AddToWrite makes a file real, and the way to it, also where that leads through the repository's own links.
func (c *Copy) AddToWrite(ctx context.Context, file string) error {
	const mostLinks = 40
	at := "/"
	rest := strings.Split(file, "/")
	for followed := 0; len(rest) > 0 && followed < mostLinks; {
		if !paths.IsFolder(at) { // what is below it will be made in the copy
			return nil
		}
		if err := c.open(at); err != nil {
			return err
		}
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		link, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		if filepath.IsAbs(link) {
			at = "/"
		}
		rest = append(strings.Split(link, "/"), rest...)
		followed++
	}
	return c.Add(ctx, at)
}

// Drop takes a file out of the copy. It leaves one that is only linked, since that is the original.
func (c *Copy) Drop(file string) error {
	copied := paths.Resolved(c.At(file))
	if !paths.Inside(copied, c.Prefix) || paths.IsFolder(copied) {
		return nil
	}
	return paths.IgnoreMissing(os.Remove(copied))
}

// Path returns where a real path is in the copy. One outside the repository stays as it is.
func (c *Copy) Path(path string) string {
	if paths.Inside(path, c.target.Root) {
		return c.At(path)
	}
	return path
}

// Restore puts the real paths into a text.
func (c *Copy) Restore(text string) string {
	return strings.NewReplacer(c.At(c.target.Root), c.target.Root, c.Prefix, "").Replace(text)
}

// Enter makes a command start in the copy of its folder.
func (c *Copy) Enter(command proc.Command) proc.Command {
	command.Dir = c.Path(command.Dir)
	// A linked folder may hold a Git repository, whose index `git status` would refresh.
	command.Env = append(slices.Clip(command.Env), "PWD="+command.Dir, "GIT_OPTIONAL_LOCKS=0")
	return command
}
