package workcopy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"driftbot/internal/system/paths"
)

// This file copies what the repository's links lead to, so that no write passes through one.

// leadsOut reports whether a link leaves the repository for a folder, a file or nothing. A device or a socket stays linked.
func (c *Copy) leadsOut(path string, info fs.FileInfo) bool {
	if info.Mode()&fs.ModeSymlink == 0 {
		return false
	}
	end, err := os.Stat(path)
	canBeCopied := errors.Is(err, fs.ErrNotExist) || err == nil && (end.IsDir() || end.Mode().IsRegular())
	return canBeCopied && !paths.Inside(nextOf(path), c.target.Root)
}

func nextOf(link string) string {
	target, _ := os.Readlink(link) // one that has gone leads nowhere
	return paths.From(filepath.Dir(link), target)
}

// endOf also follows a broken link, through which a write would make a file.
func endOf(link string) string {
	if end, err := filepath.EvalSymlinks(link); err == nil {
		return end
	}
	next := nextOf(link)
	return filepath.Join(paths.Resolved(filepath.Dir(next)), filepath.Base(next))
}

func (c *Copy) addWhereItLeads(ctx context.Context, link string) error {
	end := endOf(link)
	if !paths.Inside(end, c.target.Root) && !c.followed[end] && paths.IsFolder(filepath.Dir(end)) {
		c.followed[end] = true // links may lead in a circle
		err := c.addWithin(ctx, end, &c.outside)
		if errors.Is(err, errNoRoom) && paths.Inside(link, c.target.Root) {
			return fmt.Errorf("the link %s leads out of it to more than %d files or %d MiB, and its code could write there; "+
				"remove the link, or scan a fresh clone", paths.Relative(link, c.target.Root), mostFilesOutside, mostBytesOutside>>20)
		}
		if err != nil {
			return err
		}
		if err := c.linkBesideProgram(end); err != nil {
			return err
		}
	}
	return c.replace(link, func(copied string) error { return os.Symlink(c.At(end), copied) })
}

// linkBesideProgram lets the copy of a program find its own files, as in ../lib, also outside the top.
func (c *Copy) linkBesideProgram(path string) error {
	if info, err := os.Stat(path); err != nil || info.IsDir() || info.Mode()&0o111 == 0 {
		return nil //nolint:nilerr // what is missing is no program
	}
	for _, folder := range []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))} {
		if paths.Inside(c.target.Root, folder) {
			break
		}
		entries, _ := os.ReadDir(folder) // the program could not have listed it either
		for _, entry := range entries {
			beside := filepath.Join(folder, entry.Name())
			if paths.Exists(c.At(beside)) {
				continue
			}
			if err := c.link(beside, entry.Type()); err != nil {
				return err
			}
		}
	}
	return nil
}

// Outside lists the copies of what the repository's links lead out to.
func (c *Copy) Outside() []string {
	var copies []string
	for _, end := range slices.Sorted(maps.Keys(c.followed)) {
		copies = append(copies, c.At(end))
	}
	return copies
}
