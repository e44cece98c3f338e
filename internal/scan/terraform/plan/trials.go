package plan

import (
	"cmp"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// This file finds the parts of a value that depend on the folder that it was planned in.

// Trials are three plans of a stack. A value depends on the folder if it differs in another one, and is the same again in the first.
// The time of the run fails the second test.
type Trials struct {
	First, Elsewhere, Again *Plan
	// Folders are those of First and Again, and OtherFolders those of Elsewhere.
	Folders, OtherFolders Folders
	// Judge is asked before a present value is taken for the planned one from another folder.
	Judge Judge
}

// Folders are those whose paths a plan may hold.
type Folders struct {
	Root string
	// All has the root too. A folder comes before those above it.
	All []string
}

const (
	// byFolder stands for such a part in a value that really changes, so that the change reads the same wherever it is planned.
	byFolder = "(depends on the folder)"
	// anyFolder matches an absolute path. A name may have several words, but it must not run on into a flag or another path.
	anyFolder = `([A-Z]:)?/[^\s"',:;|&]*(([ ,'&]|, | [-&] )[\pL\d(_][^\s"',:;|&]*)*`
	// The marks stand in a text for each kind of Blank.
	rootMark, nearMark, nameMark = "\x00", "\x01", "\x02"
)

var (
	marksShown   = strings.NewReplacer(rootMark, byFolder, nearMark, byFolder, nameMark, byFolder)
	marksMatched = strings.NewReplacer(
		rootMark, RootPath.group(anyFolder), nearMark, NearPath.group(anyFolder), nameMark, RootName.group(`[^\s"',/]+`),
	)
)

func withoutFolders(text string, folders Folders) string {
	for _, folder := range folders.All {
		mark := nearMark
		if folder == folders.Root {
			mark = rootMark
		}
		text = strings.ReplaceAll(text, folder, mark)
	}
	return text
}

// A template is a text with a blank for each part that depends on the folder.
type template struct {
	shown, pattern string
	// isOpaque means that a blank stands for something else than the folder's own path, such as a hash.
	isOpaque bool
}

func (t template) fits(text string) bool {
	fits, _ := regexp.MatchString("^"+t.pattern+"$", text) // one that is too long fits nothing
	return fits
}

var (
	// textPiece is a word, or what stands between two words.
	textPiece = lazy.Regexp(`[\s"',]+|[^\s"',]+`)
	// wordStart and wordEnd are what may stand before and after a hash in one word, as in id=HASH-v2.
	wordStart, wordEnd = regexp.MustCompile(`^\w*[-_.:=]`), regexp.MustCompile(`[-_.:]\w*$`)
)

// templateOf goes word by word, so that a hash in a script or a policy does not hide a change to the rest.
func (t Trials) templateOf(planned, elsewhere string) template {
	pieces := textPiece().FindAllString(withoutFolders(planned, t.Folders), -1)
	others := textPiece().FindAllString(withoutFolders(elsewhere, t.OtherFolders), -1)
	if len(pieces) != len(others) {
		return template{shown: byFolder, pattern: "(?s:.*)", isOpaque: true}
	}
	var shown, pattern strings.Builder
	keep := func(text string) {
		shown.WriteString(marksShown.Replace(text))
		pattern.WriteString(marksMatched.Replace(regexp.QuoteMeta(text)))
	}
	name, otherName := filepath.Base(t.Folders.Root), filepath.Base(t.OtherFolders.Root)
	isOpaque := false
	for at, piece := range pieces {
		if piece == others[at] {
			keep(piece)
			continue
		}
		if piece == strings.ReplaceAll(others[at], otherName, name) { // only the other name is too odd to occur by chance
			keep(strings.ReplaceAll(others[at], otherName, nameMark))
			continue
		}
		isOpaque = true
		start, blank, end := blankOf(piece, others[at])
		keep(start)
		shown.WriteString(byFolder)
		pattern.WriteString(blank)
		keep(end)
	}
	return template{shown: shown.String(), pattern: pattern.String(), isOpaque: isOpaque}
}

// blankOf returns what two words have in common at each end, and a pattern for the rest.
func blankOf(word, other string) (start, blank, end string) {
	for part := wordStart.FindString(word); part != "" && strings.HasPrefix(other, part); part = wordStart.FindString(word) {
		start, word, other = start+part, word[len(part):], other[len(part):]
	}
	for part := wordEnd.FindString(word); part != "" && strings.HasSuffix(other, part); part = wordEnd.FindString(word) {
		end, word, other = part+end, strings.TrimSuffix(word, part), strings.TrimSuffix(other, part)
	}
	const shortestHash, longestHash = 16, 128
	switch {
	case len(word) == len(other) && len(word) >= shortestHash && len(word) <= longestHash:
		return start, `\S{` + strconv.Itoa(len(word)) + `}`, end
	case strings.Trim(word+other, "0123456789abcdef") == "":
		return start, `[0-9a-f]+`, end
	}
	return start, `[^\s"',]*`, end
}

// A movingKey is a map's key or an instance's address that depends on the folder, as two plans have it.
type movingKey struct {
	template
	planned, elsewhere string
}

// pairKeys pairs the keys that only one of the plans has. That is not possible when several are hashes.
func (t Trials) pairKeys(planned, elsewhere []string) (keys []movingKey, isPossible bool) {
	others := map[string]string{}
	for _, key := range elsewhere {
		others[withoutFolders(key, t.OtherFolders)] = key
	}
	var left []string
	for _, key := range planned {
		placeless := withoutFolders(key, t.Folders)
		if other, isPaired := others[placeless]; isPaired {
			keys = append(keys, movingKey{t.templateOf(key, other), key, other})
			delete(others, placeless)
		} else {
			left = append(left, key)
		}
	}
	if len(left) != len(others) || len(left) > 1 {
		return nil, false
	}
	for _, other := range others {
		keys = append(keys, movingKey{t.templateOf(left[0], other), left[0], other})
	}
	// The longest comes first, since the template of /a also fits /files/a.
	slices.SortFunc(keys, func(a, b movingKey) int { return cmp.Or(len(b.shown)-len(a.shown), cmp.Compare(a.shown, b.shown)) })
	return keys, true
}

// claim takes the shortest name that fits out of the list, and returns it, or else the key as it is shown.
func (s *settler) claim(k template, names *[]string) string {
	fitting := slices.DeleteFunc(slices.Clone(*names), func(name string) bool { return k.verdictOn(name, s.Judge) == Edited })
	if len(fitting) == 0 {
		return k.shown
	}
	name := slices.MinFunc(fitting, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	*names = slices.DeleteFunc(*names, func(other string) bool { return other == name })
	s.accepts(k, name)
	return name
}

// accepts reports whether the text is the template's from some folder, or at least may be.
func (s *settler) accepts(t template, text string) bool {
	verdict := t.verdictOn(text, s.Judge)
	s.isUnsure = s.isUnsure || verdict == Unsure
	return verdict != Edited
}

// views are one value as the state recorded it, as it is, and as each plan would make it.
type views struct{ stored, present, planned, elsewhere, again any }

func (v views) at(present, planned, elsewhere string) views {
	return views{
		diff.Get(v.stored, present), diff.Get(v.present, present),
		diff.Get(v.planned, planned), diff.Get(v.elsewhere, elsewhere), diff.Get(v.again, planned),
	}
}

// A settler puts the present value in the place of a planned one, wherever the folder can explain the difference.
type settler struct {
	Trials
	// aside has the attributes in which it has done so.
	aside []string
	// opaque has the places where more than the folder may have gone into what differs.
	opaque []opaquePart
	// isUnsure means that something was set aside which may be an edit.
	isUnsure bool
}

type opaquePart struct {
	path diff.Path
	// isWhole means that nothing of the value there could be compared.
	isWhole bool
}

func (s *settler) settle(path diff.Path, v views) any {
	if reflect.DeepEqual(v.planned, v.elsewhere) {
		return v.planned
	}
	switch planned := v.planned.(type) {
	case map[string]any:
		if settled, isPossible := s.settleMap(path, v); isPossible {
			return settled
		}
	case []any:
		if inOther := partners(v.elsewhere, planned); len(inOther) == len(planned) && !slices.Contains(inOther, nil) {
			return s.settleList(path, planned, v)
		}
	}
	if !reflect.DeepEqual(v.stored, v.present) { // no folder explains an outside change
		v.present = nil
	}
	if v.present != nil && reflect.DeepEqual(v.present, v.planned) { // only the other folder would change it
		s.setAside(path)
		return v.present
	}
	text, isText := v.planned.(string)
	switch isSteady := reflect.DeepEqual(v.planned, v.again); {
	case isText && isSteady:
		return s.settleText(path, text, v)
	case isText:
		return marksShown.Replace(withoutFolders(text, s.Folders))
	case !isSteady:
		return v.planned
	}
	s.opaque = append(s.opaque, opaquePart{path, true})
	if v.present == nil {
		return byFolder
	}
	s.setAside(path)
	return v.present
}

func (s *settler) setAside(path diff.Path) {
	if len(path) > 0 {
		s.aside = append(s.aside, path[0].Key)
	}
}

// keysBesides lists those of a map that another lacks.
func keysBesides(members, others any) []string {
	own, _ := members.(map[string]any)
	known, _ := others.(map[string]any)
	return slices.DeleteFunc(slices.Collect(maps.Keys(own)), func(key string) bool {
		_, isKnown := known[key]
		return isKnown
	})
}

func (s *settler) settleMap(path diff.Path, v views) (_ any, isPossible bool) {
	moving := keysBesides(v.planned, v.elsewhere)
	keys, isPossible := s.pairKeys(moving, keysBesides(v.elsewhere, v.planned))
	if !isPossible || len(keys) > 0 && len(keysBesides(v.planned, v.again)) > 0 {
		return nil, false
	}
	settled := map[string]any{}
	for _, key := range keysBesides(v.planned, nil) {
		if !slices.Contains(moving, key) {
			settled[key] = s.settle(append(slices.Clip(path), diff.Key(key)), v.at(key, key, key))
		}
	}
	unclaimed := keysBesides(v.present, settled)
	for _, key := range keys {
		name := s.claim(key.template, &unclaimed)
		settled[name] = s.settle(append(slices.Clip(path), diff.Key(name)), v.at(name, key.planned, key.elsewhere))
		if name != key.shown {
			s.setAside(path)
		}
		if key.isOpaque {
			s.opaque = append(s.opaque, opaquePart{path: path})
		}
	}
	return settled, true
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

func (s *settler) settleList(path diff.Path, planned []any, v views) any {
	stored, present := partners(v.stored, planned), partners(v.present, planned)
	elsewhere, again := partners(v.elsewhere, planned), partners(v.again, planned)
	settled := make([]any, len(planned))
	asideBefore := len(s.aside)
	for at := range planned {
		settled[at] = s.settle(append(slices.Clip(path), diff.Index(at)), views{stored[at], present[at], planned[at], elsewhere[at], again[at]})
	}
	if len(s.aside) > asideBefore && reflect.DeepEqual(settled, present) { // in its own order
		return v.present
	}
	return settled
}

func (s *settler) settleText(path diff.Path, planned string, v views) string {
	whole := s.templateOf(planned, diff.Text(v.elsewhere))
	if whole.isOpaque {
		isElement := len(path) > 0 && path[len(path)-1].IsIndex
		s.opaque = append(s.opaque, opaquePart{path, whole.shown == byFolder && !isElement})
	}
	present, isText := v.present.(string)
	if isText && s.accepts(whole, present) {
		s.setAside(path)
		return present
	}
	// The lines that differ only by the folder stay out of the edit.
	lines, patterns := strings.Split(whole.shown, "\n"), strings.Split(whole.pattern, "\n")
	unclaimed := slices.DeleteFunc(strings.Split(present, "\n"), func(line string) bool { return slices.Contains(lines, line) })
	for at, line := range lines {
		if len(lines) > 1 && strings.Contains(line, byFolder) {
			lines[at] = s.claim(template{shown: line, pattern: patterns[at]}, &unclaimed)
		}
		if lines[at] != line {
			s.setAside(path)
		}
	}
	return strings.Join(lines, "\n")
}
