package main

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"driftbot/internal/config"
	"driftbot/internal/forge"
	"driftbot/internal/metrics"
	"driftbot/internal/proc"
	"driftbot/internal/scan"
	"driftbot/internal/scan/job"
)

// app is everything that a command touches outside itself, so that tests can supply it.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	environment    []string
	now            func() time.Time
	http           forge.HTTPOptions

	flags    flags
	log      *slog.Logger
	progress *progress
	operator config.Operator
	secrets  ownSecrets
	metrics  metrics.Recorder
}

func (a *app) getenv(name string) string { return proc.Getenv(a.environment, name) }

// needsNoConfig annotates a command that must work whatever state the operator's file is in.
const needsNoConfig = "needs no configuration"

func (a *app) setUp(cmd *cobra.Command) error {
	if err := applyVariables(cmd.Flags(), a.environment); err != nil {
		return err
	}
	a.progress = &progress{out: a.stderr, width: a.terminalWidth(a.stderr)}
	var level slog.Level
	if err := level.UnmarshalText([]byte(a.flags.logLevel)); err != nil {
		return err
	}
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			return slog.String(attr.Key, a.secrets.mask(attr.Value.String()))
		}
		return attr
	}}
	if a.log = slog.New(slog.NewTextHandler(a.progress, options)); a.flags.logFormat == "json" {
		a.log = slog.New(slog.NewJSONHandler(a.progress, options))
	}
	if a.flags.config != "" && cmd.Annotations[needsNoConfig] == "" {
		var err error
		if a.operator, err = config.LoadOperator(a.flags.config); err != nil {
			return err
		}
	}
	a.operator.Metrics.File = cmp.Or(a.flags.metricsFile, a.operator.Metrics.File)
	a.operator.Metrics.Pushgateway = cmp.Or(a.flags.pushgateway, a.operator.Metrics.Pushgateway)
	a.learnSecrets()
	return nil
}

func (a *app) scanOptions() scan.Options {
	defaults, allow, credentials := a.operator.Defaults, a.operator.Allow, a.secrets.all()
	options := scan.Options{
		Share: a.flags.share(), Values: a.flags.values, DefaultValues: defaults.Values, MaxValues: allow.Values,
		Jobs: cmp.Or(a.flags.jobs, defaults.Jobs), Timeout: cmp.Or(a.flags.timeout, time.Duration(defaults.Timeout)),
		Limits: job.Limits{NoCommands: allow.Commands != nil && !*allow.Commands, NoHTTP: allow.HTTP != nil && !*allow.HTTP},
		Env:    proc.WithoutCredentials(a.environment, credentials), Credentials: credentials,
		CacheDir: a.cacheDir(), Now: a.now, Log: a.log, Progress: a.progress.show,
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
	_, err := io.WriteString(a.stdout, text)
	return cannotWrite(err)
}

func cannotWrite(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return nil
}
