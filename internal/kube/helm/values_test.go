package helm_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/kube"
	"driftbot/internal/kube/helm"
	. "driftbot/internal/lab/forgelab"
)

func TestDifferences(t *testing.T) {
	secret := helm.Setting{Name: "a.b", Value: "c", IsSecret: true}
	for name, c := range map[string]struct {
		files         []string
		set           helm.Setting
		running, want string
		isIncomplete  bool
	}{
		"files merge by key":       {files: []string{"a: {b: 1, c: 2}", "a: {b: 3}"}, running: "a: {b: 3, c: 4}", want: "values.a.c"},
		"a setting wins":           {files: []string{"a: [x, z]"}, set: helm.Setting{Name: "a[1]", Value: "w"}, running: "a: [x, w]"},
		"an escaped dot":           {set: helm.Setting{Name: `a\.b`, Value: "{c,d}"}, running: "a.b: [c, d]"},
		"a flag given as text":     {set: helm.Setting{Name: "a", Value: "TRUE", Type: "string"}, running: "a: true"},
		"a value added by hand":    {running: "a: 1", want: "values.a"},
		"a secret beside a value":  {set: secret, running: "a: {b: d, e: f}", want: "values.a.b(secret) values.a.e"},
		"a secret inside a change": {set: secret, running: "a: d", want: "values.a(secret)"},
		"a comma sets more":        {set: helm.Setting{Name: "a", Value: "1,b=2"}, running: "{a: 1, b: 2}", isIncomplete: true},
		"a broken file":            {files: []string{"a: ["}, running: "a: 1", isIncomplete: true},
	} {
		var values helm.Values
		for _, text := range c.files {
			values.AddFile(text)
		}
		values.Set(c.set)
		var got []string
		for _, leaf := range values.Differences(Try(kube.ParseYAML([]byte(c.running))).Must(t)) {
			got = append(got, fmt.Sprint(leaf.Path)+map[bool]string{true: "(secret)"}[leaf.Sensitive])
		}
		Equal(t, name, strings.Join(got, " "), c.want)
		Equal(t, name+": incomplete", values.IsIncomplete(), c.isIncomplete)
	}
}
