package forge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

// HTTPOptions tunes how a client talks to its forge. The zero value is fit for use.
type HTTPOptions struct {
	// Timeout bounds one attempt, from connecting to the reply's last byte. Zero means one minute.
	Timeout time.Duration
	// MaxWait bounds the pauses of one request, added up; past it comes ErrRateLimited. Zero means five minutes.
	MaxWait time.Duration
	// WriteInterval is the least time between two writes of one Forge. Zero means no pacing.
	WriteInterval time.Duration
	// Sleep makes every pause, and returns early with the context's error. Nil means a real timer.
	Sleep func(ctx context.Context, pause time.Duration) error
	// Network carries the requests. Nil means http.DefaultTransport, which obeys HTTPS_PROXY.
	Network http.RoundTripper
	// Cache keeps the replies that are asked for again only if they have changed.
	Cache Cache
}

// Cache is a folder in which one look for commands leaves what makes the next one cheap.
// Losing it costs only requests, so its failures are not reported. The empty Cache keeps nothing.
type Cache string

// Load reads what was saved under the key, and reports whether there was anything.
func (c Cache) Load(key string, into any) bool {
	if c == "" {
		return false
	}
	text, err := os.ReadFile(c.path(key))
	return err == nil && json.Unmarshal(text, into) == nil
}

// Save replaces what is under the key, whole or not at all.
func (c Cache) Save(key string, value any) {
	if c == "" || os.MkdirAll(string(c), 0o700) != nil {
		return
	}
	if text, err := json.Marshal(value); err == nil {
		_ = renameio.WriteFile(c.path(key), text, 0o600, renameio.WithTempDir(string(c)))
	}
}

func (c Cache) path(key string) string {
	return filepath.Join(string(c), fmt.Sprintf("%x.json", sha256.Sum256([]byte(key))))
}
