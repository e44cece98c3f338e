package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file writes a rule of a list on one line, since its attributes mean little one by one.

var ruleLists = lazy.Match(`^((in|e)gress|(\w+_)?rules?|routes?|Statement|access(_policy)?|grant|bindings|authorized_networks|(scm_)?ip_restriction)$`)

// EntryAround finds the rule that a difference lies in.
func EntryAround(leaf diff.Leaf) (diff.Block, bool) {
	return leaf.Enclosing(func(block diff.Block) bool {
		return len(block.Path) > 1 && block.Path[len(block.Path)-1].IsIndex && ruleLists(block.Path.Name())
	})
}

// Entry describes the rule by those of its settings that may be shown. It is empty when none may.
func (r *Redactor) Entry(block diff.Block) drift.Entry {
	settings := block.Settings(diff.WillBe)
	switch block.Kind() {
	case drift.Removed:
		settings = block.Settings(diff.Was)
	case drift.Modified:
		settings = unchanged(settings, block.Settings(diff.Was))
	default:
	}
	var labels []string
	values := map[string][]string{}
	for _, setting := range settings {
		value := r.Deciding(r.Change(setting, false), setting, false).After
		label := r.Name(labelOf(setting.Path[len(block.Path):]))
		if value == "" || label == "description" || diff.IsZero(setting.After) && label != "enabled" {
			continue
		}
		if values[label] == nil {
			labels = append(labels, label)
		}
		if !slices.Contains(values[label], value) {
			values[label] = append(values[label], value)
		}
	}
	if len(labels) == 0 {
		return drift.Entry{}
	}
	slices.SortStableFunc(labels, func(a, b string) int { return cmp.Compare(rankOf(b), rankOf(a)) })
	parts := pie.Map(labels, func(label string) string { return settingWords(label, values[label]) })
	return drift.Entry{Path: r.Path(block.Path), Kind: block.Kind(), Text: prose.Clip(strings.Join(parts, " "), maxValue)}
}

// NameAround returns the name of the rule or setting in a list that a difference lies in, if that stays and may be shown.
func (r *Redactor) NameAround(leaf diff.Leaf) string {
	block, found := leaf.Enclosing(func(block diff.Block) bool {
		if len(block.Path) < 2 || !block.Path[len(block.Path)-1].IsIndex || diff.Text(block.Sides[diff.Was]["name"]) == "" {
			return false
		}
		// A rule's own name says more than that of a block in it.
		_, isSetting := block.Sides[diff.Was]["value"]
		return len(block.Path) == 2 && block.Path.Name() != "metadata" || isSetting || ruleLists(block.Path.Name())
	})
	if !found || diff.Text(block.Sides[diff.Was]["name"]) != diff.Text(block.Sides[diff.WillBe]["name"]) {
		return ""
	}
	return r.Whole(block.Setting("name"), false).After
}

func unchanged(settings, older []diff.Leaf) []diff.Leaf {
	key := func(setting diff.Leaf) string {
		return strings.Join(setting.Path.Names(), ".") + diff.Canonical(setting.After)
	}
	was := map[string]bool{}
	for _, setting := range older {
		was[key(setting)] = true
	}
	return slices.DeleteFunc(settings, func(setting diff.Leaf) bool { return !was[key(setting)] })
}

// portRange labels both ends of a range.
const portRange = "port"

// labelOf names a setting by its path inside the rule.
func labelOf(path diff.Path) string {
	names := path.Names()
	switch first := names[0]; {
	case first == "from_port", first == "to_port":
		return portRange
	case strings.HasSuffix(first, "Principal"):
		return first
	}
	return strings.Join(names[max(0, len(names)-2):], ".")
}

// leading are the settings that a person looks for first, in that order.
var leading = []string{"name", "id", "Sid", "Effect", "access", "action", "direction", "protocol", portRange, "Action", "Principal"}

func rankOf(label string) int {
	if at := slices.Index(leading, label); at >= 0 {
		return len(leading) - at
	}
	return 0
}

func settingWords(label string, values []string) string {
	const mostListed = 5
	switch {
	case label == "Effect":
		return values[0]
	case label == "protocol" && values[0] == "-1":
		return "protocol=all"
	case label == portRange:
		return label + "=" + strings.Join(values, "-")
	case len(values) > mostListed:
		values = append(values[:mostListed], "…")
	}
	return label + "=" + strings.Join(values, ",")
}
