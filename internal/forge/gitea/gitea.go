// Package gitea implements forge.Forge for Gitea and Forgejo.
//
// Beyond the guarantees of package forge, it never decides anything by the server's version,
// which Forgejo reports in its own way, and it says that someone may write only on evidence that
// cannot also describe a reader.
package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// Options says which server to use, and as whom.
type Options struct {
	// URL is the server's address, with or without /api/v1.
	URL   string
	Token string
	HTTP  forge.HTTPOptions
}

type server struct {
	url, token string
	options    forge.HTTPOptions
	http       *http.Client
	login      rest.Memo[string]
}

// New returns a client. It makes no request.
func New(options Options) (forge.Forge, error) {
	address, err := rest.ParseURL(options.URL)
	if err != nil {
		return nil, err
	}
	if rest.HostedAPI(options.URL) != "" {
		return nil, isGitHub(address.String())
	}
	token, err := rest.CleanToken(options.Token)
	if err != nil {
		return nil, err
	}
	return &server{
		url:     strings.TrimSuffix(address.String(), "/api/v1"),
		token:   token,
		options: options.HTTP,
		http:    &http.Client{Transport: rest.NewTransport(options.HTTP, advise)},
	}, nil
}

// api returns an SDK client for one operation, since the SDK holds its context client-wide.
func (s *server) api(ctx context.Context) *sdk.Client {
	// With the version check off, NewClient makes no request and none of these options can fail.
	client, _ := sdk.NewClient(s.url, sdk.SetGiteaVersion(""), sdk.SetHTTPClient(s.http), sdk.SetToken(s.token), sdk.SetContext(ctx))
	return client
}

// Login, as the first request, is where a wrong URL shows.
func (s *server) Login(ctx context.Context) (string, error) {
	return s.login.Get(func() (string, error) {
		user, _, err := s.api(ctx).GetMyUserInfo()
		if _, refused := errors.AsType[*rest.StatusError](err); refused && rest.Identify(ctx, s.url, s.options) == forge.GitHub {
			return "", isGitHub(s.url)
		}
		if answer, wrong := rest.WrongAddress(err, err == nil && user.UserName != ""); wrong {
			return "", fmt.Errorf("there is no Gitea API at %s: %s; give --forge-url the address of the server's home page", s.url, answer)
		}
		if err != nil {
			return "", rest.Wrap(err, "sign in to Gitea")
		}
		return user.UserName, nil
	})
}

func (s *server) Open(ctx context.Context, name string) (forge.Repository, error) {
	owner, short, err := rest.SplitName(name)
	if err != nil {
		return nil, err
	}
	login, err := s.Login(ctx)
	if err != nil {
		return nil, err
	}
	r := &repository{server: s, login: login, owner: owner, name: short}
	if r.info, err = r.describe(ctx); err != nil {
		return nil, err
	}
	r.owner, r.name, err = rest.SplitName(r.info.Name)
	return r, err
}

func (s *server) Repositories(ctx context.Context, owner, topic string) ([]forge.Info, error) {
	if _, err := s.Login(ctx); err != nil {
		return nil, err
	}
	// This path serves organizations too. Its total counts repositories that it then hides.
	found, _, err := readPages(func(page sdk.ListOptions) ([]*sdk.Repository, *sdk.Response, error) {
		return s.api(ctx).ListUserRepos(owner, sdk.ListReposOptions{ListOptions: page})
	}, func(repo *sdk.Repository) int64 { return repo.ID })
	if rest.HasStatus(err, http.StatusNotFound) {
		return nil, rest.UnknownOwner(owner)
	}
	if err == nil && topic != "" {
		found, err = s.withTopic(ctx, found, strings.ToLower(topic))
	}
	return pie.Map(found, toInfo), rest.Wrap(err, "list the repositories of %s", owner)
}

// withTopic keeps one owner's repositories that have the topic. Before 1.22, only a search tells.
func (s *server) withTopic(ctx context.Context, repos []*sdk.Repository, topic string) ([]*sdk.Repository, error) {
	if len(repos) == 0 || slices.ContainsFunc(repos, func(repo *sdk.Repository) bool { return repo.Topics != nil }) {
		return slices.DeleteFunc(repos, func(repo *sdk.Repository) bool { return !slices.Contains(repo.Topics, topic) }), nil
	}
	matches, _, err := readPages(func(page sdk.ListOptions) ([]*sdk.Repository, *sdk.Response, error) {
		return s.api(ctx).SearchRepos(sdk.SearchRepoOptions{ListOptions: page, Keyword: topic, KeywordIsTopic: true})
	}, func(repo *sdk.Repository) int64 { return repo.ID })
	return slices.DeleteFunc(repos, func(repo *sdk.Repository) bool {
		return !slices.ContainsFunc(matches, func(match *sdk.Repository) bool { return match.ID == repo.ID })
	}), err
}

func isGitHub(address string) error {
	return fmt.Errorf("%s is GitHub, not Gitea; use --forge github", address)
}

// advise gives the fix for the refusals that an operator can do something about.
func advise(refusal *rest.StatusError) string {
	switch {
	case refusal.Status == http.StatusUnauthorized:
		return "the token is wrong or was deleted: make one under Settings, Applications, and put it in DRIFTBOT_TOKEN"
	case refusal.Status == http.StatusForbidden && strings.Contains(refusal.Message, "scope"):
		return "make a token with the scopes write:issue, read:repository, read:user and read:organization"
	case refusal.Status == http.StatusForbidden && refusal.FromAPI:
		return "check that the bot has write access to the repository, and that its issues are turned on"
	case refusal.Status == http.StatusPreconditionFailed:
		return "close the issues that this one depends on, or remove the dependencies"
	case refusal.Status == http.StatusLocked:
		return "the repository is archived: unarchive it in its settings"
	}
	return ""
}
