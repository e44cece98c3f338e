package scan

import (
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift"
)

// CheckSelection returns an error when a folder that a person named has nothing
// to scan, which is a mistake and not a clean result. An empty shard is no mistake.
func CheckSelection(dir string, scope drift.Scope) error {
	const mostNames = 10
	unsharded := drift.Scope{Share: drift.Share{Filters: scope.Filters}}
	switch {
	case slices.ContainsFunc(scope.Filters, drift.MayBeInventory): // accounts are known only after a scan
	case slices.ContainsFunc(scope.Unlisted, func(stack string) bool { return unsharded.MayScan(stack, scope.Under) }):
	case len(scope.Unchecked) > 0 && len(scope.Filters) == 0: // the report says why each is not checked
	case slices.ContainsFunc(scope.Unchecked, scope.Selects) && !slices.ContainsFunc(scope.Targets, scope.Selects):
		return fmt.Errorf("--target %s matches only what is not checked; `driftbot list` says why", strings.Join(scope.Filters, ", "))
	case len(scope.Targets)+len(scope.Unlisted) == 0:
		return fmt.Errorf("found nothing to scan in %s: no OpenTofu, Terraform or Terragrunt stack, and no `targets` in a .driftbot.yaml; "+
			"`driftbot init` lists Puppet and Ansible targets", dir)
	case !slices.ContainsFunc(scope.Targets, scope.Selects):
		scope.Targets = slices.Concat(scope.Targets, scope.Unlisted)
		return fmt.Errorf("--target %s matches no target; there are %d, such as %s", strings.Join(scope.Filters, ", "),
			len(scope.Targets), strings.Join(scope.Targets[:min(len(scope.Targets), mostNames)], ", "))
	}
	return nil
}
