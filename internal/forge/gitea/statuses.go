package gitea

import (
	"context"

	sdk "code.gitea.io/sdk/gitea"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

func (r *repository) Status(ctx context.Context, commit, name string) (forge.Status, error) {
	all, err := readList(func(page sdk.ListOptions) ([]*sdk.Status, *sdk.Response, error) {
		return r.api(ctx).ListStatuses(r.owner, r.name, commit, sdk.ListStatusesOption{ListOptions: page})
	}, func(status *sdk.Status) int64 { return status.ID })
	latest := &sdk.Status{}
	for _, found := range all { // the list's own order goes by whole seconds
		if found.Context == name && found.ID > latest.ID {
			latest = found
		}
	}
	status := forge.Status{Name: latest.Context, State: forge.StatusState(latest.State), Description: latest.Description, URL: latest.TargetURL}
	return status, rest.CodeWrite(err, "read a commit's statuses", writeScope)
}

func (r *repository) SetStatus(ctx context.Context, commit string, status forge.Status) error {
	options := sdk.CreateStatusOption{State: sdk.StatusState(status.State), Context: status.Name, Description: status.Description, TargetURL: status.URL}
	_, _, err := r.api(ctx).CreateStatus(r.owner, r.name, commit, options)
	return rest.CodeWrite(err, "set a commit status", writeScope)
}
