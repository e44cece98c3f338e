package config

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/glob"
	"driftbot/internal/text/yamltree"
)

// Value is a rule's `from` or `to`. The zero Value was left out.
type Value struct {
	Given bool
	// Text is "" for a value that is not set.
	Text string
}

var (
	switches = map[string]string{"true": "on", "yes": "on", "on": "on", "false": "off", "no": "off", "off": "off"}
	decimal  = regexp.MustCompile(`^[-+]?\d+(\.\d+)?([eE][-+]?\d{1,2})?$`)
)

// Matches reports whether an attribute's value is this one.
func (v Value) Matches(value any) bool {
	text := diff.Text(value)
	_, isNumber := value.(json.Number)
	position := switches[strings.ToLower(v.Text)]
	switch {
	case text == "":
		return diff.IsEmpty(value) && (v.Text == "" || v.Text == "absent")
	case position != "":
		return position == switches[strings.ToLower(text)]
	case isNumber && decimal.MatchString(text) && decimal.MatchString(v.Text): // as strings, 1.1 and 1.10 are two versions
		a, _ := new(big.Rat).SetString(text)
		b, _ := new(big.Rat).SetString(v.Text)
		return a.Cmp(b) == 0
	}
	// A star that means itself is swapped for a character that no value has.
	const star = "\x00"
	return glob.Match(strings.ReplaceAll(v.Text, `\*`, star), strings.ReplaceAll(text, "*", star))
}

func (d *decoder) ruleValue(node *yamltree.Node, key string) Value {
	switch {
	case node.Kind != yamltree.Scalar:
		d.add(node.Line, "`%s` must be a single value; write a rule for each, and quote one that holds brackets or braces", key)
	case !node.IsNull():
		return Value{Given: true, Text: node.Text}
	case node.Text == "":
		d.add(node.Line, "`%s` is empty; write null for a value that is not set, or remove it for any value", key)
	}
	return Value{Given: true}
}
