// Package ident finds the words in a name, so that every way to spell it reads the same.
package ident

import (
	"strings"
	"unicode"
)

// Snake writes a name in camelCase, kebab-case or with dots as lower-case words joined by "_".
func Snake(name string) string {
	if IsSnake(name) {
		return name
	}
	var out strings.Builder
	previous := '_'
	for _, r := range name {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = '_'
		case unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)):
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return out.String()
}

// IsSnake reports whether the name has nothing but lower-case letters and "_".
func IsSnake(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLower(r) })
}

// Words returns the words of Snake one by one.
func Words(name string) []string {
	return strings.FieldsFunc(Snake(name), func(r rune) bool { return r == '_' })
}
