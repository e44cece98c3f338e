package host

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/text/lazy"
)

// This file reads the rules of sudo and doas.

// A grant lets a user or group run one command.
type grant struct {
	who, command string
	noPassword   bool
}

const anyCommand = "ALL"

var (
	isSudoers = lazy.Match(sudoersFiles)
	runAs     = lazy.Regexp(`\([^)]*\)`)
	sudoTags  = lazy.Regexp(`^(\s*[A-Z_]+\s*:)*`)
)

// grantsGained lists what the step allows that was not allowed before.
func grantsGained(s Step) []grant {
	if s.To.Text == "" || !isSudoers(s.Name) {
		return nil
	}
	had := grantsIn(s.From.Text)
	return slices.DeleteFunc(grantsIn(s.To.Text), func(g grant) bool {
		return g.who == "root" || slices.ContainsFunc(had, func(old grant) bool { return old.covers(g) })
	})
}

func (g grant) covers(other grant) bool {
	return g.who == other.who && (g.command == other.command || g.command == anyCommand) && (g.noPassword || !other.noPassword)
}

func grantsIn(text string) []grant {
	var grants []grant
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		switch {
		case len(fields) < 2, strings.HasSuffix(fields[0], "_Alias"):
		case fields[0] == "permit":
			grants = append(grants, doasGrant(fields[1:]))
		case !strings.HasPrefix(fields[0], "Defaults"):
			grants = append(grants, sudoGrants(fields[0], line)...)
		case strings.Contains(line, "!authenticate"):
			grants = append(grants, grant{who: fields[0], noPassword: true})
		}
	}
	return grants
}

// sudoGrants reads a rule such as `ops ALL=(root) NOPASSWD: /bin/a, /bin/b`. A tag holds for the commands after it too.
func sudoGrants(who, rule string) []grant {
	_, commands, _ := strings.Cut(rule, "=")
	var grants []grant
	noPassword := false
	for command := range strings.SplitSeq(runAs().ReplaceAllString(commands, ""), ",") {
		tags := sudoTags().FindString(command)
		if strings.Contains(tags, "PASSWD") {
			noPassword = strings.Contains(tags, "NOPASSWD")
		}
		command = strings.Join(strings.Fields(command[len(tags):]), " ")
		if command != "" && command[0] != '!' {
			grants = append(grants, grant{who, command, noPassword})
		}
	}
	return grants
}

func doasGrant(fields []string) grant {
	rule := strings.Join(drift.Without(fields, []string{"nopass", "persist", "keepenv", "nolog"}), " ")
	who, command, isLimited := strings.Cut(rule, " cmd ")
	if !isLimited {
		command = anyCommand
	}
	who, _, _ = strings.Cut(who, " as ")
	return grant{who, command, slices.Contains(fields, "nopass")}
}
