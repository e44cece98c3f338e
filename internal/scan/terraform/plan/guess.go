package plan

import (
	"maps"
	"regexp"
	"slices"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/text/lazy"
)

// This file reads from a present value which folder it would have to come from, if nothing else has changed.

// A Blank is what a part of a value stands for.
type Blank string

// The blanks whose old text can be read. Each is also the name of a group in a template's pattern.
const (
	// RootPath and RootName are those of the repository's root.
	RootPath Blank = "root"
	RootName Blank = "name"
	// NearPath is that of a folder above the root, or of Terragrunt's download.
	NearPath Blank = "near"
)

func (b Blank) group(pattern string) string { return "(?P<" + string(b) + ">" + pattern + ")" }

// A Guess is the text that a present value has in a blank. /work/old/run.sh may come from the root /work/old, or from an edit in /work.
type Guess struct {
	Blank Blank
	Text  string
	// Tail is the rest of the path, as /run.sh.
	Tail string
}

// A Verdict says whether a guess is right. The greater is the worse.
type Verdict int

// The verdicts.
const (
	SameValue Verdict = iota
	Unsure
	Edited
)

// A Judge holds a guess against what else is known.
type Judge func(Guess) Verdict

var restOfPath = lazy.Regexp(`^/[^\s"',:;|&\]]*`)

// verdictOn says whether the text is the template's, made in some folder.
func (t template) verdictOn(text string, judge Judge) Verdict {
	pattern, err := regexp.Compile("^" + t.pattern + "$")
	if err != nil { // it is too long
		return Edited
	}
	bounds := pattern.FindStringSubmatchIndex(text)
	if bounds == nil {
		return Edited
	}
	verdict := SameValue
	for group, name := range pattern.SubexpNames() {
		if name != "" {
			start, end := bounds[2*group], bounds[2*group+1]
			verdict = max(verdict, judge(Guess{Blank(name), text[start:end], restOfPath().FindString(text[end:])}))
		}
	}
	return verdict
}

// Guesses lists all that SetAsideMoved may ask about, so that they can be held against each other first.
func (t Trials) Guesses(tree *code.Tree) []Guess {
	guesses := map[Guess]bool{}
	t.Judge = func(guess Guess) Verdict {
		guesses[guess] = true
		return SameValue
	}
	t.SetAsideMoved(tree)
	return slices.Collect(maps.Keys(guesses))
}
