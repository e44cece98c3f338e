package rest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/forge"
)

// maxTitleRunes is within GitHub's limit, past which it refuses. Gitea may cut a title further, by its width.
const maxTitleRunes = 255

// Title returns a title that both forges take.
func Title(title string) string { return shorten(title, maxTitleRunes) }

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// Confirm checks an edit against the issue that the forge returned for it, because GitHub
// answers 200 to a body that it drops. Gitea answers with a later writer's body, which looks the same.
func Confirm(edit forge.Edit, issue forge.Issue) error {
	plain := func(body string) string { return strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n")) }
	if edit.Body != "" && plain(edit.Body) != plain(issue.Body) {
		return fmt.Errorf("the forge reported success but did not store the body of %d bytes: it is too long, or %w", len(edit.Body), forge.ErrChanged)
	}
	if edit.State != "" && issue.Open != (edit.State == forge.Reopened) {
		return errors.New("the forge reported success but left the state as it was; give the bot write access")
	}
	return nil
}

// Diagnose turns a "not here" about an issue or a comment into forge.ErrGone, unless the
// repository as it is now explains it: a rename, lost access and issues turned off all look the same.
func Diagnose(err error, opened forge.Info, reread func() (forge.Info, error)) error {
	refusal, ok := errors.AsType[*StatusError](err)
	if !ok || (refusal.movedTo == nil && !HasStatus(err, http.StatusNotFound, http.StatusGone)) {
		return err
	}
	switch now, err := reread(); {
	case err != nil:
		return err
	case !strings.EqualFold(now.Name, opened.Name):
		return fmt.Errorf("%s was renamed to %s during this run; run again", opened.Name, now.Name)
	case !now.HasIssues:
		return now.Usable()
	}
	return forge.ErrGone
}

// Own returns the issues that login wrote, once each, lowest number first. Neither forge's own
// filter can be trusted with this.
func Own(issues []forge.Issue, login string) []forge.Issue {
	issues = slices.DeleteFunc(issues, func(issue forge.Issue) bool { return !strings.EqualFold(issue.Author, login) })
	slices.SortStableFunc(issues, func(a, b forge.Issue) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), b.UpdatedAt.Compare(a.UpdatedAt))
	})
	return slices.CompactFunc(issues, func(a, b forge.Issue) bool { return a.Number == b.Number })
}

// Chronological returns the comments once each, oldest first.
func Chronological(comments []forge.Comment) []forge.Comment {
	slices.SortStableFunc(comments, func(a, b forge.Comment) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return slices.CompactFunc(comments, func(a, b forge.Comment) bool { return a.ID == b.ID })
}

// EditedByTimes is for a comment of which nothing else is known. It returns forge.ErrEdited unless the two times are equal.
func EditedByTimes(comment forge.Comment) error {
	if comment.UpdatedAt.Equal(comment.CreatedAt) {
		return nil
	}
	return forge.ErrEdited
}

// PathFilter returns a folder as both forges take it in a query, where the whole repository is no path at all.
func PathFilter(folder string) string {
	if folder == "." {
		return ""
	}
	return folder
}

// IssueNumber returns N for a link that ends in /issues/N, and otherwise 0.
func IssueNumber(link string) int {
	parsed, err := url.Parse(link)
	if err != nil || path.Base(path.Dir(parsed.Path)) != "issues" {
		return 0
	}
	number, _ := strconv.Atoi(path.Base(parsed.Path)) // 0 when it is no number
	return number
}

// Unknown is the error for a repository that the forge does not admit to.
func Unknown(name, account string) error {
	return fmt.Errorf("there is no repository %s that %s can see; check --repo, and give that account write access to it", name, account)
}

// UnknownOwner is the error for an organization or user that the forge does not admit to.
func UnknownOwner(owner string) error {
	return fmt.Errorf("there is no organization or user %s that the bot can see; check the name", owner)
}

// Color returns a label's color as both forges take it, grey when it has none.
func Color(label forge.Label) string { return cmp.Or(strings.TrimPrefix(label.Color, "#"), "ededed") }
