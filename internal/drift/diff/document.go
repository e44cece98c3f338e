package diff

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/text/yamltree"
)

// maxDocument bounds the strings that are parsed. A larger one is compared as text.
const maxDocument = 1 << 20

// yamlStart is the first line that is not a comment, in a YAML mapping.
var yamlStart = regexp.MustCompile(`\A(?:\s*(?:#.*|---\s*)\n)*\s*["']?[\w./-]+["']?:(?:\s|\z)`)

// Document parses a string that holds a JSON object or list, or a YAML mapping.
func Document(text string) (any, bool) {
	trimmed := strings.TrimSpace(text)
	switch {
	case len(trimmed) < 2 || len(text) > maxDocument:
		return nil, false
	case trimmed[0] == '{' || trimmed[0] == '[':
		value, isJSON := decodeJSON(trimmed)
		spellOutPolicy(value)
		return value, isJSON
	case strings.Contains(text, "\n") && yamlStart.MatchString(text):
		return yamlMapping(text)
	}
	return nil, false
}

// Decode reads any JSON or YAML, with each scalar as it was written. It returns nil for anything else.
func Decode(text string) any {
	if value, isJSON := decodeJSON(text); isJSON {
		return value
	}
	document, err := yamltree.Parse([]byte(text))
	if err != nil {
		return nil
	}
	asWritten := func(node *yamltree.Node) any {
		if node.IsNull() {
			return nil
		}
		return node.Text
	}
	return document.Root.Value(asWritten, keyText)
}

func keyText(key *yamltree.Node) string { return key.Text }

func decodeJSON(text string) (value any, isJSON bool) {
	data := []byte(text)
	if !json.Valid(data) || TooDeep(data) {
		return nil, false
	}
	return FromValidJSON(data), true
}

// spellOutPolicy makes a list of each single value in an IAM policy. Both mean the same, and AWS swaps them.
func spellOutPolicy(document any) {
	asLists := func(value any, skip ...string) {
		fields, _ := value.(map[string]any)
		for key, field := range fields {
			if _, isList := field.([]any); !isList && field != nil && !slices.Contains(skip, key) {
				fields[key] = []any{field}
			}
		}
	}
	if Get(document, "Statement") == nil {
		return
	}
	asLists(document, "Version", "Id")
	statements, _ := Get(document, "Statement").([]any)
	for _, statement := range statements {
		asLists(statement, "Sid", "Effect", "Principal", "NotPrincipal", "Condition")
		asLists(Get(statement, "Principal"))
		asLists(Get(statement, "NotPrincipal"))
		conditions, _ := Get(statement, "Condition").(map[string]any)
		for _, condition := range conditions {
			asLists(condition)
		}
	}
}

// yamlMapping gives up where the tree would not say all that the text says.
func yamlMapping(text string) (any, bool) {
	document, err := yamltree.Parse([]byte(text))
	if err != nil || !document.Literal || document.Root.Kind != yamltree.Mapping {
		return nil, false
	}
	return document.Root.Value(yamlScalar, keyText), true
}

var decimal = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// yamlScalar keeps numbers as they were written.
func yamlScalar(node *yamltree.Node) any {
	switch {
	case node.IsNull():
		return nil
	case node.Tag == "!!bool":
		return strings.EqualFold(node.Text, "true")
	case node.Tag != "!!str" && decimal.MatchString(node.Text):
		return json.Number(node.Text)
	}
	return node.Text
}

// MaxDepth bounds how deeply the values to compare may be nested, since comparing costs the square of that.
const MaxDepth = 200

// TooDeep reports whether valid JSON is nested deeper than MaxDepth.
func TooDeep(text []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{', c == '[':
			depth++
		case c == '}', c == ']':
			depth--
		}
	}
	return depth > MaxDepth
}
