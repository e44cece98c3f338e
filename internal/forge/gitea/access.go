package gitea

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// verdict is an answer that Gitea may withhold.
type verdict int

const (
	unknown verdict = iota
	yes
	no
)

// CanWrite means write access to the code. No single request tells: the permission endpoint
// answers only an administrator and overlooks teams, and the assignee list holds every writer
// but also the members of teams that can merely read. So it reasons from both.
func (r *repository) CanWrite(ctx context.Context, user string) (bool, error) {
	if user == "" {
		return false, nil
	}
	answer, err := r.canWrite(ctx, user)
	if rest.Withheld(err) || (err == nil && answer == unknown) {
		return false, fmt.Errorf("%w whether %s can write to %s; add %s to the team that gives %[2]s write access "+
			"(its token needs read:organization), make %[4]s an administrator of the repository if %[2]s is a collaborator, "+
			"or list %[2]s under chatops.users", forge.ErrCannotTell, user, r.info.Name, r.login)
	}
	return answer == yes && err == nil, rest.Wrap(err, "ask whether %s can write to %s", user, r.info.Name)
}

func (r *repository) canWrite(ctx context.Context, user string) (verdict, error) {
	direct, err := r.writesDirectly(ctx, user)
	if direct == yes || err != nil {
		return direct, err
	}
	if listed, err := r.isAssignee(ctx, user); listed == no || err != nil {
		return listed, err
	}
	teams, response, err := r.api(ctx).GetRepoTeams(r.owner, r.name)
	if rest.HasStatus(err, http.StatusMethodNotAllowed) {
		return yes, nil // a person's repository has no teams, so only writers are listed
	}
	// Every repository of an organization has its owners' team. Without it, the list is not the whole.
	if err != nil || response.NextPage != 0 || !slices.ContainsFunc(teams, isOwners) {
		return unknown, err
	}
	readers := slices.DeleteFunc(slices.Clone(teams), teamWrites)
	if len(readers) == 0 {
		return yes, nil
	}
	writer, err := r.inAnyTeam(ctx, slices.DeleteFunc(teams, func(team *sdk.Team) bool { return !teamWrites(team) }), user)
	if writer == yes || (writer == no && direct == no) || err != nil {
		return writer, err
	}
	if reader, err := r.inAnyTeam(ctx, readers, user); reader != no || err != nil {
		return unknown, err
	}
	// No reading team explains the listing. It is read again because the user may have left one meanwhile.
	return r.isAssignee(ctx, user)
}

// writesDirectly asks the permission endpoint, whose "no" does not cover access through a team.
func (r *repository) writesDirectly(ctx context.Context, user string) (verdict, error) {
	result, _, err := r.api(ctx).CollaboratorPermission(r.owner, r.name, user)
	if err != nil || result == nil {
		return unknown, unlessWithheld(err)
	}
	return verdictOf(grantsWrite(result.Permission)), nil
}

func (r *repository) isAssignee(ctx context.Context, user string) (verdict, error) {
	assignees, _, err := r.api(ctx).GetAssignees(r.owner, r.name)
	return verdictOf(includes(assignees, user)), err
}

// inAnyTeam says whether the user is in one of these teams of the repository's organization.
func (r *repository) inAnyTeam(ctx context.Context, teams []*sdk.Team, user string) (verdict, error) {
	answer := no
	for _, team := range teams {
		member, err := r.inTeam(ctx, r.owner, team, user)
		if member == yes || err != nil {
			return member, err
		}
		if member == unknown {
			answer = unknown
		}
	}
	return answer, nil
}

func (r *repository) InTeam(ctx context.Context, team, user string) (bool, error) {
	org, name, err := rest.SplitName(team)
	if err != nil || user == "" {
		return false, err
	}
	teams, err := readList(func(page sdk.ListOptions) ([]*sdk.Team, *sdk.Response, error) {
		return r.api(ctx).ListOrgTeams(org, sdk.ListTeamsOptions{ListOptions: page})
	}, func(team *sdk.Team) int64 { return team.ID })
	answer := unknown
	if i := slices.IndexFunc(teams, func(team *sdk.Team) bool { return strings.EqualFold(team.Name, name) }); i >= 0 {
		answer, err = r.inTeam(ctx, org, teams[i], user)
	}
	if err = unlessWithheld(err); err == nil && answer == unknown {
		return false, fmt.Errorf("%w who is in the team %s; check the team's name, add %s to it, and give its token read:organization",
			forge.ErrCannotTell, team, r.login)
	}
	return answer == yes, rest.Wrap(err, "ask whether %s is in the team %s", user, team)
}

// inTeam tries each way to learn of a membership. Gitea shows a team only to its members and to
// the organization's owners, and answers an outsider with the same 404 as for "not a member".
func (r *repository) inTeam(ctx context.Context, org string, team *sdk.Team, user string) (verdict, error) {
	api := r.api(ctx)
	if isOwners(team) {
		permissions, _, err := api.GetOrgPermissions(org, user)
		if err == nil {
			return verdictOf(permissions.IsOwner), nil
		}
		if !rest.Withheld(err) {
			return unknown, err
		}
	}
	_, _, err := api.GetTeam(team.ID)
	if err == nil {
		_, _, err = api.GetTeamMember(team.ID, user)
		if err == nil || rest.HasStatus(err, http.StatusNotFound) { // the bot sees the team, so a 404 is about the user
			return verdictOf(err == nil), nil
		}
		return unknown, unlessWithheld(err)
	}
	if !rest.Withheld(err) {
		return unknown, err
	}
	// Any member of the organization sees who else is in it, and whoever is not is in no team.
	_, _, err = api.CheckOrgMembership(org, r.login)
	if err == nil {
		if _, _, err = api.CheckOrgMembership(org, user); rest.HasStatus(err, http.StatusNotFound) {
			return no, nil
		}
	}
	return unknown, unlessWithheld(err)
}

func unlessWithheld(err error) error {
	if rest.Withheld(err) {
		return nil
	}
	return err
}

func verdictOf(answer bool) verdict {
	if answer {
		return yes
	}
	return no
}

func isOwners(team *sdk.Team) bool { return team.Permission == sdk.AccessModeOwner }

// teamWrites goes by the code unit, since a team's own permission reads "none" below admin.
func teamWrites(team *sdk.Team) bool {
	return isOwners(team) || team.Permission == sdk.AccessModeAdmin || grantsWrite(sdk.AccessMode(team.UnitsMap[string(sdk.RepoUnitCode)]))
}

func grantsWrite(mode sdk.AccessMode) bool {
	return mode == sdk.AccessModeWrite || mode == sdk.AccessModeAdmin || mode == sdk.AccessModeOwner
}

func includes(users []*sdk.User, name string) bool {
	return slices.ContainsFunc(users, func(user *sdk.User) bool { return strings.EqualFold(user.UserName, name) })
}
