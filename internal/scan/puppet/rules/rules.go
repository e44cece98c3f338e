// Package rules holds the safety rules for Puppet. It does no I/O.
package rules

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/host"
	"driftbot/internal/text/prose"
)

// All is the table.
var All = slices.Concat(removalRules, host.Rules[*Resource](), hostRules, host.Unjudged[*Resource]())

// Resource is a change to a resource, with what is known of it beyond its values.
type Resource struct {
	hazard.Subject
	Facts
}

// Notes implements hazard.Finding.
func (s *Resource) Notes(tool prose.Text) []drift.Note { return host.Settle(All.Notes(s, tool)) }

// Facts is what the catalog says about a resource and those around it.
type Facts struct {
	// Name is what the resource manages: a path, a package, a class, an Exec's command. It is raw.
	Name string
	// Path is the file that it manages, wholly or in part, or "". It is raw.
	Path string
	// ShownPath is the quoted path, where that may be shown and the address lacks it.
	ShownPath prose.Text
	// Live means that Before is what an agent found on the host.
	Live bool
	// OnlyDeclares means that it is known to change no host.
	OnlyDeclares bool
	// Acts means that applying does something on the host for this resource.
	Acts bool
	// Container is a class, a node or a defined type.
	Container bool
	// Unguarded is an Exec that runs on every Puppet run.
	Unguarded bool
	// LacksSource means that the repository has no file at its puppet:/// address.
	LacksSource bool
	// PurgedBy, Successor and Restarts are addresses. The successor manages the path that this one gives up.
	PurgedBy, Successor string
	Restarts            []string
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
		return s.rewrites() && s.willBe("ensure") != "directory" && area.HasPath(s.Path)
	case s.isType("Exec"):
		return area.HasCommand(s.Name)
	case s.isType("Service", "Package"):
		return area.HasName(s.Name)
	case s.isType("Ssh_authorized_key"): // a removal has a rule of its own
		return area.HasName("authorized_key") && !s.removes(s.Type)
	case s.isType("Pam"):
		return area.HasName("pamd")
	}
	return area.HasName(s.Type) || area.HasPath(s.Path)
}
