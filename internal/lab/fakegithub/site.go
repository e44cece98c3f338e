package fakegithub

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// serveSite answers what is not the API: Git for a repository's clone address, and otherwise a web page.
func (s *Server) serveSite(w http.ResponseWriter, r *http.Request) {
	name, operation, isGit := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), ".git/")
	if !isGit {
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, "<!DOCTYPE html><title>Page not found</title>")
		return
	}
	_, token, _ := r.BasicAuth()
	folder, err := s.gitFolder(name, token)
	if err == nil && folder == "" {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if err == nil {
		err = serveGit(w, r, folder, operation)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// gitFolder returns a repository's bare Git folder, or "" if the token may not see it.
func (s *Server) gitFolder(name, token string) (string, error) {
	defer s.lock()()
	repo, _ := s.findRepo(name)
	by := s.authenticate(token)
	if repo == nil || by == nil || s.permission(repo, by) == "none" {
		return "", nil
	}
	// Making it here spares the tests that never use Git.
	folder := filepath.Join(s.gitRoot, strconv.FormatInt(repo.id, 10))
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	return folder, exec.Command("git", "init", "--quiet", "--bare", "--template=", "--initial-branch=main", folder).Run()
}

func serveGit(w http.ResponseWriter, r *http.Request, folder, operation string) error {
	git, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	// CGI takes no chunked body, which is how Git sends a large push.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	r = r.Clone(r.Context())
	r.URL.Path, r.Body, r.ContentLength, r.TransferEncoding = "/"+operation, io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	backend := cgi.Handler{Path: git, Args: []string{"-c", "receive.autogc=false", "http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + folder, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=git"}}
	backend.ServeHTTP(w, r)
	return nil
}
