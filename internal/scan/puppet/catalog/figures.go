package catalog

import (
	"maps"
	"math"
	"reflect"

	"driftbot/internal/drift"
)

// Exact is what differs between two catalogs by Type[title], before any noise is removed.
type Exact struct {
	Added, Removed []string
	// Modified maps a resource to its differing parameters.
	Modified map[string][]string
	Figures  drift.Catalog
}

// CompareExactly counts as the catalog tools that Puppet users know do.
func CompareExactly(before, after *Catalog) Exact {
	e := Exact{Modified: map[string][]string{}}
	oneSided := 0
	note := func(list *[]string, r *Resource) {
		*list = append(*list, r.Ref)
		if len(r.Parameters) > 0 {
			oneSided++
		}
	}
	for _, r := range before.Resources {
		if !after.Has(r.Ref) {
			note(&e.Removed, r)
		}
	}
	for _, r := range after.Resources {
		switch old := before.byRef[r.Ref]; {
		case old == nil:
			note(&e.Added, r)
		case !sameParameters(old, r):
			e.Modified[r.Ref] = differingKeys(old.Parameters, r.Parameters)
		}
	}
	e.Figures = Sum(drift.Catalog{
		Total: len(before.Resources), Added: len(e.Added), Removed: len(e.Removed), Modified: len(e.Modified), ModifiedFull: len(e.Modified) + oneSided,
	})
	return e
}

func sameParameters(a, b *Resource) bool {
	return maps.EqualFunc(a.Parameters, b.Parameters, reflect.DeepEqual)
}

// Sum adds the counts up and works the percentages out from them.
func Sum(figures ...drift.Catalog) drift.Catalog {
	var sum drift.Catalog
	for _, f := range figures {
		sum.Total += f.Total
		sum.Added += f.Added
		sum.Removed += f.Removed
		sum.Modified += f.Modified
		sum.ModifiedFull += f.ModifiedFull
	}
	percent := func(modified int) float64 {
		return math.Round(10000*float64(sum.Added+sum.Removed+modified)/float64(max(sum.Total, 1))) / 100
	}
	sum.Percent, sum.PercentFull = percent(sum.Modified), percent(sum.ModifiedFull)
	return sum
}
