package server

import (
	"context"
	"sync"
)

// A Hint says where to look. For a push it has the branch, and the commit that this was at before.
type Hint struct{ Repository, Branch, Before string }

// hints are those that wait. Many deliveries for one branch count once, from the first one's commit.
type hints struct {
	mutex   sync.Mutex
	waiting map[[2]string]bool
	queue   chan Hint
}

// mostHints bounds the queue. Beyond it, polling or the next sweep does the work anyway.
const mostHints = 1000

func newHints() *hints {
	return &hints{waiting: map[[2]string]bool{}, queue: make(chan Hint, mostHints)}
}

func (h Hint) key() [2]string { return [2]string{h.Repository, h.Branch} }

func (h *hints) add(hint Hint) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if !h.waiting[hint.key()] && len(h.waiting) < mostHints {
		h.waiting[hint.key()] = true
		h.queue <- hint
	}
}

func (h *hints) serve(ctx context.Context, work func(context.Context, Hint)) {
	for {
		select {
		case <-ctx.Done():
			return
		case hint := <-h.queue:
			h.mutex.Lock()
			delete(h.waiting, hint.key()) // first, so that a delivery during the work queues it again
			h.mutex.Unlock()
			work(ctx, hint)
		}
	}
}
