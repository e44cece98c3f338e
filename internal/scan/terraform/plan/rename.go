package plan

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// renameBudget bounds the pairs that are compared, so that thousands of deletes and creates do not cost their product.
const renameBudget = 20_000

// findRenames pairs each deleted resource with a new one that has its type and every setting that is known, whatever its tags.
func (r *reader) findRenames() {
	r.renames = map[*resourceChange][2]string{}
	deleted, sameName := map[string][]*resourceChange{}, map[string][]*resourceChange{}
	var created []*resourceChange
	for i := range r.plan.Changes {
		c := &r.plan.Changes[i]
		switch action, _ := actionOf(c); {
		case !c.managed() || c.Deposed != "":
		case action == drift.Delete:
			deleted[c.Type] = append(deleted[c.Type], c)
			sameName[localName(c)] = append(sameName[localName(c)], c)
		case action == drift.Create && r.drift[c.Address] == nil:
			created = append(created, c)
		}
	}

	budget := renameBudget
	for _, c := range created {
		if len(deleted[c.Type]) == 0 {
			continue
		}
		after, unknown := value(c.Change.After), mask(c.Change.AfterUnknown)
		isOld := func(old *resourceChange) bool {
			budget--
			_, taken := r.renames[old]
			return budget > 0 && !taken && sameSettings(value(old.Change.Before), after, unknown)
		}
		// A resource that moved to another module keeps its name, so that is the likeliest partner.
		for _, candidates := range [][]*resourceChange{sameName[localName(c)], deleted[c.Type]} {
			if at := slices.IndexFunc(candidates[:min(len(candidates), max(budget, 0))], isOld); at >= 0 {
				pair := [2]string{candidates[at].Address, c.Address}
				r.renames[c], r.renames[candidates[at]] = pair, pair
				break
			}
		}
	}
}

func localName(c *resourceChange) string {
	return c.Address[max(0, strings.LastIndex(c.Address, c.Type+"."+c.Name)):]
}

func sameSettings(before, after, unknown any) bool {
	return !diff.IsEmpty(after) && !slices.ContainsFunc(diff.Compare(diff.Input{Before: before, After: after, Unknown: unknown}), func(leaf diff.Leaf) bool {
		return leaf.Kind != drift.Computed && !isRefreshNoise(leaf) && !leaf.Path.Has("tags", "tags_all")
	})
}
