package host

import (
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// A Change is a finding that can say what it does to a host, in no tool's own terms.
type Change interface {
	hazard.Finding
	// Touches reports whether applying changes the area.
	Touches(Area) bool
	// Account returns what applying gives to an account, or to a group's members.
	Account() Account
}

// An Account holds raw values that are new to a user or group.
type Account struct {
	// Groups are those that somebody joins.
	Groups []string
	// Name and UID are set for a user that gets an ID.
	Name, UID string
}

// AccessRules are about who can sign in to a host, and who can become root there.
func AccessRules[F Change]() hazard.Rules[F] {
	return hazard.Rules[F]{
		{
			Name: "root-login", Risk: drift.High, When: "the SSH server starts to let root sign in with a password, or another user gets the ID 0",
			Label:     "lets root sign in",
			Text:      "Applying **lets root sign in**{detail}.",
			Checklist: "Signing in as root through {address} is intended", Implies: []string{"ssh-change"},
			Applies: func(s F) bool { return s.Touches(SSH) && adds(s.Core(), rootLogin) || s.Account().isSecondRoot() },
			Detail: func(s F) prose.Text {
				if s.Account().isSecondRoot() {
					return " under another name, with the ID 0"
				}
				return " over SSH, with a password too"
			},
		},
		{
			Name: "ssh-change", Risk: drift.High, When: "the SSH server, its host keys, authorized keys or PAM change",
			Label:     "changes SSH access",
			Text:      "Applying **changes who can sign in over SSH**, and a mistake locks out people and {tool} alike.",
			Checklist: "There is another way into the hosts of {address}", Implies: []string{"key-replaced"},
			Applies: func(s F) bool { return s.Touches(SSH) },
		},
		{
			Name: "sudo-change", Risk: drift.High, When: "the rules of sudo, doas or polkit change",
			Label:     "changes root access",
			Text:      "Applying **changes who may act as root**{detail}.",
			Checklist: "The privileges in {address} are intended",
			Applies:   func(s F) bool { return s.Touches(Sudo) },
			Detail: func(s F) prose.Text {
				if adds(s.Core(), rootWithoutPassword) {
					return ", and lets someone **run anything without a password**"
				}
				return ""
			},
		},
		{
			Name: "admin-group", Risk: drift.High, When: "someone joins `sudo`, `wheel`, `docker` or another group whose members can become root",
			Label:     "gives root access",
			Text:      "Applying **gives root access** through {detail}.",
			Checklist: "The privileges in {address} are intended",
			Applies:   func(s F) bool { return len(s.Account().adminGroups()) > 0 },
			Detail: func(s F) prose.Text {
				if groups := s.Core().Quote(s.Account().adminGroups()...); groups != "" {
					return "the group " + groups
				}
				return "an administrators' group"
			},
		},
	}
}

var (
	rootLogin           = regexp.MustCompile(`(?im)^\s*(set )?PermitRootLogin[ \t=]+"?yes\b`)
	rootWithoutPassword = regexp.MustCompile(`(?m)^[^#\n]*NOPASSWD:\s*ALL\s*$`)
	// adminGroups can become root: by sudo, through a daemon that runs as root, or by writing to a disk.
	adminGroups = []string{"root", "sudo", "wheel", "admin", "docker", "lxd", "incus-admin", "disk", "administrators", "domain admins"}
)

// adds reports whether a text has more such lines after the change than before.
func adds(s *hazard.Subject, line *regexp.Regexp) bool {
	count := func(value any) int { return len(line.FindAllStringIndex(diff.Text(value), -1)) }
	return s.Changes(func(leaf diff.Leaf) bool { return count(leaf.After) > count(leaf.Before) })
}

func (a Account) isSecondRoot() bool { return a.UID == "0" && a.Name != "root" }

func (a Account) adminGroups() []string {
	groups := pie.Map(strings.Split(strings.Join(a.Groups, ","), ","), strings.TrimSpace)
	return pie.Filter(groups, func(group string) bool {
		return a.Name != "root" && slices.Contains(adminGroups, strings.ToLower(group))
	})
}
