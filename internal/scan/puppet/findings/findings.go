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
	"sync"

	"driftbot/internal/assess"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/safety"
	"driftbot/internal/scan/puppet/catalog"
)

// Fleet gathers one target's nodes. Its methods may be called side by side, until Finish.
type Fleet struct {
	out *assess.Builder
	// locate turns a manifest's path on a server into its path in the repository, or "".
	locate func(string) string

	mutex     sync.Mutex
	entries   map[[sha256.Size]byte]*entry
	refreshes map[refreshKey]*refreshed
	figures   map[drift.Catalog][]string
	// hiddenTexts are the marked strings, whose parts may be class parameters.
	hiddenTexts map[string]bool
	// gaps maps why something was not checked to what, and problems maps an error to its nodes.
	gaps, problems map[string]set
	seen           set
	versions       set
	// shown maps a raw address to its masked form, once every secret is known.
	shown map[string]string
}

type set map[string]bool

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

func add(sets map[string]set, key string, members ...string) {
	for _, member := range members {
		if sets[key] == nil {
			sets[key] = set{}
		}
		sets[key][member] = true
	}
}

// An entry is one raw change, held once however many nodes have it.
type entry struct {
	subject safety.Subject
	// hunks is the agent's own diff of the content, which has the file's real line numbers.
	hunks string
	hosts set
}

type refreshKey struct {
	address string
	effect  drift.Effect
}

type refreshed struct{ because, hosts set }

// New returns a Fleet that writes to the builder.
func New(out *assess.Builder, locate func(manifest string) string) *Fleet {
	return &Fleet{
		out: out, locate: locate, entries: map[[sha256.Size]byte]*entry{}, refreshes: map[refreshKey]*refreshed{}, figures: map[drift.Catalog][]string{},
		hiddenTexts: map[string]bool{}, gaps: map[string]set{}, problems: map[string]set{}, seen: set{}, versions: set{}, shown: map[string]string{},
	}
}

// keep records a change on a node. The mutex is held.
func (f *Fleet) keep(node string, e *entry) {
	s := &e.subject
	text, _ := json.Marshal([]any{s.Item, s.Leaves, s.Observed, s.Puppet, e.hunks}) // it all came from JSON
	key := sha256.Sum256(text)
	if f.entries[key] == nil {
		e.hosts, f.entries[key] = set{}, e
	}
	f.entries[key].hosts[node] = true
}

func (f *Fleet) keepRefresh(node, address string, effect drift.Effect, because []string) {
	key := refreshKey{address, effect}
	if f.refreshes[key] == nil {
		f.refreshes[key] = &refreshed{set{}, set{}}
	}
	f.refreshes[key].hosts[node] = true
	for _, cause := range because {
		f.refreshes[key].because[cause] = true
	}
}

// NotChecked records something that no scan of this kind can see. why is Prose.
func (f *Fleet) NotChecked(why string, what ...string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	add(f.gaps, why, what...)
}

// Puppet records the version that compiled or ran.
func (f *Fleet) Puppet(version string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.versions[prose.Clip(version, 30)] = true
}

// Finish fills the report. It returns an error when no node could be seen.
func (f *Fleet) Finish() error {
	report := &f.out.Report
	f.addItems()
	f.addRefreshes()
	f.addFigures()
	for why, what := range f.gaps {
		for name := range what {
			f.out.NotChecked(f.out.Redactor.Name(name), why)
		}
	}
	if report.Tool = "Puppet"; len(f.versions) == 1 && !f.versions[""] {
		report.Tool += " " + f.versions.sorted()[0]
	}
	return f.settleProblems()
}

func (f *Fleet) addFigures() {
	report := &f.out.Report
	var each []drift.Catalog
	for figures, names := range f.figures {
		report.Nodes = append(report.Nodes, drift.Nodes{Names: slices.Sorted(slices.Values(names)), Catalog: figures})
		each = append(each, slices.Repeat([]drift.Catalog{figures}, len(names))...)
	}
	slices.SortFunc(report.Nodes, func(a, b drift.Nodes) int {
		return cmp.Or(cmp.Compare(b.Catalog.Percent, a.Catalog.Percent), cmp.Compare(a.Names[0], b.Names[0]))
	})
	if len(each) > 0 {
		report.Catalog = new(catalog.Sum(each...))
	}
}
