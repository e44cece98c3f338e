package fakegithub

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// GitHub's limits on a comparison.
const (
	maxComparedCommits = 250
	maxComparedFiles   = 300
)

// git returns the lines that a command prints in a repository's Git folder, and whether it worked.
func (s *Server) git(repo *repository, args ...string) ([]string, bool) {
	out, worked := s.gitWith(repo, "", args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' }), worked
}

// gitWith gives the command an input, and returns all that it prints.
func (s *Server) gitWith(repo *repository, input string, args ...string) (string, bool) {
	folder := filepath.Join(s.gitRoot, strconv.FormatInt(repo.id, 10))
	if _, err := os.Stat(folder); err != nil { // nothing was ever pushed
		return "", false
	}
	cmd := exec.Command("git", append([]string{"--git-dir", folder, "--literal-pathspecs", "-c", "user.name=GitHub", "-c", "user.email=github@example.test"}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	return string(out), err == nil
}

// log returns a line for commitJSON for each commit.
func (s *Server) log(repo *repository, args ...string) ([]string, bool) {
	return s.git(repo, append([]string{"log", "--format=%H %cI %P"}, args...)...)
}

func (s *Server) listCommits(r *request) reply {
	args := []string{r.URL.Query().Get("sha"), "--"}
	if path := r.URL.Query().Get("path"); path != "" {
		args = append(args, path)
	}
	commits, found := s.log(r.repo, args...)
	if !found {
		return notFound()
	}
	return page(r, commits, s.commitJSON)
}

func (s *Server) compare(r *request) reply {
	base, head, _ := strings.Cut(r.PathValue("basehead"), "...")
	names, related := s.git(r.repo, "diff", "--name-only", base+"..."+head, "--")
	if !related {
		return failure(http.StatusNotFound, "Not Found")
	}
	ahead, _ := s.log(r.repo, base+".."+head, "--")
	behind, _ := s.log(r.repo, head+".."+base, "--")
	own, _ := s.log(r.repo, "--max-count=1", base, "--")
	status := "identical"
	switch {
	case len(ahead) > 0 && len(behind) > 0:
		status = "diverged"
	case len(ahead) > 0:
		status = "ahead"
	case len(behind) > 0:
		status = "behind"
	}
	shown := slices.Clone(ahead[:min(len(ahead), maxComparedCommits)])
	slices.Reverse(shown)
	files := each(names[:min(len(names), maxComparedFiles)], func(name string) object { return s.fileJSON(File{Name: name}) })
	return ok(object{
		"status": status, "ahead_by": len(ahead), "behind_by": len(behind), "total_commits": len(ahead),
		"commits": each(shown, s.commitJSON), "files": files,
	}.fill(s.commitJSON(own[0]), "base_commit merge_base_commit").fill(s.URL, "url html_url permalink_url diff_url patch_url"))
}

func (s *Server) commitJSON(line string) object {
	fields := strings.Fields(line)
	link := func(sha string) object { return object{"sha": sha, "url": s.URL} }
	details := object{"message": "A commit", "comment_count": 0, "tree": link(fields[0]), "url": s.URL}
	details.fill(object{"date": fields[1]}, "author committer")
	return link(fields[0]).and(object{"node_id": fields[0], "commit": details, "parents": each(fields[2:], link)}).
		fill(s.URL, "html_url comments_url").fill(nil, "author committer")
}
