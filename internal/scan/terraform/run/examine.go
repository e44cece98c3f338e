package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// Examiner returns what `doctor` asks of each target: which program would plan it, and whether that fits.
func Examiner() engine.Examiner {
	programs := new(program.Finder)
	return func(ctx context.Context, target engine.Target) (string, prose.Text, error) {
		for _, step := range target.Config.Prepare {
			if _, err := proc.LookPath(step[0], target.Dir(), target.Env); err != nil && !strings.Contains(step[0], "/") { // an earlier step may make a path
				return "", "", fmt.Errorf("%w; install it, or correct `prepare`", err)
			}
		}
		if stack.NeedsCopy(target) {
			return "it runs commands of its own, which only a scan does", "", nil
		}
		s, _ := stack.Load(target) // a missing file is for `validate` and the scan to name
		p, err := programs.Of(ctx, target, s.Needs(), append(slices.Clip(target.Env), "CHECKPOINT_DISABLE=1"))
		if err != nil {
			return "", "", err
		}
		if path, missing := program.Find(target, program.Terragrunt); target.Engine == program.Terragrunt {
			err = cmp.Or(missing, programs.CheckTerragrunt(ctx, target, path))
		}
		return p.Name(), p.Mismatch(), cmp.Or(err, p.Unfit())
	}
}
