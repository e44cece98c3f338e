package forge_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
)

func bodies(comments []forge.Comment) (found []string) {
	for _, comment := range comments {
		found = append(found, comment.Body)
	}
	return found
}

func TestLifeOfAComment(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		created := Try(s.Repository.CreateComment(t.Context(), number, "hello")).Must(t)
		want := []forge.Comment{{ID: created.ID, Issue: number, Author: Bot, Body: "hello", CreatedAt: created.CreatedAt, UpdatedAt: created.CreatedAt}}
		want[0].Node = s.Comments(number)[0].Node
		Equal(t, "created", created, want[0])
		Equal(t, "as a person sees it", s.Comments(number), want)
		Equal(t, "read back", Try(s.Repository.Comments(t.Context(), number)).Must(t), want)

		for range 2 {
			Must(t, s.Repository.DeleteComment(t.Context(), created.ID))
		}
		Equal(t, "comments left", len(s.Comments(number)), 0)
	})
}

func TestManyCommentsAreAllListedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		var want []string
		for i := range 105 {
			want = append(want, strconv.Itoa(i))
			s.Comment(Writer, number, want[i])
		}
		Equal(t, "the issue's", bodies(Try(s.Repository.Comments(t.Context(), number)).Must(t)), want)
		Equal(t, "the repository's", bodies(Try(s.Repository.CommentsBetween(t.Context(), time.Time{}, time.Now().Add(time.Hour))).Must(t)), want)
	})
}

func TestCommentsBetweenHasNewAndEditedOnesOnIssuesOnly(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		first, second, pull := open(t, s).Number, open(t, s).Number, s.OpenPullRequest(Writer, "A fix", "main.tf")
		s.Comment(Reader, first, "old")
		tampered := s.Comment(Reader, first, "harmless")
		since := NextSecond()
		s.Comment(Member, second, "new")
		s.Comment(Member, pull, "on a pull request")
		s.EditComment(Writer, tampered, "put in another's mouth")

		elsewhere := time.FixedZone("", 5*60*60)
		got := Try(s.Repository.CommentsBetween(t.Context(), since.In(elsewhere), time.Now().Add(time.Hour))).Must(t)
		Is(t, Try(s.Repository.Unedited(t.Context(), got[0])).Err(), forge.ErrEdited)
		Equal(t, "unedited", Try(s.Repository.Unedited(t.Context(), got[1])).Must(t), "new")
		for i := range got {
			got[i].Node = ""
			Equal(t, "updated no earlier than written", got[i].UpdatedAt.Before(got[i].CreatedAt), false)
			got[i].ID, got[i].CreatedAt, got[i].UpdatedAt = 0, time.Time{}, time.Time{}
		}
		Equal(t, "comments", got, []forge.Comment{
			{Issue: first, Author: Reader, Body: "put in another's mouth"},
			{Issue: second, Author: Member, Body: "new"},
		})
	})
}

func TestOnlyTheBotsOwnReactionCounts(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		id := s.Comment(Writer, number, "/driftbot ack")
		reacted := func() bool { return Try(s.Repository.HasReacted(t.Context(), id)).Must(t) }
		Equal(t, "with no reaction", reacted(), false)
		s.React(Reader, id, forge.ThumbsUp)
		Equal(t, "with a reader's", reacted(), false)

		NextSecond()
		for _, reaction := range []forge.Reaction{forge.ThumbsUp, forge.ThumbsUp, forge.ThumbsDown, forge.Confused} {
			Must(t, s.Repository.React(t.Context(), id, reaction))
		}
		Equal(t, "with the bot's", reacted(), true)
		Equal(t, "reactions", len(s.Reactions(id)), 4)
		comment := Try(s.Repository.Comments(t.Context(), number)).Must(t)[0]
		Equal(t, "unedited by a reaction", Try(s.Repository.Unedited(t.Context(), comment)).Must(t), "/driftbot ack")
	})
}

func TestEditingAComment(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := s.OpenIssue(Bot, "Drift", "text")
		id := s.Comment(Bot, number, "working")
		Must(t, s.Repository.EditComment(t.Context(), id, "done"))
		Equal(t, "the comment", s.Comments(number)[0].Body, "done")
		Must(t, s.Repository.DeleteComment(t.Context(), id))
		Is(t, s.Repository.EditComment(t.Context(), id, "again"), forge.ErrGone)
	})
}

func TestWithNoOtherEvidenceOnlyEqualTimesPassAndShowNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		number := open(t, s).Number
		s.Comment(Writer, number, "/driftbot apply")
		comment := s.Comments(number)[0]
		s.Intercept(Refuse(http.StatusNotFound))
		comment.UpdatedAt = comment.CreatedAt
		Equal(t, "shown", Try(s.Repository.Unedited(t.Context(), comment)).Must(t), "")
		comment.UpdatedAt = comment.CreatedAt.Add(time.Second)
		Is(t, Try(s.Repository.Unedited(t.Context(), comment)).Err(), forge.ErrEdited)
	})
}
