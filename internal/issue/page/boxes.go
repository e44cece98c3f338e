package page

import (
	"cmp"
	"maps"
	"regexp"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
)

// This file writes boxes, and reads their ticks back.

// box is a line of the acceptance criteria. after is what someone wrote after its hidden key.
type box struct {
	ticked           bool
	text, key, after string
	// bullet is set for a row, which has no tick.
	bullet string
}

var (
	boxPattern = regexp.MustCompile(`^\s*[-*+] +\[([ xX])\] +(.*)<!-- driftbot:box (\w+) -->(.*)$`)
	boxKey     = regexp.MustCompile(` ?<!-- driftbot:(box|row) \w+ -->`)
)

func parseBox(line string) (box, bool) {
	if !strings.Contains(line, "<!-- driftbot:box ") {
		return box{}, false
	}
	match := boxPattern.FindStringSubmatch(line)
	if match == nil {
		return box{}, false
	}
	return box{ticked: match[1] != " ", text: strings.TrimSpace(match[2]), key: match[3], after: match[4]}, true
}

// shown is the line with no key.
func (b box) shown() string {
	mark := "- [ ] "
	if b.ticked {
		mark = "- [x] "
	}
	return cmp.Or(b.bullet, mark) + b.text + b.after
}

var rowPattern = regexp.MustCompile(`^(\s*[-*+] +)(.*)<!-- driftbot:row (\w+) -->(.*)$`)

// parseAnchor reads a line that notes stay with: a box, or a finding that is listed beneath one.
func parseAnchor(line string) (box, bool) {
	if !strings.Contains(line, "<!-- driftbot:row ") {
		return parseBox(line)
	}
	match := rowPattern.FindStringSubmatch(line)
	if match == nil {
		return box{}, false
	}
	return box{bullet: match[1], text: strings.TrimSpace(match[2]), key: match[3], after: match[4]}, true
}

func rowKey(row drift.Group) string { return "r" + row.Items[0].ID()[:8] }

// Row returns the line of a finding that has no box of its own. Its key lets a note stay with it.
func Row(text markdown.Text, row drift.Group) markdown.Text {
	return "- " + text + " <!-- driftbot:row " + markdown.Text(rowKey(row)) + " -->"
}

// Box returns a line of the acceptance criteria. With a key, its tick can be read back.
func Box(ticked bool, text markdown.Text, key string) markdown.Text {
	line := box{ticked: ticked, text: string(text)}.shown()
	if key != "" {
		line += " <!-- driftbot:box " + key + " -->"
	}
	return markdown.Text(line)
}

func (p Page) isTicked(key string) bool {
	at, isThere := p.boxes[key]
	if !isThere {
		return false
	}
	b, _ := parseBox(p.lines[at])
	return b.ticked
}

// Shown returns what the ticked boxes approve. What the marker carries is not among that, since nobody sees it.
func (p Page) Shown() record.Approvals {
	shown := p.Record.Shown(func(c record.Criterion) bool { return p.isTicked(c.Key) && (p.earlier == nil || !c.IsReview()) })
	for _, box := range p.earlier {
		if p.isTicked(box.Key) {
			maps.Copy(shown, box.Approves)
		}
	}
	return shown
}

// Approvals returns all that people have approved.
func (p Page) Approvals() record.Approvals {
	var ticked []string
	for key := range p.boxes {
		if p.isTicked(key) {
			ticked = append(ticked, key)
		}
	}
	if p.IsDamaged() {
		return record.LostApprovals(ticked, p.seals())
	}
	if len(ticked)+len(p.Record.Carried) == 0 {
		return nil
	}
	return p.Record.Approvals(p.Shown())
}

// ShowsTicked reports whether a reader sees the criterion ticked.
func (p Page) ShowsTicked(c record.Criterion) bool {
	if p.earlier != nil {
		return p.Shown().Ticks(c)
	}
	return p.isTicked(c.Key)
}
