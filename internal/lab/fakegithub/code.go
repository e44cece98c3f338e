package fakegithub

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"path"
	"slices"
	"strings"
)

// This file reads and writes a repository's Git data, and takes dispatches.

// onCode is for a write that needs more than issues do.
func (s *Server) onCode(next handler) handler {
	return s.inRepo(func(r *request) reply {
		if r.by.issuesOnly || !s.canPush(r) {
			return failure(http.StatusForbidden, "Resource not accessible by personal access token")
		}
		return next(r)
	})
}

func (s *Server) getContents(r *request) reply {
	name := strings.Trim(r.PathValue("path"), "/")
	r.SetPathValue("path", cmp.Or(name, "/"))
	revision := r.URL.Query().Get("ref") + ":" + name
	entry := func(name, kind, sha string) object {
		links := object{}.fill(s.URL, "git html self")
		return object{"name": path.Base(name), "path": name, "type": kind, "sha": sha, "size": 0, "_links": links}.fill(s.URL, "url git_url html_url download_url")
	}
	if content, isFile := s.gitWith(r.repo, "", "cat-file", "blob", revision); isFile {
		sha, _ := s.git(r.repo, "rev-parse", revision)
		return ok(entry(name, "file", sha[0]).and(object{"encoding": "base64", "content": base64.StdEncoding.EncodeToString([]byte(content))}))
	}
	lines, isFolder := s.git(r.repo, "ls-tree", revision)
	if !isFolder {
		return notFound()
	}
	return ok(each(lines, func(line string) object {
		about, child, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		return entry(path.Join(name, child), cmp.Or(map[string]string{"040000": "dir", "120000": "symlink"}[fields[0]], "file"), fields[2])
	}))
}

func (s *Server) getGitCommit(r *request) reply {
	return s.gitCommit(r.repo, r.PathValue("commit_sha"), http.StatusOK)
}

func (s *Server) gitCommit(repo *repository, sha string, status int) reply {
	tree, found := s.git(repo, "rev-parse", "--verify", sha+"^{tree}")
	if !found {
		return notFound()
	}
	person := object{"name": "GitHub", "email": "github@example.test", "date": now()}
	return reply{status: status, body: object{
		"sha": sha, "node_id": sha, "message": "A commit", "parents": []object{}, "tree": object{"sha": tree[0], "url": s.URL},
		"verification": object{"verified": false, "reason": "unsigned"}.fill(nil, "signature payload verified_at"),
	}.fill(person, "author committer").fill(s.URL, "url html_url")}
}

func (s *Server) createTree(r *request) reply {
	var draft struct {
		Base string `json:"base_tree"`
		Tree []struct{ Path, Mode, Content string }
	}
	r.decode(&draft)
	if _, found := s.git(r.repo, "read-tree", draft.Base); !found {
		return invalid("base_tree", "invalid")
	}
	for _, entry := range draft.Tree {
		blob, _ := s.gitWith(r.repo, entry.Content, "hash-object", "-w", "--stdin")
		s.gitWith(r.repo, entry.Mode+" "+strings.TrimSpace(blob)+"\t"+entry.Path+"\n", "update-index", "--index-info")
	}
	tree, _ := s.git(r.repo, "write-tree")
	return created(object{"sha": tree[0], "tree": []object{}, "truncated": false})
}

func (s *Server) createGitCommit(r *request) reply {
	var draft struct {
		Message, Tree string
		Parents       []string
	}
	r.decode(&draft)
	sha, made := s.gitWith(r.repo, draft.Message, "commit-tree", draft.Tree, "-p", strings.Join(draft.Parents, ""))
	if !made {
		return invalid("tree", "invalid")
	}
	return s.gitCommit(r.repo, strings.TrimSpace(sha), http.StatusCreated)
}

func (s *Server) createRef(r *request) reply {
	var draft struct{ Ref, SHA string }
	r.decode(&draft)
	if _, isNew := s.git(r.repo, "update-ref", draft.Ref, draft.SHA, ""); !isNew {
		return failure(http.StatusUnprocessableEntity, "Reference already exists")
	}
	return created(object{"ref": draft.Ref, "node_id": draft.SHA, "url": s.URL, "object": object{"type": "commit", "sha": draft.SHA, "url": s.URL}})
}

// Dispatch is a workflow that was started.
type Dispatch struct {
	Workflow, Ref string
	Inputs        map[string]string
}

// Dispatches lists the workflows that were started, the oldest first.
func (s *Server) Dispatches(repo string) []Dispatch {
	defer s.lock()()
	return slices.Clone(s.mustFind(repo).dispatches)
}

func (s *Server) dispatch(r *request) reply {
	started := Dispatch{Workflow: r.PathValue("workflow_id")}
	r.decode(&started)
	if _, exists := s.git(r.repo, "cat-file", "-e", started.Ref+":.github/workflows/"+started.Workflow); !exists {
		return notFound()
	}
	r.repo.dispatches = append(r.repo.dispatches, started)
	return reply{status: http.StatusNoContent}
}
