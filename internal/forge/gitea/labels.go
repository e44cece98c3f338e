package gitea

import (
	"context"
	"errors"
	"slices"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

var errLabelDropped = errors.New("the forge reported success but dropped a label; check that the bot has write access")

func (r *repository) AddLabels(ctx context.Context, number int, labels []forge.Label) error {
	if len(labels) == 0 {
		return nil
	}
	_, err := r.addLabels(ctx, int64(number), labels)
	if errors.Is(err, errLabelDropped) {
		// Gitea ignores the id of a label that was deleted since the list was read.
		r.labels.Forget()
		_, err = r.addLabels(ctx, int64(number), labels)
	}
	return r.explain(ctx, err, "label issue", int64(number))
}

// addLabels returns all the labels that the issue then carries.
func (r *repository) addLabels(ctx context.Context, number int64, labels []forge.Label) ([]*sdk.Label, error) {
	ids, err := r.labelIDs(ctx, labels)
	if err != nil {
		return nil, err
	}
	carried, _, err := r.api(rest.Repeatable(ctx)).AddIssueLabels(r.owner, r.name, number, sdk.IssueLabelsOption{Labels: ids})
	if err == nil && !carriesAll(carried, labels) {
		err = errLabelDropped
	}
	return carried, err
}

// RemoveLabel takes the ids from the issue, since several labels can share a name.
func (r *repository) RemoveLabel(ctx context.Context, number int, name string) error {
	issue, _, err := r.api(ctx).GetIssue(r.owner, r.name, int64(number))
	for i := 0; err == nil && i < len(issue.Labels); i++ {
		if label := issue.Labels[i]; label.Name == name {
			_, err = r.api(ctx).DeleteIssueLabel(r.owner, r.name, int64(number), label.ID)
		}
	}
	return r.explain(ctx, err, "remove a label from issue", int64(number))
}

// labelIDs returns the labels' ids, creating those that are missing. Gitea would not refuse a second label of one name.
func (r *repository) labelIDs(ctx context.Context, labels []forge.Label) (ids []int64, err error) {
	if len(labels) == 0 {
		return nil, nil
	}
	err = r.labels.Use(func() (map[string]int64, error) { return r.listLabels(ctx) }, func(known map[string]int64) error {
		for _, label := range labels {
			if _, ok := known[label.Name]; !ok {
				created, _, err := r.api(ctx).CreateLabel(r.owner, r.name,
					sdk.CreateLabelOption{Name: label.Name, Color: rest.Color(label), Description: label.Description})
				if err != nil {
					return rest.Wrap(err, "create the label %q in %s", label.Name, r.info.Name)
				}
				known[label.Name] = created.ID
			}
			ids = append(ids, known[label.Name])
		}
		return nil
	})
	return ids, err
}

// listLabels returns the repository's labels and, where the bot may see them, its organization's.
func (r *repository) listLabels(ctx context.Context) (map[string]int64, error) {
	labelID := func(label *sdk.Label) int64 { return label.ID }
	inherited, err := readList(func(page sdk.ListOptions) ([]*sdk.Label, *sdk.Response, error) {
		return r.api(ctx).ListOrgLabels(r.owner, sdk.ListOrgLabelsOptions{ListOptions: page})
	}, labelID)
	if err != nil && !rest.Withheld(err) {
		return nil, rest.Wrap(err, "list the labels of %s", r.owner)
	}
	own, err := readList(func(page sdk.ListOptions) ([]*sdk.Label, *sdk.Response, error) {
		return r.api(ctx).ListRepoLabels(r.owner, r.name, sdk.ListLabelsOptions{ListOptions: page})
	}, labelID)
	known := map[string]int64{}
	for _, label := range slices.Concat(inherited, own) {
		known[label.Name] = label.ID
	}
	return known, rest.Wrap(err, "list the labels of %s", r.info.Name)
}

func carriesAll(carried []*sdk.Label, wanted []forge.Label) bool {
	return pie.All(wanted, func(label forge.Label) bool {
		return slices.ContainsFunc(carried, func(has *sdk.Label) bool { return has.Name == label.Name })
	})
}
