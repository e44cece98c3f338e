package diff_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/drift/diff"
)

func parse(t *testing.T, text string) (value any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil && text != "" {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func TestCompare(t *testing.T) {
	q := strconv.Quote
	for name, tc := range map[string]struct {
		before, after, sensitive, unknown string
		blocks, exactText                 bool
		want                              string
	}{
		"null and empty":       {before: `{"a": null, "b": [], "c": ""}`, after: `{"a": {}, "b": [{"x": null}]}`},
		"false is not empty":   {before: `{"a": null}`, after: `{"a": false}`, want: "a added >false"},
		"large numbers":        {before: `[9007199254740992]`, after: `[9007199254740993]`, want: "0 modified 9007199254740992>9007199254740993"},
		"a number and a text":  {before: `[1, 2]`, after: `["1", 2]`, want: "0 modified 1>1"},
		"odd keys":             {before: `{"a": {"b.c": 1}}`, after: `{"a": {"日": 1}}`, want: `a["b.c"] removed 1>; a["日"] added >1`},
		"unknown":              {before: `{"a": 1, "b": [1]}`, after: `{"b": [1, null]}`, unknown: `{"a": true, "b": [false, true]}`, want: "a unknown 1>; b.1 unknown >"},
		"inside a marked map":  {before: `{"a": {"k": 1}}`, after: `{"a": {"k": 2}}`, sensitive: `{"a": true}`, want: "a modified > sensitive"},
		"a marked document":    {before: q(`{"k": 1}`), after: q(`{"k": 2}`), sensitive: `true`, want: ` modified {"k": 1}>{"k": 2} sensitive`},
		"one insertion":        {before: `["a", "b"]`, after: `["x", "a", "b"]`, want: "0 added >x"},
		"another order":        {before: `["a", "b"]`, after: `["b", "a"]`, want: " reordered >"},
		"named elements":       {before: `[{"name": "a"}, {"name": "b", "v": 1}]`, after: `[{"name": "b", "v": 2}, {"name": "c"}]`, want: "0.v modified 1>2; 1.name added >c; 0.name removed a>"},
		"the likeliest pair":   {before: `[{"p": 1}, {"p": 2, "d": "x"}]`, after: `[{"p": 2, "d": "y"}]`, want: "0.d modified x>y; 0.p removed 1>"},
		"empty blocks":         {before: `[{"allow": [{}]}, {"n": 1}]`, after: `[{"block": [{}]}, {"n": 1}]`, blocks: true, want: "0.allow.0 removed >; 0.block.0 added >"},
		"JSON in a string":     {before: q(`{"a": [1]}`), after: q(`{"a": [2]}`), want: "a.0 modified 1>2"},
		"JSON laid out anew":   {before: q(`{"a": 1}`), after: q(`{"a":1}`), want: ` reformatted {"a": 1}>{"a":1}`},
		"JSON as exact text":   {before: q(`{"a": 1}`), after: q(`{"a":1}`), exactText: true, want: ` modified {"a": 1}>{"a":1}`},
		"an empty JSON value":  {before: q(`{"a":{}}`), after: q(`{}`), want: ` modified {"a":{}}>{}`},
		"a policy's one value": {before: q(`{"Statement": {"Action": "a"}}`), after: q(`{"Statement": [{"Action": ["a", "b"]}]}`), want: "Statement.0.Action.1 added >b"},
		"YAML in a string":     {before: q("# c\na:\n  v: 1.10\n"), after: q("a: {v: 1.1}\n"), want: "a.v modified 1.10>1.1"},
		"YAML with an alias":   {before: q("a: &x 1\nb: *x\n"), after: q("a: 2\n"), want: " modified a: &x 1\nb: *x\n>a: 2\n"},
		"two YAML documents":   {before: q("a: 1\n---\nb: 1\n"), after: q("a: 1\n"), want: " modified a: 1\n---\nb: 1\n>a: 1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, leaf := range diff.Compare(diff.Input{
				Before: parse(t, tc.before), After: parse(t, tc.after), Sensitive: parse(t, tc.sensitive), Unknown: parse(t, tc.unknown), Blocks: tc.blocks, ExactText: tc.exactText,
			}) {
				line := fmt.Sprintf("%s %s %s>%s", leaf.Path, leaf.Kind, diff.Text(leaf.Before), diff.Text(leaf.After))
				if leaf.Sensitive {
					line += " sensitive"
				}
				got = append(got, line)
			}
			if strings.Join(got, "; ") != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestAMarkFollowsItsElementWhenAListShifts(t *testing.T) {
	leaves := diff.Compare(diff.Input{Before: parse(t, `["a", "old"]`), After: parse(t, `["new", "a"]`), Sensitive: parse(t, `[false, true]`)})
	if len(leaves) != 1 || !leaves[0].Sensitive {
		t.Errorf("got %+v, want one sensitive leaf", leaves)
	}
}

func TestALongListOfNamedElementsIsPairedByName(t *testing.T) {
	var before, after []any
	for i := range 500 {
		before = append(before, map[string]any{"name": strconv.Itoa(i), "v": "old"})
		after = append(after, map[string]any{"name": strconv.Itoa(499 - i), "v": "new"})
	}
	leaves := diff.Compare(diff.Input{Before: before, After: after})
	if len(leaves) != 500 || slices.ContainsFunc(leaves, func(leaf diff.Leaf) bool { return leaf.Path.Name() != "v" }) {
		t.Errorf("got %d leaves, want one for each v", len(leaves))
	}
}

func TestCoveredBy(t *testing.T) {
	path := diff.Path{diff.Key("spec"), diff.Index(0), diff.Key("data"), diff.Key("nginx.conf")}
	for pattern, want := range map[string]bool{
		"spec": true, "spec.*.data": true, "spec.data": true, `spec.0.data["nginx.conf"]`: true, "spec.data.nginx.conf": true, "spe": false, "data": false, "spec.1": false,
	} {
		if path.CoveredBy(pattern) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}
