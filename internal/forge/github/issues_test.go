package github_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/forge/github"
	. "driftbot/internal/lab/forgelab"
)

func TestTheReasonForClosingIsRecorded(t *testing.T) {
	s := GitHub(t)
	number := s.OpenIssue(Bot, "Drift", "")
	for _, state := range []forge.State{forge.NotPlanned, forge.Reopened, forge.Completed} {
		Try(s.Repository.EditIssue(t.Context(), number, forge.Edit{State: state})).Must(t)
		Equal(t, "reason", s.GitHub.StateReason(s.Repo, number), string(state))
	}
}

func TestAnOversizedBodyIsAnError(t *testing.T) {
	s := GitHub(t)
	huge := strings.Repeat("a", 300_000)
	Says(t, Try(s.Repository.EditIssue(t.Context(), s.OpenIssue(Bot, "Drift", "first"), forge.Edit{Body: huge})).Err(), "300000 bytes")
	Says(t, Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Body: huge, Assignees: []string{Writer}})).Err(), "422", "body")
	Is(t, Try(s.Repository.Attach(t.Context(), 1, forge.Attachment{Name: "report.json"})).Err(), forge.ErrUnsupported)
}

func TestTheLabelFindsWhatTheCreatorFilterMisses(t *testing.T) {
	s := GitHub(t)
	created := Try(s.Repository.CreateIssue(t.Context(), draft)).Must(t)
	s.GitHub.BlindCreatorFilter()
	Equal(t, "issues", Try(s.Open().Issues(t.Context(), "drift")).Must(t), []forge.Issue{created})
}

func TestANewIssueIsListedWhileGitHubLags(t *testing.T) {
	s := GitHub(t)
	s.GitHub.LagLists(true)
	want := []forge.Issue{Try(s.Repository.CreateIssue(t.Context(), draft)).Must(t)}
	Equal(t, "issues that another run sees", len(Try(s.Open().Issues(t.Context(), "drift")).Must(t)), 0)
	Equal(t, "issues", Try(s.Repository.Issues(t.Context(), "drift")).Must(t), want)

	s.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/issues/1") {
			Refuse(http.StatusNotFound)(w, r, forge)
		} else {
			forge.ServeHTTP(w, r)
		}
	})
	Equal(t, "issues while a direct read lags too", Try(s.Repository.Issues(t.Context(), "drift")).Must(t), want)
	err := Try(s.Repository.EditIssue(t.Context(), 1, forge.Edit{Body: "second"})).Err()
	Says(t, err, "does not show this new issue yet")
	Equal(t, "gone", errors.Is(err, forge.ErrGone), false)
}

func TestATransferredIssueIsNotFollowed(t *testing.T) {
	s := GitHub(t)
	s.GitHub.AddRepository("acme/other")
	s.GitHub.Grant("acme/other", Bot, "write")
	number := s.OpenIssue(Bot, "Drift", "")
	s.GitHub.TransferIssue(s.Repo, number, "acme/other")
	Is(t, Try(s.Repository.Issue(t.Context(), number)).Err(), forge.ErrGone)
	Is(t, Try(s.Repository.Comments(t.Context(), number)).Err(), forge.ErrGone)
	Is(t, Try(s.Repository.EditIssue(t.Context(), number, forge.Edit{State: forge.Completed})).Err(), forge.ErrGone)
	Is(t, Try(s.Repository.CreateComment(t.Context(), number, "hello")).Err(), forge.ErrGone)
}

func TestIssueZeroIsNotTheWholeRepository(t *testing.T) {
	s := GitHub(t)
	s.Comment(Writer, s.OpenIssue(Bot, "Drift", ""), "hello")
	Is(t, Try(s.Repository.Comments(t.Context(), 0)).Err(), forge.ErrGone)
}

func TestOnlyTenAreAssigned(t *testing.T) {
	s := GitHub(t)
	var people []string
	for i := range 12 {
		people = append(people, fmt.Sprint("person", i))
		s.GitHub.AddUser(people[i])
		s.GitHub.Grant(s.Repo, people[i], "write")
	}
	Equal(t, "assignees", Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Assignees: people})).Must(t).Assignees, people[:10])
}

func TestALabelInAnotherCaseIsTheSameLabel(t *testing.T) {
	s := GitHub(t)
	s.AddLabel(Writer, s.OpenIssue(Writer, "Other", ""), "Drift")
	Equal(t, "labels", Try(s.Repository.CreateIssue(t.Context(), draft)).Must(t).Labels, []string{"Drift"})
	Equal(t, "writes", s.Writes(), 1)
}

func TestBothRateLimitsAreWaitedOut(t *testing.T) {
	s := GitHub(t)
	var pauses []time.Duration
	repository := open(t, s, github.Options{Token: s.Token, HTTP: forge.HTTPOptions{Sleep: func(_ context.Context, pause time.Duration) error {
		pauses = append(pauses, pause)
		return nil
	}}})
	s.GitHub.ExhaustRateLimit(time.Minute)
	s.GitHub.TripSecondaryLimit(30 * time.Second)
	Try(repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift"})).Must(t)
	Equal(t, "pauses", pauses, []time.Duration{61 * time.Second, 30 * time.Second})

	s.GitHub.ExhaustRateLimit(time.Hour)
	Is(t, Try(repository.Issues(t.Context(), "")).Err(), forge.ErrRateLimited, "1h0m1s")
	s.ResetCounts()
	Is(t, Try(repository.Issues(t.Context(), "")).Err(), forge.ErrRateLimited)
	Equal(t, "requests during the pause", s.Reads(), 0)
}
