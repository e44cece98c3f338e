package edit

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
)

// This file edits strings: quoted or in a heredoc, with or without other values in them.

func (e *editor) template(p place, x *hclsyntax.TemplateExpr, c change) {
	ways := []func(*editor){
		func(e *editor) { e.documentValues(p, x, c) },
		func(e *editor) { e.templatePart(p, x, c) },
		func(e *editor) { e.heredocLines(p, x, c) },
	}
	for _, way := range ways {
		if result := e.attempt(way); len(result.Edits)+len(result.Refusals) > 0 {
			e.keep(result)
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
func (e *editor) documentValues(p place, x *hclsyntax.TemplateExpr, c change) {
	from, wasDocument := diff.Document(diff.Text(c.from))
	to, isDocument := diff.Document(diff.Text(c.to))
	if !wasDocument || !isDocument {
		return
	}
	for _, leaf := range diff.Compare(diff.Input{Before: from, After: to, ExactText: true}) {
		inner := change{path: slices.Concat(c.path, leaf.Path), from: leaf.Before, to: leaf.After}
		if leaf.Kind != drift.Modified || !e.documentValue(p, x, inner) {
			e.Result = Result{}
			return
		}
	}
}

// plainValue needs no escaping, in a document or in the string around it.
var plainValue = regexp.MustCompile(`^[\w*./:@,=+ -]+$`)

func (e *editor) documentValue(p place, x *hclsyntax.TemplateExpr, c change) (found bool) {
	old, replacing := diff.Text(c.from), diff.Text(c.to)
	if !plainValue.MatchString(old) || !plainValue.MatchString(replacing) {
		return false
	}
	given := slices.DeleteFunc(slices.Clone(x.Parts), func(part hclsyntax.Expression) bool { return isLiteral(part) || textOf(p.frame.Value(part)) != old })
	if len(given) == 1 {
		e.follow(p.at(given[0]), c)
		return true
	}
	written := x.Range().SliceBytes(e.texts[x.Range().Filename])
	value := `(` + regexp.QuoteMeta(old) + `)(?:[\s\\"',\]}]|$)`
	afterKey := regexp.QuoteMeta(c.path.Name()) + `\\?["']?\s*:\s*\[?\s*\\?["']?` + value
	for _, pattern := range []string{`\W` + afterKey, `[\s"'\[,]` + value} {
		if places := regexp.MustCompile(pattern).FindAllSubmatchIndex(written, 2); len(places) == 1 {
			start := x.Range().Start.Byte
			e.splice(p, x.Range(), c, replacement(start+places[0][2], start+places[0][3], e.shown(replacing, replacing)))
			return true
		}
	}
	return false
}

func isLiteral(part hclsyntax.Expression) bool {
	_, is := part.(*hclsyntax.LiteralValueExpr)
	return is
}

// templatePart changes the one part that accounts for the whole difference. A value goes before the text around it.
func (e *editor) templatePart(p place, x *hclsyntax.TemplateExpr, c change) {
	if !slices.ContainsFunc(x.Parts, func(part hclsyntax.Expression) bool { return !isLiteral(part) }) {
		return
	}
	var texts []string
	for _, part := range x.Parts {
		texts = append(texts, textOf(p.frame.Value(part)))
	}
	live := diff.Text(c.to)
	for _, wantsLiteral := range []bool{false, true} {
		for at, part := range x.Parts {
			rest, starts := strings.CutPrefix(live, strings.Join(texts[:at], ""))
			own, ends := strings.CutSuffix(rest, strings.Join(texts[at+1:], ""))
			if !starts || !ends || isLiteral(part) != wantsLiteral || wantsLiteral && e.isHeredoc(x) {
				continue
			}
			result := e.attempt(func(e *editor) {
				showsWhole := e.shows(live)
				e.shows = func(string) bool { return showsWhole }
				if wantsLiteral {
					e.splice(p, x.Range(), c, replacement(part.Range().Start.Byte, part.Range().End.Byte, e.shown(own, strings.TrimSuffix(quoted(own)[1:], `"`))))
					return
				}
				e.follow(p.at(part), change{path: c.path, from: texts[at], to: own})
			})
			e.keep(result)
			return
		}
	}
}

var templateMarks = strings.NewReplacer("${", "$${", "%{", "%%{")

// heredocLines changes the lines that differ, in a heredoc that has other values in it.
func (e *editor) heredocLines(p place, x *hclsyntax.TemplateExpr, c change) {
	from, to := strings.Split(diff.Text(c.from), "\n"), strings.Split(diff.Text(c.to), "\n")
	if !e.isHeredoc(x) || len(from) != len(to) || len(x.Variables()) == 0 {
		return
	}
	written := x.Range().SliceBytes(e.texts[x.Range().Filename])
	for at, line := range from {
		if line == to[at] {
			continue
		}
		places := regexp.MustCompile(`(?m)^[ \t]*(`+regexp.QuoteMeta(templateMarks.Replace(line))+`)\r?$`).FindAllSubmatchIndex(written, 2)
		if len(places) != 1 {
			e.Result = Result{}
			return
		}
		start := x.Range().Start.Byte
		e.splice(p, x.Range(), c, replacement(start+places[0][2], start+places[0][3], e.shown(diff.Text(c.to), templateMarks.Replace(to[at]))))
	}
}

// heredoc writes the new text between the two marks, as far in as the old one stood.
func (e *editor) heredoc(p place, x *hclsyntax.TemplateExpr, c change) {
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
