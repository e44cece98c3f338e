package forge_test

import (
	"testing"

	"driftbot/internal/forge"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

// The tests of this package are the contract: each runs on a real Gitea and on the fake GitHub.
func TestMain(m *testing.M) {
	lab.UseTools()
	defer forgelab.Stop()
	m.Run()
}

var drift = forge.Label{Name: "drift", Color: "d93f0b", Description: "Differs from the code"}

func onBoth(t *testing.T, test func(t *testing.T, s *forgelab.Site)) {
	t.Helper()
	t.Parallel()
	forgelab.Each(t, test)
}
