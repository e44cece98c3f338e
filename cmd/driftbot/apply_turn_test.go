package main

import (
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

func TestACheckoutHasOneApplyAtATime(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{"app/main.tf": logged("web", 1, ""), "other/main.tf": logged("db", 1, "")})
	a.list("path: app", "path: other")
	a.tickAll()
	a.site.EditBody(Writer, 2, strings.ReplaceAll(a.site.Issue(2).Body, "- [ ] ", "- [x] "))
	var second result
	first := a.answerAfter(func() { second = a.try("apply", a.dir, "--issue", "2", "--yes") })
	contains(t, second.stderr, "Another apply is running in this checkout")
	Equal(t, "the first one's exit code", first.code, 0)
	Equal(t, "applied", len(a.applied()), 1)
	a.driftbot("apply", a.dir, "--issue", "2", "--yes")
}

func TestTheToolOfAKilledApplyKeepsItsTurn(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	t.Cleanup(a.letGo)
	a.write(map[string]string{"app/main.tf": twoSteps, "other/main.tf": logged("cache", 1, "")})
	a.list("path: app", "path: other")
	a.tickAll()
	a.site.EditBody(Writer, 2, strings.ReplaceAll(a.site.Issue(2).Body, "- [ ] ", "- [x] "))
	process := a.process(a.arguments()...)
	Must(t, process.Start())
	eventually(t, "the provisioner", func() bool { return len(a.applied()) == 1 })
	Must(t, process.Process.Kill())
	_ = process.Wait() // it was killed

	second := []string{"apply", a.dir, "--issue", "2", "--yes"}
	contains(t, a.exits(1, second...).stderr, "still running in this checkout")
	a.letGo()
	eventually(t, "its turn", func() bool { return a.try(second...).code == 0 })
}
