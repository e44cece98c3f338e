package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// isLogin guards the SDK, which puts a name into a path as it is.
var isLogin = regexp.MustCompile(`^[\w-]+(\[bot\])?$`).MatchString

// CanWrite goes by "permission", which counts teams and folds maintain into write and triage into read.
func (r *repository) CanWrite(ctx context.Context, user string) (bool, error) {
	if !isLogin(user) {
		return false, nil
	}
	level, _, err := r.api.Repositories.GetPermissionLevel(ctx, r.owner, r.name, user)
	switch {
	case rest.HasStatus(err, http.StatusNotFound):
		return false, nil
	case forbidden(err):
		return false, fmt.Errorf("%w whether %s can write to %s; give %s write access and its token the permission Metadata (read), "+
			"or list %[2]s under chatops.users", forge.ErrCannotTell, user, r.info.Name, r.login)
	}
	permission := level.GetPermission()
	return permission == "write" || permission == "admin", rest.Wrap(err, "ask whether %s can write to %s", user, r.info.Name)
}

func (r *repository) InTeam(ctx context.Context, team, user string) (bool, error) {
	org, slug, err := rest.SplitName(team)
	if err != nil || !isLogin(user) {
		return false, err
	}
	membership, _, err := r.api.Teams.GetTeamMembershipBySlug(ctx, org, slug, user)
	switch {
	case forbidden(err) || lacksOrgScope(err):
		return false, fmt.Errorf("%w who is in the team %s; give %s the organization permission Members (read), or its token the scope read:org",
			forge.ErrCannotTell, team, r.login)
	case rest.HasStatus(err, http.StatusNotFound):
		return false, nil
	}
	// Someone who was invited and has not accepted is "pending".
	return membership.GetState() == "active", rest.Wrap(err, "ask whether %s is in the team %s", user, team)
}

// lacksOrgScope recognizes a classic token that may not see teams, whose 404 does not mean "not a member".
func lacksOrgScope(err error) bool {
	refusal, ok := errors.AsType[*rest.StatusError](err)
	if !ok || refusal.Status != http.StatusNotFound {
		return false
	}
	scopes := refusal.Header.Values("X-OAuth-Scopes")
	return len(scopes) > 0 && !strings.Contains(scopes[0]+",", ":org,")
}
