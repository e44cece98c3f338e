package main

import (
	"testing"

	. "driftbot/internal/lab/forgelab"
)

func TestAHoldThatWaitsForItsAnswerStopsAnApply(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.change(`resource "terraform_data" "old" {}`)
	a.deploy("tofu")
	a.review(`resource "terraform_data" "web" {}`)
	a.ask(1, "/driftbot ack")
	a.site.Comment(Writer, 1, "/driftbot ignore terraform_data.old because we still need it")
	a.refused("has not been answered yet")

	a.ask(1, "/driftbot ack")
	a.exits(0, a.arguments()...)
	contains(t, a.tool("app", "tofu", "state", "list"), "terraform_data.old", "terraform_data.web")
}

func TestAWrapperMayChooseTheWorkspace(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{".gitignore": ".terraform\n"})
	a.change(`resource "terraform_data" "old" {}`)
	a.tool("app", "tofu", "init")
	a.tool("app", "tofu", "workspace", "new", "prod")
	a.tool("app", "tofu", "apply", "-auto-approve")
	a.tool("app", "tofu", "workspace", "new", "mine")
	a.wrap(`case $1 in plan|apply) tofu workspace select prod >&2 || exit;; esac`)
	a.review(`resource "terraform_data" "old" {}` + "\n" + logged("web", 1, ""))
	a.refused("thrown away", "--throwaway-checkout")

	const state = "app/terraform.tfstate.d/prod/terraform.tfstate"
	done := a.exits(0, a.arguments()...)
	for _, text := range []string{done.stderr, a.botComments(1)[0]} {
		contains(t, text, state)
		lacks(t, text, "app/terraform.tfstate`", "app/terraform.tfstate ")
	}
	Equal(t, "the selected workspace", a.read("app/.terraform/environment"), "mine")

	t.Log("The only new state is not to be put away.")
	a.change(logged("web", 2, ""))
	a.driftbot("run", a.dir)
	a.tickAll()
	a.write(map[string]string{state: a.read(state) + "\n"})
	refused := a.exits(1, a.arguments()...).stderr
	contains(t, refused, state, "Commit and push")
	lacks(t, refused, "put them away")
}
