package config

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
)

// maxNodes bounds the work that aliases of aliases can cause. 5,000 targets take a quarter of it.
const maxNodes = 250_000

// A problem is one mistake in a file.
type problem struct {
	line int
	text string
}

// problems collects every mistake in a file, so that one run shows them all.
type problems []problem

func (p *problems) add(line int, format string, args ...any) {
	*p = append(*p, problem{line, fmt.Sprintf(format, args...)})
}

func (p problems) asError(file string) error {
	const shown = 20
	slices.SortStableFunc(p, func(a, b problem) int { return a.line - b.line })
	var errs []error
	for _, one := range p[:min(len(p), shown)] {
		errs = append(errs, fmt.Errorf("%s:%d: %s", file, max(one.line, 1), one.text))
	}
	return errors.Join(errs...)
}

// decoder fills a struct from YAML by its json tags, which the schema is made
// from too. The library's own decoding can neither suggest a key nor take one
// value for a list.
type decoder struct {
	problems
	nodes int
}

// A validator checks its own fields once they are decoded. line is where it starts.
type validator interface {
	validate(line int, found *problems)
}

var syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func decode(file string, data []byte, into any) error {
	var d decoder
	var first, second yaml.Node
	stream := yaml.NewDecoder(strings.NewReader(string(data)))
	switch err := stream.Decode(&first); {
	case errors.Is(err, io.EOF):
	case err != nil:
		d.addSyntaxError(err, data)
	case !errors.Is(stream.Decode(&second), io.EOF) && (len(second.Content) == 0 || second.Content[0].ShortTag() != "!!null"):
		d.add(second.Line, "a second YAML document starts here; remove the `---` line")
	default:
		d.value(first.Content[0], reflect.ValueOf(into).Elem(), "the file")
	}
	return d.asError(file)
}

var (
	tabIndent    = regexp.MustCompile(`(?m)^ *\t+[^\s#]`)
	unquotedGlob = regexp.MustCompile(`(?m)(: |- |\[|, )\*[^\w\s]`)
)

func (d *decoder) addSyntaxError(err error, data []byte) {
	lineOf := func(offset int) int { return 1 + strings.Count(string(data[:offset]), "\n") }
	line, text := 0, err.Error()
	if match := syntaxError.FindStringSubmatch(text); match != nil {
		line, _ = strconv.Atoi(match[1])
		text = text[len(match[0]):]
	}
	if at := tabIndent.FindIndex(data); at != nil {
		line, text = lineOf(at[0]), "this line is indented with a tab; use spaces"
	} else if at := bytes.Index(data, []byte("\u00a0")); at >= 0 {
		line, text = lineOf(at), "this line has a no-break space, as pasted text often does; type a plain one"
	} else if at := unquotedGlob.FindIndex(data); at != nil && strings.Contains(text, "alphabetic") {
		line, text = lineOf(at[0]), "a value that starts with * needs quotes"
	}
	d.add(line, "not valid YAML: %s", text)
}

func (d *decoder) value(node *yaml.Node, out reflect.Value, key string) {
	if node = d.resolve(node); node == nil || node.ShortTag() == "!!null" {
		return
	}
	if out.Kind() == reflect.Pointer {
		out.Set(reflect.New(out.Type().Elem()))
		out = out.Elem()
	}
	before := len(d.problems)
	parser, parsesText := out.Addr().Interface().(encoding.TextUnmarshaler)
	switch {
	case parsesText && node.Kind == yaml.ScalarNode:
		if err := parser.UnmarshalText([]byte(node.Value)); err != nil {
			d.add(node.Line, "%s: %v", key, err)
		}
	case out.Type() == reflect.TypeFor[Settings]() && node.Kind == yaml.MappingNode:
		for _, pair := range d.pairs(node, strings.Clone, 0) {
			var text string
			d.value(pair[1], reflect.ValueOf(&text).Elem(), pair[0].Value)
			out.Set(reflect.Append(out, reflect.ValueOf(pair[0].Value+"="+text)))
		}
	case out.Kind() == reflect.Slice:
		d.list(node, out, key)
	case out.Kind() == reflect.Map && node.Kind == yaml.MappingNode:
		d.table(node, out)
	case out.Kind() == reflect.Struct && node.Kind == yaml.MappingNode:
		d.fields(node, out, key)
	case out.Kind() == reflect.Map, out.Kind() == reflect.Struct:
		d.add(node.Line, "%s must hold keys and values, as in `key: value`", key)
	case node.Kind != yaml.ScalarNode:
		d.add(node.Line, "%s must be a single value; quote it if it holds brackets or braces", key)
	default:
		d.scalar(node, out, key)
	}
	if checked, ok := out.Addr().Interface().(validator); ok && len(d.problems) == before {
		checked.validate(node.Line, &d.problems)
	}
}

// resolve follows an alias, and returns nil once the file has cost too much work.
func (d *decoder) resolve(node *yaml.Node) *yaml.Node {
	if d.nodes++; d.nodes == maxNodes {
		d.add(node.Line, "the file expands to more than %d values; use fewer nested aliases", maxNodes)
	}
	switch {
	case d.nodes >= maxNodes:
		return nil
	case node.Kind == yaml.AliasNode:
		return node.Alias
	}
	return node
}

func (d *decoder) list(node *yaml.Node, out reflect.Value, key string) {
	elements := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		elements = node.Content
	}
	out.Set(reflect.MakeSlice(out.Type(), len(elements), len(elements)))
	for i, element := range elements {
		if element.ShortTag() == "!!null" {
			d.add(element.Line, "%s has an empty entry; remove it", key)
		}
		d.value(element, out.Index(i), key)
	}
}

func (d *decoder) table(node *yaml.Node, out reflect.Value) {
	out.Set(reflect.MakeMap(out.Type()))
	for _, pair := range d.pairs(node, strings.Clone, 0) {
		element := reflect.New(out.Type().Elem()).Elem()
		d.value(pair[1], element, pair[0].Value)
		out.SetMapIndex(reflect.ValueOf(pair[0].Value), element)
	}
}

// foldKey makes varFiles, var-files and VAR_FILES the same key.
func foldKey(key string) string { return separators.Replace(strings.ToLower(key)) }

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// keyOf returns a field's key in the file, or "" when it has none.
func keyOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return strings.TrimPrefix(name, "-")
}

func (d *decoder) fields(node *yaml.Node, out reflect.Value, parent string) {
	var names []string
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(out.Type()) {
		if name := keyOf(field); name != "" {
			names, fields[foldKey(name)] = append(names, name), field.Index
		}
	}
	for _, pair := range d.pairs(node, foldKey, 0) {
		key := pair[0].Value
		index, known := fields[foldKey(key)]
		switch {
		case known:
			d.value(pair[1], out.FieldByIndex(index), key)
		case strings.HasPrefix(key, "x-"): // a place to keep anchors
		case slices.Contains(names, key+"_file"):
			d.add(pair[0].Line, "a credential does not go in this file; put it in a file of its own, and give that file's path as %q", key+"_file")
		default:
			if meant := prose.Closest(key, names); meant != "" {
				d.add(pair[0].Line, "unknown key %q in %s; did you mean %q?", key, parent, meant)
			} else {
				d.add(pair[0].Line, "unknown key %q in %s; the keys are %s", key, parent, strings.Join(names, ", "))
			}
		}
	}
}

// pairs lists a mapping's keys and values, with `<<` merges expanded beneath its own keys.
func (d *decoder) pairs(node *yaml.Node, fold func(string) string, depth int) [][2]*yaml.Node {
	const maxMergeDepth = 20
	var own, merged [][2]*yaml.Node
	seen := map[string]int{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if key.ShortTag() != "!!merge" {
			if first, repeated := seen[fold(key.Value)]; repeated {
				d.add(key.Line, "%q is already set on line %d; keep one", key.Value, first)
			}
			own, seen[fold(key.Value)] = append(own, [2]*yaml.Node{key, value}), key.Line
			continue
		}
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		for _, source := range sources {
			if source = d.resolve(source); source == nil || source.Kind != yaml.MappingNode || depth == maxMergeDepth {
				d.add(key.Line, "`<<` must name a mapping other than its own")
				return nil
			}
			merged = append(merged, d.pairs(source, fold, depth+1)...)
		}
	}
	for _, pair := range merged {
		if _, set := seen[fold(pair[0].Value)]; !set {
			own, seen[fold(pair[0].Value)] = append(own, pair), pair[0].Line
		}
	}
	return own
}

func (d *decoder) scalar(node *yaml.Node, out reflect.Value, key string) {
	word := strings.ToLower(strings.TrimSpace(node.Value))
	switch choices := enums[out.Type()]; {
	case out.Kind() == reflect.Bool:
		on := slices.Contains([]string{"true", "yes", "on"}, word)
		if !on && !slices.Contains([]string{"false", "no", "off"}, word) {
			d.add(node.Line, "%s must be true or false, not %q", key, node.Value)
		}
		out.SetBool(on)
	case out.CanInt():
		number, err := strconv.ParseInt(strings.TrimSuffix(word, ".0"), 10, 64)
		if err != nil || number < 0 {
			d.add(node.Line, "%s must be a whole number from 0 up, not %q", key, node.Value)
		}
		out.SetInt(number)
	case choices == nil:
		out.SetString(node.Value)
	case slices.Contains(choices, word):
		out.SetString(word)
	case word == "opentofu" && slices.Contains(choices, string(drift.Tofu)):
		out.SetString(string(drift.Tofu))
	default:
		d.add(node.Line, "%s cannot be %q; use one of %s", key, node.Value, strings.Join(choices, ", "))
	}
}
