package rules

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// A Setting is an attribute of some types of resource.
type Setting struct {
	// Types is a pattern with *.
	Types string
	// Path holds the last names of the attribute's path. After "=" comes the name that stands beside it, as in a list of parameters.
	Path string
	// inverted means that it turns its thing off, as disable_logging does.
	inverted bool
}

// settings are attributes that mean the same thing, by their last name.
type settings map[string][]Setting

// Settings lists every attribute that a rule names this way, so that a test can hold them against the providers' schemas.
var Settings []Setting

// settingsOf reads lines of a type and its attributes. "!" marks an inverted one.
func settingsOf(lines ...string) settings {
	table := settings{}
	for _, line := range lines {
		words := strings.Fields(line)
		for _, word := range words[1:] {
			attribute, inverted := strings.CutPrefix(word, "!")
			setting := Setting{Types: words[0], Path: attribute, inverted: inverted}
			names, _, _ := strings.Cut(attribute, "=")
			last := names[strings.LastIndex(names, ".")+1:]
			table[last] = append(table[last], setting)
			Settings = append(Settings, setting)
		}
	}
	return table
}

func (table settings) find(s *Resource, leaf diff.Leaf) (Setting, bool) {
	for _, setting := range table[leaf.Path.Name()] {
		if isOfType, _ := path.Match(setting.Types, s.Type); isOfType && setting.isAt(leaf) {
			return setting, true
		}
	}
	return Setting{}, false
}

func (table settings) has(s *Resource, leaf diff.Leaf) bool {
	_, found := table.find(s, leaf)
	return found
}

// userKeyed attributes hold keys of the user's choice, which mean nothing even if they spell a setting.
var userKeyed = diff.Under("tags", "labels", "annotations", "variables", "environment_variables", "app_settings", "data", "triggers")

func (setting Setting) isAt(leaf diff.Leaf) bool {
	if !substantial(leaf) || userKeyed(leaf) {
		return false
	}
	names, beside, isParameter := strings.Cut(setting.Path, "=")
	isNamed := func(block map[string]any) bool { return strings.EqualFold(diff.Text(block["name"]), beside) }
	if isParameter && !slices.ContainsFunc(leaf.Within[:], isNamed) {
		return false
	}
	whole := "." + strings.Join(leaf.Path.Names(), ".")
	if strings.HasPrefix(names, ".") { // only at the top
		return whole == names
	}
	return strings.HasSuffix(whole, "."+names)
}

// turnedOff picks out one of the settings going from on to off.
func (table settings) turnedOff(s *Resource, leaf diff.Leaf) bool {
	setting, found := table.find(s, leaf)
	if !found || leaf.Kind == drift.Computed || isOn(leaf.Before) == isOn(leaf.After) || isOn(leaf.After) != setting.inverted {
		return false
	}
	// A block of a set that changes much is one that goes and one that comes.
	return !s.Changes(func(other diff.Leaf) bool {
		same, _ := table.find(s, other)
		return same == setting && leaf.Kind != drift.Modified && diff.Text(other.After) == diff.Text(leaf.Before) && diff.Text(other.Before) == diff.Text(leaf.After)
	})
}

func (table settings) turnedOn(s *Resource, leaf diff.Leaf) bool {
	return table.has(s, leaf) && isOn(leaf.Before) != isOn(leaf.After) && !table.turnedOff(s, leaf) && leaf.Kind == drift.Modified
}

// isSetIn reports whether one of the settings has a value in the resource.
func (table settings) isSetIn(s *Resource, resource any) (isSet bool) {
	diff.Walk(resource, func(path diff.Path, scalar any) {
		isSet = isSet || isOn(scalar) && table.has(s, diff.Leaf{Path: path})
	})
	return isSet
}

// offWords are the providers' ways to say that something is off, or is not enforced.
var offWords = []string{
	"false", "0", "no", "off", "none", "disable", "disabled", "inactive", "suspended", "paused", "stopped", "terminated", "optional", "free", "detection", "detection_only",
	"mutable", "delete", "allow-all", "http", "http-only", "plaintext", "tls_plaintext", "allow_unencrypted_and_encrypted", "allowanonymous", "unspecified",
	"never", "zonal", "lrs", "not_signing",
}

func isOn(value any) bool {
	return !diff.IsEmpty(value) && !slices.Contains(offWords, strings.ToLower(diff.Text(value)))
}

// amounts reads both sides as numbers, with any unit that they share, as in "604800s" or "P7D". A missing one is 0.
func amounts(leaf diff.Leaf) (before, after float64, ok bool) {
	read := func(value any) (amount float64, unit string) {
		text := strings.TrimPrefix(diff.Text(value), "P")
		digits := strings.TrimRightFunc(text, func(r rune) bool { return r < '0' || r > '9' })
		amount, err := strconv.ParseFloat(digits, 64)
		if err != nil && text != "" {
			return -1, ""
		}
		return amount, text[len(digits):]
	}
	before, beforeUnit := read(leaf.Before)
	after, afterUnit := read(leaf.After)
	return before, after, leaf.Kind != drift.Computed && (beforeUnit == afterUnit || before <= 0 || after <= 0)
}

// lowered picks out one of the settings going from one amount to a smaller one.
func (table settings) lowered(s *Resource, leaf diff.Leaf) bool {
	if !table.has(s, leaf) || leaf.Kind != drift.Modified {
		return false
	}
	before, after, ok := amounts(leaf)
	return ok && 0 <= after && after < before
}
