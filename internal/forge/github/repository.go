package github

import (
	"context"
	"fmt"
	"net/http"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

type repository struct {
	access
	login, owner, name string
	info               forge.Info
	labels             rest.Memo[map[string]bool]
	created            recentIssues
}

func (r *repository) Info() forge.Info { return r.info }

func (r *repository) Login() string { return r.login }

func (r *repository) GitToken(ctx context.Context) (string, error) { return r.token(ctx) }

func (r *repository) Attach(context.Context, int, forge.Attachment) (int64, error) {
	return 0, fmt.Errorf("attachments: %w", forge.ErrUnsupported)
}

// describe reads the repository as it is now, following a rename.
func (r *repository) describe(ctx context.Context) (forge.Info, error) {
	repo, _, err := r.api.Repositories.Get(ctx, r.owner, r.name)
	if err == nil {
		return toInfo(repo), nil
	}
	if rest.HasStatus(err, http.StatusNotFound) {
		return forge.Info{}, fmt.Errorf("%w (a classic token also needs the scope repo)", rest.Unknown(r.owner+"/"+r.name, r.login))
	}
	return forge.Info{}, rest.Wrap(err, "open %s/%s", r.owner, r.name)
}

// explain wraps the outcome of a request about one issue or comment. Nil stays nil.
func (r *repository) explain(ctx context.Context, err error, doing string, id int64) error {
	err = rest.Diagnose(err, r.info, func() (forge.Info, error) { return r.describe(ctx) })
	return rest.Wrap(err, "%s %d of %s", doing, id, r.info.Name)
}

func toInfo(repo *sdk.Repository) forge.Info {
	return forge.Info{
		Kind:          forge.GitHub,
		Name:          repo.GetFullName(),
		WebURL:        repo.GetHTMLURL(),
		CloneURL:      repo.GetCloneURL(),
		DefaultBranch: repo.GetDefaultBranch(),
		Public:        !repo.GetPrivate(),
		Archived:      repo.GetArchived(),
		// GitHub's description makes the field optional in lists.
		HasIssues: repo.HasIssues == nil || *repo.HasIssues,
	}
}
