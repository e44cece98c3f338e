package fleet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/textfile"
)

// This file reads from the forge what a report must not be believed about: who may apply, and what a patch may edit.

// branchOnForge is the scanned branch.
type branchOnForge struct {
	reader  forge.Reader
	name    string
	engines engine.Set
}

func (b *branchOnForge) policy(ctx context.Context) (drift.Policy, error) {
	head, err := forge.Head(ctx, b.reader, b.name)
	if errors.Is(err, forge.ErrNoBranch) {
		return drift.Policy{}, nil
	}
	if err != nil {
		return drift.Policy{}, err
	}
	settings, _, err := b.configuration(ctx, head, ".")
	return *settings.Policy(), err
}

// configuration returns the nearest one at or above the folder, and the folder that it is in.
func (b *branchOnForge) configuration(ctx context.Context, commit, folder string) (config.Repository, string, error) {
	for ; ; folder = path.Dir(folder) {
		for _, name := range config.FileNames {
			text, err := commitOnForge{ctx, b.reader, commit}.Read(path.Join(folder, name))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err != nil {
				return config.Repository{}, folder, err
			}
			settings, err := config.ParseRepository(name, text, b.engines.Choices())
			return settings, folder, err
		}
		if folder == "." {
			return config.Repository{}, folder, nil
		}
	}
}

func (b *branchOnForge) checkPatch(ctx context.Context, commit string, adoption drift.Adoption) error {
	if !fs.ValidPath(adoption.Path) {
		return errors.New("the scan's patch names a folder outside the repository")
	}
	settings, base, err := b.configuration(ctx, commit, adoption.Path)
	if err != nil {
		return err
	}
	isThere := isNamed(adoption.Target, adoption.Path)
	varFiles := slices.Clone(settings.Defaults.VarFiles)
	for _, listed := range settings.Targets {
		if doublestar.MatchUnvalidated(path.Join(base, listed.Path), adoption.Path) {
			isThere = isThere || listed.Name != "" && isNamed(adoption.Target, listed.Name)
			varFiles = append(varFiles, listed.VarFiles...)
		}
	}
	if !isThere {
		return fmt.Errorf("the scan's patch is for the folder %s, which is not this target's", adoption.Path)
	}

	mayPatch := b.engines.Default().MayPatch(commitOnForge{ctx, b.reader, commit}, adoption.Path, varFiles)
	for _, file := range adoption.Files {
		allowed, err := mayPatch(file.Path)
		if err != nil {
			return err
		}
		if !allowed || !fs.ValidPath(file.Path) {
			return fmt.Errorf("the scan's patch edits %s, which is not Terraform code of this target or of its local modules", file.Path)
		}
	}
	return nil
}

// isNamed reports whether a target has this name, or is a workspace of what has.
func isNamed(target, name string) bool { return target == name || strings.HasPrefix(target, name+":") }

// commitOnForge is an engine.Source. It lives for one call, whose context it holds.
type commitOnForge struct {
	ctx    context.Context
	reader forge.Reader
	commit string
}

func (c commitOnForge) Files(folder string) ([]string, error) {
	return c.reader.Files(c.ctx, c.commit, folder)
}

func (c commitOnForge) Read(name string) ([]byte, error) {
	file, err := c.reader.File(c.ctx, c.commit, name)
	if err != nil {
		return nil, err
	}
	return textfile.ReadAll(bytes.NewReader(file.Content), textfile.MaxSettings)
}
