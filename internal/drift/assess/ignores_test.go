package assess_test

import (
	"strings"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
)

func TestWhichChangesByAndMatchesDrop(t *testing.T) {
	const stamp = `{matches: "^(# Generated|generated:) "}`
	for name, c := range map[string]struct {
		ignore        string
		before, after any
		by            []string
		action        drift.Action
		dropped       bool
	}{
		"a time stamp":              {ignore: stamp, before: "# Generated 1\na\n", after: "# Generated 2\na\n", dropped: true},
		"with Windows line endings": {ignore: `{matches: '^# Generated \d$'}`, before: "# Generated 1\r\na\r\n", after: "# Generated 2\r\na\r\n", dropped: true},
		"another line too":          {ignore: stamp, before: "# Generated 1\na\n", after: "# Generated 2\nb\n"},
		"lines that change places":  {ignore: stamp, before: "# Generated 1\nallow\ndeny\n", after: "# Generated 2\ndeny\nallow\n"},
		"a line that it replaces":   {ignore: stamp, before: "deny\n", after: "# Generated 2\n"},
		"a comment in a document":   {ignore: stamp, before: "# Generated 1\na: 1\n", after: "# Generated 2\na: 1\n", dropped: true},
		"a key of a document":       {ignore: stamp, before: "generated: 1\na: 1\n", after: "generated: 2\na: 1\n", dropped: true},
		"another key too":           {ignore: stamp, before: "generated: 1\na: 1\n", after: "generated: 2\na: 2\n"},
		"a replacement":             {ignore: stamp, before: "# Generated 1", after: "# Generated 2", action: drift.Replace},
		"a list in place of a text": {ignore: stamp, before: "# Generated 1", after: []any{"a"}},
		"the client":                {ignore: `{by: "Pod_*"}`, after: "a", by: []string{"pod_nanny"}, dropped: true},
		"another client too":        {ignore: `{by: pod_nanny}`, after: "a", by: []string{"pod_nanny", "kubectl"}},
		"nobody known":              {ignore: `{by: "*"}`, after: "a"},
		"another attribute":         {ignore: `{by: pod_nanny, attributes: size}`, after: "a", by: []string{"pod_nanny"}},
	} {
		s := &hazard.Subject{Item: drift.Item{Address: "a", Action: drift.Update}}
		if c.action != "" {
			s.Item.Action = c.action
		}
		s.Leaves = diff.Compare(diff.Input{Before: map[string]any{"content": c.before}, After: map[string]any{"content": c.after}})
		s.Leaves[0].By = c.by
		got := report(policyOf(t, "ignore: ["+c.ignore+"]"), func(out *assess.Builder) { out.Add(s) })
		if (len(got.Items) == 0) != c.dropped {
			t.Errorf("%s: got %+v", name, got.Items)
		}
	}
}

func TestAConditionThatSaysNothingIsRefused(t *testing.T) {
	for condition, want := range map[string]string{
		"matches: # Generated": ":3: `matches` is empty",
		`matches: ""`:          ":3: `matches` is empty",
		"by: []":               ":3: `by` is empty",
		`matches: "*.tmp"`:     ":2: `matches` is not a regular expression: missing argument",
		"matches: [a-z]":       ":3: matches must be a single value; quote it",
	} {
		_, err := config.ParseRepository(".driftbot.yaml", []byte("ignore:\n- address: a\n  "+condition), builtin.Engines().Choices())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", condition, err)
		}
	}
}
