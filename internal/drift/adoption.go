package drift

import (
	"driftbot/internal/drift/patch"
	"driftbot/internal/text/prose"
)

// Adoption is the patch that has a target's code say what is live, after a plan of the patched code has proved it.
type Adoption struct {
	Target string `json:"target"`
	// Path is the target's folder, and Commit the one that was patched.
	Path   string `json:"path"`
	Commit string `json:"commit,omitempty"`

	// Asked are the findings that were asked for. They stay in the process that scanned.
	Asked []Item `json:"-"`

	Files []patch.File `json:"files,omitempty"`
	// Diff is the patch for people. With Masked, a changed line in it hides a value, and it does not apply as it is.
	Diff   string `json:"diff,omitempty"`
	Masked bool   `json:"masked,omitempty"`

	// Adopted lists the findings that the patch ends, or whose outside part it ends. Left says what it leaves, and why.
	Adopted []string `json:"adopted,omitempty"`
	Left    []Left   `json:"left,omitempty"`
	// Hazards says what is wrong now with the adopted findings, and stays so.
	Hazards []prose.Text `json:"hazards,omitempty"`
	// ToRecord lists what a plan still shows until one apply has put it into the state: an import or a move.
	ToRecord []string `json:"to_record,omitempty"`
	// Remaining counts the other findings that the patched code still has.
	Remaining int `json:"remaining,omitempty"`
}

// Left is a finding, or a part of one, that was not adopted.
type Left struct {
	Address string `json:"address"`
	// Why also says what to do by hand.
	Why prose.Text `json:"why"`
}
