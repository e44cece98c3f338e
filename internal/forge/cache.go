package forge

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
	file, err := os.CreateTemp(string(c), "part-")
	if err != nil {
		return
	}
	err = errors.Join(json.NewEncoder(file).Encode(value), file.Close())
	if err != nil || os.Rename(file.Name(), c.path(key)) != nil {
		_ = os.Remove(file.Name())
	}
}

func (c Cache) path(key string) string {
	return filepath.Join(string(c), fmt.Sprintf("%x.json", sha256.Sum256([]byte(key))))
}
