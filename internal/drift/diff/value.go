package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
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
func IsEmpty(value any) bool { return isEmpty(value, false) }

func isEmpty(value any, blocks bool) bool {
	switch v := value.(type) {
	case nil:
		return true
	case string:
		return v == ""
	case []any:
		return !slices.ContainsFunc(v, func(e any) bool { return blocks && isMap(e) || !isEmpty(e, blocks) })
	case map[string]any:
		for _, e := range v {
			if !isEmpty(e, blocks) {
				return false
			}
		}
		return true
	}
	return false
}

func isMap(value any) bool {
	_, is := value.(map[string]any)
	return is
}

// equal is reflect.DeepEqual without its cost on the types that JSON has.
func equal(a, b any) bool {
	switch x := a.(type) {
	case nil, string, bool, json.Number:
		return a == b
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && maps.EqualFunc(x, y, equal)
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, equal)
	}
	return reflect.DeepEqual(a, b)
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
func Canonical(value any) string { return string(appendCanonical(nil, value, false)) }

func appendCanonical(out []byte, value any, blocks bool) []byte {
	if isEmpty(value, blocks) {
		return out
	}
	switch v := value.(type) {
	case map[string]any:
		out = append(out, '{')
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !isEmpty(v[key], blocks) {
				out = appendCanonical(appendSized(out, 'k', key), v[key], blocks)
			}
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, element := range v {
			if blocks && isMap(element) || !isEmpty(element, blocks) {
				out = appendCanonical(appendSized(out, 'i', strconv.Itoa(i)), element, blocks)
			}
		}
		return append(out, ']')
	case string:
		return appendSized(out, 's', v)
	}
	return appendSized(out, 'v', Text(value))
}

// appendSized puts the text's length first, so that no text can pass for structure.
func appendSized(out []byte, kind byte, text string) []byte {
	return append(append(strconv.AppendInt(append(out, kind), int64(len(text)), 10), ':'), text...)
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

// MarkedParts lists the parts of a value that its mask marks.
func MarkedParts(value, mask any) []any {
	var parts []any
	Walk(mask, func(at Path, mark any) {
		if mark != true {
			return
		}
		part := value
		for _, step := range at {
			part = Child(part, step)
		}
		parts = append(parts, part)
	})
	return parts
}

// Union returns a mask that marks whatever either mask marks.
func Union(a, b any) any {
	switch {
	case a == true || !Marked(b):
		return a
	case b == true || !Marked(a):
		return b
	}
	if x, ok := a.(map[string]any); ok {
		if y, ok := b.(map[string]any); ok {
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

// Plain returns a text as it is, anything else as JSON, and "" for what is empty. Unlike in Canonical's, a part of it can be replaced.
func Plain(value any) string {
	if text, isText := value.(string); isText || IsEmpty(value) {
		return text
	}
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}
