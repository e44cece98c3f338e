package github

import (
	"context"
	"net/http"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge/rest"
)

// tokenAccount signs in with a personal token, or with an installation token made elsewhere.
type tokenAccount struct {
	transport *rest.Transport
	token     string
	// assumedLogin stands in for an installation token, which may not ask who it is.
	assumedLogin string
}

func newTokenAccount(transport *rest.Transport, token, assumedLogin string) (*tokenAccount, error) {
	token, err := rest.CleanToken(token)
	return &tokenAccount{transport: transport, token: token, assumedLogin: assumedLogin}, err
}

func (a *tokenAccount) api(root string) (*sdk.Client, error) {
	return newAPI(root, a.transport, sdk.WithAuthToken(a.token))
}

func (a *tokenAccount) identify(ctx context.Context, root string) (string, error) {
	api, err := a.api(root)
	if err != nil {
		return "", err
	}
	user, _, err := api.Users.Get(ctx, "")
	if forbidden(err) {
		return a.assumedLogin, nil
	}
	return user.GetLogin(), err
}

func (a *tokenAccount) enter(_ context.Context, root, _, _ string) (access, error) {
	api, err := a.api(root)
	return access{api: api, token: func(context.Context) (string, error) { return a.token, nil }}, err
}

func (a *tokenAccount) repositories(ctx context.Context, root, owner string) ([]*sdk.Repository, error) {
	api, err := a.api(root)
	if err != nil {
		return nil, err
	}
	page := sdk.ListOptions{PerPage: pageSize}
	repos, err := collect(api.Repositories.ListByOrgIter(ctx, owner, &sdk.RepositoryListByOrgOptions{ListOptions: page}))
	if !rest.HasStatus(err, http.StatusNotFound) {
		return repos, err
	}
	// A person's list has public repositories only. The private ones are in the token's own list.
	public, err := collect(api.Repositories.ListByUserIter(ctx, owner, &sdk.RepositoryListByUserOptions{ListOptions: page}))
	if err != nil {
		return nil, err
	}
	granted, err := collect(api.Repositories.ListByAuthenticatedUserIter(ctx, &sdk.RepositoryListByAuthenticatedUserOptions{ListOptions: page}))
	if forbidden(err) {
		granted, err = collect(api.Apps.ListReposIter(ctx, &page))
	}
	if err != nil {
		return nil, err
	}
	return append(public, granted...), nil
}
