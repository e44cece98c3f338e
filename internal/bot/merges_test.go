package bot_test

import (
	"net/http"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestAChangeFromCodeGetsItsPullRequestOnlyWhenTheIssueIsWritten(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		lab.Commit(t, u.Dir, "Start")
		u.Site.Push(u.Dir)
		lab.Run(t, u.Dir, "git", "checkout", "--quiet", "-b", "resize")
		u.Write(map[string]string{"net/main.tf": "\n"})
		commit := lab.Commit(t, u.Dir, "Resize")
		u.Site.Git(u.Dir, "push", "--quiet", "forge", "resize")
		pull := u.Site.ProposeBranch(Writer, "resize")
		u.Site.Merge(pull)

		u.Sync(Scanned("net", Web))
		u.Quietly("sync", u.Path("report.json"))
		reads := u.Site.Reads()
		fromCode := func(item drift.Item) drift.Item {
			item.Source = drift.Source{Commit: commit, Author: "Alice Martin"}
			return item
		}
		u.Quietly("sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("net", fromCode(Web))}}))
		Equal(t, "reads when nothing is new", u.Site.Reads(), reads)

		u.Sync(Scanned("net", fromCode(Web), API))
		source := sourceOf(u.Issue(), Web.Address)
		Equal(t, "source", source, drift.Source{Commit: commit, Author: Writer, Pull: pull, At: source.At})
		Equal(t, "has a date", source.At.IsZero(), false)

		asksAboutCommit := func(r *http.Request) bool { return strings.Contains(r.URL.Path, commit+"/pull") }
		u.Site.InterceptOnce(asksAboutCommit, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			http.Error(w, `{"message": "Forbidden"}`, http.StatusForbidden)
		})
		u.Sync(Scanned("net", fromCode(Web), API, DB))
		Equal(t, "after a refusal", sourceOf(u.Issue(), Web.Address), fromCode(Web).Source)
	})
}

func sourceOf(issue forge.Issue, address string) drift.Source {
	for _, item := range page.Read(issue.Title, issue.Body).Record.Report.Items {
		if item.Address == address {
			return item.Source
		}
	}
	return drift.Source{}
}
