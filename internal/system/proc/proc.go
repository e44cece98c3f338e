// Package proc runs the programs that run a repository's code.
//
// A child gets its own process group, and the whole group ends when the child
// does or its context does, so nothing is left behind. Its output is bounded.
// It gets only the environment that the caller passes.
package proc

import (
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
	output, err := startCapture(c.Args[0], c.Limit, cancel)
	if err != nil {
		return Result{}, err
	}

	cmd := exec.CommandContext(ctx, program, c.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Stdin, output.writers[0], output.writers[1]
	cmd.Env = append([]string{}, c.Env...) // never nil, which would mean driftbot's own
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	cmd.WaitDelay = Grace
	var pid int
	if err = cmd.Run(); cmd.Process != nil {
		pid = cmd.Process.Pid
	}
	stdout, stderr := output.finish(pid)

	switch {
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return Result{}, fmt.Errorf("cannot run %s: %w", c.Args[0], err)
	}
	return Result{Stdout: stdout, Stderr: stderr, ExitCode: cmd.ProcessState.ExitCode()}, nil
}

// killGroup ends what is left of a child's process group, which is usually nothing. A pid of 0 means that no child started.
func killGroup(pid int) {
	if pid > 1 {
		_ = syscall.Kill(-pid, syscall.SIGKILL)
	}
}
