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
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"driftbot/internal/assess"
	"driftbot/internal/config"
	"driftbot/internal/glob"
	"driftbot/internal/proc"
	"driftbot/internal/prose"
	"driftbot/internal/scan/job"
	"driftbot/internal/scan/puppet/findings"
	"driftbot/internal/scan/puppet/puppetdb"
)

// mostWorkers bounds the default, since each compile holds some hundreds of megabytes.
const mostWorkers = 8

// scan is one target's scan.
type scan struct {
	job      job.Job
	settings config.Puppet
	fleet    *findings.Fleet
	// db is nil unless PuppetDB is configured.
	db *puppetdb.Client
}

// Scan scans one target.
func Scan(ctx context.Context, j job.Job, out *assess.Builder) (err error) {
	s := &scan{job: j, settings: j.Config.Puppet}
	s.fleet = findings.New(out, s.locate)
	out.Report.Reproduce = []string{"driftbot scan --target " + prose.ShellWord(j.Name) + " --values all"}
	compiles, readsReports := s.settings.Baseline != config.PuppetBaseline{}, s.settings.Reports != config.PuppetReports{}
	if err := s.checkSettings(compiles, readsReports); err != nil {
		return err
	}
	if s.settings.PuppetDB.URL != "" {
		if s.db, err = s.connect(out); err != nil {
			return err
		}
		defer s.db.Close()
	}
	var compiled []string
	if compiles {
		compiled, err = s.compareCatalogs(ctx)
	}
	if readsReports {
		out.Report.Reproduce = append(out.Report.Reproduce, "puppet agent --test --noop   # on a node; expected: nothing to change")
		err = errors.Join(err, s.readReports(ctx, compiled))
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err = errors.Join(err, s.fleet.Finish()); err != nil {
		return errors.New(strings.NewReplacer(j.Root+"/", "", j.TempDir, "TEMP").Replace(err.Error()))
	}
	return nil
}

func (s *scan) checkSettings(compiles, readsReports bool) error {
	switch {
	case !compiles && !readsReports:
		return errors.New("the target has nothing to compare with; give it `puppet: {baseline: {ref: BRANCH}}` for what is deployed, or `reports`")
	case s.job.NoCommands && compiles && (s.settings.ENC != "" || len(s.settings.Modules.Run) > 0):
		return errors.New("the operator does not let a repository name commands; remove `enc` and `modules.run`, or ask for commands to be allowed")
	case s.job.NoHTTP && s.settings.PuppetDB.URL != "":
		return errors.New("the operator does not let a repository name addresses; remove `puppetdb`, or ask for requests to be allowed")
	}
	return nil
}

// connect takes a token only from the children's environment. A token file would let a repository send any file to any server.
func (s *scan) connect(out *assess.Builder) (*puppetdb.Client, error) {
	db := s.settings.PuppetDB
	token := strings.TrimSpace(proc.Getenv(s.job.Env, db.TokenEnv))
	if db.TokenEnv != "" && token == "" {
		return nil, fmt.Errorf("the PuppetDB token is to come from %s, which is not set; set it where driftbot runs", db.TokenEnv)
	}
	out.Redactor.Secrets.Add(token)
	// The repository's code has no need of it.
	s.job.Env = proc.WithoutCredentials(s.job.Env, []string{token})
	return puppetdb.New(puppetdb.Settings{URL: db.URL, Token: token, CA: under(s.job.Dir(), db.CA), Cert: under(s.job.Dir(), db.Cert), Key: under(s.job.Dir(), db.Key)})
}

// under resolves a path from the settings, and leaves one that is not set empty.
func under(dir, name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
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
	if _, err := os.Stat(filepath.Join(s.job.Dir(), inside)); inside == "" || err != nil {
		return ""
	}
	return path.Join(s.job.Path, inside)
}
