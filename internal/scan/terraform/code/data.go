package code

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
)

// This file finds the data files that code reads, and turns data into values and back.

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
func (s *Scope) filesNamed(path string) []string {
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
		files = append(files, pie.Filter(matches, dataFile.MatchString)...)
	}
	return files[:min(len(files), mostFiles)]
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
		return cty.TupleVal(pie.Map(v, fromData))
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
