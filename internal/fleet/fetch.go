package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/bot"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/git"
	"driftbot/internal/proc"
	"driftbot/internal/scan"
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
	for _, r := range repositories {
		checkout := Checkout{Forge: r.Account.Name, Repository: r.Name}
		b, err := f.open(ctx, r)
		if err == nil {
			checkout, err = f.fetch(ctx, b, r, workspace, commandsOnly)
		}
		if ctx.Err() != nil {
			return manifest, context.Cause(ctx)
		}
		if err != nil {
			checkout.Dir, checkout.Error = "", err.Error()
		}
		if checkout.Dir != "" || checkout.Error != "" {
			manifest.Checkouts = append(manifest.Checkouts, checkout)
		}
	}
	return manifest, manifest.write(workspace)
}

// borrowWorkspace gives a run a folder whose path is the same each time, which keeps the scan's cache warm.
func (f *Fleet) borrowWorkspace(ctx context.Context, r Repository, commandsOnly bool) (workspace string, release func(), err error) {
	workspace = filepath.Join(f.Scan.CacheDir, "checkouts", drift.Hash(r.Account.URL, r.Name, fmt.Sprint(commandsOnly, f.Scan.Share.Shard.Index)))
	if err := os.MkdirAll(workspace, 0o700); err != nil {
		return "", nil, err
	}
	unlock, err := proc.Lock(ctx, workspace+".lock")
	return workspace, func() {
		_ = os.RemoveAll(workspace) // the next clone clears it anyway
		unlock()
	}, err
}

// fetch returns a checkout with no Dir when there is nothing to do.
func (f *Fleet) fetch(ctx context.Context, b *bot.Bot, r Repository, workspace string, commandsOnly bool) (Checkout, error) {
	checkout := Checkout{Forge: r.Account.Name, Repository: r.Name}
	if commandsOnly {
		if waiting, err := b.HasMail(ctx, f.Scan.Share); err != nil || !waiting {
			return checkout, err
		}
	}
	token, err := b.Repository.GitToken(ctx)
	if err != nil {
		return checkout, err
	}
	info := b.Repository.Info()
	h := newHost(r, info)
	env := git.WithToken(git.WithConfig(f.Scan.Env, h.rewrites()...), token, h.trusted(info.Name)...)

	checkout.Dir = path.Join("repositories", drift.Hash(r.Account.Name)[:6], r.Name)
	clone := git.Repository{Dir: filepath.Join(workspace, checkout.Dir), Env: env}
	branch := cmp.Or(r.Branch, info.DefaultBranch)
	if err := clone.Clone(ctx, h.base+"/"+info.Name+".git", branch); err != nil {
		if r.Organization != "" && strings.Contains(err.Error(), "not found in upstream") { // it is empty, or has no such branch
			f.Log.Warn("skipped a repository that lacks the branch", "repository", r.Name, "branch", branch)
			return Checkout{}, nil
		}
		return checkout, fmt.Errorf("cannot clone the branch %s: %w; check `branch`, and that the token may read the code", branch, err)
	}
	if commandsOnly {
		if checkout.Only, err = f.rescans(ctx, b, clone.Dir); err != nil || len(checkout.Only) == 0 {
			return checkout, err
		}
	}
	if err := clone.Submodules(ctx); err != nil {
		return checkout, fmt.Errorf("cannot check out the submodules: %w; a private one must be listed under `modules`", err)
	}
	f.fetchBaselines(ctx, clone)
	checkout.Rewrites = f.mirrorModules(ctx, h, clone, workspace, checkout.Dir+".modules")
	return checkout, ctx.Err()
}

// fetchBaselines fetches the refs that Puppet targets compare against. A missing one fails its own target, in the scan.
func (f *Fleet) fetchBaselines(ctx context.Context, clone git.Repository) {
	project, err := scan.OpenConfig(clone.Dir)
	if err != nil {
		return
	}
	for _, target := range project.Config.Targets {
		if ref := target.Puppet.BaselineRef(); ref != "" {
			if err := clone.FetchRef(ctx, ref); err != nil {
				f.Log.Warn("cannot fetch a baseline", "ref", ref, "error", err)
			}
		}
	}
}

// mostModules bounds the repositories that one repository can make the bot clone.
const mostModules = 100

// mirrorModules clones the private Git modules that the code names, so that the scan can read them with no credential.
func (f *Fleet) mirrorModules(ctx context.Context, h host, clone git.Repository, workspace, dir string) []Rewrite {
	var rewrites []Rewrite
	var tried []string
	for queue := []git.Repository{clone}; len(queue) > 0; queue = queue[1:] {
		for _, match := range queue[0].Grep(ctx, h.referencePattern(), ".tf", ".tofu", ".tf.json", ".hcl", "Puppetfile") {
			remote, err := git.ParseRemote("https://" + hostPrefix.ReplaceAllString(match, "forge/"))
			if err != nil || !h.allows(remote.Name) || slices.Contains(tried, remote.Name) || len(tried) == mostModules {
				continue
			}
			tried = append(tried, remote.Name)
			rewrite := Rewrite{Dir: path.Join(dir, remote.Name)}
			mirror := git.Repository{Dir: filepath.Join(workspace, rewrite.Dir+".git"), Env: clone.Env}
			if err := mirror.Mirror(ctx, h.base+"/"+remote.Name+".git"); err != nil {
				f.Log.Warn("cannot fetch a module", "module", remote.Name, "error", errors.Join(err, os.RemoveAll(mirror.Dir)))
				continue
			}
			for _, prefix := range h.spellings {
				rewrite.Addresses = append(rewrite.Addresses, prefix+remote.Name)
			}
			rewrites, queue = append(rewrites, rewrite), append(queue, mirror)
		}
	}
	return rewrites
}

var hostPrefix = regexp.MustCompile(`^[^/:]+(:\d+/|[/:])`)

// host is the forge as Git sees it.
type host struct {
	// base is where the bot clones from. spellings are the ways in which code may write that, each up to the owner.
	base      string
	spellings []string
	names     []string
	modules   []string
}

func newHost(r Repository, info forge.Info) host {
	public := strings.TrimSuffix(strings.TrimSuffix(info.CloneURL, ".git"), "/"+info.Name)
	h := host{base: public, modules: r.Modules}
	if info.Kind == forge.Gitea { // inside a cluster, its public address is often out of reach
		h.base = strings.TrimSuffix(strings.TrimRight(r.Account.URL, "/"), "/api/v1")
	}
	if owner, _, _ := strings.Cut(info.Name, "/"); len(h.modules) == 0 {
		h.modules = []string{owner}
	}
	for _, address := range slices.Compact([]string{h.base, public}) {
		if parsed, err := url.Parse(address); err == nil {
			name := parsed.Hostname()
			h.names = append(h.names, regexp.QuoteMeta(name)+"(:[0-9]+)?("+regexp.QuoteMeta(parsed.Path)+")?")
			h.spellings = append(h.spellings, address+"/", "git@"+name+":", "ssh://git@"+name+"/")
		}
	}
	return h
}

func (h host) referencePattern() string {
	return "(" + strings.Join(h.names, "|") + ")[:/][A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+"
}

func (h host) allows(name string) bool {
	owner, _, _ := strings.Cut(name, "/")
	return config.CheckRepositoryName(name) == nil &&
		slices.ContainsFunc(h.modules, func(module string) bool { return strings.EqualFold(module, name) || strings.EqualFold(module, owner) })
}

// trusted lists the addresses that get the token: the repository's own, and its modules'.
func (h host) trusted(name string) []string {
	var prefixes []string
	for _, allowed := range append([]string{name}, h.modules...) {
		prefixes = append(prefixes, h.base+"/"+allowed, h.base+"/"+allowed+".git")
	}
	return prefixes
}

// rewrites make a submodule that is written with SSH or the public address come from base.
func (h host) rewrites() []string {
	var pairs []string
	for _, spelling := range h.spellings {
		pairs = append(pairs, "url."+h.base+"/.insteadOf", spelling)
	}
	return pairs
}
