package forge_test

import (
	"testing"

	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
)

func TestLinks(t *testing.T) {
	const web = "https://git.example.test/acme/infra"
	gitea, github := forge.Info{Kind: forge.Gitea, WebURL: web}, forge.Info{Kind: forge.GitHub, WebURL: web}
	for _, link := range []struct{ got, want string }{
		{gitea.CommitURL("abc"), "/commit/abc"},
		{github.CommitURL("a) b"), "/commit/a%29%20b"},
		{gitea.FileURL("abc", "stacks/main.tf", 12), "/src/commit/abc/stacks/main.tf#L12"},
		{github.FileURL("abc", "./stacks/", 0), "/blob/abc/stacks"},
		{github.FileURL("abc", ".", 0), "/blob/abc"},
		{github.FileURL("abc", "a (old)/#1?<é>|%.tf", 1), "/blob/abc/a%20%28old%29/%231%3F%3C%C3%A9%3E%7C%25.tf#L1"},
	} {
		Equal(t, "link", link.got, web+link.want)
	}
}
