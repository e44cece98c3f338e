package inventory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/terraform/provider"
	"driftbot/internal/text/glob"
)

// This file says whose an object is.

// A standing is why an object is there.
type standing int

const (
	inNoCode standing = iota
	inCode
	// someoneElses was made by a service or a controller, or is owned elsewhere.
	someoneElses
	// tooNew may be in a state that was stored after this run read it.
	tooNew
	// unreadable could not be read far enough to tell.
	unreadable
)

// An entry is one object in an account.
type entry struct {
	kind *catalog.Kind
	// region is "" for a global one.
	region   string
	key      string
	values   provider.Values
	standing standing
	claim    *claim
	// holder is what a part belongs to, and parts are those of a holder that are in no code.
	holder *entry
	parts  []*entry
	// lacksParts means that some of those may not be listed.
	lacksParts bool
	// isQuiet means that it is a part which a controller may have written.
	isQuiet bool
}

func (e *entry) name() string {
	return pie.First(fill(cmp.Or(e.kind.Name, templateOf(e.kind.Key)), e.values, asItIs))
}

func (e *entry) importID() string {
	return pie.First(fill(e.importTemplate(), e.values, asItIs))
}

func (e *entry) importTemplate() string {
	return cmp.Or(e.kind.Import, templateOf(pie.Map(e.kind.Key, attributeOf)))
}

// place gives the entry a standing by what is known of it so far.
func (s *search) place(e *entry, known tags) {
	isMade := slices.ContainsFunc(e.kind.Made, func(match catalog.Match) bool { return fits(match, e.values) })
	isMade = isMade && !fits(e.kind.NeverMade, e.values)
	isTagged := func(own tags) bool { return own.hasAny(s.cloud.MadeTags) || own.hasAny(s.order.Elsewhere.Tags) }
	own := tagsIn(e.values)
	names := []string{e.name(), textAt(e.values, "name"), own["Name"], known["Name"]}
	isNamed := func(pattern string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && glob.Match(pattern, name) })
	}
	switch {
	case isMade, isTagged(known), isTagged(own), slices.ContainsFunc(s.order.Elsewhere.Names, isNamed):
		e.standing = someoneElses
	case slices.ContainsFunc(s.cloud.Created, func(path string) bool { return isAfter(textAt(e.values, path), s.order.StatesReadFrom) }):
		e.standing = tooNew
	}
}

func isAfter(text string, moment time.Time) bool {
	at, err := time.Parse(time.RFC3339, text)
	return err == nil && at.After(moment)
}

// hasAny takes globs of values, by globs of keys.
func (t tags) hasAny(wanted map[string][]string) bool {
	for key, value := range t {
		for keyPattern, patterns := range wanted {
			if glob.Match(keyPattern, key) && slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Match(pattern, value) }) {
				return true
			}
		}
	}
	return false
}

func (e *entry) tagsAmong(all map[string]tags) tags {
	if byID, isFound := all[e.key]; isFound {
		return byID
	}
	return all[strings.TrimPrefix(e.name(), "/")]
}

func inNoCodeAmong(entries []*entry) []*entry {
	return pie.Filter(entries, func(e *entry) bool { return e.standing == inNoCode })
}
