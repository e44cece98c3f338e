package check_test

import (
	"strconv"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/lab/toyengine"
	. "driftbot/internal/lab/userlab"
)

// onBranch gives a user two targets of an engine that knows no causes. Only db has drifted, and the bot has filed that.
func onBranch(t *testing.T) *User {
	u := OnGitHub(t)
	u.Build.Engines = append(u.Build.Engines, toyengine.Engine)
	u.Write(map[string]string{
		"web/wanted.json": `{"/etc/motd": "0644"}`, "web/hosts/a.json": `{"/etc/motd": "0644"}`,
		"db/wanted.json": `{"/etc/motd": "0644"}`, "db/hosts/b.json": `{"/etc/motd": "0600"}`,
	})
	lab.Commit(t, u.Dir, "Start")
	lab.Run(t, u.Dir, "git", "branch", "-M", "main")
	u.Site.Push(u.Dir)
	u.Driftbot("run", u.Dir)
	lab.Run(t, u.Dir, "git", "checkout", "-b", "change")
	return u
}

func commit(u *User, file, text string) {
	u.Write(map[string]string{file: text})
	lab.Commit(u.T, u.Dir, "Change "+file)
}

func TestOnlyTheTargetsThatTheBranchTouchesAreScanned(t *testing.T) {
	u := onBranch(t)
	Contains(t, u.Exits(1, "check", u.Dir).Stdout, "db: do not apply", "web: passes")
	commit(u, "README.md", "Words")
	Contains(t, u.Driftbot("check", u.Dir), "touches no target")

	// What the scanned branch has gained since is not this branch's.
	lab.Run(t, u.Dir, "git", "checkout", "main")
	commit(u, "db/notes", "Words")
	lab.Run(t, u.Dir, "git", "checkout", "change")
	commit(u, "web/wanted.json", `{"/etc/motd": "0444"}`)
	printed := u.Driftbot("check", u.Dir)
	Contains(t, printed, "web: passes", "does not say why")
	Lacks(t, printed, "db:")

	u.Write(map[string]string{"db/uncommitted": "Words"})
	Contains(t, u.Exits(1, "check", u.Dir).Stdout, "db: do not apply")
	u.Driftbot("check", u.Dir, "--target", "web")
	commit(u, "web/wanted.json", "{")
	Contains(t, u.Exits(1, "check", u.Dir, "--target", "web").Stdout, "could not be checked")
}

func TestACommentOnATargetThatIsNoLongerTouchedSaysSo(t *testing.T) {
	u := onBranch(t)
	pull := u.Site.OpenPullRequest(Writer, "Change", "db/notes")
	commit(u, "db/notes", "Words")
	u.Exits(1, "check", u.Dir, "--pull", strconv.Itoa(pull))
	lab.Run(t, u.Dir, "git", "rm", "db/notes")
	commit(u, "README.md", "Words")
	u.Driftbot("check", u.Dir, "--pull", strconv.Itoa(pull))
	Contains(t, pullComments(u, pull)[0], "no longer touches")
	u.Quietly("check", u.Dir, "--pull", strconv.Itoa(pull))
}

func TestABranchCannotPassByLeavingATargetOut(t *testing.T) {
	u := onBranch(t)
	commit(u, ".driftbot.yaml", "discover: {exclude: [db]}\n")
	Contains(t, u.Exits(1, "check", u.Dir).Stderr, "leaves out db")
	u.Tick(1, "/etc/motd")
	Contains(t, u.Driftbot("check", u.Dir), "web: passes")
}

func TestAShallowCloneIsToldWhatToFetch(t *testing.T) {
	u := onBranch(t)
	commit(u, "web/notes", "Words")
	clone := t.TempDir()
	lab.Run(t, clone, "git", "clone", "--depth=1", "file://"+u.Dir, ".")
	const fetch = "git fetch --unshallow origin +refs/heads/main:refs/remotes/origin/main"
	Contains(t, u.Exits(1, "check", clone).Stderr, "fetch-depth: 0", fetch)
	lab.Run(t, clone, "sh", "-c", fetch)
	Contains(t, u.Driftbot("check", clone), "web: passes")
}
