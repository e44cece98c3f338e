package page

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// Notes is what people wrote in the body.
type Notes struct {
	above, below []string
	// These go with the box that has the key: on its line, and beneath it.
	beside  map[string]string
	beneath map[string][]string
	// order has those keys as they stood.
	order []string
	// about has what each box asked, so that its notes can follow its findings to another box.
	about map[string]record.Criterion
}

// Notes collects what people added, wherever they put it.
func (p Page) Notes() Notes {
	f := finder{Notes: Notes{beside: map[string]string{}, beneath: map[string][]string{}}, damaged: p.IsDamaged()}
	for at, line := range p.lines {
		b, isBox := parseAnchor(line)
		if own, known := p.boxes[b.key]; isBox && (!known || own != at) { // a person's copy
			isBox = false
			line = boxKey.ReplaceAllString(line, "")
		}
		if !isBox && !p.own[at] && !isHidden(line) {
			f.run = append(f.run, line)
			continue
		}
		f.endRun()
		f.started = true
		f.box = ""
		if isBox {
			f.box = b.key
			f.order = append(f.order, f.box)
			if !p.own[at] {
				f.keepEdit(b, p.changed)
			}
		} else if _, after, _ := strings.Cut(line, "-->"); isHidden(line) && strings.TrimSpace(after) != "" {
			f.run = append(f.run, strings.TrimSpace(after)) // typed at the very end of the body
		}
	}
	notes := f.finish()
	if len(notes.beside)+len(notes.beneath) > 0 {
		notes.about = p.asked(p.Record)
	}
	return notes
}

// asked has what each box and row of the text is about, by its key.
func (p Page) asked(written record.Record) map[string]record.Criterion {
	about := map[string]record.Criterion{}
	for _, c := range written.Criteria() {
		about[c.Key] = c
	}
	for _, row := range drift.Groups(written.Active()) {
		about[rowKey(row)] = record.Criterion{Rows: []drift.Group{row}}
	}
	for _, box := range p.earlier {
		about[box.Key] = record.Criterion{Key: box.Key, Checklist: box.Checklist, Rows: box.Rows}
	}
	return about
}

// finder goes through a body, one run of people's lines at a time.
type finder struct {
	Notes
	damaged bool
	// run is the lines since driftbot's last, and among is those that had no box to stay with.
	run, among []string
	// started means that a line of driftbot's has come, and box is the key of the last one if it was a box.
	started bool
	box     string
}

func (f *finder) endRun() {
	text := trimBlank(f.run)
	switch {
	case len(text) == 0:
	case !f.started:
		f.above = text
	case f.box == "":
		f.among = slices.Concat(f.among, []string{""}, text)
	case strings.TrimSpace(f.run[0]) == "": // without its blank line, a paragraph would join the box's label
		f.beneath[f.box] = slices.Concat(f.beneath[f.box], []string{""}, text)
	default:
		f.beneath[f.box] = append(f.beneath[f.box], text...)
	}
	f.run = nil
}

func (f *finder) finish() Notes {
	if text := trimBlank(f.run); f.started && len(text) > 0 {
		f.below = append([]string{""}, text...)
	} else {
		f.endRun()
	}
	if f.damaged && len(f.among) > 0 { // with no record, a note cannot be told from what driftbot said last time
		opening := []string{"", "<details><summary>Text from before the marker was repaired</summary>"}
		f.among = slices.Concat(opening, f.among, []string{"", "</details>"})
	}
	f.below = append(f.among, f.below...)
	return f.Notes
}

// keepEdit keeps what a person did to a box's own line. written has the hashes of which one is that line's.
func (f *finder) keepEdit(b box, written [][hashSize]byte) {
	added, isFound := b.added(written)
	if !isFound && !f.damaged { // there, it is likelier that the findings have changed
		f.beneath[f.box] = append(f.beneath[f.box], "  - "+b.text)
	}
	if beside := strings.TrimSpace(added + b.after); beside != "" {
		f.beside[f.box] += " " + beside
	}
}

// added finds what was typed before or after the text, or at the end of its bold criterion: without that, it is a line that was written.
func (b box) added(written [][hashSize]byte) (string, bool) {
	isWrittenWithout := func(from, to int) bool {
		return slices.Contains(written, box{key: b.key, text: b.text[:from] + b.text[to:]}.hash())
	}
	for from := len(b.text); from > 0; from-- {
		if isWrittenWithout(from, len(b.text)) {
			return b.text[from:], true
		}
	}
	for to := range len(b.text) {
		if isWrittenWithout(0, to) {
			return b.text[:to], true
		}
	}
	inside, _, hasCriterion := strings.Cut(b.text, ".**")
	for at := 0; hasCriterion && at <= len(b.text); at++ {
		from, to := at, len(inside)
		if at > to {
			from, to = len(inside+".**"), max(at, len(inside+".**"))
		}
		if isWrittenWithout(from, to) {
			return b.text[from:to], true
		}
	}
	return "", false
}

func trimBlank(lines []string) []string {
	for len(lines) > 0 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}
