package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

// applyOnly makes the command that leaves some resources alone from the one that reproduces the plan.
func applyOnly(report drift.Report, apply, others []drift.Item) (command string, caveat prose.Text) {
	at := slices.IndexFunc(report.Reproduce, func(line string) bool { return strings.Contains(line+" ", " plan ") })
	if at < 0 {
		return "", ""
	}
	plan, _, _ := strings.Cut(report.Reproduce[at], "   #")
	verb := strings.LastIndex(plan+" ", " plan ")
	command = plan[:verb] + " apply" + plan[verb+len(" plan"):]

	flag, items := "-target=", apply
	caveat = "this also applies whatever these depend on, so read its plan before you answer yes."
	if canExclude(report.Tool) {
		flag, items = "-exclude=", others
		caveat = "this also leaves out whatever depends on them."
	}
	flags, possible := addressFlags(flag, items)
	if !possible || len(flags) == 0 {
		return "", ""
	}
	return command + " " + strings.Join(flags, " "), caveat
}

// addressFlags gives the flag for each resource, quoted for a shell. That is not possible with an address that hides a secret.
func addressFlags(flag string, items []drift.Item) (flags []string, possible bool) {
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

func canExclude(tool string) bool {
	number, isTofu := strings.CutPrefix(tool, string(productNames[Tofu])+" ")
	own, err := version.NewVersion(number)
	return isTofu && err == nil && !own.Core().LessThan(version.Must(version.NewVersion("1.9.0")))
}
