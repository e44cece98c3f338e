// Package glob matches the patterns by which people name addresses and attributes.
//
// Only * and ? are special, and matching takes no more than the product of the two lengths.
package glob

import "strings"

// Match reports whether text fits a pattern in which * stands for any run of
// characters and ? for one. Brackets, dots and slashes are ordinary
// characters, because addresses are full of them.
func Match(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return pattern == text
	}
	p, t := []rune(pattern), []rune(text)
	at, star, resume := 0, -1, 0
	for i := 0; i < len(t); {
		switch {
		case at < len(p) && p[at] == '*':
			star, resume = at, i
			at++
		case at < len(p) && (p[at] == '?' || p[at] == t[i]):
			at++
			i++
		case star >= 0:
			resume++
			at, i = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(p[at:]), "*") == ""
}

// MatchAddress reports whether a pattern names the address, its declaration or,
// when it has no wildcard, a module around it. "*.web" must not reach into module.web.
func MatchAddress(pattern, address string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return Covers(pattern, address)
	}
	index := strings.LastIndexByte(address, '[')
	return Match(pattern, address) || index > 0 && strings.HasSuffix(address, "]") && Match(pattern, address[:index])
}

// Covers reports whether a pattern names the address or path, or something that
// contains it: aws_instance.web covers aws_instance.web[0], and tags covers tags.Name.
func Covers(pattern, address string) bool {
	if Match(pattern, address) {
		return true
	}
	for i, r := range address {
		if (r == '.' || r == '[') && i > 0 && Match(pattern, address[:i]) {
			return true
		}
	}
	return false
}

// LongestLiteral returns the longest part of a pattern that has no wildcard. Whatever the pattern matches or covers holds it.
func LongestLiteral(pattern string) string {
	longest := ""
	for part := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '*' || r == '?' }) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}
