package render

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file names findings as people know them: by their kind and their real name, and else by their address.

// A namer names the findings of one report. Its zero value knows of no two with one name.
type namer struct {
	// addresses has the first address that each kind and name stand for, and shared those that stand for another too.
	addresses map[drift.Object]string
	shared    map[drift.Object]bool
}

func kindAndName(item drift.Item) drift.Object {
	return drift.Object{Kind: item.Object.Kind, Name: item.Object.Name}
}

func newNamer(items []drift.Item) namer {
	n := namer{addresses: map[drift.Object]string{}, shared: map[drift.Object]bool{}}
	for _, item := range items {
		object := kindAndName(item)
		n.addresses[object] = cmp.Or(n.addresses[object], item.Address)
		n.shared[object] = n.shared[object] || n.addresses[object] != item.Address
	}
	return n
}

// hasName reports whether the item's kind and real name tell it from the others.
func (n namer) hasName(item drift.Item) bool {
	return item.Object.Kind != "" && item.Object.Name != "" && !n.shared[kindAndName(item)]
}

// nameOf is what stands for the item in code font.
func (n namer) nameOf(item drift.Item) string {
	if n.hasName(item) {
		return prose.ClipName(item.Object.Name)
	}
	return prose.ClipName(item.Address)
}

func (n namer) kindOf(item drift.Item) prose.Text {
	if !n.hasName(item) {
		return ""
	}
	return prose.Text(prose.Clip(strings.NewReplacer("`", "", "*", "").Replace(item.Object.Kind), 60))
}

// subject is one finding in a sentence, as in "bucket `uploads`".
func (n namer) subject(item drift.Item) prose.Text {
	return prose.Join([]prose.Text{n.kindOf(item), prose.Quote(n.nameOf(item))}, " ")
}

// mostSubjects is how many findings a sentence names.
const mostSubjects = 3

// subjects names the findings of some rows, and counts those that it has no room for.
func (n namer) subjects(r record.Record, rows ...drift.Group) prose.Text {
	var names []prose.Text
	var kind prose.Text
	more := 0
	most := mostSubjects
	if pie.Sum(pie.Map(rows, func(row drift.Group) int { return len(row.Items) })) > most { // one stands for many as well as three do
		most = min(len(rows), 2)
	}
	for _, row := range rows {
		isFamily := len(row.Items) > 1 && !n.hasName(row.Items[0])
		switch {
		case len(names) == most:
			more += r.Count(row)
		case isFamily, len(row.Items) == 1 && r.Count(row) > 1:
			names = append(names, RowName(r, row))
		default:
			named := pie.Top(row.Items, most-len(names))
			for _, item := range named {
				name := n.subject(item)
				if kind != "" && n.kindOf(item) == kind { // "bucket `a`, `b` and `c`"
					name = prose.Quote(n.nameOf(item))
				}
				kind = n.kindOf(item)
				names = append(names, name)
			}
			more += r.Count(row) - len(named)
		}
	}
	if more > 0 {
		names = append(names, prose.Number(more)+" more")
	}
	return prose.JoinAnd(names)
}

// RowName is a row's address, with its count if it stands for several.
func RowName(r record.Record, group drift.Group) prose.Text {
	name := prose.Name(group.Address())
	if count := r.Count(group); count > 1 {
		return prose.Number(count) + " × " + name
	}
	return name
}

// linksOf has the user's own line for each name that a sentence may give the rows.
func (d *draft) linksOf(rows ...drift.Group) map[string]string {
	links := map[string]string{}
	for _, row := range pie.Top(rows, mostSubjects) {
		links[prose.ClipName(row.Address())] = d.lineOf(row.Items[0])
		for _, item := range pie.Top(row.Items, mostSubjects) {
			links[d.names.nameOf(item)] = d.lineOf(item)
			links[prose.ClipName(item.Source.Setting)] = d.lineOf(item)
		}
	}
	return links
}

func (d *draft) lineOf(item drift.Item) string {
	file, line := placeOf(item)
	return d.site.Links.Line(d.record.Report.Commit, file, line)
}

// placeOf is where the user's own code sets what differs, or else declares the item.
func placeOf(item drift.Item) (file string, line int) {
	if item.Source.File != "" {
		return item.Source.File, item.Source.Line
	}
	return item.File, item.Line
}

// capitalized starts a sentence. A name in code font stays as it is.
func capitalized(text prose.Text) prose.Text {
	first, size := utf8.DecodeRuneInString(string(text))
	if !unicode.IsLower(first) {
		return text
	}
	return prose.Text(unicode.ToUpper(first)) + text[size:]
}

// sentence gives a text its capital and its full stop.
func sentence(text prose.Text) prose.Text {
	if text == "" || strings.HasSuffix(string(text), ".") || strings.HasSuffix(string(text), "?") {
		return capitalized(text)
	}
	return capitalized(text) + "."
}
