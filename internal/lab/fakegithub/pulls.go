package fakegithub

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"
)

// File is a file that a pull request touches. Previous is its old name, if it was renamed.
type File struct{ Name, Previous string }

// OpenPullRequest opens a pull request and returns its number.
func (s *Server) OpenPullRequest(repo, author, title string, files ...File) int {
	defer s.lock()()
	pull := s.newIssue(s.mustFind(repo), author, title, "")
	s.move(pull, files)
	return pull.number
}

// MovePullRequest gives one that has no real branch another head, with these files.
func (s *Server) MovePullRequest(repo string, number int, files ...File) {
	defer s.lock()()
	s.move(s.mustFind(repo).issues[number-1], files)
}

func (s *Server) move(pull *issue, files []File) {
	pull.files = append([]File{}, files...)
	pull.tip = fmt.Sprintf("%024x%016x", s.nextID(), rand.Uint64()) // as with a real hash, no other server's commit has it
	pull.updated = now()
}

// followPushes brings the open pull requests up to their real branches.
func (s *Server) followPushes(repo *repository) {
	for _, pull := range repo.issues {
		if pull.head == "" || pull.state != "open" {
			continue
		}
		if tip, exists := s.git(repo, "rev-parse", pull.head); exists && tip[0] != pull.tip {
			names, _ := s.git(repo, "diff", "--name-only", pull.base+"..."+pull.head, "--")
			s.move(pull, pie.Map(names, func(name string) File { return File{Name: name} }))
			pull.tip = tip[0]
		}
	}
}

func (i *issue) isPull() bool { return i.files != nil }

// listPulls lists the open ones, or all that are from a branch, most recently updated first.
func (s *Server) listPulls(r *request) reply {
	s.followPushes(r.repo)
	query := r.URL.Query()
	pulls := slices.DeleteFunc(slices.Clone(r.repo.issues), func(i *issue) bool {
		isFromElsewhere := query.Has("head") && (query.Get("head") != r.repo.owner()+":"+i.head || query.Get("base") != i.base)
		return !i.isPull() || i.state != "open" && query.Get("state") != "all" || isFromElsewhere
	})
	slices.SortStableFunc(pulls, func(a, b *issue) int { return a.updated.Compare(b.updated) })
	slices.Reverse(pulls)
	return page(r, pulls, s.pullJSON)
}

func (s *Server) listFiles(r *request) reply {
	number := r.number("pull_number")
	if number < 1 || number > len(r.repo.issues) {
		return notFound()
	}
	return page(r, r.repo.issues[number-1].files, s.fileJSON)
}

func (s *Server) createPull(r *request) reply {
	var draft struct{ Title, Body, Head, Base string }
	r.decode(&draft)
	names, exists := s.git(r.repo, "diff", "--name-only", draft.Base+"..."+draft.Head, "--")
	if !exists || len(names) == 0 {
		return invalid("head", "invalid")
	}
	if slices.ContainsFunc(r.repo.issues, func(i *issue) bool { return i.head == draft.Head && i.base == draft.Base && i.state == "open" }) {
		return invalid("head", "custom")
	}
	pull := s.newIssue(r.repo, r.by.login, draft.Title, draft.Body)
	pull.head, pull.base = draft.Head, draft.Base
	s.followPushes(r.repo)
	return created(s.pullJSON(pull).fill(0, "additions changed_files comments commits deletions review_comments").
		fill(nil, "mergeable merged_by").fill(false, "merged maintainer_can_modify").fill("unknown", "mergeable_state"))
}

// Merge merges a pull request in the style "merge", "squash" or "rebase", and closes it.
func (s *Server) Merge(repo string, number int, style string) {
	defer s.lock()()
	pull := s.mustFind(repo).issues[number-1]
	git := func(args ...string) []string {
		lines, worked := s.git(pull.repo, args...)
		if !worked {
			s.t.Fatalf("the fake GitHub cannot merge pull request %d", number)
		}
		return lines
	}
	merged := func(onto, commit string, parents ...string) string {
		tree := git("merge-tree", "--write-tree", onto, commit)[0]
		return git(append([]string{"commit-tree", tree, "-m", pull.title, "-p", onto}, parents...)...)[0]
	}
	tip := pull.base
	switch style {
	case "merge":
		tip = merged(tip, pull.head, "-p", pull.head)
	case "squash":
		tip = merged(tip, pull.head)
	default:
		for _, commit := range git("rev-list", "--reverse", pull.base+".."+pull.head) {
			tip = merged(tip, commit)
		}
	}
	pull.landed = git("rev-list", pull.base+".."+tip)
	git("update-ref", "refs/heads/"+pull.base, tip)
	pull.state = "closed"
	pull.merged = time.Now().UTC().Truncate(time.Second)
}

// listPullsOfCommit lists the merged ones that brought the commit, and the open ones that have it.
func (s *Server) listPullsOfCommit(r *request) reply {
	commit := r.PathValue("commit_sha")
	if _, exists := s.git(r.repo, "cat-file", "-e", commit+"^{commit}"); !exists {
		return failure(http.StatusUnprocessableEntity, "No commit found for SHA: "+commit)
	}
	pulls := slices.DeleteFunc(slices.Clone(r.repo.issues), func(i *issue) bool {
		commits := i.landed
		if i.head != "" && i.state == "open" {
			commits, _ = s.git(r.repo, "rev-list", i.base+".."+i.head)
		}
		return !slices.Contains(commits, commit)
	})
	return page(r, pulls, s.pullJSON)
}
