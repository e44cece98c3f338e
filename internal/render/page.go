package render

import (
	"errors"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"driftbot/internal/record"
)

// Page is an issue as it stands on the forge, with whatever people have done to it.
type Page struct {
	Record record.Record
	// Problem is nil, or one of the errors of record.Find.
	Problem error

	title string
	lines []string
}

// Read reads back an issue. A tick in Gitea's web page turns the whole body to CRLF.
func Read(title, body string) Page {
	body = strings.ReplaceAll(body, "\r\n", "\n")
	page := Page{title: title, lines: strings.Split(body, "\n")}
	page.Record, page.Problem = record.Find(body)
	return page
}

// box is a line of the acceptance criteria: its tick, its text, its hidden key, and what someone wrote after that.
var box = regexp.MustCompile(`^\s*[-*+] +\[([ xX])\] +(.*?) *<!-- driftbot:box (\w+) -->((?:[^<]|<[^!])*)$`)

func boxLine(c record.Criterion, ticked bool) string {
	tick := " "
	if ticked {
		tick = "x"
	}
	return "- [" + tick + "] " + inline(c.Text) + " <!-- driftbot:box " + c.Key + " -->"
}

func matchBox(line string) []string {
	if !strings.Contains(line, "<!-- driftbot:box ") {
		return nil
	}
	return box.FindStringSubmatch(line)
}

// Approvals returns what the ticked boxes approve.
func (p Page) Approvals() record.Approvals {
	var ticked []string
	for _, line := range p.lines {
		if match := matchBox(line); match != nil && match[1] != " " {
			ticked = append(ticked, match[3])
		}
	}
	if errors.Is(p.Problem, record.ErrDamaged) {
		return record.ApprovalsOfKeys(ticked)
	}
	if len(ticked)+len(p.Record.Carried) == 0 {
		return nil
	}
	return p.Record.Approvals(ticked)
}

// notes is what people wrote in the body.
type notes struct {
	above, below []string
	// These go with the box that has the key: on its line, and beneath it.
	beside  map[string]string
	beneath map[string][]string
	// order has those keys as they stood.
	order []string
}

const hashSize = 3

// lineHash is the same for a line whatever its tick, and for a marker whatever its state.
func lineHash(line string) rune {
	if match := matchBox(line); match != nil {
		line = "box " + match[3]
	} else if record.IsMarker(line) {
		line = "marker"
	}
	return rune(crc32.ChecksumIEEE([]byte(strings.TrimSpace(line))) >> 8)
}

func packHashes(lines []string) []byte {
	var packed []byte
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			hash := lineHash(line)
			packed = append(packed, byte(hash>>16), byte(hash>>8), byte(hash))
		}
	}
	return packed
}

// foreignLines marks the lines that driftbot did not write, by lining the body up with the hashes of those it did.
func (p Page) foreignLines(written []byte) []bool {
	var own, present []rune
	var positions []int
	isOwn := map[rune]bool{}
	for hash := range slices.Chunk(written, hashSize) {
		if len(hash) == hashSize {
			own = append(own, rune(hash[0])<<16|rune(hash[1])<<8|rune(hash[2]))
			isOwn[own[len(own)-1]] = true
		}
	}
	foreign := make([]bool, len(p.lines))
	for at, line := range p.lines {
		if hash := lineHash(line); strings.TrimSpace(line) != "" && isOwn[hash] {
			present, positions = append(present, hash), append(positions, at)
		} else {
			foreign[at] = strings.TrimSpace(line) != ""
		}
	}
	// A person's line can equal one of driftbot's, as a code fence does. Then it is the one too many.
	for _, edit := range lcs.DiffRunes(own, present) {
		for _, at := range positions[edit.ReplStart:edit.ReplEnd] {
			foreign[at] = true
		}
	}
	return foreign
}

// findNotes collects what people added, wherever they put it.
func (p Page) findNotes(written []byte) notes {
	found := notes{beside: map[string]string{}, beneath: map[string][]string{}}
	texts := map[string]string{}
	for _, c := range p.Record.Criteria() {
		texts[c.Key] = inline(c.Text)
	}
	foreign := p.foreignLines(written)
	var run []string
	started, key := false, ""
	flush := func() {
		switch run = trimBlank(run); {
		case len(run) == 0:
		case !started:
			found.above = run
		case key != "":
			found.beneath[key] = append(found.beneath[key], run...)
		default:
			found.below = append(append(found.below, ""), run...)
		}
		run = nil
	}
	for at, line := range p.lines {
		match := matchBox(line)
		isOwnMarker := record.IsMarker(line) && strings.HasPrefix(strings.TrimSpace(line), strings.TrimSuffix(p.Record.Heading(), "-->"))
		if match == nil && !isOwnMarker && (foreign[at] || strings.TrimSpace(line) == "") {
			run = append(run, line)
			continue
		}
		flush()
		if started, key = true, ""; match != nil {
			key = match[3]
			found.keepEdit(key, match[2], match[4], texts[key])
		} else if _, after, _ := strings.Cut(line, "-->"); isOwnMarker && strings.TrimSpace(after) != "" {
			run = append(run, strings.TrimSpace(after)) // typed at the very end of the body
		}
	}
	key = ""
	flush()
	return found
}

// keepEdit keeps what a person did to a box's own line.
func (n *notes) keepEdit(key, text, after, original string) {
	n.order = append(n.order, key)
	added, appended := strings.CutPrefix(text, original)
	if original == "" { // the record is damaged, so there is nothing to compare with
		added = ""
	} else if !appended {
		added, n.beneath[key] = "", append(n.beneath[key], "  - "+text)
	}
	if beside := strings.TrimSpace(added + after); beside != "" {
		n.beside[key] = " " + beside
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
		match := matchBox(line)
		if match == nil {
			lines = append(lines, line)
			continue
		}
		placed[match[3]] = true
		lines = append(append(lines, line+n.beside[match[3]]), n.beneath[match[3]]...)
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

// Visible returns a body less its hidden markers and keys.
func Visible(body string) string {
	var out strings.Builder
	for line := range strings.Lines(body) {
		if match := matchBox(strings.TrimSuffix(line, "\n")); match != nil {
			line = "- [" + match[1] + "] " + match[2] + match[4] + "\n"
		}
		if !record.IsMarker(line) {
			out.WriteString(line)
		}
	}
	return out.String()
}
