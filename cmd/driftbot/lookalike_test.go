package main

import (
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// These are scans that look as if they settled something, and are about something else.

func withPlaybook(t *testing.T) (u *user, run func(tasks string)) {
	lab.Need(t, "ansible-playbook")
	u = onGitHub(t)
	u.write(map[string]string{".driftbot.yaml": "targets: [{name: host, engine: ansible, ansible: {playbook: site.yml}}]\n", "old.txt": "", "invoices.txt": ""})
	return u, func(tasks string) {
		u.write(map[string]string{"site.yml": "- hosts: localhost\n  connection: local\n  gather_facts: false\n" + tasks})
		lab.Commit(t, u.dir, "Change the playbook")
		u.driftbot("run", u.dir)
	}
}

func TestATickDoesNotFollowATaskToAnotherFileOrRestart(t *testing.T) {
	u, run := withPlaybook(t)
	purge := func(file, handlers string) string {
		return "  tasks: [{name: purge, file: {path: " + file + ", state: absent}, notify: [" + handlers + "]}]\n" +
			"  handlers: [{name: restart web, debug: {}}, {name: restart db, debug: {}}]\n"
	}
	run(purge("old.txt", "restart web"))
	for _, next := range []string{purge("invoices.txt", "restart web"), purge("invoices.txt", "restart web, restart db")} {
		u.tick(u.issue().Number, "purge")
		u.quietly("run", u.dir)
		run(next)
		contains(t, u.issue().Body, "invoices.txt")
		lacks(t, u.issue().Body, "- [x]")
	}
}

func TestAGroupMadeFromASkippedCommandEndsNoFinding(t *testing.T) {
	u, run := withPlaybook(t)
	const purge = "  - {name: purge, file: {path: old.txt, state: absent}, when: \"'role_web' in group_names\"}\n"
	run("  tasks:\n  - group_by: {key: role_web}\n" + purge)
	run("  tasks:\n  - {command: echo web, register: role}\n  - group_by: {key: 'role_{{ role.stdout }}'}\n" + purge)
	Equal(t, "open", u.issue().Open, true)
}

func TestASparseCheckoutRetiresNothing(t *testing.T) {
	lab.Need(t, "tofu")
	u := onGitHub(t)
	u.write(map[string]string{".gitignore": ".terraform*\n", "a/main.tf": stack(1, "web"), "b/main.tf": stack(1, "web")})
	u.apply("a")
	lab.Commit(t, u.dir, "Add the stacks")
	u.sync(scanned("b", web))
	u.tool(".", "git", "sparse-checkout", "set", "a")
	u.driftbot("run", u.dir)
	Equal(t, "open", u.issue().Open, true)
}

func TestASavedPlanEndsNoProbesFinding(t *testing.T) {
	lab.Need(t, "tofu")
	u := onGitHub(t)
	u.write(map[string]string{
		".gitignore": ".terraform*\n", "s/main.tf": stack(1, "web"), "plan.json": `{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}}`,
		".driftbot.yaml": "targets: [{path: s, checks: [{name: probe, run: [\"false\"]}]}]\n",
	})
	u.apply("s")
	lab.Commit(t, u.dir, "Add the stack")
	u.driftbot("run", u.dir)
	for range 2 {
		u.sync(u.reportOf("report", "--name", "s", u.path("plan.json")))
		Equal(t, "open", u.issue().Open, true)
	}
}

func TestAnInstanceKeyIsHiddenWhenItsSiblingIsASecret(t *testing.T) {
	lab.Need(t, "tofu")
	u := newUser(t, nil)
	code := func(password string) map[string]string {
		return map[string]string{"s/main.tf": "variable \"db_password\" {\n default = \"" + password + "\"\n}\nresource \"terraform_data\" \"a\" {\n for_each = toset([var.db_password])\n}\n"}
	}
	u.write(code("canary-old-9f3k2"))
	u.apply("s")
	u.write(code("canary-new-7d1x8"))
	printed := u.try("scan", u.dir, "--format", "json").stdout
	contains(t, printed, `"delete"`)
	lacks(t, printed, "canary-")
}
