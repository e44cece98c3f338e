package gitea

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// This file tells whether a comment was edited. Its times count whole seconds, and the API has no edit history.
// But the repository's activity feed keeps the start of each comment as it was first written.

// Unedited holds the comment against the feed.
func (r *repository) Unedited(ctx context.Context, comment forge.Comment) (string, error) {
	// The two times of a new comment are read from the clock one after the other, and can be a second apart.
	if comment.UpdatedAt.Sub(comment.CreatedAt) > time.Second {
		return "", forge.ErrEdited
	}
	activity, err := r.activityOf(ctx, comment)
	if err != nil && !rest.Withheld(err) {
		return "", rest.Wrap(err, "ask whether comment %d of %s was edited", comment.ID, r.info.Name)
	}
	first := excerptIn(activity)
	switch {
	case first.isWhole && comment.Body == first.text:
		return comment.Body, nil
	case first.isWhole, !strings.HasPrefix(comment.Body, first.text):
		return "", forge.ErrEdited
	}
	return first.wholeLinesOf(comment.Body), rest.EditedByTimes(comment)
}

// activityOf returns the feed's text for a comment, or "". The feed leaves out people who hide their activity.
func (r *repository) activityOf(ctx context.Context, comment forge.Comment) (string, error) {
	const mostPages = 20
	for page := 1; page <= mostPages; page++ {
		options := sdk.ListRepoActivityFeedsOptions{ListOptions: sdk.ListOptions{Page: page, PageSize: pageSize}}
		newestFirst, _, err := r.api(ctx).ListRepoActivityFeeds(r.owner, r.name, options)
		if err != nil || len(newestFirst) == 0 {
			return "", err
		}
		for _, activity := range newestFirst {
			if activity.OpType == "comment_issue" && activity.CommentID == comment.ID {
				return activity.Content, nil
			}
		}
		if newestFirst[len(newestFirst)-1].Created.Before(comment.CreatedAt) {
			break
		}
	}
	return "", nil
}

// An excerpt is the start of a comment as it was first written. The zero excerpt shows nothing.
type excerpt struct {
	text string
	// isWhole means that the comment ended there, and endsLine that at least its line did.
	isWhole, endsLine bool
}

// excerptIn reads Gitea's NUMBER|TEXT, or Forgejo's ["NUMBER", "FIRST LINE"]. Both cut a text at about 200 bytes.
func excerptIn(activity string) excerpt {
	const shortestCut = 150
	_, text, hasAllLines := strings.Cut(activity, "|")
	var fields []string
	if json.Unmarshal([]byte(activity), &fields) == nil && len(fields) == 2 {
		text = fields[1]
		hasAllLines = false
	}
	if len(text) >= shortestCut && strings.HasSuffix(text, "…") {
		return excerpt{text: strings.TrimSuffix(text, "…")}
	}
	return excerpt{text: text, isWhole: hasAllLines, endsLine: text != ""}
}

// wholeLinesOf returns the lines of a body, which starts with the excerpt, that the excerpt has to their ends.
func (e excerpt) wholeLinesOf(body string) string {
	firstLine, _, _ := strings.Cut(body, "\n")
	if e.endsLine && firstLine == e.text {
		return firstLine
	}
	return e.text[:strings.LastIndex(e.text, "\n")+1]
}
