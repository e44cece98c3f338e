package forge_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
)

func open(t *testing.T, s *Site, labels ...forge.Label) forge.Issue {
	t.Helper()
	return Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Body: "first", Labels: labels})).Must(t)
}

func numbers(issues []forge.Issue) (found []int) {
	for _, issue := range issues {
		found = append(found, issue.Number)
	}
	return found
}

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }

func TestLifeOfAnIssue(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		const body = "<!-- marker -->\r\n- [x] 日本語 & <b>\n"
		created := Try(s.Repository.CreateIssue(t.Context(),
			forge.Draft{Title: "Drift", Body: body, Labels: []forge.Label{drift}, Assignees: []string{Writer}})).Must(t)
		want := forge.Issue{
			Number: 1, URL: s.Repository.Info().WebURL + "/issues/1", Author: s.Repository.Login(), Title: "Drift", Body: body,
			Open: true, Labels: []string{"drift"}, Assignees: []string{Writer}, UpdatedAt: created.UpdatedAt,
		}
		Equal(t, "created", created, want)

		s.EditTitle(Writer, 1, "A person's title")
		s.Comment(Writer, 1, "noted")
		want.Title, want.Comments = "A person's title", 1
		for _, step := range []struct {
			edit   forge.Edit
			change func()
		}{
			{forge.Edit{Body: "second"}, func() { want.Body = "second" }},
			{forge.Edit{State: forge.Completed}, func() { want.Open = false }},
			{forge.Edit{State: forge.NotPlanned}, func() {}},
			{forge.Edit{State: forge.Reopened, Title: "Again"}, func() { want.Open, want.Title = true, "Again" }},
		} {
			edited := Try(s.Repository.EditIssue(t.Context(), 1, step.edit)).Must(t)
			step.change()
			want.UpdatedAt = edited.UpdatedAt
			Equal(t, fmt.Sprintf("after %+v", step.edit), edited, want)
			Equal(t, "as a person sees it", s.Issue(1), want)
			Equal(t, "read back", Try(s.Repository.Issue(t.Context(), 1)).Must(t), want)
		}
	})
}

func TestAnEmptyEditWritesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := s.OpenIssue(Bot, "Drift", "first")
		Equal(t, "body", Try(s.Repository.EditIssue(t.Context(), number, forge.Edit{})).Must(t).Body, "first")
		Must(t, s.Repository.AddLabels(t.Context(), number, nil))
		Equal(t, "writes", s.Writes(), 0)
	})
}

func TestALongTitleIsShortened(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		for _, letter := range []string{"a", "語"} {
			title := Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: strings.Repeat(letter, 400)})).Must(t).Title
			if !strings.HasPrefix(title, strings.Repeat(letter, 80)) || !strings.HasSuffix(title, letter+"…") || utf8.RuneCountInString(title) > 255 {
				t.Errorf("the title is %q, want its start and an ellipsis", title)
			}
		}
	})
}

func TestIssuesAreTheBotsOwnWhateverTheirLabels(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		labelled, unlabelled, closed := open(t, s, drift), open(t, s, drift), open(t, s, drift)
		s.RemoveLabel(Writer, unlabelled.Number, drift.Name)
		s.Close(Writer, closed.Number)
		s.AddLabel(Writer, s.OpenIssue(Writer, "Drift", "an imitation"), drift.Name)
		s.PromoteBot()
		s.AddLabel(Writer, s.OpenPullRequest(Writer, "A fix", "main.tf"), drift.Name)

		for _, label := range []string{drift.Name, "unknown", ""} {
			Equal(t, "issues by the label "+label, numbers(Try(s.Open().Issues(t.Context(), label)).Must(t)),
				[]int{labelled.Number, unlabelled.Number, closed.Number})
		}
	})
}

func TestManyIssuesAtOnceShareOneLabelAndAreAllListed(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		var group errgroup.Group
		group.SetLimit(4)
		var want []int
		for number := 1; number <= 105; number++ {
			want = append(want, number)
			group.Go(func() error {
				return Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Labels: []forge.Label{drift}})).Err()
			})
		}
		Must(t, group.Wait())
		Equal(t, "writes", s.Writes(), len(want)+1)
		if s.Reads() > 2 {
			t.Errorf("%d reads, want the labels listed once", s.Reads())
		}
		repository := s.Open()
		Equal(t, "issues", numbers(Try(repository.Issues(t.Context(), drift.Name)).Must(t)), want)

		var pages atomic.Int64
		s.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			if pages.Add(1) == 1 {
				forge.ServeHTTP(w, r)
			} else {
				Refuse(http.StatusBadGateway)(w, r, forge)
			}
		})
		issues, err := repository.Issues(t.Context(), drift.Name)
		Says(t, err, "502")
		Equal(t, "issues when the second page fails", len(issues), 0)
	})
}

func TestRefusedAssigneesAreLeftOut(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		org, _, _ := strings.Cut(s.Repo, "/")
		issue := Try(s.Repository.CreateIssue(t.Context(),
			forge.Draft{Title: "Drift", Assignees: []string{"nobody", Writer, org, s.Team, Member}})).Must(t)
		Equal(t, "assignees", sorted(issue.Assignees), []string{Writer, Member})
		Equal(t, "issues", len(s.Issues()), 1)
	})
}

func TestLabels(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s, drift).Number
		s.AddLabel(Writer, number, "a")
		awkward := []forge.Label{{Name: "a#b"}, {Name: "risk/high", Color: "#ff0000"}, {Name: "risk: 50% ?"}}
		for range 2 {
			Must(t, s.Repository.AddLabels(t.Context(), number, awkward))
		}
		Equal(t, "labels", sorted(s.Issue(number).Labels), []string{"a", "a#b", "drift", "risk/high", "risk: 50% ?"})

		for _, label := range slices.Concat(awkward, awkward, []forge.Label{{Name: "unknown"}}) {
			Must(t, s.Repository.RemoveLabel(t.Context(), number, label.Name))
		}
		Equal(t, "labels left", sorted(s.Issue(number).Labels), []string{"a", "drift"})

		var defined []forge.Label
		s.Call(Admin, http.MethodGet, "/labels", nil, &defined)
		if len(defined) != 5 || !slices.Contains(defined, drift) {
			t.Errorf("the repository's labels are %v, want five with %v among them", defined, drift)
		}
	})
}

func TestALabelOnALaterPageIsNotCreatedAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		for i := range 101 {
			s.Call(Admin, http.MethodPost, "/labels", map[string]string{"name": fmt.Sprintf("l%03d", i), "color": "ffffff"}, nil)
		}
		Equal(t, "labels", open(t, s, forge.Label{Name: "l100"}).Labels, []string{"l100"})
		Equal(t, "writes", s.Writes(), 1)
	})
}

func TestADeletedIssueIsGone(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		ctx, repository, number := t.Context(), s.Repository, open(t, s).Number
		comment := s.Comment(Writer, number, "hello")
		s.DeleteIssue(number)
		Is(t, Try(repository.Issue(ctx, number)).Err(), forge.ErrGone)
		Is(t, Try(repository.EditIssue(ctx, number, forge.Edit{Body: "second"})).Err(), forge.ErrGone)
		Is(t, Try(repository.Comments(ctx, number)).Err(), forge.ErrGone)
		Is(t, Try(repository.CreateComment(ctx, number, "hello")).Err(), forge.ErrGone)
		Is(t, repository.AddLabels(ctx, number, []forge.Label{drift}), forge.ErrGone)
		Is(t, repository.RemoveLabel(ctx, number, drift.Name), forge.ErrGone)
		Is(t, repository.React(ctx, comment, forge.ThumbsUp), forge.ErrGone)
		Is(t, Try(repository.HasReacted(ctx, comment)).Err(), forge.ErrGone)
		Equal(t, "issues", len(Try(repository.Issues(ctx, drift.Name)).Must(t)), 0)
	})
}

func TestALockedIssueStillTakesTheBotsWrites(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		s.LockIssue(number)
		Try(s.Repository.CreateComment(t.Context(), number, "still here")).Must(t)
		Equal(t, "comments", Try(s.Repository.EditIssue(t.Context(), number, forge.Edit{Body: "second"})).Must(t).Comments, 1)
	})
}

func TestALongBodyInAnyScriptIsStoredAsItIs(t *testing.T) {
	Each(t, func(t *testing.T, s *Site) {
		body := strings.Repeat("値を変更 → é🙂", 2000)
		issue := Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Body: body})).Must(t)
		Equal(t, "stored as it is", s.Issue(issue.Number).Body == body, true)
	})
}
