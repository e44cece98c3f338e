package scan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"driftbot/internal/config"
	"driftbot/internal/proc"
	"driftbot/internal/redact"
	"driftbot/internal/scan/job"
)

// targetEnvironment adds the target's own variables, and learns the secrets
// among them. ${NAME} reads from the environment that children get anyway, so
// a repository's file cannot reach driftbot's credentials through it.
func targetEnvironment(j job.Job, base []string, secrets *redact.Secrets) ([]string, error) {
	environment := slices.Clone(base)
	lookup := func(name string) (string, bool) {
		if name == "workspace" {
			return cmp.Or(j.Workspace, config.DefaultWorkspace), true
		}
		return proc.LookupEnv(base, name)
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(j.Config.Env)) {
		value, err := config.Expand(j.Config.Env[name], lookup)
		if err != nil {
			problems = append(problems, fmt.Errorf("the target's env for %s: %w", name, err))
		}
		environment = append(environment, name+"="+value)
	}
	secrets.AddEnvironment(environment)
	return environment, errors.Join(problems...)
}
