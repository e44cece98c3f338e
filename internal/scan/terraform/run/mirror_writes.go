package run

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
)

// This file keeps what a scan writes from passing through the mirror's links into the working copy.

// shieldFromHooks comes before a unit's first step, since its commands may write anywhere.
func (p *Planning) shieldFromHooks() error {
	if p.workdir.place != inMirror || p.Target.Engine != program.Terragrunt || !slices.ContainsFunc([]string{"_hook", "run_cmd"}, p.UnitMentions) {
		return nil
	}
	return p.copyEveryLink()
}

// shieldFromPlan comes after init, which has fetched the modules. undo takes back what is known to be written in the working copy itself.
func (p *Planning) shieldFromPlan(dir string, tree *code.Tree) (undo func() error, err error) {
	var undoings []func() error
	undo = func() (err error) {
		for _, undoing := range undoings {
			err = errors.Join(err, undoing())
		}
		return err
	}
	if p.Target.Applies || p.workdir.place == inCopy {
		return undo, nil
	}
	evaluation := code.Evaluate(code.Given{Root: p.Target.Root, Dir: p.Dir, Workspace: p.Target.WorkspaceName(), Env: p.Target.Env, VarFiles: p.VarFiles}, p.Target.Engine == program.Terragrunt)
	evaluation.Use(&code.Tree{Modules: tree.Modules})
	files, all := evaluation.Writes()
	p.writesAnywhere = !all
	if !all && p.workdir.place == inMirror {
		return undo, p.copyEveryLink()
	}
	for _, file := range files {
		file = p.asTheToolSees(file, dir)
		switch {
		case !paths.Inside(file, p.workdir.top):
		case p.workdir.place == inMirror:
			err = errors.Join(err, p.copyLinksTo(file))
		default:
			restore, failed := preserve(file)
			if err = errors.Join(err, failed); failed == nil {
				undoings = append(undoings, restore)
			}
		}
	}
	return undo, err
}

// asTheToolSees takes a path that was worked out in the working copy.
func (p *Planning) asTheToolSees(file, dir string) string {
	switch file = filepath.Clean(file); {
	case !filepath.IsAbs(file):
		return filepath.Join(dir, file)
	case paths.Inside(file, p.Target.Root) && !paths.Inside(file, p.workdir.top):
		return filepath.Join(p.workdir.top, strings.TrimPrefix(file, p.Target.Root))
	}
	return file
}

// copyLinksTo follows the way to a file, through the repository's own links too.
func (p *Planning) copyLinksTo(file string) error {
	const mostLinks = 40
	path, rest := p.workdir.top, strings.Split(strings.TrimPrefix(file, p.workdir.top), string(filepath.Separator))
	for followed := 0; len(rest) > 0 && followed < mostLinks && paths.Inside(path, p.workdir.top); {
		path, rest = filepath.Join(path, rest[0]), rest[1:]
		if err := p.copyLink(path); err != nil {
			return err
		}
		if target, err := os.Readlink(path); err == nil && !filepath.IsAbs(target) {
			path, rest = filepath.Dir(path), append(strings.Split(target, string(filepath.Separator)), rest...)
			followed++
		}
	}
	return nil
}

func (p *Planning) copyEveryLink() error { return p.copyLinksIn(p.workdir.top) }

func (p *Planning) copyLinksIn(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if code.IsToolFolder(entry.Name()) || entry.Name() == ".git" {
			continue
		}
		err = errors.Join(err, p.copyLink(path))
		if info, _ := os.Lstat(path); info != nil && info.IsDir() {
			err = errors.Join(err, p.copyLinksIn(path))
		}
	}
	return err
}

// copyLink replaces a link into the working copy: one to a file by a copy, and one to a folder by a folder of links.
func (p *Planning) copyLink(path string) error {
	original, _ := os.Readlink(path)
	if !filepath.IsAbs(original) || !paths.Inside(original, p.Target.Root) || paths.Inside(original, p.Target.CacheDir) {
		return nil
	}
	if own := p.asTheToolSees(original, ""); own != path { // the repository's own link, which now leads to the mirror
		relative, _ := filepath.Rel(filepath.Dir(path), own) // both are absolute
		return errors.Join(os.Remove(path), os.Symlink(relative, path))
	}
	info, err := os.Lstat(original)
	switch {
	case err != nil:
		return paths.IgnoreMissing(err)
	case info.IsDir():
		folder := mirror{from: p.Target.Root, to: p.workdir.top, pool: &linkPool{}}
		err = os.Remove(path)
		_, failed := folder.linkFolder(original)
		return errors.Join(err, failed)
	case !info.Mode().IsRegular():
		return nil
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	if _, err = copyFile(original, path); errors.Is(err, fs.ErrPermission) {
		return os.Symlink(original, path) // only a plan that reads it needs to fail
	}
	return err
}
