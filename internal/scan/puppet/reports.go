package puppet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"driftbot/internal/scan/puppet/agentrun"
	"driftbot/internal/scan/puppet/puppetdb"
	"driftbot/internal/system/textfile"
)

// defaultMaxAge allows for a fleet that runs noop once a night.
const defaultMaxAge = 24 * time.Hour

const (
	noReport    = "It has no report, so its drift is unknown. Check that its agent runs and reports."
	staleReport = "Its last report is older than `max_age`, so its drift is unknown. Check that its agent runs and reports."
)

// readReports reads each node's last run. The compiled nodes are expected to have one.
func (s *scan) readReports(ctx context.Context, compiled []string) error {
	read := s.readSavedReports
	if s.settings.Reports.PuppetDB {
		read = s.readStoredReports
	}
	known, err := read(ctx)
	if err != nil {
		return err
	}
	for _, node := range slices.Concat(compiled, s.unmatched(known)) {
		if _, found := slices.BinarySearch(known, node); !found {
			s.fleet.Unreported(node, noReport)
		}
	}
	for _, node := range known {
		if _, found := slices.BinarySearch(compiled, node); !found && len(compiled) > 0 {
			s.fleet.NotCompiled(node)
		}
	}
	return nil
}

func (s *scan) addRun(run agentrun.Run) {
	if s.target.Now.Sub(run.At) > s.settings.Reports.MaxAge.Or(defaultMaxAge) {
		s.fleet.Unreported(run.Node, staleReport)
	} else {
		s.fleet.Ran(run)
	}
}

// readSavedReports returns, in order, the nodes that it has answered for.
func (s *scan) readSavedReports(ctx context.Context) ([]string, error) {
	files, err := s.dataFiles("reports.path", s.settings.Reports.Path)
	newest := map[string]agentrun.Run{}
	for _, file := range files {
		if ctx.Err() != nil || nodeOfFile(file) == "last_run_summary" { // the agent keeps one beside its report
			continue
		}
		runs, err := readRuns(file)
		if err != nil {
			name, _ := filepath.Rel(s.target.Dir(), file) // both are absolute
			s.fleet.Failed(name, fmt.Errorf("cannot read the report: %w", err))
		}
		for _, run := range runs {
			run.Node = strings.ToLower(run.Node)
			if last, seen := newest[run.Node]; s.selects(run.Node) && (!seen || run.At.After(last.At)) {
				newest[run.Node] = run
			}
		}
	}
	for _, run := range newest {
		s.addRun(run)
	}
	return slices.Sorted(maps.Keys(newest)), err
}

func readRuns(file string) ([]agentrun.Run, error) {
	data, err := textfile.Read(file, textfile.MaxOutput)
	if err != nil {
		return nil, err
	}
	return agentrun.Parse(data)
}

// readStoredReports returns, in order, the nodes that it has answered for.
func (s *scan) readStoredReports(ctx context.Context) ([]string, error) {
	nodes, err := s.storedNodes(ctx)
	nodes = slices.DeleteFunc(nodes, func(node string) bool { return !s.selects(node) })
	s.eachNode(ctx, nodes, func(node string) error {
		data, err := s.db.Report(ctx, node)
		if errors.Is(err, puppetdb.ErrNotFound) {
			s.fleet.Unreported(node, noReport)
			return nil
		} else if err != nil {
			return err
		}
		runs, err := agentrun.Parse(data)
		for _, run := range runs {
			s.addRun(run)
		}
		return err
	})
	slices.Sort(nodes)
	return nodes, err
}
