package plan

import (
	"cmp"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"
)

// explain gives each planned difference its cause, from three views of the
// resource: as the state recorded it, as it is, and as the code wants it.
func (r *reader) explain(res *resource) {
	var outside, inCode leafIndex
	if recorded := r.drift[res.Address]; recorded != nil && res.Deposed == "" && len(res.leaves) > 0 {
		stored := value(recorded.Change.Before)
		refreshed := diff.Compare(diff.Input{Before: stored, After: res.before, Sensitive: res.sensitive, Blocks: true})
		outside = indexLeaves(slices.DeleteFunc(refreshed, func(leaf diff.Leaf) bool { return isRefreshNoise(leaf) && !res.undoesEmptyBlock(leaf) }))
		edited := diff.Compare(diff.Input{Before: stored, After: res.after, Sensitive: res.sensitive, Unknown: res.unknown, Blocks: true})
		// A plan lists a set in another order than the state does, which is no edit to what is in it.
		isNoEdit := func(leaf diff.Leaf) bool { return leaf.Kind == drift.Reordered || res.isAlwaysUnknown(leaf) }
		inCode = indexLeaves(slices.DeleteFunc(edited, isNoEdit))
	}
	for i := range res.leaves {
		leaf := &res.leaves[i]
		expr := res.expression(leaf.Path)
		changedOutside, changedInCode := outside.sets(leaf.Path, leaf.Before), inCode.sets(leaf.Path, leaf.After)
		switch {
		case res.declaration != nil && res.declaration.ChangesEveryRun(leaf.Path.Names()):
			leaf.Cause = drift.Perpetual
		case res.Type == helmRelease && rules.IsReleaseStatus(*leaf): // the item's cause says it
		case leaf.Kind == drift.Computed && res.Type == anyObject && !expr.set && outside.setsExactly(leaf.Path, leaf.Before):
			leaf.Cause = drift.Outside
		case leaf.Kind == drift.Computed:
			// Only an impure function is unknown while it refers to nothing. Anything else follows what it refers to.
			if expr.set && !expr.constant && len(expr.references) == 0 {
				leaf.Cause = drift.Perpetual
			}
		case len(res.leaves) > 1 && leaf.Path.Has(bookkeeping...) && (leaf.Path.Name() != "etag" || !expr.set): // it follows the edit beside it
		case leaf.ComesWithItsBlock(): // and follows the block's other values
		case r.isFoughtOver(res, *leaf):
			leaf.Cause = drift.Perpetual
		case changedOutside && changedInCode, res.overwritesEdit(*leaf, outside):
			leaf.Cause = drift.Both
		case changedOutside, !changedInCode && outside.touches(leaf.Path):
			leaf.Cause = drift.Outside
		case expr.readsOnlyData():
			leaf.Cause = drift.Unknown // the code may have changed, or what it reads
		default:
			leaf.Cause = r.codeUnlessBlind()
		}
	}
}

// isAlwaysUnknown finds a value that waits for nothing in the code, so that any plan of a change leaves it unknown.
func (res *resource) isAlwaysUnknown(leaf diff.Leaf) bool {
	if leaf.Kind != drift.Computed {
		return false
	}
	expr := res.expression(leaf.Path)
	return res.isSideEffect(leaf) || expr.set && len(expr.references) == 0
}

// overwritesEdit finds a new value in a manifest, for a field that was given a third value by hand. Only `object` shows that one.
func (res *resource) overwritesEdit(leaf diff.Leaf, outside leafIndex) bool {
	if res.Type != anyObject || len(leaf.Path) == 0 || leaf.Path[0].Key != "manifest" {
		return false
	}
	path := slices.Concat(diff.Path{diff.Key("object")}, leaf.Path[1:])
	live := res.before
	for _, step := range path {
		live = diff.Child(live, step)
	}
	isThird := diff.Text(live) != diff.Text(leaf.Before) && diff.Text(live) != diff.Text(leaf.After)
	return isThird && outside.setsExactly(path, live)
}

// setsExactly is sets for the attribute itself, and nothing in or around it.
func (x leafIndex) setsExactly(path diff.Path, value any) bool {
	return x.values[namePath(path)+diff.Canonical(value)]
}

// undoesEmptyBlock tells an empty block that someone added or removed from one that a refresh filled in.
func (res *resource) undoesEmptyBlock(refreshed diff.Leaf) bool {
	return len(refreshed.Path) > 0 && refreshed.Path[len(refreshed.Path)-1].IsIndex &&
		slices.ContainsFunc(res.leaves, func(planned diff.Leaf) bool { return slices.Equal(planned.Path, refreshed.Path) })
}

// codeUnlessBlind blames the code, except in a plan too old to record outside changes.
func (r *reader) codeUnlessBlind() drift.Cause {
	if r.plan.FormatVersion == "0.1" {
		return drift.Unknown
	}
	return drift.Code
}

// cause returns the item's cause, or "" when its attributes decide it, and what to say about it.
func (r *reader) cause(res *resource) (cause drift.Cause, detail prose.Text) {
	recorded := r.drift[res.Address]
	switch {
	case res.Deposed != "", r.tainted(res.resourceChange):
		return drift.State, ""
	case res.action == drift.Create && recorded != nil && slices.Contains(recorded.Change.Actions, "delete"):
		if r.fights[res.Address] != nil {
			return drift.Perpetual, ""
		}
		return drift.Outside, ""
	case res.action == drift.Create:
		return r.codeUnlessBlind(), ""
	case res.action != drift.Update && res.action != drift.Replace, res.Change.Importing != nil:
		return drift.Code, ""
	case res.Type == helmRelease && slices.ContainsFunc(res.leaves, rules.IsReleaseStatus) && assess.CauseOf(res.leaves) == drift.Unknown:
		return drift.State, ""
	case res.Reason == "replace_by_request":
		return drift.Unknown, "asked for with `-replace`"
	case slices.ContainsFunc(res.leaves, func(leaf diff.Leaf) bool { return leaf.Cause != "" }):
		return "", ""
	case len(res.leaves) == 0 && res.action == drift.Update && res.unknown == nil:
		return drift.Code, "no visible value changes"
	}

	upstream := r.upstream(res)
	if len(upstream) == 0 {
		if len(res.leaves) > 0 && r.configured[declared(res.Address)] != nil && !slices.ContainsFunc(res.leaves, func(leaf diff.Leaf) bool { return res.expression(leaf.Path).set }) {
			return drift.Perpetual, "the provider plans this whatever the code says"
		}
		return r.codeUnlessBlind(), ""
	}
	cause = drift.Unknown
	causes := slices.Compact(pie.Map(upstream, r.causeOfDeclared))
	if len(causes) == 1 && causes[0] != drift.State {
		cause = causes[0]
	}
	return cause, "follows " + prose.QuoteList(upstream, 2)
}

func (r *reader) tainted(c *resourceChange) bool {
	inState := r.state[c.Address]
	return c.Deposed == "" && slices.Contains(c.Change.Actions, "create") && (c.Reason == "replace_because_tainted" || inState != nil && inState.Tainted)
}

// upstream lists the changing resources whose results this one waits for.
func (r *reader) upstream(res *resource) []string {
	notChanging := func(address string) bool { return r.changing[address] == nil || address == declared(res.Address) }
	var candidates []string
	for _, leaf := range res.leaves {
		candidates = append(candidates, res.expression(leaf.Path).references...)
	}
	// References through locals, variables and data sources show only in the state's dependencies.
	if candidates = slices.DeleteFunc(candidates, notChanging); len(candidates) == 0 && r.state[res.Address] != nil {
		candidates = slices.DeleteFunc(slices.Clone(r.state[res.Address].DependsOn), notChanging)
	}
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

// causeOfDeclared returns why the first changing instance of a declaration changes.
func (r *reader) causeOfDeclared(address string) drift.Cause {
	if cause, known := r.causes[address]; known {
		return cause
	}
	r.causes[address] = drift.Unknown // should the dependencies form a circle
	change := r.changing[address][0]
	if action, err := actionOf(change); err == nil {
		res := r.compare(change, action)
		cause, _ := r.cause(res)
		r.causes[address] = cmp.Or(cause, assess.CauseOf(res.leaves))
	}
	return r.causes[address]
}

// dependentsOf lists the declarations that the state records as depending on this resource.
func (r *reader) dependentsOf(address string) []string {
	if r.dependents == nil {
		r.dependents = map[string][]string{}
		for _, resource := range r.state {
			for _, dependency := range resource.DependsOn {
				if resource.Mode == "managed" {
					r.dependents[dependency] = append(r.dependents[dependency], declared(resource.Address))
				}
			}
		}
		for dependency, list := range r.dependents {
			slices.Sort(list)
			r.dependents[dependency] = slices.Compact(list)
		}
	}
	return r.dependents[declared(address)]
}

func (r *reader) refersToNew(res *resource, attributes []string) bool {
	isNew := func(reference string) bool {
		return slices.ContainsFunc(r.changing[reference], func(c *resourceChange) bool { return slices.Contains(c.Change.Actions, "create") })
	}
	return slices.ContainsFunc(attributes, func(attribute string) bool {
		return diff.Get(res.unknown, attribute) == true || slices.ContainsFunc(res.expression(diff.Path{diff.Key(attribute)}).references, isNew)
	})
}
