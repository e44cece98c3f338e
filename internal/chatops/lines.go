package chatops

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"driftbot/internal/text/prose"
)

// maxComment is what GitHub allows. Gitea allows more, and the rest is not read.
const maxComment = 65536

var (
	// mentionStart is how other bots are called: with a verb, and perhaps a duration or an address. A sentence about the bot is none.
	mentionStart = regexp.MustCompile(`(?i)^` + mention + `:? +[a-z]+(?: +\S*[\d.\[*]\S.*)? *$`)
	commandStart = regexp.MustCompile(`(?i)^` + Prefix + `(?::?[\s\p{Zs}]|:?$)`)
	quotingTag   = regexp.MustCompile(`(?i)<(/?)(?:blockquote|pre|code)\b`)
)

// commandLines returns what follows the prefix on each line that is a command, as the forge would render the comment.
func commandLines(comment string) []string {
	comment = strings.TrimPrefix(comment[:min(len(comment), maxComment)], "\ufeff")
	if lower := strings.ToLower(comment); !strings.Contains(lower, Prefix) && !strings.Contains(lower, mention) {
		return nil
	}
	source := []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u3000", " ").Replace(comment))
	var lines []string
	quoted := 0 // depth in HTML tags that quote
	countTags := func(html []byte) {
		for _, tag := range quotingTag.FindAllSubmatch(html, -1) {
			quoted = max(0, quoted+1-2*len(tag[1]))
		}
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Blockquote, *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.HTMLBlock:
			countTags(n.Lines().Value(source))
			if n.HasClosure() {
				countTags(n.ClosureLine.Value(source))
			}
		case *ast.RawHTML:
			countTags(n.Segments.Value(source))
		case *ast.Text:
			before := source[bytes.LastIndexByte(source[:n.Segment.Start], '\n')+1 : n.Segment.Start]
			line, _, _ := bytes.Cut(source[n.Segment.Start:], []byte("\n"))
			switch start := commandStart.Find(line); {
			case quoted > 0 || len(bytes.TrimSpace(before)) > 0 || n.Segment.Len() == 0:
			case start != nil:
				lines = append(lines, string(line[len(start):]))
			case mentionStart.Match(line):
				lines = append(lines, string(line))
			}
		}
		return ast.WalkContinue, nil
	})
	return lines
}

// taskOfRole is an address such as "base : Install it", which runs to a comma, the reason or the end.
var taskOfRole = regexp.MustCompile(`(?i)^([\w.-]+ : \S.*?)(?:,|\s+because\b|\s*$)`)

// splitWords splits a command into words, and the reason that follows "because".
func splitWords(line string) (words []string, reason string) {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || r == ',' }
	for rest := strings.TrimLeftFunc(line, isGap); rest != ""; rest = strings.TrimLeftFunc(rest, isGap) {
		var word string
		if quoted, after, closed := prose.CutCodeSpan(rest); closed {
			words = append(words, quoted)
			rest = after
			continue
		}
		if task := taskOfRole.FindStringSubmatch(rest); task != nil && len(words) > 0 {
			words = append(words, task[1])
			rest = rest[len(task[1]):]
			continue
		}
		word, rest = cutBare(rest, isGap)
		if strings.EqualFold(strings.TrimSuffix(word, ":"), "because") {
			return words, strings.TrimSpace(rest)
		}
		// Phones curl the quotes in aws_instance.web["a"].
		words = append(words, strings.NewReplacer("“", `"`, "”", `"`).Replace(word))
	}
	return words, ""
}

// cutBare takes a word, which may hold spaces inside brackets, as in Exec[apt update].
func cutBare(text string, isGap func(rune) bool) (word, rest string) {
	var depth int
	var inString, escaped bool
	for at, r := range text {
		switch {
		case escaped:
			escaped = false
		case inString:
			escaped = r == '\\'
			inString = r != '"'
		case r == '"' && depth > 0:
			inString = true
		case r == '[':
			depth++
		case r == ']':
			depth = max(0, depth-1)
		case depth == 0 && isGap(r):
			return text[:at], text[at:]
		}
	}
	return strings.TrimSpace(text), ""
}
