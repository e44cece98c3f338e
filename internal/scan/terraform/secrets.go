package terraform

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
)

// learnNamed records what is secret by its name. Downloaded modules read files, so they must still be there.
func (s *stack) learnNamed(secrets *redact.Secrets) {
	s.evaluation.Use(s.whole)
	s.evaluation.Secrets(secrets)
	for _, setting := range s.backendConfig {
		text, err := textfile.Read(setting, textfile.MaxSettings)
		if err != nil { // KEY=VALUE
			text = []byte(setting)
		}
		code.LearnText(secrets, string(text))
	}
}

// learnInputs asks Terragrunt for a unit's inputs, which may come from a command, an encrypted
// file or a dependency. A plan repeats them, so this is for a scan that failed without one.
func (t *tool) learnInputs(ctx context.Context, s *stack, secrets *redact.Secrets) {
	rendered, _ := t.render(ctx) // a unit that does not evaluate has passed no input on
	code.LearnData(secrets, rendered.Inputs)
	code.LearnData(secrets, rendered.Locals)
	for _, name := range s.whole.Root().SensitiveVariables {
		secrets.AddValue(rendered.Inputs[name])
	}
}

// renderedUnit is a unit as Terragrunt evaluates it.
type renderedUnit struct {
	Inputs, Locals map[string]any
	RemoteState    struct{ Config json.RawMessage } `json:"remote_state"`
}

func (t *tool) render(ctx context.Context) (rendered renderedUnit, err error) {
	printed, _ := proc.Run(ctx, proc.Command{Args: append(slices.Clip(t.terragrunt), "render", "--json", "--non-interactive"), Dir: t.dir, Env: entries(t.env)})
	text, _ := textfile.SkipLogs(printed.Stdout, textfile.JSONWith("inputs"))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&rendered)
	return rendered, err
}

// learnLiterals suspects what the stack was given, for scrubbing an error, where no mark can follow a value.
func (s *stack) learnLiterals(secrets *redact.Secrets) {
	files := slices.Concat(s.variableFiles(), s.evaluation.UnitFiles())
	for _, module := range s.tree.Distinct() {
		files = append(files, module.Files...)
	}
	for _, setting := range s.backendConfig {
		text, err := textfile.Read(setting, textfile.MaxSettings)
		if key, value, _ := strings.Cut(setting, "="); err != nil {
			text = fmt.Appendf(nil, "%s = %q", key, value)
		}
		files = append(files, code.File{Text: text})
	}
	for _, entry := range s.target.Env {
		if variable, isVariable := strings.CutPrefix(entry, "TF_VAR_"); isVariable {
			name, value, _ := strings.Cut(variable, "=")
			files = append(files, code.File{Text: fmt.Appendf(nil, "%s = %q", name, value)})
		}
	}
	for _, file := range files {
		for _, literal := range code.Literals(file, s.whole.Root().SensitiveVariables) {
			secrets.Suspect(literal)
		}
	}
}
