package forge_test

import (
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
)

func always(*http.Request) bool { return true }

// cut answers with the first part of the forge's reply. If framed, HTTP itself shows no sign of the loss.
func cut(keep func(size int) int, framed bool) Interceptor {
	return func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		whole := httptest.NewRecorder()
		r.Header.Del("Accept-Encoding")
		forge.ServeHTTP(whole, r)
		part := whole.Body.Bytes()[:keep(whole.Body.Len())]
		maps.Copy(w.Header(), whole.Header())
		w.Header().Set("Content-Length", strconv.Itoa(whole.Body.Len()))
		if framed {
			w.Header().Set("Content-Length", strconv.Itoa(len(part)))
		}
		_, _ = w.Write(part)
	}
}

func TestAFaultyListIsRetriedOrAnError(t *testing.T) {
	half, nothing := func(size int) int { return size / 2 }, func(int) int { return 0 }
	onBoth(t, func(t *testing.T, s *Site) {
		want := []int{s.OpenIssue(Bot, "Drift", ""), s.OpenIssue(Bot, "Drift", "")}
		for name, fault := range map[string]Interceptor{
			"500":            Refuse(http.StatusInternalServerError),
			"429":            Refuse(http.StatusTooManyRequests),
			"403 with pause": Refuse(http.StatusForbidden, "Retry-After", "1"),
			"dropped":        DropReply,
			"cut":            cut(half, false),
			"cut and framed": cut(half, true),
			"emptied":        cut(nothing, true),
		} {
			s.Intercept(nil)
			repository := s.Open() // the last one may be waiting out a rate limit
			s.InterceptOnce(always, fault)
			Equal(t, name+" once", numbers(Try(repository.Issues(t.Context(), "")).Must(t)), want)
			s.Intercept(fault)
			Says(t, Try(repository.Issues(t.Context(), "")).Err(), "list the issues of "+s.Repo)
		}
	})
}

func TestACreateIsRepeatedOnlyAfterARateLimit(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		thread := s.OpenIssue(Bot, "Drift", "")
		for _, test := range []struct {
			name         string
			fault        Interceptor
			writes, made int
		}{
			{"a dropped reply", DropReply, 1, 1},
			{"500", Refuse(http.StatusInternalServerError), 1, 0},
			{"503 with a pause", Refuse(http.StatusServiceUnavailable, "Retry-After", "1"), 1, 0},
			{"429", Refuse(http.StatusTooManyRequests), 2, 1},
			{"403 with a pause", Refuse(http.StatusForbidden, "Retry-After", "1"), 2, 1},
		} {
			check := func(create func() error, count func() int) {
				before := count()
				s.ResetCounts()
				s.InterceptOnce(IsWrite, test.fault)
				Equal(t, test.name+": success", create() == nil, test.writes == 2)
				Equal(t, test.name+": writes", s.Writes(), test.writes)
				Equal(t, test.name+": made", count()-before, test.made)
			}
			check(func() error {
				return Try(s.Repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Assignees: []string{Writer}})).Err()
			}, func() int { return len(s.Issues()) })
			check(func() error { return Try(s.Repository.CreateComment(t.Context(), thread, "hello")).Err() },
				func() int { return len(s.Comments(thread)) })
		}
	})
}

func TestOtherWritesSurviveADroppedReply(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		ctx, repository, number := t.Context(), s.Repository, open(t, s, drift).Number
		kept, deleted := s.Comment(Writer, number, "kept"), s.Comment(Bot, number, "deleted")
		for _, write := range []func() error{
			func() error { return Try(repository.EditIssue(ctx, number, forge.Edit{Body: "second"})).Err() },
			func() error { return repository.RemoveLabel(ctx, number, drift.Name) },
			func() error { return repository.AddLabels(ctx, number, []forge.Label{drift}) },
			func() error { return repository.React(ctx, kept, forge.ThumbsUp) },
			func() error { return repository.DeleteComment(ctx, deleted) },
		} {
			s.InterceptOnce(IsWrite, DropReply)
			Must(t, write())
		}
		Equal(t, "body", s.Issue(number).Body, "second")
		Equal(t, "labels", s.Issue(number).Labels, []string{drift.Name})
		Equal(t, "comments", bodies(s.Comments(number)), []string{"kept"})
		Equal(t, "reactions", s.Reactions(kept), []Reaction{{User: Bot, Content: forge.ThumbsUp}})
	})
}

func TestALabelWhoseReplyWasDroppedIsNotCreatedTwice(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		s.InterceptOnce(IsWrite, DropReply)
		_ = s.Repository.AddLabels(t.Context(), number, []forge.Label{drift}) // only GitHub's can be repeated at once
		Must(t, s.Repository.AddLabels(t.Context(), number, []forge.Label{drift}))
		var defined []forge.Label
		s.Call(Admin, http.MethodGet, "/labels", nil, &defined)
		Equal(t, "labels", defined, []forge.Label{drift})
	})
}

func TestFailuresKeepTheirKind(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		faults := map[error]Interceptor{
			forge.ErrUnauthorized: Refuse(http.StatusUnauthorized),
			forge.ErrRateLimited:  Refuse(http.StatusForbidden, "Retry-After", "3600"),
		}
		for _, want := range []error{forge.ErrUnauthorized, forge.ErrRateLimited} { // a client that is rate limited asks nothing more
			s.Intercept(faults[want])
			Is(t, Try(s.Repository.Issues(t.Context(), "")).Err(), want)
			Is(t, Try(s.Repository.CreateComment(t.Context(), number, "hello")).Err(), want)
			Is(t, Try(s.Repository.CanWrite(t.Context(), Writer)).Err(), want)
			Is(t, Try(s.Repository.InTeam(t.Context(), s.Team, Member)).Err(), want)
		}
	})
}

func TestLostAccessIsNotADeletedIssue(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		s.Intercept(Refuse(http.StatusNotFound))
		err := Try(s.Repository.Issue(t.Context(), number)).Err()
		Says(t, err, "no repository "+s.Repo)
		Equal(t, "gone", errors.Is(err, forge.ErrGone), false)
		Says(t, s.Repository.DeleteComment(t.Context(), 1), "no repository "+s.Repo)
	})
}

func TestADroppedEditIsAnError(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		s.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			r.Method, r.Body, r.ContentLength = http.MethodGet, http.NoBody, 0
			forge.ServeHTTP(w, r)
		})
		Says(t, Try(s.Repository.EditIssue(t.Context(), number, forge.Edit{Body: strings.Repeat("a", 10)})).Err(), "did not store the body")
		Says(t, Try(s.Repository.EditIssue(t.Context(), number, forge.Edit{State: forge.Completed})).Err(), "left the state")
	})
}
