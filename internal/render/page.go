package render

import (
	"errors"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/record"
)

// Page is an issue as it stands on the forge, with whatever people have done to it.
type Page struct {
	Record record.Record
	// Problem is nil, or one of the errors of record.Find.
	Problem error

	title string
	lines []string
	// own marks the lines that driftbot wrote and nobody changed.
	own []bool
	// boxes has the line of each of driftbot's boxes, changed or not, and texts what it would say, by key.
	boxes map[string]int
	texts map[string]string
}

// Read reads back an issue. A tick in Gitea's web page turns the whole body to CRLF.
func Read(title, body string) Page {
	body = strings.ReplaceAll(body, "\r\n", "\n")
	page := Page{title: title, lines: strings.Split(body, "\n")}
	page.Record, page.Problem = record.Find(title, body)
	page.lineUp(page.Record)
	return page
}

func (p Page) isDamaged() bool { return errors.Is(p.Problem, record.ErrDamaged) }

// lineUp works out which lines are those that the record says were written.
func (p *Page) lineUp(written record.Record) {
	p.own, p.boxes, p.texts = matchLines(written.Lines, p.lines), map[string]int{}, map[string]string{}
	var edited []int
	for at, line := range p.lines {
		if b, isBox := parseBox(line); isBox && p.own[at] {
			p.boxes[b.key] = at
		} else if isBox {
			edited = append(edited, at)
		}
	}
	if len(edited) == 0 {
		return
	}
	for _, c := range written.Criteria() {
		p.texts[c.Key] = inline(c.Text)
	}
	// A line with a key that is taken, or is another issue's, is a copy that someone made their own.
	for _, at := range edited {
		b, _ := parseBox(p.lines[at])
		if _, taken := p.boxes[b.key]; !taken && (p.texts[b.key] != "" || p.isDamaged()) {
			p.boxes[b.key] = at
		}
	}
}

// box is a line of the acceptance criteria. after is what someone wrote after its hidden key.
type box struct {
	ticked           bool
	text, key, after string
}

var (
	boxPattern = regexp.MustCompile(`^\s*[-*+] +\[([ xX])\] +(.*)<!-- driftbot:box (\w+) -->(.*)$`)
	boxKey     = regexp.MustCompile(` ?<!-- driftbot:box \w+ -->`)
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
	return map[bool]string{false: "- [ ] ", true: "- [x] "}[b.ticked] + b.text + b.after
}

func (b box) keyed() string { return b.shown() + " <!-- driftbot:box " + b.key + " -->" }

// Approvals returns what the ticked boxes approve.
func (p Page) Approvals() record.Approvals {
	var ticked []string
	for key, at := range p.boxes {
		if b, _ := parseBox(p.lines[at]); b.ticked {
			ticked = append(ticked, key)
		}
	}
	if p.isDamaged() {
		return record.ApprovalsOfKeys(ticked)
	}
	if len(ticked)+len(p.Record.Carried) == 0 {
		return nil
	}
	return p.Record.Approvals(ticked)
}

const hashSize = 3

// lineHash is the same for a box whatever its tick, and for a marker whatever its state.
func lineHash(line string) [hashSize]byte {
	if b, isBox := parseBox(line); isBox {
		line = b.key + b.text + b.after
	} else if record.IsMarker(line) {
		line = "marker"
	}
	sum := crc32.ChecksumIEEE([]byte(strings.TrimSpace(line)))
	return [hashSize]byte{byte(sum >> 24), byte(sum >> 16), byte(sum >> 8)}
}

func packHashes(lines []string) []byte {
	var packed []byte
	for _, line := range lines {
		if hash := lineHash(line); strings.TrimSpace(line) != "" {
			packed = append(packed, hash[:]...)
		}
	}
	return packed
}

// matchLines pairs the hashes of what was written with the lines that are there. A
// person's line can equal one of driftbot's, as a code fence does, so lines that
// occur once are paired first, and vouch for their neighbours.
func matchLines(packed []byte, lines []string) []bool {
	var written, present [][hashSize]byte
	var positions []int
	inWritten, inPresent := map[[hashSize]byte][]int{}, map[[hashSize]byte][]int{}
	for chunk := range slices.Chunk(packed[:len(packed)/hashSize*hashSize], hashSize) {
		hash := [hashSize]byte(chunk)
		inWritten[hash], written = append(inWritten[hash], len(written)), append(written, hash)
	}
	for at, line := range lines {
		if hash := lineHash(line); strings.TrimSpace(line) != "" {
			inPresent[hash], present, positions = append(inPresent[hash], len(present)), append(present, hash), append(positions, at)
		}
	}

	own, partner := make([]bool, len(lines)), slices.Repeat([]int{-1}, len(written))
	pair := func(w, p int) {
		if w >= 0 && w < len(written) && p >= 0 && p < len(present) && partner[w] < 0 && !own[positions[p]] && written[w] == present[p] {
			partner[w], own[positions[p]] = p, true
		}
	}
	for w, hash := range written {
		if len(inWritten[hash]) == 1 && len(inPresent[hash]) == 1 {
			pair(w, inPresent[hash][0])
		}
	}
	for w := range partner {
		if partner[w] >= 0 {
			pair(w+1, partner[w]+1)
		}
	}
	for w := len(partner) - 1; w >= 0; w-- {
		if partner[w] >= 0 {
			pair(w-1, partner[w]-1)
		}
	}
	for w, hash := range written {
		for _, p := range inPresent[hash] {
			if pair(w, p); partner[w] >= 0 {
				break
			}
		}
	}
	return own
}

// Visible returns a body less its hidden markers and keys.
func Visible(body string) string {
	var out strings.Builder
	for line := range strings.Lines(body) {
		if b, isBox := parseBox(strings.TrimSuffix(line, "\n")); isBox {
			line = b.shown() + "\n"
		}
		if !record.IsMarker(line) {
			out.WriteString(line)
		}
	}
	return out.String()
}
