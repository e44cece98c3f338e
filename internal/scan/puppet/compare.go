package puppet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/compile"
	"driftbot/internal/scan/puppet/puppetdb"
	"driftbot/internal/system/textfile"
)

// A baseline returns what is deployed on a node, given what the node would get now.
type baseline func(node compile.Node, current *compiled) (*catalog.Catalog, error)

// compareCatalogs compiles every node, compares it with the baseline, and returns the nodes' names.
func (s *scan) compareCatalogs(ctx context.Context) ([]string, error) {
	nodes, err := s.inventory(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := compile.Find(s.target.Env); err != nil {
		return nil, err
	}
	defer s.closeRevisions()
	var deployed baseline
	switch chosen := s.settings.Baseline; {
	case chosen.PuppetDB:
		deployed = s.storedBaseline(ctx)
	case chosen.Catalogs != "":
		deployed, err = s.savedBaseline(nodes)
	default:
		deployed, err = s.gitBaseline(ctx, nodes)
	}
	if err != nil {
		return nil, err
	}
	now := s.newRevision(ctx, "current", s.copyWorkingCopy)
	if _, err := now.compiler(); err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(nodes))
	s.eachNode(ctx, names, func(name string) error {
		if nodes[name].problem != nil {
			return nodes[name].problem
		}
		node, err := nodes[name].load()
		if err != nil {
			return err
		}
		return s.compareNode(ctx, s.withSettings(node), now, deployed)
	})
	return names, nil
}

func (s *scan) compareNode(ctx context.Context, node compile.Node, now *revision, deployed baseline) error {
	current, err := s.compile(ctx, now, node)
	if err != nil {
		return fmt.Errorf("the catalog does not compile: %w", err)
	}
	s.fleet.Puppet(current.Version)
	after, err := current.parse()
	if err != nil {
		return err
	}
	before, err := deployed(node, current)
	if err != nil {
		s.fleet.Learn(after)
		return err
	}
	s.fleet.Compared(node.Name, before, after)
	return nil
}

// savedBaseline also adds the nodes that have a catalog and no facts, which would otherwise go unnoticed.
func (s *scan) savedBaseline(nodes inventory) (baseline, error) {
	files, err := s.dataFiles("catalogs", s.settings.Baseline.Catalogs)
	filesOf := map[string][]string{}
	for _, file := range files {
		name := nodeOfFile(file)
		filesOf[name] = append(filesOf[name], file)
		if _, isKnown := nodes[name]; !isKnown && s.selects(name) {
			nodes.fail(name, errNoFacts)
		}
	}
	return func(node compile.Node, current *compiled) (*catalog.Catalog, error) {
		if count := len(filesOf[node.Name]); count != 1 {
			return nil, fmt.Errorf("the baseline has %d catalogs for it; keep one, as %s", count, filepath.Join(s.settings.Baseline.Catalogs, "NODE.json"))
		}
		data, err := textfile.Read(filesOf[node.Name][0], textfile.MaxOutput)
		if err != nil {
			return nil, err
		}
		saved, err := catalog.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("cannot read its saved catalog: %w", err)
		}
		s.fleet.CollectsOwn(node.Name, saved.Collect(current.CollectsOwn)...)
		// Without PuppetDB, a compile holds nothing that is exported.
		saved.Remove(func(r *catalog.Resource) bool { return r.Exported && s.db == nil })
		return saved, nil
	}, err
}

func (s *scan) storedBaseline(ctx context.Context) baseline {
	return func(node compile.Node, current *compiled) (*catalog.Catalog, error) {
		data, err := s.db.Catalog(ctx, node.Name)
		if errors.Is(err, puppetdb.ErrNotFound) {
			return nil, errors.New("PuppetDB has no catalog for it; run its agent, or leave it out of `nodes`")
		} else if err != nil {
			return nil, err
		}
		stored, err := catalog.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("cannot read its catalog from PuppetDB: %w", err)
		}
		s.fleet.CollectsOwn(node.Name, stored.Collect(current.CollectsOwn)...)
		return stored, nil
	}
}
