// Package chatops reads the commands in a comment.
//
// One table gives both the grammar and the help. A command counts only at the
// start of a line, outside quotes and code, so that quoting one does not run
// it. Its words are only ever matched against addresses; none reaches a command
// line. The package does no I/O and reads no clock.
package chatops

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftbot/internal/prose"
	"driftbot/internal/when"
)

// Prefix starts every command.
const Prefix = "/driftbot"

// Verb names a command.
type Verb string

// The commands.
const (
	Rescan  Verb = "rescan"
	Ack     Verb = "ack"
	Snooze  Verb = "snooze"
	Ignore  Verb = "ignore"
	Resume  Verb = "resume"
	Explain Verb = "explain"
	Help    Verb = "help"
)

// Definition is one command's grammar and help.
type Definition struct {
	Verb Verb
	Does string

	takesTime, takesReason bool
	addresses              arity
}

type arity int

const (
	none arity = iota
	optional
	required
)

// Definitions lists every command.
var Definitions = []Definition{
	{Verb: Rescan, Does: "Scans this target now and says what it found"},
	{Verb: Ack, Does: "Ticks the review boxes and records who reviewed", addresses: optional, takesReason: true},
	{Verb: Snooze, Does: "Silences the issue or those items for a duration or until a date; new or riskier items wake it", takesTime: true, addresses: optional, takesReason: true},
	{Verb: Ignore, Does: "Accepts those items until their change is different", addresses: required, takesReason: true},
	{Verb: Resume, Does: "Undoes snooze and ignore", addresses: optional},
	{Verb: Explain, Does: "Shows an item's changes, cause, notes and source, and the ways to resolve it", addresses: required},
	{Verb: Help, Does: "Shows this list"},
}

// Usage shows how the command is written.
func (d Definition) Usage() string {
	usage := Prefix + " " + string(d.Verb)
	if d.takesTime {
		usage += " 7d"
	}
	usage += map[arity]string{optional: " [ADDRESS…]", required: " ADDRESS…"}[d.addresses]
	if d.takesReason {
		usage += " [because REASON]"
	}
	return usage
}

// Command is one command as it was written.
type Command struct {
	// Line is the start of what was written, to say what a reply is to.
	Line      string
	Verb      Verb
	Addresses []string
	Reason    string
	// A snooze has one of these.
	For   time.Duration
	Until time.Time
	// Problem (Prose) says why the line could not be understood, and how to write it.
	Problem string
}

// Limits on one comment.
const (
	MaxCommands  = 10
	maxAddresses = 50
	maxReason    = 200
	maxLine      = 4000
)

// Parse returns the commands in a comment.
func Parse(comment string) []Command {
	lines := commandLines(comment)
	if len(lines) > MaxCommands {
		return []Command{{Problem: fmt.Sprintf("This comment has %d commands, and one may have %d. Split it, or use a glob.", len(lines), MaxCommands)}}
	}
	var commands []Command
	for _, line := range lines {
		command := parseLine(line)
		command.Line = prose.Clip(strings.TrimSpace(Prefix+" "+line), 120)
		commands = append(commands, command)
	}
	return commands
}

func parseLine(line string) Command {
	if len(line) > maxLine {
		return Command{Problem: fmt.Sprintf("This command is longer than %d characters. Use a glob.", maxLine)}
	}
	words, reason := splitWords(line)
	if len(words) == 0 {
		return Command{Verb: Help}
	}
	verb := Verb(strings.ToLower(strings.TrimRight(words[0], ".!:")))
	at := slices.IndexFunc(Definitions, func(d Definition) bool { return d.Verb == verb })
	if at < 0 {
		return Command{Problem: unknownVerb(verb)}
	}

	definition, command := Definitions[at], Command{Verb: verb, Addresses: words[1:], Reason: prose.Clip(reason, maxReason)}
	var problem string
	if definition.takesTime {
		problem = command.takeTime()
	}
	switch {
	case problem != "":
	case definition.addresses == none:
		command.Addresses = nil // "rescan please" means no harm
	case definition.addresses == required && len(command.Addresses) == 0:
		problem = prose.Quote(string(verb)) + " needs an address from this issue."
	case len(command.Addresses) > maxAddresses:
		problem = fmt.Sprintf("A command takes at most %d addresses. Use a glob.", maxAddresses)
	}
	if problem != "" {
		command.Problem = problem + " Write " + prose.Quote(definition.Usage()) + "."
	}
	return command
}

func unknownVerb(verb Verb) string {
	var verbs []string
	for _, definition := range Definitions {
		verbs = append(verbs, string(definition.Verb))
	}
	text := "There is no command " + prose.Quote(prose.Clip(string(verb), 40)) + "."
	if meant := prose.Closest(string(verb), verbs); meant != "" {
		return text + " Did you mean " + prose.Quote(Prefix+" "+meant) + "?"
	}
	return text + " The commands are " + prose.QuoteList(verbs, len(verbs)) + "."
}

// takeTime moves the duration or date out of the leading words, which may be several: "2 weeks", "until 1 March 2027".
func (c *Command) takeTime() (problem string) {
	words := c.Addresses
	if len(words) > 0 && slices.Contains([]string{"for", "until", "till"}, strings.ToLower(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return "`snooze` needs a duration or a date."
	}
	for n := min(len(words), 4); n > 0; n-- {
		text := strings.TrimSuffix(strings.Join(words[:n], " "), ".")
		c.Addresses = words[n:]
		if length, err := when.ParseDuration(text); err == nil && length > 0 {
			c.For = length
			return ""
		}
		date, err := when.ParseDate(text)
		if c.Until = date; err == nil {
			return ""
		}
		if ambiguous := (when.AmbiguousError{}); errors.As(err, &ambiguous) {
			return prose.Quote(text) + " could be " + when.Format(ambiguous.DayFirst) + " or " + when.Format(ambiguous.MonthFirst) + "."
		}
	}
	return prose.Quote(prose.Clip(words[0], 40)) + " is neither a duration, such as `12h`, `7d` or `2w`, nor a date, such as `2027-03-01`."
}
