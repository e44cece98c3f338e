package forge

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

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
