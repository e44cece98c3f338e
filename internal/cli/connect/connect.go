// Package connect works out which forges and repositories a run is about, and opens them.
//
// Flags win over the operator's file, and that over the Git remote and the Actions
// environment. It never guesses an address, so no token goes to a server that nobody named.
package connect

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/config"
	"driftbot/internal/forge"
	"driftbot/internal/system/git"
)

// Settings is what the user has said about forges.
type Settings struct {
	Operator config.Operator
	// These come from flags, and may be empty.
	Kind            forge.Kind
	URL, Repository string

	Credentials *Credentials
	HTTP        forge.HTTPOptions
	Accounts    *Accounts
}

// Open sets up one run. With dir, the run is about that working copy and no
// other repository. Credentials are read anew each time, so that they can be rotated.
func (s Settings) Open(ctx context.Context, dir string) (*fleet.Fleet, error) {
	operator := s.Operator
	forges := slices.Clone(operator.Forges)
	if len(forges) == 0 {
		forges = []config.Forge{{}}
	}

	here, kind := s.surroundings(ctx, cmp.Or(dir, "."))
	if dir != "" || s.Repository != "" || len(operator.Repositories) == 0 {
		source, err := s.onlyRepository(here.Name, dir)
		if err != nil {
			return nil, err
		}
		operator.Repositories = []config.Source{source}
		at := max(0, slices.IndexFunc(forges, func(f config.Forge) bool { return f.Name == source.Forge }))
		forges = forges[at : at+1]
	}
	first := &forges[0]
	first.Kind = cmp.Or(s.Kind, first.Kind)
	first.URL = cmp.Or(s.URL, first.URL)
	if first.URL == "" && len(operator.Forges) == 0 {
		first.Kind = cmp.Or(first.Kind, kind)
		first.URL = here.URL
	}

	f := &fleet.Fleet{Operator: operator, Cache: s.HTTP.Cache}
	for _, settings := range forges {
		account, err := s.openAccount(ctx, settings, operator.Limits)
		if err != nil {
			return nil, err
		}
		f.Accounts = append(f.Accounts, account)
	}
	return f, nil
}

// onlyRepository is the one that --repo or the surroundings name, with the operator's settings for it if there are any.
func (s Settings) onlyRepository(fromSurroundings, dir string) (config.Source, error) {
	name := cmp.Or(s.Repository, fromSurroundings)
	if remote, err := git.ParseRemote(name); err == nil { // a pasted address
		name = remote.Name
	}
	configured := s.Operator.Repositories
	if name == "" && len(configured) == 1 && configured[0].Name != "" {
		return configured[0], nil
	}
	if name == "" {
		return config.Source{}, fmt.Errorf("no repository is named, and %s has no Git remote on a forge; give --repo OWNER/NAME, or `repositories` in --config", cmp.Or(dir, "this folder"))
	}
	if err := config.CheckRepositoryName(name); err != nil {
		return config.Source{}, fmt.Errorf("--repo cannot be %q: %w", name, err)
	}
	if at := slices.IndexFunc(configured, func(c config.Source) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
		return configured[at], nil
	}
	owner, _, _ := strings.Cut(name, "/")
	if at := slices.IndexFunc(configured, func(c config.Source) bool { return strings.EqualFold(c.Organization, owner) }); at >= 0 {
		return config.Source{Name: name, Forge: configured[at].Forge, Branch: configured[at].Branch, Modules: configured[at].Modules}, nil
	}
	return config.Source{Name: name}, nil
}

// surroundings returns what the Git remote and the Actions environment say.
func (s Settings) surroundings(ctx context.Context, dir string) (here git.Remote, kind forge.Kind) {
	if repository, found := git.Around(dir, s.Credentials.ChildEnvironment()); found {
		here, _ = repository.Remote(ctx) // with none, the flags have to say
	}
	server := s.Credentials.Getenv("GITHUB_SERVER_URL")
	if server == "" || here.URL != "" && hostOf(here.URL) != hostOf(server) {
		return here, ""
	}
	here.URL = server
	here.Name = cmp.Or(here.Name, s.Credentials.Getenv("GITHUB_REPOSITORY"))
	switch api := s.Credentials.Getenv("GITHUB_API_URL"); {
	case s.Credentials.Getenv("GITEA_ACTIONS")+s.Credentials.Getenv("FORGEJO_ACTIONS") != "", strings.HasSuffix(api, "/api/v1"):
		kind = forge.Gitea
	case api != "":
		kind = forge.GitHub
		here.URL = api
	}
	return here, kind
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return strings.ToLower(parsed.Hostname())
	}
	return ""
}
