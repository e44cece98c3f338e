package fakegithub

import (
	"net/http"
	"slices"
	"strings"
)

type label struct {
	id                       int64
	Name, Color, Description string
}

// findLabel ignores case, as GitHub does.
func findLabel(labels []*label, name string) *label {
	if i := slices.IndexFunc(labels, func(l *label) bool { return strings.EqualFold(l.Name, name) }); i >= 0 {
		return labels[i]
	}
	return nil
}

// attachLabels creates, in grey, those that the repository lacks.
func (s *Server) attachLabels(to *issue, names []string) {
	for _, name := range names {
		if findLabel(to.repo.labels, name) == nil {
			to.repo.labels = append(to.repo.labels, &label{id: s.nextID(), Name: name, Color: "ededed"})
		}
		if findLabel(to.labels, name) == nil {
			to.labels, to.updated = append(to.labels, findLabel(to.repo.labels, name)), now()
		}
	}
}

func (s *Server) listLabels(r *request) reply { return page(r, r.repo.labels, s.labelJSON) }

func (s *Server) createLabel(r *request) reply {
	made := &label{id: s.nextID()}
	r.decode(made)
	switch {
	case !s.canPush(r):
		return notFound()
	case findLabel(r.repo.labels, made.Name) != nil:
		return invalid("name", "already_exists")
	}
	r.repo.labels = append(r.repo.labels, made)
	return created(s.labelJSON(made))
}

func (s *Server) addLabels(r *request) reply {
	if !s.canPush(r) {
		return failure(http.StatusForbidden, "Must have admin rights to Repository.")
	}
	var wanted struct{ Labels []string }
	r.decode(&wanted)
	s.attachLabels(r.issue, wanted.Labels)
	return ok(each(r.issue.labels, s.labelJSON))
}

func (s *Server) removeLabel(r *request) reply {
	found := findLabel(r.issue.labels, r.PathValue("name"))
	if found == nil {
		return failure(http.StatusNotFound, "Label does not exist")
	}
	r.issue.labels, r.issue.updated = slices.DeleteFunc(r.issue.labels, func(l *label) bool { return l == found }), now()
	return ok(each(r.issue.labels, s.labelJSON))
}
