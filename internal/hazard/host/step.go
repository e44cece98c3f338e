package host

import (
	"strconv"

	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// A Change is a finding that can say what it does to a host, in no tool's own terms.
type Change interface {
	hazard.Finding
	// Touches reports whether applying changes the area.
	Touches(Area) bool
	// Step returns what applying does to the thing.
	Step() Step
}

// Kind is a sort of thing on a host.
type Kind int

// The kinds. A File may be a link, or some lines of a file. A Key is one that signs in over SSH.
const (
	Other Kind = iota
	File
	Folder
	Service
	Package
	User
	Group
	Key
)

// A Step takes one thing on a host from one state to another. Its values are raw.
type Step struct {
	Kind Kind
	// Name is a path for a File or a Folder.
	Name     string
	From, To State
	// Where is the quoted path, if that may be shown and the finding's address may lack it.
	Where prose.Text
	// Live means that From was read on the host. Removed means that the thing was there until someone took it away.
	Live, Removed bool
	// Runs means that the step is a command, or sets one off.
	Runs bool
	// Inert means that the step is known to change nothing that the host acts on.
	Inert bool
}

// A State is what is known of a thing. What a step leaves alone is zero in both of its states.
type State struct {
	Absent bool
	// Text is all of a file's text, or the same part of it in both states.
	Text, Mode, Owner         string
	Stopped, Masked, Disabled bool
	UID                       string
	// Groups are a user's, and Members a group's.
	Groups, Members []string
}

// reversed leads from what the code wants to what is on the host. Whatever harm it would do is there now.
func (s Step) reversed() Step {
	live, _ := modeBits(s.From.Mode, 0)
	wanted, isKnown := modeBits(s.To.Mode, live)
	if isKnown { // a symbolic mode means nothing without the one that it changes
		s.To.Mode = strconv.FormatUint(wanted, 8)
	}
	s.From, s.To = s.To, s.From
	return s
}
