package stakes

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
)

// revertRule is low when only names, labels and their like were changed outside.
const revertRule = "reverts-manual-change"

// restoring are the rules that fire as well when applying puts right what was tampered with. They say
// that something changes or what that costs, and nothing for the live value. Any other rule does, a new one too.
var restoring = []string{
	revertRule, hazard.NotJudged, "apply-will-fail",
	"firewall-change", "network-policy", "access-lost", "order-changed", "declared-twice", "node-label", "node-taint",
	"recreate", "destroy", "downtime", "runs-provisioner", "invokes-action", "runs-job",
	"ssh-change", "sudo-change", "sysctl-change", "kernel-module-change", "package-source-change",
	"service-restart", "host-reboot", "unguarded-exec",
	"file-removed", "directory-removed", "user-removed", "package-removed", "resource-removed",
}

// Protections lists the rules by which applying would harm an outside change. It has none if that change is itself as great a harm.
func Protections(item drift.Item) []string {
	isSlight := func(note drift.Note) bool { return note.Rule == revertRule && note.Risk == drift.Low }
	if !item.Cause.FromOutside() || item.Cause == drift.Both && slices.ContainsFunc(item.Notes, isSlight) {
		return nil
	}
	harmNow := drift.Low
	for _, note := range item.Notes {
		if item.IsWrongNow(note) {
			harmNow = drift.MaxRisk(harmNow, note.Risk)
		}
	}
	var rules []string
	for _, note := range item.Notes {
		if !item.IsWrongNow(note) && note.Risk.Rank() > harmNow.Rank() && !slices.Contains(restoring, note.Rule) {
			rules = append(rules, note.Rule)
		}
	}
	return rules
}
