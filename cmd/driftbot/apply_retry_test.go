package main

import (
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

func TestAWrapperThatRunsTheToolAgainLeavesTheStateInDoubt(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	server := newStateServer(t)
	a.write(map[string]string{"app/backend.tf": server.backend("/app")})
	a.wrap(`[ "$1" != apply ] || tofu "$@"`)
	a.review(logged("web", 1, ""))
	server.refuses.Store(true)
	log := a.exits(1, a.arguments()...).stderr
	comments := strings.Join(a.botComments(1), "\n")
	for _, text := range []string{log, comments} {
		contains(t, text, "ran the tool again", "not known", "errored-app-", "Compare")
		lacks(t, text, "not tried again", "could not store its state", "and store it")
	}
	contains(t, a.issue().Body, isBlocked)
}
