// Package chatops says what a comment command is, and reads the commands in a comment.
//
// A command counts only at the start of a line, outside quotes and code, so that
// quoting one does not run it. Its words are only ever matched against addresses and names;
// none reaches a command line. The package does no I/O and reads no clock.
package chatops

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Prefix starts every command.
const Prefix = "/driftbot"

// mention starts no command, and gets a hint.
const mention = "@driftbot"

// Command is everything about one verb. There is no default for any of it.
type Command interface {
	Describe() Description
	// Who says who may give it, under a repository's policy.
	Who(drift.Policy) Permission
	// Decide carries it out on the issue as its author saw it.
	Decide(*Issue, Call) Outcome
	// Reply words the answer, when there was no problem.
	Reply(Answer) markdown.Text
}

// Description is a command's grammar and help.
type Description struct {
	Verb string
	Does prose.Text

	// TakesParts means that attributes and hosts may follow the addresses.
	TakesTime, TakesParts, TakesReason bool
	Addresses                          Arity
	// On lists the kinds of issue on which it makes sense.
	On []record.Kind
	// Job, if set, puts off the reply until the issue's targets have been scanned again.
	Job *job.Steps
	// Guarded means that who may give it is read from the branch on the forge, since a report could say anything.
	Guarded bool
}

// Arity is how many addresses a command takes.
type Arity int

// The arities.
const (
	// NoAddresses takes none, and overlooks any that are given.
	NoAddresses Arity = iota
	// AnyAddresses takes none or more, and SomeAddresses at least one.
	AnyAddresses
	SomeAddresses
	// RefusedAddresses answers an address with an error. `apply db` must not apply everything.
	RefusedAddresses
)

// OnTargets is the usual value of On.
var OnTargets = []record.Kind{record.Target}

// Usage shows how the command is written.
func (d Description) Usage() string {
	usage := Prefix + " " + d.Verb
	if d.TakesTime {
		usage += " 7d"
	}
	usage += map[Arity]string{AnyAddresses: " [ADDRESS…]", SomeAddresses: " ADDRESS…"}[d.Addresses]
	if d.TakesParts {
		usage += " [attributes PATH…] [on HOST…]"
	}
	if d.TakesReason {
		usage += " [because REASON]"
	}
	return usage
}

// Permission is who may give a command.
type Permission struct {
	// Writers are those with write access.
	Writers      bool
	Users, Teams []string
	// Rule tells someone who is refused who may.
	Rule prose.Text
}

// Maintainers is the usual Who, for a command to embed.
type Maintainers struct{}

// Who admits those with write access, and those under `chatops`.
func (Maintainers) Who(policy drift.Policy) Permission {
	return Permission{
		Writers: true, Users: policy.Users, Teams: policy.Teams,
		Rule: "Commands are for people with write access, and the users and teams under `chatops` in `.driftbot.yaml`.",
	}
}

// Set is the commands of one build of driftbot.
type Set []Command

// Find returns the command with this verb, or nil.
func (s Set) Find(verb string) Command {
	return pie.First(pie.Filter(s, func(command Command) bool { return command.Describe().Verb == verb }))
}

// Without returns the set with a command turned off. Whoever gives it is told why.
func (s Set) Without(verb string, why prose.Text) Set {
	s = slices.Clone(s)
	for at, command := range s {
		if command.Describe().Verb == verb {
			s[at] = turnedOff{Command: command, why: why}
		}
	}
	return s
}

// Offers reports whether the set has the command, and it is not turned off.
func (s Set) Offers(verb string) bool {
	_, isOff := s.Find(verb).(turnedOff)
	return s.Find(verb) != nil && !isOff
}

type turnedOff struct {
	Command
	why prose.Text
}

func (t turnedOff) Describe() Description {
	description := t.Command.Describe()
	description.Does = t.why
	description.Job = nil
	return description
}

func (t turnedOff) Decide(*Issue, Call) Outcome { return Outcome{Problem: t.why + "."} }
