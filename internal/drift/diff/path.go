package diff

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"driftbot/internal/text/glob"
)

// Step is one key or index on the way to a value.
type Step struct {
	Key     string
	IsIndex bool
}

// Key returns the step into a map.
func Key(name string) Step { return Step{Key: name} }

// Index returns the step into a list.
func Index(i int) Step { return Step{Key: strconv.Itoa(i), IsIndex: true} }

// Path leads from a resource to one of its values, and on into a document that a string holds.
type Path []Step

// With returns a longer path that shares no memory with p.
func (p Path) With(step Step) Path { return append(append(make(Path, 0, len(p)+1), p...), step) }

// String writes the path as spec.0.replicas or data["nginx.conf"].
func (p Path) String() string {
	var out strings.Builder
	for i, step := range p {
		if step.Key == "" || strings.ContainsFunc(step.Key, needsQuoting) {
			out.WriteString("[" + strconv.Quote(step.Key) + "]")
			continue
		}
		if i > 0 {
			out.WriteByte('.')
		}
		out.WriteString(step.Key)
	}
	return out.String()
}

func needsQuoting(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

// Names returns the keys without the indexes.
func (p Path) Names() []string {
	names := make([]string, 0, len(p))
	for _, step := range p {
		if !step.IsIndex {
			names = append(names, step.Key)
		}
	}
	return names
}

// Name returns the last key.
func (p Path) Name() string {
	for _, step := range slices.Backward(p) {
		if !step.IsIndex {
			return step.Key
		}
	}
	return ""
}

// Has reports whether any key on the path is one of the names.
func (p Path) Has(names ...string) bool {
	return slices.ContainsFunc(p, func(s Step) bool { return !s.IsIndex && slices.Contains(names, s.Key) })
}

// Under reports whether p is prefix or lies inside it.
func (p Path) Under(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Child returns what one step into the value holds, or nil.
func Child(value any, step Step) any {
	switch v := value.(type) {
	case map[string]any:
		return v[step.Key]
	case []any:
		if i, err := strconv.Atoi(step.Key); err == nil && i >= 0 && i < len(v) {
			return v[i]
		}
	}
	return nil
}

// Get follows keys and indexes into the value, and returns nil where they lead nowhere.
func Get(value any, keys ...string) any {
	for _, key := range keys {
		value = Child(value, Key(key))
	}
	return value
}

// CoveredBy reports whether a pattern from the configuration names this path or
// one above it. The pattern may leave out list indexes and may write keys after dots.
func (p Path) CoveredBy(pattern string) bool {
	return glob.Covers(pattern, p.String()) || glob.Covers(pattern, strings.Join(p.Names(), "."))
}
