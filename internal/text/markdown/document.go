package markdown

import (
	"slices"
	"strings"

	"driftbot/internal/text/prose"
)

// Document is Markdown being written, block by block.
type Document struct{ blocks strings.Builder }

// Text returns what has been written.
func (d *Document) Text() Text { return Text(d.blocks.String()) }

// Line writes a line that the next block follows at once.
func (d *Document) Line(line Text) { d.blocks.WriteString(string(line) + "\n") }

// Paragraph writes a block.
func (d *Document) Paragraph(block Text) {
	d.blocks.WriteString(strings.TrimRight(string(block), "\n") + "\n\n")
}

// Say writes a paragraph of prose.
func (d *Document) Say(words prose.Text) { d.Paragraph(Inline(words)) }

// Alert writes a coloured box. kind is NOTE, TIP, IMPORTANT, WARNING or CAUTION.
func (d *Document) Alert(kind Text, lines ...Text) {
	d.Paragraph("> [!" + kind + "]\n> " + Join(lines, "\n> "))
}

// Bullets writes a list, and says how many more there were.
func (d *Document) Bullets(entries []prose.Text, more int) {
	if more > 0 {
		entries = append(slices.Clone(entries), "and "+prose.Number(more)+" more")
	}
	d.Paragraph(Join(List(entries), "\n"))
}

// Folded writes a section that opens on a click.
func (d *Document) Folded(summary Text, content func()) {
	d.Paragraph("<details><summary>" + summary + "</summary>")
	content()
	d.Paragraph("</details>")
}

// Links makes links into one repository. Its zero value gives none.
type Links struct {
	// Both return an address that is safe inside a link.
	FileURL   func(commit, path string, line int) string
	CommitURL func(commit string) string
}

// ShortCommit is as much of a commit's hash as people read.
func ShortCommit(sha string) string { return sha[:min(len(sha), 7)] }

// Commit names a commit.
func (l Links) Commit(sha string) Text {
	if l.CommitURL == nil {
		return Code(ShortCommit(sha))
	}
	return "[" + Code(ShortCommit(sha)) + "](" + Text(l.CommitURL(sha)) + ")"
}

// At is " at COMMIT", or nothing when there is no commit.
func (l Links) At(sha string) Text {
	if sha == "" {
		return ""
	}
	return " at " + l.Commit(sha)
}

// File links the text to a line of a file, if that is known.
func (l Links) File(text Text, commit, path string, line int) Text {
	address := l.Line(commit, path, line)
	if address == "" {
		return text
	}
	return "[" + text + "](" + Text(address) + ")"
}

// Line returns the address of a line of a file, or "" if that is not known.
func (l Links) Line(commit, path string, line int) string {
	if l.FileURL == nil || path == "" || commit == "" {
		return ""
	}
	return l.FileURL(commit, path, line)
}
