package findings

import (
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/text/prose"
)

// This file says what was seen of each node, and so which of its findings can be taken for gone.

// A catalog shows only what the code would change, and an agent's run only what differs on the host.
var (
	catalogCauses = []drift.Cause{drift.Code}
	runCauses     = []drift.Cause{drift.Outside, drift.Unknown}
)

// A resourceGap is held once, however many nodes have it.
type resourceGap struct {
	what string
	why  prose.Text
	// inside means that the resource itself was compared.
	inside bool
}

// missed records resources that were not seen on a node. The mutex is held.
func (f *Fleet) missed(node string, why prose.Text, refs ...string) {
	for _, ref := range refs {
		add(f.gaps, resourceGap{what: ref, why: why}, node)
	}
}

// missedInside records what was not seen on a node, and is no finding's address or only a part of one. The mutex is held.
func (f *Fleet) missedInside(node string, why prose.Text, what ...string) {
	for _, name := range what {
		add(f.gaps, resourceGap{what: name, why: why, inside: true}, node)
	}
}

// missedNode records that a node's findings with these causes, or with any, were not looked for. The mutex is held.
func (f *Fleet) missedNode(node string, why prose.Text, causes []drift.Cause, besides ...string) {
	f.nodeGaps = append(f.nodeGaps, drift.Gap{What: node, Why: why, Hosts: []string{node}, Wide: true, Causes: causes, Besides: besides})
}

// managesNothing records a node whose catalog holds only these resources, which change nothing on a host. The mutex is held.
func (f *Fleet) managesNothing(node string, why prose.Text, causes []drift.Cause, refs []string) {
	f.empty[node] = true
	f.missedNode(node, why, causes, refs...)
}

// Exports records that a node's code exports or collects resources, and the target has no PuppetDB.
func (f *Fleet) Exports(node string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	const why = "Exporting and collecting take PuppetDB, so these are in neither catalog. Give the target a `puppetdb`."
	f.partlyCompared[node] = true
	f.missedInside(node, why, "exported resources")
}

// CollectsOwn records the resources that a node both exports and collects, when its baseline cannot say whether it did collect them.
func (f *Fleet) CollectsOwn(node string, refs ...string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.missedInside(node, "The node exports and collects it. The baseline does not say whether it was collected before.", refs...)
}

// NotCompiled records a node that is known only by its report, in a target that compares catalogs.
func (f *Fleet) NotCompiled(node string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.missedNode(node, "It has a report and no facts, so its catalog was not compared.", catalogCauses)
}

func (f *Fleet) addCoverage(out *assess.Builder) {
	const mostNamed = 8
	out.LookedAt(f.lookedAt.sorted()...)
	for gap, nodes := range f.gaps {
		out.Gap(drift.Gap{What: gap.what, Why: gap.why, Hosts: nodes.sorted(), Inside: gap.inside})
	}
	for _, gap := range f.nodeGaps {
		out.Gap(gap)
	}
	if len(f.empty) > 0 {
		out.Warn("**Nothing was compared** on " + prose.QuoteList(f.empty.sorted(), mostNamed) +
			", where the catalog manages no resource. Check what gives the node its classes: its facts, `trusted` or the `enc`.")
	}
}
