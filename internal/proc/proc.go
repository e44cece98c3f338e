// Package proc runs the programs that run a repository's code.
//
// A child gets its own process group, and the whole group ends when the child
// does or its context does, so nothing is left behind. Its output is bounded.
// It gets only the environment that the caller passes.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// Grace is how long a child has to stop by itself after an interrupt.
const Grace = 5 * time.Second

// MaxOutput is what a child may print by default before it is stopped.
const MaxOutput = 64 << 20

// ErrFlood means that a child printed more than its limit.
var ErrFlood = errors.New("printed more than the limit allows, and was stopped")

// Command is a program to run. No shell reads it.
type Command struct {
	Args  []string
	Dir   string
	Env   []string
	Stdin io.Reader
	// Limit bounds each of the two outputs, in bytes. Zero means MaxOutput.
	Limit int
}

// Result is what a program that ran to its end left.
type Result struct {
	Stdout, Stderr []byte
	ExitCode       int // -1 when a signal ended it
}

// Run runs the command. An exit code is no error; a program that could not
// start, was cancelled or flooded its output is.
func Run(ctx context.Context, c Command) (Result, error) {
	program, err := LookPath(c.Args[0], c.Dir, c.Env)
	if err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	flooded := func() { cancel(fmt.Errorf("%s %w", c.Args[0], ErrFlood)) }
	stdout, stderr := NewBuffer(c.Limit, flooded), NewBuffer(c.Limit, flooded)

	cmd := exec.CommandContext(ctx, program, c.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Stdin, stdout, stderr
	cmd.Env = append([]string{}, c.Env...) // never nil, which would mean driftbot's own
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	cmd.WaitDelay = Grace
	err = cmd.Run()
	if cmd.Process != nil {
		killGroup(cmd.Process.Pid)
	}

	switch {
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return Result{}, fmt.Errorf("cannot run %s: %w", c.Args[0], err)
	}
	return Result{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), ExitCode: cmd.ProcessState.ExitCode()}, nil
}

func killGroup(pid int) {
	_ = syscall.Kill(-pid, syscall.SIGKILL) // the group is usually empty already
}

// Buffer keeps output up to a limit, and calls a function when more comes.
type Buffer struct {
	buffer   bytes.Buffer
	limit    int
	overflow func()
}

// NewBuffer returns an empty Buffer. A limit of zero means MaxOutput.
func NewBuffer(limit int, overflow func()) *Buffer {
	if limit == 0 {
		limit = MaxOutput
	}
	return &Buffer{limit: limit, overflow: overflow}
}

// Write never fails, so that the child is not blocked while it is being stopped.
func (b *Buffer) Write(p []byte) (int, error) {
	if b.buffer.Len()+len(p) > b.limit {
		b.overflow()
		return len(p), nil
	}
	return b.buffer.Write(p)
}

// Bytes returns what was kept.
func (b *Buffer) Bytes() []byte { return b.buffer.Bytes() }
