package fakegithub

import "slices"

// File is a file that a pull request touches. Previous is its old name, if it was renamed.
type File struct{ Name, Previous string }

// OpenPullRequest opens a pull request and returns its number.
func (s *Server) OpenPullRequest(repo, author, title string, files ...File) int {
	defer s.lock()()
	pull := s.newIssue(s.mustFind(repo), author, title, "")
	pull.files = append([]File{}, files...)
	return pull.number
}

func (i *issue) isPull() bool { return i.files != nil }

// listPulls lists the open ones, most recently updated first.
func (s *Server) listPulls(r *request) reply {
	pulls := slices.DeleteFunc(slices.Clone(r.repo.issues), func(i *issue) bool { return !i.isPull() || i.state != "open" })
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
