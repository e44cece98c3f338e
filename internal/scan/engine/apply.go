package engine

import (
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/text/prose"
)

// This file is what passes between an engine and whoever applies with it.

// A Review looks at a saved plan. It is asked again about each plan that leaves something out.
type Review func(plan assess.Evidence, reach Reach) (Verdict, error)

// Reach bounds what applying a plan can read of the repository. Its paths are relative to the root.
type Reach struct {
	// Runs names a command that applying runs. That can read anything.
	Runs prose.Text
	// ReadLater names what only the apply will look up, outside the repository or in it.
	ReadLater []string
	// Alongside names what the plan changes beyond its items, since it is made in another folder than the last one.
	Alongside []string
	// Code has the folders of the target's code, and Named the files and folders that it may read besides.
	Code, Named []string
	// Prepared are the files that the target's own steps have made, changed or removed, and Written those that the plan is known to write.
	Prepared, Written []string
	// Changed names the files that the apply can read, in a commit or not, and that have changed since the plan was made.
	Changed func() []string
	// State is the version that the plan starts from. StatePlace is a hash of where it lies, or "" when that is not known.
	State      drift.StateVersion
	StatePlace string
	// Held has the objects in that state, also those that were deleted outside. Creates has those that the plan makes or replaces.
	Held, Creates []Object
	// StateFile is its file, if that lies in the repository.
	StateFile string
	// FleetingFile is the whole path of its file, wherever that lies, unless something shows that the state outlives a throwaway checkout.
	FleetingFile string
}

// An Object is a real thing that a state manages, by its raw address.
type Object struct {
	Address, Type string
	// Mark stands for its ID, and Replaces for that of the object whose place it takes. They give away no ID, and are "" without one.
	Mark, Replaces string
	// MayBeMoved, on one that is created, means that the code may have given it another address before.
	MayBeMoved bool
}

// Commands is what planning may run of the repository's.
type Commands struct {
	// Name names one such command, and is "" when there is none.
	Name prose.Text
	// SetIn lists the files that may say what they are, by their paths from the root. Some may lie outside it.
	SetIn []string
}

// Verdict is what to do with a plan. The zero Verdict ends the work with nothing applied.
type Verdict struct {
	Apply bool
	// LeaveOut asks for another plan, without these items.
	LeaveOut []drift.Item
}

// Refusal says why nothing was applied, in driftbot's own words. Only those may go on the issue.
type Refusal struct {
	Why   prose.Text
	Items []prose.Text
	// Detail is what a tool said, for the caller's log.
	Detail string
}

func (r *Refusal) Error() string { return prose.Plain(r.Why) }

// Fate is what became of the state in an apply.
type Fate int

// The fates. The zero one claims nothing.
const (
	NotKnown Fate = iota
	Untouched
	Saved
	NotStored
	// NotKept means that the tool stored it, and that the next run gets an older one all the same.
	NotKept
)

// IsWhole reports whether the stored state is known to have all that was made.
func (f Fate) IsWhole() bool { return f == Saved || f == Untouched }

// Outcome is what an apply did.
type Outcome struct {
	// Done and Failed are raw addresses.
	Done, Failed []string
	// Made has what is known to have been created.
	Made  []Object
	State Fate
	// RanAgain means that a command tried the apply more than once, so that Rescued and the stored state may each lack something.
	RanAgain bool
	// LeftPlan means that the tool acted on an address that the plan lacked.
	LeftPlan bool
	// Left is the least version that has what the apply did, if that is known.
	Left drift.StateVersion
	// Rescued is the file with a state that may be nowhere else. Dump is that state itself, when no file could hold it.
	Rescued string
	Dump    []byte
	// Push has the shell lines that store that state in its own place, to be run at the repository's root.
	Push []string
	// Earlier is the copy of a file that an earlier apply had left, and that this one overwrote.
	Earlier string
}
