package provider

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The calls themselves go to the real provider, in cmd/driftbot/inventory_test.go.

func TestArgumentsAreSentWithEveryNameOfTheirBlockAndNoOther(t *testing.T) {
	block := Block{Attributes: []Attribute{{Name: "size"}, {Name: "region"}}, Blocks: map[string]Block{"filter": {}}}
	sent, err := encode(block, Values{"size": 9007199254740993, "filter": []Values{{"name": "a"}}, "unknown": true})
	if err != nil {
		t.Fatal(err)
	}
	got, err := decode(sent)
	want := Values{"size": json.Number("9007199254740993"), "region": nil, "filter": []any{Values{"name": "a"}}}
	if difference := cmp.Diff(want, got); err != nil || difference != "" {
		t.Errorf("%v (-want +got):\n%s", err, difference)
	}
}

func TestSensitiveAttributesAreMarkedInNestedBlocks(t *testing.T) {
	login := Block{Attributes: []Attribute{{Name: "password", IsSensitive: true}, {Name: "user"}}}
	got := Block{Blocks: map[string]Block{"login": login}}.Marks(Values{"login": []any{Values{"password": "p", "user": "u"}}})
	if difference := cmp.Diff(Values{"login": []any{Values{"password": true}}}, got); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}
