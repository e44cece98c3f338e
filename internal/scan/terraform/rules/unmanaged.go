package rules

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/prose"
)

// This file judges what is in a cloud's account and in no code.

// Found is such an object, or a part of one, with each of its settings as an outside change.
type Found struct{ Resource }

// foundRules leave out what compares with an earlier state. It has none, so every protection that it lacks would be lost.
var foundRules = slices.Concat(exposureRules, accessRules, firewallRules)

// Notes implements hazard.Finding.
func (s *Found) Notes(tool prose.Text) []drift.Note {
	s.Import = s.Item.Address // any grant is more than it had, which says nothing
	notes := foundRules.Notes(&s.Resource, tool)
	for at := range notes {
		notes[at].Text = prose.Fill(notes[at].Text, " {fate}", "")
		notes[at].Checklist = ""
	}
	return notes
}

// Deciding sums up what it shows of whom it admits and what it grants. A decision about it does not cover other such values.
func (s *Found) Deciding() []string {
	decides := func(leaf diff.Leaf) bool {
		return access.Reads(leaf.Path) || s.has(catalog.Firewall) && network.Reads(leaf.Path.Name()) || s.attachesFirewall(leaf)
	}
	return pie.Map(s.Shown(decides), func(change drift.Change) string { return change.ShortPath() + "=" + change.After })
}

// Unmanaged is the finding for one such object with its parts.
type Unmanaged struct {
	hazard.Subject
	// Hazards are the notes that it and its parts got as Found, and Concerns what the catalog says of their types.
	Hazards  []drift.Note
	Concerns []catalog.Concern
	// Around names the managed resource that it runs in or, with IsPart, is attached to.
	Around prose.Text
	IsPart bool
	// IsDefault means that the cloud made it, and that it cannot be deleted.
	IsDefault bool
	// Import is code, and Delete is commands.
	Import, Delete string
}

// Notes implements hazard.Finding.
func (s *Unmanaged) Notes(tool prose.Text) []drift.Note {
	// The repository's own rules are asked about the whole again.
	hazards := pie.Filter(s.Hazards, func(note drift.Note) bool { return !note.Own })
	slices.SortStableFunc(hazards, func(a, b drift.Note) int { return b.Risk.Rank() - a.Risk.Rank() })
	var notes []drift.Note
	for _, note := range hazards {
		if !slices.ContainsFunc(notes, func(riskier drift.Note) bool { return riskier.Rule == note.Rule }) {
			notes = append(notes, note)
		}
	}
	for _, note := range UnmanagedRules.Notes(s, tool) {
		note.Command = s.Delete
		notes = append(notes, note)
	}
	return notes
}

func inNoStack(risk drift.Risk, when, label, text prose.Text, applies func(*Unmanaged) bool) hazard.Rule[*Unmanaged] {
	return hazard.Rule[*Unmanaged]{
		Name: "unmanaged", Risk: risk, When: when, Observed: true,
		Label: label, Text: text, Checklist: "{address} is deleted, or imported",
		Applies: applies,
		Detail:  func(s *Unmanaged) prose.Text { return s.Around },
		Snippet: func(s *Unmanaged) string { return s.Import },
	}
}

func concerns(concern catalog.Concern) func(*Unmanaged) bool {
	return func(s *Unmanaged) bool { return slices.Contains(s.Concerns, concern) }
}

// UnmanagedRules say why an object in no code needs a look, besides what it exposes or grants.
var UnmanagedRules = hazard.Rules[*Unmanaged]{
	{
		Name: "unmanaged", Risk: drift.Medium, Observed: true,
		Label:     "in no stack",
		Text:      "It is the cloud's own, and **has rules that are in no stack** of this repository.",
		Checklist: exposureUndone,
		Applies:   func(s *Unmanaged) bool { return s.IsDefault },
		Snippet:   func(s *Unmanaged) string { return s.Import },
	},
	inNoStack(drift.High, "an image or a function that anyone can use is in an account and in no stack", "public",
		"It is **open to anyone**, and in no stack of this repository.", concerns(catalog.IsPublic)),
	inNoStack(drift.Medium, "a credential of a managed identity is", "new credential",
		"It is **a credential in no stack** of this repository, for {detail}.",
		func(s *Unmanaged) bool { return s.IsPart && concerns(catalog.IsCredential)(s) }),
	inNoStack(drift.Medium, "an identity is", "new identity",
		"It is **an identity in no stack** of this repository.", concerns(catalog.IsIdentity)),
	inNoStack(drift.Medium, "something with an address on the internet is", "public endpoint",
		"It **has an endpoint on the internet**, and is in no stack of this repository.", concerns(catalog.IsReachable)),
	inNoStack(drift.Medium, "something that is attached to a managed resource, or runs inside one, is", "in no stack",
		"It is **in no stack** of this repository, and is attached to {detail}.", func(s *Unmanaged) bool { return s.IsPart && s.Around != "" }),
	inNoStack(drift.Medium, "", "in no stack",
		"It is **in no stack** of this repository, and uses {detail}.", func(s *Unmanaged) bool { return s.Around != "" }),
	inNoStack(drift.Medium, "", "in no stack", "It is **in no stack** of this repository.", func(s *Unmanaged) bool { return len(s.Hazards) > 0 }),
	inNoStack(drift.Low, "anything else is", "in no stack", "It is in no stack of this repository.", func(*Unmanaged) bool { return true }),
}
