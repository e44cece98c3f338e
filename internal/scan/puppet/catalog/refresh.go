package catalog

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
)

// MostReasons bounds what is remembered of why a resource is refreshed, and of what a change refreshes.
// It also keeps the search linear when thousands of files notify thousands of services.
const MostReasons = 10

// Refresh is a service or command that applying would set off.
type Refresh struct {
	Resource *Resource
	Effect   drift.Effect
	// Because lists the first of the changed resources that lead to it.
	Because []*Resource
}

// passesOn lists the types that react to a refresh, and so send one on.
var passesOn = []string{"Service", "Exec", "Mount", "Package", "Anchor", "Reboot", "Transition"}

// deaf lists the types that are known to do nothing on a refresh.
var deaf = []string{
	"Augeas", "Concat_file", "Concat_fragment", "Cron", "File", "File_line", "Filebucket", "Group", "Host", "Notify", "Resources", "Schedule",
	"Ssh_authorized_key", "Sshkey", "Tidy", "User", "Yumrepo",
}

// A graph has two points for each resource: one where refreshes arrive and one where its events leave.
type graph struct {
	index map[*Resource]int
	// forward and backward list each point's neighbours.
	forward, backward [][]int32
}

func (g *graph) arrival(r *Resource) int32   { return int32(2 * g.index[r]) }
func (g *graph) departure(r *Resource) int32 { return g.arrival(r) + 1 }

func (g *graph) link(from, to int32) {
	g.forward[from], g.backward[to] = append(g.forward[from], to), append(g.backward[to], from)
}

func newGraph(c *Catalog) *graph {
	points := 2 * len(c.Resources)
	g := &graph{index: make(map[*Resource]int, len(c.Resources)), forward: make([][]int32, points), backward: make([][]int32, points)}
	for i, r := range c.Resources {
		g.index[r] = i
	}
	for _, e := range c.containment {
		if container, inside := c.find(e.source), c.find(e.target); container != nil && inside != nil && !inside.Exported {
			g.link(g.arrival(container), g.arrival(inside))
			g.link(g.departure(inside), g.departure(container))
		}
	}
	for _, r := range c.Resources {
		if r.Exported {
			continue
		}
		if slices.Contains(passesOn, r.Type) && !r.On("noop") {
			g.link(g.arrival(r), g.departure(r))
		}
		for _, ref := range r.texts("notify") {
			if target := c.find(ref); target != nil {
				g.link(g.departure(r), g.arrival(target))
			}
		}
		for _, ref := range r.texts("subscribe") {
			if source := c.find(ref); source != nil {
				g.link(g.departure(source), g.arrival(r))
			}
		}
	}
	return g
}

// spread carries labels along the edges, and keeps the first few that reach each point.
type spread struct {
	edges  [][]int32
	labels map[int32][]*Resource
}

func newSpread(edges [][]int32) spread { return spread{edges, map[int32][]*Resource{}} }

// from stops at a point that is full, since everything past it is full too.
func (s spread) from(start int32, label *Resource) {
	for stack := []int32{start}; len(stack) > 0; {
		point := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if have := s.labels[point]; len(have) < MostReasons && !slices.Contains(have, label) {
			s.labels[point], stack = append(have, label), append(stack, s.edges[point]...)
		}
	}
}

// refreshes lists what the differences set off, and tells each difference what it sets off.
// unfollowed are the resources at which a refresh arrives to an unknown effect.
func (c *comparer) refreshes(differences []Difference) (refreshes []Refresh, unfollowed []string) {
	if !slices.ContainsFunc(differences, func(d Difference) bool { return d.Acts }) {
		return nil, nil
	}
	g := newGraph(c.after.Catalog)
	causes := newSpread(g.forward)
	for _, d := range differences {
		if d.Acts {
			causes.from(g.departure(d.reporter), d.Resource)
		}
	}
	for _, r := range c.after.Resources {
		switch because := causes.labels[g.arrival(r)]; {
		case len(because) == 0:
		case c.effectOn(r) != "":
			refreshes = append(refreshes, Refresh{Resource: r, Effect: c.effectOn(r), Because: because})
		case !r.Container && !r.Exported && !slices.Contains(passesOn, r.Type) && !slices.Contains(deaf, r.Type):
			unfollowed = append(unfollowed, r.Ref)
		}
	}
	slices.SortFunc(refreshes, func(a, b Refresh) int { return cmp.Compare(a.Resource.Ref, b.Resource.Ref) })

	reached := map[drift.Effect]spread{drift.Restart: newSpread(g.backward), drift.Run: newSpread(g.backward)}
	for _, refresh := range refreshes {
		if s, wanted := reached[refresh.Effect]; wanted {
			s.from(g.arrival(refresh.Resource), refresh.Resource)
		}
	}
	for i := range differences {
		if d := &differences[i]; d.Acts {
			d.Restarts, d.Fires = reached[drift.Restart].labels[g.departure(d.reporter)], reached[drift.Run].labels[g.departure(d.reporter)]
		}
	}
	return refreshes, unfollowed
}

// effectOn says what a refresh does to the resource, or "" when nothing worth telling.
func (c *comparer) effectOn(r *Resource) drift.Effect {
	stopped := func(service *Resource) bool {
		return service.Text("ensure") == "stopped" || service.Text("ensure") == "false"
	}
	switch older := c.previous(r); {
	case r.Exported || r.On("noop"):
		return ""
	case r.Type == "Exec" || r.Type == "Reboot" || r.Type == "Mount" && r.Text("ensure") == "mounted" || r.Type == "Package" && r.On("reinstall_on_refresh"):
		return drift.Run
	case r.Type != "Service" || stopped(r):
		return ""
	case (older == nil || stopped(older)) && r.Text("ensure") != "":
		return drift.Start // which makes Puppet drop the refresh
	case older != nil && stopped(older):
		return ""
	}
	return drift.Restart
}
