package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/bot/fleet"
	"driftbot/internal/config"
	"driftbot/internal/forge"
	"driftbot/internal/forge/gitea"
	"driftbot/internal/forge/github"
	"driftbot/internal/forge/rest"
)

// Writes per run, or per hour in a process that stays up. GitHub allows 500 an hour that create content.
const (
	githubWrites = 400
	giteaWrites  = 2000
)

// Accounts holds a process's connections from one run to the next. So its runs share one write budget,
// one pace and one sign-in for each forge. The zero value is ready, and it is safe for concurrent use.
type Accounts struct {
	// BudgetPeriod is how long a write counts against the budget. Zero means for the life of the process.
	BudgetPeriod time.Duration

	mutex sync.Mutex
	open  map[config.Forge]connection
}

type connection struct {
	fleet.Account
	credential forgeCredential
	kind       forge.Kind
	// guessed means that the server did not say which kind it is, perhaps because it was down.
	guessed bool
}

func (s Settings) openAccount(ctx context.Context, settings config.Forge, limits config.Limits) (fleet.Account, error) {
	if settings.URL != "" && !strings.Contains(settings.URL, "://") {
		settings.URL = "https://" + settings.URL
	}
	if settings.URL == "" && settings.Kind != forge.GitHub { // a guess could send the token to the wrong server
		return fleet.Account{}, errors.New("the forge is not known; give --forge-url, or --forge github for github.com")
	}
	found, err := s.forgeCredential(settings)
	if err != nil {
		return fleet.Account{}, err
	}
	s.Accounts.mutex.Lock()
	defer s.Accounts.mutex.Unlock()
	last := s.Accounts.open[settings]
	next := last
	next.Name, next.URL, next.credential = settings.Name, settings.URL, found
	if last.kind == "" || last.guessed {
		next.kind, next.guessed = s.kindOf(ctx, settings, found)
	}
	if next.kind != last.kind {
		writes := map[forge.Kind]int{forge.GitHub: githubWrites, forge.Gitea: giteaWrites}[next.kind]
		next.Budget = &bot.Budget{Writes: cmp.Or(limits.Writes, writes), Period: s.Accounts.BudgetPeriod}
	}
	if next.kind != last.kind || found != last.credential {
		if next.Forge, err = s.newClient(next.kind, settings, found, limits); err != nil {
			return fleet.Account{}, err
		}
	}
	if s.Accounts.open == nil {
		s.Accounts.open = map[config.Forge]connection{}
	}
	s.Accounts.open[settings] = next
	return next.Account, nil
}

func isPublicGitHub(settings config.Forge) bool {
	return settings.URL == "" || rest.HostedAPI(settings.URL) != ""
}

func (s Settings) kindOf(ctx context.Context, settings config.Forge, found forgeCredential) (kind forge.Kind, guessed bool) {
	if settings.Kind != "" || isPublicGitHub(settings) || found.appID != 0 {
		return cmp.Or(settings.Kind, forge.GitHub), false
	}
	kind = rest.Identify(ctx, settings.URL, s.HTTP)
	return cmp.Or(kind, forge.Gitea), kind == "" // a Gitea that makes everyone sign in does not say what it is
}

func (s Settings) newClient(kind forge.Kind, settings config.Forge, found forgeCredential, limits config.Limits) (forge.Forge, error) {
	options := s.HTTP
	if limits.WriteInterval != nil {
		options.WriteInterval = time.Duration(*limits.WriteInterval)
	} else if isPublicGitHub(settings) {
		options.WriteInterval = time.Second // what GitHub asks for
	}
	if kind == forge.Gitea {
		return gitea.New(gitea.Options{URL: settings.URL, Token: found.token, HTTP: options})
	}
	return github.New(github.Options{
		URL: settings.URL, Token: found.token, AppID: found.appID, PrivateKey: []byte(found.appKey),
		Login: cmp.Or(settings.Login, s.Credentials.Getenv("DRIFTBOT_LOGIN")), HTTP: options,
	})
}

type forgeCredential struct {
	token, appKey string
	appID         int64
}

func (s Settings) forgeCredential(settings config.Forge) (found forgeCredential, err error) {
	// A forge with its own credential must never fall back on another's.
	if settings.TokenFile+settings.TokenEnv+settings.AppKeyFile == "" {
		settings.TokenEnv, settings.TokenFile = "DRIFTBOT_TOKEN", s.Credentials.Getenv("DRIFTBOT_TOKEN_FILE")
		if id := strings.TrimSpace(s.Credentials.Getenv("DRIFTBOT_GITHUB_APP_ID")); id != "" {
			settings.AppKeyFile = s.Credentials.Getenv("DRIFTBOT_GITHUB_APP_KEY_FILE")
			if settings.AppID, err = strconv.ParseInt(id, 10, 64); err != nil || settings.AppKeyFile == "" {
				return found, errors.New("a GitHub App needs its numeric ID in DRIFTBOT_GITHUB_APP_ID, and its key's path in DRIFTBOT_GITHUB_APP_KEY_FILE")
			}
		}
	}
	found.appID = settings.AppID
	if found.appID != 0 {
		found.appKey, err = s.Credentials.Read("", settings.AppKeyFile)
		return found, err
	}
	if found.token, err = s.Credentials.Read(settings.TokenEnv, settings.TokenFile); err == nil && found.token == "" {
		err = fmt.Errorf("there is no token; set %s, or name a file that holds it in DRIFTBOT_TOKEN_FILE or `token_file`", cmp.Or(settings.TokenEnv, "DRIFTBOT_TOKEN"))
	}
	return found, err
}
