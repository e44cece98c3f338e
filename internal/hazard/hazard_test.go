package hazard_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

type (
	subject = hazard.Subject
	rules   = hazard.Rules[*subject]
)

func always(*subject) bool { return true }

func never(*subject) bool { return false }

func TestWhichRulesGiveANote(t *testing.T) {
	for name, c := range map[string]struct {
		rules    rules
		observed bool
		want     []drift.Note
	}{
		"none applies": {rules: rules{{Name: "a", Applies: never}}},
		"the first variant that applies wins": {
			rules: rules{
				{Name: "a", Risk: drift.Critical, Applies: never},
				{Name: "a", Risk: drift.High, Applies: always},
				{Name: "a", Risk: drift.Low, Applies: always},
			},
			want: []drift.Note{{Rule: "a", Risk: drift.High, When: drift.OnApply}},
		},
		"a later rule implies an earlier one": {
			rules: rules{{Name: "a", Applies: always}, {Name: "b", Implies: []string{"a"}, Applies: always}},
			want:  []drift.Note{{Rule: "a", When: drift.OnApply, Implied: true}, {Rule: "b", When: drift.OnApply}},
		},
		"a rule that does not apply implies nothing": {
			rules: rules{{Name: "a", Applies: always}, {Name: "b", Implies: []string{"a"}, Applies: never}},
			want:  []drift.Note{{Rule: "a", When: drift.OnApply}},
		},
		"a planned change meets no observed rule": {
			rules: rules{{Name: "a", Observed: true, Applies: always}, {Name: "b", Now: true, Applies: always}},
			want:  []drift.Note{{Rule: "b", When: drift.Now}},
		},
		"an observed change meets only those": {
			rules:    rules{{Name: "a", Observed: true, Applies: always}, {Name: "b", Applies: always}},
			observed: true,
			want:     []drift.Note{{Rule: "a", When: drift.Now}},
		},
	} {
		if difference := cmp.Diff(c.want, c.rules.Notes(&subject{Observed: c.observed}, "Tool")); difference != "" {
			t.Errorf("%s (-want +got):\n%s", name, difference)
		}
	}
}

func TestANoteIsWordedByItsRow(t *testing.T) {
	table := rules{{
		Name: "a", Label: "opens", Text: "{tool} opens {detail}.", Checklist: "{address} may open {detail}", Applies: always,
		Detail:  func(*subject) prose.Text { return "`{tool}`" },
		Snippet: func(*subject) string { return "moved {}" },
	}}
	// A value is never taken for a placeholder, and {address} is left for the issue to fill.
	want := []drift.Note{{
		Rule: "a", When: drift.OnApply, Label: "opens", Text: "Tool opens `{tool}`.",
		Checklist: "{address} may open `{tool}`", Snippet: "moved {}",
	}}
	if difference := cmp.Diff(want, table.Notes(&subject{}, "Tool")); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestQuoteNamesOnlyWhatMayBeShown(t *testing.T) {
	s := subject{MayShow: func(value string) bool { return value != "secret" }}
	for values, want := range map[string]prose.Text{
		"":          "",
		"secret":    "",
		"a b":       "`a` and `b`",
		"secret a":  "`a` and 1 more",
		"a b c d e": "`a`, `b`, `c` and 2 more",
	} {
		if got := s.Quote(strings.Fields(values)...); got != want {
			t.Errorf("%q: got %q, want %q", values, got, want)
		}
	}
}

func TestPathsComeFromWhatMayBeShown(t *testing.T) {
	s := subject{
		Leaves: []diff.Leaf{{Path: diff.Path{diff.Key("size")}}, {Path: diff.Path{diff.Key("raw")}, Cause: drift.Outside}},
		Item:   drift.Item{Changes: []drift.Change{{Path: "size"}, {Path: "masked"}}},
	}
	if got := s.Paths(diff.FromOutside); got != "`masked`" {
		t.Errorf("got %q, want the shown path of the one outside change", got)
	}
}
