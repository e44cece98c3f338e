package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
)

// Writes per run. GitHub allows 500 an hour that create content.
const (
	githubWrites = 400
	giteaWrites  = 2000
)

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
	public := settings.URL == "" || rest.HostedAPI(settings.URL) != ""
	if settings.Kind == "" {
		settings.Kind = forge.GitHub
		if !public && found.appID == 0 { // a Gitea that makes everyone sign in does not say what it is
			settings.Kind = cmp.Or(rest.Identify(ctx, settings.URL, s.HTTP), forge.Gitea)
		}
	}

	options := s.HTTP
	if limits.WriteInterval != nil {
		options.WriteInterval = time.Duration(*limits.WriteInterval)
	} else if public {
		options.WriteInterval = time.Second // what GitHub asks for
	}
	account := fleet.Account{Name: settings.Name, URL: settings.URL, Budget: &bot.Budget{Left: cmp.Or(limits.Writes, giteaWrites)}}
	if settings.Kind == forge.Gitea {
		account.Forge, err = gitea.New(gitea.Options{URL: settings.URL, Token: found.token, HTTP: options})
		return account, err
	}
	account.Budget.Left = cmp.Or(limits.Writes, githubWrites)
	account.Forge, err = github.New(github.Options{
		URL: settings.URL, Token: found.token, AppID: found.appID, PrivateKey: []byte(found.appKey),
		Login: cmp.Or(settings.Login, s.Credentials.Getenv("DRIFTBOT_LOGIN")), HTTP: options,
	})
	return account, err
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
