package yamltree_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/text/yamltree"
)

func parse(t *testing.T, text string) yamltree.Document {
	t.Helper()
	document, err := yamltree.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return document
}

func TestAliasesAndMergesAreResolved(t *testing.T) {
	for text, c := range map[string]struct {
		value   string
		literal bool
	}{
		"a: [010, 1.10, no]":                   {"map[a:[010 1.10 no]]", true},
		"[&a {b: 1}, *a]":                      {"[map[b:1] map[b:1]]", false},
		"{a: own, <<: {a: merged, b: merged}}": {"map[a:own b:merged]", false},
		"{<<: {a: merged}, a: own}":            {"map[a:own]", false},
		"<<: [{a: first}, {a: second}]":        {"map[a:first]", false},
		"{a: first, a: last}":                  {"map[a:last]", false},
		"a: !vault b":                          {"map[a:b]", false},
		"a: b\n---\n":                          {"map[a:b]", false},
	} {
		document := parse(t, text)
		value := document.Root.Value(func(n *yamltree.Node) any { return n.Text }, func(n *yamltree.Node) string { return n.Text })
		if fmt.Sprint(value) != c.value || document.Literal != c.literal {
			t.Errorf("%q: got %v, literal: %t; want %+v", text, value, document.Literal, c)
		}
	}
}

func TestAScalarKeepsHowAndWhereItWasWritten(t *testing.T) {
	var got []string
	for _, pair := range parse(t, "a: 1\n\nb: '1'\na:\n").Root.Pairs {
		got = append(got, fmt.Sprintln(pair.Key.Line, pair.Value.Tag, pair.Value.Bare, pair.Repeats))
	}
	if want := "1 !!int true false\n3 !!str false false\n4 !!null true true\n"; strings.Join(got, "") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !parse(t, "# only a comment\n").Root.IsNull() {
		t.Error("a text with no document should have a null root")
	}
}

func TestWhatCannotBeUsedIsRefused(t *testing.T) {
	millions := "- &a0 [a]\n"
	for level := range 7 {
		millions += fmt.Sprintf("- &a%d [%s]\n", level+1, strings.Repeat(fmt.Sprintf("*a%d,", level), 8))
	}
	for text, want := range map[string]string{
		"a: 1\n---\nb: 2": "line 2: a second YAML document",
		"a: 1\n<<: [b]":   "line 2: `<<` must name a mapping",
		"&a [*a]":         "nested too deeply",
		millions:          "expands too far",
	} {
		_, err := yamltree.Parse([]byte(text))
		if refusal, isOwn := errors.AsType[*yamltree.Error](err); !isOwn || !strings.Contains(refusal.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}
