package patch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"driftbot/internal/lab"
)

func TestEditsThatDoNotFitAreErrors(t *testing.T) {
	for _, edit := range []Edit{{Start: -1}, {Start: 2, End: 1}, {End: 5}, {Start: 1, End: 2}} {
		if text, err := (File{Edits: []Edit{edit}}).Apply([]byte("äb")); err == nil {
			t.Errorf("%+v gave %q, want an error", edit, text)
		}
	}
	if _, err := InTurn([]Edit{{0, 2, "a"}, {1, 3, "b"}}); err == nil {
		t.Error("two edits of the same bytes gave no error")
	}
}

func TestRespaceAddsOnlyBlanks(t *testing.T) {
	text, formatted := "a = \"secret\"\n longer = 1", "a      = \"secret\"\nlonger = 1"
	edits := Respace([]byte(text), []byte(formatted))
	if got, _ := (File{Edits: edits}).Apply([]byte(text)); string(got) != formatted {
		t.Errorf("got %q", got)
	}
	for _, edit := range edits {
		if strings.TrimSpace(edit.Text) != "" {
			t.Errorf("an edit holds %q", edit.Text)
		}
	}
	if edits := Respace([]byte("a = 1"), []byte("a  = 2")); edits != nil {
		t.Errorf("got %v for texts that differ in more", edits)
	}
}

func TestGitAppliesADiffAroundHiddenLines(t *testing.T) {
	lab.Need(t, "git")
	dir := t.TempDir()
	file := filepath.Join(dir, "main.tf")
	rapid.Check(t, func(t *rapid.T) {
		half := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "}\n", "\n", "c\r\n"}), 0, 6)
		side := func(name string) Side {
			text := strings.Join(half.Draw(t, name), "") + "secret 1\nsecret 2\nsecret 3\nsecret 4\nsecret 5\nsecret 6\nsecret 7\n" +
				strings.Join(half.Draw(t, name), "") + rapid.SampledFrom([]string{"", "end"}).Draw(t, name)
			return Side{Text: text, Shown: strings.ReplaceAll(text, "secret", "(hidden)")}
		}
		before, after := side("before"), side("after")
		diff, masked := Unified("main.tf", before, after)
		if strings.Contains(diff, "secret") || masked {
			t.Fatalf("a hidden line is in\n%s", diff)
		}
		if before == after {
			return
		}
		apply := exec.Command("git", "apply", "--unidiff-zero")
		apply.Dir, apply.Stdin = dir, strings.NewReader(diff)
		if err := os.WriteFile(file, []byte(before.Text), 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := apply.CombinedOutput()
		if got, _ := os.ReadFile(file); err != nil || string(got) != after.Text {
			t.Fatalf("git made %q of\n%s\n%s", got, diff, out)
		}
	})
}
