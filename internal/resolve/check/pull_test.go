package check_test

import (
	"strconv"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestEachTargetHasOneCommentThatIsEditedInPlace(t *testing.T) {
	u := OnGitHub(t)
	decide(u, scaledUp, "snooze 7d because the sale is on")
	pull := u.Site.OpenPullRequest(Writer, "Add a tag", "stacks/net/main.tf")
	number := strconv.Itoa(pull)
	checks(u, 1, tagged, "--pull", number)
	Contains(t, pullComments(u, pull)[0], "do not apply", "the sale is on", "#1", "What this change does (1)")
	Lacks(t, pullComments(u, pull)[0], "[ ]")

	u.Site.ResetCounts()
	checks(u, 1, tagged, "--pull", number)
	Contains(t, checks(u, 1, onlyTag, "--pull", "1"), "#1 is an issue")
	Contains(t, checks(u, 1, onlyTag, "--pull", number, "--values", "all"), "more on the pull request")
	Equal(t, "writes", u.Site.Writes(), 0)

	checks(u, 0, adopted, "--pull", number)
	checks(u, 0, onlyTag, "--pull", number, "--name", "my other stack")
	checks(u, 0, onlyTag, "--pull", number, "--name", "my other stack")
	Equal(t, "comments", len(pullComments(u, pull)), 2)
	Contains(t, pullComments(u, pull)[0], "passes")
}

func TestACommentHidesWhatItsTargetHides(t *testing.T) {
	u := NewUser(t, GitHub(t))
	u.Write(map[string]string{".driftbot.yaml": "targets: [{path: stacks/net, values: none}]\n", "stacks/net/main.tf": `resource "terraform_data" "a" {}`})
	lab.Commit(t, u.Dir, "Start")
	t.Chdir(u.Path("stacks/net"))
	pull := u.Site.OpenPullRequest(Writer, "Scale", "stacks/net/main.tf")
	checks(u, 0, plan{stored: group(2), live: group(2), code: group(4711)}, "--pull", strconv.Itoa(pull))
	Lacks(t, pullComments(u, pull)[0], "4711", "is no target")
}

func TestACommentPreviewsAPairOfCatalogs(t *testing.T) {
	const catalogs = "../../scan/puppet/testdata/catalogs/"
	u := OnGitHub(t)
	pull := u.Site.OpenPullRequest(Writer, "Configure", "site.pp")
	for _, name := range []string{"refresh", "secrets"} {
		u.Driftbot("check", "--before", catalogs+name+".before.json", "--after", catalogs+name+".after.json", "--pull", strconv.Itoa(pull))
	}
	comments := pullComments(u, pull)
	Contains(t, comments[0], "**Catalogs**", " total, ", "Service[", " restarts")
	Lacks(t, comments[0]+comments[1], "CANARY", "[ ]")
}
