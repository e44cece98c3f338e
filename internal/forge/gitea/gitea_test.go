package gitea_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/forge/gitea"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestMain(m *testing.M) {
	lab.UseTools()
	defer Stop()
	m.Run()
}

var drift = []forge.Label{{Name: "drift"}}

func site(t *testing.T) *Site {
	t.Helper()
	t.Parallel()
	return Gitea(t)
}

// openWith opens a repository with a new token of the bot's.
func openWith(t *testing.T, s *Site, repo string, scopes ...string) (forge.Repository, error) {
	t.Helper()
	token := Try(s.Gitea.SignIn(Bot, scopes...)).Must(t).Token
	return Try(s.Connect(s.URL, token)).Must(t).Open(t.Context(), repo)
}

// rewrite lets a test change the replies to the paths that end in suffix.
func rewrite(s *Site, suffix string, change func(header http.Header, body []byte) []byte) {
	s.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		reply := httptest.NewRecorder()
		r.Header.Del("Accept-Encoding")
		forge.ServeHTTP(reply, r)
		body := reply.Body.Bytes()
		if strings.HasSuffix(r.URL.Path, suffix) {
			body = change(reply.Header(), body)
		}
		maps.Copy(w.Header(), reply.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(reply.Code)
		_, _ = w.Write(body)
	})
}

func TestGitHubIsRefusedBeforeAnyRequest(t *testing.T) {
	for _, url := range []string{"github.com", "https://api.github.com/"} {
		Says(t, Try(gitea.New(gitea.Options{URL: url, Token: "x"})).Err(), "--forge github")
	}
	Says(t, Try(gitea.New(gitea.Options{Token: "x"})).Err(), "missing", "--forge-url")
}

func TestAMissingScopeIsNamed(t *testing.T) {
	s := site(t)
	Says(t, Try(openWith(t, s, s.Repo, "write:issue", "read:repository")).Err(), "required=[read:user]", "make a token")
	Says(t, Try(openWith(t, s, s.Repo, "write:issue", "read:user")).Err(), "required=[read:repository]", "make a token")
	reader := Try(openWith(t, s, s.Repo, "read:issue", "read:repository", "read:user")).Must(t)
	Says(t, Try(reader.CreateIssue(t.Context(), forge.Draft{Title: "Drift"})).Err(), "required=[write:issue]", "make a token")
}

func TestIssuesNeedNoOrganizationScope(t *testing.T) {
	s := site(t)
	repository := Try(openWith(t, s, s.Repo, "write:issue", "read:repository", "read:user")).Must(t)
	Equal(t, "labels", Try(repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Labels: drift})).Must(t).Labels, []string{"drift"})
	Equal(t, "a team member can write", Try(repository.CanWrite(t.Context(), Member)).Must(t), true)
	Is(t, Try(repository.InTeam(t.Context(), s.Team, Member)).Err(), forge.ErrCannotTell, "read:organization")
}

func TestAReadOnlyBotIsToldWhatItLacks(t *testing.T) {
	s := site(t)
	Must(t, s.Gitea.AddCollaborator(s.Repo, Bot, "read"))
	Says(t, Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Labels: drift})).Err(), "write access")
	Equal(t, "the bot can write", Try(s.Repository.CanWrite(t.Context(), Bot)).Must(t), false)
}

func TestAnOutsideTrackerCountsAsIssuesOff(t *testing.T) {
	s := site(t)
	s.Call(Admin, http.MethodPatch, "", map[string]any{
		"has_issues": true, "external_tracker": map[string]string{"external_tracker_url": "https://tracker.example.test"},
	}, nil)
	Says(t, s.Open().Info().Usable(), "built-in issue tracker")
}

func TestTheVersionIsNeverAsked(t *testing.T) {
	s := site(t)
	rewrite(s, "/version", func(http.Header, []byte) []byte {
		t.Error("the client asked for the version")
		return []byte(`{"version": "13.0.0-dev-1+gitea-1.22.0"}`)
	})
	Equal(t, "number", Try(s.Open().CreateIssue(t.Context(), forge.Draft{Title: "Drift", Labels: drift})).Must(t).Number, 1)
}

func TestAnOrganizationsLabelIsUsedNotCopied(t *testing.T) {
	s := site(t)
	Must(t, s.Gitea.Call(s.Gitea.Admin, http.MethodPost, "/orgs/"+path.Dir(s.Repo)+"/labels", map[string]string{"name": "drift", "color": "ffffff"}, nil))
	issue := Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Labels: drift})).Must(t)
	Equal(t, "labels", issue.Labels, []string{"drift"})
	Equal(t, "writes", s.Writes(), 1)
	Must(t, s.Repository.RemoveLabel(t.Context(), issue.Number, "drift"))
	Equal(t, "labels left", len(s.Issue(issue.Number).Labels), 0)
}

func TestEveryLabelOfANameIsRemoved(t *testing.T) {
	s := site(t)
	number := s.OpenIssue(Bot, "Drift", "")
	for range 2 {
		s.Call(Admin, http.MethodPost, "/labels", map[string]string{"name": "drift", "color": "ffffff"}, nil)
	}
	s.AddLabel(Writer, number, "drift")
	Equal(t, "labels", s.Issue(number).Labels, []string{"drift", "drift"})
	Must(t, s.Repository.RemoveLabel(t.Context(), number, "drift"))
	Equal(t, "labels left", len(s.Issue(number).Labels), 0)
}

func TestALabelDeletedSinceItWasCachedComesBack(t *testing.T) {
	s := site(t)
	deleteLabel := func() {
		var labels []struct{ ID int64 }
		s.Call(Admin, http.MethodGet, "/labels", nil, &labels)
		s.Call(Admin, http.MethodDelete, fmt.Sprint("/labels/", labels[0].ID), nil, nil)
	}
	for range 2 {
		issue := Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Labels: drift})).Must(t)
		Equal(t, "labels of a new issue", issue.Labels, []string{"drift"})
		deleteLabel()
	}
	Must(t, s.Repository.AddLabels(t.Context(), 1, drift))
	Equal(t, "labels added", s.Issue(1).Labels, []string{"drift"})
}

func TestAnAssigneeWhoLostAccessSinceItWasCachedCostsNoIssue(t *testing.T) {
	s := site(t)
	draft := forge.Draft{Title: "Drift", Assignees: []string{Writer}}
	Try(s.Repository.CreateIssue(t.Context(), draft)).Must(t)
	s.Call(Admin, http.MethodDelete, "/collaborators/"+Writer, nil, nil)
	Equal(t, "assignees", len(Try(s.Repository.CreateIssue(t.Context(), draft)).Must(t).Assignees), 0)
	Equal(t, "issues", len(s.Issues()), 2)
}

func TestAnOpenDependencyBlocksClosing(t *testing.T) {
	s := site(t)
	blocked, blocker := s.OpenIssue(Bot, "Drift", ""), s.OpenIssue(Writer, "First this", "")
	s.Call(Admin, http.MethodPost, fmt.Sprintf("/issues/%d/dependencies", blocked),
		map[string]any{"owner": path.Dir(s.Repo), "repo": path.Base(s.Repo), "index": blocker}, nil)
	Says(t, Try(s.Repository.EditIssue(t.Context(), blocked, forge.Edit{State: forge.Completed})).Err(), "412", "remove the dependencies")
}

func TestAttachReplacesOnlyTheFileThatItIsToldTo(t *testing.T) {
	s := site(t)
	number := s.OpenIssue(Bot, "Drift", "")
	attach := func(number int, name, content string, replaces int64) (int64, error) {
		return s.Repository.Attach(t.Context(), number, forge.Attachment{Name: name, Content: []byte(content), Replaces: replaces})
	}
	renamed := Try(attach(number, "other.txt", "1", 0)).Must(t)
	earlier := Try(attach(number, "report.json", "22", renamed)).Must(t)
	s.InterceptOnce(IsWrite, Refuse(http.StatusTooManyRequests))
	Try(attach(number, "report.json", "333", earlier)).Must(t)
	Is(t, Try(attach(number, "plan.tfplan", "4444", 0)).Err(), forge.ErrUnsupported, "[attachment]")
	Is(t, Try(attach(number+1, "report.json", "", 0)).Err(), forge.ErrGone)

	type file struct {
		Name string
		Size int
	}
	var files []file
	s.Call(Admin, http.MethodGet, fmt.Sprintf("/issues/%d/assets", number), nil, &files)
	Equal(t, "files", files, []file{{"other.txt", 1}, {"report.json", 3}})
}

func TestAMigratedCommentHasNoAuthor(t *testing.T) {
	s := site(t)
	number := s.OpenIssue(Bot, "Drift", "")
	s.Comment(Admin, number, "/driftbot ignore *")
	rewrite(s, "/comments", func(_ http.Header, body []byte) []byte {
		return bytes.ReplaceAll(body, []byte(`"original_author":""`), []byte(`"original_author":"a stranger"`))
	})
	Equal(t, "author", Try(s.Repository.Comments(t.Context(), number)).Must(t)[0].Author, "")
}

func TestListsStayWhole(t *testing.T) {
	s := site(t)
	const count = 7
	for range count {
		s.Comment(Writer, s.OpenIssue(Bot, "Drift", ""), "hello")
	}
	// A server that caps pages at two.
	capped := func(between func(page string), hide ...string) {
		s.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			between(r.URL.Query().Get("page"))
			r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=50", "limit=2", 1)
			forge.ServeHTTP(hiding{w, hide}, r)
		})
	}
	for _, hide := range [][]string{nil, {"Link"}, {"Link", "X-Total-Count"}} {
		capped(func(string) {}, hide...)
		Equal(t, fmt.Sprint("issues without ", hide), len(Try(s.Repository.Issues(t.Context(), "")).Must(t)), count)
		Equal(t, fmt.Sprint("comments without ", hide), len(Try(s.Repository.CommentsBetween(t.Context(), time.Time{}, time.Now().Add(time.Hour))).Must(t)), count)
		Equal(t, fmt.Sprint("one issue's comments without ", hide), len(Try(s.Repository.Comments(t.Context(), 1)).Must(t)), 1)
	}

	pending := make(chan int, 1)
	pending <- count
	capped(func(page string) {
		if page == "2" && len(pending) > 0 {
			s.DeleteIssue(<-pending)
		}
	})
	Equal(t, "issues when one is deleted between pages", Try(s.Repository.Issues(t.Context(), "")).Must(t), s.Issues())

	rewrite(s, "/issues", func(http.Header, []byte) []byte { return []byte("[]") })
	Says(t, Try(s.Repository.Issues(t.Context(), "")).Err(), "shorter than")
}

// hiding drops headers from a reply, as some proxies do.
type hiding struct {
	http.ResponseWriter
	names []string
}

func (h hiding) WriteHeader(status int) {
	for _, name := range h.names {
		h.Header().Del(name)
	}
	h.ResponseWriter.WriteHeader(status)
}

func TestLinksLeadToRealPages(t *testing.T) {
	s := site(t)
	const file = "a (old)/é #1.tf"
	work := t.TempDir()
	lab.WriteFiles(t, work, map[string]string{file: "one\n"})
	first := lab.Commit(t, work, "First")
	s.Push(work)
	s.OpenPullRequest(Writer, "Makes sure that Gitea has seen the push", "main.tf")
	s.Call(Admin, http.MethodPatch, "", map[string]bool{"private": false}, nil)
	for _, link := range []string{s.Repository.Info().CommitURL(first), s.Repository.Info().FileURL(first, file, 1)} {
		Must(t, lab.CallJSON(http.MethodGet, link, "", nil, nil))
	}
}

func TestARenamedFileHasBothNames(t *testing.T) {
	s := site(t)
	s.Close(Writer, s.OpenPullRequest(Writer, "Gives the repository its README.md", "main.tf"))
	s.Call(Writer, http.MethodPost, "/contents", map[string]any{
		"new_branch": "move", "files": []map[string]string{{"operation": "rename", "from_path": "README.md", "path": "docs/README.md"}},
	}, nil)
	s.Call(Writer, http.MethodPost, "/pulls", map[string]string{"title": "Move", "base": "main", "head": "move"}, nil)
	Equal(t, "files", Try(s.Repository.PullFiles(t.Context(), Try(s.Repository.PullRequests(t.Context(), 1)).Must(t)[0])).Must(t), []string{"docs/README.md", "README.md"})
}

func TestWhatTheFeedShowsOfAComment(t *testing.T) {
	s := site(t)
	number := s.OpenIssue(Bot, "Drift", "")
	unedited := func(body string) (string, error) {
		comment := s.Comments(number)[0]
		comment.Body = body
		comment.UpdatedAt = comment.CreatedAt
		return s.Repository.Unedited(t.Context(), comment)
	}
	long := "one\r\ntwo|\r\n" + strings.Repeat("长", 300)
	s.Comment(Writer, number, long)
	for range 55 {
		s.Comment(Reader, number, "a page of the feed")
	}
	Equal(t, "of a long one", Try(unedited(long)).Must(t), "one\r\ntwo|\r\n")

	t.Log("Forgejo keeps only the first line.")
	s.Intercept(Rewrite(func(object map[string]any) {
		if object["op_type"] != nil {
			object["content"] = `["1","one|two"]`
		}
	}))
	Equal(t, "of two lines", Try(unedited("one|two\nthree")).Must(t), "one|two")
	Equal(t, "of a longer line", Try(unedited("one|two three")).Must(t), "")
	Is(t, Try(unedited("three")).Err(), forge.ErrEdited)
}
