package fakegithub

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
)

// serveGraphQL answers the two queries that driftbot makes, which any token may.
func (s *Server) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	var sent struct {
		Query     string
		Variables struct{ ID string }
	}
	_ = json.NewDecoder(r.Body).Decode(&sent) // what is malformed has no query
	answer := s.answer(&request{Request: r}, s.signedIn(func(r *request) reply {
		switch {
		case strings.Contains(sent.Query, "viewer"):
			return ok(object{"data": object{"viewer": object{"login": r.by.login}}})
		case strings.Contains(sent.Query, "on IssueComment {lastEditedAt}"):
			return s.lastEdit(r, sent.Variables.ID)
		}
		s.t.Errorf("the fake GitHub has no answer to the GraphQL query %q", sent.Query)
		return notFound()
	}))
	maps.Copy(w.Header(), answer.header)
	w.WriteHeader(answer.status)
	_ = json.NewEncoder(w).Encode(answer.body) // fails only when the client went away
}

func (s *Server) lastEdit(r *request, node string) reply {
	for _, repo := range s.repos {
		for _, c := range repo.comments {
			if fmt.Sprint("node", c.id) != node || s.permission(repo, r.by) == "none" {
				continue
			}
			found := object{"lastEditedAt": nil}
			if c.isEdited {
				found["lastEditedAt"] = c.updated
			}
			return ok(object{"data": object{"node": found}})
		}
	}
	return ok(object{"data": object{"node": nil}, "errors": []object{{"type": "NOT_FOUND", "message": "Could not resolve to a node"}}})
}
