package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/elliotchance/pie/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/forge"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/when"
)

// flags holds every flag's value. Each command adds the groups that apply to it.
type flags struct {
	logFormat, logLevel string
	config              string

	format, output          string
	detailedExit, keepGoing bool
	values                  redact.Mode

	targets           []string
	shard             drift.Shard
	jobs              int
	timeout, deadline time.Duration
	cacheDir          string
	directProviders   bool
	inventory         bool

	forge          forge.Kind
	forgeURL, repo string

	dryRun                           bool
	scannedFrom                      string
	mostWrites, mostNew, mostRetired int
	metricsFile, pushgateway         string
}

func (f *flags) addGlobal(set *pflag.FlagSet) {
	set.StringVar(&f.config, "config", "", "the operator's configuration `file`")
	set.Var(oneOf(&f.logFormat, "text", "text", "json"), "log-format", "the form of log lines")
	set.Var(oneOf(&f.logLevel, "info", "debug", "info", "warn", "error"), "log-level", "the least severe level to log")
}

func (f *flags) addFormat(set *pflag.FlagSet) {
	set.Var(oneOf(&f.format, "text", "text", "markdown", "json"), "format", "the form of the result")
}

func (f *flags) addOutput(set *pflag.FlagSet) {
	f.addFormat(set)
	set.BoolVar(&f.detailedExit, "detailed-exitcode", false, "exit with 2 when there is drift")
}

func (f *flags) addValues(set *pflag.FlagSet) {
	set.Var(oneOf(&f.values, "", redact.Safe, redact.All, redact.None), "values", "which values to show (default: the repository's setting, or safe)")
}

func (f *flags) addTargets(set *pflag.FlagSet) {
	set.Var(parsed("glob", "", func(text string) error {
		if !doublestar.ValidatePattern(text) {
			return errors.New("close its bracket or brace")
		}
		f.targets = append(f.targets, text)
		return nil
	}), "target", "take only the targets whose names match; may be repeated")
}

func (f *flags) addShare(set *pflag.FlagSet) {
	f.addTargets(set)
	set.Var(parsed("I/N", "", func(text string) (err error) {
		f.shard, err = drift.ParseShard(text)
		return err
	}), "shard", "take only the I-th of N equal parts of the targets, counting from 0")
}

func (f *flags) addScanning(set *pflag.FlagSet) {
	f.addValues(set)
	f.addShare(set)
	f.addInventory(set)
	f.addPlanning(set)
}

func (f *flags) addPlanning(set *pflag.FlagSet) {
	set.Var(positive(&f.jobs), "jobs", "how many targets to scan at once (default: the number of CPUs)")
	set.Var(duration(&f.timeout), "timeout", "how long one target may take (default 30m)")
	set.Var(duration(&f.deadline), "deadline", "stop scanning after this long, and report the rest as not scanned")
	set.BoolVar(&f.directProviders, "direct-providers", false, "let OpenTofu and Terraform start their providers themselves, which is slower")
	f.addCache(set)
}

func (f *flags) addInventory(set *pflag.FlagSet) {
	set.BoolVar(&f.inventory, "inventory", true, "search the stacks' AWS accounts for resources in no code, and ask who made each change")
}

func (f *flags) addCache(set *pflag.FlagSet) {
	set.StringVar(&f.cacheDir, "cache-dir", "", "the `folder` for providers, initialized stacks and what the forge has answered (default: the user's cache)")
}

func (f *flags) addForge(set *pflag.FlagSet) {
	set.Var(oneOf(&f.forge, "", forge.GitHub, forge.Gitea), "forge", "the kind of forge (default: from the Git remote or Actions)")
	set.StringVar(&f.forgeURL, "forge-url", "", "the forge's `URL` (default: from the Git remote or Actions)")
	set.StringVar(&f.repo, "repo", "", "the repository, as `OWNER/NAME` (default: from the Git remote or Actions)")
}

func (f *flags) addWriting(set *pflag.FlagSet) {
	set.BoolVar(&f.dryRun, "dry-run", false, "print what would be written, and write nothing")
	set.StringVar(&f.scannedFrom, "scanned-from", "", "take scans of a working copy of the mirror `OWNER/NAME` as the repository's own")
	set.Var(positive(&f.mostWrites), "max-writes", "writes to one forge in one run, or in an hour of serve; the rest waits (default: 400 on GitHub, 2000 on Gitea)")
	set.Var(positive(&f.mostNew), "max-new-issues", "stop a run that would open more issues than this in one repository")
	set.Var(positive(&f.mostRetired), "max-retired-issues", "stop a run that would retire more issues than this in one repository")
	set.StringVar(&f.metricsFile, "metrics-file", "", "leave Prometheus metrics in this `file`")
	set.StringVar(&f.pushgateway, "pushgateway", "", "push Prometheus metrics to this `URL`")
}

func (f *flags) addKeepGoing(set *pflag.FlagSet) {
	set.BoolVar(&f.keepGoing, "keep-going", false, "exit with 0 when a failure is recorded for the next step to report")
}

func (f *flags) share() drift.Share { return drift.Share{Filters: f.targets, Shard: f.shard} }

// argumentOr returns a command's optional argument, or the fallback.
func argumentOr(args []string, fallback string) string {
	if len(args) == 0 {
		return fallback
	}
	return args[0]
}

// parsedValue is a flag that a function reads.
type parsedValue struct {
	kind, text string
	parse      func(string) error
}

func parsed(kind, initial string, parse func(string) error) *parsedValue {
	return &parsedValue{kind: kind, text: initial, parse: parse}
}

func (v *parsedValue) Type() string   { return v.kind }
func (v *parsedValue) String() string { return v.text }
func (v *parsedValue) Set(text string) error {
	v.text = text
	return v.parse(strings.TrimSpace(text))
}

func oneOf[T ~string](into *T, initial T, choices ...T) *parsedValue {
	*into = initial
	return parsed(pie.Join(choices, "|"), string(initial), func(text string) error {
		*into = T(strings.ToLower(text))
		if !slices.Contains(choices, *into) {
			return fmt.Errorf("use one of %s", pie.Join(choices, ", "))
		}
		return nil
	})
}

func positive(into *int) *parsedValue {
	return parsed("number", "", func(text string) (err error) {
		if *into, err = strconv.Atoi(text); err != nil || *into < 1 {
			return errors.New("use a whole number from 1 up")
		}
		return nil
	})
}

func duration(into *time.Duration) *parsedValue {
	return parsed("duration", "", func(text string) (err error) {
		*into, err = when.ParseDuration(text)
		return err
	})
}

// applyVariables fills each flag that was not given from its DRIFTBOT_* variable.
func applyVariables(set *pflag.FlagSet, environment []string) error {
	var problems []error
	set.VisitAll(func(flag *pflag.Flag) {
		name := "DRIFTBOT_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		text := proc.Getenv(environment, name)
		if flag.Changed || text == "" || flag.Name == "help" {
			return
		}
		values := []string{text}
		if flag.Name == "target" && !strings.Contains(text, "{") { // inside braces, a comma is the glob's own
			values = strings.Split(text, ",")
		}
		for _, value := range values {
			if err := flag.Value.Set(value); err != nil {
				problems = append(problems, fmt.Errorf("%s cannot be %q: %w", name, text, err))
			}
		}
	})
	return errors.Join(problems...)
}

func explainFlagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if errors.As(err, &unknown) {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if unknown.GetSpecifiedName() == "token" {
			return errors.New("there is no --token, since other users can read a command line; set DRIFTBOT_TOKEN or DRIFTBOT_TOKEN_FILE")
		}
		if meant := prose.Closest(unknown.GetSpecifiedName(), names); meant != "" {
			return fmt.Errorf("%w; did you mean --%s?", err, meant)
		}
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}
