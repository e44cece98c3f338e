//go:build schemas

package catalog_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/hazard/catalog"
	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/text/glob"
)

var (
	savedSchemas = flag.String("schemas", "", "read this output of `tofu providers schema -json`, and ask no provider")
	readingsFile = flag.String("readings", "", "write how each type and attribute is read to this file")
)

func TestMain(m *testing.M) {
	lab.UseTools()
	os.Exit(m.Run())
}

var clouds = []string{"aws", "google", "azurerm"}

// A field is an attribute or a block. Its path has a dot in front.
type field struct {
	path        string
	kind        cty.Type
	isSettable  bool
	description string
}

// schemas has the fields of each real type.
type schemas map[string][]field

// askProviders runs the real ones. None is configured, so none calls its cloud.
func askProviders(t *testing.T) []byte {
	lab.Need(t, "tofu")
	lab.NeedProviders(t, clouds...)
	dir := t.TempDir()
	lab.WriteFiles(t, dir, map[string]string{"main.tf": "terraform {\n required_providers {\n" + strings.Join(clouds, " = {}\n") + " = {}\n}\n}\n"})
	tofu := func(args ...string) []byte {
		out, err := exec.CommandContext(t.Context(), "tofu", append([]string{"-chdir=" + dir}, args...)...).Output()
		if err != nil {
			t.Fatalf("tofu %s: %v", args[0], err)
		}
		return out
	}
	tofu("init")
	return tofu("providers", "schema", "-json")
}

func readSchemas(t *testing.T) schemas {
	text, _ := os.ReadFile(*savedSchemas)
	if *savedSchemas == "" {
		text = askProviders(t)
	}
	var printed tfjson.ProviderSchemas
	if err := json.Unmarshal(text, &printed); err != nil {
		t.Fatal(err)
	}
	all := schemas{}
	for _, provider := range printed.Schemas {
		for name, schema := range provider.ResourceSchemas {
			all[name] = withoutRepeats(blockFields("", schema.Block))
		}
	}
	return all
}

// withoutRepeats keeps the shallowest of the fields whose paths end alike. A web ACL nests its statements a hundred thousand times.
func withoutRepeats(fields []field) []field {
	const longestEnd = 3
	slices.SortFunc(fields, func(a, b field) int { return cmp.Or(len(a.path)-len(b.path), strings.Compare(a.path, b.path)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(fields, func(f field) bool {
		names := strings.Split(f.path, ".")
		end := strings.Join(names[max(0, len(names)-longestEnd):], ".")
		isRepeat := seen[end]
		seen[end] = true
		return isRepeat
	})
}

func blockFields(prefix string, block *tfjson.SchemaBlock) []field {
	var fields []field
	for name, attribute := range block.Attributes {
		own := field{prefix + "." + name, attribute.AttributeType, attribute.Optional || attribute.Required, attribute.Description}
		fields = append(fields, own.withParts()...)
		if attribute.AttributeNestedType != nil {
			fields = append(fields, blockFields(own.path, &tfjson.SchemaBlock{Attributes: attribute.AttributeNestedType.Attributes})...)
		}
	}
	for name, nested := range block.NestedBlocks {
		fields = append(fields, field{path: prefix + "." + name})
		fields = append(fields, blockFields(prefix+"."+name, nested.Block)...)
	}
	return fields
}

func (f field) withParts() []field {
	fields := []field{f}
	kind := f.kind
	if kind.IsCollectionType() {
		kind = kind.ElementType()
	}
	if kind.IsObjectType() {
		for name, inner := range kind.AttributeTypes() {
			fields = append(fields, field{path: f.path + "." + name, kind: inner, isSettable: f.isSettable}.withParts()...)
		}
	}
	return fields
}

func (all schemas) types(pattern string) []string {
	start, _, _ := strings.Cut(pattern, "*")
	var names []string
	for name := range all {
		if strings.HasPrefix(name, start) && glob.Match(pattern, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (all schemas) hasProviderOf(pattern string) bool {
	provider, _, _ := strings.Cut(pattern, "_")
	return !strings.Contains(provider, "*") && len(all.types(provider+"_*")) > 0
}

func (all schemas) find(types, attribute string) []field {
	attribute = strings.TrimSuffix(attribute, ".*")
	end := "." + attribute
	var found []field
	for _, name := range all.types(types) {
		for _, f := range all[name] {
			if f.path == attribute || strings.HasSuffix(f.path, end) {
				found = append(found, f)
			}
		}
	}
	return found
}

// outsideSchemas are keys of JSON documents, what older providers had, and the name under which the rules know a SecureString.
var outsideSchemas = []string{
	"schema.name", "schema.type", "schema.mode", "fields.name", "fields.type", "fields.mode", "deadLetterTargetArn", "countNumber", "readonlyRootFilesystem", "azurerm_sql_server", "azurerm_mysql_server", "azurerm_mariadb_server",
	"aws_ssm_secure_parameter",
}

func TestSchemas(t *testing.T) {
	all := readSchemas(t)
	t.Run("have what the catalog names", func(t *testing.T) { eachProvider(t, all.checkProvider) })
	t.Run("have what is attached", all.checkSlots)
	t.Run("have what is searched for", all.checkKinds)
	t.Run("are covered as the manual says", all.checkCoverage)
}

func (all schemas) checkProvider(t *testing.T, name string, provider *catalog.Provider) {
	for _, entry := range provider.Types {
		for _, pattern := range entry.Type {
			if all.hasProviderOf(pattern) && len(all.types(pattern)) == 0 && !slices.Contains(outsideSchemas, pattern) {
				t.Errorf("there is no type %s", pattern)
			}
		}
	}
	for _, entry := range provider.Logs {
		for _, attribute := range slices.Concat(entry.Name, entry.PartOf, strings.Fields(entry.With)) {
			all.checkAttribute(t, entry.Type, "."+attribute, catalog.Example{})
		}
	}
	settings := slices.Clone(provider.Settings)
	for _, start := range provider.Starts {
		settings = append(settings, catalog.Setting{Type: start.Type, Attribute: start.Attribute})
	}
	for _, setting := range settings {
		types := setting.Type
		if len(types) == 0 {
			types = catalog.List{name + "_*"}
		}
		if !all.hasProviderOf(types[0]) {
			continue
		}
		for _, pattern := range setting.Type {
			if len(all.types(pattern)) == 0 {
				t.Errorf("there is no type %s", pattern)
			}
		}
		for _, attribute := range setting.Attribute {
			all.checkAttribute(t, types, attribute, setting.Example)
		}
	}
}

// checkAttribute also wants an example with a flag to be about an attribute that is one.
func (all schemas) checkAttribute(t *testing.T, types catalog.List, attribute string, example catalog.Example) {
	var found []field
	for _, pattern := range types {
		found = append(found, all.find(pattern, attribute)...)
	}
	_, isFlag := example.From.(bool)
	takesFlag := func(f field) bool {
		return f.kind == cty.Bool || f.kind == cty.String || strings.HasSuffix(attribute, "*")
	}
	switch {
	case slices.Contains(outsideSchemas, attribute):
	case len(found) == 0:
		t.Errorf("no %v has %s", types, attribute)
	case isFlag && !slices.ContainsFunc(found, takesFlag):
		t.Errorf("%s of %v is no switch, as its example says", attribute, types)
	}
}

func (all schemas) checkKinds(t *testing.T) {
	check := func(resourceType string, paths ...string) {
		for _, path := range paths {
			attribute, _, _ := strings.Cut(path, "|")
			if len(all.find(resourceType, "."+attribute)) == 0 {
				t.Errorf("no %s has %s", resourceType, attribute)
			}
		}
	}
	placeholder := regexp.MustCompile(`\{([a-z_.|]+)\}`)
	for _, cloud := range catalog.Clouds() {
		for _, kind := range cloud.Kinds {
			check(kind.Type, slices.Concat(kind.Key, kind.Written, kind.Unjudged, strings.Fields(kind.PartOf.Attribute))...)
			for _, match := range append(slices.Clip(kind.Made), kind.When, kind.Default, kind.NeverMade, kind.Controlled) {
				check(kind.Type, slices.Collect(maps.Keys(match))...)
			}
			check(kind.Type, slices.Collect(maps.Keys(kind.Inside))...)
			for _, used := range placeholder.FindAllStringSubmatch(kind.Name+kind.Import+strings.Join(kind.Delete, ""), -1) {
				check(kind.Type, used[1])
			}
			for _, spelling := range slices.Concat(kind.Also, kind.Rules.Also) {
				check(spelling.Type, spelling.Key...)
			}
		}
	}
}

func (all schemas) checkSlots(t *testing.T) {
	check := func(types, attribute string) {
		if all.hasProviderOf(types) && len(all.find(types, "."+attribute)) == 0 {
			t.Errorf("no %s has %s", types, attribute)
		}
	}
	for _, slot := range attached.Slots {
		for _, holder := range slot.Holders {
			check(holder, slot.Attribute)
		}
		for _, declarer := range slot.By {
			for attribute := range strings.SplitSeq(declarer.Holder, "+") {
				check(declarer.Type, attribute)
			}
		}
	}
}

var (
	possibleValues = regexp.MustCompile(`Possible values: \[([^\]]+)\]`)
	quoted         = regexp.MustCompile(`"([^"]+)"`)
)

// choices lists the values of a switch, or of an enumeration whose description lists them.
func (f field) choices() []any {
	if f.kind == cty.Bool {
		return []any{true, false}
	}
	var choices []any
	for _, match := range quoted.FindAllStringSubmatch(possibleValues.FindString(f.description), -1) {
		choices = append(choices, match[1])
	}
	return choices
}

// firstReading finds a change between two of the field's values that is understood, and prefers one to the weaker side.
func firstReading(resourceType string, f field) (said string) {
	const mostTried = 8
	choices := f.choices()[:min(mostTried, len(f.choices()))]
	for _, from := range choices {
		for _, to := range choices {
			for _, reading := range (trial{resourceType: resourceType, path: f.path, from: from, to: to}).readings() {
				switch reading.Direction {
				case catalog.Weaker:
					return fmt.Sprintf("%s is weaker from %v to %v", reading.Meaning, from, to)
				case catalog.Sideways:
					said = string(reading.Meaning)
				default:
				}
			}
		}
	}
	return said
}

type share struct{ covered, all int }

func (s *share) add(isCovered bool) {
	s.all++
	if isCovered {
		s.covered++
	}
}

func (s share) String() string {
	if s.all == 0 {
		return "not marked"
	}
	return fmt.Sprintf("%d%% of %d", 100*s.covered/s.all, s.all)
}

// coverage counts a field once for each type, however often its block is nested there.
func (all schemas) coverage(provider string, list *strings.Builder) (types, switches, enumerations share) {
	for _, name := range all.types(provider + "_*") {
		known := catalog.TypeOf(name)
		types.add(known.Class != "")
		fmt.Fprintf(list, "%s\t\t%s %s\n", name, known.Class, known.Guards)
		seen := map[string]bool{}
		for _, f := range all[name] {
			names := strings.Split(f.path, ".")
			end := strings.Join(names[len(names)-2:], ".")
			if !f.isSettable || seen[end] || len(f.choices()) < 2 {
				continue
			}
			seen[end] = true
			said := firstReading(name, f)
			fmt.Fprintf(list, "%s\t%s\t%s\n", name, f.path[1:], said)
			if f.kind == cty.Bool {
				switches.add(said != "")
			} else {
				enumerations.add(said != "")
			}
		}
	}
	return types, switches, enumerations
}

func (all schemas) checkCoverage(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference/catalog.md")
	if err != nil {
		t.Fatal(err)
	}
	var list strings.Builder
	for _, provider := range catalog.Providers() {
		if !all.hasProviderOf(provider + "_") {
			continue
		}
		types, switches, enumerations := all.coverage(provider, &list)
		t.Logf("| `%s` | %s | %s | %s |", provider, types, switches, enumerations)
		// A newer provider brings types that nobody has read yet, so the figures may fall a little short.
		const slack = 3
		row := regexp.MustCompile(`\| .` + provider + `. \| (\d+)% of \d+ \| (\d+)% of`).FindSubmatch(manual)
		for i, found := range []share{types, switches} {
			var published int
			if row != nil {
				_, _ = fmt.Sscan(string(row[i+1]), &published)
			}
			if off := 100*found.covered/found.all - published; slices.Contains(clouds, provider) && (off < -slack || off > slack) {
				t.Errorf("the manual gives %d%% for %s, and it is %s", published, provider, found)
			}
		}
	}
	if *readingsFile != "" {
		if err := os.WriteFile(*readingsFile, []byte(list.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
