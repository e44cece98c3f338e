package catalog

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// This file is about the files that an agent fetches from the server, whose content a catalog does not hold.

// sources lists the addresses that the resource fetches from the server, in the order in which it tries them.
func (r *Resource) sources() []string {
	if r.Type != "File" && r.Type != "Concat_fragment" || r.Parameters["source"] == nil || r.Absent() {
		return nil
	}
	return slices.DeleteFunc(r.texts("source"), func(source string) bool { return !strings.HasPrefix(source, "puppet://") })
}

// Sources lists every puppet:// address in the catalog, once.
func (c *Catalog) Sources() []string {
	return drift.SortedSet(pie.Flat(pie.Map(c.Resources, (*Resource).sources)))
}

// Serve tells the catalog what its addresses hold: a file's text, a Binary value,
// or a map of those for a folder. Nil is a file that does not exist, and an address that is left out is unknown.
func (c *Catalog) Serve(files map[string]any) { c.served = files }

// servedTo returns what the resource would fetch.
func (c *Catalog) servedTo(r *Resource) (content any, found bool) {
	sources := r.sources()
	if len(sources) == 0 || len(sources) < len(r.texts("source")) && r.texts("source")[0] != sources[0] {
		return nil, false
	}
	var all []any
	for _, source := range sources {
		content, known := c.served[source]
		switch {
		case !known:
			return nil, false
		case content == nil:
		case r.Text("sourceselect") != "all":
			return content, true
		default:
			all = append(all, content)
		}
	}
	return all, len(all) > 0
}

// lacksSource reports whether every address that the resource would try is known not to exist.
func (c *Catalog) lacksSource(r *Resource) bool {
	return len(r.sources()) > 0 && !slices.ContainsFunc(r.texts("source"), func(source string) bool {
		content, known := c.served[source]
		return !known || content != nil
	})
}
