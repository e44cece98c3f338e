package host

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file is about who can read or change a file.

const looserIntended prose.Text = "The looser mode of {address} is intended"

var modeHarms = []harm{
	{
		name: "mode-loosened", risk: drift.High, when: "a file is writable by everyone",
		applying: words{"looser mode", "Applying **lets every user of the host write to it**.", looserIntended},
		now:      words{"writable by all", "**Every user of the host can write to {detail} now**.", accessChecked},
		in: func(s Step) bool {
			return loosensMode(s) && ModeWorldWritable(s.To.Mode) && !ModeWorldWritable(s.From.Mode)
		},
		detail: whereOrIt,
	},
	{
		name: "mode-loosened", risk: drift.High, when: "a private key or the password hashes are open to more users",
		applying: words{"looser mode", "Applying **opens a key or passwords to more users of the host**.", looserIntended},
		now:      words{"secret is readable", "**More users can get at the secret in {detail} now** than the code allows.", accessChecked},
		in:       func(s Step) bool { return loosensMode(s) && holdsSecret(s.Name) },
		detail:   whereOrIt,
	},
	{
		name: "mode-loosened", risk: drift.High, when: "a file of sudo or of the SSH server can be changed by someone other than root",
		applying: words{"looser access", "Applying **lets someone other than root change it**, and with it who has access.", looserIntended},
		now:      words{"not only root's", "**Someone other than root can change {detail} now**, and with it who has access.", accessChecked},
		in: func(s Step) bool {
			return (leavesRoot(s) || gainsBits(s, groupWrite)) && (isSudoers(s.Name) || isSSHD(s.Name))
		},
		detail: whereOrIt,
	},
	{
		name: "mode-loosened", risk: drift.Medium, when: "any other mode lets the group or others do more, or sets a user or group ID",
		applying: words{"looser mode", "Applying **loosens its mode**, so more users can read, change or run it.", looserIntended},
		now:      words{"mode is looser", "**More users can read, change or run {detail} now** than the code allows.", accessChecked},
		in:       loosensMode,
		detail:   whereOrIt,
	},
}

var (
	isSecretFile = lazy.Match(`\.(key|pem|p12|pfx|jks|keystore|keytab)$|/ssh_host_\w+_key$|/id_(rsa|dsa|ecdsa|ed25519)$` +
		`|(^|/)etc/((ssl|pki/tls)/private(/|$)|g?shadow-?$)`)
	isCertificate = lazy.Match(`(?i)(\b|_)(cert|crt|(full)?chain(ed)?|ca|bundle|pub(lic)?|dhparams?)\.pem$`)
)

func holdsSecret(file string) bool { return isSecretFile(file) && !isCertificate(file) }

func loosensMode(s Step) bool { return s.To.Mode != "" && ModeLoosened(s.From.Mode, s.To.Mode) }

func gainsBits(s Step, bits uint64) bool {
	old, known := modeBits(s.From.Mode, 0)
	now, valid := modeBits(s.To.Mode, old)
	return known && valid && now&^old&bits != 0
}

func leavesRoot(s Step) bool {
	root := []string{"root", "0"}
	return slices.Contains(root, s.From.Owner) && s.To.Owner != "" && !slices.Contains(root, s.To.Owner)
}

func whereOrIt(s Step, _ *hazard.Subject) prose.Text { return cmp.Or(s.Where, "it") }
