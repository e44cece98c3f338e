// Package rubydata reads what Puppet writes: JSON, Ruby-flavoured YAML, and errors.
//
// A document may follow log lines. Numbers stay exact, Ruby's tags are dropped and
// never acted on, and an error quotes nothing of the text, which holds secrets.
package rubydata

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"driftbot/internal/diff"
	"driftbot/internal/textfile"
)

// Limits on YAML, whose aliases could otherwise expand without bound.
const (
	maxDepth         = 200
	maxValuesPerByte = 4
)

// ErrNotData means that the text is neither JSON nor a YAML mapping.
var ErrNotData = errors.New("it is neither JSON nor YAML that Puppet wrote")

var (
	listOfObjects = regexp.MustCompile(`\A\s*\[\s*\{`)
	yamlStart     = regexp.MustCompile(`\A---(\s|\z)`)
	yamlKey       = regexp.MustCompile(`\A[a-z_]+:(\s|\z)`)
	logLine       = regexp.MustCompile(`\A(\x1b\[[\d;]*m)?(Notice|Info|Warning|Debug|Error): `)
	errorLine     = regexp.MustCompile(`line \d+`)
)

// AsJSON returns the document as JSON, which log lines may follow. JSON is returned without being copied or checked.
func AsJSON(data []byte) ([]byte, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	start := data
	for rest := data; len(rest) > 0; {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		switch trimmed := bytes.TrimLeft(line, " \t"); {
		case yamlStart.Match(line):
			return fromYAML(rest)
		case bytes.HasPrefix(trimmed, []byte("[")) && listOfObjects.Match(rest):
			return rest, nil
		case bytes.HasPrefix(trimmed, []byte("{")):
			if text, err := textfile.SkipToJSON(rest); err == nil && len(text) == len(bytes.TrimLeft(rest, " \t")) {
				return text, nil
			}
		case len(rest) == len(start) && logLine.Match(line):
			start = after
		case len(rest) == len(start) && yamlKey.Match(line): // unless it is a log line too, which the parser finds out
			if text, err := fromYAML(rest); !errors.Is(err, ErrNotData) {
				return text, err
			}
		}
		rest = after
	}
	return fromYAML(start)
}

// Decode reads the one document in the text into a struct, a map or a list.
func Decode(data []byte, into any) error {
	text, err := AsJSON(data)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch err := decoder.Decode(into); {
	case errors.As(err, &syntax):
		return fmt.Errorf("its JSON is broken at byte %d", syntax.Offset)
	case errors.As(err, &mismatch):
		return fmt.Errorf("%w: %q has the wrong type", ErrNotData, mismatch.Field)
	case err != nil:
		return errors.New("its JSON is cut short")
	}
	if decoder.Decode(&map[string]json.RawMessage{}) == nil {
		return errSeveral
	}
	return nil
}

// Whole returns a count or a line number however it is written, and 0 for anything else.
func Whole(value any) int {
	number, _ := strconv.ParseFloat(diff.Text(value), 64) // 0 on failure
	return int(number)
}

var errSeveral = errors.New("it holds several documents, and each needs its own file")

func fromYAML(data []byte) ([]byte, error) {
	var first, second yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(data))
	switch err := stream.Decode(&first); {
	case errors.Is(err, io.EOF):
		return nil, ErrNotData
	case err != nil:
		return nil, fmt.Errorf("%w: as YAML it is broken at %s", ErrNotData, cmp.Or(errorLine.FindString(err.Error()), "its start"))
	case len(first.Content) == 0 || first.Content[0].Kind != yaml.MappingNode:
		return nil, ErrNotData
	case stream.Decode(&second) == nil && len(second.Content) > 0 && second.Content[0].Kind == yaml.MappingNode:
		return nil, errSeveral
	}
	c := converter{budget: maxValuesPerByte * len(data)}
	value := c.convert(first.Content[0], 0)
	if c.budget < 0 {
		return nil, errors.New("its YAML is nested too deeply, or its aliases expand too far")
	}
	return json.Marshal(value)
}

type converter struct{ budget int }

func (c *converter) convert(node *yaml.Node, depth int) any {
	if c.budget -= 1 + len(node.Value)/64; c.budget < 0 || depth > maxDepth {
		c.budget = -1
		return nil
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.convert(node.Alias, depth+1)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, element := range node.Content {
			list[i] = c.convert(element, depth+1)
		}
		return list
	case yaml.MappingNode:
		return c.mapping(node, depth)
	default:
		return scalar(node)
	}
}

func (c *converter) mapping(node *yaml.Node, depth int) map[string]any {
	table := make(map[string]any, len(node.Content)/2)
	var merged []any
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], c.convert(node.Content[i+1], depth+1)
		switch list, isList := value.([]any); {
		case key.ShortTag() != "!!merge":
			table[fmt.Sprint(c.convert(key, depth+1))] = value
		case isList:
			merged = append(merged, list...)
		default:
			merged = append(merged, value)
		}
	}
	for _, source := range merged {
		defaults, _ := source.(map[string]any)
		for key, value := range defaults {
			if _, set := table[key]; !set {
				table[key] = value
			}
		}
	}
	return table
}

var (
	number = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+([eE][-+]\d+)?)?$`)
	symbol = regexp.MustCompile(`^:[a-zA-Z_]\w*$`)
)

// scalar reads a value as Ruby does, which takes yes and no for flags.
func scalar(node *yaml.Node) any {
	switch tag, text := node.ShortTag(), node.Value; {
	case tag == "!!null":
		return nil
	case tag == "!!binary" || tag == "!binary":
		if decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), "")); err == nil {
			return string(decoded)
		}
	case node.Style != 0 && tag != "!!int" && tag != "!!float" && tag != "!!bool":
	case number.MatchString(text):
		return json.Number(text)
	case tag == "!!int":
		if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
			return whole
		}
	case symbol.MatchString(text):
		return text[1:]
	default:
		if flag, isFlag := flags[strings.ToLower(text)]; isFlag {
			return flag
		}
	}
	return node.Value
}

var flags = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}
