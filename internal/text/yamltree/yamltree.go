// Package yamltree reads one YAML document into a tree with no aliases or merges left in it.
//
// Scalars stay as they were written, with their lines, since each reader has its
// own rules for them. The tree is bounded however the aliases nest. The package does no I/O.
package yamltree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Kind is a node's shape.
type Kind = yaml.Kind

// The shapes.
const (
	Scalar  = yaml.ScalarNode
	List    = yaml.SequenceNode
	Mapping = yaml.MappingNode
)

// Node is one value.
type Node struct {
	Kind Kind
	Line int
	// Tag is the written or implied type, such as !!int.
	Tag string
	// Text is a scalar's. Bare means that it has no quotes, tag or block around it.
	Text string
	Bare bool

	Elements []*Node
	// Pairs has a mapping's own keys, and then those that `<<` brings.
	Pairs []Pair
}

// Pair is one entry of a mapping.
type Pair struct {
	Key, Value *Node
	Merged     bool
	// Repeats means that the mapping in which it was written has the key already.
	Repeats bool
}

// IsNull reports whether the node holds nothing.
func (n *Node) IsNull() bool { return n.Tag == "!!null" }

// Document is a text's tree.
type Document struct {
	Root *Node
	// Literal means that the tree says all that the text says: there is no alias,
	// merge, repeated or complex key, tag of the writer's own, or trailing `---`.
	Literal bool
}

// Error is YAML that parses and still cannot be used.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// Limits on what aliases may expand to. The configuration of 5,000 targets takes a quarter of spareValues.
const (
	maxDepth      = 200
	spareValues   = 250_000
	valuesPerByte = 4
)

// Parse reads the only document in the text. An empty text has a null root.
// The error is an *Error, or the parser's own, which can quote the text.
func Parse(text []byte) (Document, error) {
	var first, second yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(text))
	err := stream.Decode(&first)
	if errors.Is(err, io.EOF) {
		return Document{Root: &Node{Kind: Scalar, Tag: "!!null"}}, nil
	}
	if err != nil {
		return Document{}, err
	}
	err = stream.Decode(&second)
	alone := errors.Is(err, io.EOF)
	if !alone && (err != nil || second.Content[0].ShortTag() != "!!null") {
		return Document{}, &Error{second.Line, "a second YAML document starts here; remove the `---` line, or give each its own file"}
	}
	w := walker{budget: spareValues + valuesPerByte*len(text), literal: alone}
	root := w.walk(first.Content[0], 0)
	return Document{Root: root, Literal: w.literal}, w.err
}

type walker struct {
	budget  int
	literal bool
	err     error
}

func (w *walker) fail(at *yaml.Node, problem string) {
	if w.err == nil {
		w.err = &Error{at.Line, problem}
	}
}

func (w *walker) walk(from *yaml.Node, depth int) *Node {
	w.budget -= 1 + len(from.Value)/64
	if w.budget < 0 || depth > maxDepth {
		w.fail(from, "the YAML is nested too deeply, or expands too far; use fewer nested aliases, and none inside its own anchor")
	}
	node := &Node{Kind: from.Kind, Line: from.Line, Tag: from.ShortTag(), Text: from.Value, Bare: from.Style == 0}
	switch {
	case w.err != nil:
	case from.Kind == yaml.AliasNode:
		w.literal = false
		return w.walk(from.Alias, depth+1)
	case from.Kind == List:
		for _, element := range from.Content {
			node.Elements = append(node.Elements, w.walk(element, depth+1))
		}
	case from.Kind == Mapping:
		node.Pairs = w.pairs(from, depth+1)
	case !strings.HasPrefix(node.Tag, "!!"):
		w.literal = false
	}
	return node
}

func (w *walker) pairs(mapping *yaml.Node, depth int) []Pair {
	var own, merged []Pair
	seen := map[string]bool{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key := w.walk(mapping.Content[i], depth)
		value := w.walk(mapping.Content[i+1], depth)
		merges := key.Tag == "!!merge"
		repeats := seen[key.Text]
		if merges || repeats || key.Kind != Scalar {
			w.literal = false
		}
		seen[key.Text] = true
		if !merges {
			own = append(own, Pair{Key: key, Value: value, Repeats: repeats})
			continue
		}
		for _, source := range value.AsList() {
			if source.Kind != Mapping {
				w.fail(mapping.Content[i], "`<<` must name a mapping")
			}
			for _, pair := range source.Pairs {
				pair.Merged = true
				merged = append(merged, pair)
			}
		}
	}
	return append(own, merged...)
}

// AsList returns a list's elements, or any other node by itself.
func (n *Node) AsList() []*Node {
	if n.Kind == List {
		return n.Elements
	}
	return []*Node{n}
}

// Value returns the tree in the shapes of encoding/json. scalar reads each value, and name each key.
// Of a key that is written twice the last counts, as in Ruby and Python.
func (n *Node) Value(scalar func(*Node) any, name func(*Node) string) any {
	switch n.Kind {
	case List:
		list := make([]any, len(n.Elements))
		for i, element := range n.Elements {
			list[i] = element.Value(scalar, name)
		}
		return list
	case Mapping:
		table := make(map[string]any, len(n.Pairs))
		for _, pair := range n.Pairs {
			key := name(pair.Key)
			if _, set := table[key]; !set || !pair.Merged {
				table[key] = pair.Value.Value(scalar, name)
			}
		}
		return table
	default:
		return scalar(n)
	}
}
