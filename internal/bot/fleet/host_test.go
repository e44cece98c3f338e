package fleet

import (
	"slices"
	"testing"

	"driftbot/internal/forge"
)

func TestReferencesAreFoundHoweverTheyAreSpelled(t *testing.T) {
	inCluster := Repository{Account: Account{URL: "http://gitea.svc:3000/api/v1"}}
	h := newHost(inCluster, forge.Info{Kind: forge.Gitea, Name: "acme/infra", CloneURL: "https://git.example.test/acme/infra.git"}, "")
	for line, want := range map[string][]reference{
		`source = "git::https://git.example.test/acme/net.git//vpc?depth=1&ref=v1.2"`: {{"https://git.example.test/", "acme/net", "v1.2"}},
		`source = "git::ssh://gitea@git.example.test:2222/acme/net.git"`:              {{"ssh://gitea@git.example.test:2222/", "acme/net", ""}},
		`mod 'base', git: 'git@git.example.test:acme/puppet-base.git'`:                {{"git@git.example.test:", "acme/puppet-base", ""}},
		`source = "git.example.test/acme/net?ref=main"`:                               {{"", "acme/net", "main"}},
		`url = http://gitea.svc:3000/acme/net`:                                        {{"http://gitea.svc:3000/", "acme/net", ""}},
		`# see https://git.example.test/acme/handbook`:                                nil,
		`source = "git::https://git.example.test.elsewhere.test/acme/net.git"`:        nil,
		`source = "git::https://git.example.test:8443/acme/net.git"`:                  nil,
		`source = "git::https://git.example.test/acme/../other/net.git"`:              nil,
	} {
		if got := h.references([]string{line}); !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %v\nwant %v", line, got, want)
		}
	}
}
