package assess_test

import (
	"slices"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
)

// edit is an update from one JSON document to another.
func edit(before, after string) hazard.Subject {
	s := hazard.Subject{Item: drift.Item{Address: "thing.a", Action: drift.Update}}
	s.Before, _ = diff.Document(before)
	s.After, _ = diff.Document(after)
	s.Leaves = diff.Compare(diff.Input{Before: s.Before, After: s.After})
	return s
}

func itemOf(policy assess.Policy, s hazard.Subject) drift.Item {
	found := report(policy, func(out *assess.Builder) { out.Add(&s) })
	return slices.Concat(found.Items, found.Observed)[0]
}

func TestValuesThatShowTheSamePartAreToldApart(t *testing.T) {
	to := func(url string) drift.Item {
		return itemOf(assess.Policy{Key: "key"}, edit(`{"url": "https://old.example.com"}`, `{"url": "`+url+`"}`))
	}
	one, other := to("https://new.example.com/one"), to("https://new.example.com/other")
	if got := one.Changes[0]; got.After != "https://new.example.com/[hidden]" || !got.IsHidden() || !one.HidesValues {
		t.Errorf("got %+v", one)
	}
	if one.SameChange(other) || other.Restates(one) {
		t.Error("another path passes for the same change")
	}
}

func TestAnItemThatShowsMoreRestatesTheOldOne(t *testing.T) {
	to := func(ssl string) drift.Item {
		return itemOf(assess.Policy{Key: "key"}, edit(`{}`, `{"ssl": "`+ssl+`", "records": ["10.0.0.0/8", "v=spf1 ip4:192.0.2.0/24 x"]}`))
	}
	old := to("flexible")
	old.Keyed = "752dd3:1b5dd50b57dd" // as a driftbot that showed neither value signed it
	for _, at := range []int{1, 2} {
		old.Changes[at] = drift.Change{Path: old.Changes[at].Path, Kind: drift.Added}
	}
	if now := to("flexible"); now.Keyed != old.Keyed || !now.Restates(old) {
		t.Errorf("%+v does not restate %+v", now, old)
	}
	if to("full").Restates(old) {
		t.Error("another value restates the one that was hidden")
	}
}

func TestAChangeNamesTheEntryThatItLiesIn(t *testing.T) {
	for list, want := range map[string]string{"rule": "in `sqli`", "set": "in `sqli`", "env": "", "secrets": "", "headers": ""} {
		entry := func(value string) string { return `{"` + list + `": [{"name": "sqli", "value": "` + value + `"}]}` }
		if got := itemOf(assess.Policy{}, edit(entry("a"), entry("b"))).Detail; string(got) != want {
			t.Errorf("%s: got %q, want %q", list, got, want)
		}
	}
}

func TestARuleWithValuesIsJudgedBothWays(t *testing.T) {
	observed := func(s *hazard.Subject) { s.Observed = true }
	created := func(s *hazard.Subject) { s.Item.Action = drift.Create }
	marked := func(s *hazard.Subject) { s.Leaves[0].Sensitive = true }
	unknown := func(s *hazard.Subject) { s.Leaves[0].Kind = drift.Computed }
	for _, c := range []struct {
		rule, name, before, after string
		with                      func(*hazard.Subject)
		want                      drift.When
	}{
		{"from: true, to: false", "a", `true`, `false`, nil, drift.OnApply},
		{"from: true, to: false", "a", `false`, `true`, nil, drift.Now},
		{"from: true, to: false", "a", `true`, `false`, observed, drift.Now},
		{"from: true, to: false", "a", `false`, `true`, observed, ""},
		{"from: true, to: false, attributes: b", "a", `true`, `false`, nil, ""},
		{`from: "true", to: false, attributes: a`, "a", `true`, `"False"`, nil, drift.OnApply},
		{"to: 1.0", "a", `2`, `1`, nil, drift.OnApply},
		{"to: 1.10", "a", `"1.9"`, `"1.1"`, nil, ""},
		{"to: null", "a", `"x"`, `null`, nil, drift.OnApply},
		{"to: absent", "a", `null`, `"x"`, nil, drift.Now},
		{"to: null", "a", `null`, `"x"`, created, ""},
		{"to: null", "a", `"x"`, `null`, unknown, ""},
		{"from: db.r*", "a", `"db.r6g"`, `"db.t3"`, nil, drift.OnApply},
		{"from: db.r*", "a", `"db.r6g"`, `"db.r7g"`, nil, ""},
		{`to: '\*'`, "a", `["x"]`, `["x", "*"]`, nil, drift.OnApply},
		{`to: '\*'`, "a", `["x"]`, `["x", "y"]`, nil, ""},
		{"to: h*", "a", `"x"`, `"heron"`, marked, ""},
		{"to: h*", "password", `"x"`, `"heron"`, nil, ""},
		{"to: h*", "password", `"heron"`, `null`, unknown, ""},
		{"to: C*", "a", `"x"`, `"` + secret + `"`, nil, ""},
	} {
		s := edit(`{"`+c.name+`": `+c.before+`}`, `{"`+c.name+`": `+c.after+`}`)
		if c.with != nil {
			c.with(&s)
		}
		item := itemOf(policyOf(t, "rules: [{name: own, "+c.rule+"}]"), s)
		var got drift.When
		for _, note := range item.Notes {
			got += note.When
		}
		if got != c.want || item.OpensIssue != (s.Observed && c.want != "") {
			t.Errorf("%s, as %s goes from %s to %s: got %q, want %q", c.rule, c.name, c.before, c.after, got, c.want)
		}
	}
}
