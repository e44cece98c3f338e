package catalog_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/scan/puppet/catalog"
)

func TestEveryPairHasItsExactDifferences(t *testing.T) {
	var expected struct {
		Pairs map[string]struct {
			Added, Removed []string
			Modified       map[string][]string
		}
	}
	must(t, json.Unmarshal([]byte(testdata(t, "expected.json")), &expected))
	equal(t, "pairs", len(expected.Pairs), 6)
	for name, want := range expected.Pairs {
		exact := catalog.CompareExactly(parse(t, testdata(t, name+".before.json")), parse(t, testdata(t, name+".after.json")))
		equal(t, name+": added", slices.Sorted(slices.Values(exact.Added)), want.Added)
		equal(t, name+": removed", slices.Sorted(slices.Values(exact.Removed)), want.Removed)
		equal(t, name+": modified", exact.Modified, want.Modified)
	}
}

func TestNoiseIsNoDifference(t *testing.T) {
	for _, c := range [][2]string{
		{`Firewall[a] "dport": 443, "proto": ["tcp"], "log": true`, `Firewall[a] "dport": ["443"], "proto": "tcp", "log": "true"`},
		{`Thing[a] "ports": {"https": 443}`, `Thing[a] "ports": {"https": "443"}`},
		{`File[/a] "mode": "644", "require": []`, `File[/a] "mode": "0644", "tag": "x", "alias": "y", "owner": null`},
		{`File[conf] "path": "/a/" | Service[s] "subscribe": "File[conf]"`, `File[/a] | Service[s] "subscribe": "File[/a]"`},
		{`Package[web] "name": "nginx", "ensure": "present"`, `Package[nginx] "ensure": "installed"`},
		{`Exec[old] "command": "/bin/x"`, `Exec[new] "command": "/bin/x"`},
		{`User[a] "groups": ["x", "y"]`, `User[a] "groups": ["y", "x"]`},
		{`File[/a] "content": "hi"`, `File[/a] "content": {"__ptype": "Binary", "__pvalue": "aGk="}`},
		{`File[/a] "content": "hi"`, `File[/a] "content": {"__ptype": "Sensitive", "__pvalue": "hi"}`},
		{`Node[__node_regexp__a]`, `Node[__node_regexp__ab]`},
	} {
		equal(t, c[0], outline(compare(t, c[0], c[1])), nil)
	}
}

func TestContentThatDiffersInAnyByteIsDifferent(t *testing.T) {
	file := func(content string) string { return `File[/etc/motd] "content": "` + content + `"` }
	contents := []string{"caf\xe9", "caf\xe8", "café", "caf\ufffd", `caf\\xe9`}
	for _, before := range contents {
		for _, after := range contents {
			differs := len(compare(t, file(before), file(after)).Differences) > 0
			equal(t, fmt.Sprintf("whether %q and %q differ", before, after), differs, before != after)
		}
	}
}

func TestOnlyChangesOnTheHostRestart(t *testing.T) {
	const tell, running = `"notify": "Service[s]"`, ` | Service[s] "ensure": "running"`
	const folder = ` | File[/d] "ensure": "directory", "recurse": true, "purge": true, ` + tell
	const concat = ` | Concat_file[c] "path": "/c", "tag": "t" | Service[s] "subscribe": "File[/c]"`
	for _, c := range []struct {
		name, before, after, rest string
		restarts                  bool
	}{
		{"a mode", `File[/a] "mode": "0600"`, `File[/a] "mode": "0400", ` + tell, running, true},
		{"a backup setting", `File[/a]`, `File[/a] "backup": false, ` + tell, running, false},
		{"an owner that is let go", `File[/a] "owner": "x"`, `File[/a] ` + tell, running, false},
		{"content that is not replaced", `File[/a] "content": "1"`, `File[/a] "content": "2", "replace": false, ` + tell, running, false},
		{"a noop resource", `File[/a] "content": "1"`, `File[/a] "content": "2", "noop": true, ` + tell, running, false},
		{"a stopped service", `File[/a]`, `File[/a] "content": "2", ` + tell, ` | Service[s] "ensure": "stopped"`, false},
		{"an unpinned package", `Package[p] "ensure": "1.2"`, `Package[p] "ensure": "installed", ` + tell, running, false},
		{"a guarded command's text", `Exec[e] "creates": "/x"`, `Exec[e] "command": "b", "creates": "/x", ` + tell, running, false},
		{"a new guard", `Exec[e] "creates": "/x"`, `Exec[e] "creates": "/y", ` + tell, running, true},
		{"a file that is purged", `File[/d/e/a] "content": "1"`, ``, folder + running, true},
		{"a file under its own folder", `File[/d/e/a] "content": "1"`, ``, ` | File[/d/e] "ensure": "directory"` + folder + running, false},
		{"a removed fragment", `Concat_fragment[f] "target": "other", "tag": "t"`, ``, concat, true},
		{"a cycle", `File[/a]`, `File[/a] "content": "2", ` + tell, running + `, "notify": "Exec[e]" | Exec[e] ` + tell, true},
	} {
		equal(t, c.name, len(refreshed(compare(t, c.before+c.rest, c.after+c.rest), drift.Restart)) == 1, c.restarts)
	}
}

// The figures are those of Wikimedia's puppet-compiler, whose full diff counts a one-sided resource with parameters twice.
func TestTheFiguresAreSharesOfTheOlderCatalog(t *testing.T) {
	before := catalogOf(t, `File[/same] | File[/edited] "mode": "644" | File[/gone] "mode": "0644" | Package[a] | Package[b]`)
	after := catalogOf(t, `File[/same] | File[/edited] "mode": "0644" | Class[New] | Package[a] | Package[b]`)
	figures := catalog.CompareExactly(before, after).Figures
	want := drift.Catalog{Total: 6, Added: 1, Removed: 1, Modified: 1, ModifiedFull: 2, Percent: 50, PercentFull: 66.67}
	equal(t, "one node", figures, want)
	equal(t, "with a clean node", catalog.Sum(figures, drift.Catalog{Total: 24}).Percent, 10)
}

func TestWhatApplyingDoesToAResource(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          drift.Action
		acts          bool
	}{
		{``, `Package[a]`, drift.Create, true},
		{`Package[a] "ensure": "absent"`, `Package[a] "ensure": "1.0"`, drift.Create, true},
		{`Package[a] "ensure": "1.0"`, `Package[a] "ensure": "2.0"`, drift.Update, true},
		{`Package[a] "ensure": "1.0"`, `Package[a] "ensure": "purged"`, drift.Delete, true},
		{``, `Package[a] "ensure": "absent"`, drift.Delete, true},
		{`Package[a]`, ``, drift.Forget, false},
		{`User[a] | Resources[user] "purge": true`, `Resources[user] "purge": true`, drift.Forget, true},
		{``, `Exec[a] "refreshonly": true`, drift.Create, false},
		{`Class[App] "port": 1`, `Class[App] "port": 2`, drift.Update, false},
	} {
		var got []string
		for _, d := range compare(t, c.before, c.after).Differences {
			got = append(got, fmt.Sprint(d.Action, " ", d.Acts))
		}
		equal(t, c.before+" to "+c.after, got, []string{fmt.Sprint(c.want, " ", c.acts)})
	}
}

func TestAServedFileIsComparedByItsContent(t *testing.T) {
	const address = "puppet:///modules/app/a.conf"
	served := func(files map[string]any) *catalog.Catalog {
		c := catalogOf(t, `File[/a] "source": "`+address+`"`)
		c.Serve(files)
		return c
	}
	old := map[string]any{address: "old"}
	equal(t, "the same", outline(catalog.Compare(served(old), served(old))), nil)
	equal(t, "edited", outline(catalog.Compare(served(old), served(map[string]any{address: "new"}))), []string{"update File[/a]"})
	equal(t, "not known", catalog.Compare(served(nil), served(old)).Unserved, []string{address})
}
