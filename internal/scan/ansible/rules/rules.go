// Package rules holds the safety rules for Ansible, and knows which modules do what. It does no I/O.
package rules

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/host"
	"driftbot/internal/text/prose"
)

// All is the table.
var All = slices.Concat(removalRules, serviceRules, host.Rules[*Task](), accessRules, systemRules, evidenceRules, host.Unjudged[*Task]())

// Task is a change that a check run reports. Its Type is the module without its collection, and After its arguments.
type Task struct {
	hazard.Subject
	// Path is the file that the task acts on, if any.
	Path string
	// ShownPath is the quoted path, where that may be shown.
	ShownPath prose.Text
	// Found is what the check run has learned of the host beyond the leaves.
	Found Found
	// Passive means that the module changes nothing on any host.
	Passive bool
	// Handlers are those that the change sets off.
	Handlers []Handler
	// ForReal means that the task ran with check mode off.
	ForReal bool
	// Guessed means that the task read the empty result of one that check mode skipped.
	Guessed bool
}

// Notes implements hazard.Finding.
func (s *Task) Notes(tool prose.Text) []drift.Note { return host.Settle(All.Notes(s, tool)) }

// Handler is a handler that would run. Only its Address may be shown.
type Handler struct {
	Address, Module string
	Args            any
}

// CommandModules run whatever they are given.
var CommandModules = strings.Fields(`command shell raw script expect win_command win_shell`)

func isCommand(module string) bool { return slices.Contains(CommandModules, module) }

func manages(module string, trait catalog.Trait) bool {
	return catalog.TypeOf("ansible_" + module).Has(trait)
}

// ManagesPackages reports whether the module installs and removes packages.
func ManagesPackages(module string) bool { return manages(module, catalog.HostPackage) }

// wordsOf returns the named arguments as text.
func wordsOf(args any, names ...string) []string {
	return diff.Scalars(pie.Map(names, func(name string) any { return diff.Get(args, name) }))
}

func commandLine(module string, args any) string {
	if !isCommand(module) {
		return ""
	}
	return strings.Join(wordsOf(args, "_raw_params", "cmd", "argv"), " ")
}

// Touches reports whether the task acts on the area: by its module, its file, its service or package, or its command.
func (s *Task) Touches(area host.Area) bool {
	// A playbook that prepares an image or a chroot keeps its /etc under a prefix.
	underPrefix := s.Path[max(0, strings.Index(s.Path, "/etc/")):]
	return area.HasName(s.Type) || area.HasPath(s.Path) || area.HasPath(underPrefix) || area.HasCommand(commandLine(s.Type, s.After)) ||
		(manages(s.Type, catalog.HostService) || manages(s.Type, catalog.HostPackage)) && slices.ContainsFunc(wordsOf(s.After, "name"), area.HasName)
}

func touching(area host.Area) func(*Task) bool {
	return func(s *Task) bool { return s.Touches(area) }
}

// wants reports whether the task's state is one of these.
func (s *Task) wants(states ...string) bool {
	return slices.Contains(states, diff.Text(diff.Get(s.After, "state")))
}

func (s *Task) removesFolder() bool {
	return s.Is(drift.Delete) && diff.Get(s.Before, "state") == "directory"
}

// Flag reads a flag in any spelling that Ansible takes.
func Flag(value any) bool {
	return slices.Contains([]string{"true", "yes", "on", "y", "t", "1"}, strings.ToLower(diff.Text(value)))
}

func (s *Task) isOn(argument string) bool { return Flag(diff.Get(s.After, argument)) }

// handlersThat returns the addresses of the notified handlers that pass the test.
func (s *Task) handlersThat(test func(Handler) bool) []string {
	return pie.Sort(pie.Map(pie.Filter(s.Handlers, test), func(h Handler) string { return h.Address }))
}

// self lets the tests for handlers judge the task itself.
func (s *Task) self() Handler { return Handler{Module: s.Type, Args: s.After} }

func (h Handler) reboots() bool {
	return strings.TrimPrefix(h.Module, "win_") == "reboot" || host.Reboots(commandLine(h.Module, h.Args))
}

// restarts also goes by the handler's name, since a script or an included file says nothing else.
func (h Handler) restarts() bool {
	if manages(h.Module, catalog.HostService) {
		return slices.ContainsFunc(wordsOf(h.Args, "state"), host.Interrupts)
	}
	return host.Interrupts(commandLine(h.Module, h.Args) + " " + strings.ToLower(strings.ReplaceAll(h.Address, "_", " ")))
}
