package drift

import (
	"regexp"
	"slices"
	"strings"
)

var pathStep = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]|[^.\[]+`)

// ShortPath is the end of the path, without list indexes: enough to recognize the attribute in a row.
func (c Change) ShortPath() string {
	steps := slices.DeleteFunc(pathStep.FindAllString(c.Path, -1), func(step string) bool {
		return strings.Trim(step, "0123456789") == ""
	})
	if len(steps) == 0 {
		return c.Path
	}
	steps = steps[max(0, len(steps)-2):]
	if len(steps) == 2 && steps[0] == "spec" && !strings.HasPrefix(steps[1], "[") {
		return steps[1]
	}
	return strings.ReplaceAll(strings.Join(steps, "."), ".[", "[")
}

// Attribute is the first step of the path. tags_all counts as tags, which it repeats.
func (c Change) Attribute() string {
	first := c.Path
	if end := strings.IndexAny(first, ".["); end >= 0 {
		first = first[:end]
	}
	return strings.TrimSuffix(first, "_all")
}
