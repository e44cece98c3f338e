package bot

import (
	"context"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/text/markdown"
)

// A PullComment is the one comment that driftbot keeps under a key on a pull request.
type PullComment struct {
	Pull int
	Key  string
	Text markdown.Text
	// OnlyEdits means that it is not worth posting where there is none yet.
	OnlyEdits bool
}

// Keep posts or edits the comment unless it says that already. It reports whether there is one, and whether it wrote.
// When two runs have posted at once, the later comment goes.
func (c PullComment) Keep(ctx context.Context, reader forge.Reader, writer forge.Writer) (exists, wrote bool, err error) {
	body := page.Keyed(c.Text, c.Key)
	own, err := c.posted(ctx, reader)
	switch {
	case err != nil, len(own) == 0 && c.OnlyEdits:
		return false, false, err
	case len(own) == 0:
		if _, err := writer.CommentOnPull(ctx, c.Pull, 0, body); err != nil {
			return false, false, err
		}
		wrote = true
		own, err = c.posted(ctx, reader)
	case strings.ReplaceAll(own[0].Body, "\r\n", "\n") != body:
		_, err = writer.CommentOnPull(ctx, c.Pull, own[0].ID, body)
		wrote = err == nil
	}
	for at := 1; at < len(own) && err == nil; at++ {
		err = writer.DeleteComment(ctx, own[at].ID)
	}
	return true, wrote, err
}

func (c PullComment) posted(ctx context.Context, reader forge.Reader) ([]forge.Comment, error) {
	comments, err := reader.PullComments(ctx, c.Pull)
	return pie.Filter(comments, func(comment forge.Comment) bool {
		return strings.EqualFold(comment.Author, reader.Login()) && page.KeyOf(comment.Body) == c.Key
	}), err
}
