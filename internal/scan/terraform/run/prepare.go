package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/git"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// This file gives a target's own commands a whole copy of the repository. They may decrypt or generate anything in it, so no link leads back.

// A preparation is a copy after the target's commands have run in it, or for an apply the checkout with what they made.
type preparation struct {
	// target is the same one, in the copy.
	target engine.Target
	dir    string
	// copied has each file's time, by which one that a command wrote is known.
	copied map[string]time.Time
	// isReady means that copied is filled in, and overlay is set in a checkout.
	isReady bool
	overlay *overlay
	// outside has the copy's files and folders that the repository's links lead out to.
	outside []string
}

// prepare always returns a preparation, which has to be undone.
func prepare(ctx context.Context, target engine.Target, where place, secrets *redact.Secrets) (*preparation, error) {
	p := &preparation{target: target, copied: map[string]time.Time{}}
	if target.NoCommands && len(target.Config.Prepare)+len(target.Config.Command) > 0 {
		return p, errors.New("this driftbot's operator allows no commands in a repository's file; ask them to, or remove `prepare` and `command`")
	}
	var err error
	if !target.Applies || len(target.Config.Prepare) > 0 {
		err = p.prepareCopy(ctx, where, secrets)
	}
	if err == nil && target.Applies {
		err = p.moveTo(ctx, target, secrets)
	}
	if err == nil && target.Generated != "" {
		err = p.run(ctx, []string{string(program.Terragrunt), "stack", "generate", "--non-interactive", "--no-color"})
	}
	if err != nil {
		return p, err
	}
	p.target.Path = filepath.Join(target.Path, target.Generated)
	return p, p.patch()
}

// moveTo goes on in the checkout, with what the steps have made of the copy.
func (p *preparation) moveTo(ctx context.Context, checkout engine.Target, secrets *redact.Secrets) (err error) {
	if p.dir != "" {
		p.learnWritten(secrets)
		p.overlay, err = lend(ctx, p, checkout)
	}
	p.target = checkout
	p.outside = nil
	clear(p.copied)
	p.eachWritten(func(path string, modified time.Time) { p.copied[path] = modified })
	p.isReady = true
	return err
}

func (p *preparation) undo() error {
	err := p.overlay.takeBack()
	if p.dir == "" {
		return err
	}
	return errors.Join(err, os.RemoveAll(p.dir))
}

// patch comes after the commands, some of which refuse a copy with edits.
func (p *preparation) patch() error {
	for name, text := range p.target.Patched {
		path := filepath.Join(p.target.Root, name)
		if err := errors.Join(os.Remove(path), os.WriteFile(path, text, 0o600)); err != nil { // never through a link
			return err
		}
		if info, err := os.Stat(path); err == nil {
			p.copied[path] = info.ModTime()
		}
	}
	return nil
}

func (p *preparation) prepareCopy(ctx context.Context, where place, secrets *redact.Secrets) error {
	original := p.target
	// Each scan has a temporary folder of its own. An apply keeps its copy while a scan reads its state back.
	p.dir = filepath.Join(original.RunDir, "copy-"+drift.Hash(original.TempDir, strconv.FormatBool(original.Applies)))
	options := workcopy.Options{
		Prefix: filepath.Join(p.dir, where.below), RootName: where.rootName,
		Omit: append([]string{".terragrunt-stack"}, toolFolders...), Top: original.Root,
	}
	private, err := workcopy.Whole(ctx, original, options)
	if err != nil {
		return err
	}
	s, _ := stack.Load(original) // the steps may make what is missing
	units, _ := s.WrittenUnits()
	if err := addListed(ctx, private, s.Evaluation.Listings(), append(units, s.Dir)); err != nil {
		return err
	}
	for _, file := range slices.Concat(where.without, straysOf(s, s.Dir)) { // a step may run init
		if err := private.Drop(file); err != nil {
			return err
		}
	}
	p.outside = private.Outside()
	p.target.Root = private.Path(original.Root)
	secrets.AddFolder(p.target.Root, "")
	p.eachWritten(func(path string, modified time.Time) {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() { // a link too, since the copy's leads elsewhere than the checkout's
			p.copied[path] = modified
		}
	})
	p.isReady = true
	p.lockAgain(ctx, original)
	for _, step := range original.Config.Prepare {
		if err := p.run(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// lockAgain lets `git-crypt unlock` work on the copy of a checkout that is unlocked, where it would take each decrypted file for an edit.
func (p *preparation) lockAgain(ctx context.Context, from engine.Target) {
	unlocks := func(step []string) bool { return strings.Contains(strings.Join(step, " "), "crypt unlock") }
	if !slices.ContainsFunc(from.Config.Prepare, unlocks) {
		return
	}
	const encrypted = ":(attr:filter=git-crypt)"
	edits, err := git.Repository{Dir: from.Root, Env: from.Env}.Run(ctx, "status", "--porcelain", "--untracked-files=no")
	if err != nil || edits != "" { // the step says what is wrong
		return
	}
	copied := git.Repository{Dir: p.target.Root, Env: from.Env}
	names, _ := copied.Run(ctx, "--no-literal-pathspecs", "ls-files", "-z", "--", encrypted)
	files := strings.FieldsFunc(names, func(r rune) bool { return r == 0 })
	_, _ = copied.Run(ctx, append([]string{"checkout-index", "--force", "--index", "--"}, files...)...)
}

// run keeps a command's standard output to itself, since that is where a decrypting tool prints.
func (p *preparation) run(ctx context.Context, step []string) error {
	const mostLines = 10
	words := pie.Map(step, p.target.Fill)
	name := "the `prepare` step " + prose.ShellWord(filepath.Base(words[0]))
	result, err := proc.Run(ctx, proc.Command{Args: words, Dir: p.target.Dir(), Env: p.target.Env})
	if err != nil {
		return fmt.Errorf("%s cannot run: %w; install it, or correct the step", name, err)
	}
	if result.ExitCode != 0 {
		lines := strings.Split(redact.OnlyWords(strings.ReplaceAll(string(result.Stderr), p.target.Root+"/", "")), "\n")
		return fmt.Errorf("%s exits with %d; run it in %s to see why\n%s", name, result.ExitCode, p.target.Path, strings.Join(lines[max(0, len(lines)-mostLines):], "\n"))
	}
	return nil
}
