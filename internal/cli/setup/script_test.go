package setup_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"driftbot/internal/cli"
	"driftbot/internal/lab/userlab"
)

// withLab runs the tests as userlab does, once testscript has put the program on PATH.
type withLab struct{ *testing.M }

func (m withLab) Run() int { return userlab.Main(m.M) }

func TestMain(m *testing.M) {
	testscript.Main(withLab{m}, map[string]func(){"driftbot": func() { os.Exit(cli.Main(userlab.Build())) }})
}

// Each file in testdata is a session at the command line, followed by the files that it starts with.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}
