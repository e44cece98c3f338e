package run

import (
	"regexp"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// This file keeps the caller's settings for Terragrunt from changing which code an apply runs.

var (
	terragruntVariable = regexp.MustCompile(`^(?:TG|TERRAGRUNT)_(.*)`)
	harmlessSetting    = regexp.MustCompile(`^(` + strings.Join([]string{
		// Credentials.
		`IAM_\w+`, `AUTH_PROVIDER_CMD`,
		// What is printed.
		`LOG_\w+`, `NO_COLOR`, `NO_TIPS?`, `NON_INTERACTIVE`, `(TF_)?FORWARD_(TF_)?STDOUT`, `SUMMARY_\w+`, `TELEMETRY_\w+`,
		// Caches and speed.
		`PROVIDER_CACHE\w*`, `NO_AUTO_PROVIDER_CACHE_DIR`, `DOWNLOAD(_DIR)?`, `NO_CAS`, `CAS_CLONE_DEPTH`, `USE_PARTIAL_PARSE_CONFIG_CACHE`, `PARALLELISM`,
		// Which program runs.
		`TF_?PATH`, `VERSION`,
		// These only make it do less.
		`STRICT_(MODE|CONTROL)`, `NO_AUTO_RETRY`, `DISABLE_BUCKET_UPDATE`, `BACKEND_REQUIRE_BOOTSTRAP`,
		// driftbot takes this one out.
		`BACKEND_BOOTSTRAP`,
	}, "|") + `)$`)
)

// checkInherited refuses and does not drop a variable, since the caller may count on it. Any command may run Terragrunt.
func checkInherited(target engine.Target) error {
	if target.Engine != program.Terragrunt && configuredCommand(target) == "" {
		return nil
	}
	var unknown []string
	for _, entry := range target.Env {
		name, _, _ := strings.Cut(entry, "=")
		setting := terragruntVariable.FindStringSubmatch(name)
		_, isChosen := target.Config.Env[name]
		if setting != nil && !isChosen && !harmlessSetting.MatchString(setting[1]) && proc.Getenv(target.Env, name) != "" {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	return &engine.Refusal{Why: "This run's environment sets " + prose.Names(drift.SortedSet(unknown), 10) + ", which may have Terragrunt run other code than was reviewed. " +
		"Unset that, or commit it to the target's `env`."}
}
