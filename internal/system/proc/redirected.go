package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Redirected is a child that a library starts. It leads its own process group,
// and leaves its process ID and its output in three files of a private folder.
type Redirected struct{ Program, Dir string }

// PIDFile is where the child writes its process ID.
func (r Redirected) PIDFile() string { return filepath.Join(r.Dir, "pid") }

// StdoutFile is where the child's standard output goes.
func (r Redirected) StdoutFile() string { return filepath.Join(r.Dir, "stdout") }

// StderrFile is where the child's standard error goes.
func (r Redirected) StderrFile() string { return filepath.Join(r.Dir, "stderr") }

// tick is how often a redirected child is looked at.
const tick = 10 * time.Millisecond

// Supervise calls the library, which runs the child once, and gives that child Run's guarantees.
// The error is the library's, unless the context ended or the child flooded its output.
func (r Redirected) Supervise(ctx context.Context, limit int64, library func(context.Context) error) (Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer r.removeFiles()
	go r.watch(ctx, limit, cancel)

	err := library(ctx)
	r.endGroup()
	if r.flooded(limit) {
		cancel(r.floodError())
	}
	if ctx.Err() != nil { // a program that was interrupted can still exit as if it had succeeded
		return Result{}, context.Cause(ctx)
	}
	stdout, _ := os.ReadFile(r.StdoutFile()) // there is none when the child did not start
	stderr, _ := os.ReadFile(r.StderrFile())
	return Result{Stdout: stdout, Stderr: stderr}, err
}

func (r Redirected) watch(ctx context.Context, limit int64, stop context.CancelCauseFunc) {
	for !r.flooded(limit) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(tick):
		}
	}
	stop(r.floodError())
	killGroup(r.pid()) // a grace period would fill the disk
}

func (r Redirected) floodError() error { return fmt.Errorf("%s %w", r.Program, ErrFlood) }

func (r Redirected) flooded(limit int64) bool {
	for _, file := range []string{r.StdoutFile(), r.StderrFile()} {
		if info, err := os.Stat(file); err == nil && info.Size() > limit {
			return true
		}
	}
	return false
}

func (r Redirected) pid() int {
	text, _ := os.ReadFile(r.PIDFile())
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text))) // 0 when the child did not start
	return pid
}

// endGroup lets the child's own children finish printing, and then kills those that are left.
func (r Redirected) endGroup() {
	pid := r.pid()
	for waited := time.Duration(0); pid > 1 && waited < linger; waited += tick {
		if errors.Is(syscall.Kill(-pid, 0), syscall.ESRCH) {
			return
		}
		time.Sleep(tick)
	}
	killGroup(pid)
}

func (r Redirected) removeFiles() {
	for _, file := range []string{r.PIDFile(), r.StdoutFile(), r.StderrFile()} {
		_ = os.Remove(file) // some are missing when the child did not start
	}
}
