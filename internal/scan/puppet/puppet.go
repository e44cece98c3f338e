// Package puppet finds what differs between a control repository and what is deployed.
//
// It compiles each node's catalog and compares it with a baseline: a Git ref,
// saved catalogs or PuppetDB's. It also reads the agents' noop reports, which
// are the only evidence of drift on the hosts themselves. Code is compiled in a
// private copy, so the working copy and its .git stay as they were. A node that
// cannot be seen makes the report partial, and stops no other.
package puppet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"driftbot/internal/config"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/puppet/compile"
	"driftbot/internal/scan/puppet/findings"
	"driftbot/internal/scan/puppet/puppetdb"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/glob"
	"driftbot/internal/text/prose"
)

// mostWorkers bounds the default, since each compile holds some hundreds of megabytes.
const mostWorkers = 8

// scan is one target's scan.
type scan struct {
	target   engine.Target
	settings config.Puppet
	fleet    *findings.Fleet
	// seed gives both revisions the same random numbers.
	seed uint64
	// db and query are nil unless PuppetDB is configured.
	db        *puppetdb.Client
	query     compile.Query
	revisions []*revision
}

// evidence is the nodes that were seen, with what the report says about the scan.
type evidence struct {
	*findings.Fleet
	reproduce []string
	warnings  []prose.Text
	// ranAt is set for saved reports, which are as old as their runs.
	ranAt time.Time
}

func (e *evidence) Describe(out *assess.Builder) error {
	out.Context.Reproduce = e.reproduce
	out.Context.ScannedAt = cmp.Or(e.ranAt, out.Context.ScannedAt)
	for _, warning := range e.warnings {
		out.Warn(warning)
	}
	return e.Fleet.Describe(out)
}

func scanTarget(ctx context.Context, target engine.Target) (assess.Evidence, error) {
	s := &scan{target: target, settings: target.Config.Puppet, seed: rand.Uint64()}
	s.fleet = findings.New(target.Values, s.locate)
	found := &evidence{Fleet: s.fleet, reproduce: reproduce(target)}
	compiles := s.settings.Baseline != config.PuppetBaseline{}
	readsReports := s.settings.Reports != config.PuppetReports{}
	err := s.checkSettings(compiles, readsReports)
	if err != nil {
		return found, err
	}
	if s.settings.PuppetDB.URL != "" {
		s.db, err = s.connect()
		if err != nil {
			return found, err
		}
		defer s.db.Close()
		s.query = s.steadyQueries()
	}
	s.learnHiera()
	var compiled []string
	if compiles {
		compiled, err = s.compareCatalogs(ctx)
	}
	if readsReports {
		found.reproduce = append(found.reproduce, onANode()...)
		err = errors.Join(err, s.readReports(ctx, compiled))
	}
	return found, cmp.Or(context.Cause(ctx), err)
}

func reproduce(target engine.Target) []string {
	recipe := engine.Recipe{Target: target}
	if variable := target.Config.Puppet.PuppetDB.TokenEnv; variable != "" && target.Config.Env[variable] == "" {
		recipe.Needs(variable)
	}
	return recipe.Lines(recipe.Rescan() + " --values all")
}

// onANode goes through ssh, so that nobody who pastes it runs an agent on their own machine.
func onANode() []string {
	var recipe engine.Recipe
	node := recipe.Gap("the name of a node")
	return recipe.Lines("ssh "+node+" sudo -i puppet agent --test --noop", "# Without drift, that finds nothing to change.")
}

func (s *scan) checkSettings(compiles, readsReports bool) error {
	switch {
	case !compiles && !readsReports:
		return errors.New("the target has nothing to compare with; give it `puppet: {baseline: {ref: BRANCH}}` for what is deployed, or `reports`")
	case s.target.NoCommands && compiles && (s.settings.ENC != "" || len(s.settings.Modules.Run) > 0):
		return errors.New("the operator does not let a repository name commands; remove `enc` and `modules.run`, or ask for commands to be allowed")
	case s.target.NoHTTP && s.settings.PuppetDB.URL != "":
		return errors.New("the operator does not let a repository name addresses; remove `puppetdb`, or ask for requests to be allowed")
	}
	return nil
}

// connect takes a token only from the children's environment. A token file would let a repository send any file to any server.
func (s *scan) connect() (*puppetdb.Client, error) {
	db := s.settings.PuppetDB
	token := strings.TrimSpace(proc.Getenv(s.target.Env, db.TokenEnv))
	if db.TokenEnv != "" && token == "" {
		return nil, fmt.Errorf("the PuppetDB token is to come from %s, which is not set; set it where driftbot runs", db.TokenEnv)
	}
	s.fleet.Secret(token)
	// The repository's code has no need of it.
	s.target.Env = proc.WithoutCredentials(s.target.Env, []string{token})
	return puppetdb.New(puppetdb.Settings{URL: db.URL, Token: token, CA: under(s.target.Dir(), db.CA), Cert: under(s.target.Dir(), db.Cert), Key: under(s.target.Dir(), db.Key)})
}

// under resolves a path from the settings, and leaves one that is not set empty.
func under(dir, name string) string {
	if name == "" {
		return ""
	}
	return paths.From(dir, name)
}

// selects reports whether the target covers the node.
func (s *scan) selects(node string) bool {
	return len(s.settings.Nodes) == 0 || slices.ContainsFunc(s.settings.Nodes, func(pattern string) bool { return matchesNode(pattern, node) })
}

func matchesNode(pattern, node string) bool {
	return glob.Match(strings.ToLower(pattern), strings.ToLower(node))
}

// unmatched lists the entries of `nodes` that none of these nodes fits.
func (s *scan) unmatched(nodes []string) []string {
	return slices.DeleteFunc(slices.Clone(s.settings.Nodes), func(pattern string) bool {
		return slices.ContainsFunc(nodes, func(node string) bool { return matchesNode(pattern, node) })
	})
}

// eachNode visits the nodes side by side, and records those for which that fails.
func (s *scan) eachNode(ctx context.Context, nodes []string, visit func(node string) error) {
	var workers errgroup.Group
	workers.SetLimit(cmp.Or(s.settings.Workers, min(runtime.GOMAXPROCS(0), mostWorkers)))
	for _, node := range nodes {
		workers.Go(func() error {
			defer func() {
				if cause := recover(); cause != nil { // the sweep's own guard does not reach this goroutine
					s.fleet.Failed(node, fmt.Errorf("driftbot itself failed on this node, which is a bug: %v", cause))
				}
			}()
			if ctx.Err() != nil {
				return nil
			}
			if err := visit(node); err != nil {
				s.fleet.Failed(node, err)
			}
			return nil
		})
	}
	_ = workers.Wait() // a node's failure is in the fleet
}

var inEnvironment = regexp.MustCompile(`^.*?/environments/[^/]+/(.+)$`)

// manifestPath returns a manifest's path inside its environment, or "" for a module from elsewhere.
func manifestPath(onServer string) string {
	if match := inEnvironment.FindStringSubmatch(onServer); match != nil && filepath.IsLocal(match[1]) {
		return path.Clean(match[1])
	}
	return ""
}

// locate returns a manifest's path in the repository, or "" when it is not there, as a Puppetfile's modules are not.
func (s *scan) locate(onServer string) string {
	inside := manifestPath(onServer)
	if _, err := os.Stat(filepath.Join(s.target.Dir(), inside)); inside == "" || err != nil {
		return ""
	}
	return path.Join(s.target.Path, inside)
}
