package puppet_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
)

func TestAChangeSinceTheBaselineNamesItsCommit(t *testing.T) {
	lab.Slow(t)
	t.Parallel()
	content := files{
		"hiera.yaml":       "{version: 5, hierarchy: [{name: Common, path: common.yaml}]}",
		"data/common.yaml": "owner: alice\n",
		"manifests/site.pp": "file { '/a':\n  mode => '0644',\n}\nfile { '/b':\n  mode => '0644',\n}\n" +
			"file { '/c':\n  owner => lookup('owner'),\n}\nfile { '/d':\n  mode => sprintf('0%d', 600),\n}\nuser { 'old': }\n",
	}
	r := newRepository(t, content)
	r.addNodes("a.test")
	r.configure("baseline: {ref: deployed}")
	r.deploy()
	edit := func(file, old, with string) string {
		content[file] = strings.Replace(content[file], old, with, 1)
		r.write(content)
		return lab.Commit(t, r.root, "Edit")
	}
	const site = "manifests/site.pp"
	want := map[string]string{}
	want["file /a"] = edit(site, "0644", "0600")
	want["file /b"] = edit(site, "0644", "0600")
	want["file /c"] = edit("data/common.yaml", "alice", "bob")
	want["user old"] = edit(site, "user { 'old': }\n", "")
	edit(site, "', 600", "', 600 + 40")
	want["file /d"] = "" // no commit wrote its value

	got := map[string]string{}
	for _, item := range r.scan().Items {
		got[item.Object.Kind+" "+item.Object.Name] = item.Source.Commit
	}
	equal(t, "commits", got, want)
}

func TestOnlyACatalogInTheRepositoryIsNamedInTheLinesToPaste(t *testing.T) {
	root := t.TempDir()
	project, err := scan.Open(root, builtin.Engines(), nil)
	must(t, err)
	data := testdata(t, "catalogs/destructive.before.json")
	before, after := saved(filepath.Join(t.TempDir(), "old.json"), data), saved(filepath.Join(project.Root, "saved", "new.json"), data)
	equal(t, "lines", project.CompareSaved("", before, after, scan.Options{Now: time.Now}).Reports[0].Reproduce, []string{
		"# Replace FILL_IN with the file of the older catalog, after --before.",
		"driftbot report --before FILL_IN --after saved/new.json --values all",
	})
}
