package catalog

import (
	"math"
	"reflect"
	"slices"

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
		if *list = append(*list, r.Ref); len(r.Parameters) > 0 {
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
			e.Modified[r.Ref] = slices.DeleteFunc(names(old.Parameters, r.Parameters), func(name string) bool {
				return reflect.DeepEqual(old.Parameters[name], r.Parameters[name])
			})
		}
	}
	e.Figures = Sum(drift.Catalog{
		Total: len(before.Resources), Added: len(e.Added), Removed: len(e.Removed), Modified: len(e.Modified), ModifiedFull: len(e.Modified) + oneSided,
	})
	return e
}

func sameParameters(a, b *Resource) bool {
	if len(a.Parameters) != len(b.Parameters) {
		return false
	}
	for name, value := range a.Parameters {
		other, present := b.Parameters[name]
		if text, isText := value.(string); !present || isText && other != text || !isText && !reflect.DeepEqual(value, other) {
			return false
		}
	}
	return true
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
