// Package rules holds the safety rules for Puppet. It does no I/O.
package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/host"
	"driftbot/internal/text/prose"
)

// All is the table.
var All = slices.Concat(removalRules, host.AccessRules[*Resource](), hostRules)

// Resource is a change to a resource, with what is known of it beyond its values.
type Resource struct {
	hazard.Subject
	Facts
}

// Notes implements hazard.Finding.
func (s *Resource) Notes(tool prose.Text) []drift.Note { return All.Notes(s, tool) }

// Facts is what the catalog says about a resource and those around it.
type Facts struct {
	// Name is what the resource manages: a path, a package, a class, an Exec's command. It is raw.
	Name string
	// Acts means that applying does something on the host for this resource.
	Acts bool
	// Container is a class, a node or a defined type.
	Container bool
	// Unguarded is an Exec that runs on every Puppet run.
	Unguarded bool
	// LacksSource means that the repository has no file at its puppet:/// address.
	LacksSource bool
	// PurgedBy and Restarts are addresses.
	PurgedBy string
	Restarts []string
	// Commands are the raw command lines of the Execs that it refreshes.
	Commands []string
	// Reboots means that it refreshes a Reboot.
	Reboots bool
}

func (s *Resource) isType(types ...string) bool { return slices.Contains(types, s.Type) }

func (s *Resource) isFile() bool { return s.isType("File", "Concat_file", "Concat_fragment") }

func (s *Resource) was(parameter string) string { return diff.Text(diff.Get(s.Before, parameter)) }

func (s *Resource) willBe(parameter string) string {
	return diff.Text(diff.Get(s.After, parameter))
}

// sets reports whether applying changes one of the parameters.
func (s *Resource) sets(parameters ...string) bool {
	return s.Acts && s.Changes(func(leaf diff.Leaf) bool { return len(leaf.Path) > 0 && slices.Contains(parameters, leaf.Path[0].Key) })
}

func (s *Resource) turnsOn(parameter string) bool {
	on := func(value string) bool { return value == "true" || value == "yes" }
	return s.sets(parameter) && on(s.willBe(parameter)) && !on(s.was(parameter))
}

// removes reports whether applying takes a resource of one of these types off the host.
func (s *Resource) removes(types ...string) bool {
	return s.Acts && s.isType(types...) && (s.Is(drift.Delete) || s.PurgedBy != "")
}

// purgedBy explains the removal of something that no code asks to remove.
func purgedBy(s *Resource) prose.Text {
	if s.PurgedBy == "" {
		return ""
	}
	return ", because " + prose.Quote(s.PurgedBy) + " purges what is not managed"
}

// rewrites reports whether applying changes what a file holds, and not only who may read it.
func (s *Resource) rewrites() bool {
	return s.Acts && (!s.Is(drift.Update) || s.sets("content", "source", "ensure", "target", "order", "path"))
}

// Touches reports whether applying changes the area through a file, a type, a service or a command.
func (s *Resource) Touches(area host.Area) bool {
	switch {
	case !s.Acts:
		return false
	case s.isFile():
		return s.rewrites() && s.willBe("ensure") != "directory" && area.HasPath(s.Name)
	case s.isType("Exec"):
		return area.HasCommand(s.Name)
	case s.isType("Service", "Package"):
		return area.HasName(s.Name)
	case s.isType("Ssh_authorized_key"): // a removal has a rule of its own
		return area.HasName("authorized_key") && !s.removes(s.Type)
	case s.isType("Sshd_config", "Sshd_config_match", "Pam"):
		return area.HasName("sshd")
	case s.isType("File_line", "Ini_setting", "Augeas"):
		return area.HasPath(s.willBe("path")) || area.HasPath(s.willBe("incl")) || area.HasPath(strings.TrimPrefix(s.willBe("context"), "/files"))
	}
	return area.HasName(s.Type)
}

// Account implements host.Change.
func (s *Resource) Account() host.Account {
	gained := func(parameter string) []string {
		if !s.sets(parameter) || s.removes(s.Type) {
			return nil
		}
		return drift.Without(diff.Scalars(diff.Get(s.After, parameter)), diff.Scalars(diff.Get(s.Before, parameter)))
	}
	switch {
	case s.isType("User"):
		return host.Account{Name: s.Name, UID: strings.Join(gained("uid"), ""), Groups: append(gained("groups"), gained("gid")...)}
	case s.isType("Group") && len(gained("members")) > 0:
		return host.Account{Groups: []string{s.Name}}
	}
	return host.Account{}
}
