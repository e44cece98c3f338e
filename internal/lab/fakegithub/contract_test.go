package fakegithub

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"driftbot/internal/lab"
)

// witness stands in for a test that the server is expected to fail.
type witness struct {
	testing.TB
	failure atomic.Value
}

func (w *witness) Errorf(format string, args ...any) { w.failure.Store(fmt.Sprintf(format, args...)) }

func (w *witness) take() string {
	failure, _ := w.failure.Swap("").(string)
	return failure
}

func TestTheOpenAPIDescriptionCatchesViolations(t *testing.T) {
	lab.ExternalData(t, "github", "openapi-subset.json")
	test := &witness{TB: t}
	s := New(test)
	token := s.AddUser("alice")
	s.AddRepository("alice/infra")
	verdict := func(what, want string) {
		t.Helper()
		if got := test.take(); !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s: the test failed with %q, want %q", what, got, want)
		}
	}

	for _, request := range []struct {
		method, path string
		body         any
		want         string
	}{
		{http.MethodPost, "/issues", object{"title": "Drift"}, ""},
		{http.MethodPost, "/issues", object{"body": "no title"}, `"title" is missing`},
		{http.MethodPatch, "/issues/1", object{"state_reason": "fixed"}, "state_reason"},
		{http.MethodPost, "/issues/1/labels", []string{"drift"}, "must be an object"},
		{http.MethodGet, "/issues?state=any", nil, `"state"`},
		{http.MethodGet, "/issues/one", nil, `"issue_number"`},
		{http.MethodGet, "/wiki", nil, "has no GET"},
	} {
		// The verdict on the traffic is under test here, not the status.
		_ = lab.CallJSON(request.method, s.URL+APIPath+"/repos/alice/infra"+request.path, "token "+token, request.body, nil)
		verdict(request.method+" "+request.path, request.want)
	}

	for want, answer := range map[string]reply{
		"":                  ok(s.profileJSON("alice")),
		"is missing":        ok(s.userJSON("alice").and(object{"user_view_type": "public"})),
		"never answers 201": created(s.profileJSON("alice")),
		"must be a string":  {status: http.StatusTooManyRequests, body: object{"message": 1}},
	} {
		s.serveAPI("/user", func(*request) reply { return answer })(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/user", nil))
		verdict("a reply", want)
	}
	s.serveAPI("/invented", s.signedIn(s.getUser))(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/invented", nil))
	verdict("an invented operation", "no such operation")
}
