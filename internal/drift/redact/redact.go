// Package redact decides which values may be shown, and scrubs text.
//
// The tools' own sensitivity marks miss many secrets, so the default shows a
// value, or a part of one, only where it is known to be harmless.
// In every mode it hides what is marked,
// a copy of anything marked, and what is secret by its name, its
// resource or its shape. When either side of a change is secret, both are hidden.
//
// The package does no I/O and reads no clock.
package redact

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/glob"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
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

	harmless, inPayload, identifying harmlessNames
	traits                           map[string]traits
}

// InPayload reports whether the path, in a resource that stores a secret, leads to where it keeps it.
func InPayload(path diff.Path) bool {
	return path.Has("data", "stringData", "string_data", "binary_data", "data_json", "value", "secret_string", "secret_data", "plaintext_value", "content")
}

// Change describes a difference, with its values where the mode or the kind of attribute shows them. Deciding can add to it.
// holdsSecrets says that the resource exists to store secrets.
func (r *Redactor) Change(leaf diff.Leaf, holdsSecrets bool) drift.Change {
	change := drift.Change{
		Path: r.Path(leaf.Path), Kind: leaf.Kind, Sensitive: leaf.Sensitive,
		Cause: leaf.Cause, ForcesReplacement: leaf.ForcesReplacement,
	}
	if r.Mode == None || leaf.Sensitive || leaf.Kind == drift.Reordered || leaf.Kind == drift.Reformatted {
		return change
	}
	if holdsSecrets && InPayload(leaf.Path) {
		return change
	}
	mode := r.Mode
	if holdsSecrets {
		mode = Safe
	}
	if !r.shows(mode, leaf, leaf.Before) || !r.shows(mode, leaf, leaf.After) {
		return change
	}

	before, after := diff.Plain(leaf.Before), diff.Plain(leaf.After)
	switch {
	case OnlyLineEndingsDiffer(leaf): // a diff would have equal lines
	// A hunk's heading can quote a line that is on neither side, and so has not been judged.
	case leaf.Hunks() != "" && len(leaf.Hunks()) <= maxDiff && !strings.Contains(leaf.Hunks(), " @@ "):
		change.Diff = leaf.Hunks()
	case leaf.Kind != drift.Computed && strings.Contains(before+after, "\n"):
		change.Diff = unified(before, after)
	default:
		change.Before, change.After = prose.Clip(before, maxValue), prose.Clip(after, maxValue)
	}
	return change
}

// shows reports whether one side of a leaf may be shown.
func (r *Redactor) shows(mode Mode, leaf diff.Leaf, value any) bool {
	text := diff.Plain(value)
	if _, isBool := value.(bool); isBool || text == "" {
		return true
	}
	switch {
	case r.isHarmless(leaf, text) && !secretPlace(leaf, text), r.identifies(leaf, value, text):
		return !r.Secrets.In(text)
	case mode != All && !r.vouchedFor(leaf.Path):
		return false
	}
	return !secretPlace(leaf, text) && !r.holdsSecret(text)
}

// holdsSecret looks at a text that is about to be shown whole, and at what it encodes.
func (r *Redactor) holdsSecret(text string) bool {
	return r.Secrets.In(text) || looksSecret(text) || r.documentHoldsSecret(text) || slices.ContainsFunc(base64Inside(text), r.holdsSecret)
}

func (r *Redactor) vouchedFor(path diff.Path) bool {
	return slices.ContainsFunc(r.SafeAttributes, func(pattern string) bool {
		return path.CoveredBy(pattern) || glob.Match(pattern, path.Name())
	})
}

// secretPlace reports whether the value's own name, a name above it, or the name beside it says that it is secret.
func secretPlace(leaf diff.Leaf, text string) bool {
	path, name := leaf.Path, leaf.Path.Name()
	if slices.ContainsFunc(path.Names(), SecretName) || name == "key" && !path.Has("taint", "taints", "toleration", "tolerations") {
		return true
	}
	return slices.ContainsFunc(leaf.Within[:], func(block map[string]any) bool {
		if name = strings.ToLower(name); strings.HasSuffix(name, "value") || name == "values" {
			return slices.ContainsFunc(nameKeys, func(key string) bool { return SecretName(diff.Text(block[key])) })
		}
		return followsSecretFlag(block[path.Name()], text)
	})
}

// nameKeys are what a {name, value} pair calls its name.
var nameKeys = []string{"name", "key", "Name", "Key", "ParameterKey", "header_name", "parameter_name", "parameter_key", "setting_id"}

// followsSecretFlag finds the last of ["--password", VALUE].
func followsSecretFlag(arguments any, text string) bool {
	const mostArguments = 200 // a longer list is no command line, and searching it for each element costs its square
	list, _ := arguments.([]any)
	for i := 1; i < min(len(list), mostArguments); i++ {
		if flag := diff.Text(list[i-1]); diff.Text(list[i]) == text && strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && SecretName(flag) {
			return true
		}
	}
	return false
}

func (r *Redactor) documentHoldsSecret(text string) bool {
	document, ok := diff.Document(text)
	if !ok {
		return secretManifest(text) // one of several documents in a file
	}
	return slices.ContainsFunc(diff.Compare(diff.Input{After: document}), func(leaf diff.Leaf) bool {
		return leaf.Path.Name() == "kind" && leaf.After == "Secret" || !r.shows(All, leaf, leaf.After)
	})
}

var secretManifest = lazy.Match(`(?m)^\s*"?kind"?:\s*["']?Secret\b`)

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
	return prose.Clip(masked.String(), maxValue)
}

// Name masks secrets in text that has to be shown to identify something, such as a key or a title.
func (r *Redactor) Name(name string) string {
	name = r.Secrets.mask(name, true)
	if !strings.Contains(name, "@") && (len(name) < 16 || ident.IsSnake(name)) { // no credential is so short, or so plain
		return name
	}
	return maskURLUsers(credential().ReplaceAllLiteralString(name, Hidden))
}

var terminalEscape = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]`)

// Text scrubs what a tool printed, such as an error, and bounds its length.
func (r *Redactor) Text(text string) string {
	text = terminalEscape().ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "")
	text = r.Secrets.Mask(r.Secrets.WithoutFolders(text))
	if r.Secrets.suspects != nil {
		text = r.Secrets.suspects.Mask(text)
	}
	// Clipping comes last, or it could cut a secret into halves that nothing recognizes.
	return prose.Clip(strings.TrimSpace(maskQuoted(maskShapes(maskQueries(text)))), maxError)
}

// IsMasked reports whether part of the text was hidden.
func IsMasked(text string) bool { return strings.Contains(text, Hidden) }

// OnlyLineEndingsDiffer reports whether one text is the other as Windows saves it.
func OnlyLineEndingsDiffer(leaf diff.Leaf) bool {
	before, after := diff.Text(leaf.Before), diff.Text(leaf.After)
	return before != after && strings.ReplaceAll(before, "\r\n", "\n") == strings.ReplaceAll(after, "\r\n", "\n")
}
