package puppet

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/compile"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
)

// systemModules are where the vendor's packages and Debian's put modules.
var systemModules = []string{"/etc/puppetlabs/code/modules", "/opt/puppetlabs/puppet/modules", "/etc/puppet/code/modules", "/usr/share/puppet/modules"}

// A revision is one version of the code. It is laid out and started when it is first needed.
type revision struct {
	compiler func() (*compile.Compiler, error)
	cancel   context.CancelFunc
	files    fileServer
}

// codeOnly leaves out of a revision what no compile reads. With Git in one revision only, code that asks it would differ.
var codeOnly = workcopy.Options{Omit: []string{".git", ".terraform", ".terragrunt-cache"}}

// copyWorkingCopy keeps an ENC, a function or a module installer from writing to the real one.
func (s *scan) copyWorkingCopy(ctx context.Context) (*workcopy.Copy, error) {
	return workcopy.Whole(ctx, s.target, codeOnly)
}

func (s *scan) newRevision(ctx context.Context, name string, layOut func(context.Context) (*workcopy.Copy, error)) *revision {
	ctx, cancel := context.WithCancel(ctx)
	r := &revision{cancel: cancel}
	s.revisions = append(s.revisions, r)
	r.compiler = sync.OnceValues(func() (*compile.Compiler, error) {
		temp, err := filepath.EvalSymlinks(s.target.TempDir)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		private, err := layOut(ctx)
		if err != nil {
			return nil, err
		}
		e := s.environment(private.Path(s.target.Dir()), filepath.Join(temp, name, "state"))
		if err := s.installModules(ctx, e.Code); err != nil {
			return nil, err
		}
		if e.ENC != "" && !paths.Exists(e.ENC) {
			return nil, fmt.Errorf("the ENC %s does not exist; its path is relative to the target's folder", s.settings.ENC)
		}
		return compile.Start(ctx, e)
	})
	return r
}

// closeRevisions stops them, and keeps them from starting later.
func (s *scan) closeRevisions() {
	for _, r := range s.revisions {
		r.cancel()
		if compiler, err := r.compiler(); err == nil {
			compiler.Close()
		}
	}
}

// learn records what a compile says beyond its catalog.
func (s *scan) learn(node string, output compile.Output) {
	if output.Exports {
		s.fleet.Exports(node)
	}
	for _, named := range output.Secrets.Named {
		s.fleet.LearnData(named.Value, named.Keys...)
	}
	for _, text := range output.Secrets.Marked {
		s.fleet.LearnMarked(text)
	}
}

func (s *scan) environment(code, state string) compile.Environment {
	modules := pie.Map(s.settings.Modules.Path, func(folder string) string { return under(code, folder) })
	if len(modules) == 0 {
		modules = systemModules
	}
	return compile.Environment{
		Name: cmp.Or(s.settings.Environment, "production"), Code: code, State: state, ENC: under(code, s.settings.ENC), BaseModulePath: modules, Env: s.target.Env,
		Now: s.target.Now, Seed: s.seed, Query: s.query,
	}
}

// compiled is a catalog with the files that it refers to. Its exported fields are what the cache stores.
type compiled struct {
	compile.Output
	Served map[string]any

	parsed *catalog.Catalog
}

func (s *scan) compile(ctx context.Context, r *revision, node compile.Node) (*compiled, error) {
	compiler, err := r.compiler()
	if err != nil {
		return nil, err
	}
	result, err := compiler.Compile(ctx, node)
	s.learn(node.Name, result)
	if err != nil {
		return nil, err
	}
	c := &compiled{Output: result, Served: map[string]any{}}
	parsed, err := c.parse()
	if err != nil {
		return nil, err
	}
	return c, r.files.fill(c.Served, parsed.Sources(), result.Modules)
}

func (c *compiled) parse() (*catalog.Catalog, error) {
	if c.parsed == nil {
		parsed, err := catalog.Parse(c.Catalog)
		if err != nil {
			return nil, fmt.Errorf("cannot read the catalog that Puppet compiled: %w", err)
		}
		parsed.Serve(c.Served)
		c.parsed = parsed
	}
	return c.parsed, nil
}
