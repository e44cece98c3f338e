package host

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/text/lazy"
)

// This file is about what should run or be there, and does not.

var outageHarms = []harm{
	{
		name: "service-stopped", risk: drift.High, when: "a firewall, or a service that audits or guards the host, is stopped",
		applying: words{"stops a safeguard", "Applying **stops a service that protects or audits the host**.", "{address} is meant to stop"},
		now:      words{"safeguard is stopped", "It protects or audits the host, and **is not running now**.", outageKnown},
		implies:  []string{"service-restart"},
		in:       func(s Step) bool { return stops(s) && guardsHost(s.Name) },
	},
	{
		name: "service-stopped", risk: drift.High, when: "any other service is stopped",
		applying: words{"stops the service", "Applying **stops the service**.", "Nothing still uses {address}"},
		now:      words{"is stopped", "The service should run, and **is not running now**.", outageKnown},
		implies:  []string{"service-restart"},
		in:       stops,
	},
	{
		name: "service-stopped", risk: drift.High, when: "a service is masked",
		applying: words{"masks the service", "Applying **masks the service**, so nothing can start it.", "Nothing still uses {address}"},
		now:      words{"is masked", "The service **is masked now**, so nothing can start it.", outageKnown},
		in:       func(s Step) bool { return s.To.Masked && !s.From.Masked },
	},
	{
		name: "service-stopped", risk: drift.Medium, when: "a service does not start at boot",
		applying: words{"off after a reboot", "It **will not start at the next boot**.", "{address} is not needed after a reboot"},
		now:      words{"not enabled", "As the host is now, the service **would not start at the next boot**.", outageKnown},
		in:       func(s Step) bool { return s.To.Disabled && !s.From.Disabled },
	},
	{
		nowName: "missing-now", risk: drift.High, when: "a user, group, SSH key or package is missing that is known to have been there",
		now: missing,
		in:  func(s Step) bool { return removes(s) && slices.Contains([]Kind{User, Group, Key, Package}, s.Kind) },
	},
	{nowName: "missing-now", risk: drift.Medium, when: "a file or anything else is missing in that way", now: missing, in: removes},
}

var missing = words{"is missing", "It was removed outside {tool}, and **is missing now**.", outageKnown}

func stops(s Step) bool { return s.To.Stopped && !s.From.Stopped }

// removes leaves out what may never have been made.
func removes(s Step) bool { return s.Removed && s.To.Absent && !s.From.Absent }

var isGuard = lazy.Match(`^(auditd|auditbeat|apparmor|fail2ban|sshguard|crowdsec|falco|osqueryd|wazuh-agent|ossec|clamav-daemon` +
	`|fapolicyd|usbguard|rsyslog|syslog-ng|systemd-journald)(\.service)?$`)

func guardsHost(service string) bool {
	return Firewall.HasName(service) || isGuard(strings.ToLower(service))
}
