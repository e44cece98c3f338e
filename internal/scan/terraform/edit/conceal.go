package edit

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/terraform/code"
)

// This file hides what a diff may not show of the code.

// Judge reports whether a string of the code may be shown, given the name that it is written under. That may be Comment, Key or Variable.
type Judge func(name, text string) bool

// The names of what is no value.
const (
	Comment = "#"
	Key     = "="
	// Variable asks whether anything may be shown of what the variable with this name is given.
	Variable = "$"
)

var (
	lineText  = regexp.MustCompile(`[^\r\n]+`)
	plainName = regexp.MustCompile(`^[a-z]{1,12}$`)
)

// conceal masks the strings, numbers, keys and comments that may not be shown, and keeps every line.
func conceal(text []byte, shows Judge) string {
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos)
	var out strings.Builder
	var name, variable string
	done := 0
	sensitiveUntil := 0
	for at, token := range tokens {
		written := string(token.Bytes)
		isSensitive := at < sensitiveUntil
		isShown := true
		switch token.Type {
		case hclsyntax.TokenEqual, hclsyntax.TokenColon:
			name = code.NameBefore(tokens[:at])
			if name == "default" {
				name = variable
			}
			if !isSensitive && !shows(Variable, name) {
				sensitiveUntil = at + valueLength(tokens[at:])
			}
		case hclsyntax.TokenIdent:
			next := tokens[at+1].Type // the last token is the end of the file
			isShown = !isSensitive || next != hclsyntax.TokenEqual && next != hclsyntax.TokenColon
			if !isSensitive && written == "sensitive" && next == hclsyntax.TokenOParen {
				sensitiveUntil = at + valueLength(tokens[at:])
			}
		case hclsyntax.TokenComment:
			isShown = shows(Comment, written)
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenNumberLit:
			switch {
			case isSensitive:
				isShown = false
			case at >= 2 && code.IsLabel(tokens[:at]):
				variable = written
			case isKey(tokens[at+1:]):
				isShown = shows(Key, written)
			case at >= 2 && tokens[at-2].Type == hclsyntax.TokenEqualOp && plainName.MatchString(written): // what a condition asks for
				isShown = shows(Key, written)
			default:
				isShown = shows(cmp.Or(name, "value"), strings.TrimSpace(written))
			}
		default:
		}
		if !isShown {
			out.Write(text[done:token.Range.Start.Byte])
			out.WriteString(lineText.ReplaceAllLiteralString(written, redact.Hidden))
			done = token.Range.End.Byte
		}
	}
	return out.String() + string(text[done:])
}

// valueLength counts the tokens up to the end of the value that they start with.
func valueLength(tokens hclsyntax.Tokens) int {
	depth := 0
	for at, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen:
			depth--
		default:
		}
		isSeparator := token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComma ||
			token.Type == hclsyntax.TokenComment && strings.HasSuffix(string(token.Bytes), "\n")
		if depth < 0 || depth == 0 && isSeparator {
			return at
		}
	}
	return len(tokens)
}

// isKey reports whether the string before these tokens is the key of a map.
func isKey(after hclsyntax.Tokens) bool {
	return len(after) >= 2 && after[0].Type == hclsyntax.TokenCQuote && after[1].Type == hclsyntax.TokenEqual
}
