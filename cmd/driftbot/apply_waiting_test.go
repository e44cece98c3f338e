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

func TestAThrowawayCheckoutRefusesAStateWhosePlaceAWrapperChooses(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{".gitignore": ".terraform\n"})
	a.change(`resource "terraform_data" "old" {}`)
	a.tool("app", "tofu", "init")
	a.tool("app", "tofu", "workspace", "new", "prod")
	a.tool("app", "tofu", "apply", "-auto-approve")
	a.tool("app", "tofu", "workspace", "select", "default")
	a.wrap("export TF_WORKSPACE=prod")
	a.review(`resource "terraform_data" "old" {}` + "\n" + logged("web", 1, ""))
	a.refused("thrown away", "--throwaway-checkout")
}
