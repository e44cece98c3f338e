package scan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"driftbot/internal/config"
	"driftbot/internal/proc"
	"driftbot/internal/redact"
	"driftbot/internal/scan/job"
)

var variableReference = regexp.MustCompile(`\$\$\{|\$\{(\w+)\}`)

// targetEnvironment adds the target's own variables, and learns the secrets
// among them. ${NAME} reads from the environment that children get anyway, so
// a repository's file cannot reach driftbot's credentials through it.
func targetEnvironment(j job.Job, base []string, secrets *redact.Secrets) ([]string, error) {
	environment := slices.Clone(base)
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(j.Config.Env)) {
		value := variableReference.ReplaceAllStringFunc(j.Config.Env[name], func(reference string) string {
			switch reference {
			case "$${":
				return "${"
			case "${workspace}":
				return cmp.Or(j.Workspace, config.DefaultWorkspace)
			}
			value, set := proc.LookupEnv(base, reference[2:len(reference)-1])
			if !set {
				problems = append(problems, fmt.Errorf("the target's env reads %s for %s, which is not set; set it where driftbot runs", reference, name))
			}
			return value
		})
		environment = append(environment, name+"="+value)
	}
	secrets.AddEnvironment(environment)
	return environment, errors.Join(problems...)
}
