package page

import (
	"slices"
	"strings"

	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
)

// Notes is what people wrote in the body.
type Notes struct {
	above, below []string
	// These go with the box that has the key: on its line, and beneath it.
	beside  map[string]string
	beneath map[string][]string
	// order has those keys as they stood.
	order []string
}

// Notes collects what people added, wherever they put it. labels has what driftbot wrote in each box, by key.
func (p Page) Notes(labels map[string]markdown.Text) Notes {
	f := finder{Notes: Notes{beside: map[string]string{}, beneath: map[string][]string{}}, damaged: p.IsDamaged()}
	for at, line := range p.lines {
		b, isBox := parseBox(line)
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
			f.order = append(f.order, b.key)
			if !p.own[at] {
				f.keepEdit(b, string(labels[b.key]))
			}
		} else if _, after, _ := strings.Cut(line, "-->"); isHidden(line) && strings.TrimSpace(after) != "" {
			f.run = append(f.run, strings.TrimSpace(after)) // typed at the very end of the body
		}
	}
	return f.finish()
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

// keepEdit keeps what a person did to a box's own line.
func (f *finder) keepEdit(b box, label string) {
	added, appended := strings.CutPrefix(b.text, label)
	if !appended || label == "" {
		added = ""
		if !f.damaged { // there, it is likelier that the findings have changed
			f.beneath[b.key] = append(f.beneath[b.key], "  - "+b.text)
		}
	}
	if beside := strings.TrimSpace(added + b.after); beside != "" {
		f.beside[b.key] = " " + beside
	}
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

// Body returns an issue's whole body: driftbot's text between its markers, with the notes put back.
// The record that it returns is the one in the marker, which remembers those lines.
func (n Notes) Body(r record.Record, text markdown.Text) (string, record.Record) {
	own := strings.Split(r.Heading()+"\n"+sealsLine(r)+strings.TrimSpace(string(text))+"\n", "\n")
	r.Lines = packHashes(append(own, r.Heading()))
	return n.weave(append(own, r.Marker())), r
}

// weave puts the notes back around and among driftbot's own lines. A note whose box is gone moves to the end.
func (n Notes) weave(own []string) string {
	var lines []string
	if len(n.above) > 0 {
		lines = append(slices.Clone(n.above), "")
	}
	placed := map[string]bool{}
	for _, line := range own {
		b, isBox := parseBox(line)
		if !isBox {
			lines = append(lines, line)
			continue
		}
		placed[b.key] = true
		lines = append(append(lines, line+n.beside[b.key]), n.beneath[b.key]...)
	}
	lines = append(lines, n.below...)
	for _, key := range n.order {
		orphans := trimBlank(append([]string{strings.TrimSpace(n.beside[key])}, n.beneath[key]...))
		if !placed[key] && len(orphans) > 0 {
			lines = append(append(lines, ""), orphans...)
			placed[key] = true
		}
	}
	return strings.Join(lines, "\n")
}
