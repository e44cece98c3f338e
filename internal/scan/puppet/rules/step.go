package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/host"
)

// This file says what a resource does in the terms of package host.

var kinds = map[string]host.Kind{
	"Service": host.Service, "Package": host.Package, "User": host.User, "Group": host.Group, "Ssh_authorized_key": host.Key,
}

// editsLines reports whether the resource manages some lines of a file.
func (s *Resource) editsLines() bool {
	return s.isType("File_line", "Augeas", "Shellvar", "Sysctl") || strings.HasPrefix(s.Type, "Sshd_config") ||
		s.Path != "" && strings.HasSuffix(s.Type, "setting")
}

// Step implements host.Change.
func (s *Resource) Step() host.Step {
	step := host.Step{
		Kind: kinds[s.Type], Name: s.Name, Where: s.ShownPath, Live: s.Live, Removed: s.Changes(diff.FromOutside),
		Runs: len(s.Commands) > 0 || s.isType("Exec") && !s.OnlyDeclares && !s.Is(drift.Forget), Inert: s.isInert(),
	}
	if s.isFile() || s.editsLines() {
		step.Kind, step.Name = host.File, s.Path
	}
	if s.isType("File") && s.willBe("ensure") == "directory" {
		step.Kind = host.Folder
	}
	if !s.Acts {
		return step
	}
	step.From, step.To = s.stateOn(diff.Was), s.stateOn(diff.WillBe)
	step.From.Absent, step.To.Absent = s.Is(drift.Create), s.removes(s.Type)
	if s.isType("Group") && len(drift.Without(step.To.Members, step.From.Members)) > 0 {
		// Puppet may only be adding these, so the others are not known to leave.
		step.To.Members = slices.Concat(step.To.Members, step.From.Members)
	}
	return step
}

func (s *Resource) isInert() bool {
	onlyComment := s.Is(drift.Update) && !s.Changes(func(leaf diff.Leaf) bool { return !leaf.Path.Has("comment", "description") })
	return !s.Acts || s.isType("Notify", "Schedule", "Filebucket") || onlyComment
}

// stateOn holds only what applying changes. A parameter that is no longer managed stays as it is.
func (s *Resource) stateOn(side diff.Side) host.State {
	values := func(parameter string) []string {
		if diff.Get(s.After, parameter) == nil || !s.sets(parameter) {
			return nil
		}
		return diff.Scalars(diff.Get(side.Of(s.Before, s.After), parameter))
	}
	value := func(parameter string) string { return strings.Join(values(parameter), "") }
	switch {
	case s.editsLines():
		return host.State{Text: s.linesOn(side)}
	case s.isFile() && s.willBe("ensure") != "link":
		return host.State{Text: value("content"), Mode: value("mode"), Owner: value("owner")}
	case s.isType("Service"):
		enable := value("enable")
		return host.State{Stopped: value("ensure") == "stopped", Masked: enable == "mask", Disabled: enable == "false" || enable == "mask"}
	case s.isType("User"):
		return host.State{UID: value("uid"), Groups: append(values("groups"), values("gid")...)}
	case s.isType("Group"):
		return host.State{Members: host.Names(values("members")...)}
	}
	return host.State{}
}

// augeasSet finds the last name and the value in a command such as `set Match/PermitRootLogin yes`.
var augeasSet = regexp.MustCompile(`(?m)^\s*set\s+(?:\S*/)?([\w.-]+)\S*[ \t]+`)

// linesOn writes what the resource puts into its file, as a name and a value on each line.
func (s *Resource) linesOn(side diff.Side) string {
	parameters := side.Of(s.Before, s.After)
	if s.Is(drift.Delete) { // what it names is what goes
		parameters = side.Of(s.After, nil)
	}
	text := func(name, between string) string {
		return strings.Join(diff.Scalars(diff.Get(parameters, name)), between)
	}
	switch {
	case s.isType("File_line"):
		return text("line", "")
	case s.isType("Augeas"):
		return augeasSet.ReplaceAllString(text("changes", "\n"), "$1 ")
	case text("value", " ") == "":
		return ""
	}
	return cmp.Or(text("setting", ""), text("key", ""), text("variable", ""), s.Name) + " " + text("value", " ")
}
