package rules

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/host"
	"driftbot/internal/text/prose"
)

// hostRules are about what a change does to a running host.
var hostRules = hazard.Rules[*Resource]{
	{
		Name: "service-restart", Risk: drift.Medium, When: "the change refreshes a service that is already running",
		Label:     "restarts a service",
		Text:      "Applying **restarts {detail}**.",
		Checklist: "Restarting {detail} is safe",
		Applies:   func(s *Resource) bool { return len(s.Restarts) > 0 },
		Detail:    func(s *Resource) prose.Text { return prose.QuoteList(s.Restarts, 3) },
	},
	{
		Name: "host-reboot", Risk: drift.High, When: "the change refreshes a `reboot`",
		Label:     "reboots",
		Text:      "Applying **reboots the host**.",
		Checklist: "The reboot that {address} causes is scheduled",
		Applies:   func(s *Resource) bool { return s.Reboots },
	},
	{
		Name: "package-downgrade", Risk: drift.High, When: "a package gets a lower version",
		Label:     "downgrade",
		Text:      "Applying **downgrades the package**, and the older version may not read what the newer one wrote.",
		Checklist: "The downgrade of {address} is intended, and its data is backed up",
		Applies: func(s *Resource) bool {
			return s.isType("Package") && s.sets("ensure") && host.IsOlder(s.willBe("ensure"), s.was("ensure"))
		},
	},
	{
		Name: "unguarded-exec", Risk: drift.High, When: "a new or changed `exec` has no `creates`, `onlyif`, `unless` or `refreshonly`",
		Label:     "runs every time",
		Text:      "It has no guard, so it **runs on every Puppet run**.",
		Checklist: "{address} gets a guard, or is safe to run again and again",
		Applies:   func(s *Resource) bool { return s.Acts && s.Unguarded },
	},
	{
		Name: "key-regenerated", Risk: drift.High, When: "an existing certificate or key is replaced, or a change makes a command issue one again",
		Label:     "new certificate or key",
		Text:      "Applying **replaces a certificate or key**, so whatever trusts only the old one stops working.",
		Checklist: "Everything that relies on {address} will accept the new certificate or key",
		Applies: func(s *Resource) bool {
			return s.Is(drift.Update) && (s.Touches(host.Keys) || slices.ContainsFunc(s.Commands, host.Keys.HasCommand))
		},
	},
	{
		Name: "key-regenerated", Risk: drift.Medium, When: "a new command or resource issues a certificate or key",
		Label:     "issues a certificate or key",
		Text:      "Applying **issues a certificate or key**, in place of any that is there.",
		Checklist: "The authority will sign for {address}, and no key in use is overwritten",
		Applies:   func(s *Resource) bool { return s.Is(drift.Create) && !s.isFile() && s.Touches(host.Keys) },
	},
	{
		Name: "firewall-change", Risk: drift.High, When: "a firewall rule, file, service or command changes",
		Label:     "firewall",
		Text:      "Applying **changes the firewall**, which can open a port or lock people out.",
		Checklist: "The firewall change in {address} opens and closes only what is meant",
		Applies:   func(s *Resource) bool { return s.Touches(host.Firewall) },
	},
	{
		Name: "sysctl-change", Risk: drift.Medium, When: "a kernel parameter changes",
		Label:     "kernel parameter",
		Text:      "Applying **changes kernel parameters**, which affect everything on the host.",
		Checklist: "The kernel parameters in {address} suit the host's workload",
		Applies:   func(s *Resource) bool { return s.Touches(host.Sysctl) },
	},
	{
		Name: "kernel-module-change", Risk: drift.Medium, When: "a kernel module is loaded, blocked or configured",
		Label:     "kernel module",
		Text:      "Applying **changes which kernel modules load**, which may show only at the next boot.",
		Checklist: "The host boots and works with the change in {address}",
		Applies:   func(s *Resource) bool { return s.Touches(host.KernelModules) },
	},
	{
		Name: "package-source-change", Risk: drift.Medium, When: "a package repository, its key or a pin changes",
		Label:     "package source",
		Text:      "Applying **changes where packages come from**, so later installs and upgrades can differ.",
		Checklist: "The package source in {address} is trusted and reachable",
		Applies:   func(s *Resource) bool { return s.Touches(host.PackageSources) },
	},
	{
		Name: "source-missing", Risk: drift.High, When: "a changed file's `puppet:///` source is not in the repository",
		Label:     "source is missing",
		Text:      "Its **source is not in the repository**, so the agent fails on it and skips what depends on it.",
		Checklist: "The source of {address} exists",
		Applies:   func(s *Resource) bool { return s.LacksSource },
	},
	{
		Name: "reverts-manual-change", Risk: drift.Medium, When: "the agent's report marks the change as corrective",
		Text:      "Applying **undoes an outside change** to {detail}.",
		Checklist: hazard.RevertChecklist,
		Applies:   func(s *Resource) bool { return s.Changes(diff.FromOutside) },
		Detail:    func(s *Resource) prose.Text { return s.Paths(diff.FromOutside) },
	},
}
