package config

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/yamltree"
)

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
	engines []Engine
}

// A validator checks its own fields once they are decoded. line is where it starts.
type validator interface {
	validate(line int, found *problems)
}

var syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func decode(file string, data []byte, into any, engines []Engine) error {
	d := decoder{engines: engines}
	var unusable *yamltree.Error
	document, err := yamltree.Parse(data)
	switch {
	case errors.As(err, &unusable):
		d.add(unusable.Line, "%s", unusable.Problem)
	case err != nil:
		d.addSyntaxError(err, data)
	default:
		d.value(document.Root, reflect.ValueOf(into).Elem(), "the file")
	}
	if len(d.problems) == 0 {
		checkBlankConditions(document.Root, &d.problems)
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

func (d *decoder) value(node *yamltree.Node, out reflect.Value, key string) {
	if out.Type() == reflect.TypeFor[Value]() { // for which null is a value
		out.Set(reflect.ValueOf(d.ruleValue(node, key)))
		return
	}
	if node.IsNull() {
		return
	}
	if out.Kind() == reflect.Pointer {
		out.Set(reflect.New(out.Type().Elem()))
		out = out.Elem()
	}
	before := len(d.problems)
	parser, parsesText := out.Addr().Interface().(encoding.TextUnmarshaler)
	switch {
	case parsesText && node.Kind == yamltree.Scalar:
		if err := parser.UnmarshalText([]byte(node.Text)); err != nil {
			d.add(node.Line, "%s: %v", key, err)
		}
	case out.Type() == reflect.TypeFor[Settings]() && node.Kind == yamltree.Mapping:
		for _, pair := range d.pairs(node, strings.Clone) {
			var text string
			d.value(pair.Value, reflect.ValueOf(&text).Elem(), pair.Key.Text)
			out.Set(reflect.Append(out, reflect.ValueOf(pair.Key.Text+"="+text)))
		}
	case out.Kind() == reflect.Slice:
		d.list(node, out, key)
	case out.Kind() == reflect.Map && node.Kind == yamltree.Mapping:
		d.table(node, out)
	case out.Kind() == reflect.Struct && node.Kind == yamltree.Mapping:
		d.fields(node, out, key)
	case out.Kind() == reflect.Map, out.Kind() == reflect.Struct:
		d.add(node.Line, "%s must hold keys and values, as in `key: value`", key)
	case node.Kind != yamltree.Scalar:
		d.add(node.Line, "%s must be a single value; quote it if it holds brackets or braces", key)
	default:
		d.scalar(node, out, key)
	}
	if checked, ok := out.Addr().Interface().(validator); ok && len(d.problems) == before {
		checked.validate(node.Line, &d.problems)
		if target, isTarget := checked.(*Target); isTarget {
			target.checkEngine(d.engines, &d.problems)
		}
	}
}

func (d *decoder) list(node *yamltree.Node, out reflect.Value, key string) {
	elements := node.AsList()
	out.Set(reflect.MakeSlice(out.Type(), len(elements), len(elements)))
	for i, element := range elements {
		if element.IsNull() {
			d.add(element.Line, "%s has an empty entry; remove it", key)
		}
		d.value(element, out.Index(i), key)
	}
}

func (d *decoder) table(node *yamltree.Node, out reflect.Value) {
	out.Set(reflect.MakeMap(out.Type()))
	for _, pair := range d.pairs(node, strings.Clone) {
		element := reflect.New(out.Type().Elem()).Elem()
		d.value(pair.Value, element, pair.Key.Text)
		out.SetMapIndex(reflect.ValueOf(pair.Key.Text), element)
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

func (d *decoder) fields(node *yamltree.Node, out reflect.Value, parent string) {
	var names []string
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(out.Type()) {
		if name := keyOf(field); name != "" {
			names = append(names, name)
			fields[foldKey(name)] = field.Index
		}
	}
	for _, pair := range d.pairs(node, foldKey) {
		key := pair.Key.Text
		index, known := fields[foldKey(key)]
		switch {
		case known:
			d.value(pair.Value, out.FieldByIndex(index), key)
		case strings.HasPrefix(key, "x-"): // a place to keep anchors
		case slices.Contains(names, key+"_file"):
			d.add(pair.Key.Line, "a credential does not go in this file; "+
				"put it in a file of its own, and give that file's path as %q", key+"_file")
		default:
			if meant := prose.Closest(key, names); meant != "" {
				d.add(pair.Key.Line, "unknown key %q in %s; did you mean %q?", key, parent, meant)
			} else {
				d.add(pair.Key.Line, "unknown key %q in %s; the keys are %s", key, parent, strings.Join(names, ", "))
			}
		}
	}
}

// pairs lists each of a mapping's keys once. Its own keys override those that `<<` brings.
func (d *decoder) pairs(node *yamltree.Node, fold func(string) string) []yamltree.Pair {
	var pairs []yamltree.Pair
	lines := map[string]int{}
	for _, pair := range node.Pairs {
		name := fold(pair.Key.Text)
		first, repeated := lines[name]
		switch {
		case !repeated:
			lines[name] = pair.Key.Line
			pairs = append(pairs, pair)
		case !pair.Merged || pair.Repeats:
			d.add(pair.Key.Line, "%q is already set on line %d; keep one", pair.Key.Text, first)
		}
	}
	return pairs
}

func (d *decoder) scalar(node *yamltree.Node, out reflect.Value, key string) {
	word := strings.ToLower(strings.TrimSpace(node.Text))
	switch choices := enums[out.Type()]; {
	case out.Kind() == reflect.Bool:
		on := slices.Contains([]string{"true", "yes", "on"}, word)
		if !on && !slices.Contains([]string{"false", "no", "off"}, word) {
			d.add(node.Line, "%s must be true or false, not %q", key, node.Text)
		}
		out.SetBool(on)
	case out.CanInt():
		number, err := strconv.ParseInt(strings.TrimSuffix(word, ".0"), 10, 64)
		if err != nil || number < 0 {
			d.add(node.Line, "%s must be a whole number from 0 up, not %q", key, node.Text)
		}
		out.SetInt(number)
	case out.Type() == reflect.TypeFor[drift.Engine]():
		d.engine(node, out, key)
	case choices == nil:
		out.SetString(node.Text)
	case slices.Contains(choices, word):
		out.SetString(word)
	default:
		d.add(node.Line, "%s cannot be %q; use one of %s", key, node.Text, strings.Join(choices, ", "))
	}
}

func (d *decoder) engine(node *yamltree.Node, out reflect.Value, key string) {
	word := strings.ToLower(strings.TrimSpace(node.Text))
	for _, engine := range d.engines {
		if word == string(engine.Name) || slices.Contains(engine.Aliases, word) {
			out.SetString(string(engine.Name))
			return
		}
	}
	d.add(node.Line, "%s cannot be %q; use one of %s", key, node.Text, strings.Join(engineNames(d.engines), ", "))
}
