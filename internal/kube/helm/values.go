// Package helm works out the values that a release's code gives it, how those that it runs with differ, and how Helm is told them.
//
// It reports no value that it cannot work out, and none that Helm has only respelled. It does no I/O.
package helm

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
)

// Values are files and settings, merged as Helm does. The zero value has none.
type Values struct {
	// MayHaveMore means that the release may rightly have more values than these, as after --reuse-values.
	MayHaveMore bool

	merged map[string]any
	// unsure has the keys whose values cannot be worked out, and secret those whose values may not be shown.
	unsure, secret []diff.Path
	hasBrokenFile  bool
	// settings are those that were given, in their order.
	settings []Setting
}

// AddFile lays a file of values over those so far.
func (v *Values) AddFile(text string) {
	document, err := kube.ParseYAML([]byte(text))
	v.hasBrokenFile = v.hasBrokenFile || err != nil
	v.merged = merge(v.merged, document)
}

// IsIncomplete reports whether some value that the release runs with cannot be compared.
func (v *Values) IsIncomplete() bool { return v.MayHaveMore || v.hasBrokenFile || len(v.unsure) > 0 }

func merge(base, over map[string]any) map[string]any {
	result := map[string]any{}
	maps.Copy(result, base)
	for key, value := range over {
		inner, isMap := value.(map[string]any)
		if below, wasMap := result[key].(map[string]any); isMap && wasMap {
			value = merge(below, inner)
		}
		result[key] = value
	}
	return result
}

// Differences lead from these values to the running ones. Each path starts with "values".
func (v *Values) Differences(running map[string]any) []diff.Leaf {
	if v.hasBrokenFile {
		return nil
	}
	side := func(values map[string]any) any { return map[string]any{"values": merge(nil, values)} }
	var leaves []diff.Leaf
	for _, leaf := range diff.Compare(diff.Input{Before: side(v.merged), After: side(running)}) {
		path := leaf.Path[1:]
		isUnsure := slices.ContainsFunc(v.unsure, path.Under) || v.MayHaveMore && leaf.Kind == drift.Added
		if isUnsure || leaf.Kind == drift.Reformatted || isRounded(leaf) || isRetyped(leaf) {
			continue
		}
		leaf.Cause = drift.Outside
		leaf.Sensitive = slices.ContainsFunc(v.secret, func(secret diff.Path) bool { return path.Under(secret) || secret.Under(path) })
		leaves = append(leaves, leaf)
	}
	return leaves
}

// isRounded finds a long number, which Helm stores as a float.
func isRounded(leaf diff.Leaf) bool {
	before, isNumber := leaf.Before.(json.Number)
	after, _ := leaf.After.(json.Number)
	a, errA := before.Float64()
	b, errB := after.Float64()
	return isNumber && errA == nil && errB == nil && a == b
}

// isRetyped finds a number or a flag that --set gives as text.
func isRetyped(leaf diff.Leaf) bool {
	_, wasText := leaf.Before.(string)
	_, isText := leaf.After.(string)
	return leaf.Kind == drift.Modified && wasText != isText && strings.EqualFold(diff.Text(leaf.Before), diff.Text(leaf.After))
}
