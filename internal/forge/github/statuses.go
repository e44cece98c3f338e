package github

import (
	"context"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

func (r *repository) Status(ctx context.Context, commit, name string) (forge.Status, error) {
	// The newest come first.
	for found, err := range r.api.Repositories.ListStatusesIter(rest.Conditional(ctx), r.owner, r.name, commit, &sdk.ListOptions{PerPage: pageSize}) {
		if err != nil {
			return forge.Status{}, rest.CodeWrite(err, "read a commit's statuses", writeStatuses)
		}
		if found.GetContext() == name {
			return forge.Status{Name: name, State: forge.StatusState(found.GetState()), Description: found.GetDescription(), URL: found.GetTargetURL()}, nil
		}
	}
	return forge.Status{}, nil
}

const writeStatuses = "the permission Commit statuses (write)"

func (r *repository) SetStatus(ctx context.Context, commit string, status forge.Status) error {
	request := sdk.RepoStatus{State: new(string(status.State)), Context: &status.Name, Description: &status.Description, TargetURL: &status.URL}
	_, _, err := r.api.Repositories.CreateStatus(ctx, r.owner, r.name, commit, request)
	return rest.CodeWrite(err, "set a commit status", writeStatuses)
}
