package edit

import (
	"bytes"
	"regexp"

	"github.com/hashicorp/hcl/v2"
)

// This file decides which comments go with the code that they are about.

var (
	commentLine = regexp.MustCompile(`\A\s*(#|//|/\*.*\*/\s*\z)`)
	// codeLine is code that has been commented out.
	codeLine = regexp.MustCompile(`[{}\[\],]\s*\z|\A\W*[\w-]+"?\s*= `)
	// banner is a comment that heads a whole section.
	banner = regexp.MustCompile(`[-=#*/]{3}`)
)

func (s source) lineAbove(at int) []byte { return s[s.lineStart(max(at-1, 0)):at] }

func (s source) lineFrom(at int) []byte { return s[at:s.nextLine(min(at+1, len(s)))] }

// commentAbove returns where the comment starts that is about what starts a line. Without one, that is where the line does.
func (s source) commentAbove(at hcl.Range) int {
	start := s.lineStart(at.Start.Byte)
	comment := start
	for comment > 0 && commentLine.Match(s.lineAbove(comment)) && !codeLine.Match(s.lineAbove(comment)) {
		comment -= len(s.lineAbove(comment))
	}
	if comment == 0 || banner.Match(s[comment:start]) { // at the top, it may be about the whole file
		return start
	}
	return comment
}

var (
	firstWord = regexp.MustCompile(`\w[\w./-]*`)
	// groupEnd is a line that no comment further up is about.
	groupEnd = regexp.MustCompile(`\A\s*(\z|[#/}\]])`)
)

// itemStart is commentAbove for an item, whose comment may be about those below it too.
func (s source) itemStart(item hcl.Range) int {
	start, comment := s.lineStart(item.Start.Byte), s.commentAbove(item)
	end := s.nextLine(item.End.Byte)
	isNamed := bytes.Equal(firstWord.Find(s[comment:start]), firstWord.Find(item.SliceBytes(s)))
	if isNamed || groupEnd.Match(s.lineFrom(end)) {
		return comment
	}
	return start
}

// removeComment takes away the comment that ends the line of an item.
func (e *editor) removeComment(p position, item hcl.Range, c change) {
	s := source(e.texts[item.Filename])
	start := len(bytes.TrimRight(s[:s.commaAfter(item)], " \t"))
	end := len(bytes.TrimRight(s[:s.nextLine(item.End.Byte)], "\r\n"))
	if s.startsLine(item) && s.endsLine(item) && start < end {
		e.splice(p, item, c, replacement(start, end, ""))
	}
}
