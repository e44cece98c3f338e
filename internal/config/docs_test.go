package config_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "driftbot/internal/config"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func generated(t *testing.T, path string, want []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != string(want) {
		t.Errorf("%s is stale; run `make generate`", path)
	}
}

func schemas(t *testing.T) map[string][]byte {
	t.Helper()
	repository, err := RepositorySchema(engines)
	if err != nil {
		t.Fatal(err)
	}
	operator, err := OperatorSchema()
	if err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{"repository": repository, "operator": operator}
}

func TestTheSchemasAreCurrent(t *testing.T) {
	for name, schema := range schemas(t) {
		generated(t, "../../schema/"+name+".json", schema)
	}
}

// keyRows lists the keys of a struct and of those in it. listed holds the key under which each struct first stood.
func keyRows(t reflect.Type, prefix string, listed map[reflect.Type]string) string {
	var rows strings.Builder
	for _, field := range reflect.VisibleFields(t) {
		if KeyOf(field) == "" {
			continue
		}
		key := prefix + KeyOf(field)
		inner := field.Type
		for ; inner.Kind() == reflect.Slice || inner.Kind() == reflect.Pointer; inner = inner.Elem() {
			if inner.Kind() == reflect.Slice {
				key += "[]"
			}
		}
		meaning := strings.NewReplacer("*", `\*`, "|", `\|`, "$", `\$`, "<", `\<`).Replace(field.Tag.Get("jsonschema"))
		if words := Choices(engines)[inner]; words != nil {
			meaning += " One of `" + strings.Join(words, "`, `") + "`."
		}
		if listed[inner] != "" {
			fmt.Fprintf(&rows, "| `%s` | %s It takes the keys of `%s`. |\n", key, meaning, listed[inner])
			continue
		}
		fmt.Fprintf(&rows, "| `%s` | %s |\n", key, meaning)
		if inner.Kind() == reflect.Struct && inner != reflect.TypeFor[Date]() && inner != reflect.TypeFor[TargetDefaults]() {
			listed[inner] = key
			rows.WriteString(keyRows(inner, key+".", listed))
		}
	}
	return rows.String()
}

func keyTable[File any](title string) string {
	return "\n## " + title + "\n\n| Key | Meaning |\n|---|---|\n" + keyRows(reflect.TypeFor[File](), "", map[reflect.Type]string{})
}

func TestTheKeyReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/reference/configuration.md"
	const from = "<!-- Made by `make generate` from here on. -->\n"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, _, _ := strings.Cut(string(text), from)
	generated(t, path, []byte(head+from+keyTable[Repository]("Keys of .driftbot.yaml")+keyTable[Operator]("Keys of the operator's file")))
}

var example = regexp.MustCompile("(?ms)^```yaml ?(\\w*)\n(.*?)^```")

// A block marked `yaml repository` or `yaml operator` is that file. So is an unmarked one with a key that only .driftbot.yaml has.
func TestEveryExampleIsValidAndFitsTheSchema(t *testing.T) {
	examples := map[string][2]string{}
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && slices.Contains([]string{".git", ".tools", "internal", "cmd", "dist"}, entry.Name()) {
			return cmp.Or(err, fs.SkipDir)
		}
		text, _ := os.ReadFile(path)
		if entry.Name() == FileNames[0] {
			examples[path] = [2]string{"repository", string(text)}
		} else if filepath.Ext(path) == ".md" {
			for i, match := range example.FindAllStringSubmatch(string(text), -1) {
				if match[1] != "" || regexp.MustCompile(`(?m)^(targets|ignore|rules|safe_attributes|chatops|issues|discover):`).MatchString(match[2]) {
					examples[fmt.Sprint(path, " #", i+1)] = [2]string{cmp.Or(match[1], "repository"), match[2]}
				}
			}
		}
		return nil
	})
	if err != nil || len(examples) < 10 {
		t.Fatalf("found %d examples: %v", len(examples), err)
	}
	all := schemas(t)
	for where, e := range examples {
		_, err := ParseRepository(where, []byte(e[1]), engines)
		if e[0] == "operator" {
			_, err = ParseOperator(where, []byte(e[1]))
		}
		if err = errors.Join(err, fitsSchema(all[e[0]], e[1])); err != nil {
			t.Errorf("%s: %v", where, err)
		}
	}
	if fitsSchema(all["repository"], "targets: [{engine: pulumi}]") == nil || fitsSchema(all["operator"], "forge: {}") == nil {
		t.Error("a schema accepted a mistake")
	}
}

func fitsSchema(schemaText []byte, text string) error {
	var schema jsonschema.Schema
	var value any
	if err := errors.Join(json.Unmarshal(schemaText, &schema), yaml.Unmarshal([]byte(text), &value)); err != nil {
		return err
	}
	asJSON, err := json.Marshal(value) // turns dates into text, as an editor sees them
	if err = errors.Join(err, json.Unmarshal(asJSON, &value)); err != nil {
		return err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}
