package adopt_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/patch"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) { Main(m) }

// An adopter has a repository with an issue about the stack net, and reports in which a scan has made a patch for it.
type adopter struct {
	*User
	commit string
	// typed, if set, is how the request spells the address.
	typed string
}

const stackWithSize = "size = 2\n" + `module "disk" { source = "../modules/disk" }` + "\n"

func newAdopter(t *testing.T, site *Site) *adopter {
	a := &adopter{User: NewUser(t, site)}
	a.Write(map[string]string{
		"net/main.tf": stackWithSize, "modules/disk/main.tf": "size = 2\n", "net/run.sh": "size = 2\n",
		"net/inner/main.tf": "", "net/inner/terraform.tfvars": "size = 2\n", "net/inner/vars/prod.tfvars": "size = 2\n", "net/vars/prod.tfvars": "size = 2\n", "other/main.tf": "size = 2\n", ".github/workflows/ci.yml": "size = 2\n",
	})
	a.commit = publish(a.User, "Add the stacks")
	a.Setenv("DRIFTBOT_TOKEN=" + site.BotToken(true))
	a.Sync(Scanned("net", Web))
	return a
}

// publish commits the user's folder and pushes it.
func publish(u *User, subject string) string {
	u.T.Helper()
	commit := lab.Commit(u.T, u.Dir, subject)
	u.Site.Push(u.Dir)
	return commit
}

func (a *adopter) adoption(size string, files ...string) drift.Adoption {
	adoption := drift.Adoption{Target: "net", Path: "net", Commit: a.commit, Adopted: []string{Web.Address}, Diff: "-size = 2\n+size = " + size + "\n"}
	for _, file := range files {
		adoption.Files = append(adoption.Files, patch.File{Path: file, Edits: []patch.Edit{{Start: 7, End: 8, Text: size}}})
	}
	return adoption
}

// request comments, and returns the report that answers with the adoption.
func (a *adopter) request(adoption drift.Adoption) string {
	comment := a.Site.Comment(Writer, 1, "/driftbot adopt "+cmp.Or(a.typed, Web.Address))
	work := drift.Job{Key: fmt.Sprintf("%d.0", comment), Command: "adopt", Output: string(Try(json.Marshal(adoption)).Must(a.T))}
	return a.Save(drift.Document{Reports: []drift.Report{Scanned("net", Web)}, Jobs: []drift.Job{work}})
}

func (a *adopter) answer(adoption drift.Adoption) string {
	a.T.Helper()
	a.Driftbot("sync", a.request(adoption))
	return a.LastWord(1)
}

func eachAdopter(t *testing.T, story func(*testing.T, *adopter)) {
	t.Parallel()
	Each(t, func(t *testing.T, site *Site) { story(t, newAdopter(t, site)) })
}

func TestSyncDoesNotTrustAPatch(t *testing.T) {
	t.Parallel()
	a := newAdopter(t, GitHub(t))
	for _, file := range []string{".github/workflows/ci.yml", "net/run.sh", "other/main.tf", "net/../other/main.tf", "net/inner/terraform.tfvars", "net/inner/vars/prod.tfvars"} {
		Contains(t, a.answer(a.adoption("5", file)), "not Terraform code of this target")
	}
	elsewhere := a.adoption("5", "other/main.tf")
	elsewhere.Path = "other"
	Contains(t, a.answer(elsewhere), "is not this target's")
	Contains(t, a.answer(a.adoption(strings.Repeat("5", patch.MaxAdded+1), "net/main.tf")), "this one is larger")
	Contains(t, a.answer(a.adoption("5", "net/new.tf")), "does not exist")
	a.Write(map[string]string{"net/main.tf": "# moved\n" + stackWithSize})
	publish(a.User, "Comment")
	Contains(t, a.answer(a.adoption("5", "net/main.tf")), "is not what was scanned")
	Equal(t, "pull requests", len(a.Site.Pulls()), 0)

	Contains(t, a.answer(a.adoption("5", "modules/disk/main.tf", "net/vars/prod.tfvars")), "I opened #")
}

func TestAPullRequestIsOpenedOnceAndNeverOverwritten(t *testing.T) {
	eachAdopter(t, func(t *testing.T, a *adopter) {
		five := a.adoption("5", "net/main.tf")
		Contains(t, a.answer(five), "I opened #")
		Contains(t, a.answer(five), "is open for this already, with the same edits")

		first := a.Site.Pulls()[0]
		a.Site.Git(a.Dir, "pull", "--quiet", "forge", first.Head.Ref)
		Equal(t, "the branch's file", string(Try(os.ReadFile(a.Path("net/main.tf"))).Must(t)), strings.Replace(stackWithSize, "2", "5", 1))
		a.Write(map[string]string{"net/notes.md": "Mine\n"})
		own := lab.Commit(t, a.Dir, "Add notes")
		a.Site.Git(a.Dir, "push", "--quiet", "forge", "HEAD:"+first.Head.Ref)
		Contains(t, a.answer(a.adoption("7", "net/main.tf")), "I left it as it is")
		Equal(t, "pull requests", len(a.Site.Pulls()), 1)

		a.Site.Close(Writer, first.Number)
		Contains(t, a.answer(a.adoption("7", "net/main.tf")), "I opened #")
		Equal(t, "pull requests", len(a.Site.Pulls()), 2)
		Contains(t, a.Site.Git(a.Dir, "ls-remote", "forge", first.Head.Ref), own)
	})
}

func TestTheSameEditsGetNoSecondPullRequest(t *testing.T) {
	eachAdopter(t, func(t *testing.T, a *adopter) {
		Contains(t, a.answer(a.adoption("5", "net/main.tf")), "I opened #")
		a.Write(map[string]string{"net/main.tf": stackWithSize + "# a note\n"})
		a.commit = publish(a.User, "Add a note")
		for _, a.typed = range []string{Web.Address, "*.web"} {
			Contains(t, a.answer(a.adoption("5", "net/main.tf")), "is open for this already, with the same edits")
		}
		Equal(t, "pull requests", len(a.Site.Pulls()), 1)
	})
}

func TestAPullRequestIsNotWarnedOfWhatItAdopts(t *testing.T) {
	t.Parallel()
	a := newAdopter(t, GitHub(t))
	a.answer(a.adoption("5", "net/main.tf"))
	pull := a.Site.Pulls()[0].Number
	a.Sync(Scanned("net", Web))
	Equal(t, "warnings", a.BotComments(pull), nil)
	a.Sync(Scanned("net", Changed(Web.Address, "9", "2")))
	Contains(t, a.LastWord(pull), "undoes 1 change")
}

func TestATokenThatMayNotWriteGetsThePatch(t *testing.T) {
	eachAdopter(t, func(t *testing.T, a *adopter) {
		a.Setenv("DRIFTBOT_TOKEN=" + a.Site.BotToken(false))
		Contains(t, a.answer(a.adoption("5", "net/main.tf")), "may not do that", "```diff\n-size = 2\n+size = 5\n```")

		a.Write(map[string]string{"operator.yaml": "allow: {pull_requests: false}"})
		a.Setenv("DRIFTBOT_CONFIG="+a.Path("operator.yaml"), "DRIFTBOT_TOKEN="+a.Site.BotToken(true))
		Contains(t, a.answer(a.adoption("5", "net/main.tf")), "operator has turned the command off")
		Equal(t, "pull requests", len(a.Site.Pulls()), 0)
	})
}

func TestAnAdoptionKilledAfterEachWriteOpensOnePullRequest(t *testing.T) {
	eachAdopter(t, func(t *testing.T, a *adopter) {
		for n, killed := int32(1), true; killed; n++ {
			report := a.request(a.adoption("5", "net/main.tf"))
			killed = a.KilledAtWrite(n, "sync", report)
			a.Driftbot("sync", report)
			pulls := a.Site.Pulls()
			Equal(t, "pull requests and replies", []int{len(pulls), len(a.BotComments(1))}, []int{int(n), int(n)})
			Contains(t, a.LastWord(1), fmt.Sprintf("I opened #%d", pulls[n-1].Number))
			a.Site.Close(Writer, pulls[n-1].Number)
		}
	})
}
