package workcopy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"driftbot/internal/system/paths"
)

// This file makes the folders of links that lead to what is real, and keeps them from one copy to the next.

// untouched is the time that a folder of links keeps for as long as no program writes into it.
var untouched = time.Unix(1<<30, 0)

func isUntouched(folder string) bool {
	info, err := os.Lstat(folder)
	return err == nil && info.ModTime().Equal(untouched)
}

func isRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// open makes a folder, and each above it, one of the copy's own. What is in them stays linked.
func (c *Copy) open(folder string) error {
	if folder == "/" {
		return nil
	}
	// From the top down, since a path that passes through a link would show the original.
	if err := c.open(filepath.Dir(folder)); err != nil || isRealFolder(c.At(folder)) {
		return err
	}
	return c.replace(folder, func(copied string) error {
		if c.Pool.take(poolKey{c.Top, folder}, copied) {
			return c.markWide(folder)
		}
		return errors.Join(os.Mkdir(copied, 0o700), c.linkEntries(folder))
	})
}

func (c *Copy) linkEntries(folder string) error {
	const many = 8
	if !paths.Inside(folder, c.Top) {
		return nil
	}
	entries, _ := os.ReadDir(folder) // a folder may let one pass and not look
	for _, entry := range entries {
		if slices.Contains(c.Omit, entry.Name()) {
			continue
		}
		if err := c.link(filepath.Join(folder, entry.Name()), entry.Type()); err != nil {
			return err
		}
	}
	if len(entries) < many || folder == "/" {
		return nil
	}
	return c.markWide(folder)
}

func (c *Copy) markWide(folder string) error {
	c.wide = append(c.wide, folder)
	return os.Chtimes(c.At(folder), untouched, untouched)
}

// link points to the original. A link of the user's own is repeated, and leads to the copy of what it led to.
func (c *Copy) link(path string, mode fs.FileMode) error {
	if mode&fs.ModeSymlink == 0 {
		return os.Symlink(path, c.At(path))
	}
	target, err := os.Readlink(path)
	if err != nil {
		return paths.IgnoreMissing(err)
	}
	switch leadsTo := paths.From(filepath.Dir(path), target); {
	case !paths.Inside(leadsTo, c.Top):
		target = path
	case paths.Inside(target, c.target.Root): // written without the prefix, which the next copy does not share
		target, _ = filepath.Rel(filepath.Dir(path), target) // both are absolute
	}
	return os.Symlink(target, c.At(path))
}

// replace puts what create makes in the place of a link.
func (c *Copy) replace(path string, create func(copied string) error) error {
	folder := filepath.Dir(path)
	wasUntouched := isUntouched(c.At(folder))
	if err := paths.IgnoreMissing(os.Remove(c.At(path))); err != nil {
		return err
	}
	if err := create(c.At(path)); err != nil || !wasUntouched {
		return err
	}
	c.replaced[folder] = append(c.replaced[folder], path)
	return os.Chtimes(c.At(folder), untouched, untouched)
}

// Remove deletes the copy. Its wide folders of links go to the pool, unless a program wrote into them.
func (c *Copy) Remove() error {
	reusable := slices.DeleteFunc(c.wide, func(folder string) bool { return c.Pool == nil || !isUntouched(c.At(folder)) })
	for _, folder := range slices.Backward(reusable) {
		var problems []error
		for _, path := range c.replaced[folder] {
			problems = append(problems, os.RemoveAll(c.At(path)))
			if info, err := os.Lstat(path); err == nil && !c.isWanted(path) {
				problems = append(problems, c.link(path, info.Mode()))
			}
		}
		if errors.Join(problems...) == nil {
			c.Pool.put(poolKey{c.Top, folder}, c.At(folder), c.target.RunDir)
		}
	}
	return os.RemoveAll(c.Prefix)
}

// A Pool keeps folders of links during one run. Linking each of 2,000 siblings, for each of them, would cost the square of that.
// Its copies must omit the same names.
type Pool struct {
	mutex sync.Mutex
	// idle has the places of the folders of links that are not in use.
	idle map[poolKey][]string
	made int
}

// poolKey is a real folder, with the top on which its links depend.
type poolKey struct{ top, folder string }

// take moves idle links for the folder to the path, and reports whether there were any. A nil pool has none.
func (p *Pool) take(key poolKey, path string) bool {
	if p == nil {
		return false
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	idle := p.idle[key]
	if len(idle) == 0 {
		return false
	}
	p.idle[key] = idle[1:]
	return os.Rename(idle[0], path) == nil
}

// put moves the folder's links into the store. If that fails, the next copy makes its own.
func (p *Pool) put(key poolKey, path, store string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.made++
	kept := filepath.Join(store, "links-"+strconv.Itoa(p.made))
	if os.Rename(path, kept) != nil {
		return
	}
	if p.idle == nil {
		p.idle = map[poolKey][]string{}
	}
	p.idle[key] = append(p.idle[key], kept)
}
