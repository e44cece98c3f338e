package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/config"
	"driftbot/internal/fleet"
	"driftbot/internal/forge"
	"driftbot/internal/forge/gitea"
	"driftbot/internal/forge/github"
	"driftbot/internal/forge/rest"
	"driftbot/internal/git"
	"driftbot/internal/proc"
)

// connect sets up one run. With dir, the run is about that working copy and no
// other repository. Credentials are read anew each time, so that they can be rotated.
func (a *app) connect(ctx context.Context, dir string) (*fleet.Fleet, error) {
	operator := a.operator
	operator.Limits.NewIssues = cmp.Or(a.flags.mostNew, operator.Limits.NewIssues)
	operator.Limits.RetiredIssues = cmp.Or(a.flags.mostRetired, operator.Limits.RetiredIssues)
	operator.Limits.Writes = cmp.Or(a.flags.mostWrites, operator.Limits.Writes)
	forges := slices.Clone(operator.Forges)
	if len(forges) == 0 {
		forges = []config.Forge{{}}
	}

	here := a.surroundings(ctx, cmp.Or(dir, "."))
	if dir != "" || a.flags.repo != "" || len(operator.Repositories) == 0 {
		source, err := a.onlyRepository(here.Name, dir)
		if err != nil {
			return nil, err
		}
		operator.Repositories = []config.Source{source}
		at := max(0, slices.IndexFunc(forges, func(f config.Forge) bool { return f.Name == source.Forge }))
		forges = forges[at : at+1]
	}
	first := &forges[0]
	first.Kind, first.URL = cmp.Or(a.flags.forge, first.Kind), cmp.Or(a.flags.forgeURL, first.URL)
	if first.URL == "" && len(operator.Forges) == 0 {
		first.Kind, first.URL = cmp.Or(first.Kind, here.kind), here.URL
	}

	f := &fleet.Fleet{Operator: operator, DryRun: a.flags.dryRun, Log: a.log}
	for _, settings := range forges {
		account, err := a.openAccount(ctx, settings, operator.Limits)
		if err != nil {
			return nil, err
		}
		f.Accounts = append(f.Accounts, account)
	}
	f.Scan = a.scanOptions()
	return f, nil
}

// onlyRepository is the one that --repo or the surroundings name, with the operator's settings for it if there are any.
func (a *app) onlyRepository(fromSurroundings, dir string) (config.Source, error) {
	name := cmp.Or(a.flags.repo, fromSurroundings)
	if remote, err := git.ParseRemote(name); err == nil { // a pasted address
		name = remote.Name
	}
	configured := a.operator.Repositories
	if name == "" && len(configured) == 1 && configured[0].Name != "" {
		return configured[0], nil
	}
	if name == "" {
		return config.Source{}, fmt.Errorf("no repository is named, and %s has no Git remote on a forge; give --repo OWNER/NAME, or `repositories` in --config", cmp.Or(dir, "this folder"))
	}
	if err := config.CheckRepositoryName(name); err != nil {
		return config.Source{}, fmt.Errorf("--repo cannot be %q: %w", name, err)
	}
	if at := slices.IndexFunc(configured, func(s config.Source) bool { return strings.EqualFold(s.Name, name) }); at >= 0 {
		return configured[at], nil
	}
	owner, _, _ := strings.Cut(name, "/")
	if at := slices.IndexFunc(configured, func(s config.Source) bool { return strings.EqualFold(s.Organization, owner) }); at >= 0 {
		return config.Source{Name: name, Forge: configured[at].Forge, Branch: configured[at].Branch, Modules: configured[at].Modules}, nil
	}
	return config.Source{Name: name}, nil
}

// surroundings is what the Git remote and the Actions environment say.
type surroundings struct {
	git.Remote
	kind forge.Kind
}

func (a *app) surroundings(ctx context.Context, dir string) surroundings {
	var here surroundings
	if repository, found := git.Around(dir, proc.WithoutCredentials(a.environment, a.secrets.all())); found {
		here.Remote, _ = repository.Remote(ctx) // with none, the flags have to say
	}
	server := a.getenv("GITHUB_SERVER_URL")
	if server == "" || here.URL != "" && hostOf(here.URL) != hostOf(server) {
		return here
	}
	here.URL, here.Name = server, cmp.Or(here.Name, a.getenv("GITHUB_REPOSITORY"))
	switch api := a.getenv("GITHUB_API_URL"); {
	case a.getenv("GITEA_ACTIONS")+a.getenv("FORGEJO_ACTIONS") != "", strings.HasSuffix(api, "/api/v1"):
		here.kind = forge.Gitea
	case api != "":
		here.kind, here.URL = forge.GitHub, api
	}
	return here
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return strings.ToLower(parsed.Hostname())
	}
	return ""
}

// Writes per run. GitHub allows 500 an hour that create content.
const (
	githubWrites = 400
	giteaWrites  = 2000
)

func (a *app) openAccount(ctx context.Context, settings config.Forge, limits config.Limits) (fleet.Account, error) {
	if settings.URL != "" && !strings.Contains(settings.URL, "://") {
		settings.URL = "https://" + settings.URL
	}
	if settings.URL == "" && settings.Kind != forge.GitHub { // a guess could send the token to the wrong server
		return fleet.Account{}, errors.New("the forge is not known; give --forge-url, or --forge github for github.com")
	}
	credential, err := a.forgeCredential(settings)
	if err != nil {
		return fleet.Account{}, err
	}
	public := settings.URL == "" || rest.HostedAPI(settings.URL) != ""
	if settings.Kind == "" {
		if settings.Kind = forge.GitHub; !public && credential.appID == 0 && rest.Identify(ctx, settings.URL, a.http) != forge.GitHub {
			settings.Kind = forge.Gitea
		}
	}

	options := a.http
	if limits.WriteInterval != nil {
		options.WriteInterval = time.Duration(*limits.WriteInterval)
	} else if public {
		options.WriteInterval = time.Second // what GitHub asks for
	}
	account := fleet.Account{Name: settings.Name, URL: settings.URL, Budget: &bot.Budget{Left: cmp.Or(limits.Writes, giteaWrites)}}
	if settings.Kind == forge.Gitea {
		account.Forge, err = gitea.New(gitea.Options{URL: settings.URL, Token: credential.token, HTTP: options})
		return account, err
	}
	account.Budget.Left = cmp.Or(limits.Writes, githubWrites)
	account.Forge, err = github.New(github.Options{
		URL: settings.URL, Token: credential.token, AppID: credential.appID, PrivateKey: []byte(credential.appKey),
		Login: cmp.Or(settings.Login, a.getenv("DRIFTBOT_LOGIN")), HTTP: options,
	})
	return account, err
}

type forgeCredential struct {
	token, appKey string
	appID         int64
}

func (a *app) forgeCredential(settings config.Forge) (credential forgeCredential, err error) {
	// A forge with its own credential must never fall back on another's.
	if settings.TokenFile+settings.TokenEnv+settings.AppKeyFile == "" {
		settings.TokenEnv, settings.TokenFile = "DRIFTBOT_TOKEN", a.getenv("DRIFTBOT_TOKEN_FILE")
		if id := strings.TrimSpace(a.getenv("DRIFTBOT_GITHUB_APP_ID")); id != "" {
			settings.AppKeyFile = a.getenv("DRIFTBOT_GITHUB_APP_KEY_FILE")
			if settings.AppID, err = strconv.ParseInt(id, 10, 64); err != nil || settings.AppKeyFile == "" {
				return credential, errors.New("a GitHub App needs its numeric ID in DRIFTBOT_GITHUB_APP_ID, and its key's path in DRIFTBOT_GITHUB_APP_KEY_FILE")
			}
		}
	}
	if credential.appID = settings.AppID; credential.appID != 0 {
		credential.appKey, err = a.readSecret("", settings.AppKeyFile)
		return credential, err
	}
	if credential.token, err = a.readSecret(settings.TokenEnv, settings.TokenFile); err == nil && credential.token == "" {
		err = fmt.Errorf("there is no token; set %s, or name a file that holds it in DRIFTBOT_TOKEN_FILE or `token_file`", cmp.Or(settings.TokenEnv, "DRIFTBOT_TOKEN"))
	}
	return credential, err
}
