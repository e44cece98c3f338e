// Package fakegithub is a small, stateful stand-in for GitHub Enterprise's REST API, for tests.
//
// It has the habits that a client must survive: paged lists, pull requests among issues, tokens
// that expire or may not ask who they are, bodies dropped in silence, lists that lag, redirects
// and rate limits. When DRIFTBOT_TEST_DATA holds GitHub's OpenAPI description, every request
// and reply is checked against it, and a violation fails the test.
package fakegithub

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// APIPath is where the API is, under Server.URL.
const APIPath = "/api/v3"

// Server is one fake GitHub. It is safe for concurrent use.
type Server struct {
	// URL is the server's address, with no trailing slash.
	URL string

	t        testing.TB
	contract *contract
	gitRoot  string
	started  time.Time
	charged  atomic.Int64

	mutex       sync.Mutex
	lastID      int64
	credentials map[string]*credential
	accounts    map[string]string            // login to "User", "Bot" or "Organization"
	teams       map[string]map[string]string // ORG/SLUG to login to membership state
	repos       []*repository
	app         *app
	lagging     bool
	blindFilter bool
	refusals    []reply
}

// request is an API request, with what the layers before its handler found out.
type request struct {
	*http.Request
	body  []byte
	by    *credential
	repo  *repository
	issue *issue
}

// reply is what a handler answers. Its body becomes JSON.
type reply struct {
	status int
	body   any
	header http.Header
}

type handler func(*request) reply

// New starts an empty server that ends with the test.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{
		t: t, gitRoot: t.TempDir(), started: now(),
		credentials: map[string]*credential{}, accounts: map[string]string{}, teams: map[string]map[string]string{},
	}
	var err error
	if s.contract, err = loadContract(); err != nil {
		t.Fatalf("GitHub's OpenAPI description: %v", err)
	}
	mux := http.NewServeMux()
	for route, handle := range s.routes() {
		method, path, _ := strings.Cut(route, " ")
		mux.HandleFunc(method+" "+APIPath+strings.Replace(path, "{path}", "{path...}", 1), s.serveAPI(path, handle))
	}
	mux.HandleFunc(APIPath+"/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the fake GitHub has no %s %s", r.Method, r.URL.Path)
		http.NotFound(w, r)
	})
	mux.HandleFunc("POST /api/graphql", s.serveGraphQL)
	mux.HandleFunc("/", s.serveSite)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-GitHub-Request-Id", rand.Text())
		mux.ServeHTTP(w, r)
	}))
	s.URL = "http://" + server.Listener.Addr().String()
	server.Start()
	t.Cleanup(server.Close)
	return s
}

// routes names each operation exactly as GitHub's description does.
func (s *Server) routes() map[string]handler {
	const repo, issue = "/repos/{owner}/{repo}", "/repos/{owner}/{repo}/issues/{issue_number}"
	const comment = repo + "/issues/comments/{comment_id}"
	return map[string]handler{
		"GET /app":               s.asApp(s.getApp),
		"GET /app/installations": s.asApp(s.listInstallations),
		"POST /app/installations/{installation_id}/access_tokens": s.asApp(s.createToken),
		"GET " + repo + "/installation":                           s.asApp(s.getInstallation),

		"GET /user":                      s.signedIn(s.getUser),
		"GET /user/repos":                s.signedIn(s.listOwnRepos),
		"GET /installation/repositories": s.signedIn(s.listInstalledRepos),
		"GET /orgs/{org}/repos":          s.signedIn(s.listOrgRepos),
		"GET /users/{username}/repos":    s.signedIn(s.listUserRepos),
		"GET /orgs/{org}/teams/{team_slug}/memberships/{username}": s.signedIn(s.getMembership),

		"GET " + repo: s.inRepo(s.getRepo),
		"GET " + repo + "/collaborators/{username}/permission":         s.inRepo(s.getPermission),
		"GET " + repo + "/assignees/{assignee}":                        s.inRepo(s.checkAssignee),
		"GET " + repo + "/labels":                                      s.inRepo(s.listLabels),
		"POST " + repo + "/labels":                                     s.inRepo(s.createLabel),
		"GET " + repo + "/commits":                                     s.inRepo(s.listCommits),
		"GET " + repo + "/compare/{basehead}":                          s.inRepo(s.compare),
		"GET " + repo + "/commits/{commit_sha}/pulls":                  s.inRepo(s.listPullsOfCommit),
		"GET " + repo + "/pulls":                                       s.inRepo(s.listPulls),
		"POST " + repo + "/pulls":                                      s.onCode(s.createPull),
		"GET " + repo + "/contents/{path}":                             s.inRepo(s.getContents),
		"GET " + repo + "/git/commits/{commit_sha}":                    s.inRepo(s.getGitCommit),
		"POST " + repo + "/git/trees":                                  s.onCode(s.createTree),
		"POST " + repo + "/git/commits":                                s.onCode(s.createGitCommit),
		"POST " + repo + "/git/refs":                                   s.onCode(s.createRef),
		"POST " + repo + "/actions/workflows/{workflow_id}/dispatches": s.onCode(s.dispatch),
		"GET " + repo + "/pulls/{pull_number}/files":                   s.inRepo(s.listFiles),
		"GET " + repo + "/commits/{ref}/statuses":                      s.inRepo(s.listStatuses),
		"POST " + repo + "/statuses/{sha}":                             s.onCode(s.createStatus),
		"GET " + repo + "/issues":                                      s.inRepo(s.listIssues),
		"POST " + repo + "/issues":                                     s.inRepo(s.createIssue),
		"GET " + repo + "/issues/comments":                             s.inRepo(s.listComments),

		"GET " + issue:                       s.onIssue(s.getIssue),
		"PATCH " + issue:                     s.onIssue(s.editIssue),
		"POST " + issue + "/labels":          s.onIssue(s.addLabels),
		"DELETE " + issue + "/labels/{name}": s.onIssue(s.removeLabel),
		"GET " + issue + "/comments":         s.onIssue(s.listComments),
		"POST " + issue + "/comments":        s.onIssue(s.createComment),

		"PATCH " + comment:               s.onComment(s.editComment),
		"DELETE " + comment:              s.onComment(s.deleteComment),
		"GET " + comment + "/reactions":  s.onComment(s.listReactions),
		"POST " + comment + "/reactions": s.onComment(s.react),
	}
}

func (s *Server) serveAPI(path string, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client went away
		}
		answer := s.answer(&request{Request: r, body: body}, handle)
		maps.Copy(w.Header(), answer.header)
		var encoded bytes.Buffer
		if answer.body != nil {
			w.Header().Set("Content-Type", "application/json; charset=utf-8")
			err = json.NewEncoder(&encoded).Encode(answer.body)
		}
		if err == nil && s.contract != nil {
			err = s.contract.check(exchange{path, r, body, answer.status, w.Header(), encoded.Bytes()})
		}
		if err != nil {
			s.t.Errorf("%s %s breaks GitHub's OpenAPI description: %v", r.Method, r.URL, err)
		}
		if r.Method == http.MethodGet && answer.status == http.StatusOK {
			// GitHub's tags hold for one token only.
			tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256([]byte(r.Header.Get("Authorization")+encoded.String())))
			w.Header().Set("ETag", tag)
			if r.Header.Get("If-None-Match") == tag {
				w.WriteHeader(http.StatusNotModified)
				return
			}
		}
		s.charged.Add(1)
		w.WriteHeader(answer.status)
		_, _ = encoded.WriteTo(w) // fails only when the client went away
	}
}

func (s *Server) answer(r *request, handle handler) reply {
	defer s.lock()()
	if len(s.refusals) > 0 {
		refusal := s.refusals[0]
		s.refusals = s.refusals[1:]
		return refusal
	}
	return handle(r)
}

// Charged returns how many requests have counted against the rate limit. One that got 304 does not.
func (s *Server) Charged() int { return int(s.charged.Load()) }

// ExhaustRateLimit refuses the next request as the hourly limit does, with its reset that far ahead.
func (s *Server) ExhaustRateLimit(reset time.Duration) {
	defer s.lock()()
	now := time.Now()
	s.refusals = append(s.refusals, failure(http.StatusForbidden, "API rate limit exceeded").
		with("Date", now.UTC().Format(http.TimeFormat)).
		with("X-RateLimit-Remaining", "0").with("X-RateLimit-Reset", strconv.FormatInt(now.Add(reset).Unix(), 10)))
}

// TripSecondaryLimit refuses the next request as the limit on bursts does.
func (s *Server) TripSecondaryLimit(retryAfter time.Duration) {
	defer s.lock()()
	s.refusals = append(s.refusals, failure(http.StatusForbidden, "You have exceeded a secondary rate limit").
		with("Retry-After", strconv.Itoa(int(retryAfter.Seconds()))))
}

// lock takes the server's lock and returns what releases it.
func (s *Server) lock() func() {
	s.mutex.Lock()
	return s.mutex.Unlock
}

func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}

// decode reads the request's JSON. What is malformed is left at zero, for the contract to report.
func (r *request) decode(into any) { _ = json.Unmarshal(r.body, into) }

// number returns a numeric part of the path, or 0.
func (r *request) number(name string) int {
	number, _ := strconv.Atoi(r.PathValue(name))
	return number
}

func (r reply) with(name, value string) reply {
	if r.header == nil {
		r.header = http.Header{}
	}
	r.header.Set(name, value)
	return r
}

func ok(body any) reply { return reply{status: http.StatusOK, body: body} }

func created(body any) reply { return reply{status: http.StatusCreated, body: body} }

func failure(status int, message string) reply {
	return reply{status: status, body: object{"message": message, "documentation_url": "https://docs.github.com/rest"}}
}

func notFound() reply { return failure(http.StatusNotFound, "Not Found") }

func notAccessible() reply {
	return failure(http.StatusForbidden, "Resource not accessible by integration")
}

func invalid(field, code string) reply {
	refusal := failure(http.StatusUnprocessableEntity, "Validation Failed")
	refusal.body.(object)["errors"] = []object{{"field": field, "code": code}}
	return refusal
}

// moved redirects to a path of the API, the way GitHub does for each method.
func moved(r *request, path string) reply {
	status := http.StatusTemporaryRedirect
	if r.Method == http.MethodGet {
		status = http.StatusMovedPermanently
	}
	target := *r.URL
	target.Scheme, target.Host, target.Path, target.RawPath = "http", r.Host, APIPath+path, ""
	return failure(status, "Moved Permanently").with("Location", target.String())
}

// now is in whole seconds, as GitHub's times are.
func now() time.Time { return time.Now().UTC().Truncate(time.Second) }
