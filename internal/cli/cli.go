// Package cli is the command line: flags, wiring, signals and exit codes.
//
// Results go to standard output, progress and logs to standard error, and
// neither an error nor a log line holds one of driftbot's credentials.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"driftbot/internal/chatops"
	"driftbot/internal/cli/connect"
	"driftbot/internal/forge"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// Build is what one build of driftbot is made of.
type Build struct {
	Version  string
	Engines  engine.Set
	Commands chatops.Set
}

// System is everything that a command touches outside itself, so that tests can supply it.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Environment    []string
	Now            func() time.Time
	HTTP           forge.HTTPOptions
}

// Main runs this process's command line, and returns its exit code.
func Main(build Build) int {
	proc.HideFromChildren()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return Run(ctx, build, System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Environment: os.Environ(), Now: time.Now}, os.Args[1:])
}

// These end a command whose output has already said why.
var (
	errReported = errors.New("the job could not be done")
	errDrift    = errors.New("drift was found")
)

// Run runs one command line, and returns its exit code.
func Run(ctx context.Context, build Build, system System, args []string) int {
	a := &app{Build: build, System: system, credentials: &connect.Credentials{Environment: system.Environment}}
	root := &cobra.Command{
		Use:   "driftbot",
		Short: "Find infrastructure drift, and keep one issue per target up to date",
		Long: "driftbot finds infrastructure drift, and keeps one GitHub or Gitea issue per target up to date.\n\n" +
			"Every flag has a variable: --forge-url is DRIFTBOT_FORGE_URL. The token comes from DRIFTBOT_TOKEN or DRIFTBOT_TOKEN_FILE.",
		SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.setUp(cmd) },
	}
	root.SetArgs(args)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(explainFlagError)
	a.flags.addGlobal(root.PersistentFlags())
	root.AddCommand(a.scanCommand(), a.reportCommand(), a.runCommand(), a.fetchCommand(), a.syncCommand(), a.commandsCommand(), a.serveCommand(),
		a.adoptCommand(), a.applyCommand(), a.checkCommand(), a.listCommand(), a.initCommand(), a.validateCommand(), a.doctorCommand(),
		a.schemaCommand(), a.versionCommand())

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errDrift):
		return 2
	case errors.Is(err, errReported):
	case ctx.Err() != nil:
		_, _ = fmt.Fprintln(a.Stderr, "driftbot: interrupted")
	default:
		for line := range strings.Lines(a.credentials.Mask(err.Error())) {
			_, _ = fmt.Fprintln(a.Stderr, "driftbot:", prose.OneLine(strings.TrimSpace(line)))
		}
	}
	return 1
}
