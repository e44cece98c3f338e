package engine

import (
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/patch"
	"driftbot/internal/text/prose"
)

// This file is what an engine offers for the two ways out of drift.

// An Adopter is a scan's evidence, from which edits can be made once it has been described.
type Adopter interface {
	assess.Evidence
	// Propose says how the code would take what is live, and why it cannot for the rest. others are the repository's other targets.
	Propose(findings []drift.Item, others []Target) ([]Proposal, []drift.Left)
	Patch([]Proposal) (Patch, error)
	// Disturbed names what else a scan of the patched code changes differently. No report shows that of a hidden value or an ignored finding.
	Disturbed(patched assess.Evidence, proposals []Proposal) []string
}

// A Proposal is edits that stand or fall together.
type Proposal struct {
	// ID is the Adopter's own.
	ID int
	// Items are the findings that it ends, in whole or in part.
	Items []drift.Item
	// Records reports whether an item of the patched code only brings the state up to date with the edits.
	Records func(drift.Item) bool
	// Subject names the edits, as in "The code for `size` at `main.tf:3`".
	Subject prose.Text
}

// Patch is some proposals, made.
type Patch struct {
	Files []patch.File
	// After has the files as they would be.
	After map[string][]byte
	// Diff holds nothing secret. Masked means that it had to hide a value in a changed line.
	Diff   string
	Masked bool
}

// Source is one commit of a repository. Its paths are relative to the root, with slashes.
type Source interface {
	// Files names the regular files in a folder. A folder that is not there has none.
	Files(folder string) ([]string, error)
	Read(file string) ([]byte, error)
}
