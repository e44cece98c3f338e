package main

import (
	"testing"

	. "driftbot/internal/lab/forgelab"
)

func TestAReviewThatWasAppliedDoesNotCoverDriftThatComesBack(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.change("variable \"replicas\" { default = 2 }\nresource \"terraform_data\" \"web\" { input = var.replicas }\n")
	a.tool("app", "tofu", "init")
	scaleByHand := func() {
		a.tool("app", "tofu", "apply", "-auto-approve", "-var", "replicas=5")
		a.driftbot("run", a.dir)
	}
	scaleByHand()
	a.tickAll()

	t.Log("After an apply by hand the ticks stay, and yet cover no second apply.")
	a.tool("app", "tofu", "apply", "-auto-approve")
	a.driftbot("run", a.dir)
	scaleByHand()
	contains(t, a.site.Issue(1).Body, "- [x] ")
	a.refused("went away and came back")
	a.ask(1, "/driftbot ack")
	a.driftbot(a.arguments()...)
	Equal(t, "open", a.site.Issue(1).Open, false)

	scaleByHand()
	a.refused("not ticked")
	lacks(t, a.site.Issue(1).Body, "- [x] ", "Reviewed by")
	a.tickAll()
	a.driftbot(a.arguments()...)
}
