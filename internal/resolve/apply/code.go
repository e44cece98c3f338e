package apply

import (
	"path"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file holds the code of an apply against the code that its ticks saw.

// Code is what is about to be applied.
type Code struct {
	Commit, Modules string
	// Changed has the files that differ from the reviewed commit. IsCompared is false where Git cannot tell.
	Changed    []string
	IsCompared bool
	// Runs names a command that the apply runs.
	Runs prose.Text
	// Own has the folders of its code, and Named what it may read besides.
	Own, Named []string
	Targets    drift.TargetFolders
}

// WhyUnseen says why the code may apply what no reviewer saw, or returns "".
func WhyUnseen(shown record.Record, code Code) prose.Text {
	why := doubts[shown.Doubt]
	if why == "" && shown.ReviewedCommit() != code.Commit {
		why = code.whyChanged(shown.ReviewedCommit())
	}
	if why == "" && shown.Report.Modules != code.Modules {
		why = doubts[record.OtherModules]
	}
	if why == "" {
		return ""
	}
	why += " Review it again, and then comment "
	if shown.Report.Commit != code.Commit || shown.Report.Modules != code.Modules {
		why += "`/driftbot rescan`, and after its reply "
	}
	return why + "`/driftbot ack`."
}

var doubts = map[record.Doubt]prose.Text{
	record.OtherModules: "A downloaded module has changed since the review, or the issue did not know its content then.",
	record.OtherKey:     "The boxes were ticked before the hidden values had today's key, so nothing shows that they are still the same.",
	record.UnknownCode:  "It is not known which code the issue showed when its boxes were ticked.",
	record.CameBack:     "The drift went away and came back after the boxes were ticked, and whoever caused it this time may have had a reason.",
}

func (c Code) whyChanged(reviewed string) prose.Text {
	why := "The code has changed since the review at " + prose.Quote(markdown.ShortCommit(reviewed))
	if !c.IsCompared {
		return why + ", and this checkout lacks that commit to compare with."
	}
	matter := slices.DeleteFunc(slices.Clone(c.Changed), c.isHarmless)
	if len(matter) == 0 {
		return ""
	}
	why += ", in " + prose.Names(matter, 5) + "."
	if c.Runs != "" {
		why += " The apply runs " + c.Runs + ", which can read any file."
	}
	return why
}

// isHarmless reports whether a file is shown not to matter: nothing names it, and it is a document or another target's own.
func (c Code) isHarmless(file string) bool {
	// A link or a submodule is one file to Git, and can lead to what is named.
	isNamed := func(place string) bool { return paths.Inside(file, place) || paths.Inside(place, file) }
	leadsToCode := func(folder string) bool { return paths.Inside(folder, file) }
	if c.Runs != "" || slices.ContainsFunc(c.Named, isNamed) || slices.ContainsFunc(c.Own, leadsToCode) {
		return false
	}
	return isDocument(file) || c.Targets.IsElsewhere(file, c.Own...)
}

// isDocument reports whether no tool reads a file of this name unless code names it.
func isDocument(file string) bool {
	return slices.Contains([]string{".md", ".rst", ".adoc", ".png", ".jpg", ".svg"}, path.Ext(file))
}
