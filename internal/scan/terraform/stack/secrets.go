package stack

import (
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/textfile"
)

// LearnNamed records what is secret by its name. Downloaded modules read files, so they must still be there.
func (s *Stack) LearnNamed(secrets *redact.Secrets) {
	s.Evaluation.Use(s.Whole)
	s.Evaluation.Secrets(secrets)
	for _, setting := range s.BackendConfig {
		text, err := textfile.Read(setting, textfile.MaxSettings)
		if err != nil { // KEY=VALUE
			text = []byte(setting)
		}
		secrets.AddSettings(string(text))
	}
}

// LearnLiterals suspects what the stack was given, for scrubbing an error, where no mark can follow a value.
func (s *Stack) LearnLiterals(secrets *redact.Secrets) {
	files := slices.Concat(s.variableFiles(), s.Evaluation.UnitFiles(), s.Tree.Files())
	for _, setting := range s.BackendConfig {
		text, err := textfile.Read(setting, textfile.MaxSettings)
		if key, value, _ := strings.Cut(setting, "="); err != nil {
			text = fmt.Appendf(nil, "%s = %q", key, value)
		}
		files = append(files, code.File{Text: text})
	}
	for _, entry := range s.Target.Env {
		if variable, isVariable := strings.CutPrefix(entry, "TF_VAR_"); isVariable {
			name, value, _ := strings.Cut(variable, "=")
			files = append(files, code.File{Text: fmt.Appendf(nil, "%s = %q", name, value)})
		}
	}
	for _, file := range files {
		for _, literal := range code.Literals(file, s.Whole.Root().SensitiveVariables) {
			secrets.Suspect(literal)
		}
	}
}
