package run

import (
	"strings"

	"github.com/hashicorp/go-version"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/text/prose"
)

// AddressFlags gives the flag for each resource, quoted for a shell. That is not possible with an address that hides a secret.
func AddressFlags(flag string, items []drift.Item) (flags []string, possible bool) {
	for _, item := range items {
		address, _, _ := strings.Cut(item.Address, " (deposed")
		if redact.IsMasked(address) {
			return nil, false
		}
		for _, name := range []string{item.PreviousAddress, address} { // a move needs both of its ends
			if name != "" && item.Action != drift.Output {
				flags = append(flags, prose.ShellWord(flag+name))
			}
		}
	}
	return flags, true
}

// CanExclude reports whether a tool, named with its version, has the flag -exclude.
func CanExclude(tool string) bool {
	number, isTofu := strings.CutPrefix(tool, string(program.Names[program.Tofu])+" ")
	own, err := version.NewVersion(number)
	return isTofu && err == nil && !own.Core().LessThan(version.Must(version.NewVersion("1.9.0")))
}
