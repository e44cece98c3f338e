package assess_test

import (
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
)

// motds has what one file holds on each host.
type motds map[string]string

func (motds) Secrets(*redact.Secrets) {}

func (m motds) Describe(out *assess.Builder) error {
	for host, text := range m {
		if host == "unseen" || host == "wanted" { // one is in no leaf, and the other is the code's
			continue
		}
		out.Add(&hazard.Subject{
			Unseen: strings.Fields(m["unseen"]),
			Item:   drift.Item{Address: "motd", Action: drift.Update, Hosts: []string{host}},
			Leaves: diff.Compare(diff.Input{Before: map[string]any{"content": text}, After: map[string]any{"content": "wanted" + m["wanted"]}}),
		})
	}
	return nil
}

func TestHiddenValuesAreToldApartOnlyWithAKey(t *testing.T) {
	scan := func(key string, mode redact.Mode, found motds) drift.Item {
		return assess.Report(assess.Heading{Target: "hosts"}, assess.Policy{Key: key, Values: mode}, found).Items[0]
	}
	long := func(middle string) string { return strings.Repeat("so ", 200) + middle + strings.Repeat(" so", 200) }
	for name, c := range map[string]struct {
		before, after motds
		laterKey      string
		mode          redact.Mode
		same          bool
	}{
		"another value":             {motds{"a": "x"}, motds{"a": "y"}, "key", redact.Safe, false},
		"another value is wanted":   {motds{"a": "x"}, motds{"a": "x", "wanted": "y"}, "key", redact.Safe, false},
		"on one of two hosts":       {motds{"a": "x", "b": "x"}, motds{"a": "x", "b": "y"}, "key", redact.Safe, false},
		"where a long value is cut": {motds{"a": long("x")}, motds{"a": long("y")}, "key", redact.All, false},
		"where none was hidden":     {motds{"a": "shown"}, motds{"a": "shown", "unseen": "x"}, "key", redact.All, false},
		"a host is put right":       {motds{"a": "x", "b": "y"}, motds{"b": "y"}, "key", redact.Safe, true},
		"a new key":                 {motds{"a": "x"}, motds{"a": "x"}, "other", redact.Safe, true},
	} {
		if got := scan("key", c.mode, c.before).SameChange(scan(c.laterKey, c.mode, c.after)); got != c.same {
			t.Errorf("%s: the same change is %v, want %v", name, got, c.same)
		}
	}
	hashes := func(key string) []string { return scan(key, redact.Safe, motds{"a": "x"}).Keyed.Hashes() }
	if got := hashes("key"); slices.Equal(got, hashes("other")) {
		t.Errorf("two keys give %q, so a guess at the value can be tried with no key", got)
	}
	if item := scan("", redact.Safe, motds{"a": "x"}); item.Keyed+item.Changes[0].Keyed != "" || !item.HidesValues {
		t.Errorf("with no key, got %+v, want no hash of a hidden value", item)
	}
}
