package main

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestAdoptingByName(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "aws")
	u := newUser(t, nil)
	cloud := u.startAWS()
	declare := func(kind, label, name string) string {
		return fmt.Sprintf("\nresource \"aws_iam_%s\" %q {\n  name = %q\n}\n", kind, label, name)
	}
	code := map[string]string{
		"app/main.tf": cloud.Provider() + declare("user", "a", "app-ci") + declare("user", "b", "shared"),
		"web/main.tf": cloud.Provider() + declare("user", "a", "web-ci") + declare("group", "c", "shared"),
	}
	u.write(code)
	u.apply("app")
	u.apply("web")
	for _, name := range []string{"app-ci", "web-ci", "shared"} {
		Try(cloud.Do("iam", "DeleteUser", map[string]string{"UserName": name})).Must(t)
	}
	Try(cloud.Do("iam", "DeleteGroup", map[string]string{"GroupName": "shared"})).Must(t)

	contains(t, u.exits(1, "adopt", u.dir, "shared", "--write").stderr, "aws_iam_user.b", "aws_iam_group.c")
	mistyped := u.process("adopt", "stacks/ap", "aws_iam_user.a", "--write", "--target", "app")
	mistyped.Dir = u.dir
	said, _ := mistyped.CombinedOutput()
	contains(t, string(said), "stacks/ap is not a folder")
	Equal(t, "the code after mistakes", u.read("app/main.tf"), code["app/main.tf"])

	named := u.process("adopt", "app-ci", "--write")
	named.Dir = u.dir
	Must(t, named.Run())
	Equal(t, "the named user is gone from the code", strings.Contains(u.read("app/main.tf"), "app-ci"), false)
	Equal(t, "the other stack, with the same address", u.read("web/main.tf"), code["web/main.tf"])
}
