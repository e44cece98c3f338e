package chatops_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"driftbot/internal/chatops"
	"driftbot/internal/chatops/command"
	"driftbot/internal/cli/builtin"
	"driftbot/internal/text/when"
)

func TestCommandsAsPeopleTypeThem(t *testing.T) {
	march := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	for comment, want := range map[string][]chatops.Call{
		"/driftbot":                                       {{Command: command.Help{}}},
		"\ufeff/DriftBot  RESCAN, please\r\n":             {{Command: command.Rescan{}}},
		"Thanks!\n  /driftbot\u00a0ack\n/driftbot resume": {{Command: command.Ack{}}, {Command: command.Resume{}}},
		"/driftbot help\n---\nSent from my phone":         {{Command: command.Help{}}},
		"- a point\n/driftbot rescan":                     {{Command: command.Rescan{}}},
		"> quoted\n\n/driftbot\tack because: 計画どおり":       {{Command: command.Ack{}, Reason: "計画どおり"}},
		"/driftbot snooze 7d":                             {{Command: command.Snooze{}, For: 7 * when.Day}},
		"/driftbot snooze for 2 Weeks a.b, c.d":           {{Command: command.Snooze{}, For: 14 * when.Day, Addresses: []string{"a.b", "c.d"}}},
		"/driftbot snooze 1d 12h":                         {{Command: command.Snooze{}, For: 36 * time.Hour}},
		"/driftbot snooze until March 1st, 2027 a.b":      {{Command: command.Snooze{}, Until: march, Addresses: []string{"a.b"}}},
		"/driftbot snooze 2027-03-01 BECAUSE x `y`":       {{Command: command.Snooze{}, Until: march, Reason: "x `y`"}},
		"/driftbot ignore a.b[\"x ] because\"] Exec[apt update] `role : my task` *.c[*]": {
			{Command: command.Ignore{}, Addresses: []string{`a.b["x ] because"]`, "Exec[apt update]", "role : my task", "*.c[*]"}}},
		"/driftbot explain base : Keep nobody, a.b because x": {{Command: command.Explain{}, Addresses: []string{"base : Keep nobody", "a.b"}, Reason: "x"}},
		"/driftbot explain a.b[“eu”] `` a`b ``":               {{Command: command.Explain{}, Addresses: []string{`a.b["eu"]`, "a`b"}}},
	} {
		if diff := cmp.Diff(want, builtin.Commands().Parse(comment), cmpopts.EquateEmpty(), cmpopts.IgnoreFields(chatops.Call{}, "Line")); diff != "" {
			t.Errorf("%q:\n%s", comment, diff)
		}
	}
}

func TestQuotingACommandDoesNotGiveIt(t *testing.T) {
	for _, comment := range []string{
		"try /driftbot ack", "`/driftbot ack`", "> /driftbot ack", "> as you said\n/driftbot ack", "```\n/driftbot ack\n```", "~~~\n/driftbot ack",
		"    /driftbot ack", "\t/driftbot ack", "`a\n/driftbot ack\nb`", "<!--\n/driftbot ack\n-->", "<blockquote>\n\n/driftbot ack\n\n</blockquote>",
		"<pre>\n/driftbot ack\n</pre>", "a <code>\n/driftbot ack\n</code>", "- /driftbot ack", "# /driftbot ack", "/driftbots ack", "/driftbot/ack",
		"@driftbot is right about this", "> @driftbot ack",
	} {
		if commands := builtin.Commands().Parse(comment); len(commands) > 0 {
			t.Errorf("%q gave %+v", comment, commands)
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for comment, want := range map[string]string{
		"/driftbot apply web":                   "about the whole issue",
		"/driftbot deploy":                      "The commands are `rescan`",
		"/driftbot snooze":                      "needs a duration or a date",
		"@driftbot rescan":                      "as in `/driftbot rescan`",
		"@driftbot snooze 7d":                   "as in `/driftbot snooze 7d`",
		"/driftbot snooze 7":                    "`7` is neither",
		"/driftbot snooze -1d":                  "`-1d` is neither",
		"/driftbot snooze 9999999999999d":       "is neither",
		"/driftbot snooze 01/02/2027":           "could be 2027-02-01 or 2027-01-02",
		"/driftbot ignore because of the noise": "needs an address",
		strings.Repeat("/driftbot help\n", 11):  "has 11 commands",
	} {
		if commands := builtin.Commands().Parse(comment); len(commands) != 1 || !strings.Contains(string(commands[0].Problem), want) {
			t.Errorf("%q gave %+v, want a problem with %q", comment, commands, want)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("/driftbot snooze 7d `a` b[\"c d\"] because x")
	f.Add("text\n\n/driftbot ack\n<pre>")
	f.Fuzz(func(t *testing.T, comment string) {
		for _, call := range builtin.Commands().Parse(comment) {
			if call.Problem == "" && (call.Command == nil || call.Command.Describe().TakesTime && call.For <= 0 && call.Until.IsZero()) {
				t.Fatalf("%+v is neither a command nor a problem", call)
			}
		}
		quoted := "> " + strings.NewReplacer("\r\n", "\n> ", "\n", "\n> ", "\r", "\n> ").Replace(comment)
		if commands := builtin.Commands().Parse(quoted); len(commands) > 0 {
			t.Fatalf("quoting %q gave %+v", comment, commands)
		}
	})
}
