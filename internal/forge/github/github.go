// Package github implements forge.Forge for github.com and GitHub Enterprise, with a token or as a GitHub App.
//
// Beyond the guarantees of package forge, it never follows a transferred issue into another
// repository, and a Repository lists the issues that it created even while GitHub's lists lag.
package github

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// actionsLogin is the account behind a workflow's GITHUB_TOKEN.
const actionsLogin = "github-actions[bot]"

// pageSize is the most that GitHub gives.
const pageSize = 100

// Options says which server to use, and as whom: an App if AppID or PrivateKey is set, else Token.
type Options struct {
	// URL is the address of the server or of its API. Empty means github.com.
	URL   string
	Token string
	// Login names the account of an installation token. Empty means that GitHub is asked.
	Login string
	AppID int64
	// PrivateKey is the App's key in PEM form.
	PrivateKey []byte
	HTTP       forge.HTTPOptions
}

// account is a way of signing in. root is the API's address.
type account interface {
	// identify returns the account's login.
	identify(ctx context.Context, root string) (string, error)
	// enter returns the access that the account has to a repository.
	enter(ctx context.Context, root, owner, name string) (access, error)
	// reenter is enter, with no request if another of the owner's repositories was entered before.
	reenter(ctx context.Context, root, owner, name string) (access, error)
	// repositories lists at least those of the owner that the account can see.
	repositories(ctx context.Context, root, owner string) ([]*sdk.Repository, error)
}

// access is a client, and the token that it is using.
type access struct {
	api   *sdk.Client
	token func(context.Context) (string, error)
}

type server struct {
	address  address
	options  forge.HTTPOptions
	account  account
	identity rest.Memo[identity]
}

// New returns a client. It makes no request.
func New(options Options) (forge.Forge, error) {
	address, err := parseAddress(options.URL)
	if err != nil {
		return nil, err
	}
	s := &server{address: address, options: options.HTTP}
	if options.AppID != 0 || len(options.PrivateKey) > 0 {
		transport := rest.NewTransport(options.HTTP, adviser(
			"check DRIFTBOT_GITHUB_APP_ID, that the key belongs to that App, and this machine's clock",
			"give the App the permissions Issues (write), Contents (read) and Pull requests (read), and accept them for its installation"))
		s.account, err = newApp(transport, options.AppID, options.PrivateKey)
	} else {
		transport := rest.NewTransport(options.HTTP, adviser(
			"the token is wrong or has expired: put a new one in DRIFTBOT_TOKEN",
			"give the bot write access, and its token the permissions Issues (write), Contents (read) and Pull requests (read), or the scope repo"))
		s.account, err = newTokenAccount(transport, options.Token, strings.TrimSpace(options.Login))
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *server) Open(ctx context.Context, name string) (forge.Repository, error) {
	owner, short, err := rest.SplitName(name)
	if err != nil {
		return nil, err
	}
	self, err := s.signIn(ctx)
	if err != nil {
		return nil, err
	}
	r := &repository{login: self.login, owner: owner, name: short}
	if r.access, err = s.account.enter(ctx, self.root, owner, short); err != nil {
		return nil, err
	}
	if r.info, err = r.describe(ctx); err != nil {
		return nil, err
	}
	r.owner, r.name, err = rest.SplitName(r.info.Name)
	return r, err
}

func (s *server) Login(ctx context.Context) (string, error) {
	self, err := s.signIn(ctx)
	return self.login, err
}

func (s *server) Repositories(ctx context.Context, owner, topic string) ([]forge.Info, error) {
	self, err := s.signIn(ctx)
	if err != nil {
		return nil, err
	}
	found, err := s.account.repositories(rest.Conditional(ctx), self.root, owner)
	if rest.HasStatus(err, http.StatusNotFound) {
		return nil, rest.UnknownOwner(owner)
	}
	var infos []forge.Info
	seen := map[string]bool{}
	for _, repo := range found {
		hasTopic := topic == "" || slices.ContainsFunc(repo.Topics, func(other string) bool { return strings.EqualFold(other, topic) })
		if name := repo.GetFullName(); hasTopic && !seen[name] && strings.HasPrefix(strings.ToLower(name), strings.ToLower(owner)+"/") {
			seen[name] = true
			infos = append(infos, toInfo(repo))
		}
	}
	return infos, rest.Wrap(err, "list the repositories of %s", owner)
}

// newAPI returns an SDK client. The SDK's memory of rate limits is off, since the transport does the waiting.
func newAPI(root string, transport http.RoundTripper, options ...sdk.ClientOptionsFunc) *sdk.Client {
	options = append(options, sdk.WithURLs(new(root+"/"), nil), sdk.WithTransport(transport), sdk.WithDisableRateLimitCheck())
	client, _ := sdk.NewClient(options...) // it refuses only an address or a token that New has refused already
	return client
}

// collect returns a whole list or an error.
func collect[T any](list iter.Seq2[T, error]) ([]T, error) {
	var items []T
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// adviser gives the fix for the refusals that an operator can do something about.
func adviser(badCredential, lacksPermission string) func(*rest.StatusError) string {
	return func(refusal *rest.StatusError) string {
		switch message := strings.ToLower(refusal.Message); {
		case refusal.Status == http.StatusUnauthorized:
			return badCredential
		case refusal.Status == http.StatusGone && strings.Contains(message, "disabled"):
			return "turn on issues in the repository's settings"
		case refusal.Status != http.StatusForbidden || !refusal.FromAPI:
			return ""
		case strings.Contains(message, "archived"):
			return "unarchive the repository in its settings"
		case refusal.Header.Get("X-GitHub-SSO") != "":
			return "authorize the token for the organization's single sign-on"
		}
		return lacksPermission
	}
}

// forbidden reports whether GitHub itself, and not a proxy, answered 403.
func forbidden(err error) bool {
	refusal, ok := errors.AsType[*rest.StatusError](err)
	return ok && refusal.Status == http.StatusForbidden && refusal.FromAPI
}
