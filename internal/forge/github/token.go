package github

import (
	"context"
	"net/http"
	"strings"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge/rest"
)

// tokenAccount signs in with a personal token, or with an installation token made elsewhere.
type tokenAccount struct {
	transport *rest.Transport
	token     string
	// givenLogin, if set, is the account of an installation token, which the REST API does not name.
	givenLogin string
}

func newTokenAccount(transport *rest.Transport, token, givenLogin string) (*tokenAccount, error) {
	token, err := rest.CleanToken(token)
	return &tokenAccount{transport: transport, token: token, givenLogin: givenLogin}, err
}

func (a *tokenAccount) api(root string) *sdk.Client {
	return newAPI(root, a.transport, sdk.WithAuthToken(a.token))
}

func (a *tokenAccount) identify(ctx context.Context, root string) (string, error) {
	api := a.api(root)
	user, _, err := api.Users.Get(rest.Conditional(ctx), "")
	switch {
	case !forbidden(err):
		return user.GetLogin(), err
	case a.givenLogin != "":
		return a.givenLogin, nil
	}
	return viewer(ctx, api)
}

// viewer asks GraphQL, which answers an installation token too. Where it will not, the token is taken for a workflow's.
func viewer(ctx context.Context, api *sdk.Client) (string, error) {
	var answer struct {
		Data struct{ Viewer struct{ Login string } }
	}
	err := askGraphQL(ctx, api, "{viewer{login}}", nil, &answer)
	if err != nil && !rest.Withheld(err) {
		return "", err
	}
	if login := answer.Data.Viewer.Login; login != "" {
		return strings.TrimSuffix(login, "[bot]") + "[bot]", nil
	}
	return actionsLogin, nil
}

func (a *tokenAccount) reenter(ctx context.Context, root, owner, name string) (access, error) {
	return a.enter(ctx, root, owner, name)
}

func (a *tokenAccount) enter(_ context.Context, root, _, _ string) (access, error) {
	return access{api: a.api(root), token: func(context.Context) (string, error) { return a.token, nil }}, nil
}

func (a *tokenAccount) repositories(ctx context.Context, root, owner string) ([]*sdk.Repository, error) {
	api := a.api(root)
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
