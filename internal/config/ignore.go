package config

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/text/yamltree"
)

// Ignore accepts some drift.
type Ignore struct {
	Address    []string       `json:"address,omitempty" jsonschema:"Addresses, in which * stands for anything. Default: all."`
	Target     []string       `json:"target,omitempty" jsonschema:"Globs of target names. Default: all."`
	Attributes []string       `json:"attributes,omitempty" jsonschema:"Attribute paths, such as spec.*.replicas. Default: the whole item."`
	By         []string       `json:"by,omitempty" jsonschema:"Only what these clients changed, as changed_by names them, with * for anything. Default: anyone's changes."`
	Matches    string         `json:"matches,omitempty" jsonschema:"Only changes in which every line that differs matches this regular expression."`
	Hosts      []string       `json:"hosts,omitempty" jsonschema:"Hosts or nodes, in which * stands for anything. Default: all."`
	Actions    []drift.Action `json:"actions,omitempty" jsonschema:"Actions. Default: all, or only update with attributes, by or matches."`
	Reason     string         `json:"reason,omitempty" jsonschema:"Why. It is shown in the issue."`
	Until      Date           `json:"until,omitzero" jsonschema:"When it expires: the start of this day in UTC."`
	Line       int            `json:"-"`
}

// IsPartial reports whether it is about some of an item's changes, and not the whole item.
func (i *Ignore) IsPartial() bool { return len(i.Attributes)+len(i.By)+len(i.Matches) > 0 }

func (i *Ignore) validate(line int, found *problems) {
	i.Line = line
	i.By = splitNames(i.By, "")
	i.Matches = strings.TrimRight(i.Matches, "\r\n") // a block of YAML ends in one, and a line has none
	checkGlobs(line, found, i.Target)
	if len(i.Address)+len(i.Hosts)+len(i.Actions) == 0 && !i.IsPartial() {
		found.add(line, "this ignore would hide everything; give it an `address`, `attributes`, `by`, `matches`, `hosts` or `actions`")
	}
	_, err := regexp.Compile(i.Matches)
	if mistake, isMistake := errors.AsType[*syntax.Error](err); isMistake {
		found.add(line, "`matches` is not a regular expression: %s in `%s`; "+
			"write .* for any text, and \\ before a sign that means itself", mistake.Code, mistake.Expr)
	}
}

// checkBlankConditions refuses a `by` or `matches` with nothing in it, which would widen its ignore without a word.
func checkBlankConditions(root *yamltree.Node, found *problems) {
	isFilled := func(node *yamltree.Node) bool { return !node.IsNull() && strings.Trim(node.Text, ", \r\n") != "" }
	for _, section := range root.Pairs {
		if foldKey(section.Key.Text) != "ignore" {
			continue
		}
		for _, ignore := range section.Value.AsList() {
			for _, pair := range ignore.Pairs {
				key := foldKey(pair.Key.Text)
				if (key == "by" || key == "matches") && !slices.ContainsFunc(pair.Value.AsList(), isFilled) {
					found.add(pair.Key.Line, "`%s` is empty; fill it in or remove it. A value that starts with # needs quotes", key)
				}
			}
		}
	}
}
