package scan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"driftbot/internal/config"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/proc"
)

// targetEnvironment adds the target's own variables.
// ${NAME} reads from the environment that children get anyway, so
// a repository's file cannot reach driftbot's credentials through it.
func targetEnvironment(target engine.Target, base []string) ([]string, error) {
	environment := slices.Clone(base)
	lookup := func(name string) (string, bool) {
		if name == "workspace" {
			return target.WorkspaceName(), true
		}
		return proc.LookupEnv(base, name)
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(target.Config.Env)) {
		value, err := config.Expand(target.Config.Env[name], lookup)
		if err != nil {
			problems = append(problems, fmt.Errorf("the target's env for %s: %w", name, err))
		}
		environment = append(environment, name+"="+value)
	}
	return environment, errors.Join(problems...)
}

// surroundings are what every scan's report must leave out: the secrets in its environment, and this machine's folders.
type surroundings struct {
	target      engine.Target
	credentials []string
}

func (o Options) around(target engine.Target) surroundings {
	return surroundings{target, o.Credentials}
}

func (s surroundings) Secrets(secrets *redact.Secrets) {
	secrets.AddEnvironment(s.target.Env)
	for _, credential := range s.credentials {
		secrets.Add(credential)
	}
	secrets.AddFolder(s.target.Root, "")
	secrets.AddFolder(s.target.CacheDir, "CACHE")
	secrets.AddFolder(s.target.TempDir, "TEMP")
}

func (surroundings) Describe(*assess.Builder) error { return nil }

// Scrub makes an error that arose in the repository at root fit to be shown.
func Scrub(err error, root string, options Options) string {
	around := options.around(engine.Target{Root: root, Env: options.Env, CacheDir: options.CacheDir})
	return assess.Report(assess.Heading{}, assess.Policy{}, around, assess.Failure(err)).Error
}
