package run

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"driftbot/internal/drift/assess"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/inventory"
	"driftbot/internal/scan/terraform/stack"
)

// This file gives the search of an account a stack's state and its providers.

// ForInventory implements inventory.Scanned.
func (p *Planned) ForInventory() inventory.Stack {
	return inventory.Stack{Plan: p.Shown, Access: p.Access, HasOtherStates: p.Unplanned.Unknown || len(p.Unplanned.Names) > 0}
}

// unrefreshed is a plan that read no resource, and so has no findings.
type unrefreshed struct{ *Planned }

func (unrefreshed) Describe(*assess.Builder) error { return nil }

// readState plans without a refresh, since only a plan configures the providers.
func (e *Scanner) readState(ctx context.Context, target engine.Target) (assess.Evidence, error) {
	result, err := e.Do(ctx, target, (*Planning).Run)
	return unrefreshed{result}, err
}

// MayUseCloud reports whether the target's code, its unit or its lock file names the provider of a cloud that is searched.
func MayUseCloud(target engine.Target) bool {
	s, _ := stack.Load(target) // what is wrong with it is for its scan to say
	lock, _ := os.ReadFile(filepath.Join(target.Dir(), code.LockFile))
	files := slices.Concat(s.Whole.Files(), s.PossibleUnitFiles(), []code.File{{Text: lock}})
	return slices.ContainsFunc(catalog.Clouds(), func(cloud *catalog.Cloud) bool {
		return len(cloud.Kinds) > 0 && anyMatches(files, regexp.MustCompile(`\b`+cloud.Provider+`(\b|_)`))
	})
}
