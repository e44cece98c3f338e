package setup_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

const oneResource = `resource "terraform_data" "web" {}`

func TestInitValidateAndDoctor(t *testing.T) {
	lab.Need(t, "tofu")
	OnEach(t, func(t *testing.T, u *User) {
		u.Write(map[string]string{"a/main.tf": oneResource, "ops/site.yml": "- hosts: all\n  tasks:\n    - ping:\n"})
		Contains(t, u.Driftbot("init", u.Dir), "1 stack found", "1 other target suggested")
		Contains(t, u.Exits(1, "init", u.Dir).Stderr, "exists already")
		Contains(t, u.Driftbot("validate", u.Dir), "is valid: 1 target")
		Contains(t, u.Driftbot("doctor", u.Dir), "ok    tofu: OpenTofu", "the token may write issues", "ok    "+u.Site.Repo+": commands can be authorized")
		Equal(t, "issues after doctor", len(u.Issues(record.Target)), 0)

		written := string(Try(os.ReadFile(u.Path(".driftbot.yaml"))).Must(t))
		u.Write(map[string]string{".driftbot.yaml": strings.NewReplacer("# targets:", "targets:", "# ignore:", "ignore:", "#   - ", "  - ").Replace(written)})
		Contains(t, u.Driftbot("validate", u.Dir), "is valid: 2 targets")

		u.Write(map[string]string{".driftbot.yaml": "targets: [{path: gone, engine: terragrunt}]"})
		Contains(t, u.Exits(1, "validate", u.Dir).Stderr, ".driftbot.yaml:1: the folder gone does not exist")
		u.Setenv("PATH=" + u.Path("nothing"))
		Contains(t, u.Exits(1, "doctor", u.Dir).Stdout, "FAIL  terragrunt: terragrunt is not installed")
	})
}

func TestDoctorWarnsOfAPublicRepository(t *testing.T) {
	lab.Need(t, "tofu")
	t.Parallel()
	u := NewUser(t, Gitea(t))
	u.Write(map[string]string{"a/main.tf": oneResource})
	warning := "warn  " + u.Site.Repo + ": it is public"
	Equal(t, "a warning while it is private", strings.Contains(u.Driftbot("doctor", u.Dir), warning), false)
	u.Site.Call(Admin, http.MethodPatch, "", map[string]bool{"private": false}, nil)
	Contains(t, u.Driftbot("doctor", u.Dir), warning, "values: none")
}

func TestDoctorFindsAMissingScope(t *testing.T) {
	lab.Need(t, "tofu")
	t.Parallel()
	u := NewUser(t, Gitea(t))
	u.Write(map[string]string{"a/main.tf": oneResource})
	u.Setenv("DRIFTBOT_TOKEN=" + Try(u.Site.Gitea.SignIn(Bot, "read:issue", "read:repository", "read:user")).Must(t).Token)
	Contains(t, u.Exits(1, "doctor", u.Dir).Stdout, "FAIL  "+u.Site.Repo+": the token may write issues", "write:issue")
}
