package code

import (
	"encoding/csv"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/yamltree"
)

// This file finds the data files that code reads, and the secrets in them.

var (
	dataFile = regexp.MustCompile(`\.(ya?ml|json|hcl|tfvars|csv|env|ini|toml|properties|conf|cfg|txt|sh|tpl|tmpl|tftpl)$`)
	// programFile has lines such as "token = request", which are no settings.
	programFile = regexp.MustCompile(`\.(py|[cm]?js|ts|go|rb|java|cs|php|lua|html|md)$`)
	globEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
)

func escapeGlob(path string) string { return globEscapes.Replace(path) }

// mostFiles bounds those that one path with unknown parts stands for.
const mostFiles = 500

// filesNamed lists the files that a path may mean. Each unknown part may be any name, and a leading one any folder on the way up.
func (s *scope) filesNamed(path string) []string {
	if !strings.Contains(path, gap) {
		return []string{s.locate(path)}
	}
	bases := s.bases()
	if rest, leads := strings.CutPrefix(path, gap+"/"); leads {
		path = rest
		for dir := s.given.Dir; dir != s.given.Root && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			bases = append(bases, filepath.Dir(dir))
		}
		bases = append(bases, filepath.Join(s.given.Dir, gap))
	} else if filepath.IsAbs(path) {
		bases = []string{""}
	}
	var files []string
	for _, base := range bases {
		matches, _ := filepath.Glob(strings.ReplaceAll(escapeGlob(filepath.Join(base, path)), gap, "*")) // the pattern is sound
		files = append(files, slices.DeleteFunc(matches, func(file string) bool { return !dataFile.MatchString(file) })...)
	}
	return files[:min(len(files), mostFiles)]
}

var (
	documentBreak = regexp.MustCompile(`(?m)^---.*$`)
	// settingLine is one of an .env, .ini, .toml or .properties file, of a script, or of YAML that a template has broken.
	settingLine = regexp.MustCompile(`(?m)^[ \t]*(?:export +|- +)?["']?([\w.-]+)["']?[ \t]*(?:=[ \t]*|:[ \t]+)(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'$]\S*))[ \t,]*(?: #.*)?\r?$`)
)

// LearnText records the secrets in a text that holds settings, by their names there.
func LearnText(secrets *redact.Secrets, text string) {
	if strings.Contains(text, "://") { // the password of a URL
		secrets.AddNamed(nil, strings.ReplaceAll(text, gap, ""))
	}
	if !strings.ContainsAny(text, ":=") || !hintsAtSecret(text) && !strings.Contains(text, "://") {
		return
	}
	for _, document := range documentBreak.Split(text, -1) {
		switch data := decodeYAML(document).(type) {
		case map[string]any, []any:
			LearnData(secrets, data)
		default:
			for _, line := range settingLine.FindAllStringSubmatch(document, -1) {
				secrets.AddNamed([]string{line[1]}, line[2]+line[3]+line[4])
			}
		}
	}
}

var secretHints = strings.Split(redact.NameHints, "|")

// hintsAtSecret is a quick test that every secret's name passes.
func hintsAtSecret(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(secretHints, func(hint string) bool { return strings.Contains(text, hint) })
}

// secretsName is what a list called "secrets" usually holds: the names of secrets that are kept elsewhere.
var secretsName = regexp.MustCompile(`^([a-z]+([-_/][a-z]+)*|[A-Z]+(_[A-Z]+)*)$`)

// LearnData records the secrets in a JSON-shaped value, by the keys that lead to it and those in it.
func LearnData(secrets *redact.Secrets, value any, keys ...string) {
	switch v := value.(type) {
	case map[string]any:
		for key, child := range v {
			switch name := diff.Text(v["name"]); {
			case key == "value" && name != "":
				key = name
			case v["kind"] == "Secret" && (key == "data" || key == "stringData"):
				key = "secrets"
			}
			LearnData(secrets, child, append(slices.Clip(keys), key)...)
		}
	case []any:
		listsNames := len(keys) > 0 && strings.HasSuffix(strings.ToLower(keys[len(keys)-1]), "secrets")
		for _, child := range v {
			if !listsNames || !secretsName.MatchString(diff.Text(child)) {
				LearnData(secrets, child, keys...)
			}
		}
	default:
		secrets.AddNamed(keys, diff.Text(v))
		if document, isDocument := diff.Document(diff.Text(v)); isDocument {
			LearnData(secrets, document, keys...)
		}
	}
}

// decodeYAML reads YAML or JSON, with each scalar as it was written. It returns nil for anything else.
func decodeYAML(text string) any {
	if data := []byte(text); json.Valid(data) && !diff.TooDeep(data) {
		var value any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&value) // it is valid
		return value
	}
	document, err := yamltree.Parse([]byte(text))
	if err != nil {
		return nil
	}
	scalar := func(node *yamltree.Node) any {
		if node.IsNull() {
			return nil
		}
		return node.Text
	}
	return document.Root.Value(scalar, func(node *yamltree.Node) string { return node.Text })
}

func learnCSV(secrets *redact.Secrets, text string) {
	rows, _ := csv.NewReader(strings.NewReader(text)).ReadAll() // the tool cannot read a broken one either
	for i := 1; i < len(rows); i++ {
		for column, cell := range rows[i] {
			secrets.AddNamed([]string{rows[0][column]}, cell)
		}
	}
}

func fromData(value any) cty.Value {
	switch v := value.(type) {
	case nil:
		return cty.DynamicVal
	case map[string]any:
		members := map[string]cty.Value{}
		for key, child := range v {
			members[key] = fromData(child)
		}
		return cty.ObjectVal(members)
	case []any:
		var elements []cty.Value
		for _, child := range v {
			elements = append(elements, fromData(child))
		}
		return cty.TupleVal(elements)
	}
	return cty.StringVal(diff.Text(value))
}

// toData leaves out what is unknown.
func toData(value cty.Value) any {
	if text, known := asText(value); known {
		return text
	}
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return nil
	}
	members, elements := map[string]any{}, []any{}
	for key, child := range value.Elements() {
		if value.Type().IsObjectType() || value.Type().IsMapType() {
			members[key.AsString()] = toData(child)
		} else {
			elements = append(elements, toData(child))
		}
	}
	if len(members) > 0 {
		return members
	}
	return elements
}
