package textfile

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// A Start reports whether a document begins at the first line of the text.
type Start func(text []byte) bool

// SkipLogs drops the lines that wrappers and CI systems print ahead of a document.
// When no line starts one, it returns the whole text and false.
func SkipLogs(text []byte, starts Start) ([]byte, bool) {
	for rest := text; len(rest) > 0; _, rest, _ = bytes.Cut(rest, []byte("\n")) {
		if starts(rest) {
			return rest, true
		}
	}
	return text, false
}

var objectStart = regexp.MustCompile(`\A[ \t\r]*\{\s*(["}]|\z)`)

// JSONObject starts at any JSON object.
func JSONObject(text []byte) bool { return objectStart.Match(text) }

// JSONWith starts at an object that may have the key. That tells it from log lines which are JSON themselves.
func JSONWith(key string) Start {
	quoted := []byte(`"` + key + `"`)
	return func(text []byte) bool {
		if !JSONObject(text) {
			return false
		}
		line, rest, _ := bytes.Cut(text, []byte("\n"))
		return bytes.Contains(line, quoted) || !json.Valid(line) || !bytes.Contains(rest, quoted)
	}
}

// lineTime is what GitHub Actions, GitLab, Azure Pipelines and Jenkins put before each line of a log.
var lineTime = regexp.MustCompile(`\A\[?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z\]?(?: \d\d[OE])? ?`)

// WithoutTimes takes the time off each line that starts with one, as no line of a plan or a report does.
func WithoutTimes(text []byte) []byte {
	if !hasTimes(text) { // which spares a large plan its copy
		return text
	}
	plain := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		plain = append(plain, bytes.TrimPrefix(line, lineTime.Find(line))...)
	}
	return plain
}

func hasTimes(text []byte) bool {
	for line := range bytes.Lines(text) {
		if lineTime.Match(line) {
			return true
		}
	}
	return false
}
