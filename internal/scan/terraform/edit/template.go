package edit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
)

// This file edits strings: quoted or in a heredoc, with or without other values in them.

func (e *editor) template(p position, x *hclsyntax.TemplateExpr, c change) {
	ways := []func(*editor){
		func(e *editor) { e.documentValues(p, x, c) },
		func(e *editor) { e.templatePart(p, x, c) },
		func(e *editor) { e.heredocLines(p, x, c) },
	}
	for _, way := range ways {
		if draft := e.attempt(way); len(draft.Edits)+len(draft.Refusals) > 0 {
			e.keep(draft)
			return
		}
	}
	if _, problems := x.Value(nil); problems.HasErrors() || !e.isHeredoc(x) {
		e.replace(p, c)
		return
	}
	e.heredoc(p, x, c)
}

func (e *editor) isHeredoc(x *hclsyntax.TemplateExpr) bool {
	return bytes.HasPrefix(x.Range().SliceBytes(e.texts[x.Range().Filename]), []byte("<<"))
}

// documentValues changes single values in a string of JSON or YAML, if each can be found in it for certain.
func (e *editor) documentValues(p position, x *hclsyntax.TemplateExpr, c change) {
	from, wasDocument := diff.Document(diff.Text(c.from))
	to, isDocument := diff.Document(diff.Text(c.to))
	if !wasDocument || !isDocument {
		return
	}
	for _, leaf := range diff.Compare(diff.Input{Before: from, After: to, ExactText: true}) {
		inner := change{path: slices.Concat(c.path, leaf.Path), from: leaf.Before, to: leaf.After}
		if leaf.Kind != drift.Modified || !e.documentValue(p, x, inner) {
			e.Draft = Draft{}
			return
		}
	}
}

// plainValue needs no escaping, in a document or in the string around it.
var plainValue = regexp.MustCompile(`^[\w*./:@,=+ -]+$`)

func (e *editor) documentValue(p position, x *hclsyntax.TemplateExpr, c change) (found bool) {
	old, replacing := diff.Text(c.from), diff.Text(c.to)
	if !plainValue.MatchString(old) || !plainValue.MatchString(replacing) {
		return false
	}
	given := pie.Filter(x.Parts, func(part hclsyntax.Expression) bool { return !isLiteral(part) && code.Text(p.scope.Value(part)) == old })
	if len(given) == 1 {
		e.follow(p.at(given[0]), c)
		return true
	}
	value := `(` + regexp.QuoteMeta(old) + `)(?:[\s\\"',\]}]|$)`
	afterKey := regexp.QuoteMeta(c.path.Name()) + `\\?["']?\s*:\s*\[?\s*\\?["']?` + value
	text := e.shown(replacing, replacing)
	return e.replaceMatch(p, x, c, `\W`+afterKey, text) || e.replaceMatch(p, x, c, `[\s"'\[,]`+value, text)
}

// replaceMatch puts the text in place of the pattern's first group, if the pattern is in the string exactly once.
func (e *editor) replaceMatch(p position, x *hclsyntax.TemplateExpr, c change, pattern, text string) (found bool) {
	at := x.Range()
	matches := regexp.MustCompile(pattern).FindAllSubmatchIndex(at.SliceBytes(e.texts[at.Filename]), 2)
	if len(matches) == 1 {
		e.splice(p, at, c, replacement(at.Start.Byte+matches[0][2], at.Start.Byte+matches[0][3], text))
	}
	return len(matches) == 1
}

func isLiteral(part hclsyntax.Expression) bool {
	_, is := part.(*hclsyntax.LiteralValueExpr)
	return is
}

// templatePart changes the one part that accounts for the whole difference. A value goes before the text around it.
func (e *editor) templatePart(p position, x *hclsyntax.TemplateExpr, c change) {
	if pie.All(x.Parts, isLiteral) {
		return
	}
	texts := pie.Map(x.Parts, func(part hclsyntax.Expression) string { return code.Text(p.scope.Value(part)) })
	live := diff.Text(c.to)
	for _, wantsLiteral := range []bool{false, true} {
		for at, part := range x.Parts {
			own, fits := pieceAt(texts, at, live)
			switch {
			case !fits || isLiteral(part) != wantsLiteral || wantsLiteral && e.isHeredoc(x):
				continue
			case wantsLiteral:
				e.splice(p, x.Range(), c, overwrite(part.Range(), e.shown(live, strings.TrimSuffix(quoted(own)[1:], `"`))))
			default:
				e.followPiece(p.at(part), live, change{path: c.path, from: texts[at], to: own})
			}
			return
		}
	}
}

var templateMarks = strings.NewReplacer("${", "$${", "%{", "%%{")

// heredocLines changes the lines that differ, in a heredoc that has other values in it.
func (e *editor) heredocLines(p position, x *hclsyntax.TemplateExpr, c change) {
	from, to := strings.Split(diff.Text(c.from), "\n"), strings.Split(diff.Text(c.to), "\n")
	if !e.isHeredoc(x) || len(from) != len(to) || len(x.Variables()) == 0 {
		return
	}
	for at, line := range from {
		pattern := `(?m)^[ \t]*(` + regexp.QuoteMeta(templateMarks.Replace(line)) + `)\r?$`
		if line != to[at] && !e.replaceMatch(p, x, c, pattern, e.shown(diff.Text(c.to), templateMarks.Replace(to[at]))) {
			e.Draft = Draft{}
			return
		}
	}
}

// heredoc writes the new text between the two marks, as far in as the old one stood.
func (e *editor) heredoc(p position, x *hclsyntax.TemplateExpr, c change) {
	at := x.Range()
	s := source(e.texts[at.Filename])
	start := s.nextLine(at.Start.Byte + 1)
	end := s.lineStart(at.End.Byte - 1)
	text := diff.Text(c.to)
	isShown := e.shows(text)
	var indented bytes.Buffer
	if document, _ := diff.Document(text); json.Indent(&indented, []byte(strings.TrimSpace(text)), "", indentStep) == nil && document != nil {
		isShown = !strings.Contains(e.write(p, document), hiddenMark)
		if !strings.HasSuffix(text, "\n") { // a cloud's own spelling, which its provider does not hold against the code
			text = indented.String() + "\n"
		}
	}
	if !strings.HasSuffix(text, "\n") {
		e.giveUp(at, c, "is a heredoc, which ends in a line break as the live text does not")
		return
	}
	firstLine, _, _ := strings.Cut(diff.Text(c.from), "\n")
	indent := ""
	if bytes.HasPrefix(s[at.Start.Byte:], []byte("<<-")) {
		indent = strings.TrimSuffix(s.indent(start), source(firstLine).indent(0))
	}
	var body strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			body.WriteString(indent)
		}
		body.WriteString(templateMarks.Replace(line))
	}
	if !isShown {
		body.WriteString(hiddenMark)
	}
	e.splice(p, at, c, replacement(start, end, body.String()))
}

func (e *editor) join(p position, x *hclsyntax.FunctionCallExpr, c change) {
	separator := code.Text(p.scope.Value(x.Args[0]))
	live := diff.Text(c.to)
	if len(x.Args) != 2 || separator == "" || live == "" {
		e.giveUp(x.Range(), c, isComputed)
		return
	}
	split := func(text string) []any {
		return pie.Map(strings.Split(text, separator), func(piece string) any { return piece })
	}
	e.followPiece(p.at(x.Args[1]), live, change{path: c.path, from: split(diff.Text(c.from)), to: split(live)})
}

var formatVerb = regexp.MustCompile(`%[sdv]`)

// format changes the one argument that accounts for the whole difference.
func (e *editor) format(p position, x *hclsyntax.FunctionCallExpr, c change) {
	between := formatVerb.Split(code.Text(p.scope.Value(x.Args[0])), -1)
	var texts []string
	for at := 1; at < len(x.Args) && len(between) == len(x.Args); at++ {
		texts = append(texts, between[at-1], code.Text(p.scope.Value(x.Args[at])))
	}
	texts = append(texts, between[len(between)-1])
	for at := 1; at < len(texts); at += 2 {
		if own, fits := pieceAt(texts, at, diff.Text(c.to)); fits {
			e.followPiece(p.at(x.Args[at/2+1]), diff.Text(c.to), change{path: c.path, from: texts[at], to: own})
			return
		}
	}
	e.giveUp(x.Range(), c, isComputed)
}

// pieceAt returns what one of the texts would have to be for them all to make up the live one.
func pieceAt(texts []string, at int, live string) (own string, fits bool) {
	rest, starts := strings.CutPrefix(live, strings.Join(texts[:at], ""))
	own, ends := strings.CutSuffix(rest, strings.Join(texts[at+1:], ""))
	return own, starts && ends
}

// followPiece follows a piece of a text, which may be written if the whole may.
func (e *editor) followPiece(p position, whole string, c change) {
	e.keep(e.attempt(func(e *editor) {
		isShown := e.shows(whole)
		e.wholeText = cmp.Or(e.wholeText, whole)
		e.shows = func(string) bool { return isShown }
		e.follow(p, c)
	}))
}
