package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"driftbot/internal/config"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// Validation is what a configuration that has no mistake comes to.
type Validation struct {
	// Summary is a line for the person. Missing means that it says there is no file.
	Summary  string
	Missing  bool
	Warnings []prose.Text
}

// Validate checks a repository's folder, its .driftbot.yaml, or a file of either kind under another name.
func Validate(path string, engines engine.Set, environment []string, now time.Time) (Validation, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Validation{}, fmt.Errorf("%s does not exist; name a repository's folder or its .driftbot.yaml", path)
	case info.IsDir():
	case config.IsFile(path):
		path = filepath.Dir(path)
	default:
		return Validation{Summary: path + " is valid\n"}, validateEitherKind(path, engines.Choices())
	}
	project, err := scan.Open(path, engines, environment)
	if err != nil {
		return Validation{}, err
	}
	targets := prose.Count(len(project.Targets), "target")
	if len(project.Unlisted) > 0 {
		targets += ", and the workspaces of " + prose.Count(len(project.Unlisted), "stack")
	}
	if project.ConfigFile == "" {
		return Validation{Summary: fmt.Sprintf("There is no .driftbot.yaml, which is fine: %s found\n", targets), Missing: true}, project.Err()
	}
	name := filepath.Base(project.ConfigFile)
	problems := []error{project.Err()}
	for _, target := range slices.Concat(project.Targets, project.Unlisted) {
		if !paths.IsFolder(target.Dir()) {
			problems = append(problems, fmt.Errorf("%s:%d: the folder %s does not exist; correct the `path`", name, target.Config.Line, target.Path))
		}
	}
	warnings := assess.IgnoreWarnings(assess.Policy{Ignore: project.Config.Ignore, Now: now}, nil, false)
	return Validation{Summary: fmt.Sprintf("%s is valid: %s\n", name, targets), Warnings: warnings}, errors.Join(problems...)
}

func validateEitherKind(path string, engines []config.Engine) error {
	if _, asOperator := config.LoadOperator(path, engines); asOperator == nil {
		return nil
	}
	_, err := config.LoadRepository(path, engines)
	return err
}
