//go:build schemas

package rules_test

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/hazard"
	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/scan/terraform/rules"
)

func TestMain(m *testing.M) {
	lab.UseTools()
	os.Exit(m.Run())
}

var providers = []string{"aws", "google", "azurerm"}

// schemas maps each real type to the dotted paths of its attributes, each with a dot in front.
type schemas map[string][]string

// readSchemas asks the real providers. None is configured, so none calls its cloud.
func readSchemas(t *testing.T) schemas {
	lab.Need(t, "tofu")
	lab.NeedProviders(t, providers...)
	dir := t.TempDir()
	lab.WriteFiles(t, dir, map[string]string{"main.tf": "terraform {\n required_providers {\n" + strings.Join(providers, " = {}\n") + " = {}\n}\n}\n"})
	tofu := func(args ...string) []byte {
		out, err := exec.CommandContext(t.Context(), "tofu", append([]string{"-chdir=" + dir}, args...)...).Output()
		if err != nil {
			t.Fatalf("tofu %s: %v", args[0], err)
		}
		return out
	}
	tofu("init")
	var printed tfjson.ProviderSchemas
	if err := json.Unmarshal(tofu("providers", "schema", "-json"), &printed); err != nil {
		t.Fatal(err)
	}
	all := schemas{}
	for _, provider := range printed.Schemas {
		for name, schema := range provider.ResourceSchemas {
			name = rules.TypeOf(name)
			all[name] = append(all[name], blockPaths("", schema.Block)...)
		}
	}
	return all
}

func blockPaths(prefix string, block *tfjson.SchemaBlock) []string {
	var paths []string
	for name, attribute := range block.Attributes {
		paths = append(paths, typePaths(prefix+"."+name, attribute.AttributeType)...)
		if attribute.AttributeNestedType != nil {
			paths = append(paths, blockPaths(prefix+"."+name, &tfjson.SchemaBlock{Attributes: attribute.AttributeNestedType.Attributes})...)
		}
	}
	for name, nested := range block.NestedBlocks {
		paths = append(paths, prefix+"."+name)
		paths = append(paths, blockPaths(prefix+"."+name, nested.Block)...)
	}
	return paths
}

func typePaths(at string, kind cty.Type) []string {
	paths := []string{at}
	switch {
	case kind.IsCollectionType():
		return typePaths(at, kind.ElementType())
	case kind.IsObjectType():
		for name, inner := range kind.AttributeTypes() {
			paths = append(paths, typePaths(at+"."+name, inner)...)
		}
	}
	return paths
}

func (all schemas) has(types, attribute string) bool {
	for name, paths := range all {
		if fits, _ := path.Match(types, name); fits && slices.ContainsFunc(paths, func(p string) bool { return p == attribute || strings.HasSuffix(p, "."+attribute) }) {
			return true
		}
	}
	return false
}

func isChecked(resourceType string) bool {
	provider, _, _ := strings.Cut(resourceType, "_")
	return slices.Contains([]string{"aws", "google", "azurerm", "*"}, provider)
}

// outsideSchemas are keys of JSON documents, types of azurerm 3, and the name under which the rules know a SecureString.
var outsideSchemas = []string{"deadLetterTargetArn", "countNumber", "readonlyRootFilesystem", "azurerm_sql_server", "azurerm_mysql_server", "azurerm_mariadb_server", "aws_ssm_secure_parameter"}

func TestSchemasHaveWhatTheRulesName(t *testing.T) {
	all := readSchemas(t)
	check := func(types, attribute string) {
		if isChecked(types) && !slices.Contains(outsideSchemas, attribute) && !all.has(types, attribute) {
			t.Errorf("no %s has %s", types, attribute)
		}
	}
	for _, setting := range rules.Settings {
		attribute, _, _ := strings.Cut(setting.Path, "=")
		check(setting.Types, attribute)
	}
	for _, slot := range attached.Slots {
		for _, holder := range slot.Holders {
			check(holder, "."+slot.Attribute)
		}
		for _, declarer := range slot.By {
			for attribute := range strings.SplitSeq(declarer.Holder, "+") {
				check(declarer.Type, "."+attribute)
			}
		}
	}
	types := slices.Collect(maps.Keys(all))
	for _, pattern := range hazard.ClassPatterns() {
		parsed, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		for _, named := range spellings(parsed) {
			exists := slices.ContainsFunc(types, func(name string) bool {
				fits, _ := path.Match(named, name)
				return fits
			})
			if isChecked(named) && named[0] != '*' && !exists && !slices.Contains(outsideSchemas, named) {
				t.Errorf("there is no type %s", named)
			}
		}
	}
}

// spellings lists every name that a class's pattern spells out, with * for a repetition.
func spellings(pattern *syntax.Regexp) []string {
	var names []string
	switch pattern.Op {
	case syntax.OpLiteral:
		return []string{string(pattern.Rune)}
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpCharClass:
		for i := 0; i < len(pattern.Rune); i += 2 {
			for r := pattern.Rune[i]; r <= pattern.Rune[i+1]; r++ {
				names = append(names, string(r))
			}
		}
	case syntax.OpQuest:
		return append(spellings(pattern.Sub[0]), "")
	case syntax.OpCapture, syntax.OpAlternate:
		for _, choice := range pattern.Sub {
			names = append(names, spellings(choice)...)
		}
	case syntax.OpConcat:
		names = []string{""}
		for _, part := range pattern.Sub {
			var longer []string
			for _, start := range names {
				for _, end := range spellings(part) {
					longer = append(longer, start+end)
				}
			}
			names = longer
		}
	default:
		return []string{"*"}
	}
	return names
}
