package fakegithub

import (
	"net/http"
	"slices"
	"time"
)

type comment struct {
	id               int64
	issue            *issue
	author, body     string
	created, updated time.Time
	isEdited         bool
	reactions        []reaction
}

type reaction struct{ login, content string }

func (s *Server) onComment(next func(*request, *comment) reply) handler {
	return s.inRepo(func(r *request) reply {
		for _, c := range r.repo.comments {
			if c.id == int64(r.number("comment_id")) && !c.issue.gone() {
				return next(r, c)
			}
		}
		return notFound()
	})
}

// listComments serves one issue's list and the repository's, which has those on pull requests too.
func (s *Server) listComments(r *request) reply {
	since, _ := time.Parse(time.RFC3339, r.URL.Query().Get("since")) // zero when absent
	comments := slices.DeleteFunc(slices.Clone(r.repo.comments), func(c *comment) bool {
		return c.issue.gone() || c.updated.Before(since) || (r.issue != nil && c.issue != r.issue)
	})
	if query := r.URL.Query(); query.Has("sort") && query.Get("direction") == "desc" {
		slices.Reverse(comments)
	}
	return page(r, comments, s.commentJSON)
}

// Age moves every issue and comment that a repository has now into the past.
func (s *Server) Age(repo string, by time.Duration) {
	defer s.lock()()
	found := s.mustFind(repo)
	for _, i := range found.issues {
		i.created, i.updated = i.created.Add(-by), i.updated.Add(-by)
	}
	for _, c := range found.comments {
		c.created, c.updated = c.created.Add(-by), c.updated.Add(-by)
	}
}

func (r *request) commentBody() (body string, valid bool) {
	var sent struct{ Body string }
	r.decode(&sent)
	return sent.Body, sent.Body != "" && len(sent.Body) <= maxBodyBytes
}

func (s *Server) createComment(r *request) reply {
	body, valid := r.commentBody()
	switch {
	case r.issue.isPull() && r.by.issuesOnly:
		return notAccessible()
	case r.issue.locked && !s.canPush(r):
		return failure(http.StatusForbidden, "Unable to create comment because issue is locked.")
	case !valid:
		return invalid("body", "custom")
	}
	made := &comment{id: s.nextID(), issue: r.issue, author: r.by.login, body: body, created: now()}
	made.updated, r.issue.updated = made.created, made.created
	r.repo.comments = append(r.repo.comments, made)
	return created(s.commentJSON(made))
}

// editComment keeps the author's name on the comment, whoever edits it.
func (s *Server) editComment(r *request, c *comment) reply {
	body, valid := r.commentBody()
	switch {
	case !s.canPush(r) && r.by.login != c.author:
		return notFound()
	case !valid:
		return invalid("body", "custom")
	}
	c.body, c.updated = body, now()
	c.isEdited = true
	return ok(s.commentJSON(c))
}

func (s *Server) deleteComment(r *request, c *comment) reply {
	if !s.canPush(r) && r.by.login != c.author {
		return failure(http.StatusForbidden, "Must have admin rights to Repository.")
	}
	r.repo.comments = slices.DeleteFunc(r.repo.comments, func(other *comment) bool { return other == c })
	return reply{status: http.StatusNoContent}
}

func (s *Server) listReactions(r *request, c *comment) reply {
	return page(r, c.reactions, s.reactionJSON)
}

func (s *Server) react(r *request, c *comment) reply {
	var sent struct{ Content string }
	r.decode(&sent)
	given := reaction{r.by.login, sent.Content}
	if slices.Contains(c.reactions, given) {
		return ok(s.reactionJSON(given))
	}
	c.reactions = append(c.reactions, given)
	return created(s.reactionJSON(given))
}
