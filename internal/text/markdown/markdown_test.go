package markdown_test

import (
	"fmt"
	"testing"

	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

func TestOnlyTheMarksOfProseHaveAnEffect(t *testing.T) {
	for words, want := range map[prose.Text]markdown.Text{
		"**gone** from `a_b`":      "**gone** from `a_b`",
		"ask @team now":            "ask `@team` now",
		"fixes #12, !3 and GH-4":   "fixes `#12,` `!3` and `GH-4`",
		"see https://example.test": "see `https://example.test`",
		"www.example.test :smile:": "`www.example.test` `:smile:`",
		"<!-- driftbot:box a -->":  "`<!--` driftbot:box a --\\>",
		"[a](b) _c_ ~d~ $e$ &amp;": `\[a\](b) \_c\_ \~d\~ \$e\$ \&amp;`,
		"a ` b ** c":               "a \\` b \\*\\* c",
		"`a`@b":                    "`a` `@b`",
		"- [x] done":               `\- \[x\] done`,
		"12. step":                 `12\. step`,
		"/close":                   `\/close`,
		"one\n# two":               `one \# two`,
	} {
		if got := markdown.Inline(words); got != want {
			t.Errorf("%q: got %q, want %q", words, got, want)
		}
	}
}

func TestTextCannotLeaveItsCodeBlock(t *testing.T) {
	for text, want := range map[string]markdown.Text{
		"a\r\n\tb\n\n":                    "```diff\na\n    b\n```\n",
		"```\n@team":                      "````diff\n```\n@team\n````\n",
		"- [x] a <!-- driftbot:box a -->": "```diff\n- [x] a <!- - driftbot:box a -->\n```\n",
	} {
		if got := markdown.Fenced("diff", text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// The forges show Markdown inside <details> only after a blank line.
func TestABlankLineEndsEachBlock(t *testing.T) {
	var d markdown.Document
	d.Alert("NOTE", "one", "two")
	d.Folded("More", func() { d.Bullets([]prose.Text{"@a"}, 2) })
	const want = "> [!NOTE]\n> one\n> two\n\n<details><summary>More</summary>\n\n- `@a`\n- and 2 more\n\n</details>\n\n"
	if got := d.Text(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALinkNeedsAllOfItsAddress(t *testing.T) {
	var none markdown.Links
	links := markdown.Links{
		FileURL:   func(commit, path string, line int) string { return fmt.Sprintf("/%s/%s#L%d", commit, path, line) },
		CommitURL: func(commit string) string { return "/" + commit },
	}
	for _, c := range [][2]markdown.Text{
		{links.At("0123456789"), " at [`0123456`](/0123456789)"},
		{links.At(""), ""},
		{none.At("0123"), " at `0123`"},
		{links.File("a", "c", "main.tf", 3), "[a](/c/main.tf#L3)"},
		{links.File("a", "", "main.tf", 3), "a"},
		{links.File("a", "c", "", 3), "a"},
		{none.File("a", "c", "main.tf", 3), "a"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
