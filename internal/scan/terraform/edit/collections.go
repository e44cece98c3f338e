package edit

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
)

// This file edits the maps and lists that the code writes out.

// written changes a value at the position where it is written.
func (e *editor) written(p position, c change) {
	pairs, notMap := hcl.ExprMap(p.expr)
	items, notList := hcl.ExprList(p.expr)
	_, wantsMap := cmp.Or(c.to, c.from).(map[string]any)
	_, wantsList := cmp.Or(c.to, c.from).([]any)
	template, isTemplate := p.expr.(*hclsyntax.TemplateExpr)
	switch {
	case len(p.keys) > 0 && notMap == nil:
		e.entry(p, pairs, c)
	case len(p.keys) > 0 && notList == nil:
		e.item(p, items, c)
	case len(p.keys) > 0:
		e.giveUp(p.expr.Range(), c, isComputed)
	case notMap == nil && wantsMap && isEmptied(p, pairs, c):
		e.splice(p, p.expr.Range(), c, overwrite(p.expr.Range(), "{}"))
	case notMap == nil && wantsMap:
		e.eachKey(p, c)
	case notList == nil && wantsList:
		e.list(p, []hcl.Expression{p.expr}, c)
	case isTemplate && diff.Text(c.to) != "":
		e.template(p, template, c)
	default:
		e.replace(p, c)
	}
}

// isEmptied reports whether every entry goes from a map that stands on one line.
func isEmptied(p position, pairs []hcl.KeyValuePair, c change) bool {
	to, _ := c.to.(map[string]any)
	return len(to) == 0 && len(pairs) == len(changedKeys(c)) && p.expr.Range().Start.Line == p.expr.Range().End.Line
}

// changedKeys lists the keys under which two maps differ.
func changedKeys(c change) []string {
	from, _ := c.from.(map[string]any)
	to, _ := c.to.(map[string]any)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return reflect.DeepEqual(from[key], to[key]) })
}

func (c change) key(name string) change {
	return c.inside(diff.Key(name), diff.Get(c.from, name), diff.Get(c.to, name))
}

func (c change) element(from, to []any, pair diff.Pair) change {
	step := diff.Index(max(pair.Before, pair.After))
	return c.inside(step, diff.Child(from, diff.Index(pair.Before)), diff.Child(to, diff.Index(pair.After)))
}

func (e *editor) eachKey(p position, c change) {
	to, _ := c.to.(map[string]any)
	changed := changedKeys(c)
	leaving := slices.DeleteFunc(slices.Clone(changed), func(key string) bool {
		value, stays := to[key]
		return value != nil || stays && c.inDocument
	})
	for _, key := range changed {
		inner := c.key(key)
		inner.removes = slices.Contains(leaving, key)
		inner.leaving = leaving
		e.follow(p.under(cty.StringVal(key)), inner)
	}
}

// entry goes on under a map's key, or adds or removes that.
func (e *editor) entry(p position, pairs []hcl.KeyValuePair, c change) {
	key := code.Text(p.keys[0])
	p.keys = p.keys[1:]
	at := slices.IndexFunc(pairs, func(pair hcl.KeyValuePair) bool { return code.Text(p.scope.Value(pair.Key)) == key })
	var items []hcl.Range
	last := -1
	for i, pair := range pairs {
		items = append(items, hcl.RangeBetween(pair.Key.Range(), pair.Value.Range()))
		if !slices.Contains(c.leaving, code.Text(p.scope.Value(pair.Key))) {
			last = i
		}
	}
	c.leaving = nil // they are of this map, and of none further on
	switch {
	case at >= 0 && (!c.removes || len(p.keys) > 0):
		e.follow(p.at(pairs[at].Value), c)
	case at > last && last >= 0 && items[at-1].End.Line == items[at].Start.Line: // the end of a line goes with the comma before it
		e.splice(p, items[at], c, replacement(items[at-1].End.Byte, items[at].End.Byte, ""))
	case at >= 0:
		e.removeItem(p, items[at], c)
	case len(p.keys) > 0 || c.removes:
		e.giveUp(p.expr.Range(), c, "does not write it out")
	default:
		if len(pairs) > 0 && p.scope.Value(pairs[0].Value).Type() == cty.Number && c.path.Name() != key {
			c = like(cty.Zero, c) // a table of numbers, and not the resource's own map of texts
		}
		e.insertItems(p, items, last, c, []string{writeKey(key) + " = " + e.write(p, c.to)})
	}
}

// item goes on in a list's element, or removes that.
func (e *editor) item(p position, items []hcl.Expression, c change) {
	key := p.keys[0]
	p.keys = p.keys[1:]
	at := slices.IndexFunc(items, func(item hcl.Expression) bool { return sameKey(p.scope.Value(item), key) })
	if key.Type() == cty.Number {
		index, _ := key.AsBigFloat().Int64()
		at = int(index)
	}
	switch {
	case at < 0 || at >= len(items):
		e.giveUp(p.expr.Range(), c, "does not write it out")
	case c.removes && len(p.keys) == 0:
		e.removeItem(p, items[at].Range(), c)
	default:
		earlier := len(e.Edits)
		e.follow(p.at(items[at]), c)
		if len(e.Edits) > earlier && len(p.keys) == 0 && len(items[at].Variables()) == 0 && isAnother(c) {
			e.removeComment(p, items[at].Range(), c)
		}
	}
}

// isAnother reports whether a list's element gives way to another, of which its comment would be untrue. NAME=VALUE stays what it was.
func isAnother(c change) bool {
	from, to := diff.Text(c.from), diff.Text(c.to)
	name, _, isSetting := strings.Cut(from, "=")
	return from != "" && to != "" && (!isSetting || !strings.HasPrefix(to, name+"="))
}

func (e *editor) concat(p position, x *hclsyntax.FunctionCallExpr, c change) {
	parts := x.ExprCall().Arguments
	if len(p.keys) == 0 {
		e.list(p, parts, c)
		return
	}
	members := p.members(parts)
	at, err := strconv.Atoi(code.Text(p.keys[0]))
	if err != nil || at < 0 || at >= len(members) {
		e.giveUp(x.Range(), c, isComputed)
		return
	}
	p.keys = slices.Concat([]cty.Value{cty.NumberIntVal(int64(members[at].index))}, p.keys[1:])
	e.follow(p.at(members[at].part), c)
}

// A member is one element of the lists that are joined into a value.
type member struct {
	part  hcl.Expression
	index int
	data  any
}

func (p position) members(parts []hcl.Expression) []member {
	var members []member
	for _, part := range parts {
		elements, _ := p.scope.Data(part).([]any)
		for index, data := range elements {
			members = append(members, member{part, index, data})
		}
	}
	return members
}

// list edits the list that the parts make up. What is new goes into the last part that is written out.
func (e *editor) list(p position, parts []hcl.Expression, c change) {
	from, _ := c.from.([]any)
	to, _ := c.to.([]any)
	members := p.members(parts)
	matched := match(pie.Map(members, func(m member) any { return m.data }), from)

	tail := parts[len(parts)-1]
	for _, part := range parts {
		if _, isWrittenOut := part.(*hclsyntax.TupleConsExpr); isWrittenOut {
			tail = part
		}
	}
	added := map[int][]any{} // by the index in the tail that they follow
	last, differs := -1, false
	for _, pair := range diff.Pairs(from, to) {
		inner := c.element(from, to, pair)
		inner.removes = pair.After < 0
		at, isWritten := matched[pair.Before]
		if isWritten && members[at].part == tail {
			last = members[at].index
		}
		switch {
		case reflect.DeepEqual(inner.from, inner.to):
			continue
		case pair.Before < 0:
			added[last] = append(added[last], inner.to)
		case isWritten:
			e.follow(p.at(members[at].part).under(cty.NumberIntVal(int64(members[at].index))), inner)
		default:
			e.giveUp(p.expr.Range(), inner, "does not write it out")
		}
		differs = true
	}
	for _, after := range slices.Sorted(maps.Keys(added)) {
		e.addItems(p.at(tail), after, added[after], c)
	}
	if !differs { // only the order does
		e.replace(p, c)
	}
}

func (e *editor) addItems(p position, after int, values []any, c change) {
	items, notList := hcl.ExprList(p.expr)
	if notList != nil {
		e.giveUp(p.expr.Range(), c, isComputed)
		return
	}
	texts := pie.Map(values, func(value any) string { return e.write(p, value) })
	e.insertItems(p, pie.Map(items, hcl.Expression.Range), after, c, texts)
}

// match says which of the written elements each planned one is. A plan has a set in an order of its own, and with defaults filled in.
func match(written, planned []any) map[int]int {
	type candidate struct{ written, planned, likeness int }
	var candidates []candidate
	for i := range written {
		for j := range planned {
			candidates = append(candidates, candidate{i, j, likeness(written[i], planned[j])})
		}
	}
	distance := func(c candidate) int { return max(c.written-c.planned, c.planned-c.written) }
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(b.likeness-a.likeness, distance(a)-distance(b)) })
	matched, taken := map[int]int{}, map[int]bool{}
	for _, c := range candidates {
		if _, has := matched[c.planned]; !has && !taken[c.written] {
			matched[c.planned] = c.written
			taken[c.written] = true
		}
	}
	return matched
}

// likeness counts the written values that the planned element has, less those that it has not.
func likeness(written, planned any) int {
	others, isPlannedList := planned.([]any)
	elements, isList := written.([]any)
	members, isMap := written.(map[string]any)
	sum := 0
	switch {
	case written == nil:
	case isList:
		for _, element := range elements {
			sum += bestLikeness(element, others)
		}
	case isPlannedList:
		return bestLikeness(written, others)
	case isMap:
		for key, child := range members {
			sum += likeness(child, diff.Get(planned, key))
		}
	case written == diff.Text(planned):
		return 1
	default:
		return -1
	}
	return sum
}

func bestLikeness(written any, planned []any) int {
	best := -1
	for _, element := range planned {
		best = max(best, likeness(written, element))
	}
	return best
}
