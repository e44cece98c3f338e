package diff

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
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
		if !json.Valid([]byte(trimmed)) {
			return nil, false
		}
		var value any
		decoder := json.NewDecoder(strings.NewReader(trimmed))
		decoder.UseNumber()
		err := decoder.Decode(&value)
		spellOutPolicy(value)
		return value, err == nil
	case strings.Contains(text, "\n") && yamlStart.MatchString(text):
		return yamlMapping(text)
	}
	return nil, false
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

func yamlMapping(text string) (any, bool) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&first) != nil || !errors.Is(decoder.Decode(&second), io.EOF) {
		return nil, false
	}
	value, ok := fromYAML(first.Content[0])
	_, isMapping := value.(map[string]any)
	return value, ok && isMapping
}

var decimal = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// fromYAML converts by hand to keep numbers as they were written. It gives up
// where the tree would not say all that the text says.
func fromYAML(node *yaml.Node) (any, bool) {
	switch node.Kind {
	case yaml.MappingNode:
		mapping := map[string]any{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			key := node.Content[i]
			value, ok := fromYAML(node.Content[i+1])
			if _, repeated := mapping[key.Value]; !ok || repeated || key.Kind != yaml.ScalarNode {
				return nil, false
			}
			mapping[key.Value] = value
		}
		return mapping, true
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, element := range node.Content {
			var ok bool
			if list[i], ok = fromYAML(element); !ok {
				return nil, false
			}
		}
		return list, true
	case yaml.ScalarNode:
		switch tag := node.ShortTag(); {
		case tag == "!!null":
			return nil, true
		case tag == "!!bool":
			return strings.EqualFold(node.Value, "true"), true
		case tag != "!!str" && decimal.MatchString(node.Value):
			return json.Number(node.Value), true
		}
		return node.Value, strings.HasPrefix(node.ShortTag(), "!!")
	default:
		return nil, false // an alias, which could also expand without bound
	}
}
