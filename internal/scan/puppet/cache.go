package puppet

import (
	"bytes"
	"compress/flate"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/scan/puppet/compile"
	"driftbot/internal/text/when"
)

// cacheLife bounds how long a change can go unseen in data that only the baseline reads from outside Git.
const cacheLife = 7 * when.Day

// A cache keeps each node's latest baseline catalog, sealed with a key that is never stored.
//
// The key is a digest of the commit, the settings, the facts, and the catalog
// that the node gets now. Only someone who already holds the node's secrets can
// derive it. And whatever changes a compile from outside Git, such as an ENC's
// answer or a module's version, changes the key, so both sides are compiled again.
//
// Any fault in the cache costs only a compile.
type cache struct {
	*scan
	commit string
}

type cacheKey = [sha256.Size]byte

func (c cache) path(node string) string {
	return filepath.Join(c.target.CacheDir, "puppet", drift.Hash(c.target.Root, c.target.Name, node)+".v2")
}

func (c cache) has(node string) bool {
	info, err := os.Stat(c.path(node))
	return err == nil && time.Since(info.ModTime()) < cacheLife
}

func (c cache) key(node compile.Node, current *compiled) cacheKey {
	compiled := []any{current.Version, current.Served, sha256.Sum256(current.Catalog)}
	inputs, _ := json.Marshal([]any{c.commit, c.target.Path, c.settings, node, compiled}) // it all came from JSON
	return sha256.Sum256(inputs)
}

func sealer(key cacheKey) cipher.AEAD {
	block, _ := aes.NewCipher(key[:])              // the key has a valid size
	aead, _ := cipher.NewGCMWithRandomNonce(block) // the block is AES
	return aead
}

// load returns nil when there is no entry for this key.
func (c cache) load(node string, key cacheKey) *compiled {
	sealed, err := os.ReadFile(c.path(node))
	if err != nil || !c.has(node) {
		return nil
	}
	var entry compiled
	packed, err := sealer(key).Open(nil, nil, sealed, nil)
	if err != nil || json.NewDecoder(flate.NewReader(bytes.NewReader(packed))).Decode(&entry) != nil {
		return nil
	}
	return &entry
}

func (c cache) store(node string, key cacheKey, entry *compiled) {
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed) // the level is valid
	if errors.Join(json.NewEncoder(packer).Encode(entry), packer.Close(), os.MkdirAll(filepath.Dir(c.path(node)), 0o700)) == nil {
		_ = os.WriteFile(c.path(node), sealer(key).Seal(nil, nil, packed.Bytes(), nil), 0o600) // half an entry fails to open
	}
}
