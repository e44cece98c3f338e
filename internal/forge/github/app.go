package github

import (
	"bytes"
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v4"
	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge/rest"
)

// app signs in as a GitHub App, and acts through the installation that covers each repository.
type app struct {
	transport *rest.Transport
	id        int64
	key       *rsa.PrivateKey

	mutex         sync.Mutex
	installations map[int64]*installation
	// byOwner holds the ID of each owner's installation, of which there is at most one.
	byOwner sync.Map
}

func newApp(transport *rest.Transport, id int64, pem []byte) (*app, error) {
	if id <= 0 || len(pem) == 0 {
		return nil, errors.New("a GitHub App needs both its ID and its private key; set DRIFTBOT_GITHUB_APP_ID and DRIFTBOT_GITHUB_APP_KEY_FILE")
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM(bytes.TrimSpace(bytes.TrimPrefix(pem, []byte("\ufeff"))))
	if err != nil {
		return nil, errors.New("the GitHub App's key is not an RSA private key in PEM form; " +
			"name the .pem file from the App's settings in DRIFTBOT_GITHUB_APP_KEY_FILE")
	}
	return &app{transport: transport, id: id, key: key, installations: map[int64]*installation{}}, nil
}

// RoundTrip signs the App's own requests, as opposed to an installation's.
func (a *app) RoundTrip(request *http.Request) (*http.Response, error) {
	issued := time.Now().Add(-30 * time.Second) // GitHub's clock may be behind
	claims := jwt.MapClaims{"iss": fmt.Sprint(a.id), "iat": issued.Unix(), "exp": issued.Add(2 * time.Minute).Unix()}
	token, err := jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(a.key)
	if err != nil {
		return nil, err
	}
	return a.sendWith(token, request)
}

func (a *app) sendWith(token string, request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	return a.transport.RoundTrip(request)
}

func (a *app) identify(ctx context.Context, root string) (string, error) {
	self, _, err := newAPI(root, a).Apps.Get(ctx, "")
	if self.GetSlug() == "" {
		return "", err
	}
	return self.GetSlug() + "[bot]", nil
}

func (a *app) enter(ctx context.Context, root, owner, name string) (access, error) {
	found, _, err := newAPI(root, a).Apps.GetRepositoryInstallation(ctx, owner, name)
	if rest.HasStatus(err, http.StatusNotFound) {
		return access{}, notInstalled(owner + "/" + name)
	}
	if err != nil {
		return access{}, rest.Wrap(err, "find the App's installation for %s/%s", owner, name)
	}
	a.byOwner.Store(strings.ToLower(owner), found.GetID())
	return a.through(root, found.GetID()), nil
}

func (a *app) reenter(ctx context.Context, root, owner, name string) (access, error) {
	known, _ := a.byOwner.Load(strings.ToLower(owner))
	if id, found := known.(int64); found {
		return a.through(root, id), nil
	}
	return a.enter(ctx, root, owner, name)
}

func (a *app) repositories(ctx context.Context, root, owner string) ([]*sdk.Repository, error) {
	page := &sdk.ListOptions{PerPage: pageSize}
	for found, err := range newAPI(root, a).Apps.ListInstallationsIter(ctx, page) {
		if err != nil {
			return nil, err
		}
		if strings.EqualFold(found.GetAccount().GetLogin(), owner) {
			return collect(a.through(root, found.GetID()).api.Apps.ListReposIter(ctx, page))
		}
	}
	return nil, notInstalled(owner)
}

// through returns an installation's access. Its repositories share one token.
func (a *app) through(root string, id int64) access {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.installations[id] == nil {
		a.installations[id] = &installation{app: a, root: root, id: id}
	}
	return access{api: newAPI(root, a.installations[id]), token: a.installations[id].token}
}

func notInstalled(where string) error {
	return fmt.Errorf("the GitHub App is not installed on %s, or there is no such name; check it, and install the App there", where)
}

// installation is an http.RoundTripper that adds an installation's token.
type installation struct {
	app  *app
	root string
	id   int64

	mutex  sync.Mutex
	issued *sdk.InstallationToken
}

// token asks for a new one when the last has less than a minute left.
func (i *installation) token(ctx context.Context) (string, error) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if time.Until(i.issued.GetExpiresAt().Time) > time.Minute {
		return i.issued.GetToken(), nil
	}
	options := &sdk.InstallationTokenOptions{} // without them the request's body is null, which GitHub's description does not allow
	issued, _, err := newAPI(i.root, i.app).Apps.CreateInstallationToken(rest.Repeatable(ctx), i.id, options)
	i.issued = issued
	if rest.Withheld(err) {
		// Not wrapped: a caller would take the status for the answer to its own request.
		return "", errors.New("the GitHub App's installation was removed or suspended; restore it in the owner's settings")
	}
	return i.issued.GetToken(), rest.Wrap(err, "get a token for the App's installation")
}

// RoundTrip tries once more with a new token after a 401, since a token can be revoked, or run
// out during a pause. GitHub did nothing with the refused request.
func (i *installation) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := i.send(request)
	if rest.HasStatus(err, http.StatusUnauthorized) {
		i.mutex.Lock()
		i.issued = nil
		i.mutex.Unlock()
		return i.send(request)
	}
	return response, err
}

func (i *installation) send(request *http.Request) (*http.Response, error) {
	token, err := i.token(request.Context())
	if err != nil {
		return nil, err
	}
	return i.app.sendWith(token, request)
}
