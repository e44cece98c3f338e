// Package lazy compiles a regular expression when it is first needed. All of them together take longer than the rest of a start.
//
// What it returns is safe for concurrent use. A faulty expression panics at its first use.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns the function that gives the compiled expression.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Match returns the test for a text in which the expression finds something.
func Match(pattern string) func(string) bool {
	compiled := Regexp(pattern)
	return func(text string) bool { return compiled().MatchString(text) }
}
