package forge

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Usable returns nil when the repository can take issues, and otherwise the cause and the fix.
func (i Info) Usable() error {
	switch {
	case i.Archived:
		return fmt.Errorf("%s is archived, so it is read-only; unarchive it in its settings, or name another repository", i.Name)
	case !i.HasIssues:
		return fmt.Errorf("%s has issues turned off; turn on its built-in issue tracker in its settings", i.Name)
	}
	return nil
}

// CommitURL returns the web page of a commit. It is safe inside a Markdown link.
func (i Info) CommitURL(commit string) string {
	return i.WebURL + "/commit/" + url.PathEscape(commit)
}

// FileURL returns the web page of a file or folder at a commit, at a line if that is positive.
// The path is slash-separated, from the repository's root. The result is safe inside a Markdown link.
func (i Info) FileURL(commit, path string, line int) string {
	view := "/blob/"
	if i.Kind == Gitea {
		view = "/src/commit/"
	}
	link := []string{i.WebURL + view + url.PathEscape(commit)}
	for segment := range strings.SplitSeq(path, "/") {
		if segment != "" && segment != "." {
			link = append(link, url.PathEscape(segment))
		}
	}
	if line > 0 {
		return fmt.Sprintf("%s#L%d", strings.Join(link, "/"), line)
	}
	return strings.Join(link, "/")
}

// ErrNoBranch means that the repository has no such branch.
var ErrNoBranch = errors.New("there is no such branch")

// Head returns a branch's latest commit.
func Head(ctx context.Context, reader Reader, branch string) (string, error) {
	latest, err := reader.History(ctx, "refs/heads/"+branch, ".", 1) // a tag can have its name
	if err != nil {
		return "", err
	}
	if len(latest) == 0 {
		return "", fmt.Errorf("%s in %s: %w", branch, reader.Info().Name, ErrNoBranch)
	}
	return latest[0].SHA, nil
}
