package redact

import (
	"encoding/base64"
	"encoding/csv"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// This file looks through data for what is secret by its name, for every engine.

// AddData records the secrets in a JSON-shaped value, by the keys that lead to it and those in it.
// It reads {name, value} pairs, Kubernetes Secrets, and the JSON or YAML that a string holds.
func (s *Secrets) AddData(value any, keys ...string) { s.walk(value, keys, false) }

// AddInputs is AddData for what Terraform or Helm is given. There a list called "secrets" names secrets that are kept elsewhere.
func (s *Secrets) AddInputs(value any, keys ...string) { s.walk(value, keys, true) }

// nameOfSecret is how the entries of such a list are spelled.
var nameOfSecret = lazy.Match(`^([a-z]+([-_/][a-z]+)*|[A-Z]+(_[A-Z]+)*)$`)

// secretData stands for the key of a Kubernetes Secret's data. It is no plain word, because a value that repeats its key is no secret.
const secretData = "k8ssecrets"

func (s *Secrets) walk(value any, keys []string, sparesNames bool) {
	switch v := value.(type) {
	case map[string]any:
		name := diff.Text(v["name"])
		for key, child := range v {
			switch {
			case key == "value" && name != "":
				key = name
			case v["kind"] == "Secret" && (key == "data" || key == "stringData"):
				key = secretData
			}
			s.walk(child, append(slices.Clip(keys), key), sparesNames)
		}
	case []any:
		listsNames := sparesNames && len(keys) > 0 && strings.HasSuffix(strings.ToLower(keys[len(keys)-1]), "secrets")
		for _, child := range v {
			if !listsNames || !nameOfSecret(diff.Text(child)) {
				s.walk(child, keys, sparesNames)
			}
		}
	default:
		s.AddNamed(keys, diff.Text(v))
		if document, isDocument := diff.Document(diff.Text(v)); isDocument {
			s.walk(document, keys, sparesNames)
		}
	}
}

var (
	documentBreak = lazy.Regexp(`(?m)^---.*$`)
	// settingLine is one of an .env, .ini, .toml or .properties file, of a script, or of YAML that a template has broken.
	settingLine = lazy.Regexp(`(?m)^[ \t]*(?:export +|- +)?["']?([\w.-]+)["']?[ \t]*(?:=[ \t]*|:[ \t]+)` +
		`(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'$]\S*))[ \t,]*(?: #.*)?\r?$`)
)

// AddSettings is AddInputs for a text: YAML, JSON, or lines of settings.
func (s *Secrets) AddSettings(text string) {
	s.AddNamed(nil, text) // for the password of a URL
	if !strings.ContainsAny(text, ":=") || !HintsAtSecret(text) && !strings.Contains(text, "://") {
		return
	}
	for _, document := range documentBreak().Split(text, -1) {
		switch data := diff.Decode(document).(type) {
		case map[string]any, []any:
			s.AddInputs(data)
		default:
			for _, line := range settingLine().FindAllStringSubmatch(document, -1) {
				s.AddNamed([]string{line[1]}, line[2]+line[3]+line[4])
			}
		}
	}
}

// AddCSV records the cells of the columns whose headings say that they are secret.
func (s *Secrets) AddCSV(text string) {
	rows, _ := csv.NewReader(strings.NewReader(text)).ReadAll() // the tool cannot read a broken one either
	for i := 1; i < len(rows); i++ {
		for column, cell := range rows[i] {
			s.AddNamed([]string{rows[0][column]}, cell)
		}
	}
}

// AddKubernetesSecret records all the data of a Secret, whatever its names are.
func (s *Secrets) AddKubernetesSecret(object any) {
	s.AddValue(diff.Get(object, "stringData"))
	s.AddValue(diff.Get(object, "data"))
	for _, encoded := range diff.Scalars(diff.Get(object, "data")) {
		decoded, _ := base64.StdEncoding.DecodeString(encoded)
		s.Add(string(decoded))
	}
}
