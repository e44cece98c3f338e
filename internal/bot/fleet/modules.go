package fleet

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/system/git"
)

// Rewrite sends Git to a local mirror of a module.
type Rewrite struct {
	// Dir is the mirror's folder, less ".git". With none, the addresses stay as they are.
	Dir       string   `json:"dir,omitempty"`
	Addresses []string `json:"addresses"`
}

func (r Rewrite) apply(environment []string, workspace string) []string {
	for _, address := range r.Addresses {
		instead := address
		if r.Dir != "" {
			instead = "file://" + filepath.Join(workspace, r.Dir)
		}
		environment = git.WithConfig(environment, "url."+instead+".insteadOf", address)
	}
	return environment
}

// mostMirrors bounds the repositories that one repository can make the bot clone.
const mostMirrors = 100

// mirrors clones the private Git modules that a repository's code names, so that the scan can read them with no credential.
type mirrors struct {
	host           host
	workspace, dir string
	env            []string
	log            *slog.Logger
	// files are the endings of the files that can name a module.
	files []string

	modules  []*module
	clones   int
	followed []string // commits
}

type module struct {
	name      string
	spellings []string
	// mirror is nil when the module is not allowed, or could not be cloned.
	mirror *git.Repository
}

// follow mirrors the modules that one revision names, and theirs.
func (m *mirrors) follow(ctx context.Context, repository git.Repository, revision string) {
	commit := repository.Resolve(ctx, revision)
	if commit == "" { // the revision is not pinned, or is computed
		commit = repository.Resolve(ctx, "HEAD")
	}
	if commit == "" || slices.Contains(m.followed, commit) {
		return
	}
	m.followed = append(m.followed, commit)
	seen := map[reference]bool{} // a thousand stacks may name one module
	for _, r := range m.host.references(repository.Grep(ctx, commit, m.host.names, m.files...)) {
		if seen[r] {
			continue
		}
		seen[r] = true
		found := m.module(ctx, r.name)
		found.spellings = with(found.spellings, r.spelling)
		if found.mirror != nil {
			m.follow(ctx, *found.mirror, r.revision)
		}
	}
}

func (m *mirrors) module(ctx context.Context, name string) *module {
	if at := slices.IndexFunc(m.modules, func(known *module) bool { return known.name == name }); at >= 0 {
		return m.modules[at]
	}
	added := &module{name: name, spellings: slices.Clone(m.host.spellings)}
	m.modules = append(m.modules, added)
	switch {
	case !m.host.allows(name):
		m.log.Info("a module is not under `modules`, so the scan has to fetch it with no credential", "module", name)
	case m.clones == mostMirrors:
		m.log.Warn("the code names too many modules, so this one is not fetched", "module", name, "most", mostMirrors)
	default:
		m.clones++
		mirror := git.Repository{Dir: filepath.Join(m.workspace, m.dir, name+".git"), Env: m.host.reach(m.env, reference{name: name})}
		if err := mirror.Mirror(ctx, m.host.cloneURL(name)); err != nil {
			m.log.Warn("cannot fetch a module", "module", name, "error", errors.Join(err, os.RemoveAll(mirror.Dir)))
		} else {
			added.mirror = &mirror
		}
	}
	return added
}

func (m *mirrors) rewrites() []Rewrite {
	var rewrites []Rewrite
	for _, module := range m.modules {
		var rewrite Rewrite
		if module.mirror != nil {
			rewrite.Dir = path.Join(m.dir, module.name)
		} else if !m.shadows(module.name) {
			continue
		}
		for _, spelling := range module.spellings {
			rewrite.Addresses = append(rewrite.Addresses, spelling+module.name)
		}
		rewrites = append(rewrites, rewrite)
	}
	return rewrites
}

// shadows reports whether a mirror would catch this name too: Git rewrites by prefix, so acme/net catches acme/network.
func (m *mirrors) shadows(name string) bool {
	return slices.ContainsFunc(m.modules, func(other *module) bool { return other.mirror != nil && strings.HasPrefix(name, other.name) })
}
