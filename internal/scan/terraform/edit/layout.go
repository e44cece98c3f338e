package edit

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftbot/internal/drift/patch"
)

// This file puts text into a file, and takes it out, so that it looks as if a person had.

const indentStep = "  "

// source is a file's text.
type source []byte

func (s source) lineStart(at int) int { return bytes.LastIndexByte(s[:at], '\n') + 1 }

// nextLine returns where the line ends that the byte before this one is in, its line break included.
func (s source) nextLine(at int) int {
	from := max(at-1, 0)
	if length := bytes.IndexByte(s[from:], '\n'); length >= 0 {
		return from + length + 1
	}
	return len(s)
}

func (s source) indent(at int) string {
	line := s[s.lineStart(at):]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// lineRest is what may follow something that has its lines to itself.
var lineRest = regexp.MustCompile(`\A[ \t]*,?[ \t]*(?:(?:#|//).*)?\r?\n?\z`)

func (s source) endsLine(at hcl.Range) bool {
	return lineRest.Match(s[at.End.Byte:s.nextLine(at.End.Byte)])
}

func (s source) startsLine(at hcl.Range) bool {
	return s.lineStart(at.Start.Byte)+len(s.indent(at.Start.Byte)) == at.Start.Byte
}

// commaAfter returns where the comma after an item ends, with the blanks around it. That is the item's own end if it has none.
func (s source) commaAfter(at hcl.Range) int {
	rest, hasComma := bytes.CutPrefix(bytes.TrimLeft(s[at.End.Byte:], " \t"), []byte(","))
	if !hasComma {
		return at.End.Byte
	}
	return len(s) - len(bytes.TrimLeft(rest, " \t"))
}

func (s source) withOwnLineEnds(text string) string {
	if !bytes.Contains(s, []byte("\r\n")) {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}

var ownIndent = regexp.MustCompile(`(?m)^ +`)

// laidOut formats new code, and indents every line of it but the first.
func laidOut(text, indent string) string {
	formatted := string(hclwrite.Format([]byte(text)))
	if strings.HasPrefix(indent, "\t") {
		formatted = ownIndent.ReplaceAllStringFunc(formatted, func(blanks string) string { return strings.ReplaceAll(blanks, indentStep, "\t") })
	}
	return strings.ReplaceAll(formatted, "\n", "\n"+indent)
}

func replacement(start, end int, text string) Splice {
	return Splice{Edit: patch.Edit{Start: start, End: end, Text: text}}
}

func overwrite(at hcl.Range, text string) Splice {
	return replacement(at.Start.Byte, at.End.Byte, text)
}

func insertion(at int, text string) Splice { return replacement(at, at, text) }

func isJSON(at hcl.Range) bool { return strings.HasSuffix(at.Filename, ".json") }

const inJSON = "is JSON, in which I only replace values"

func (e *editor) removeItem(p position, item hcl.Range, c change) {
	s := source(e.texts[item.Filename])
	start, end := item.Start.Byte, s.commaAfter(item)
	switch before := bytes.TrimRight(s[:start], " \t"); {
	case isJSON(item):
		e.giveUp(item, c, inJSON)
		return
	case s.startsLine(item) && s.endsLine(item):
		start, end = s.itemStart(item), s.nextLine(item.End.Byte)
	case end == item.End.Byte && bytes.HasSuffix(before, []byte(",")):
		start = len(before) - 1
	}
	e.splice(p, item, c, replacement(start, end, ""))
}

// removeBlock also takes the comment right above the block, and one of the two empty lines that it stood between.
func (e *editor) removeBlock(p position, block *hclsyntax.Block, c change) {
	s := source(e.texts[block.Range().Filename])
	start, end := s.commentAbove(block.Range()), s.nextLine(block.Range().End.Byte)
	below := s.lineFrom(end)
	switch isClosing := bytes.HasPrefix(bytes.TrimSpace(below), []byte("}")); {
	case len(bytes.TrimSpace(s.lineAbove(start))) > 0:
	case end == len(s), isClosing:
		start -= len(s.lineAbove(start))
	case len(bytes.TrimSpace(below)) == 0:
		end += len(below)
	}
	e.splice(p, block.DefRange(), c, replacement(start, end, ""))
}

// insertItems adds to the list or map at the position, after the item with this index, or else first.
func (e *editor) insertItems(p position, items []hcl.Range, after int, c change, texts []string) {
	whole := p.expr.Range()
	if isJSON(whole) {
		e.giveUp(whole, c, inJSON)
		return
	}
	s := source(e.texts[whole.Filename])
	opener := whole
	opener.End.Byte = whole.Start.Byte + 1
	anchor := opener
	if after >= 0 {
		anchor = items[after]
	}
	indent := s.indent(whole.Start.Byte) + indentStep
	if len(items) > 0 && s.startsLine(items[0]) {
		indent = s.indent(items[0].Start.Byte)
	}
	_, isMap := p.expr.(*hclsyntax.ObjectConsExpr)
	comma := ","
	if isMap && (len(items) == 0 || s.commaAfter(items[0]) == items[0].End.Byte) {
		comma = ""
	}
	inline := laidOut(strings.Join(texts, ", "), s.indent(anchor.Start.Byte))

	switch {
	case s.endsLine(anchor):
		if after >= 0 && comma != "" && s.commaAfter(anchor) == anchor.End.Byte {
			e.splice(p, whole, c, insertion(anchor.End.Byte, comma))
		}
		for _, text := range texts {
			e.splice(p, whole, c, insertion(s.nextLine(anchor.End.Byte), indent+laidOut(text, indent)+comma+"\n"))
		}
	case after >= 0:
		e.splice(p, whole, c, insertion(anchor.End.Byte, ", "+inline))
	case isMap: // every entry that it had goes
		closing := insertion(whole.End.Byte-1, "\n"+s.indent(whole.Start.Byte))
		closing.Closes = true
		e.splice(p, whole, c, insertion(opener.End.Byte, "\n"+indent+laidOut(texts[0], indent)), closing)
	case len(items) > 0:
		e.splice(p, whole, c, insertion(items[0].Start.Byte, inline+", "))
	default:
		e.splice(p, whole, c, insertion(opener.End.Byte, inline))
	}
}

// insertInBody adds an attribute or a block after a block, or else after the last attribute.
func (e *editor) insertInBody(p position, parent, after *hclsyntax.Block, c change, text string) {
	s := source(e.texts[parent.Range().Filename])
	outer := s.indent(parent.Range().Start.Byte)
	indent := outer + indentStep
	anchor := parent.OpenBraceRange
	for _, attribute := range parent.Body.Attributes {
		if attribute.Range().End.Byte > anchor.End.Byte {
			anchor = attribute.Range()
		}
	}
	if after != nil {
		anchor = after.Range()
	}
	if anchor != parent.OpenBraceRange && s.startsLine(anchor) {
		indent = s.indent(anchor.Start.Byte)
	}
	text = indent + laidOut(text, indent)

	if s.endsLine(parent.OpenBraceRange) {
		if after != nil && len(bytes.TrimSpace(s[s.lineStart(s.lineStart(anchor.Start.Byte)-1):anchor.Start.Byte])) == 0 {
			text = "\n" + text // its siblings stand apart too
		}
		e.splice(p, parent.DefRange(), c, insertion(s.nextLine(anchor.End.Byte), text+"\n"))
		return
	}
	// A block on one line can hold only one attribute.
	closing := replacement(anchor.End.Byte, parent.CloseBraceRange.Start.Byte, "\n"+outer)
	closing.Closes = true
	if anchor != parent.OpenBraceRange {
		e.splice(p, parent.DefRange(), c, replacement(parent.OpenBraceRange.End.Byte, anchor.Start.Byte, "\n"+indent))
	}
	e.splice(p, parent.DefRange(), c, insertion(anchor.End.Byte, "\n"+text), closing)
}

// insertBefore adds a block above another, and above that one's comment.
func (e *editor) insertBefore(p position, next *hclsyntax.Block, c change, text string) {
	s := source(e.texts[next.Range().Filename])
	at, indent := s.commentAbove(next.Range()), s.indent(next.Range().Start.Byte)
	text = indent + laidOut(text, indent) + "\n"
	if len(bytes.TrimSpace(s.lineAbove(at))) == 0 {
		text += "\n" // its siblings stand apart too
	}
	e.splice(p, next.DefRange(), c, insertion(at, text))
}

// insertAfter adds a block at the top level of a file.
func (e *editor) insertAfter(p position, block *hclsyntax.Block, c change, text string) {
	s := source(e.texts[block.Range().Filename])
	e.insertLines(p, block.DefRange(), s.nextLine(block.Range().End.Byte), c, "\n"+laidOut(text, ""))
}

// addVariable sets a variable in the target's own variable file.
func (e *editor) addVariable(p position, name string, c change) {
	file := hcl.Range{Filename: e.OwnVarFile, Start: hcl.InitialPos}
	if isJSON(file) {
		e.giveUp(file, c, inJSON)
		return
	}
	c = like(p.scope.Value(p.expr), c)
	e.insertLines(p, file, len(e.texts[e.OwnVarFile]), c, laidOut(name+" = "+e.write(p, c.to), ""))
}

func (e *editor) insertLines(p position, in hcl.Range, at int, c change, text string) {
	if at > 0 && e.texts[in.Filename][at-1] != '\n' {
		e.splice(p, in, c, insertion(at, "\n"))
	}
	e.splice(p, in, c, insertion(at, text+"\n"))
}
