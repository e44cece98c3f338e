package textfile_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/textfile"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8": "{é\n", "UTF-8 with a mark": "\xef\xbb\xbf{é\n",
		"UTF-16LE": "\xff\xfe{\x00\xe9\x00\n\x00", "UTF-16BE": "\xfe\xff\x00{\x00\xe9\x00\n",
		"UTF-16LE with no mark": "{\x00\xe9\x00\n\x00", "UTF-16BE with no mark": "\x00{\x00\xe9\x00\n",
	} {
		if got, err := textfile.ReadAll(strings.NewReader(saved), 100); err != nil || string(got) != "{é\n" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestWhatCannotBeRead(t *testing.T) {
	dir := t.TempDir()
	large := strings.Repeat("x", 1<<20+1)
	lab.WriteFiles(t, dir, map[string]string{"large": large})
	for name, want := range map[string]string{"large": "larger than the limit of 1 MiB", ".": "is a folder", "absent": "no such file"} {
		if _, err := textfile.Read(filepath.Join(dir, name), 1<<20); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if _, err := textfile.ReadAll(strings.NewReader(large), 1<<20); err == nil {
		t.Error("a stream passed the limit")
	}
}

func TestSkipToJSON(t *testing.T) {
	if got, err := textfile.SkipToJSON([]byte("log {\"a\": 1}\r\n{level} x\n  {\n \"b\": 2}")); err != nil || string(got) != "{\n \"b\": 2}" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := textfile.SkipToJSON([]byte("only\nlogs\n")); !errors.Is(err, textfile.ErrNoJSON) {
		t.Errorf("got %v", err)
	}
}
