package hazard

import (
	"regexp"
	"strings"
	"sync"
)

// A Class is a set of resource types that fail in the same way.
type Class struct {
	pattern func() *regexp.Regexp
	known   sync.Map // type → bool, since a plan repeats a few types many times
}

// ClassOf returns the types that match one of the regular expressions whole. It is for a package's variables.
func ClassOf(patterns ...string) *Class {
	return &Class{pattern: sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(` + strings.Join(patterns, "|") + `)$`)
	})}
}

// Has reports whether the type is in the class.
func (c *Class) Has(resourceType string) bool {
	if answer, ok := c.known.Load(resourceType); ok {
		return answer == true
	}
	answer := c.pattern().MatchString(resourceType)
	c.known.Store(resourceType, answer)
	return answer
}
