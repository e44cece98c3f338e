package code

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"

	"driftbot/internal/drift/redact"
)

// ordinaryWord is a word in one case or in CamelCase, a short abbreviation, or a word with a small number, as in k8s.
const ordinaryWord = `([A-Za-z][a-z]*([A-Z][a-z]{2,})*|[A-Z]{2,4}|[a-z]*\d{1,2}[a-z]{0,7}|\d{1,4})`

var (
	// ordinary is a name, path or sentence, which helps in an error far more often than it is a secret.
	ordinary = regexp.MustCompile(`^[~<>=! ./*]*` + ordinaryWord + `([-_ .,:/*<>=]+` + ordinaryWord + `)*[-_ .:/*]*$`)
	// harmlessAttributes hold what an error has to name to be of use.
	harmlessAttributes = []string{"source", "version", "required_version", "error_message", "description", "region", "image"}
)

// Literals lists the strings in a source or variable file that could be
// secrets, for scrubbing errors, which quote values where no mark can follow.
// It works on tokens, so that it works on the file whose mistake is being reported.
func Literals(file File, sensitiveVariables []string) []string {
	tokens, _ := hclsyntax.LexConfig(file.Text, file.Path, hcl.InitialPos)
	var found []string
	var name, variable string
	for i, token := range tokens {
		text := strings.TrimSpace(string(token.Bytes))
		switch token.Type {
		case hclsyntax.TokenEqual, hclsyntax.TokenColon:
			name = NameBefore(tokens[:i])
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			if i >= 2 && IsLabel(tokens[:i]) {
				if string(tokens[i-2].Bytes) == "variable" {
					variable = text
				}
				continue
			}
			if i >= 3 && string(tokens[i-3].Bytes) == "get_env" { // the variable's name, which its error has to give
				continue
			}
			owner := name
			if name == "default" {
				owner = variable
			}
			secret := redact.SecretName(owner) || slices.Contains(sensitiveVariables, owner)
			isKey := i+2 < len(tokens) && tokens[i+2].Type == hclsyntax.TokenColon && strings.HasSuffix(file.Path, ".json")
			if !isKey && (secret || len(text) >= 6 && !ordinary.MatchString(text) && !slices.Contains(harmlessAttributes, name)) {
				found = append(found, text, strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(text))
			}
		default:
		}
	}
	return found
}

// IsLabel reports whether the string that opens at the end of these tokens follows a block's type or another label.
func IsLabel(before hclsyntax.Tokens) bool {
	n := len(before)
	return before[n-1].Type == hclsyntax.TokenOQuote && (before[n-2].Type == hclsyntax.TokenCQuote ||
		before[n-2].Type == hclsyntax.TokenIdent && slices.Contains(labelledBlocks, string(before[n-2].Bytes)))
}

var labelledBlocks = strings.Fields("resource data ephemeral module variable output provider provisioner backend dynamic check")

// NameBefore returns the name that the last of these tokens is, quoted or not.
func NameBefore(tokens hclsyntax.Tokens) string {
	for _, token := range slices.Backward(tokens) {
		if token.Type != hclsyntax.TokenCQuote {
			return string(token.Bytes)
		}
	}
	return ""
}

// lineValue is the value of a line in a .env or INI file.
var lineValue = regexp.MustCompile(`(?m)^[ \t]*[\w. -]+=[ \t]*["']?(.*?)["']?[ \t\r]*$`)

// ValuesIn returns the values that a file spells out, without their names. It may be HCL, YAML, JSON, lines of settings or one bare value.
func ValuesIn(text []byte) (values []string) {
	file, problems := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
	body, _ := file.Body.(*hclsyntax.Body)
	if !problems.HasErrors() {
		for _, literal := range only[*hclsyntax.LiteralValueExpr](appendNodes(nil, body)) {
			values = append(values, strings.TrimSpace(Text(literal.Val)))
		}
	}
	if problems.HasErrors() || len(body.Blocks) == 0 { // KEY=word is HCL too
		for _, match := range lineValue.FindAllSubmatch(text, -1) {
			values = append(values, string(match[1]))
		}
	}
	documents := yaml.NewDecoder(bytes.NewReader(text))
	for document := new(yaml.Node); problems.HasErrors() && documents.Decode(document) == nil; document = new(yaml.Node) {
		values = appendValues(values, document)
	}
	return values
}

func appendValues(values []string, node *yaml.Node) []string {
	for i, inner := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			values = appendValues(values, inner)
		}
	}
	if node.Kind == yaml.ScalarNode {
		values = append(values, strings.TrimSpace(node.Value))
	}
	return values
}
