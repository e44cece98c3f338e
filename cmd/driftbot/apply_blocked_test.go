package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/render"
	"driftbot/internal/text/when"
)

const (
	byHand    = "\n\n<!-- driftbot:comment apply:by-hand -->"
	lostState = "`alice` tried to apply it, and it **failed**. " + string(render.StateNotKnown) + byHand
	isBlocked = "**Applying is blocked.**"
)

func TestABlockedApplyIsShownAndStartsNoWorkflow(t *testing.T) {
	t.Parallel()
	a := newApplier(t, Gitea(t), "tofu")
	a.tickAll()
	a.site.Comment(Writer, 1, lostState)
	a.driftbot("run", a.dir)
	contains(t, a.issue().Body, isBlocked, "Put the state right", "`/driftbot ack`")
	lacks(t, a.issue().Body, "tick the review boxes, and")
	Equal(t, "comments", len(a.botComments(1)), 0)
	a.quietly("run", a.dir)

	contains(t, a.ask(1, "/driftbot apply"), "I started nothing", "Put the state right")
	a.ask(1, "/driftbot ack terraform_data.web")
	contains(t, a.issue().Body, isBlocked)
	a.ask(1, "/driftbot ack")
	lacks(t, a.issue().Body, isBlocked)
	a.driftbot(a.arguments("--digest", a.dispatch())...)
	Equal(t, "applied", a.applied(), []string{"web"})
}

func TestWhatBlocksAnApply(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.tickAll()

	t.Log("A stranger's copy of an apply's comment does not.")
	a.site.Comment(Reader, 1, lostState)
	a.quietly("run", a.dir)

	t.Log("An apply that is still running stops the command, and is no news for the issue.")
	running := a.site.Comment(Writer, 1, "`alice` is applying it.\n\n<!-- driftbot:due 2999-01-01T00:00:00Z -->"+byHand)
	a.quietly("run", a.dir)
	contains(t, a.ask(1, "/driftbot apply"), "I started nothing", "is still running")

	t.Log("One that ended long ago, in a comment that no run reads any more, still does.")
	a.site.EditComment(Writer, running, lostState)
	a.site.GitHub.Age(a.site.Repo, 30*when.Day)
	contains(t, a.ask(1, "/driftbot apply"), "I started nothing", "Put the state right")
	contains(t, a.issue().Body, isBlocked)

	t.Log("An ack counts only while its comment is there.")
	ack := a.site.Comment(Writer, 1, "/driftbot ack")
	a.driftbot("run", a.dir)
	lacks(t, a.issue().Body, isBlocked)
	a.site.Call(Writer, http.MethodDelete, commentAt(ack), nil, nil)
	contains(t, a.ask(1, "/driftbot apply"), "I started nothing", "Put the state right")

	a.site.Call(Writer, http.MethodDelete, commentAt(running), nil, nil)
	a.driftbot("run", a.dir)
	contains(t, a.issue().Body, isBlocked)
	a.ask(1, "/driftbot ack")
	lacks(t, a.issue().Body, isBlocked)
}

func commentAt(id int64) string { return fmt.Sprint("/issues/comments/", id) }

// Gitea keeps only the start of a comment as it was first written, and its times count whole seconds.
func TestAnApplyNeedsACommentThatIsShownToBeUnedited(t *testing.T) {
	t.Parallel()
	a := newApplier(t, Gitea(t), "tofu")
	a.tickAll()
	a.site.Intercept(Rewrite(func(object map[string]any) {
		if object["issue_url"] != nil {
			object["updated_at"] = object["created_at"]
		}
	}))
	remark := strings.Repeat("I have looked at this. ", 12)
	id := a.site.Comment(Writer, 1, remark)
	a.site.EditComment(Admin, id, remark+"\n/driftbot apply")
	a.driftbot("run", a.dir)
	contains(t, a.lastWord(1), "does not show that nobody has edited")
	Equal(t, "reactions", a.shared().ReactionTo(id), []forge.Reaction{forge.ThumbsDown})

	contains(t, a.ask(1, "/driftbot apply\n"+remark), "I started `drift-apply.yml`")
}
