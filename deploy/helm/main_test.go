// Package helm tests the chart with the real Helm, API server and controller manager.
package helm

import (
	"fmt"
	"os"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

// scratch holds what the tests share: the cluster's data and the driftbot program.
var scratch string

func TestMain(m *testing.M) {
	lab.UseTools()
	var err error
	if scratch, err = os.MkdirTemp("", "driftbot-chart-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	forgelab.Stop()
	if cluster != nil {
		cluster.Stop()
	}
	_ = os.RemoveAll(scratch) // what is left is in the temporary folder
	os.Exit(code)
}
