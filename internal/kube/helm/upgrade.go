package helm

import (
	"encoding/json"
	"slices"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/prose"
)

// An Upgrade is how a release's code would upgrade it.
type Upgrade struct {
	// IsPlanned means that applying does. Otherwise only an edit to its chart calls for one.
	IsPlanned bool
	Values    *Values
	// Flags are Helm's own, such as --reuse-values.
	Flags []string
	// HasMarks means that any of the values may be a secret.
	HasMarks bool
	// Unknowable says why nothing can tell what it does, or is "".
	Unknowable prose.Text
}

// Input returns the values for a file, and the flags that go with it.
//
// Helm reads a file's numbers as floats, so a template would print a large one from --set as 1e+07. Such numbers are given
// by --set again. Anyone can read a command line, so a secret one goes into the file as text, which prints the same.
func (u Upgrade) Input() (values map[string]any, flags []string) {
	values = merge(nil, u.Values.merged)
	flags = slices.Clone(u.Flags)
	for _, setting := range u.Values.settings {
		path := setting.path()
		var final any = values
		for _, step := range path {
			final = diff.Child(final, step)
		}
		const printsPlainly = len("999999")
		number, isNumber := final.(json.Number)
		switch {
		case !isNumber:
		case !setting.IsSecret && !u.HasMarks:
			flags = append(flags, "--set="+setting.Name+"="+string(number))
		case len(number) > printsPlainly:
			values, _ = withValue(values, path, string(number)).(map[string]any)
		}
	}
	return values, flags
}
