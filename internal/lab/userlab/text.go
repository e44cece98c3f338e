package userlab

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"driftbot/internal/issue/page"
	"driftbot/internal/lab/forgelab"
)

// Buffer can be read while a server writes to it.
type Buffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

// Contains fails unless the text holds every phrase.
func Contains(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Fatalf("%q is missing from\n%s", phrase, page.Visible(text))
		}
	}
}

// Lacks fails if the text, or the record in its marker, holds any phrase.
func Lacks(t testing.TB, text string, phrases ...string) {
	t.Helper()
	stored := forgelab.Try(json.Marshal(page.Read("", text).Record)).Must(t)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) || strings.Contains(string(stored), phrase) {
			t.Fatalf("%q should not be in\n%s\n%s", phrase, text, stored)
		}
	}
}
