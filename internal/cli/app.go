package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/bot/metrics"
	"driftbot/internal/cli/connect"
	"driftbot/internal/config"
	"driftbot/internal/forge"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// app is one command line being run.
type app struct {
	Build
	System

	flags          flags
	log            *slog.Logger
	progress       *progress
	operator       config.Operator
	credentials    *connect.Credentials
	accounts       connect.Accounts
	metrics        metrics.Recorder
	fingerprintKey string
}

func (a *app) getenv(name string) string { return proc.Getenv(a.Environment, name) }

// needsNoConfig annotates a command that must work whatever state the operator's file is in.
const needsNoConfig = "needs no configuration"

func (a *app) setUp(cmd *cobra.Command) error {
	if err := applyVariables(cmd.Flags(), a.Environment); err != nil {
		return err
	}
	a.progress = &progress{out: a.Stderr, width: a.terminalWidth(a.Stderr)}
	var level slog.Level
	if err := level.UnmarshalText([]byte(a.flags.logLevel)); err != nil {
		return err
	}
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			return slog.String(attr.Key, a.credentials.Mask(attr.Value.String()))
		}
		return attr
	}}
	a.log = slog.New(slog.NewTextHandler(a.progress, options))
	if a.flags.logFormat == "json" {
		a.log = slog.New(slog.NewJSONHandler(a.progress, options))
	}
	if a.flags.config != "" && cmd.Annotations[needsNoConfig] == "" {
		var err error
		if a.operator, err = config.LoadOperator(a.flags.config, a.Engines.Choices()); err != nil {
			return err
		}
	}
	a.operator.Metrics.File = cmp.Or(a.flags.metricsFile, a.operator.Metrics.File)
	a.operator.Metrics.Pushgateway = cmp.Or(a.flags.pushgateway, a.operator.Metrics.Pushgateway)
	limits := &a.operator.Limits
	limits.NewIssues = cmp.Or(a.flags.mostNew, limits.NewIssues)
	limits.RetiredIssues = cmp.Or(a.flags.mostRetired, limits.RetiredIssues)
	limits.Writes = cmp.Or(a.flags.mostWrites, limits.Writes)
	a.credentials.Learn(a.operator, a.flags.forgeURL)
	if cmd.Annotations[needsNoConfig] != "" {
		return nil
	}
	return a.readFingerprintKey()
}

func (a *app) readFingerprintKey() (err error) {
	const variable, shortest = "DRIFTBOT_FINGERPRINT_KEY", 16
	a.fingerprintKey, err = a.credentials.Read(variable, a.getenv(variable+"_FILE"))
	if err != nil {
		return fmt.Errorf("%s_FILE: %w", variable, err)
	}
	if a.fingerprintKey != "" && len(a.fingerprintKey) < shortest {
		return fmt.Errorf("%s needs at least %d characters, or it could be guessed; make one with `openssl rand -hex 32`", variable, shortest)
	}
	return nil
}

// connect sets up one run. With dir, the run is about that working copy and no other repository.
func (a *app) connect(ctx context.Context, dir string) (*fleet.Fleet, error) {
	settings := connect.Settings{
		Operator: a.operator, Kind: a.flags.forge, URL: a.flags.forgeURL, Repository: a.flags.repo, Credentials: a.credentials, HTTP: a.HTTP,
		Accounts: &a.accounts,
	}
	settings.HTTP.Cache = forge.Cache(filepath.Join(a.cacheDir(), "forge"))
	f, err := settings.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	f.Scanner = a.scanner() // only now, when every credential has been read
	f.DryRun = a.flags.dryRun
	f.ScannedFrom = a.flags.scannedFrom
	f.Announces = a.announces
	f.Log = a.log
	return f, nil
}

func (a *app) scanner() fleet.Scanner {
	commands := a.Commands
	for verb, allowed := range map[string]*bool{"adopt": a.operator.Allow.PullRequests, "apply": a.operator.Allow.Apply} {
		if allowed != nil && !*allowed {
			commands = commands.Without(verb, "This driftbot's operator has turned the command off. "+prose.Quote("driftbot "+verb)+" still works in a checkout")
		}
	}
	return fleet.Scanner{Engines: a.Engines, Commands: commands, Scan: a.scanOptions()}
}

func (a *app) scanOptions() scan.Options {
	defaults := a.operator.Defaults
	allow := a.operator.Allow
	options := scan.Options{
		Share: a.flags.share(), Values: a.flags.values, DefaultValues: defaults.Values, MaxValues: allow.Values,
		Jobs: cmp.Or(a.flags.jobs, defaults.Jobs), Timeout: cmp.Or(a.flags.timeout, time.Duration(defaults.Timeout)),
		Limits: engine.Limits{NoCommands: allow.Commands != nil && !*allow.Commands, NoHTTP: allow.HTTP != nil && !*allow.HTTP},
		Env:    a.credentials.ChildEnvironment(), Credentials: a.credentials.All(), FingerprintKey: a.fingerprintKey,
		CacheDir: a.cacheDir(), DirectProviders: a.flags.directProviders, NoInventory: !a.flags.inventory,
		Now: a.Now, Log: a.log, Progress: a.progress.show,
	}
	if a.flags.deadline > 0 {
		options.Deadline = time.Now().Add(a.flags.deadline)
	}
	return options
}

func (a *app) cacheDir() string {
	if a.flags.cacheDir != "" {
		if absolute, err := filepath.Abs(a.flags.cacheDir); err == nil {
			return absolute
		}
	}
	if dir, err := os.UserCacheDir(); err == nil && os.MkdirAll(filepath.Join(dir, "driftbot"), 0o700) == nil {
		return filepath.Join(dir, "driftbot")
	}
	// A container may have no home, or a read-only one.
	return filepath.Join(os.TempDir(), fmt.Sprintf("driftbot-cache-%d", os.Getuid()))
}

func (a *app) print(text string) error {
	_, err := io.WriteString(a.Stdout, text)
	return cannotWrite(err)
}

func cannotWrite(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return nil
}
