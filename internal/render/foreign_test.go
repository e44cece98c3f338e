package render_test

import (
	"strings"

	"pgregory.net/rapid"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// fragments are what a forge, a terminal or driftbot itself would act on.
var fragments = []string{
	"@octocat", "#1", "GH-2", "!3", "acme/infra#4", "https://evil.example.test", "www.evil.example.test", "a@b.example.test", ":x:", "[[wiki]]",
	"<b>", "</details>", "<img src=x>", "<!--", "-->", "<!-- driftbot:v1 target=other state=AAAA -->", "<!-- driftbot:box apply -->", "&lt;", "&#64;x",
	"`", "``", "```", "~~~", "|", `\`, `\|`, "*", "**", "_", "~~", "$", "[a](b)", "![a](b)", "[", "]", "{address}",
	"\n", "\r\n", "\r", "\n\n", "\n- [x] done", "\n- [x] x <!-- driftbot:box apply -->\n", "\n# h", "\n> q", "\n/driftbot ack\n", "- ", "1. ", "# ", "---", "    ",
	" ", "\t", "\x00", "\x1b[31m", "\u202e", "\u2028", "\xff", "日本語", "🚀", "word",
}

// foreignText makes foreign text.
func foreignText() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), 1, 6), func(parts []string) string { return strings.Join(parts, "") })
}

// foreignItem makes a finding whose every text is foreign, prose too, as an edited marker's could be.
func foreignItem() *rapid.Generator[drift.Item] {
	return rapid.Custom(func(t *rapid.T) drift.Item {
		text := func() string { return foreignText().Draw(t, "text") }
		risk := rapid.SampledFrom(drift.Risks).Draw(t, "risk")
		return drift.Item{
			Address: text(), Action: rapid.SampledFrom(drift.Actions).Draw(t, "action"), Cause: drift.Outside, Risk: risk,
			PreviousAddress: text(), Detail: prose.Text(text()), Workload: text(), Family: text(), File: text(), Hosts: []string{text()},
			Changes: []drift.Change{{Path: text(), Before: text(), After: text()}, {Path: text(), Diff: text()}},
			Notes:   []drift.Note{{Rule: text(), Risk: risk, Text: prose.Text(text()), Label: prose.Text(text()), Checklist: prose.Text(text()), Snippet: text()}},
		}
	})
}

// foreignReport makes a scan whose every text is foreign.
func foreignReport() *rapid.Generator[drift.Report] {
	return rapid.Custom(func(t *rapid.T) drift.Report {
		text := func() string { return foreignText().Draw(t, "text") }
		report := drift.Report{
			Target: text(), Engine: rapid.SampledFrom([]drift.Engine{"tofu", "puppet", "ansible", "another"}).Draw(t, "engine"), Commit: text(),
			Items: rapid.SliceOfN(foreignItem(), 1, 4).Draw(t, "items"), Observed: rapid.SliceOfN(foreignItem(), 0, 1).Draw(t, "observed"),
			NotChecked: []drift.Gap{{What: text(), Why: prose.Text(text())}}, Ignored: []drift.Ignored{{Address: text(), Reason: text(), Until: text()}},
			Warnings: []prose.Text{prose.Text(text())}, Health: []drift.Health{{Name: text(), Detail: prose.Text(text())}}, Nodes: []drift.Nodes{{Names: []string{text()}}},
			Refreshes: []drift.Refresh{{Address: text(), Effect: drift.Restart, Because: []string{text()}}},
			Context: drift.Context{
				Path: text(), Workspace: text(), Environment: text(), Tool: text(), Backend: text(), Namespaces: []string{text()},
				Reproduce: []string{text()}, Commits: []drift.Commit{{SHA: text(), Subject: text()}},
			},
		}
		if rapid.Bool().Draw(t, "partial") {
			report.Status, report.Error = drift.Partial, text()
		}
		report.Settle()
		return report
	})
}
