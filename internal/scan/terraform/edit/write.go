package edit

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
)

// This file writes values as code.

// hiddenMark stands in the text of an edit for a value that may not be written. Such an edit is never made.
const hiddenMark = "\x00"

// replace writes the new value in place of a constant, or of a reference to another resource.
func (e *editor) replace(p position, c change) {
	at := p.expr.Range()
	c = like(p.scope.Value(p.expr), c)
	switch p.expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
	default:
		if _, problems := p.expr.Value(nil); problems.HasErrors() {
			e.giveUp(at, c, isComputed)
			return
		}
	}
	text := laidOut(e.write(p, c.to), source(e.texts[at.Filename]).indent(at.Start.Byte))
	if isJSON(at) && !strings.Contains(text, hiddenMark) {
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(c.to) // it came from JSON
		text = strings.TrimSpace(encoded.String())
	}
	e.splice(p, at, c, overwrite(at, text))
}

var number = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// like gives the new value the type that the old one is written in. A provider can keep a number as a text.
func like(old cty.Value, c change) change {
	switch text := diff.Text(c.to); {
	case c.inDocument:
	case old.Type() == cty.Number && number.MatchString(text):
		c.to = json.Number(text)
	case old.Type() == cty.Bool && (text == "true" || text == "false"):
		c.to = text == "true"
	case old.Type() == cty.String && text != "":
		c.to = text
	}
	return c
}

// write returns a value as code for the position.
func (e *editor) write(p position, value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case bool:
		return diff.Text(v)
	case map[string]any:
		var lines []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if v[key] != nil {
				lines = append(lines, writeKey(key)+" = "+e.write(p, v[key])+"\n")
			}
		}
		if len(lines) == 0 {
			return "{}"
		}
		return "{\n" + strings.Join(lines, "") + "}"
	case []any:
		items := pie.Map(v, func(item any) string { return e.write(p, item) })
		return "[" + strings.Join(items, ", ") + "]"
	case string:
		return e.writeText(p, v)
	case ownWord:
		return quoted(string(v))
	default:
		return e.shown(diff.Text(v), diff.Text(v))
	}
}

func (e *editor) writeText(p position, text string) string {
	if document, isDocument := diff.Document(text); isDocument && json.Valid([]byte(text)) {
		encoded := e.write(p, document)
		compact, _ := json.Marshal(document)                         // it came from JSON
		switch isPolicy := diff.Get(document, "Statement") != nil; { // whose spelling no provider holds against the code
		case strings.Contains(encoded, hiddenMark):
			return hiddenMark
		case !p.isConstant && (isPolicy || string(compact) == text):
			return "jsonencode(" + encoded + ")"
		}
		return quoted(text)
	}
	return e.shown(text, cmp.Or(e.referenceTo(p, text), quoted(text)))
}

// shown returns the code for a value, unless the value is hidden.
func (e *editor) shown(value, code string) string {
	if value == "" || value == "0" || e.shows(value) {
		return code
	}
	return hiddenMark
}

func quoted(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

func writeKey(key string) string {
	if hclsyntax.ValidIdentifier(key) && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return key
	}
	return quoted(key)
}

// cloudID is an identifier that a cloud made up, and that is no word which two things could share by chance.
var cloudID = regexp.MustCompile(`^(arn:|[a-z]+-[0-9a-f]{8,17}$|/subscriptions/|projects/|https://www\.googleapis\.com/)`)

// referenceTo names the one other resource of the module that has this identifier, or returns "".
func (e *editor) referenceTo(p position, text string) string {
	if !cloudID.MatchString(text) || p.isConstant {
		return ""
	}
	var references []string
	for _, other := range e.Instances {
		a, _ := parseAddress(other.Address)
		if len(a.modules) != p.depth || a.prefix(p.depth) != e.address.prefix(p.depth) || other.Address == e.address.String() {
			continue
		}
		values := other.Values()
		attributes := []string{"arn", "self_link", "id"}
		at := slices.IndexFunc(attributes, func(name string) bool { return diff.Get(values, name) == text })
		if at >= 0 && p.scope.Block("resource", a.resourceType, a.name) != nil {
			references = append(references, a.local()+"."+attributes[at])
		}
	}
	if len(references) != 1 {
		return ""
	}
	return references[0]
}

// A style is how a new block's sibling is written.
type style struct {
	order []string
	// defaults is all that the sibling comes to. What it does not write, the provider fills in.
	defaults any
}

// isDefault reports whether a block gets the setting without writing it.
func (s style) isDefault(name string, setting any) bool {
	filled := diff.Get(s.defaults, name)
	return diff.IsZero(setting) && diff.IsZero(filled) || reflect.DeepEqual(setting, filled)
}

// subjectNamespace is "default" unless it is written, though a user or a group of a role binding has none.
const subjectNamespace = "subject.namespace"

// requiredZeros have to be written even when they are 0.
var requiredZeros = []string{"from_port", "to_port"}

func (e *editor) writeBlock(p position, header string, value any, model style) string {
	settings, _ := value.(map[string]any)
	rank := func(name string) int {
		if at := slices.Index(model.order, name); at >= 0 {
			return at
		}
		return len(model.order)
	}
	var attributes, blocks string
	for _, name := range slices.SortedFunc(maps.Keys(settings), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) }) {
		setting := settings[name]
		isWritten := slices.Contains(model.order, name) || slices.Contains(requiredZeros, name)
		list, _ := setting.([]any)
		switch {
		case len(list) > 0 && list[0] == "": // as Kubernetes names its core group
			attributes += name + " = " + e.write(p, setting) + "\n"
		case model.isDefault(name, setting) && !isWritten:
		case setting == "" && (!isWritten || header+"."+name == subjectNamespace): // left out, it would be the provider's default
			attributes += name + " = \"\"\n"
		case isBlocks(setting):
			for _, inner := range asList(setting) {
				blocks += e.writeBlock(p, name, inner, style{}) + "\n"
			}
		case !diff.IsEmpty(setting):
			attributes += name + " = " + e.write(p, setting) + "\n"
		}
	}
	if attributes+blocks == "" {
		return header + " {}"
	}
	return header + " {\n" + attributes + blocks + "}"
}
