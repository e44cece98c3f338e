// Command driftbot finds infrastructure drift and keeps one issue per target up to date.
//
// This package holds flags, wiring, signals and exit codes. Results go to
// standard output, progress and logs to standard error.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"driftbot/internal/proc"
	"driftbot/internal/prose"
)

func main() {
	proc.HideFromChildren()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := execute(ctx, &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, environment: os.Environ(), now: time.Now}, os.Args[1:])
	stop()
	os.Exit(code)
}

// These end a command whose output has already said why.
var (
	errReported = errors.New("the job could not be done")
	errDrift    = errors.New("drift was found")
)

func execute(ctx context.Context, a *app, args []string) int {
	root := &cobra.Command{
		Use:   "driftbot",
		Short: "Find infrastructure drift, and keep one issue per target up to date",
		Long: "driftbot finds infrastructure drift, and keeps one GitHub or Gitea issue per target up to date.\n\n" +
			"Every flag has a variable: --forge-url is DRIFTBOT_FORGE_URL. The token comes from DRIFTBOT_TOKEN or DRIFTBOT_TOKEN_FILE.",
		SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.setUp(cmd) },
	}
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	a.flags.addGlobal(root.PersistentFlags())
	root.AddCommand(a.scanCommand(), a.reportCommand(), a.runCommand(), a.fetchCommand(), a.syncCommand(), a.commandsCommand(), a.serveCommand(),
		a.initCommand(), a.validateCommand(), a.doctorCommand(), a.schemaCommand(), a.versionCommand())

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errDrift):
		return 2
	case errors.Is(err, errReported):
	case ctx.Err() != nil:
		_, _ = fmt.Fprintln(a.stderr, "driftbot: interrupted")
	default:
		for line := range strings.Lines(a.secrets.mask(err.Error())) {
			_, _ = fmt.Fprintln(a.stderr, "driftbot:", prose.OneLine(strings.TrimSpace(line)))
		}
	}
	return 1
}
