package code

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"
)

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
