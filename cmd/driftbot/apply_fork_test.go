package main

import (
	"regexp"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

const webIsSite = "moved {\n  from = terraform_data.web\n  to   = terraform_data.site\n}\n"

func TestWhatAnApplyMadeMayBeMovedOrDestroyedByHand(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.change(logged("base", 1, ""))
	a.deploy("tofu")
	a.review(logged("base", 1, "") + logged("web", 1, ""))
	a.driftbot(a.arguments()...)
	a.tool("app", "tofu", "state", "mv", "terraform_data.web", "terraform_data.site")
	a.review(logged("base", 1, "") + logged("site", 1, "") + logged("cache", 1, ""))
	a.driftbot(a.arguments()...)
	Equal(t, "applied", a.applied(), []string{"base", "web", "cache"})

	a.tool("app", "tofu", "destroy", "-auto-approve", "-target=terraform_data.cache")
	a.review(logged("base", 1, "") + logged("site", 1, "") + logged("queue", 1, ""))
	a.driftbot(a.arguments()...)
}

func TestAStateThatLacksWhatAnApplyMadeIsRefusedWhateverItsSerial(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	base := func(input string) string { return `resource "terraform_data" "base" { input = "` + input + "\" }\n" }
	a.change(base("one"))
	a.deploy("tofu")
	before := a.read("app/terraform.tfstate")
	a.review(base("one") + logged("web", 1, ""))
	a.driftbot(a.arguments()...)

	t.Log("A later apply makes nothing, and a teammate goes on from the first state.")
	a.review(base("two") + logged("web", 1, ""))
	a.driftbot(a.arguments()...)
	theirs := regexp.MustCompile(`"serial": ?\d+`).ReplaceAllString(before, `"serial": 20`)
	a.write(map[string]string{"app/terraform.tfstate": theirs})
	a.driftbot("run", a.dir)
	a.tickAll()
	refused := a.exits(1, a.arguments()...).stderr
	contains(t, refused, "lacks a terraform_data", "terraform_data.web")

	t.Log("Another address makes no difference.")
	a.review(base("two") + strings.Replace(logged("web", 1, ""), "{\n", "{\n  count = 1\n", 1))
	a.refused("lacks a terraform_data")
	a.review(base("two") + logged("site", 1, "") + webIsSite)
	a.ask(1, "/driftbot ack")
	a.refused("lacks a terraform_data")
	Equal(t, "applied", a.applied(), []string{"web"})
	a.driftbot(a.arguments(strings.Fields(regexp.MustCompile(`--forget-serial \d+`).FindString(refused))...)...)
}

func TestAStateThatStillHoldsWhatAnApplyReplacedIsRefused(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.change(logged("web", 1, ""))
	a.deploy("tofu")
	before := a.read("app/terraform.tfstate")
	a.review(logged("web", 2, ""))
	a.driftbot(a.arguments()...)
	ours := a.read("app/terraform.tfstate")

	theirs := regexp.MustCompile(`"serial": ?\d+`).ReplaceAllString(before, `"serial": 20`)
	a.write(map[string]string{"app/terraform.tfstate": theirs})
	a.driftbot("run", a.dir)
	a.tickAll()
	a.refused("still has a terraform_data that an apply")
	a.review(logged("site", 2, "") + webIsSite)
	a.refused("still has a terraform_data that an apply")

	t.Log("From the state that it left, the next replacement goes ahead.")
	a.write(map[string]string{"app/terraform.tfstate": ours})
	a.review(logged("web", 3, ""))
	a.driftbot(a.arguments()...)
}
