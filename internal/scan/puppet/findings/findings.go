// Package findings turns what is known of each node into one target's report.
//
// Evidence from every node is gathered before any is assessed, so that one
// node's secret is hidden in another's values too. Nodes that share a change
// share an item, and the order in which they arrive does not matter. A node
// that could not be seen makes the report partial. The package does no I/O.
package findings

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/rules"
	"driftbot/internal/text/prose"
)

// Fleet gathers one target's nodes. Its methods may be called side by side, until it is described.
type Fleet struct {
	values redact.Mode
	// locate turns a manifest's path on a server into its path in the repository, or "".
	locate func(string) string

	mutex   sync.Mutex
	entries map[[sha256.Size]byte]*entry
	figures map[drift.Catalog][]string
	// refreshed has the nodes of each refresh, and refreshedBy the changes that lead to it.
	refreshed, refreshedBy map[refreshKey]set
	// hiddenTexts are the marked strings, whose parts may be class parameters.
	hiddenTexts map[string]bool
	// wanted has the sums of what the catalogs hide of a resource.
	wanted map[nodeResource]string
	// gaps and problems map what was not checked, and each error, to their nodes.
	gaps     map[resourceGap]set
	nodeGaps []drift.Gap
	problems map[string]set
	// seen holds the nodes that the scan could answer for, lookedAt those on which it checked something, and empty those with nothing to check.
	seen, lookedAt, empty set
	// partlyCompared holds the nodes on which a declaration may be the only sign of a change.
	partlyCompared set
	// paths has the file of each resource whose title does not name it, which an agent's report lacks.
	paths    map[nodeResource]string
	versions set
	secrets  redact.Secrets
	baseline string // its commit, if it is one
}

type set map[string]bool

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

func add[Key comparable](sets map[Key]set, key Key, members ...string) {
	for _, member := range members {
		if sets[key] == nil {
			sets[key] = set{}
		}
		sets[key][member] = true
	}
}

// An entry is one raw change, held once however many nodes have it.
type entry struct {
	rules.Resource
	hosts set
	// checksums names the leaves whose values are checksums, which are never shown.
	checksums []string
}

type refreshKey struct {
	address string
	effect  drift.Effect
}

// New returns an empty Fleet.
func New(values redact.Mode, locate func(manifest string) string) *Fleet {
	return &Fleet{
		values: values, locate: locate, entries: map[[sha256.Size]byte]*entry{}, figures: map[drift.Catalog][]string{},
		refreshed: map[refreshKey]set{}, refreshedBy: map[refreshKey]set{},
		hiddenTexts: map[string]bool{}, wanted: map[nodeResource]string{}, gaps: map[resourceGap]set{}, problems: map[string]set{},
		seen: set{}, lookedAt: set{}, empty: set{}, partlyCompared: set{}, versions: set{}, paths: map[nodeResource]string{},
	}
}

// keep records a change on a node. The mutex is held.
func (f *Fleet) keep(node string, e *entry) {
	hunks := strings.Join(pie.Map(e.Leaves, diff.Leaf.Hunks), "")
	text, _ := json.Marshal([]any{e.Item, e.Leaves, e.Observed, e.Facts, e.Withheld, hunks}) // it all came from JSON
	key := sha256.Sum256(text)
	if f.entries[key] == nil {
		e.hosts = set{}
		f.entries[key] = e
	}
	f.entries[key].hosts[node] = true
}

func (f *Fleet) keepRefresh(node, address string, effect drift.Effect, because []string) {
	add(f.refreshed, refreshKey{address, effect}, node)
	add(f.refreshedBy, refreshKey{address, effect}, because...)
}

// Puppet records the version that compiled or ran.
func (f *Fleet) Puppet(version string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.versions[prose.Clip(version, 30)] = true
}

// Secret records a credential that the scan itself was given.
func (f *Fleet) Secret(secret string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.secrets.Add(secret)
}

// Secrets implements assess.Evidence.
func (f *Fleet) Secrets(secrets *redact.Secrets) { secrets.AddAll(&f.secrets) }

// Describe fills the report. It returns an error when no node could be seen.
func (f *Fleet) Describe(out *assess.Builder) error {
	out.SpareHosts() // a node's name is on its certificate
	f.addRefreshes(out, f.addItems(out))
	f.addFigures(out)
	f.addCoverage(out)
	out.Context.Tool = "Puppet"
	if len(f.versions) == 1 && !f.versions[""] {
		out.Context.Tool += " " + f.versions.sorted()[0]
	}
	return f.settleProblems(out)
}

func (f *Fleet) addFigures(out *assess.Builder) {
	var nodes []drift.Nodes
	var each []drift.Catalog
	for figures, names := range f.figures {
		nodes = append(nodes, drift.Nodes{Names: slices.Sorted(slices.Values(names)), Catalog: figures})
		each = append(each, slices.Repeat([]drift.Catalog{figures}, len(names))...)
	}
	slices.SortFunc(nodes, func(a, b drift.Nodes) int {
		return cmp.Or(cmp.Compare(b.Catalog.Percent, a.Catalog.Percent), cmp.Compare(a.Names[0], b.Names[0]))
	})
	if len(each) > 0 {
		out.Catalogs(nodes, catalog.Sum(each...))
	}
}
