package rubydata

import (
	"regexp"
	"strings"

	"driftbot/internal/redact"
)

var (
	// Puppet quotes the value that has the wrong type, and Ruby the whole object that lacks a method. Either can be a secret.
	quotedValue = regexp.MustCompile(`(?s)(\bgot |\bThe value |\bThe string |\bfor (?:Integer|Float)\(\): |unexpected token at )(?:'.*'|".*")`)
	rubyObject  = regexp.MustCompile(`(undefined (?:local variable or )?method \S+ for )[^\n]*?( \(file: |\n|$)`)
	triedNames  = regexp.MustCompile(`(Could not find node statement with name 'default' or )'[^']*'`)
	backtrace   = regexp.MustCompile(`(?m)^\s*(from )?/\S+:\d+:in .*\n?`)
)

// Explain rids one of Puppet's errors of the values that it quotes, of its
// backtrace, and of the node's name, so that nodes that fail alike read alike.
func Explain(message, node string) string {
	message = quotedValue.ReplaceAllString(message, "${1}"+redact.Hidden)
	message = rubyObject.ReplaceAllString(message, "${1}"+redact.Hidden+"${2}")
	message = triedNames.ReplaceAllString(message, "${1}the node's")
	if node != "" {
		message = strings.ReplaceAll(message, " on node "+node, "")
	}
	if strings.Contains(node, ".") { // a bare name could be any word
		message = strings.ReplaceAll(message, node, "NODE")
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(first + "\n" + backtrace.ReplaceAllString(rest, ""))
}
