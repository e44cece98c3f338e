package rules

import (
	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/host"
	"driftbot/internal/text/prose"
)

// removalRules are about what a host loses: data, mounts, files, packages and accounts.
var removalRules = hazard.Rules[*Task]{
	{
		Name: "data-loss", Risk: drift.Critical, When: "a file system, partition, volume or database is removed, or a user with their home folder",
		Label:     "destroys data",
		Text:      "Applying **destroys the data that it holds**.",
		Checklist: "The data under {address} is backed up, or not needed", Implies: []string{"storage-change", "user-removed"},
		Applies: func(s *Task) bool {
			return s.Is(drift.Delete) && (manages(s.Type, catalog.HostData) || manages(s.Type, catalog.HostAccount) && s.isOn("remove"))
		},
	},
	{
		Name: "data-loss", Risk: drift.Critical, When: "a folder under `/var/lib`, `/srv`, `/home`, `/data` or `/mnt` is removed",
		Label:     "destroys data",
		Text:      "Applying **removes a folder where data is kept**, with everything in it.",
		Checklist: "The data under {address} is backed up, or not needed", Implies: []string{"directory-removed"},
		Applies: func(s *Task) bool { return s.removesFolder() && host.HoldsData(s.Path) },
	},
	{
		Name: "storage-change", Risk: drift.High, When: "a disk is partitioned or formatted, or a volume is made or resized",
		Label:     "writes to a disk",
		Text:      "Applying **partitions, formats or resizes storage**, which loses data if the device is not the one that was meant.",
		Checklist: "The device of {address} is the right one, and its data is safe", Implies: []string{"runs-command"},
		Applies: func(s *Task) bool {
			return manages(s.Type, catalog.HostDisk) || host.Formats(commandLine(s.Type, s.After))
		},
	},
	{
		Name: "mount-change", Risk: drift.High, When: "a file system is unmounted, or its mount is removed",
		Label:     "unmounts",
		Text:      "Applying **takes a mount away** from whatever uses it.",
		Checklist: "Nothing uses the mount of {address}", Implies: []string{"file-removed", "systemd-unit"},
		Applies: func(s *Task) bool {
			return s.Touches(host.Mounts) && s.wants("absent", "unmounted", "absent_from_fstab")
		},
	},
	{
		Name: "mount-change", Risk: drift.Medium, When: "a mount, `fstab` or the settings of LVM, RAID, iSCSI or NFS exports change in another way",
		Label:     "changes mounts",
		Text:      "Applying **changes what is mounted**. A mount hides the files under it, and a wrong entry can stop the next boot.",
		Checklist: "The devices and mount points of {address} exist", Implies: []string{"systemd-unit"},
		Applies: touching(host.Mounts),
	},
	{
		Name: "directory-removed", Risk: drift.High, When: "any other folder is removed",
		Label:     "removes a folder",
		Text:      "Applying **removes a folder** with everything in it.",
		Checklist: "Nothing in the folder of {address} is needed",
		Applies:   (*Task).removesFolder,
	},
	{
		Name: "file-removed", Risk: drift.Medium, When: "a file or link is removed",
		Label:     "removes a file",
		Text:      "Applying **removes a file** that is on the host now.",
		Checklist: "Nothing needs the file of {address}",
		Applies: func(s *Task) bool {
			return s.Is(drift.Delete) && !s.removesFolder() && (s.Type == "file" || s.Type == "win_file")
		},
	},
	{
		Name: "package-removed", Risk: drift.High, When: "a package is removed, by the task or to resolve a conflict",
		Label:     "removes packages",
		Text:      "Applying **removes a package**, which stops its services and takes along what depends on it.",
		Checklist: "Nothing needs the packages that {address} removes",
		Applies: func(s *Task) bool {
			return manages(s.Type, catalog.HostPackage) && (s.Is(drift.Delete) || s.Changes(func(leaf diff.Leaf) bool { return leaf.Kind == drift.Removed }))
		},
	},
	{
		Name: "user-removed", Risk: drift.High, When: "a user or group is removed",
		Label:     "removes an account",
		Text:      "Applying **removes an account**: whatever signs in or runs as it stops, and its files lose their owner.",
		Checklist: "Nothing signs in or runs as the account of {address}",
		Applies:   func(s *Task) bool { return manages(s.Type, catalog.HostAccount) && s.Is(drift.Delete) },
	},
}

// serviceRules are about interruptions.
var serviceRules = hazard.Rules[*Task]{
	{
		Name: "host-reboot", Risk: drift.High, When: "the task, or a handler that it notifies, reboots the host",
		Label:     "reboots",
		Text:      "Applying **reboots the host**{detail}.",
		Checklist: "The hosts of {address} are drained, or can go down", Implies: []string{"service-restart"},
		Applies: func(s *Task) bool {
			return s.self().reboots() || len(s.handlersThat(Handler.reboots)) > 0
		},
		Detail: through(Handler.reboots),
	},
	{
		Name: "service-restart", Risk: drift.Medium, When: "the task, or a handler that it notifies, restarts a service",
		Label:     "restarts",
		Text:      "Applying **restarts a service**{detail}.",
		Checklist: "The restart that {address} causes is acceptable",
		Applies: func(s *Task) bool {
			return s.self().restarts() || len(s.handlersThat(Handler.restarts)) > 0
		},
		Detail: through(Handler.restarts),
	},
	{
		Name: "systemd-unit", Risk: drift.Medium, When: "a systemd unit or drop-in changes, and the task notifies no handler",
		Label:     "unit change, no restart",
		Text:      "It changes a **systemd unit or drop-in** and notifies no handler, so the effect may show only at the next restart or boot.",
		Checklist: "The service of {address} starts with the changed unit",
		Applies:   func(s *Task) bool { return s.Touches(host.Units) && len(s.Handlers) == 0 },
	},
	{
		Name: "systemd-unit", Risk: drift.Medium, When: "one changes, and the task notifies a handler",
		Label:     "unit change",
		Text:      "It changes a **systemd unit or drop-in**, and a mistake there keeps the service from starting.",
		Checklist: "The service of {address} starts with the changed unit",
		Applies:   touching(host.Units),
	},
	{
		Name: "package-upgrade", Risk: drift.Medium, When: "an installed package gets another version",
		Label:   "upgrades packages",
		Text:    "Applying **changes the version of a package**, whose scripts may restart its services.",
		Applies: func(s *Task) bool { return manages(s.Type, catalog.HostPackage) && s.Is(drift.Update) && s.upgrades() },
	},
}

func (s *Task) upgrades() bool {
	return s.wants("latest") || s.Changes(func(leaf diff.Leaf) bool { return leaf.Kind == drift.Modified && !leaf.Sensitive })
}

// through names the handlers that pass the test.
func through(test func(Handler) bool) func(*Task) prose.Text {
	return func(s *Task) prose.Text {
		if handlers := s.handlersThat(test); len(handlers) > 0 {
			return " through " + prose.QuoteList(handlers, 3)
		}
		return ""
	}
}

// accessRules are about who can reach a host, and what they may do there.
var accessRules = hazard.Rules[*Task]{
	{
		Name: "firewall-change", Risk: drift.High, When: "a firewall's rules, files, service or package change",
		Label:     "changes the firewall",
		Text:      "Applying **changes the firewall**, which can open a port or cut a connection, Ansible's own included.",
		Checklist: "After {address}, the right traffic passes and no other",
		Applies:   touching(host.Firewall),
	},
	{
		Name: "network-change", Risk: drift.High, When: "the settings of interfaces, routes or the resolver change",
		Label:     "changes the network",
		Text:      "Applying **changes the host's network settings**, which can make it unreachable.",
		Checklist: "There is a console for the hosts of {address}",
		Applies:   touching(host.Network),
	},
	{
		Name: "key-replaced", Risk: drift.Medium, When: "an existing key or certificate changes or is removed",
		Label:     "changes a key",
		Text:      "Applying **replaces or removes a key or certificate**, which undoes any renewal that was made on the host.",
		Checklist: "Everything that trusts the key of {address} accepts the new one",
		Applies: func(s *Task) bool {
			return s.Touches(host.Keys) && !s.Is(drift.Create) && (len(s.Leaves) == 0 || s.Changes(diff.Under("content", "result", "state")))
		},
	},
}

// systemRules are about settings that reach everything on a host.
var systemRules = hazard.Rules[*Task]{
	{
		Name: "sysctl-change", Risk: drift.Medium, When: "a task or a file sets a sysctl",
		Label:   "kernel setting",
		Text:    "Applying **changes a kernel setting** for everything on the host.",
		Applies: touching(host.Sysctl),
	},
	{
		Name: "kernel-module-change", Risk: drift.Medium, When: "a kernel module is loaded, unloaded or configured",
		Label:   "kernel modules",
		Text:    "Applying **changes the kernel's modules**, which may show only at the next boot.",
		Applies: touching(host.KernelModules),
	},
	{
		Name: "package-source-change", Risk: drift.Medium, When: "a package repository or its signing key changes",
		Label:   "changes package sources",
		Text:    "Applying **changes where packages come from**, and with that what the next upgrade installs.",
		Applies: touching(host.PackageSources),
	},
}

// evidenceRules say how far a check run's word goes.
var evidenceRules = hazard.Rules[*Task]{
	{
		Name: "ran-for-real", Risk: drift.Medium, When: "a task with `check_mode: false` reports a change",
		Label:   "ran during the scan",
		Text:    "It has `check_mode: false`, so **the scan itself ran it**, and it reported a change. If it only reads, give it `changed_when: false`.",
		Implies: []string{"runs-command"},
		Applies: func(s *Task) bool { return s.ForReal },
	},
	{
		Name: "runs-command", Risk: drift.Medium, When: "a command would run, because of its `creates` or `removes`, or of what an earlier task found on the host",
		Label:     "runs a command",
		Text:      "Applying **runs a command**, and check mode cannot say what that changes.",
		Checklist: "Running the command of {address} is safe",
		Applies:   func(s *Task) bool { return isCommand(s.Type) },
	},
	{
		Name: "reads-skipped-result", Risk: drift.Low, When: "the task reads what a task that check mode skips has registered",
		Label:   "may be an effect of check mode",
		Text:    "It reads the result of a task that check mode skips, so a real run may do something else, or nothing.",
		Applies: func(s *Task) bool { return s.Guessed },
	},
}
