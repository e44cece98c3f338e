package findings

import (
	"driftbot/internal/scan/puppet/agentrun"
	"driftbot/internal/scan/puppet/catalog"
)

// This file finds what stands for a wanted value that an agent's report withholds.

type nodeResource struct{ node, ref string }

// learnWanted notes what a node's catalogs hide. Its agent may have had either of them.
func (f *Fleet) learnWanted(node string, catalogs ...*catalog.Catalog) {
	for _, c := range catalogs {
		sums := c.HiddenSums()
		f.mutex.Lock()
		for ref, sum := range sums {
			f.wanted[nodeResource{node, ref}] += sum
		}
		f.mutex.Unlock()
	}
}

// wantedOf changes whenever the code gives the resource other hidden values, or is "". The mutex is held.
func (f *Fleet) wantedOf(run agentrun.Run, r agentrun.Resource) string {
	sums, isCompiled := f.wanted[nodeResource{run.Node, r.Ref()}]
	if isCompiled {
		return sums
	}
	return run.Code // which also changes with every other deployment
}
