package terraform

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/scan/terraform/run"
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
	if run.CanExclude(report.Tool) {
		flag, items = "-exclude=", others
		caveat = "this also leaves out whatever depends on them."
	}
	flags, possible := run.AddressFlags(flag, items)
	if !possible || len(flags) == 0 {
		return "", ""
	}
	return command + " " + strings.Join(flags, " "), caveat
}
