package run

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
)

// learnInputs asks Terragrunt for a unit's inputs, which may come from a command, an encrypted
// file or a dependency. A plan repeats them, so this is for a scan that failed without one.
func (t *tool) learnInputs(ctx context.Context, s *stack.Stack, secrets *redact.Secrets) {
	rendered, _ := t.render(ctx) // a unit that does not evaluate has passed no input on
	secrets.AddInputs(rendered.Inputs)
	secrets.AddInputs(rendered.Locals)
	for _, name := range s.Whole.Root().SensitiveVariables {
		secrets.AddValue(rendered.Inputs[name])
	}
}

// renderedUnit is a unit as Terragrunt evaluates it.
type renderedUnit struct {
	Inputs, Locals map[string]any
	RemoteState    struct{ Config json.RawMessage } `json:"remote_state"`
	Terraform      struct {
		ExtraArguments map[string]struct {
			Commands  []string
			Variables map[string]string `json:"env_vars"`
		} `json:"extra_arguments"`
	}
}

func (t *tool) render(ctx context.Context) (rendered renderedUnit, err error) {
	printed, _ := proc.Run(ctx, proc.Command{Args: append(slices.Clip(t.terragrunt), "render", "--json", "--non-interactive"), Dir: t.dir, Env: proc.Entries(t.env)})
	text, _ := textfile.SkipLogs(printed.Stdout, textfile.JSONWith("inputs"))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&rendered)
	return rendered, err
}
