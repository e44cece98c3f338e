package inventory

import (
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/terraform/provider"
)

// This file reads the catalog's paths, keys and templates against an object.

// cuts are what a path may end in, after a bar.
var cuts = map[string]func(string) string{
	"":     func(text string) string { return text },
	"last": func(text string) string { return text[strings.LastIndexAny(text, "/:")+1:] },
	"end":  func(text string) string { return text[max(0, len(text)-4):] },
	"bare": func(text string) string { return strings.TrimPrefix(text, "/") },
	"tail": func(text string) string { return typeInID.ReplaceAllString(text, "") },
	"host": func(text string) string {
		return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(text, ".")), `\052`, "*")
	},
}

// typeInID is all of an ID with colons up to the object's own name.
var typeInID = regexp.MustCompile(`^([^:]*:){5}[^:/]*[:/]`)

// textsAt returns the scalars at a path of names, through every list on the way.
func textsAt(values any, path string) []string {
	path, cut, _ := strings.Cut(path, "|")
	found := []any{values}
	for name := range strings.SplitSeq(path, ".") {
		var next []any
		for _, value := range found {
			switch inner := diff.Get(value, name).(type) {
			case []any:
				next = append(next, inner...)
			case nil:
			default:
				next = append(next, inner)
			}
		}
		found = next
	}
	return pie.Map(found, func(value any) string { return cuts[cut](diff.Text(value)) })
}

func textAt(values any, path string) string { return pie.First(textsAt(values, path)) }

// attributeOf is the name that a path starts with.
func attributeOf(path string) string {
	name, _, _ := strings.Cut(strings.ReplaceAll(path, "|", "."), ".")
	return name
}

const keySeparator = "\x00"

// keysOf has a key for each combination of the values at the paths.
func keysOf(values provider.Values, paths []string) []string {
	keys := []string{""}
	for at, path := range paths {
		texts := textsAt(values, path)
		if len(texts) == 0 {
			texts = []string{""}
		}
		var longer []string
		for _, key := range keys {
			for _, text := range texts {
				longer = append(longer, key+strings.Repeat(keySeparator, min(at, 1))+text)
			}
		}
		keys = longer
	}
	return keys
}

// fits is false for an empty match.
func fits(match catalog.Match, values provider.Values) bool {
	for path, pattern := range match {
		if !slices.ContainsFunc(textsAt(values, path), pattern.MatchString) {
			return false
		}
	}
	return len(match) > 0
}

var (
	placeholder = regexp.MustCompile(`\{[a-z_.|]+\}`)
	optional    = regexp.MustCompile(`<<.*?>>`)
)

// fill returns the template once for each combination of its values, and so not at all if one has none.
func fill(template string, values provider.Values, word func(path, text string) string) []string {
	template = optional.ReplaceAllStringFunc(template, func(part string) string {
		part = strings.Trim(part, "<>")
		if len(fill(part, values, asItIs)) == 0 {
			return ""
		}
		return part
	})
	at := placeholder.FindStringIndex(template)
	if at == nil {
		return []string{template}
	}
	path := template[at[0]+1 : at[1]-1]
	var lines []string
	for _, text := range textsAt(values, path) {
		if text == "" {
			continue
		}
		for _, rest := range fill(template[at[1]:], values, word) {
			lines = append(lines, template[:at[0]]+word(path, text)+rest)
		}
	}
	return lines
}

func asItIs(_, text string) string { return text }

// templateOf joins paths as an ID or a name does.
func templateOf(paths []string) string { return "{" + strings.Join(paths, "}/{") + "}" }
