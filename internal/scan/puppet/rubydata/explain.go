package rubydata

import (
	"regexp"
	"strings"

	"driftbot/internal/drift/redact"
)

var (
	// Puppet quotes the value that has the wrong type, and Ruby the whole object that lacks a method. Either can be a secret.
	quotedValue = regexp.MustCompile(`(?s)(\bgot |\bThe value |\bThe string |\bfor (?:Integer|Float)\(\): |unexpected token at )(?:'.*'|".*")`)
	rubyObject  = regexp.MustCompile(`(undefined (?:local variable or )?method \S+ for )[^\n]*?( \(file: |\n|$)`)
	triedNames  = regexp.MustCompile(`(Could not find node statement with name 'default' or )'[^']*'`)
	backtrace   = regexp.MustCompile(`(?m)^\s*(from )?/\S+:\d+:in .*\n?`)
)

var unknownType = regexp.MustCompile(`(?:Unknown resource type|Resource type not found): '?(\w+)`)

// coreModules has the module of each type that was part of Puppet before version 6.
var coreModules = map[string]string{
	"augeas": "augeas", "cron": "cron", "host": "host", "mailalias": "mailalias", "mount": "mount", "selboolean": "selinux", "selmodule": "selinux",
	"ssh_authorized_key": "sshkeys", "sshkey": "sshkeys", "yumrepo": "yumrepo", "zfs": "zfs", "zpool": "zfs",
}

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
	if match := unknownType.FindStringSubmatch(message); match != nil && coreModules[strings.ToLower(match[1])] != "" {
		message += "\nThat type is in the module puppetlabs-" + coreModules[strings.ToLower(match[1])] + "_core, which Puppet's own packages bundle. Install it, or add it to the Puppetfile."
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(first + "\n" + backtrace.ReplaceAllString(rest, ""))
}
