package bot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/text/markdown"
)

// comment posts a comment unless one with its key is there. When two runs post at once, the later one withdraws.
// So exactly one run gets the comment back, and the others get nil.
func (s *sync) comment(ctx context.Context, done *Done, number int, text markdown.Text, key string) (*forge.Comment, error) {
	posted := func() ([]forge.Comment, error) {
		comments, err := s.Reader.Comments(ctx, number)
		return s.ownWithKey(comments, key), err
	}
	if earlier, err := posted(); err != nil || len(earlier) > 0 {
		return nil, err
	}
	mine, err := s.writer.CreateComment(ctx, number, page.Keyed(text, key))
	if err != nil {
		return nil, fmt.Errorf("cannot comment: %w", err)
	}
	all, err := posted()
	if err == nil && slices.ContainsFunc(all, func(c forge.Comment) bool { return c.ID < mine.ID }) {
		return nil, s.writer.DeleteComment(ctx, mine.ID)
	}
	done.Comments = append(done.Comments, text)
	return &mine, err
}

// ownWithKey picks out the bot's comments that have this hidden key.
func (s *sync) ownWithKey(comments []forge.Comment, key string) []forge.Comment {
	return pie.Filter(comments, func(c forge.Comment) bool { return s.isOwn(c) && page.KeyOf(c.Body) == key })
}

func (s *sync) isOwn(comment forge.Comment) bool {
	return strings.EqualFold(comment.Author, s.Reader.Login())
}
