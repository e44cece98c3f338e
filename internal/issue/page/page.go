// Package page reads back what driftbot wrote on a forge, and merges people's edits into what it writes next.
//
// Whatever a person typed into an issue's body is kept, wherever they put it, and a
// tick is found however the box was reformatted. The package does no I/O and reads no clock.
package page

import (
	"errors"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/issue/record"
	"driftbot/internal/issue/record/migrate"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Page is an issue as it stands on the forge, with whatever people have done to it.
type Page struct {
	Record record.Record
	// Problem is nil, or one of the errors of record.Find.
	Problem error
	// Erased means that only the title says what the issue is about.
	Erased bool

	Title string

	lines []string
	// own marks the lines that driftbot wrote and nobody changed.
	own []bool
	// boxes has the line of each of driftbot's boxes and keyed rows, changed or not, by key.
	boxes map[string]int
	// earlier has the review boxes of a text in an earlier layout.
	earlier []migrate.Box
	// changed has the hashes of the lines that were written, and are no longer there as they were.
	changed [][hashSize]byte
}

// Read reads back an issue. A tick in Gitea's web page turns the whole body to CRLF.
func Read(title, body string) Page {
	body = strings.ReplaceAll(body, "\r\n", "\n")
	stored, problem := record.Find(title, body)
	page := Page{Record: stored.Record, Problem: problem, Title: title, lines: strings.Split(body, "\n")}
	if problem == nil {
		page.Record = migrate.Marker(stored)
	}
	if problem == nil && migrate.HasEarlierLayout(page.Record) {
		page.earlier = migrate.Boxes(page.Record)
	}
	page.lineUp(page.Record)
	return page
}

// Remarked returns the body with a marker of the page's Record, and with its text as it was.
func (p Page) Remarked() string {
	lines := slices.Clone(p.lines)
	for at, line := range lines {
		if stored, err := record.Find(p.Title, line); err == nil && stored.Identity == p.Record.Identity {
			lines[at] = p.Record.Marker()
		}
	}
	return strings.Join(lines, "\n")
}

// IsDamaged reports whether the marker is garbled or gone, so that the Record has only its identity.
func (p Page) IsDamaged() bool { return errors.Is(p.Problem, record.ErrDamaged) }

// Assuming returns a damaged page as it would be read had it this record.
func (p Page) Assuming(written record.Record) Page {
	p.lineUp(written)
	return p
}

// lineUp works out which lines are those that the record says were written.
func (p *Page) lineUp(written record.Record) {
	p.own, p.changed = matchLines(written.Lines, p.lines)
	p.boxes = map[string]int{}
	var edited []int
	for at, line := range p.lines {
		if b, isBox := parseAnchor(line); isBox && p.own[at] {
			p.boxes[b.key] = at
		} else if isBox {
			edited = append(edited, at)
		}
	}
	if len(edited) == 0 {
		return
	}
	asked := p.asked(written)
	// A line with a key that is taken, or is another issue's, is a copy that someone made their own.
	for _, at := range edited {
		b, _ := parseAnchor(p.lines[at])
		_, taken := p.boxes[b.key]
		_, isAsked := asked[b.key]
		if !taken && (isAsked || p.IsDamaged()) {
			p.boxes[b.key] = at
		}
	}
}

// inSight returns the lines that are in no HTML comment. In a code block, a comment's marks are text.
func (p Page) inSight() []string {
	var lines []string
	var fence string
	hidden := false
	for _, line := range p.lines {
		trimmed := strings.TrimSpace(line)
		backticks := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`"))]
		switch {
		case hidden, fence == "" && strings.HasPrefix(trimmed, "<!--"):
			hidden = !strings.Contains(line, "-->")
			continue
		case fence == "" && len(backticks) >= 3 && !strings.Contains(trimmed[len(backticks):], "`"):
			fence = backticks
		case trimmed == backticks && len(backticks) >= len(fence):
			fence = ""
		}
		lines = append(lines, line)
	}
	return lines
}

// Shows reports whether every line of the text is in the body, where a reader sees it. A person's words may follow one.
func (p Page) Shows(text markdown.Text) bool {
	plain := func(line string) string {
		if b, isBox := parseAnchor(line); isBox {
			return b.text
		}
		return strings.Join(strings.Fields(line), " ")
	}
	lines := pie.Map(p.inSight(), plain)
	for wanted := range strings.SplitSeq(string(text), "\n") {
		wanted = plain(wanted)
		if !slices.ContainsFunc(lines, func(line string) bool { return wanted == "" || strings.HasPrefix(line+" ", wanted+" ") }) {
			return false
		}
	}
	return true
}

// HasEarlierLayout reports whether an earlier release wrote the text, so that it cannot be held against what this one would write.
func (p Page) HasEarlierLayout() bool { return p.earlier != nil }

// Names reports whether each of the texts is somewhere that a reader sees.
func (p Page) Names(texts []prose.Text) bool {
	seen := strings.Join(p.inSight(), "\n")
	return pie.All(texts, func(text prose.Text) bool { return strings.Contains(seen, string(text)) })
}

// Visible returns a body less its hidden markers and keys.
func Visible(body string) string {
	var out strings.Builder
	for line := range strings.Lines(body) {
		if b, isBox := parseAnchor(strings.TrimSuffix(line, "\n")); isBox {
			line = b.shown() + "\n"
		}
		if !isHidden(line) {
			out.WriteString(line)
		}
	}
	return out.String()
}
