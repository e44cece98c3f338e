package host

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file is about who can sign in over SSH.

const (
	sshdFiles    = `(^|/)etc/(ssh/)?sshd_config(\.d/[^/]+)?$`
	keyFiles     = `(^|/)authorized_keys(2|/[^/]+)?$`
	sudoersFiles = `(^|/)etc/(sudoers(\.d/[^/]+)?|doas\.conf)$`
	// AccessFiles is a regular expression for the paths whose text says who can sign in or become root.
	AccessFiles = sshdFiles + "|" + keyFiles + "|" + sudoersFiles
)

var isSSHD, listsKeys = lazy.Match(sshdFiles), lazy.Match(keyFiles)

var sshHarms = []harm{
	lapseHarm(sshLapses(signInSafeguards, isRootLogin), harm{
		name: "root-login", risk: drift.High, when: "the SSH server lets root sign in with a password",
		applying: words{"lets root sign in", "Applying **lets root sign in** over SSH, with a password too.", rootIntended},
		now:      words{"root can sign in", "**Root can sign in over SSH now**: {detail}.", accessChecked},
		implies:  []string{"ssh-change"},
	}),
	lapseHarm(sshLapses(signInSafeguards, func(l lapse) bool { return l.value != "" && !isRootLogin(l) }), harm{
		name: "ssh-weakened", risk: drift.High, when: "a switch such as `PasswordAuthentication` makes signing in easier",
		applying: words{"weakens SSH", "Applying **turns a safeguard of SSH off**. Afterwards {detail}.", laxIntended},
		now:      words{"SSH is weakened", "**A safeguard of SSH is off now**: {detail}.", accessChecked},
		implies:  []string{"ssh-change"},
	}),
	lapseHarm(sshLapses(slices.Concat(signInSafeguards, forwardingSafeguards), func(l lapse) bool { return !isRootLogin(l) }), harm{
		name: "ssh-weakened", risk: drift.Medium, when: "SSH allows more forwarding, or a strict switch is left to its default",
		applying: words{"may weaken SSH", "Applying **may turn a safeguard of SSH off**. Afterwards {detail}.", laxIntended},
		now:      words{"SSH may be weakened", "**A safeguard of SSH may be off now**: {detail}.", accessChecked},
	}),
	{
		name: "ssh-change", nowName: "ssh-key-now", risk: drift.High, when: "one more key is authorized",
		applying: words{"changes SSH access", "Applying **lets another key sign in over SSH**.", "The key in {address} is meant to sign in"},
		now:      words{"a key too many", "**A key that the code takes away can sign in over SSH now**.", accessChecked},
		implies:  []string{"key-replaced"},
		in:       authorizesKey,
	},
	lapseHarm(protectionLapses, harm{
		name: "protection-off", risk: drift.High, when: "a file turns off SELinux, `ufw`, the audit log or address randomization",
		applying: words{"turns protection off", "Applying **turns a protection off**. Afterwards {detail}.", laxIntended},
		now:      words{"protection is off", "**A protection is set to off now**: {detail}.", outageKnown},
	}),
}

const laxIntended prose.Text = "The laxer setting in {address} is intended"

// lapseHarm completes a harm that consists of the lapses found.
func lapseHarm(find func(Step) []lapse, h harm) harm {
	h.in = func(s Step) bool { return len(find(s)) > 0 }
	h.detail = func(s Step, _ *hazard.Subject) prose.Text { return describeLapses(s, find(s)) }
	return h
}

func sshLapses(safeguards []safeguard, counts func(lapse) bool) func(Step) []lapse {
	return func(s Step) []lapse {
		if s.From.Text == s.To.Text || !isSSHD(s.Name) {
			return nil
		}
		return pie.Filter(lapsesOf(s, safeguards, true), counts)
	}
}

func isRootLogin(l lapse) bool { return l.name == "PermitRootLogin" && l.value == "yes" }

var publicKey = lazy.Regexp(`(?m)^[^#\n]*?\b(?:ssh|ecdsa|sk)-\S+[ \t]+(\S+)`)

func authorizesKey(s Step) bool {
	if s.Kind == Key {
		return s.From.Absent && !s.To.Absent
	}
	keys := func(text string) []string {
		return pie.Map(publicKey().FindAllStringSubmatch(text, -1), func(match []string) string { return match[1] })
	}
	return s.To.Text != "" && listsKeys(s.Name) && len(drift.Without(keys(s.To.Text), keys(s.From.Text))) > 0
}
