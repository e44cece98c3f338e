package proc

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// linger is how long a child's own children may go on printing after it has ended, as a `tee` does.
const linger = 250 * time.Millisecond

// A capture reads a child's standard output and error from pipes that the child's children may hold open.
type capture struct {
	stdout, stderr *Buffer
	// writers are the child's ends of the two pipes.
	writers, readers []*os.File
	copying          sync.WaitGroup
}

// startCapture calls stop when either stream passes the limit.
func startCapture(program string, limit int, stop context.CancelCauseFunc) (*capture, error) {
	flooded := func() { stop(fmt.Errorf("%s %w", program, ErrFlood)) }
	c := &capture{stdout: NewBuffer(limit, flooded), stderr: NewBuffer(limit, flooded)}
	for range 2 {
		reader, writer, err := os.Pipe()
		if err != nil {
			closeAll(c.readers)
			closeAll(c.writers)
			return nil, err
		}
		c.readers = append(c.readers, reader)
		c.writers = append(c.writers, writer)
	}
	for i, buffer := range []*Buffer{c.stdout, c.stderr} {
		c.copying.Go(func() { _, _ = io.Copy(buffer, c.readers[i]) }) // it fails only when finish gives up on it
	}
	return c, nil
}

// finish kills what is left of a child that has ended, and returns what was printed. A pid of 0 means that none started.
func (c *capture) finish(pid int) (stdout, stderr []byte) {
	closeAll(c.writers)
	for _, reader := range c.readers { // a daemon that left the group can hold a pipe for ever
		_ = reader.SetReadDeadline(time.Now().Add(linger + Grace))
	}
	lingering := time.AfterFunc(linger, func() { killGroup(pid) })
	c.copying.Wait()
	lingering.Stop()
	killGroup(pid)
	closeAll(c.readers)
	return c.stdout.Bytes(), c.stderr.Bytes()
}

func closeAll(pipes []*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // a pipe has nothing to flush
	}
}

// Buffer keeps output up to a limit, and calls a function when more comes.
type Buffer struct {
	mutex    sync.Mutex
	buffer   bytes.Buffer
	limit    int
	overflow func()
}

// NewBuffer returns an empty Buffer. A limit of zero means MaxOutput.
func NewBuffer(limit int, overflow func()) *Buffer {
	return &Buffer{limit: cmp.Or(limit, MaxOutput), overflow: overflow}
}

// Write never fails, so that the child is not blocked while it is being stopped.
func (b *Buffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.buffer.Len()+len(p) > b.limit {
		b.overflow()
		return len(p), nil
	}
	return b.buffer.Write(p)
}

// Bytes returns what was kept.
func (b *Buffer) Bytes() []byte {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.Bytes()
}
