package host

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// This file is about who can become root.

const (
	rootIntended       prose.Text = "Signing in as root through {address} is intended"
	privilegesIntended prose.Text = "The privileges that the code of {address} gives are intended"
)

var rootHarms = []harm{
	{
		name: "root-login", risk: drift.High, when: "a user other than root has the ID 0",
		applying: words{"lets root sign in", "Applying **lets root sign in** under another name, with the ID 0.", rootIntended},
		now:      words{"a second root", "It **has the ID 0 now**, and so is root under another name.", accessChecked},
		in:       func(s Step) bool { return s.Name != "root" && s.To.UID == "0" && s.From.UID != "0" },
	},
	sudoHarm("**run anything without a password**", func(g grant) bool { return g.noPassword && g.command == anyCommand }),
	sudoHarm("**run a command without a password**", func(g grant) bool { return g.noPassword }),
	sudoHarm("**run anything**", func(g grant) bool { return g.command == anyCommand }),
	{
		name: "admin-group", risk: drift.High, when: "`sudo`, `wheel`, `docker` or another group that can become root has one more member",
		applying: words{"gives root access", "Applying **gives root access** through {detail}.", privilegesIntended},
		now:      words{"has root access", "**Someone has root access now** through {detail}, which the code takes away.", accessChecked},
		in:       func(s Step) bool { return len(adminGroupsJoined(s)) > 0 },
		detail: func(s Step, subject *hazard.Subject) prose.Text {
			groups := subject.Quote(adminGroupsJoined(s)...)
			if groups == "" {
				return "an administrators' group"
			}
			return "the group " + groups
		},
	},
}

func sudoHarm(power prose.Text, counts func(grant) bool) harm {
	return harm{
		name: "sudo-change", nowName: "sudo-grant-now", risk: drift.High,
		when:     "sudo or doas lets someone " + prose.Text(strings.Trim(string(power), "*")),
		applying: words{"changes root access", "Applying **changes who may act as root**. It lets someone " + power + ".", privilegesIntended},
		now:      words{"has root access", "A rule in {detail} lets someone " + power + " now, and the code takes that away.", accessChecked},
		in:       func(s Step) bool { return slices.ContainsFunc(grantsGained(s), counts) },
		detail:   where,
	}
}

// adminGroups can become root: by sudo, through a daemon that runs as root, or by writing to a disk.
var adminGroups = []string{"0", "root", "sudo", "wheel", "admin", "docker", "lxd", "incus-admin", "disk", "administrators", "domain admins"}

func adminGroupsJoined(s Step) []string {
	joined := drift.Without(Names(s.To.Groups...), Names(s.From.Groups...))
	if len(drift.Without(Names(s.To.Members...), append(Names(s.From.Members...), "root"))) > 0 {
		joined = append(joined, s.Name)
	}
	return pie.Filter(joined, func(group string) bool {
		return (s.Kind == Group || s.Name != "root") && slices.Contains(adminGroups, strings.ToLower(group))
	})
}

// Names lists the users or groups in texts that may each hold several, with commas between them.
func Names(texts ...string) []string {
	names := pie.Map(strings.Split(strings.Join(texts, ","), ","), strings.TrimSpace)
	return drift.SortedSet(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
}

// accessRules cover every other change to who can sign in or become root.
func accessRules[F Change]() hazard.Rules[F] {
	return hazard.Rules[F]{
		{
			Name: "ssh-change", Risk: drift.High, When: "the SSH server, its host keys, authorized keys or PAM change",
			Label:     "changes SSH access",
			Text:      "Applying **changes who can sign in over SSH**, and a mistake locks out people and {tool} alike.",
			Checklist: "There is a way in without SSH, in case {address} breaks it", Implies: []string{"key-replaced"},
			Applies: func(s F) bool { return s.Touches(SSH) },
		},
		{
			Name: "sudo-change", Risk: drift.High, When: "the rules of sudo, doas or polkit change",
			Label:     "changes root access",
			Text:      "Applying **changes who may act as root**.",
			Checklist: privilegesIntended,
			Applies:   func(s F) bool { return s.Touches(Sudo) },
		},
	}
}
