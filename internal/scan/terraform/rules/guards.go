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
	// raises, if set, picks out the losses that are high when nobody reviewed them.
	raises func(*Resource) bool
	// vital means that a live resource without it is worth a note, even if nothing shows that it ever had it.
	vital bool
	// only, if set, limits the row to some of its differences.
	only func(*Resource, diff.Leaf) bool
}

var guards = []guard{
	{
		meaning: catalog.Audit, name: "audit-off", risk: drift.High, what: "audit logging", vital: true,
		when: "an audit trail or a recorder of configuration stops, covers less or is deleted",
	},
	{
		meaning: catalog.Detection, name: "detection-off", risk: drift.High, what: "threat detection or blocking", vital: true,
		when: "threat detection or a web firewall stops, blocks less or is deleted",
	},
	{
		meaning: catalog.Encryption, name: "encryption-off", risk: drift.High, what: "encryption", vital: true,
		when: "encryption at rest or in transit is turned off, or is no longer required",
	},
	{
		meaning: catalog.Authentication, name: "authentication-off", risk: drift.High, what: "authentication", vital: true,
		when: "callers no longer have to prove who they are, or get a weaker way to",
	},
	{
		meaning: catalog.Boundary, name: "boundary-removed", risk: drift.High, what: "a limit on permissions",
		when: "a permissions boundary or an organization's policy goes",
	},
	{
		meaning: catalog.Backups, name: "deletion-protection-off", risk: drift.High, what: "backups", vital: true,
		when: "backups or replication are turned off",
	},
	{
		meaning: catalog.Versioning, name: "deletion-protection-off", risk: drift.High, what: "versioning or soft deletion",
		when: "versioning or soft deletion is turned off",
	},
	{
		meaning: catalog.DeletionGuard, name: "deletion-protection-off", risk: drift.High, what: "a guard against deletion",
		when: "deletion protection or a lock goes, or `force_destroy` comes",
	},
	{
		meaning: catalog.Review, name: "review-off", risk: drift.High, what: "a required review or check",
		when: "a change needs fewer approvals, checks or signatures",
	},
	{
		meaning: catalog.Logging, name: "logging-off", risk: drift.Medium, what: "logs or metrics",
		when: "access logs, flow logs, traces or metrics are turned off or deleted",
	},
	{
		meaning: catalog.Alerting, name: "logging-off", risk: drift.Medium, what: "alerts", raises: silencesAlarm,
		when: "an alarm is turned off, muted or deleted, or tells fewer people",
	},
	{
		meaning: catalog.Hardening, name: "hardening-off", risk: drift.High, what: "a safeguard of identities or secrets", only: endangersSecrets,
		when: "an identity or a secret loses such a safeguard, or a key gets a dangerous ability",
	},
	{
		meaning: catalog.Hardening, name: "hardening-off", risk: drift.Medium, what: "a security setting",
		// A key that is not rotated is no open door.
		raises: func(s *Resource) bool { return !s.has(catalog.EncryptionKey) && s.losesMuch(catalog.Hardening) },
		when:   "key rotation, a scan or secure boot goes, or a password or TLS policy gets weaker",
	},
	{
		meaning: catalog.Redundancy, name: "redundancy-off", risk: drift.Medium, what: "a fallback",
		when: "a standby, automatic failover or a dead-letter queue goes",
	},
	{meaning: catalog.Restriction, name: "restriction-lifted", risk: drift.High, what: "a denial", only: startsToAllow, when: "deny becomes allow"},
	{
		meaning: catalog.Restriction, name: "restriction-lifted", risk: drift.Medium, what: "a restriction",
		raises: func(s *Resource) bool { return s.losesMuch(catalog.Restriction) },
		when:   "any other requirement goes, an exception comes, or strict becomes lax",
	},
}

// startsOffRules are about a new resource that sets a guard's switch to off.
var startsOffRules = table{
	startsOff(drift.High, "a new guard or setting is off, or at its weakest, and losing that is a high risk"),
	startsOff(drift.Medium, "any other one is"),
	{
		Name: "starts-weak", Risk: drift.Medium, When: "a new resource asks for a well-known weak setting, such as no encryption",
		Label:     "created with a weak setting",
		Text:      "Applying creates it **with a weak setting**{detail}.",
		Checklist: "{address} needs that setting",
		Applies:   func(s *Resource) bool { return s.isNew() && s.Changes(s.startsWeak) },
		Detail:    func(s *Resource) prose.Text { return inBrackets(s.values(s.startsWeak)) },
	},
}

func startsOff(risk drift.Risk, when prose.Text) rule {
	test := func(s *Resource) diff.Test {
		return func(leaf diff.Leaf) bool {
			meaning, isOff := s.known().StartsOff(leaf)
			isGrave := func(g guard) bool { return g.meaning == meaning && g.risk == drift.High && g.only == nil }
			return isOff && (risk != drift.High || meaning == catalog.PublicBlock || slices.ContainsFunc(guards, isGrave))
		}
	}
	return rule{
		Name: "starts-off", Risk: risk, When: when,
		Label:     "created turned off",
		Text:      "Applying creates it **turned off, or at its weakest**{detail}, which overrides any such setting that exists.",
		Checklist: "{address} is meant to be off",
		Applies:   func(s *Resource) bool { return s.Is(drift.Create) && !s.has(catalog.Excludes) && s.Changes(test(s)) },
		Detail:    func(s *Resource) prose.Text { return inBrackets(s.values(test(s))) },
	}
}

// silencesAlarm leaves out a hook that only hears of fewer events.
func silencesAlarm(s *Resource) bool {
	isOff := func(leaf diff.Leaf) bool {
		return s.weakens(leaf, catalog.Alerting) && catalog.IsMainSwitch(leaf.Path.Name())
	}
	return s.known().Guards == catalog.Alerting && s.losesMuch(catalog.Alerting) || s.Changes(isOff)
}

// losesMuch reports whether the whole resource goes, or one of the meanings gets weaker by more than a nearby amount.
func (s *Resource) losesMuch(meanings ...catalog.Meaning) bool {
	return s.Is(drift.Delete) || s.Changes(func(leaf diff.Leaf) bool { return weakening(meanings...)(s, leaf) && !catalog.IsNear(leaf) })
}

func (s *Resource) startsWeak(leaf diff.Leaf) bool { return s.known().StartsWith(leaf).IsProtection() }

func endangersSecrets(s *Resource, leaf diff.Leaf) bool {
	_, isFlag := leaf.After.(bool)
	return isFlag && (s.isOf(catalog.Access) || s.has(catalog.Secret)) || leaf.After == true && s.has(catalog.EncryptionKey)
}

func startsToAllow(_ *Resource, leaf diff.Leaf) bool {
	return strings.EqualFold(diff.Text(leaf.Before), "deny") && strings.EqualFold(diff.Text(leaf.After), "allow")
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
		Raises:    g.raises,
		Label:     "lost " + g.what,
		Text:      "It **lost " + g.what + "** outside {tool}{detail}.",
		Explained: "Turning off the protection of {address} is explained",
		Undone:    "{address} has " + g.what + " again, or does not need it",
	}
	lessened := lost
	lessened.Label = "weakened " + g.what
	lessened.Text = "A change outside {tool} **weakened " + g.what + "**{detail}."
	rows := slices.Concat(eitherSide(off, lost), eitherSide(weakened, lessened))
	if g.raises != nil && g.meaning != catalog.Alerting { // alarms come and go with what they watch
		deleted := off
		deleted.Risk = drift.High
		deleted.When = "a whole resource that exists to give " + g.what + " is deleted"
		deleted.Applies = g.isDeleted
		rows = slices.Insert(rows, 0, deleted)
	}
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
	return g.only == nil && s.Is(drift.Delete) && s.known().Guards == g.meaning && !s.has(catalog.Excludes) && !s.has(catalog.PublicAccessBlock)
}

// isExcepted finds a new resource that exists to make an exception.
func (g guard) isExcepted(s *Resource) bool {
	return g.only == nil && s.Is(drift.Create) && s.known().Guards == g.meaning && s.has(catalog.Excludes)
}

// isWeakened also finds a new resource that asks for no encryption or for anonymous callers.
func (g guard) isWeakened(s *Resource) bool {
	asksForIt := s.isNew() && (g.meaning == catalog.Encryption || g.meaning == catalog.Authentication)
	return slices.Contains(s.readings(), catalog.Reading{Meaning: g.meaning, Direction: catalog.Weaker}) && (s.Edits() || asksForIt) && s.Changes(g.drops(s))
}

func (g guard) drops(s *Resource) diff.Test {
	return func(leaf diff.Leaf) bool {
		return s.weakens(leaf, g.meaning) && (g.only == nil || g.only(s, leaf)) && !s.hasOnlyMoved(leaf) && !s.onlyTellsMore(leaf)
	}
}

// switchesOff tells a switch, or the last of something, from an amount, a choice, an exception or one element of several.
func (g guard) switchesOff(s *Resource) diff.Test {
	return func(leaf diff.Leaf) bool {
		_, isFlag := leaf.After.(bool)
		isGone := startsToAllow(s, leaf) || !catalog.IsOn(leaf.After) && !catalog.IsOn(leaf.Within[diff.WillBe][leaf.Path.Name()])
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
