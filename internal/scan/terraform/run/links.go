package run

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
)

// A linkPool keeps the mirrors of wide folders from one stack to the next. Making a
// link to each of 2,000 siblings, for each of them, would cost the square of that.
type linkPool struct {
	mutex sync.Mutex
	// idle holds, for each folder that is mirrored, the paths of its mirrors that are not in use.
	idle map[linkKey][]string
	made int
}

// linkKey is a folder, with the top of the mirror, on which its relative links depend.
type linkKey struct{ from, dir string }

// take moves an idle mirror of the folder to the path, and reports whether there was one.
func (p *linkPool) take(key linkKey, path string) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	idle := p.idle[key]
	if len(idle) == 0 {
		return false
	}
	p.idle[key] = idle[1:]
	return os.Rename(idle[0], path) == nil
}

// put moves a mirror of the folder into the store. If that fails, the next stack makes its own.
func (p *linkPool) put(key linkKey, path, store string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.made++
	kept := filepath.Join(store, "links-"+strconv.Itoa(p.made))
	if os.Rename(path, kept) != nil {
		return
	}
	if p.idle == nil {
		p.idle = map[linkKey][]string{}
	}
	p.idle[key] = append(p.idle[key], kept)
}
