package forgelab

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/lab"
)

// Reaction is one person's reaction to a comment.
type Reaction struct {
	User    string
	Content forge.Reaction
}

type account struct{ Login string }

// record holds the fields of an issue, a comment or a reaction, which both forges name alike.
type record struct {
	ID                          int64
	Number, Comments            int
	Title, Body, State, Content string
	User                        account
	Assignees                   []account
	Labels                      []struct{ Name string }
	Node                        string    `json:"node_id"`
	HTMLURL                     string    `json:"html_url"`
	CreatedAt                   time.Time `json:"created_at"`
	UpdatedAt                   time.Time `json:"updated_at"`
	PullRequest                 *struct{} `json:"pull_request"`
}

// Call makes a JSON request as one of the Site's accounts, to a path under the repository's
// API address such as "/issues/1". in and out may be nil.
func (s *Site) Call(as, method, path string, in, out any) {
	s.t.Helper()
	s.must(lab.CallJSON(method, s.api+"/repos/"+s.name+path, "token "+s.tokens[as], in, out))
}

// Issues returns everyone's issues, open or closed, lowest number first, and no pull request.
func (s *Site) Issues() []forge.Issue {
	s.t.Helper()
	var issues []forge.Issue
	for _, found := range s.list("/issues?state=all&") {
		if found.PullRequest == nil {
			issues = append(issues, found.issue())
		}
	}
	return issues
}

// Issue returns one issue.
func (s *Site) Issue(number int) forge.Issue {
	s.t.Helper()
	var found record
	s.Call(Admin, http.MethodGet, issuePath(number), nil, &found)
	return found.issue()
}

// Comments returns an issue's comments, oldest first.
func (s *Site) Comments(number int) []forge.Comment {
	s.t.Helper()
	var comments []forge.Comment
	for _, found := range s.list(issuePath(number) + "/comments?") {
		comments = append(comments, forge.Comment{
			ID: found.ID, Issue: number, Author: found.User.Login, Body: found.Body,
			CreatedAt: found.CreatedAt, UpdatedAt: found.UpdatedAt, Node: found.Node,
		})
	}
	return comments
}

// Reactions returns the reactions to a comment.
func (s *Site) Reactions(comment int64) []Reaction {
	s.t.Helper()
	var found []record
	s.Call(Admin, http.MethodGet, commentPath(comment)+"/reactions", nil, &found)
	var reactions []Reaction
	for _, reaction := range found {
		reactions = append(reactions, Reaction{reaction.User.Login, forge.Reaction(reaction.Content)})
	}
	return reactions
}

// list reads pages until one adds nothing, since Gitea repeats an issue's comments on every page.
func (s *Site) list(pathAndQuery string) []record {
	s.t.Helper()
	var all []record
	for page := 1; ; page++ {
		var batch []record
		s.Call(Admin, http.MethodGet, fmt.Sprintf("%slimit=50&per_page=50&page=%d", pathAndQuery, page), nil, &batch)
		before := len(all)
		all = append(all, batch...)
		slices.SortFunc(all, func(a, b record) int { return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.ID, b.ID)) })
		if all = slices.CompactFunc(all, func(a, b record) bool { return a.ID == b.ID }); len(all) == before {
			return all
		}
	}
}

func (r record) issue() forge.Issue {
	issue := forge.Issue{
		Number: r.Number, URL: r.HTMLURL, Author: r.User.Login, Title: r.Title, Body: r.Body,
		Open: r.State == "open", Comments: r.Comments, UpdatedAt: r.UpdatedAt,
	}
	for _, label := range r.Labels {
		issue.Labels = append(issue.Labels, label.Name)
	}
	for _, assignee := range r.Assignees {
		issue.Assignees = append(issue.Assignees, assignee.Login)
	}
	return issue
}

func issuePath(number int) string { return fmt.Sprintf("/issues/%d", number) }

func commentPath(id int64) string { return fmt.Sprintf("/issues/comments/%d", id) }

// Pull is a pull request.
type Pull struct {
	Number             int
	Title, Body, State string
	Head               struct{ Ref string }
}

// Pulls returns every pull request, lowest number first.
func (s *Site) Pulls() []Pull {
	s.t.Helper()
	var pulls []Pull
	s.Call(Admin, http.MethodGet, "/pulls?state=all", nil, &pulls)
	slices.SortFunc(pulls, func(a, b Pull) int { return a.Number - b.Number })
	return pulls
}

// Started returns how many runs of workflows have been started.
func (s *Site) Started() int { return s.backend.started() }
