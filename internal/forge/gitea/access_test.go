package gitea_test

import (
	"errors"
	"net/http"
	"path"
	"testing"

	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
)

const doubt = "cannot tell"

// verdicts asks about the Site's people. Reader is the only one who cannot write.
func verdicts(t *testing.T, repository forge.Repository) map[string]string {
	t.Helper()
	got := map[string]string{}
	for _, user := range []string{Admin, Writer, Member, Reader} {
		can, err := repository.CanWrite(t.Context(), user)
		if got[user] = map[bool]string{true: "yes", false: "no"}[can]; errors.Is(err, forge.ErrCannotTell) && !can {
			got[user] = doubt
		} else {
			Must(t, err)
		}
	}
	return got
}

// addReadingTeam puts Reader in a team, which makes Gitea offer Reader as an assignee.
func addReadingTeam(t *testing.T, s *Site) string {
	t.Helper()
	team := path.Dir(s.Repo) + "/auditors"
	Must(t, s.Gitea.CreateTeam(team, "read", Reader))
	Must(t, s.Gitea.AddTeam(s.Repo, team))
	return team
}

func TestCanWriteBesideATeamThatOnlyReads(t *testing.T) {
	for name, test := range map[string]struct {
		admin                  bool
		team                   string
		writer, member, reader string
	}{
		"a collaborator":                  {false, "", doubt, doubt, doubt},
		"an administrator":                {true, "", "yes", doubt, doubt},
		"a member of the writing team":    {false, "platform", "yes", "yes", doubt},
		"a member of the reading team":    {false, "auditors", "yes", "yes", doubt},
		"an administrator in the writing": {true, "platform", "yes", "yes", "no"},
		"an owner":                        {false, "Owners", "yes", "yes", "no"},
	} {
		t.Run(name, func(t *testing.T) {
			s := site(t)
			addReadingTeam(t, s)
			if test.admin {
				Must(t, s.Gitea.AddCollaborator(s.Repo, Bot, "admin"))
			}
			if test.team != "" {
				Must(t, s.Gitea.JoinTeam(path.Dir(s.Repo)+"/"+test.team, Bot))
			}
			Equal(t, "verdicts", verdicts(t, s.Repository),
				map[string]string{Admin: "yes", Writer: test.writer, Member: test.member, Reader: test.reader})
		})
	}
}

func TestWritingSomethingElseIsNotWritingCode(t *testing.T) {
	for _, unit := range []string{"repo.wiki", "repo.issues"} {
		t.Run(unit, func(t *testing.T) {
			s := site(t)
			org := path.Dir(s.Repo)
			Must(t, s.Gitea.Call(s.Gitea.Admin, http.MethodPost, "/orgs/"+org+"/teams",
				map[string]any{"name": "scribes", "includes_all_repositories": true, "units_map": map[string]string{unit: "write"}}, nil))
			Must(t, s.Gitea.JoinTeam(org+"/scribes", Reader))
			Is(t, Try(s.Repository.CanWrite(t.Context(), Reader)).Err(), forge.ErrCannotTell, "add "+Bot+" to the team", "chatops.users")
			s.PromoteBot()
			Equal(t, "verdict", verdicts(t, s.Repository)[Reader], "no")
		})
	}
}

func TestCanWriteOnAPublicRepository(t *testing.T) {
	s := site(t)
	s.Call(Admin, http.MethodPatch, "", map[string]bool{"private": false}, nil)
	s.Call(Admin, http.MethodDelete, "/collaborators/"+Reader, nil, nil)
	want := map[string]string{Admin: "yes", Writer: "yes", Member: "yes", Reader: "no"}
	Equal(t, "as a collaborator sees it", verdicts(t, s.Repository), want)
	s.PromoteBot()
	Equal(t, "as an administrator sees it", verdicts(t, s.Repository), want)
}

func TestCanWriteOnAPersonsRepository(t *testing.T) {
	s := site(t)
	repo := Writer + "/" + path.Dir(s.Repo)
	Must(t, s.Gitea.CreateRepo(repo, true))
	for user, permission := range map[string]string{Bot: "write", Member: "write", Reader: "read"} {
		Must(t, s.Gitea.AddCollaborator(repo, user, permission))
	}
	repository := Try(openWith(t, s, repo)).Must(t)
	Equal(t, "verdicts", verdicts(t, repository), map[string]string{Admin: "no", Writer: "yes", Member: "yes", Reader: "no"})
	Equal(t, "labels", Try(repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Labels: drift})).Must(t).Labels, []string{"drift"})
}

func TestAListOfTeamsThatMayBePartialProvesNothing(t *testing.T) {
	s := site(t)
	addReadingTeam(t, s)
	for _, teams := range []string{`[]`, `[{"id": 1, "permission": "admin"}]`} {
		rewrite(s, "/teams", func(http.Header, []byte) []byte { return []byte(teams) })
		Equal(t, teams, verdicts(t, s.Repository)[Reader], doubt)
	}
}

func TestInTeamDoesNotMistakeHiddenForAbsent(t *testing.T) {
	s := site(t)
	inTeam := func(team string) error { return Try(s.Repository.InTeam(t.Context(), team, Member)).Err() }
	Is(t, inTeam(s.Team), forge.ErrCannotTell, "add "+Bot)
	Must(t, s.Gitea.JoinTeam(addReadingTeam(t, s), Bot))
	Is(t, inTeam(s.Team), forge.ErrCannotTell, "add "+Bot)
	Is(t, inTeam(s.Team+"-misspelt"), forge.ErrCannotTell, "check the team's name")
	Is(t, inTeam("nobody/platform"), forge.ErrCannotTell)
}
