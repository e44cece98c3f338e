package host

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file reads the settings of a file that turn a safeguard on or off. Its words are the table's, and never the file's.

// A safeguard is one such setting.
type safeguard struct {
	name string
	// values go from the strictest to the laxest. A safeguard with none holds whatever its value is.
	values []string
	// unset is the value that counts when no line sets it.
	unset string
	// lets says what a lax value does.
	lets prose.Text
}

var noYes, yesNo = []string{"no", "yes"}, []string{"yes", "no"}

var (
	signInSafeguards = []safeguard{
		{"PermitRootLogin", []string{"no", "forced-commands-only", "prohibit-password", "yes"}, "prohibit-password", "lets root use a key"},
		{"PasswordAuthentication", noYes, "yes", "lets people sign in with a password"},
		{"KbdInteractiveAuthentication", noYes, "yes", "lets people sign in at a prompt"},
		{"ChallengeResponseAuthentication", noYes, "yes", "lets people sign in at a prompt"},
		{"PermitEmptyPasswords", noYes, "no", "lets accounts with no password sign in"},
		{"HostbasedAuthentication", noYes, "no", "lets other hosts vouch for their users"},
		{"IgnoreRhosts", yesNo, "yes", "lets users name hosts to trust"},
		{"StrictModes", yesNo, "yes", "accepts keys from files that others can write to"},
		{"PermitUserEnvironment", noYes, "no", "lets users set variables that get around restrictions"},
		{name: "AllowUsers"}, {name: "AllowGroups"}, {name: "DenyUsers"}, {name: "DenyGroups"}, {name: "AuthenticationMethods"},
	}
	forwardingSafeguards = []safeguard{
		{"AllowTcpForwarding", noYes, "yes", "lets users forward ports"},
		{"AllowAgentForwarding", noYes, "yes", "lets users forward their agent"},
		{"X11Forwarding", noYes, "no", "lets users forward their display"},
		{"GatewayPorts", []string{"no", "clientspecified", "yes"}, "no", "opens forwarded ports to other hosts"},
		{"PermitTunnel", noYes, "no", "lets users open tunnels"},
	}
	protections = []struct {
		files func(string) bool
		safeguard
	}{
		{
			lazy.Match(`(^|/)etc/(selinux/config|sysconfig/selinux)$`),
			safeguard{"SELINUX", []string{"enforcing", "permissive", "disabled"}, "", "keeps SELinux from enforcing its policy after a boot"},
		},
		{lazy.Match(`(^|/)etc/ufw/ufw\.conf$`), safeguard{"ENABLED", yesNo, "", "keeps the firewall from starting"}},
		{lazy.Match(`(^|/)etc/default/ufw$`), safeguard{"DEFAULT_INPUT_POLICY", []string{"DROP", "ACCEPT"}, "",
			"lets in what no rule stops"}},
		{lazy.Match(`(^|/)etc/audit/auditd\.conf$`), safeguard{"write_logs", yesNo, "", "keeps audit events off the disk"}},
		{Sysctl.HasPath, safeguard{"kernel.randomize_va_space", []string{"2", "1", "0"}, "", "makes memory addresses easier to guess"}},
	}
)

// A setting is one line's value. A conditional one is in a Match block, and overrides the others there.
type setting struct {
	value       string
	conditional bool
}

// settingsIn returns the settings of a text by their names, in lower case.
func settingsIn(text string) map[string][]setting {
	settings := map[string][]setting{}
	conditional := false
	for line := range strings.Lines(strings.ToLower(text)) {
		fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n=\"'", r) })
		switch {
		case len(fields) < 2:
		case fields[0] == "match":
			conditional = fields[1] != "all"
		default:
			value := strings.Replace(fields[1], "without-password", "prohibit-password", 1)
			settings[fields[0]] = append(settings[fields[0]], setting{value, conditional})
		}
	}
	return settings
}

// rank is higher for a laxer value, and -1 for an unknown one.
func (g safeguard) rank(value string) int {
	return slices.IndexFunc(g.values, func(known string) bool { return strings.EqualFold(known, value) })
}

// inForce returns the rank of the laxest value that counts anywhere, or -1. For sshd, the first line outside a Match block wins.
func (g safeguard) inForce(settings []setting, firstWins bool) int {
	rank := -1
	for i, s := range settings {
		if i == 0 || s.conditional || !firstWins {
			rank = max(rank, g.rank(s.value))
		}
	}
	return rank
}

// A lapse is a safeguard that a step weakens. Its value is the lax one, or "" when the strict line is gone.
type lapse struct {
	safeguard
	value string
}

func (g safeguard) lapseBetween(from, to []setting, firstWins bool) (lapse, bool) {
	was, becomes := g.inForce(from, firstWins), g.inForce(to, firstWins)
	switch {
	case len(to) == 0:
		return lapse{safeguard: g}, len(from) > 0 && (g.values == nil || was >= 0 && was < g.rank(g.unset))
	case becomes < 0:
		return lapse{}, false
	case was < 0:
		return lapse{g, g.values[becomes]}, becomes == len(g.values)-1
	}
	// A strict line shows what is meant even where an earlier one overrides it.
	losesStricter := slices.ContainsFunc(from, func(s setting) bool {
		return g.rank(s.value) >= 0 && g.rank(s.value) < becomes && !slices.Contains(to, s)
	})
	return lapse{g, g.values[becomes]}, becomes > was || losesStricter
}

// otherNames has the settings that sshd knows by two names.
var otherNames = map[string]string{
	"challengeresponseauthentication": "kbdinteractiveauthentication", "kbdinteractiveauthentication": "challengeresponseauthentication",
}

func lapsesOf(s Step, safeguards []safeguard, firstWins bool) []lapse {
	from, to := settingsIn(s.From.Text), settingsIn(s.To.Text)
	var lapses []lapse
	for _, g := range safeguards {
		name := strings.ToLower(g.name)
		found, lapsed := g.lapseBetween(from[name], to[name], firstWins)
		if lapsed && (found.value != "" || len(to[otherNames[name]]) == 0) {
			lapses = append(lapses, found)
		}
	}
	return lapses
}

func protectionLapses(s Step) []lapse {
	var lapses []lapse
	for _, p := range protections {
		if s.From.Text != s.To.Text && p.files(s.Name) {
			lapses = append(lapses, lapsesOf(s, []safeguard{p.safeguard}, false)...)
		}
	}
	return lapses
}

// describeLapses says what the file has or lacks.
func describeLapses(s Step, lapses []lapse) prose.Text {
	parts := pie.Map(lapses, func(l lapse) prose.Text {
		if l.value == "" {
			return "does not set " + prose.Quote(l.name)
		}
		if isRootLogin(l) { // its rule says what that does
			return "has " + prose.Quote(l.name+" "+l.value)
		}
		return "has " + prose.Quote(l.name+" "+l.value) + ", which " + l.lets
	})
	return where(s, nil) + " " + prose.Join(parts, "; it ")
}
