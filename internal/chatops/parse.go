package chatops

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/when"
)

// Call is one command as it was written.
type Call struct {
	// Line is the start of what was written, to say what a reply is to.
	Line string
	// Command is nil when the verb is none that driftbot knows.
	Command Command
	// Addresses are words, among which may be real names and their kinds.
	Addresses []string
	// Attributes and Hosts narrow what a command is about.
	Attributes, Hosts []string
	Reason            string
	// A command that takes a time has one of these.
	For   time.Duration
	Until time.Time
	// Problem says why the line could not be understood, and how to write it.
	Problem prose.Text

	// Whoever reads the comment sets these.
	Author  string
	Comment int64
	Job     drift.Job
	// Policy is the one that admitted its author.
	Policy drift.Policy
}

// Steps returns the job that the call asks for on this kind of issue, or nil.
func (c Call) Steps(kind record.Kind) *job.Steps {
	if c.Problem != "" || !slices.Contains(c.Command.Describe().On, kind) {
		return nil
	}
	return c.Command.Describe().Job
}

// Limits on one comment.
const (
	MaxCommands  = 10
	maxAddresses = 50
	maxReason    = 200
	maxLine      = 4000
)

// HasCommands reports whether Parse would return anything.
func HasCommands(comment string) bool { return len(commandLines(comment)) > 0 }

// Parse returns the commands in a comment.
func (s Set) Parse(comment string) []Call {
	lines := commandLines(comment)
	if len(lines) > MaxCommands {
		return []Call{{Problem: "This comment has " + prose.Count(len(lines), "command") + ", and one may have " +
			prose.Number(MaxCommands) + ". Split it, or use a glob."}}
	}
	var calls []Call
	for _, line := range lines {
		if mentionStart.MatchString(line) {
			meant := Prefix + line[len(mention):]
			calls = append(calls, Call{Problem: "A command starts with a slash, as in " + prose.Quote(prose.Clip(meant, 120)) + "."})
			continue
		}
		call := s.parseLine(line)
		call.Line = prose.Clip(strings.TrimSpace(Prefix+" "+line), 120)
		calls = append(calls, call)
	}
	return calls
}

func (s Set) parseLine(line string) Call {
	if len(line) > maxLine {
		return Call{Problem: "This command is longer than " + prose.Number(maxLine) + " characters. Use a glob."}
	}
	words, reason := splitWords(line)
	if len(words) == 0 {
		words = []string{"help"}
	}
	verb := strings.ToLower(strings.TrimRight(words[0], ".!:"))
	call := Call{Command: s.Find(verb), Addresses: words[1:], Reason: prose.Clip(reason, maxReason)}
	if call.Command == nil {
		return Call{Problem: s.unknownVerb(verb)}
	}
	description := call.Command.Describe()
	if problem := call.follow(description); problem != "" {
		call.Problem = problem + " Write " + prose.Quote(description.Usage()) + "."
	}
	return call
}

// follow sorts the call's words as the grammar says.
func (c *Call) follow(grammar Description) (problem prose.Text) {
	if grammar.TakesTime {
		problem = c.takeTime(grammar.Verb)
	}
	if grammar.TakesParts && problem == "" {
		problem = c.takeParts()
	}
	switch {
	case problem != "":
		return problem
	case grammar.Addresses == NoAddresses:
		c.Addresses = nil // a "please" after the verb means no harm
	case grammar.Addresses == RefusedAddresses && len(c.Addresses) > 0:
		return prose.Quote(grammar.Verb) + " is about the whole issue, and takes nothing after it. " +
			"Snooze or ignore what it should leave out."
	case grammar.Addresses == SomeAddresses && len(c.Addresses) == 0:
		return prose.Quote(grammar.Verb) + " needs an address or a name from this issue."
	case len(c.Addresses)+len(c.Attributes)+len(c.Hosts) > maxAddresses:
		return "A command takes at most " + prose.Number(maxAddresses) + " addresses. Use a glob."
	}
	return ""
}

// takeParts moves out the words that follow "attributes" and "on".
func (c *Call) takeParts() (problem prose.Text) {
	lists := map[string]*[]string{
		"attribute": &c.Attributes, "attributes": &c.Attributes, "on": &c.Hosts, "host": &c.Hosts, "hosts": &c.Hosts,
	}
	words := c.Addresses
	c.Addresses = nil
	list := &c.Addresses
	keyword := ""
	for at, word := range words {
		next := lists[strings.ToLower(strings.TrimSuffix(word, ":"))]
		switch {
		case next == nil || at == 0:
			*list = append(*list, word)
		case len(*list) == 0 && next != list:
			return prose.Quote(keyword) + " needs a name after it."
		default:
			list = next
			keyword = word
		}
	}
	if keyword != "" && len(*list) == 0 {
		return prose.Quote(keyword) + " needs a name after it."
	}
	return ""
}

func (s Set) unknownVerb(verb string) prose.Text {
	verbs := pie.Map(s, func(command Command) string { return command.Describe().Verb })
	text := "There is no command " + prose.Quote(prose.Clip(verb, 40)) + "."
	if meant := prose.Closest(verb, verbs); meant != "" {
		return text + " Did you mean " + prose.Quote(Prefix+" "+meant) + "?"
	}
	return text + " The commands are " + prose.QuoteList(verbs, len(verbs)) + "."
}

// takeTime moves the duration or date out of the leading words, which may be several: "2 weeks", "until 1 March 2027".
func (c *Call) takeTime(verb string) (problem prose.Text) {
	words := c.Addresses
	if len(words) > 0 && slices.Contains([]string{"for", "until", "till"}, strings.ToLower(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return prose.Quote(verb) + " needs a duration or a date."
	}
	for n := min(len(words), 4); n > 0; n-- {
		text := strings.TrimSuffix(strings.Join(words[:n], " "), ".")
		c.Addresses = words[n:]
		if length, err := when.ParseDuration(text); err == nil && length > 0 {
			c.For = length
			return ""
		}
		date, err := when.ParseDate(text)
		if err == nil {
			c.Until = date
			return ""
		}
		if ambiguous, isAmbiguous := errors.AsType[when.AmbiguousError](err); isAmbiguous {
			return prose.Quote(text) + " could be " + prose.Date(ambiguous.DayFirst) + " or " + prose.Date(ambiguous.MonthFirst) + "."
		}
	}
	return prose.Quote(prose.Clip(words[0], 40)) + " is neither a duration, such as `12h`, `7d` or `2w`, nor a date, such as `2027-03-01`."
}
