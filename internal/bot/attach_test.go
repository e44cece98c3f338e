package bot_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/render"
)

// tooLong is a report with more rows than an issue has room for.
func tooLong(value string) drift.Report {
	var items []drift.Item
	for i := range 510 {
		items = append(items, Changed("File[/etc/"+drift.Hash(fmt.Sprint(i))+"]", "1", fmt.Sprint(value, i)))
	}
	return Scanned("fleet", items...)
}

func TestOnlyTheBotsOwnAttachmentIsReplaced(t *testing.T) {
	t.Parallel()
	u := NewUser(t, Gitea(t))
	u.Sync(Scanned("fleet", Web))
	u.Site.Upload(Writer, 1, render.FullReportName, "my notes")
	u.Sync(tooLong("first"))
	files := u.Site.Attachments(1)
	Equal(t, "files", len(files), 2)
	kept := files[len(files)-1]
	Contains(t, kept, "first509")

	t.Log("A person's copy of the bot's file is theirs too.")
	u.Site.Upload(Writer, 1, render.FullReportName, kept)
	u.Sync(tooLong("second"))
	u.Sync(tooLong("third"))
	files = u.Site.Attachments(1)
	Equal(t, "people's files", files[:len(files)-1], []string{"my notes", kept})
	Contains(t, files[len(files)-1], "third509")
	u.Quietly("sync", u.Path("report.json"))
}

func TestAnAttachmentFromAReleaseThatKeptNoIDIsReplaced(t *testing.T) {
	for name, isDeleted := range map[string]bool{"it is there": false, "someone deleted it": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := NewUser(t, Gitea(t))
			u.Sync(tooLong("first"))
			issue := u.Issue()
			stored := page.Read(issue.Title, issue.Body).Record
			marker := stored.Marker()
			if isDeleted {
				u.Site.Call(Admin, http.MethodDelete, fmt.Sprint("/issues/1/assets/", stored.Attachment), nil, nil)
			}
			stored.Attachment = 0
			Contains(t, issue.Body, marker)
			u.Site.EditBody(Bot, 1, strings.Replace(issue.Body, marker, stored.Marker(), 1))
			u.Site.Upload(Writer, 1, render.FullReportName, "my notes")

			u.Sync(tooLong("second"))
			files := u.Site.Attachments(1)
			Equal(t, "people's files", files[:len(files)-1], []string{"my notes"})
			Contains(t, files[len(files)-1], "second509")
			Equal(t, "comments", len(u.BotComments(1)), 0)
		})
	}
}
