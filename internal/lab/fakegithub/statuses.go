package fakegithub

import (
	"net/http"
	"slices"
	"strings"
)

type status struct {
	commit                      string
	State, Context, Description string
	URL                         string `json:"target_url"`
}

func (s *Server) createStatus(r *request) reply {
	const longestDescription = 140
	given := status{commit: r.PathValue("sha")}
	r.decode(&given)
	if strings.Trim(given.commit, "0") == "" {
		return failure(http.StatusUnprocessableEntity, "No commit found for SHA: "+given.commit)
	}
	if len([]rune(given.Description)) > longestDescription {
		return invalid("description", "custom")
	}
	r.repo.statuses = slices.Insert(r.repo.statuses, 0, given)
	return created(s.statusJSON(given))
}

// listStatuses lists the newest first.
func (s *Server) listStatuses(r *request) reply {
	own := slices.DeleteFunc(slices.Clone(r.repo.statuses), func(given status) bool { return given.commit != r.PathValue("ref") })
	return page(r, own, s.statusJSON)
}

func (s *Server) statusJSON(given status) object {
	return s.node(1, object{"state": given.State, "context": given.Context, "description": given.Description, "target_url": given.URL}).
		fill(nil, "avatar_url creator").fill(s.started, "created_at updated_at")
}
