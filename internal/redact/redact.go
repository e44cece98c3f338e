// Package redact decides which values may be shown, and scrubs text.
//
// The tools' own sensitivity marks miss many secrets, so the default shows a
// value only where it is known to be harmless. In every mode it hides what is
// marked, a copy of anything marked, and what is secret by its name, its
// resource or its shape. When either side of a change must be hidden, both are.
//
// The package does no I/O and reads no clock.
package redact

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
)

// Mode is the `values` setting.
type Mode string

// The modes.
const (
	None Mode = "none"
	Safe Mode = "safe"
	All  Mode = "all"
)

// Modes lists every mode, from the one that shows least.
var Modes = []Mode{None, Safe, All}

// Limits on what one change shows, in characters.
const (
	maxValue = 300
	maxDiff  = 6000
	maxError = 3000
)

// Redactor turns raw differences and text into what may leave the scanner.
type Redactor struct {
	Mode Mode
	// SafeAttributes are path patterns that the repository vouches for.
	SafeAttributes []string
	Secrets        Secrets
}

// Change describes a difference, with its values where they may be shown.
// holdsSecrets says that the resource exists to store secrets.
func (r *Redactor) Change(leaf diff.Leaf, holdsSecrets bool) drift.Change {
	change := drift.Change{
		Path: r.Path(leaf.Path), Kind: leaf.Kind, Sensitive: leaf.Sensitive,
		Cause: leaf.Cause, ForcesReplacement: leaf.ForcesReplacement,
	}
	if r.Mode == None || leaf.Sensitive || leaf.Kind == drift.Reordered || leaf.Kind == drift.Reformatted {
		return change
	}
	if holdsSecrets && leaf.Path.Has("data", "stringData", "string_data", "binary_data") {
		return change
	}
	mode := r.Mode
	if holdsSecrets {
		mode = Safe
	}
	if !r.shows(mode, leaf, leaf.Before) || !r.shows(mode, leaf, leaf.After) {
		return change
	}

	before, after := display(leaf.Before), display(leaf.After)
	if leaf.Kind != drift.Computed && strings.Contains(before+after, "\n") {
		change.Diff = unified(before, after)
	} else {
		change.Before, change.After = drift.Clip(before, maxValue), drift.Clip(after, maxValue)
	}
	return change
}

// shows reports whether one side of a leaf may be shown.
func (r *Redactor) shows(mode Mode, leaf diff.Leaf, value any) bool {
	shown := true
	diff.Walk(value, func(inner diff.Path, scalar any) {
		path := slices.Concat(leaf.Path, inner)
		// The keys inside a whole collection are shown with it, and nothing vouches for them.
		shown = shown && (mode == All || len(inner) == 0) && r.Path(inner) == inner.String() && r.showsScalar(mode, path, scalar, leaf.Within)
	})
	return shown
}

func (r *Redactor) showsScalar(mode Mode, path diff.Path, scalar any, within [2]map[string]any) bool {
	text := diff.Text(scalar)
	if _, isFlag := scalar.(bool); isFlag || text == "" {
		return true
	}
	switch {
	case r.Secrets.In(text), secretPlace(path, within):
		return false
	case isHarmless(path, text), isHarmless(namedBeside(path, within), text):
		return true
	case mode != All && !r.vouchedFor(path):
		return false
	}
	return !looksSecret(text) && !r.documentHoldsSecret(text)
}

func (r *Redactor) vouchedFor(path diff.Path) bool {
	return slices.ContainsFunc(r.SafeAttributes, func(pattern string) bool {
		return path.CoveredBy(pattern) || drift.Match(pattern, path.Name())
	})
}

// secretPlace reports whether the value's own name, a name above it, or the name beside it says that it is secret.
func secretPlace(path diff.Path, within [2]map[string]any) bool {
	if slices.ContainsFunc(path.Names(), SecretName) || path.Name() == "key" && !path.Has("taint", "taints", "toleration", "tolerations") {
		return true
	}
	if name := path.Name(); name != "value" && name != "values" {
		return false
	}
	return slices.ContainsFunc(within[:], func(pair map[string]any) bool {
		return SecretName(diff.Text(pair["name"])) || SecretName(diff.Text(pair["key"]))
	})
}

// namedBeside returns the name that a {name, value} pair gives its value, as in Helm's `set`.
func namedBeside(path diff.Path, within [2]map[string]any) diff.Path {
	if path.Name() != "value" {
		return nil
	}
	return diff.Path{diff.Key(cmp.Or(diff.Text(within[1]["name"]), diff.Text(within[0]["name"])))}
}

// documentHoldsSecret looks inside a JSON or YAML text that is about to be shown whole.
func (r *Redactor) documentHoldsSecret(text string) bool {
	document, ok := diff.Document(text)
	return ok && slices.ContainsFunc(diff.Compare(diff.Input{After: document}), func(leaf diff.Leaf) bool {
		return diff.Get(document, "kind") == "Secret" || !r.showsScalar(All, leaf.Path, leaf.After, leaf.Within)
	})
}

func display(value any) string {
	switch value.(type) {
	case map[string]any, []any:
		if diff.IsEmpty(value) {
			return ""
		}
		text, _ := json.Marshal(value) // it came from JSON
		return string(text)
	}
	return diff.Text(value)
}

func unified(before, after string) string {
	text := udiff.Unified("before", "after", before, after)
	if _, hunks, found := strings.Cut(text, "\n@@"); found {
		text = "@@" + hunks
	}
	if len(text) > maxDiff {
		text = text[:strings.LastIndexByte(text[:maxDiff], '\n')+1] + "… (cut)\n"
	}
	return text
}

// Path writes a path, less any key that is a copy of a secret.
func (r *Redactor) Path(path diff.Path) string {
	masked := slices.Clone(path)
	for i := 1; i < len(masked); i++ { // the first key belongs to the tool's schema
		masked[i].Key = r.Name(masked[i].Key)
	}
	return drift.Clip(masked.String(), maxValue)
}

// Name masks secrets in text that has to be shown to identify something, such as a key or a title.
func (r *Redactor) Name(name string) string {
	name = r.Secrets.mask(name, minInName)
	if len(name) < 16 && !strings.Contains(name, "@") { // too short for any credential
		return name
	}
	return urlUser.ReplaceAllLiteralString(credential.ReplaceAllLiteralString(name, Hidden), "://"+Hidden+"@")
}

var terminalEscape = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// Text scrubs what a tool printed, such as an error, and bounds its length.
func (r *Redactor) Text(text string) string {
	text = terminalEscape.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "")
	// Clipping comes last, or it could cut a secret into halves that nothing recognizes.
	return drift.Clip(strings.TrimSpace(maskShapes(r.Secrets.Mask(text))), maxError)
}

// IsMasked reports whether part of the text was hidden.
func IsMasked(text string) bool { return strings.Contains(text, Hidden) }
