package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// Unedited asks GraphQL, since REST has only times, which count whole seconds and can move without an edit.
func (r *repository) Unedited(ctx context.Context, comment forge.Comment) (string, error) {
	const query = "query($id: ID!) {node(id: $id) {... on IssueComment {lastEditedAt}}}"
	var answer struct {
		Data struct {
			Node *struct{ LastEditedAt *string }
		}
		Errors []struct{ Type, Message string }
	}
	err := askGraphQL(ctx, r.api, query, map[string]string{"id": comment.Node}, &answer)
	var refusal struct{ Type, Message string }
	if len(answer.Errors) > 0 {
		refusal = answer.Errors[0]
	}
	switch node := answer.Data.Node; {
	case rest.Withheld(err), refusal.Type == "FORBIDDEN", refusal.Type == "INSUFFICIENT_SCOPES":
		return "", rest.EditedByTimes(comment)
	case err != nil:
		return "", rest.Wrap(err, "ask whether comment %d of %s was edited", comment.ID, r.info.Name)
	case refusal.Type == "NOT_FOUND":
		return "", forge.ErrGone
	case node == nil, len(answer.Errors) > 0:
		return "", fmt.Errorf("GitHub does not say whether comment %d of %s was edited: %q", comment.ID, r.info.Name, refusal.Message)
	case node.LastEditedAt != nil:
		return "", forge.ErrEdited
	}
	return comment.Body, nil
}

// askGraphQL sends a query that changes nothing. GraphQL reports most errors in an answer with the status 200.
func askGraphQL(ctx context.Context, api *sdk.Client, query string, variables map[string]string, answer any) error {
	address := strings.TrimSuffix(strings.TrimSuffix(api.BaseURL(), "/"), "/v3") + "/graphql"
	body := struct {
		Query     string            `json:"query"`
		Variables map[string]string `json:"variables,omitempty"`
	}{query, variables}
	request, err := api.NewRequest(rest.Repeatable(ctx), http.MethodPost, address, body)
	if err != nil {
		return err
	}
	_, err = api.Do(request, answer)
	return err
}
