package rules

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/host"
)

// This file says what a task does in the terms of package host.

// Found is raw.
type Found struct {
	// Text is a file's text as it is and as it would be, and Mode its mode.
	Text [2]string
	Mode string
	// UID and Groups are those of a user who exists. The first group is the primary one.
	UID    string
	Groups []string
	// Stopped means that the service is known not to run.
	Stopped bool
}

// Step implements host.Change.
func (s *Task) Step() host.Step {
	runsCommand := func(h Handler) bool { return isCommand(h.Module) }
	step := host.Step{
		Name: cmp.Or(s.Path, strings.Join(wordsOf(s.After, "name", "user", "pkg", "package", "service", "unit"), " ")), Where: s.ShownPath,
		Live: !s.ForReal && !s.Guessed, Runs: isCommand(s.Type) || slices.ContainsFunc(s.Handlers, runsCommand),
		Inert: s.Passive || s.Is(drift.Check),
	}
	switch {
	case manages(s.Type, catalog.HostService):
		step.Kind = host.Service
		step.From, step.To = s.serviceStates()
	case manages(s.Type, catalog.HostPackage):
		step.Kind = host.Package
		step.Inert = step.Name == "" && len(s.Leaves) == 0 && s.isOn("update_cache") && len(wordsOf(s.After, "upgrade", "deb", "autoremove")) == 0
	case s.Type == "user", s.Type == "win_user":
		step.Kind = host.User
		step.From, step.To = s.userStates()
	case s.Type == "win_group_membership" && !s.Is(drift.Delete):
		step.Kind = host.Group
		step.To.Members = wordsOf(s.After, "members")
	case s.Type == "authorized_key":
		step.Name = "authorized_keys"
		step.From, step.To = s.fileStates()
	default:
		step.Kind = s.fileKind()
		step.From, step.To = s.fileStates()
	}
	step.From.Absent, step.To.Absent = s.Is(drift.Create), s.Is(drift.Delete)
	return step
}

func (s *Task) fileKind() host.Kind {
	switch {
	case !manages(s.Type, catalog.HostFile):
		return host.Other
	case s.wants("directory"):
		return host.Folder
	}
	return host.File
}

// differing returns both values of an attribute that differs and is not ignored.
func (s *Task) differing(attribute string) (from, to string) {
	for _, leaf := range s.Leaves {
		if len(leaf.Path) == 1 && leaf.Path.Name() == attribute {
			return diff.Text(leaf.Before), diff.Text(leaf.After)
		}
	}
	return "", ""
}

func (s *Task) fileStates() (from, to host.State) {
	if s.Is(drift.Delete) || s.Changes(diff.Under("content", "result")) {
		from.Text, to.Text = s.Found.Text[diff.Was], s.Found.Text[diff.WillBe]
	}
	from.Owner, to.Owner = s.differing("owner")
	from.Mode, to.Mode = s.differing("mode")
	// A copy whose text differs says nothing of the mode.
	if to.Mode == "" && wantedMode(s.After) != "" && (s.Is(drift.Create) || s.Found.Mode != "") {
		from.Mode, to.Mode = s.Found.Mode, wantedMode(s.After)
	}
	return from, to
}

// wantedMode returns the mode that a task asks for. YAML has read a bare 0644 as the number 420.
func wantedMode(args any) string {
	mode := diff.Get(args, "mode")
	number, isNumber := mode.(json.Number)
	if !isNumber {
		return diff.Text(mode)
	}
	bits, _ := number.Int64() // anything else is no mode, and Ansible refuses it
	return strconv.FormatInt(bits, 8)
}

func (s *Task) serviceStates() (from, to host.State) {
	was, becomes := s.differing("state")
	from.Stopped = s.Found.Stopped && becomes == "started"
	to.Stopped = s.wants("stopped") && (was != "" || !s.Found.Stopped)
	was, becomes = s.differing("enabled")
	from.Disabled, to.Disabled = was == "false", becomes == "false"
	was, becomes = s.differing("masked")
	from.Masked, to.Masked = was == "true", becomes == "true"
	return from, to
}

// userStates takes all of a task's settings for new where the user was not found.
func (s *Task) userStates() (from, to host.State) {
	from = host.State{UID: s.Found.UID, Groups: s.Found.Groups}
	if s.Is(drift.Delete) {
		return from, to
	}
	primary, others := from.Groups[:min(1, len(from.Groups))], from.Groups[min(1, len(from.Groups)):]
	if len(wordsOf(s.After, "group")) > 0 {
		primary = wordsOf(s.After, "group")
	}
	if diff.Get(s.After, "groups") != nil && !s.isOn("append") {
		others = nil
	}
	to.UID = cmp.Or(diff.Text(diff.Get(s.After, "uid")), from.UID)
	to.Groups = slices.Concat(primary, others, wordsOf(s.After, "groups"))
	return from, to
}
