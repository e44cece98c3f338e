package forge_test

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestARepositoryDescribesItselfAndCanBeCloned(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		work := t.TempDir()
		commit := lab.Commit(t, work, "First")
		s.Push(work)

		client := Try(s.Connect(s.URL, s.Token)).Must(t)
		repository := Try(client.Open(t.Context(), strings.ToUpper(s.Repo))).Must(t)
		info := repository.Info()
		Equal(t, "info", info, forge.Info{
			Kind: s.Kind, Name: s.Repo, WebURL: info.WebURL, CloneURL: info.WebURL + ".git", DefaultBranch: "main", HasIssues: true,
		})
		Must(t, info.Usable())
		Equal(t, "the owner's repositories", Try(client.Repositories(t.Context(), path.Dir(s.Repo), "")).Must(t), []forge.Info{info})
		Says(t, Try(client.Repositories(t.Context(), "nobody", "")).Err(), "no organization or user nobody")

		remote := Try(url.Parse(info.CloneURL)).Must(t)
		remote.User = url.UserPassword("x-access-token", Try(repository.GitToken(t.Context())).Must(t))
		Equal(t, "main", lab.Run(t, work, "git", "-c", "credential.helper=", "ls-remote", remote.String(), "main"), commit+"\trefs/heads/main\n")
	})
}

func TestAnArchivedRepository(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		s.Archive()
		Says(t, s.Open().Info().Usable(), s.Repo, "archived", "unarchive")
		Says(t, Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift"})).Err(), "archived", "unarchive")
	})
}

func TestIssuesTurnedOffAreNeitherEmptyNorGone(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		s.DisableIssues()
		Says(t, s.Open().Info().Usable(), s.Repo, "issues turned off", "turn on")
		Says(t, Try(s.Open().Issues(t.Context(), "")).Err(), "issues turned off")
		Says(t, Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift"})).Err(), "issues")
		err := Try(s.Repository.Issue(t.Context(), number)).Err()
		Says(t, err, "issues turned off")
		Equal(t, "gone", errors.Is(err, forge.ErrGone), false)
	})
}

func TestARenameFailsWritesUntilTheRepositoryIsOpenedAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		name := s.Rename("renamed")

		err := Try(s.Repository.EditIssue(t.Context(), number, forge.Edit{State: forge.Completed})).Err()
		Says(t, err, "renamed to "+name)
		Equal(t, "gone", errors.Is(err, forge.ErrGone), false)
		Says(t, Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift"})).Err(), "redirect", "renamed")
		Equal(t, "issues read under the old name", numbers(Try(s.Repository.Issues(t.Context(), "")).Must(t)), []int{number})

		reopened := s.Open()
		Equal(t, "name", reopened.Info().Name, name)
		Try(reopened.EditIssue(t.Context(), number, forge.Edit{State: forge.Completed})).Must(t)
		Equal(t, "open", s.Issue(number).Open, false)
	})
}

func TestWhoCanWrite(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		want := map[string]bool{
			Bot: true, Writer: true, strings.ToUpper(Writer): true, Member: true, Admin: true,
			Reader: false, "nobody": false, "": false, "../" + Writer: false,
		}
		ask := func() map[string]bool {
			got := map[string]bool{}
			for user := range want {
				got[user] = Try(s.Repository.CanWrite(t.Context(), user)).Must(t)
			}
			return got
		}
		Equal(t, "as a plain collaborator sees it", ask(), want)
		s.PromoteBot()
		Equal(t, "as an administrator sees it", ask(), want)
	})
}

func TestWhoIsInATeam(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		s.PromoteBot()
		for user, want := range map[string]bool{Member: true, Writer: false, "nobody": false, "": false} {
			Equal(t, user, Try(s.Repository.InTeam(t.Context(), s.Team, user)).Must(t), want)
		}
		Says(t, Try(s.Repository.InTeam(t.Context(), "platform", Member)).Err(), "OWNER/NAME")
	})
}

func TestPullRequests(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		Equal(t, "in an empty repository", len(Try(s.Repository.PullRequests(t.Context(), 10)).Must(t)), 0)
		var files []string
		for i := range 101 {
			files = append(files, fmt.Sprintf("stack/%03d.tf", i))
		}
		large := s.OpenPullRequest(Writer, "Large", files...)
		s.Close(Writer, s.OpenPullRequest(Writer, "Closed", "closed.tf"))
		NextSecond()
		small := s.OpenPullRequest(Member, "Small", "main.tf")

		got := Try(s.Repository.PullRequests(t.Context(), 10)).Must(t)
		want := []forge.PullRequest{{Number: small, Author: Member, Title: "Small", Base: "main"}, {Number: large, Author: Writer, Title: "Large", Base: "main"}}
		for i := range want {
			want[i].URL = fmt.Sprintf("%s/%s/%d", s.Repository.Info().WebURL, map[forge.Kind]string{forge.Gitea: "pulls", forge.GitHub: "pull"}[s.Kind], want[i].Number)
			want[i].Head, want[i].UpdatedAt = got[i].Head, got[i].UpdatedAt
		}
		Equal(t, "pull requests", got, want)
		Equal(t, "files", Try(s.Repository.PullFiles(t.Context(), got[1])).Must(t), files)
		Equal(t, "at most one", Try(s.Repository.PullRequests(t.Context(), 1)).Must(t), want[:1])
		Equal(t, "at most none", len(Try(s.Repository.PullRequests(t.Context(), 0)).Must(t)), 0)
	})
}

func TestAPullRequestsCommentAndStatus(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		ctx := t.Context()
		account := Try(s.Connect(s.URL, s.BotToken(true))).Must(t)
		repository := Try(account.Open(ctx, s.Repository.Info().Name)).Must(t)
		s.OpenIssue(Writer, "No pull request", "text")
		Equal(t, "with none open", Try(account.Stirred(ctx, s.Repository.Info().Name, time.Now().Add(-time.Minute))).Must(t), false)
		number := s.OpenPullRequest(Writer, "Tag it", "main.tf")
		pull := Try(repository.PullRequests(ctx, 1)).Must(t)[0]
		for since, want := range map[time.Duration]bool{-time.Minute: true, time.Minute: false} {
			Equal(t, "changed", Try(account.Stirred(ctx, s.Repository.Info().Name, time.Now().Add(since))).Must(t), want)
		}

		posted := Try(repository.CommentOnPull(ctx, number, 0, "first")).Must(t)
		Try(repository.CommentOnPull(ctx, number, posted.ID, "second")).Must(t)
		comments := Try(repository.PullComments(ctx, number)).Must(t)
		Equal(t, "comments", pie.Map(comments, func(c forge.Comment) string { return c.Author + ": " + c.Body }), []string{Bot + ": second"})

		Equal(t, "no status", Try(repository.Status(ctx, pull.Head, "ours")).Must(t), forge.Status{})
		latest := forge.Status{Name: "ours", State: forge.Success, Description: "Fine", URL: pull.URL}
		for _, status := range []forge.Status{{Name: "ours", State: forge.Failure}, latest, {Name: "theirs", State: forge.Pending}} {
			Must(t, repository.SetStatus(ctx, pull.Head, status))
		}
		Equal(t, "status", Try(repository.Status(ctx, pull.Head, "ours")).Must(t), latest)

		limited := Try(Try(s.Connect(s.URL, s.BotToken(false))).Must(t).Open(ctx, s.Repository.Info().Name)).Must(t)
		Equal(t, "refused", errors.Is(limited.SetStatus(ctx, pull.Head, latest), forge.ErrMayNotWrite), true)
	})
}
