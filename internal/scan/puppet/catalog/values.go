package catalog

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file writes values in one way, so that those that mean the same are equal.

// rich returns the type and content of a value that JSON has no form for. Puppet 5 used the longer keys.
func rich(value map[string]any) (kind string, content any) {
	if kind := diff.Text(value["__pcore_type__"]); kind != "" {
		return kind, value["__pcore_value__"]
	}
	return diff.Text(value["__ptype"]), value["__pvalue"]
}

// plain unwraps Sensitive values and Binary text, and writes numbers and flags as strings.
func plain(value any) any {
	unwrapped, _ := unwrap(value)
	return unwrapped
}

// unwrap is plain that also returns a mask of what must stay hidden.
func unwrap(value any) (unwrapped, mask any) {
	switch v := value.(type) {
	case json.Number, bool:
		return diff.Text(v), nil
	case []any:
		list, masks := make([]any, len(v)), make([]any, len(v))
		for i, element := range v {
			list[i], masks[i] = unwrap(element)
		}
		return list, masks
	case map[string]any:
		switch kind, content := rich(v); kind {
		case "Sensitive":
			return plain(content), true
		case "Binary":
			if text, err := base64.StdEncoding.DecodeString(diff.Text(content)); err == nil && utf8.Valid(text) {
				return string(text), nil
			}
			return "binary " + diff.Text(content), true // nothing can tell a key store from a picture
		}
		table, masks := make(map[string]any, len(v)), map[string]any{}
		for key, element := range v {
			table[key], masks[key] = unwrap(element)
		}
		return table, masks
	}
	return value, nil
}

// Only turns [x] into x.
func Only(value any) any {
	if list, isList := value.([]any); isList && len(list) == 1 {
		return list[0]
	}
	return value
}

// holdsRich reports whether any part of the value is one that PuppetDB cannot store as it is.
func holdsRich(value any) bool {
	found := false
	diff.Walk(value, func(at diff.Path, _ any) { found = found || at.Has("__ptype", "__pcore_type__") })
	return found
}

var relationships = []string{"before", "notify", "require", "subscribe"}

// synonyms maps a type's parameter and value to the value that means the same.
var synonyms = map[[3]string]string{
	{"Package", "ensure", "present"}: "installed",
	{"Service", "ensure", "true"}:    "running",
	{"Service", "ensure", "false"}:   "stopped",
	{"File", "ensure", "false"}:      "absent",
}

// settings is a resource's parameters without noise, and the mask of those that are marked.
type settings struct {
	values, mask map[string]any
}

// A side is one of two catalogs that are compared.
type side struct {
	*Catalog
	// serves says whether puppet:/// files stand in for their addresses, which takes both sides' files.
	serves bool
	// retitled maps a resource to what the newer catalog calls it.
	retitled map[*Resource]string
	// concatFile finds the file that a fragment goes into.
	concatFile func(*Resource) *Resource
}

// settingsOf normalizes one of the side's resources, which may be nil.
func (c side) settingsOf(r *Resource) settings {
	if r == nil {
		return settings{values: map[string]any{}, mask: map[string]any{}}
	}
	s := settings{values: make(map[string]any, len(r.Parameters)), mask: map[string]any{}}
	for name, raw := range r.Parameters {
		switch {
		case raw == nil, name == "tag", name == "alias", name == "name" && (!r.Container || raw == r.Title), name == r.nameParameter() && !r.Container:
		case slices.Contains(relationships, name):
			s.set(name, c.related(r, name), nil)
		default:
			value, mask := unwrap(raw)
			s.set(name, value, mask)
		}
	}
	if mode, isText := s.values["mode"].(string); isText && len(mode) == 3 && strings.Trim(mode, "01234567") == "" {
		s.values["mode"] = "0" + mode
	}
	if same, known := synonyms[[3]string{r.Type, "ensure", diff.Text(s.values["ensure"])}]; known {
		s.values["ensure"] = same
	}
	if groups := r.texts("groups"); r.Type == "User" && len(groups) > 1 {
		s.values["groups"] = sortedSet(groups)
	}
	if content, found := c.servedTo(r); c.serves && found {
		delete(s.values, "source")
		value, mask := unwrap(content)
		s.set("content", value, mask)
	}
	for _, name := range r.sensitive {
		s.mask[name] = true
	}
	if s.mask["source"] == true || hidesContent(r, c.concatFile(r)) {
		s.mask["content"] = true
	}
	return s
}

func (s settings) set(name string, value, mask any) {
	if list, isList := value.([]any); isList && len(list) == 1 {
		value = list[0]
		if mask != true {
			mask = Only(mask)
		}
	}
	if list, isList := value.([]any); isList && len(list) == 0 && slices.Contains(relationships, name) {
		return
	}
	s.values[name] = value
	if diff.Marked(mask) {
		s.mask[name] = mask
	}
}

// related lists what a relationship points at, whichever of their names it uses.
func (c side) related(r *Resource, parameter string) []any {
	refs := r.texts(parameter)
	for i, ref := range refs {
		if target := c.find(ref); target != nil {
			refs[i] = cmp.Or(c.retitled[target], target.Ref)
		}
	}
	return sortedSet(refs)
}

func sortedSet(texts []string) []any {
	return pie.Map(drift.SortedSet(texts), func(text string) any { return text })
}

// differingKeys lists, in order, the keys at which the maps differ.
func differingKeys(a, b map[string]any) []string {
	keys := drift.SortedSet(append(pie.Keys(a), pie.Keys(b)...))
	return slices.DeleteFunc(keys, func(key string) bool { return reflect.DeepEqual(a[key], b[key]) })
}
