package gitea

import (
	"context"
	"net/http"

	sdk "code.gitea.io/sdk/gitea"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

type repository struct {
	server             *server
	login, owner, name string
	info               forge.Info
	labels             rest.Memo[map[string]int64]
	assignable         rest.Memo[[]*sdk.User]
}

func (r *repository) Info() forge.Info { return r.info }

func (r *repository) Login() string { return r.login }

func (r *repository) GitToken(context.Context) (string, error) { return r.server.token, nil }

func (r *repository) api(ctx context.Context) *sdk.Client { return r.server.api(ctx) }

// describe reads the repository as it is now, following a rename.
func (r *repository) describe(ctx context.Context) (forge.Info, error) {
	name := r.owner + "/" + r.name
	repo, _, err := r.api(ctx).GetRepo(r.owner, r.name)
	if rest.HasStatus(err, http.StatusNotFound) {
		return forge.Info{}, rest.Unknown(name, r.login)
	}
	if err != nil {
		return forge.Info{}, rest.Wrap(err, "open %s", name)
	}
	return toInfo(repo), nil
}

// explain wraps the outcome of a request about one issue or comment. Nil stays nil.
func (r *repository) explain(ctx context.Context, err error, doing string, id int64) error {
	err = rest.Diagnose(err, r.info, func() (forge.Info, error) { return r.describe(ctx) })
	return rest.Wrap(err, "%s %d of %s", doing, id, r.info.Name)
}

func toInfo(repo *sdk.Repository) forge.Info {
	return forge.Info{
		Kind:          forge.Gitea,
		Name:          repo.FullName,
		WebURL:        repo.HTMLURL,
		CloneURL:      repo.CloneURL,
		DefaultBranch: repo.DefaultBranch,
		Public:        !repo.Private,
		Archived:      repo.Archived,
		// A link to an outside tracker also sets has_issues.
		HasIssues: repo.HasIssues && repo.ExternalTracker == nil,
	}
}
