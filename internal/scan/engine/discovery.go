package engine

import (
	"driftbot/internal/config"
	"driftbot/internal/drift"
)

// A Search says where to look for targets. Its paths are absolute.
type Search struct {
	Root, Dir string
	// Wanted reports whether the folder would be scanned. An error in any other does not matter.
	Wanted func(folder string) bool
	Env    []string
}

// Discovery is what a search found.
type Discovery struct {
	Found []Found
	// Problems each name a cause and its fix. With one, targets may be missing.
	Problems []string
}

// Found is a folder with an engine's code.
type Found struct {
	Dir string
	// LeftOut says why it is no target, and is "" for one that is.
	LeftOut string
	// Unchecked means that it manages something all the same, so people should know, and its issue stays.
	Unchecked bool
	// Hints are the targets that another tool's file makes of it. Without any, it is one plain target.
	Hints []Hint
}

// A Hint is one target as another tool's file describes it.
type Hint struct {
	// Settings has no Path. Its Name, if any, is the whole name.
	Settings config.Target
	Origin
}

// Origin is what is known of a target beyond its settings.
type Origin struct {
	// Source names the file that lists it, if that is another tool's.
	Source string
	// Prefers is the tool to use where the code does not decide, and Version the version that is asked for.
	Prefers drift.Engine
	Version string
	// Doubt says what of that file's way to plan it could not be followed. With one it is not planned.
	Doubt string
	// Generated is the folder, inside the target's, that its tool has yet to make and that holds the code.
	Generated string
}

// FillIn stands in a suggested setting for what only a person knows.
const FillIn = "FILL_IN"

// A Choice is a tool, and the reason for it.
type Choice struct {
	Engine drift.Engine
	Why    string
}
