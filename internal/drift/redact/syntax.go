package redact

import (
	"regexp"
	"strings"

	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file finds a secret setting in the syntaxes that do not write it as name=value or name: value.

var syntaxParts = strings.NewReplacer(
	"NAME", `(?P<name>[\w.:-]*(?:pass|pw|secret|token|cred|key|psk)[\w.-]*)`,
	"QUOTED", `(?:"[^"\n]+"|'[^'\n]+')`,
	"TEXT", `\s*(?P<value><!\[CDATA\[(?s:.*?)\]\]>|[^<\s][^<]*?)\s*(?:</|\z)`,
)

func syntax(pattern string) func() *regexp.Regexp {
	return lazy.Regexp(`(?im)` + syntaxParts.Replace(pattern))
}

// settingSyntaxes each have a group called value, and one called name unless their own words say enough.
var settingSyntaxes = []func() *regexp.Regexp{
	// XML: an element, an element with a name, two attributes in either order, and two elements.
	syntax(`<NAME(?:\s[^<>]*[^<>/])?>TEXT`),
	syntax(`\b(?:name|key)=["']NAME["'](?:[^<>]*[^<>/])?>(?:\s*<value>)?TEXT`),
	syntax(`\b(?:name|key)=["']NAME["'][^<>]*\svalue=(?P<value>QUOTED)`),
	syntax(`\bvalue=(?P<value>QUOTED)[^<>]*\s(?:name|key)=["']NAME["']`),
	syntax(`>NAME</(?:[\w-]*name|key)>\s*<(?:[\w-]*value|string)>TEXT`),
	// An assignment with a subscript, a spaced colon or an unusual name.
	syntax(`NAME["']?\]?[ \t]*(?::=|=>|=)[ \t]*(?P<value>QUOTED|[^\s,;&"'=>][^\s,;&"']*)`),
	syntax(`["']NAME["'][ \t]*:\s*(?P<value>QUOTED)`),
	// Calls and tuples: define('NAME', 'x'), setName("x") and Erlang's {name, "x"}.
	syntax(`(?:define|set\w*|put\w*)\(\s*["']NAME["']\s*,\s*(?P<value>QUOTED)`),
	syntax(`\b(?:set|with)NAME\(\s*(?P<value>QUOTED)`),
	syntax(`\{\s*NAME\s*,\s*(?:<<)?(?P<value>QUOTED)`),
	// Directives: Apache, Docker, nginx, OpenLDAP and .netrc.
	syntax(`^[ \t]*(?:setenv|env|set|define|\w+_param)[ \t]+\$?NAME[ \t]+(?P<value>QUOTED|[^\s;]+)`),
	syntax(`^[ \t]*(?:bind|root)pw[ \t]+(?P<value>\S+)`),
	syntax(`\b(?:machine|login)[ \t]+\S+[ \t]+password[ \t]+(?P<value>\S+)(?:[ \t\r]*$|[ \t]+(?:login|account)\b)`),
	// SQL, a YAML pair, and curl.
	syntax(`\b(?:identified(?: with \w+)? by|(?:with|login|encrypted) password|(?:user|role) \S+ password)\s+(?P<value>QUOTED)`),
	syntax(`\bname:[ \t]*["']?NAME["']?,?\s+value:[ \t]*(?P<value>QUOTED|\S+)`),
	syntax(`\bcurl\b[^\n]*\s(?:-u|--user)[ =]?["']?[^\s:]+:(?P<value>[^\s"']+)`),
}

// syntaxHints spare most texts the search.
var syntaxHints = strings.Fields("pass pw secret token cred key psk identified curl")

func maskSettings(text string) string {
	if !containsAny(strings.ToLower(text), syntaxHints) {
		return text
	}
	for _, pattern := range settingSyntaxes {
		text = maskSetting(pattern(), text)
	}
	return text
}

func maskSetting(pattern *regexp.Regexp, text string) string {
	var out strings.Builder
	copied := 0
	name, value := 2*pattern.SubexpIndex("name"), 2*pattern.SubexpIndex("value")
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if name > 0 && !holdsSecretItself(text[match[name]:match[name+1]]) {
			continue
		}
		if saysNothing(strings.Trim(text[match[value]:match[value+1]], `"'`)) {
			continue
		}
		out.WriteString(text[copied:match[value]] + Hidden)
		copied = match[value+1]
	}
	return out.String() + text[copied:]
}

func holdsSecretItself(name string) bool {
	name = ident.Snake(name)
	return secretItself(name) && !aboutSecret(name)
}
