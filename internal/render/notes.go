package render

import (
	"slices"
	"strings"

	"driftbot/internal/record"
)

// notes is what people wrote in the body.
type notes struct {
	above, below []string
	// These go with the box that has the key: on its line, and beneath it.
	beside  map[string]string
	beneath map[string][]string
	// order has those keys as they stood.
	order []string
}

// findNotes collects what people added, wherever they put it.
func (p Page) findNotes() notes {
	found := notes{beside: map[string]string{}, beneath: map[string][]string{}}
	var run, among []string
	started, key := false, ""
	flush := func(last bool) {
		switch text := trimBlank(run); {
		case len(text) == 0:
		case !started:
			found.above = text
		case key != "" && !last && strings.TrimSpace(run[0]) == "": // without its blank line, a paragraph would join the box's label
			found.beneath[key] = slices.Concat(found.beneath[key], []string{""}, text)
		case key != "" && !last:
			found.beneath[key] = append(found.beneath[key], text...)
		case last:
			found.below = append([]string{""}, text...)
		default:
			among = slices.Concat(among, []string{""}, text)
		}
		run = nil
	}
	for at, line := range p.lines {
		b, isBox := parseBox(line)
		if own, known := p.boxes[b.key]; isBox && (!known || own != at) {
			isBox, line = false, boxKey.ReplaceAllString(line, "")
		}
		if !isBox && !p.own[at] && !record.IsMarker(line) {
			run = append(run, line)
			continue
		}
		flush(false)
		if started, key = true, ""; isBox {
			key, found.order = b.key, append(found.order, b.key)
			found.keepEdit(p, b, p.own[at])
		} else if _, after, _ := strings.Cut(line, "-->"); record.IsMarker(line) && strings.TrimSpace(after) != "" {
			run = append(run, strings.TrimSpace(after)) // typed at the very end of the body
		}
	}
	flush(true)
	if p.isDamaged() && len(among) > 0 { // with no record, a note cannot be told from what driftbot said last time
		among = slices.Concat([]string{"", "<details><summary>Text from before the marker was repaired</summary>"}, among, []string{"", "</details>"})
	}
	found.below = append(among, found.below...)
	return found
}

// keepEdit keeps what a person did to a box's own line.
func (n *notes) keepEdit(p Page, b box, unchanged bool) {
	if unchanged {
		return
	}
	added, appended := strings.CutPrefix(b.text, p.texts[b.key])
	if !appended || p.texts[b.key] == "" {
		if added = ""; !p.isDamaged() { // there, it is likelier that the findings have changed
			n.beneath[b.key] = append(n.beneath[b.key], "  - "+b.text)
		}
	}
	if beside := strings.TrimSpace(added + b.after); beside != "" {
		n.beside[b.key] = " " + beside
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

// weave puts the notes back around and among driftbot's own lines. A note whose box is gone moves to the end.
func (n notes) weave(own []string) string {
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
			lines, placed[key] = append(append(lines, ""), orphans...), true
		}
	}
	return strings.Join(lines, "\n")
}
