package forgelab

import (
	"net/http"
	"testing"
)

// Tests that a run was quiet, or survived a fault, would pass for nothing if the proxy did not count or inject.

func TestOnlyTheBotsRequestsAreCounted(t *testing.T) {
	s := GitHub(t)
	number := s.OpenIssue(Writer, "Title", "text")
	s.Comment(Writer, number, "A remark")
	Equal(t, "reads and writes after a person's", []int{s.Reads(), s.Writes()}, []int{0, 0})

	Try(s.Repository.Issue(t.Context(), number)).Must(t)
	Equal(t, "reads and writes after a read", []int{s.Reads(), s.Writes()}, []int{1, 0})
	s.ResetCounts()
	Try(s.Repository.CreateComment(t.Context(), number, "A reply")).Must(t)
	Equal(t, "reads and writes after a write", []int{s.Reads(), s.Writes()}, []int{0, 1})
}

func TestARefusedWriteIsNotMadeAndADroppedOneIs(t *testing.T) {
	s := GitHub(t)
	number := s.OpenIssue(Writer, "Title", "text")
	comment := func() error { return Try(s.Repository.CreateComment(t.Context(), number, "A reply")).Err() }

	s.InterceptOnce(IsWrite, Refuse(http.StatusUnprocessableEntity))
	Says(t, comment(), "injected fault")
	Equal(t, "comments after a refusal", len(s.Comments(number)), 0)
	Must(t, comment())

	s.InterceptOnce(IsWrite, DropReply)
	Says(t, comment())
	Equal(t, "comments after a dropped reply", len(s.Comments(number)), 2)
}

func TestRewriteChangesWhatTheBotSeesAndNotWhatIsStored(t *testing.T) {
	s := GitHub(t)
	number := s.OpenIssue(Writer, "Title", "text")
	s.Intercept(Rewrite(func(object map[string]any) {
		if object["login"] == Writer {
			object["login"] = Reader
		}
	}))
	seen := Try(s.Repository.Issue(t.Context(), number)).Must(t)
	Equal(t, "the author, to the bot and to a person", []string{seen.Author, s.Issue(number).Author}, []string{Reader, Writer})
}
