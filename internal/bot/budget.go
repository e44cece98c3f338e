package bot

import (
	"slices"
	gosync "sync"
	"time"
)

// Budget is how many writes may be made. It is checked between issues, so the
// last one is finished. It is safe for concurrent use.
type Budget struct {
	Writes int
	// Period is how long a write counts. With none it counts for good, which suits a single run.
	Period time.Duration

	mutex gosync.Mutex
	made  []time.Time
}

// Spent reports whether the rest has to wait for a later run.
func (b *Budget) Spent() bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.Period > 0 {
		b.made = slices.DeleteFunc(b.made, func(at time.Time) bool { return time.Since(at) >= b.Period })
	}
	return len(b.made) >= b.Writes
}

func (b *Budget) spend() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.made = append(b.made, time.Now())
}
