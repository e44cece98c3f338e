package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// A guard is something that protects a resource, or would tell of an attack on it.
type guard struct {
	meaning catalog.Meaning
	name    string
	risk    drift.Risk
	// what follows "turns off", and when is for the manual.
	what, when prose.Text
	// vital means that a live resource without it is worth a note, even if nothing shows that it ever had it.
	vital bool
}

var guards = []guard{
	{catalog.Audit, "audit-off", drift.High, "audit logging", "an audit trail or a recorder of configuration stops, covers less or is deleted", true},
	{catalog.Detection, "detection-off", drift.High, "threat detection or blocking", "threat detection or a web firewall stops, blocks less or is deleted", true},
	{catalog.Encryption, "encryption-off", drift.High, "encryption", "encryption at rest or in transit is turned off, or is no longer required", true},
	{catalog.Authentication, "authentication-off", drift.High, "authentication", "callers no longer have to prove who they are, or get a weaker way to", true},
	{catalog.Boundary, "boundary-removed", drift.High, "a limit on permissions", "a permissions boundary or an organization's policy goes", false},
	{catalog.Backups, "deletion-protection-off", drift.High, "backups", "backups or replication are turned off", true},
	{catalog.Versioning, "deletion-protection-off", drift.High, "versioning or soft deletion", "versioning or soft deletion is turned off", false},
	{catalog.DeletionGuard, "deletion-protection-off", drift.High, "a guard against deletion", "deletion protection or a lock goes, or `force_destroy` comes", false},
	{catalog.Review, "review-off", drift.High, "a required review or check", "a change needs fewer approvals, checks or signatures", false},
	{catalog.Logging, "logging-off", drift.Medium, "logs or metrics", "access logs, flow logs, traces or metrics are turned off or deleted", false},
	{catalog.Alerting, "logging-off", drift.Medium, "alerts", "an alarm is turned off, muted or deleted, or tells fewer people", false},
	{catalog.Hardening, "hardening-off", drift.Medium, "a security setting", "key rotation, a scan or secure boot goes, or a password or TLS policy gets weaker", false},
	{catalog.Redundancy, "redundancy-off", drift.Medium, "a fallback", "a standby, automatic failover or a dead-letter queue goes", false},
	{catalog.Restriction, "restriction-lifted", drift.Medium, "a restriction", "any other requirement goes, an exception comes, or strict becomes lax", false},
}

func (g guard) rules() []rule {
	off := rule{
		Name: g.name, Risk: g.risk, When: g.when,
		Label:     "turns off " + g.what,
		Text:      "Applying **turns off " + g.what + "**{detail}.",
		Checklist: "{address} is meant to lose " + g.what, Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return g.isDeleted(s) || g.isWeakened(s) && s.Changes(g.turnedOff(s)) },
		Detail:  g.describe,
	}
	weakened := off
	weakened.When = ""
	weakened.Label = "weakens " + g.what
	weakened.Text = "Applying **weakens " + g.what + "**{detail}."
	weakened.Checklist = "Weakening " + g.what + " on {address} is intended"
	weakened.Applies = func(s *Resource) bool { return g.isWeakened(s) || g.isExcepted(s) }
	lost := aftermath{
		Label:     "lost " + g.what,
		Text:      "It **lost " + g.what + "** outside {tool}{detail}.",
		Explained: "Turning off the protection of {address} is explained",
		Undone:    "{address} has " + g.what + " again, or does not need it",
	}
	lessened := lost
	lessened.Label = "weakened " + g.what
	lessened.Text = "A change outside {tool} **weakened " + g.what + "**{detail}."
	rows := slices.Concat(eitherSide(off, lost), eitherSide(weakened, lessened))
	if g.vital {
		rows = append(rows, g.lacking())
	}
	return rows
}

// lacking is only medium, since the code may be adding what was never there.
func (g guard) lacking() rule {
	return rule{
		Name: "unprotected-now", Risk: drift.Medium, When: "the live resource lacks " + g.what + ", which its code has", Now: true,
		Label: "lacks " + g.what,
		Text:  "It **lacks " + g.what + "** that its code has{detail}.",
		Applies: func(s *Resource) bool {
			if !s.Edits() || !slices.Contains(s.readings(), catalog.Reading{Meaning: g.meaning, Direction: catalog.Stronger}) {
				return false
			}
			isSaid := s.outsideChange() != nil && g.isWeakened(s.outsideChange())
			return !isSaid && s.liveState().Changes(g.switchesOff(s.liveState()))
		},
		Detail: func(s *Resource) prose.Text { return inBrackets(s.liveState().Paths(g.switchesOff(s.liveState()))) },
	}
}

func (g guard) isDeleted(s *Resource) bool {
	return s.Is(drift.Delete) && s.known().Guards == g.meaning && !s.has(catalog.Excludes) && !s.has(catalog.PublicAccessBlock)
}

// isExcepted finds a new resource that exists to make an exception.
func (g guard) isExcepted(s *Resource) bool {
	return s.Is(drift.Create) && s.known().Guards == g.meaning && s.has(catalog.Excludes)
}

// isWeakened also finds a new resource that asks for no encryption or for anonymous callers.
func (g guard) isWeakened(s *Resource) bool {
	asksForIt := s.Is(drift.Create) && !s.Recreates() && (g.meaning == catalog.Encryption || g.meaning == catalog.Authentication)
	return slices.Contains(s.readings(), catalog.Reading{Meaning: g.meaning, Direction: catalog.Weaker}) && (s.Edits() || asksForIt) && s.Changes(g.drops(s))
}

func (g guard) drops(s *Resource) diff.Test {
	return func(leaf diff.Leaf) bool { return s.weakens(leaf, g.meaning) && !s.hasOnlyMoved(leaf) }
}

// switchesOff tells a switch, or the last of something, from an amount, a choice, an exception or one element of several.
func (g guard) switchesOff(s *Resource) diff.Test {
	return func(leaf diff.Leaf) bool {
		_, isFlag := leaf.After.(bool)
		isGone := !catalog.IsOn(leaf.After) && !catalog.IsOn(leaf.Within[diff.WillBe][leaf.Path.Name()])
		return g.drops(s)(leaf) && (isFlag || isGone)
	}
}

// turnedOff picks out the switch of the whole guard. Any switch is the whole of "a restriction".
func (g guard) turnedOff(s *Resource) diff.Test {
	return func(leaf diff.Leaf) bool {
		return g.switchesOff(s)(leaf) && (strings.HasPrefix(string(g.what), "a ") || catalog.IsMainSwitch(leaf.Path.Name()))
	}
}

// hasOnlyMoved finds what goes with one block of a set and comes with another, as when a block changes much.
func (s *Resource) hasOnlyMoved(leaf diff.Leaf) bool {
	return leaf.Kind != drift.Modified && s.Changes(func(other diff.Leaf) bool {
		isOpposite := diff.Canonical(other.After) == diff.Canonical(leaf.Before) && diff.Canonical(other.Before) == diff.Canonical(leaf.After)
		return other.Kind != leaf.Kind && other.Path.Name() == leaf.Path.Name() && isOpposite && slices.Equal(other.Path.Names(), leaf.Path.Names())
	})
}

func (g guard) describe(s *Resource) prose.Text {
	switch {
	case g.isDeleted(s):
		return " (the whole resource is deleted)"
	case g.isExcepted(s):
		return " (it is an exception)"
	case s.Changes(g.turnedOff(s)):
		return inBrackets(s.Paths(g.drops(s)))
	}
	return inBrackets(s.values(g.drops(s)))
}
