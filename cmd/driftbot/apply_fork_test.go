package main

import (
	"regexp"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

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
	contains(t, refused, "lacks terraform_data.web")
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
	a.refused("still has the terraform_data.web that an apply")

	t.Log("From the state that it left, the next replacement goes ahead.")
	a.write(map[string]string{"app/terraform.tfstate": ours})
	a.review(logged("web", 3, ""))
	a.driftbot(a.arguments()...)
}
