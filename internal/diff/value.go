package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Text returns a scalar as it would be typed, with numbers exact, and "" for anything else.
func Text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case json.Number:
		return v.String()
	case bool:
		return strconv.FormatBool(v)
	case nil, map[string]any, []any:
		return ""
	}
	return fmt.Sprint(value)
}

// IsEmpty reports whether the value is null, "" or a collection of nothing else.
// Tools swap these for each other when they read a resource back.
func IsEmpty(value any) bool {
	switch v := value.(type) {
	case nil:
		return true
	case string:
		return v == ""
	case []any:
		return !slices.ContainsFunc(v, func(e any) bool { return !IsEmpty(e) })
	case map[string]any:
		for _, e := range v {
			if !IsEmpty(e) {
				return false
			}
		}
		return true
	}
	return false
}

// IsZero is IsEmpty that also counts false and 0, which providers put in place of null.
func IsZero(value any) bool {
	return value == false || value == json.Number("0") || IsEmpty(value)
}

// Walk visits every scalar in the value, in a fixed order.
func Walk(value any, visit func(Path, any)) { walk(nil, value, visit) }

func walk(path Path, value any, visit func(Path, any)) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			walk(path.With(Key(key)), v[key], visit)
		}
	case []any:
		for i, element := range v {
			walk(path.With(Index(i)), element, visit)
		}
	default:
		visit(path, value)
	}
}

// Canonical returns a text that is equal for values that differ only in what is empty.
func Canonical(value any) string {
	var out strings.Builder
	Walk(value, func(path Path, scalar any) {
		if scalar != "" {
			fmt.Fprintf(&out, "%s=%#v,", path, scalar)
		}
	})
	return out.String()
}

// Marked reports whether a mask, which mirrors a value's shape, holds a mark anywhere.
func Marked(mask any) bool {
	switch m := mask.(type) {
	case bool:
		return m
	case []any:
		return slices.ContainsFunc(m, Marked)
	case map[string]any:
		for _, child := range m {
			if Marked(child) {
				return true
			}
		}
	}
	return false
}

// Union returns a mask that marks whatever either mask marks.
func Union(a, b any) any {
	switch {
	case a == true || !Marked(b):
		return a
	case b == true || !Marked(a):
		return b
	}
	if x, isMap := a.(map[string]any); isMap {
		if y, isMap := b.(map[string]any); isMap {
			merged := maps.Clone(x)
			for key, mask := range y {
				merged[key] = Union(x[key], mask)
			}
			return merged
		}
	}
	if x, isList := a.([]any); isList {
		if y, isList := b.([]any); isList {
			merged := make([]any, max(len(x), len(y)))
			for i := range merged {
				merged[i] = Union(Child(x, Index(i)), Child(y, Index(i)))
			}
			return merged
		}
	}
	return true // the shapes disagree, so nothing inside can be vouched for
}
