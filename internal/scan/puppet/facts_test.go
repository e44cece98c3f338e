package puppet

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift/diff"
)

func TestFactsAreReadAsPeopleSaveThem(t *testing.T) {
	const os, trusted = `{"family": "Debian"}`, `{"certname": "a.example.test", "extensions": {"pp_role": "web"}}`
	const values = `{"os": ` + os + `, "big": 9007199254740993, "virtual": true, "trusted": ` + trusted + `}`
	const rows = `[{"name": "os", "value": ` + os + `}, {"name": "big", "value": 9007199254740993}, {"name": "virtual", "value": true}, {"name": "trusted", "value": ` + trusted + `}]`
	const yaml = "os: &os\n    family: :Debian\n  big: 9007199254740993\n  virtual: yes\n  again: {<<: *os}\n  trusted: " + trusted
	for shape, text := range map[string]string{
		"Facter":           values,
		"after warnings":   "Warning: Facter: {oops}\n" + values,
		"Puppet":           `{"name": "A.example.test", "values": ` + values + `}`,
		"a server's cache": "--- !ruby/object:Puppet::Node::Facts\nname: a.example.test\ntimestamp: 2026-01-01 00:00:00.0 +00:00\nvalues:\n  " + yaml,
		"plain YAML":       "Notice: loading\n  " + strings.ReplaceAll(yaml, "\n", "\r\n"),
		"a fact set":       `[{"certname": "a.example.test", "facts": {"data": ` + rows + `}}]`,
		"PuppetDB's rows":  rows,
		"an inventory row": `{"certname": "a.example.test", "facts": ` + values + `}`,
	} {
		node, err := parseFacts([]byte(text), "facts")
		got := fmt.Sprintln(node.Name, node.Extensions["pp_role"], node.Facts["osfamily"], diff.Text(node.Facts["big"]), node.Facts["virtual"] == true, node.Facts["trusted"], err)
		if want := "a.example.test web Debian 9007199254740993 true <nil> <nil>\n"; got != want {
			t.Errorf("%s: got %q, want %q", shape, got, want)
		}
	}
}

func TestWhatIsNotOneNodesFactsIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	for text, want := range map[string]string{
		"":                                       "it is empty",
		`{"name": "a", "values": {}}`:            "none of the facts",
		"kernel => Linux\n":                      "facter --json",
		`{"kernel": "Linux"`:                     "cut short",
		`{"kernel": "a"} {"kernel": "b"}`:        "several documents",
		"kernel: a\n---\nkernel: b\n":            "a second YAML document",
		`[{"certname": "a"}, {"certname": "b"}]`: "several nodes",
		"a: &a [*a]":                             "nested too deeply",
		bomb:                                     "expands too far",
	} {
		if _, err := parseFacts([]byte(text), "a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestOnlyAnAgentBeforePuppet8GetsLegacyFacts(t *testing.T) {
	for version, want := range map[string]any{"7.23.0": "Debian", "8.4.0": nil} {
		node, err := parseFacts([]byte(`{"os": {"family": "Debian"}, "networking": {"fqdn": "a.example.test"}, "puppetversion": "`+version+`"}`), "a")
		if err != nil || node.Facts["osfamily"] != want || node.Name != "a.example.test" {
			t.Errorf("Puppet %s: %v, %v", version, node, err)
		}
	}
}
