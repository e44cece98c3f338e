package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"driftbot/internal/bot"
	"driftbot/internal/drift"
	"driftbot/internal/scan"
	"driftbot/internal/system/git"
)

// Fetch clones the repositories into a workspace, and lists them in its manifest.
// With commandsOnly it clones only those in which a command is waiting.
func (f *Fleet) Fetch(ctx context.Context, workspace string, commandsOnly bool) (Manifest, error) {
	manifest := Manifest{Version: ManifestVersion, Checkouts: []Checkout{}}
	if err := claimWorkspace(workspace); err != nil {
		return manifest, err
	}
	repositories, err := f.Repositories(ctx)
	if err != nil {
		manifest.Checkouts = append(manifest.Checkouts, Checkout{Error: err.Error()})
	}
	open := f.Open
	if commandsOnly {
		open = f.openIfAsked
	}
	limits := rateLimits{}
	for _, r := range repositories {
		if limits.skip(r) {
			continue
		}
		checkout := Checkout{Forge: r.Account.Name, Repository: r.Name}
		b, err := open(ctx, r)
		if err == nil {
			checkout, err = f.fetch(ctx, b, r, workspace, commandsOnly)
		}
		limits.note(r, err)
		if ctx.Err() != nil {
			return manifest, context.Cause(ctx)
		}
		if errors.Is(err, errNothingToDo) {
			continue
		}
		if err != nil {
			checkout.Dir = ""
			checkout.Error = err.Error()
		}
		manifest.Checkouts = append(manifest.Checkouts, checkout)
	}
	if err := limits.err(); err != nil {
		manifest.Checkouts = append(manifest.Checkouts, Checkout{Error: err.Error()})
	}
	return manifest, manifest.write(workspace)
}

// fetch clones one repository with its private modules. It returns errNothingToDo for one that is to be skipped.
func (f *Fleet) fetch(ctx context.Context, b *bot.Bot, r Repository, workspace string, commandsOnly bool) (Checkout, error) {
	checkout := Checkout{Forge: r.Account.Name, Repository: r.Name}
	token, err := b.Reader.GitToken(ctx)
	if err != nil {
		return checkout, err
	}
	info := b.Reader.Info()
	h := newHost(r, info, token)

	place := path.Join(drift.Hash(r.Account.Name)[:6], r.Name)
	checkout.Dir = path.Join("repositories", place)
	clone := git.Repository{Dir: filepath.Join(workspace, checkout.Dir), Env: h.reach(f.Scan.Env, reference{name: info.Name})}
	branch := cmp.Or(r.Branch, info.DefaultBranch)
	checkout.Origin = drift.Origin{Branch: branch, FetchedAt: f.Scan.Now().UTC()}
	if err := clone.Clone(ctx, h.cloneURL(info.Name), branch); err != nil {
		if r.Organization != "" && errors.Is(err, git.ErrNoBranch) {
			f.Log.Warn("skipped a repository that is empty or lacks the branch", "repository", r.Name, "branch", branch)
			f.skipped++
			if f.skipped == f.listed { // a sweep of nothing must not pass for a clean one
				return checkout, errors.New("every repository is empty or lacks the branch; check `branch`")
			}
			return checkout, errNothingToDo
		}
		return checkout, fmt.Errorf("cannot clone the branch %s: %w; check `branch`, and that the token may read the code", branch, err)
	}
	if err := f.addJobs(ctx, b, &checkout, clone.Dir, commandsOnly); err != nil || commandsOnly && len(checkout.Jobs) == 0 {
		return checkout, err
	}
	clone.Env = h.reach(clone.Env, h.submodules(ctx, clone)...)
	if err := clone.Submodules(ctx); err != nil {
		return checkout, fmt.Errorf("cannot check out the submodules: %w; a private one must be listed under `modules`", err)
	}
	modules := mirrors{host: h, workspace: workspace, dir: path.Join("modules", place), env: f.Scan.Env, log: b.Log}
	for _, definition := range f.Engines {
		modules.files = append(modules.files, definition.ModuleFiles...)
	}
	for _, revision := range append(f.fetchBaselines(ctx, clone), "HEAD") {
		modules.follow(ctx, clone, revision)
	}
	checkout.Rewrites = modules.rewrites()
	return checkout, ctx.Err()
}

// addJobs adds the waiting jobs to a checkout, and what else its scan needs to know of the issues.
func (f *Fleet) addJobs(ctx context.Context, b *bot.Bot, checkout *Checkout, dir string, commandsOnly bool) error {
	project, err := scan.OpenConfig(dir, f.Engines)
	if err == nil {
		checkout.Jobs, checkout.Known, err = b.Brief(ctx, project.Config.Policy(), f.Scan.Share.In(checkout.Repository))
	} else { // the cause may quote the file, which can be a link to a credential, and the scan gets to read this error
		err = errors.New("commands wait until .driftbot.yaml can be read; `driftbot validate` says what is wrong with it")
	}
	if !commandsOnly { // the sweep goes on, and its own steps report the same trouble
		return nil
	}
	checkout.Only = []string{}
	for _, waiting := range checkout.Jobs {
		checkout.Only = append(checkout.Only, waiting.Targets...)
	}
	if slices.ContainsFunc(checkout.Jobs, func(waiting drift.Job) bool { return waiting.All }) {
		checkout.Only = nil
	}
	return err
}

// fetchBaselines fetches and returns the refs that targets compare against. A missing one fails its own target, in the scan.
func (f *Fleet) fetchBaselines(ctx context.Context, clone git.Repository) (fetched []string) {
	project, err := scan.OpenConfig(clone.Dir, f.Engines)
	if err != nil {
		return nil
	}
	for _, ref := range project.Refs() {
		if err := clone.FetchRef(ctx, ref); err != nil {
			f.Log.Warn("cannot fetch a baseline", "ref", ref, "error", err)
			continue
		}
		fetched = append(fetched, ref)
	}
	return fetched
}
