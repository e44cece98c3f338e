package safety

import (
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
)

var puppetRules = slices.Concat(puppetRemovalRules, puppetHostRules)

// PuppetFacts is what that engine knows about a subject beyond its values.
type PuppetFacts struct {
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
	// PurgedBy and Restarts are addresses that may be shown.
	PurgedBy string
	Restarts []string
	// Commands are the raw command lines of the Execs that it refreshes.
	Commands []string
	// Reboots means that it refreshes a Reboot.
	Reboots bool
}

func (s *Subject) puppetIs(types ...string) bool { return slices.Contains(types, s.Type) }

func (s *Subject) puppetFile() bool { return s.puppetIs("File", "Concat_file", "Concat_fragment") }

func (s *Subject) puppetWas(parameter string) string { return diff.Text(diff.Get(s.Before, parameter)) }

func (s *Subject) puppetWillBe(parameter string) string {
	return diff.Text(diff.Get(s.After, parameter))
}

// puppetSets reports whether applying changes one of the parameters.
func (s *Subject) puppetSets(parameters ...string) bool {
	return s.Puppet.Acts && s.changes(func(leaf diff.Leaf) bool { return len(leaf.Path) > 0 && slices.Contains(parameters, leaf.Path[0].Key) })
}

func (s *Subject) puppetTurnsOn(parameter string) bool {
	on := func(value string) bool { return value == "true" || value == "yes" }
	return s.puppetSets(parameter) && on(s.puppetWillBe(parameter)) && !on(s.puppetWas(parameter))
}

// puppetRemoves reports whether applying takes a resource of one of these types off the host.
func (s *Subject) puppetRemoves(types ...string) bool {
	return s.Puppet.Acts && s.puppetIs(types...) && (s.is(drift.Delete) || s.Puppet.PurgedBy != "")
}

// puppetPurgedBy explains the removal of something that no code asks to remove.
func puppetPurgedBy(s *Subject) string {
	if s.Puppet.PurgedBy == "" {
		return ""
	}
	return ", because " + prose.Quote(s.Puppet.PurgedBy) + " purges what is not managed"
}

// puppetRewrites reports whether applying changes what a file holds, and not only who may read it.
func (s *Subject) puppetRewrites() bool {
	return s.Puppet.Acts && (!s.is(drift.Update) || s.puppetSets("content", "source", "ensure", "target", "order", "path"))
}

// puppetTouches reports whether applying changes the area through a file, a type, a service or a command.
func (s *Subject) puppetTouches(area hostArea) bool {
	switch {
	case !s.Puppet.Acts:
		return false
	case s.puppetFile():
		return s.puppetRewrites() && s.puppetWillBe("ensure") != "directory" && area.hasPath(s.Puppet.Name)
	case s.puppetIs("Exec"):
		return area.hasCommand(s.Puppet.Name)
	case s.puppetIs("Service", "Package"):
		return area.hasName(s.Puppet.Name)
	case s.puppetIs("File_line", "Ini_setting", "Augeas"):
		return area.hasPath(s.puppetWillBe("path")) || area.hasPath(s.puppetWillBe("incl")) || area.hasPath(strings.TrimPrefix(s.puppetWillBe("context"), "/files"))
	}
	return area.hasName(s.Type)
}
