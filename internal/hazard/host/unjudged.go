package host

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file is about the change that no rule understands. It is low only where something shows that it is.

// Unjudged is the rule for what no other understands. It goes last in a table.
func Unjudged[F Change]() hazard.Rules[F] {
	return hazard.Rules[F]{
		{
			Name: hazard.NotJudged, Risk: drift.Low,
			When: "no other rule knows a change to a host that only configures: a settings file, a new folder or a new package",
			Text: "No rule knows this change. Look at what depends on it.",
			Applies: func(s F) bool {
				step := s.Step()
				return !isHarmless(step) && onlyConfigures(step, s.Core()) && concernOf(step, s.Core()) == ""
			},
		},
		{
			Name: hazard.NotJudged, Risk: drift.Medium,
			When:      "it is any other change to a host, or its words are about identity, policy, protection, traffic, data or commands",
			Label:     "not judged",
			Text:      "**No rule knows this change.** Look at {detail}.",
			Checklist: "Someone has read the code of {address}",
			Applies:   func(s F) bool { return !isHarmless(s.Step()) },
			Detail:    func(s F) prose.Text { return cmp.Or(concernOf(s.Step(), s.Core()), "what it does on the host") },
		},
	}
}

// asides are the rules that speak of what a change sets off or where it comes from, and not of the change.
var asides = []string{hazard.NotJudged, "service-restart", "host-reboot", "reverts-manual-change"}

// Settle takes the note not-judged away where another rule has understood the change.
func Settle(notes []drift.Note) []drift.Note {
	understood := slices.ContainsFunc(notes, func(n drift.Note) bool { return n.Risk != drift.Low && !slices.Contains(asides, n.Rule) })
	return slices.DeleteFunc(notes, func(n drift.Note) bool { return understood && n.Rule == hazard.NotJudged })
}

var (
	// isOnlyRead finds the files that people read and programs do not.
	isOnlyRead = lazy.Match(`(^|/)(motd(\.tail|\.d/[^/]+)?|etc/(issue(\.net)?|(ssh/)?banner)|(README|LICENSE|CHANGELOG|NOTICE)(\.txt)?)$` +
		`|\.(md|rst)$|^/usr(/local)?/share/(doc|man|info)/`)
	isSettingsFile = lazy.Match(`(^|/)(etc|conf|config)/|\.(conf|cfg|cnf|ini|ya?ml|json|toml|properties|xml|txt)$`)
	isSettingsType = lazy.Match(`(?i)^(timezone|locale(_gen)?|debconf|.*_(config|conf|setting|option|dashboard))$`)
)

func isHarmless(s Step) bool {
	return !s.Runs && (s.Inert || s.Kind == File && isOnlyRead(s.Name) && !isProgram(s) && !governedPlace(path.Dir(s.Name)))
}

// governedPlace finds the folders in which a program reads every file, whatever it is called.
var governedPlace = lazy.Match(`/(cron[^/]*|s?bin|profile\.d|pam\.d|init\.d|update-motd\.d)$`)

func isProgram(s Step) bool {
	bits, _ := modeBits(s.To.Mode, 0)
	return bits&anyoneRuns != 0 || strings.HasPrefix(s.To.Text, "#!")
}

// onlyConfigures reports whether the step is of a kind that is low unless its words say otherwise.
func onlyConfigures(s Step, subject *hazard.Subject) bool {
	switch s.Kind {
	case File:
		return isSettingsFile(s.Name) && !isProgram(s)
	case Folder:
		return s.From.Absent || isSettingsFile(s.Name+"/")
	case Package:
		return s.From.Absent
	}
	return isSettingsType(subject.Type)
}
