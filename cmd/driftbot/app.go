package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"driftbot/internal/proc"
	"driftbot/internal/redact"
	"driftbot/internal/scan"
)

// app is everything that a command touches outside itself, so that tests can supply it.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	environment    []string
	now            func() time.Time

	flags    flags
	log      *slog.Logger
	progress *progress
	// credentials are driftbot's own. No child gets them, and secrets masks them in all that is printed.
	credentials []string
	secrets     redact.Secrets
}

func (a *app) getenv(name string) string { return proc.Getenv(a.environment, name) }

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
			return slog.String(attr.Key, a.secrets.Mask(attr.Value.String()))
		}
		return attr
	}}
	if a.log = slog.New(slog.NewTextHandler(a.progress, options)); a.flags.logFormat == "json" {
		a.log = slog.New(slog.NewJSONHandler(a.progress, options))
	}
	return nil
}

func (a *app) scanOptions() scan.Options {
	options := scan.Options{
		Share: a.flags.share(), Values: a.flags.values, Jobs: a.flags.jobs, Timeout: a.flags.timeout,
		Env: proc.WithoutCredentials(a.environment, a.credentials), Credentials: a.credentials,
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
	if _, err := io.WriteString(a.stdout, text); err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return nil
}
