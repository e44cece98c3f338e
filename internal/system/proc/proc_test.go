package proc_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"driftbot/internal/system/proc"
)

func shell(script string) proc.Command {
	return proc.Command{Args: []string{"sh", "-c", script}, Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func TestRunReturnsWhatWasPrinted(t *testing.T) {
	t.Setenv("NOT_PASSED", "x")
	command := shell(`cat; printf "[$NOT_PASSED]" >&2; exit 3`)
	command.Stdin = strings.NewReader("in")
	result, err := proc.Run(t.Context(), command)
	if err != nil || string(result.Stdout) != "in" || string(result.Stderr) != "[]" || result.ExitCode != 3 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRunLeavesNoProcess(t *testing.T) {
	// Opening a named pipe waits for the grandchild, and reading it ends when the grandchild does.
	for name, script := range map[string]string{"after an exit": "read ready <gate", "after a cancel": "sleep 600"} {
		t.Run(name, func(t *testing.T) {
			command := shell("(exec 3>alive; echo >gate; exec sleep 600) & " + script)
			command.Dir = t.TempDir()
			alive, gate := filepath.Join(command.Dir, "alive"), filepath.Join(command.Dir, "gate")
			if err := errors.Join(syscall.Mkfifo(alive, 0o600), syscall.Mkfifo(gate, 0o600)); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var want error
			if script == "sleep 600" {
				want = context.Canceled
				go func() {
					_, _ = os.ReadFile(gate)
					cancel()
				}()
			}
			ended := make(chan error)
			go func() {
				_, err := os.ReadFile(alive)
				ended <- err
			}()
			if _, err := proc.Run(ctx, command); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			select {
			case <-ended:
			case <-time.After(time.Minute):
				t.Error("the grandchild is still running")
			}
		})
	}
}

func TestRunStopsAFlood(t *testing.T) {
	command := shell("cat /dev/zero")
	command.Limit = 1000
	if _, err := proc.Run(t.Context(), command); !errors.Is(err, proc.ErrFlood) {
		t.Errorf("got %v", err)
	}
}

func TestRunNamesAMissingProgram(t *testing.T) {
	for program, want := range map[string]string{"absent": "absent is not installed, or not on PATH", "./absent": "./absent does not exist or is not executable"} {
		if _, err := proc.Run(t.Context(), proc.Command{Args: []string{program}}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWithoutCredentials(t *testing.T) {
	got := proc.WithoutCredentials([]string{"DRIFTBOT_REPO=a", "COPY=s3cret-token", "URL=https://s3cret-token@h", "SHORT=x", "WORD=text", "EMPTY="}, []string{"s3cret-token", "x", ""})
	if want := []string{"WORD=text", "EMPTY="}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := proc.Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := proc.Lock(impatient, path); !errors.Is(err, context.Canceled) {
		t.Errorf("a second holder got %v", err)
	}
	unlock()
	if unlock, err = proc.Lock(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	unlock()
}
