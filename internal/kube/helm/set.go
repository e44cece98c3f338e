package helm

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
)

// This file reads Helm's --set syntax.

var (
	nameParts  = regexp.MustCompile(`\[\d{1,4}\]|(?:\\.|[^.\\[])+`)
	valueParts = regexp.MustCompile(`(?s)(?:\\.|[^,\\])+`)
	escaped    = regexp.MustCompile(`(?s)\\(.)`)
	// oneValue has no comma, which would start another setting.
	oneValue = regexp.MustCompile(`(?s)^(?:\\.|[^,\\])*$`)
	integer  = regexp.MustCompile(`^(0|-?[1-9]\d{0,17})$`)
)

// A Setting is one --set. Type is "string" for --set-string, and "literal" for --set-literal.
type Setting struct {
	Name, Type string
	// Value is a scalar or a list of them. It is nil when it is not known.
	Value    any
	IsSecret bool
}

func (s Setting) path() diff.Path {
	var path diff.Path
	for _, part := range nameParts.FindAllString(s.Name, -1) {
		index, err := strconv.Atoi(strings.Trim(part, "[]"))
		if err == nil && part[0] == '[' {
			path = append(path, diff.Index(index))
		} else {
			path = append(path, diff.Key(escaped.ReplaceAllString(part, "$1")))
		}
	}
	return path
}

// Set lays a setting over the values so far.
func (v *Values) Set(setting Setting) {
	path := setting.path()
	if len(path) == 0 || path[0].IsIndex {
		return
	}
	v.settings = append(v.settings, setting)
	// The elements of a list are paired by likeness, so what holds for one must hold for all.
	whole := path
	if at := slices.IndexFunc(path, func(step diff.Step) bool { return step.IsIndex }); at >= 0 {
		whole = path[:at]
	}
	value, isKnown := setValue(setting.Value, setting.Type)
	if !isKnown {
		v.unsure = append(v.unsure, whole)
		v.MayHaveMore = v.MayHaveMore || strings.Contains(diff.Text(value), ",")
	}
	v.merged, _ = withValue(v.merged, path, value).(map[string]any)
	if setting.IsSecret {
		v.secret = append(v.secret, whole)
	}
}

func setValue(given any, valueType string) (value any, isKnown bool) {
	if list, isList := given.([]any); isList {
		given = "{" + strings.Join(diff.Scalars(list), ",") + "}"
	}
	text := diff.Text(given)
	if inner, isList := strings.CutPrefix(text, "{"); isList && valueType != "literal" {
		parts := valueParts.FindAllString(strings.TrimSuffix(inner, "}"), -1)
		list := pie.Map(parts, func(part string) any { return typedValue(part, valueType) })
		return list, strings.Index(inner, "}") == len(inner)-1
	}
	return typedValue(text, valueType), given != nil && valueType != "literal" && oneValue.MatchString(text)
}

func typedValue(text, valueType string) any {
	text = escaped.ReplaceAllString(text, "$1")
	switch word := strings.ToLower(text); {
	case valueType == "string":
	case word == "true", word == "false":
		return word == "true"
	case word == "null":
		return nil
	case integer.MatchString(text):
		return json.Number(text)
	}
	return text
}

// withValue returns a copy of the collection that has the value at the path.
func withValue(collection any, path diff.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	inner := withValue(diff.Child(collection, path[0]), path[1:], value)
	if !path[0].IsIndex {
		old, _ := collection.(map[string]any)
		fields := map[string]any{}
		maps.Copy(fields, old)
		fields[path[0].Key] = inner
		return fields
	}
	index, _ := strconv.Atoi(path[0].Key)
	old, _ := collection.([]any)
	list := make([]any, max(len(old), index+1))
	copy(list, old)
	list[index] = inner
	return list
}
