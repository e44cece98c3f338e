package catalog_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/scan/puppet/catalog"
)

func TestCatalogsInEveryShapeReadTheSame(t *testing.T) {
	before := parse(t, testdata(t, "refresh.before.json"))
	compared := func(after string) string {
		text, err := json.MarshalIndent(catalog.Compare(before, parse(t, after)), "", " ")
		must(t, err)
		return string(text)
	}
	after := testdata(t, "refresh.after.json")
	want := compared(after)
	var whole map[string]any
	must(t, json.Unmarshal([]byte(after), &whole))
	var edges []any
	for _, edge := range whole["edges"].([]any) {
		row := map[string]any{"relationship": "contains"}
		for end, ref := range edge.(map[string]any) {
			row[end+"_type"], row[end+"_title"], _ = strings.Cut(strings.TrimSuffix(ref.(string), "]"), "[")
		}
		edges = append(edges, row)
	}
	stored, err := json.Marshal(map[string]any{
		"certname": whole["name"], "resources": map[string]any{"href": "/", "data": whole["resources"]},
		"edges": map[string]any{"data": edges},
	})
	must(t, err)
	for shape, text := range map[string]string{
		"logs around":     "Notice: Scope(Class[main]): {a => 1}\n{not json\n" + after + "\nNotice: Compiled catalog",
		"Puppet 3":        `{"document_type": "Catalog", "data": ` + after + `, "metadata": {"api_version": 1}}`,
		"the v4 API":      `{"catalog": ` + after + `, "logs": []}`,
		"YAML":            "--- !ruby/object:Puppet::Resource::Catalog\n" + after,
		"PuppetDB":        string(stored),
		"PuppetDB's list": "[" + string(stored) + "]",
	} {
		equal(t, shape, compared(text), want)
	}
}

func TestWhatIsNotACatalogSaysWhy(t *testing.T) {
	good := testdata(t, "noise.before.json")
	for text, want := range map[string]string{
		"":                               "it is empty",
		"Evaluation failed":              "neither JSON nor YAML",
		`{"resources": []}`:              "not a Puppet catalog",
		`{"resources": [{"type": "x"}]}`: "not a Puppet catalog",
		good[:len(good)/2]:               "cut short",
		good + good:                      "several documents",
		`[{"data": {"data": [1]}}]`:      "not a Puppet catalog",
	} {
		if _, err := catalog.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestTheSecretsOfACatalog(t *testing.T) {
	for resources, want := range map[string][]any{
		`File[/a] "content": "marked", "mode": "0600"}, "sensitive_parameters": ["content"], "unused": {`: {"marked"},
		`Class[App] "db": {"user": "a", "login": {"__ptype": "Sensitive", "__pvalue": "nested"}}`:         {"nested"},
		`Concat_file[/a] "show_diff": false | Concat_fragment[f] "target": "/a", "content": "fragment"`:   {"fragment"},
		`User[a] "password": "long enough", "shell": "long enough too"`:                                   {"long enough"},
		`Class[App] "private_key": "/etc/app/a.key", "token": "none"`:                                     nil,
	} {
		got := slices.DeleteFunc(catalogOf(t, resources).Secrets(), func(secret any) bool { return secret == nil })
		equal(t, resources, got, want)
	}
}
