package run

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
)

// This file finds the mock outputs that Terragrunt has merged with real ones, of which it says nothing.

// usesMergedMock asks a dependency for its outputs only when the unit's inputs look as if they held a mock.
func (p *Planning) usesMergedMock(ctx context.Context, shown *plan.Plan) bool {
	return slices.ContainsFunc(p.Evaluation.MergedMocks(), func(mocks code.Mocks) bool {
		variables := shown.VariableValues()
		inputs := strings.Join(diff.Scalars(variables), "\n")
		maps.DeleteFunc(mocks.Outputs, func(name string, mock any) bool {
			isRead := variables[name] != nil || p.UnitMentions("outputs."+name) || p.UnitMentions(`outputs["`+name+`"]`)
			return !isRead || !slices.ContainsFunc(diff.Scalars(mock), func(text string) bool { return strings.Contains(inputs, text) })
		})
		if len(mocks.Outputs) == 0 {
			return false
		}
		outputs, err := p.outputsOf(ctx, mocks.Dependency)
		return err != nil || lacksAny(outputs, mocks.Outputs, mocks.IsDeep)
	})
}

func lacksAny(outputs, mocks map[string]any, isDeep bool) bool {
	for name, mock := range mocks {
		output, exists := outputs[name]
		inner, _ := output.(map[string]any)
		innerMocks, _ := mock.(map[string]any)
		if !exists || isDeep && lacksAny(inner, innerMocks, true) {
			return true
		}
	}
	return false
}

// outputsOf runs in the dependency's folder beside the one that was planned in, where Terragrunt has just done the same.
func (p *Planning) outputsOf(ctx context.Context, dependency string) (map[string]any, error) {
	relative, err := filepath.Rel(p.Dir, dependency)
	if err != nil {
		return nil, err
	}
	there := *p.tool
	there.dir = filepath.Join(p.tool.dir, relative)
	printed, err := there.runForJSON(ctx, proc.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.Output(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	text, _ := textfile.SkipLogs(printed.Stdout, textfile.JSONWith("sensitive")) // of an init that Terragrunt ran by itself
	var listed map[string]struct{ Value any }
	err = json.NewDecoder(bytes.NewReader(text)).Decode(&listed)
	outputs := map[string]any{}
	for name, output := range listed {
		outputs[name] = output.Value
	}
	return outputs, err
}
