package plan

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// This file finds the parts of a value that depend on the folder that it was planned in.

// Trials are two more plans of a stack. A value depends on the folder if it differs in another one, and is the same again in the first.
// The time of the run fails the second test.
type Trials struct {
	Elsewhere, Again *Plan
	// Folder is that of the first plan and of Again, and OtherFolder that of Elsewhere.
	Folder, OtherFolder string
}

// byFolder stands for such a part in a value that really changes, which would otherwise be news at every run.
const byFolder = "(depends on the folder)"

// views are one value as it is, and as each plan would make it.
type views struct{ present, planned, elsewhere, again any }

func (v views) at(key string) views {
	return views{diff.Get(v.present, key), diff.Get(v.planned, key), diff.Get(v.elsewhere, key), diff.Get(v.again, key)}
}

// settle returns the planned value, with the present one wherever the folder can explain the difference. It says whether it has put any in.
func (t Trials) settle(v views) (settled any, isAside bool) {
	if reflect.DeepEqual(v.planned, v.elsewhere) {
		return v.planned, false
	}
	switch planned := v.planned.(type) {
	case map[string]any:
		if hasSameKeys(planned, v.elsewhere) {
			return t.settleMap(planned, v)
		}
	case []any:
		if inOther := partners(v.elsewhere, planned); len(inOther) == len(planned) && !slices.Contains(inOther, nil) {
			return t.settleList(planned, v)
		}
	}
	if !reflect.DeepEqual(v.planned, v.again) {
		return v.planned, false
	}
	planned, isText := v.planned.(string)
	switch {
	case isText:
		return t.settleText(planned, v)
	case v.present == nil:
		return byFolder, false
	}
	return v.present, true
}

func hasSameKeys(members map[string]any, other any) bool {
	others, _ := other.(map[string]any)
	for key := range members {
		if _, has := others[key]; !has {
			return false
		}
	}
	return len(members) == len(others)
}

func (t Trials) settleMap(planned map[string]any, v views) (_ any, anyAside bool) {
	settled := map[string]any{}
	for key := range planned {
		var isAside bool
		settled[key], isAside = t.settle(v.at(key))
		anyAside = anyAside || isAside
	}
	return settled, anyAside
}

// partners lines another list up with the planned one, since a set's order follows its values. What is left of it comes last.
func partners(other any, planned []any) []any {
	elements, _ := other.([]any)
	var lined []any
	for _, pair := range diff.Pairs(elements, planned) {
		lined = append(lined, diff.Child(elements, diff.Index(pair.Before)))
	}
	return lined
}

func (t Trials) settleList(planned []any, v views) (_ any, anyAside bool) {
	present, elsewhere, again := partners(v.present, planned), partners(v.elsewhere, planned), partners(v.again, planned)
	settled := make([]any, len(planned))
	for at := range planned {
		var isAside bool
		settled[at], isAside = t.settle(views{present[at], planned[at], elsewhere[at], again[at]})
		anyAside = anyAside || isAside
	}
	if anyAside && reflect.DeepEqual(settled, present) { // in its own order
		return v.present, true
	}
	return settled, anyAside
}

// textPiece is a word, or what stands between two words.
var textPiece = regexp.MustCompile(`[\s"',]+|[^\s"',]+`)

// settleText goes word by word, so that a hash in a script or a policy does not hide a change to the rest.
func (t Trials) settleText(planned string, v views) (settled any, isAside bool) {
	const folderMark = "\x00"
	pieces := textPiece.FindAllString(strings.ReplaceAll(planned, t.Folder, folderMark), -1)
	others := textPiece.FindAllString(strings.ReplaceAll(diff.Text(v.elsewhere), t.OtherFolder, folderMark), -1)
	pattern, shown := "(?s).*", byFolder
	if len(pieces) == len(others) {
		patterns := make([]string, len(pieces))
		for at, piece := range pieces {
			patterns[at] = strings.ReplaceAll(regexp.QuoteMeta(piece), folderMark, "(/.*)?")
			if piece != others[at] {
				patterns[at], pieces[at] = ".*", byFolder
			}
		}
		pattern = strings.Join(patterns, "")
		shown = strings.ReplaceAll(strings.Join(pieces, ""), folderMark, t.Folder)
	}
	present, isText := v.present.(string)
	if fits, _ := regexp.MatchString("^"+pattern+"$", present); fits && isText {
		return present, true
	}
	return shown, false
}
