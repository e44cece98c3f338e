package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

func (r *repository) AddLabels(ctx context.Context, number int, labels []forge.Label) error {
	names, err := r.ensureLabels(ctx, labels)
	if err != nil || len(names) == 0 {
		return err
	}
	// The SDK's own call sends a bare list, which GitHub's description does not allow.
	path := fmt.Sprintf("repos/%s/issues/%d/labels", r.info.Name, number)
	request, err := r.api.NewRequest(rest.Repeatable(ctx), http.MethodPost, path, map[string][]string{"labels": names})
	if err == nil {
		_, err = r.api.Do(request, nil)
	}
	return r.explainIssue(ctx, err, "label issue", number)
}

func (r *repository) RemoveLabel(ctx context.Context, number int, name string) error {
	// The SDK puts the name into the path as it is.
	_, err := r.api.Issues.RemoveLabelForIssue(ctx, r.owner, r.name, number, url.PathEscape(name))
	if rest.HasStatus(err, http.StatusNotFound) {
		_, err = r.Issue(ctx, number) // if the issue is there, it was the label that was not
		return err
	}
	return r.explainIssue(ctx, err, "remove a label from issue", number)
}

// ensureLabels returns the labels' names, creating those that are missing. GitHub ignores their case.
func (r *repository) ensureLabels(ctx context.Context, labels []forge.Label) (names []string, err error) {
	if len(labels) == 0 {
		return nil, nil
	}
	err = r.labels.Use(func() (map[string]bool, error) { return r.listLabels(ctx) }, func(known map[string]bool) error {
		for _, label := range labels {
			if key := strings.ToLower(label.Name); !known[key] {
				if err := r.createLabel(ctx, label); err != nil {
					return rest.Wrap(err, "create the label %q in %s", label.Name, r.info.Name)
				}
				known[key] = true
			}
			names = append(names, label.Name)
		}
		return nil
	})
	return names, err
}

// createLabel succeeds when another bot was quicker. GitHub refuses a second label of one name,
// which also makes the request safe to repeat.
func (r *repository) createLabel(ctx context.Context, label forge.Label) error {
	_, _, err := r.api.Issues.CreateLabel(rest.Repeatable(ctx), r.owner, r.name,
		sdk.CreateIssueLabelRequest{Name: label.Name, Color: new(rest.Color(label)), Description: optional(label.Description)})
	if rest.HasStatus(err, http.StatusUnprocessableEntity) && strings.Contains(err.Error(), "already_exists") {
		return nil
	}
	if rest.HasStatus(err, http.StatusNotFound) {
		return errors.New("GitHub answered 404, as it does to an account that can only read; give the bot write access")
	}
	return err
}

func (r *repository) listLabels(ctx context.Context) (map[string]bool, error) {
	labels, err := collect(r.api.Issues.ListLabelsIter(ctx, r.owner, r.name, &sdk.ListOptions{PerPage: pageSize}))
	known := map[string]bool{}
	for _, label := range labels {
		known[strings.ToLower(label.GetName())] = true
	}
	return known, rest.Wrap(err, "list the labels of %s", r.info.Name)
}
