package textfile_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/system/textfile"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8": "{é\n", "UTF-8 with a mark": "\xef\xbb\xbf{é\n",
		"UTF-16LE": "\xff\xfe{\x00\xe9\x00\n\x00", "UTF-16BE": "\xfe\xff\x00{\x00\xe9\x00\n",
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

func TestOtherBytesStayAsTheyAre(t *testing.T) {
	for _, saved := range []string{"", "a", "caf\xe9", "\xef\xbb", "a\x00b\x00"} {
		if got, err := textfile.ReadAll(strings.NewReader(saved), 100); err != nil || string(got) != saved {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}

func TestSkipLogs(t *testing.T) {
	const document = "  {\n \"b\": 2}"
	logs := "log {\"b\": 1}\r\n{level} x\n\n{\"level\": \"info\"}\n"
	if got, found := textfile.SkipLogs([]byte(logs+document), textfile.JSONWith("b")); !found || string(got) != document {
		t.Errorf("got %q, %v", got, found)
	}
	if _, found := textfile.SkipLogs([]byte("only\nlogs\n"), textfile.JSONObject); found {
		t.Error("found a document among plain logs")
	}
}

func TestEveryLineLosesItsTimeAndNothingElse(t *testing.T) {
	const log = "Job started\n2026-01-01T10:00:00.1Z {\n[2026-01-01T10:00:01Z]  \"at\": \"2026-01-01T00:00:00Z\"}"
	const want = "Job started\n{\n \"at\": \"2026-01-01T00:00:00Z\"}"
	if got := textfile.WithoutTimes([]byte(log)); string(got) != want {
		t.Errorf("got %q", got)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestAnEndlessStreamCostsLittleMoreThanTheLimit(t *testing.T) {
	const limit = 32 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := textfile.ReadAll(endless{}, limit)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > limit*5/4 {
		t.Errorf("got %v after taking %d MiB", err, used>>20)
	}
}

func TestALongStreamArrivesWhole(t *testing.T) {
	text := strings.Repeat("0123456", 1<<20)
	if got, err := textfile.ReadAll(strings.NewReader(text), int64(len(text))); err != nil || string(got) != text {
		t.Errorf("got %d bytes of %d, and %v", len(got), len(text), err)
	}
}
