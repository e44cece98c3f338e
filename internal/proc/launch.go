package proc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// launchVariable holds a Launch, as JSON, for a copy of this program that is to carry it out.
	launchVariable = "DRIFTBOT_LAUNCH"
	// carried goes before the name of each variable in Launch.Env. One variable for all of them could pass the system's limit.
	carried = launchVariable + "_"
)

// Launch lets a library that insists on starting a program itself start this
// one instead, which at once becomes the real program. That gives back what the
// library withholds: the arguments in front, any variable, the process group, and
// the output, which a library may hold without bound or wait on for ever.
type Launch struct {
	// Args is the real program's path, and the arguments that go before the library's.
	Args []string
	// Env is added to what the library passes.
	Env []string `json:"-"`
	// Dir is a private folder for the child's process ID and its pipes.
	Dir string
	// VersionJSON, if set, answers `version -json` without starting the real program.
	VersionJSON string
}

// Environment returns the variables that the library has to start this program with.
func (l Launch) Environment() map[string]string {
	text, _ := json.Marshal(l) // strings always encode
	environment := map[string]string{launchVariable: string(text)}
	for _, entry := range l.Env {
		name, value, _ := strings.Cut(entry, "=")
		environment[carried+name] = value
	}
	return environment
}

const pidFile = "pid"

// Run calls the library, which launches the program once and sees none of its
// output. Run bounds each stream as Command.Limit does, and ends whatever the
// program leaves running. The error is the library's, unless the context ended
// or the program flooded its output.
func (l Launch) Run(ctx context.Context, limit int, library func(context.Context) error) (stdout, stderr []byte, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer func() {
		for _, name := range append([]string{pidFile}, streams...) {
			_ = os.Remove(filepath.Join(l.Dir, name)) // some are missing when nothing was launched
		}
	}()
	output, err := startCapture(filepath.Base(l.Args[0]), limit, cancel, l.namedPipe)
	if err != nil {
		return nil, nil, err
	}
	err = library(ctx)
	text, _ := os.ReadFile(filepath.Join(l.Dir, pidFile))
	pid, _ := strconv.Atoi(string(text))
	if stdout, stderr = output.finish(pid); ctx.Err() != nil { // a program that was interrupted can still exit as if it had succeeded
		return nil, nil, context.Cause(ctx)
	}
	return stdout, stderr, err
}

func (l Launch) namedPipe(stream string) (reader, writer *os.File, err error) {
	path := filepath.Join(l.Dir, stream)
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, nil, fmt.Errorf("cannot make a pipe in %s: %w", l.Dir, err)
	}
	// Holding a writer lets the reader open at once, and keeps it from ending before the child has started.
	if writer, err = os.OpenFile(path, os.O_RDWR, 0); err != nil {
		return nil, nil, err
	}
	if reader, err = os.Open(path); err != nil {
		return nil, nil, errors.Join(err, writer.Close())
	}
	return reader, writer, nil
}

// This runs before main, and before most other packages are initialized, so
// that every binary that links this package, tests too, launches quickly.
func init() {
	if encoded, set := os.LookupEnv(launchVariable); set {
		if err := launch(encoded, os.Args[1:]); err != nil {
			fmt.Fprintln(os.Stderr, "driftbot could not start the tool:", err)
			os.Exit(1)
		}
		syscall.Exit(0) // under the race detector, os.Exit waits a second first
	}
}

func launch(encoded string, args []string) error {
	var l Launch
	if err := json.Unmarshal([]byte(encoded), &l); err != nil {
		return err
	}
	if l.VersionJSON != "" && slices.Equal(args, []string{"version", "-json"}) {
		_, err := fmt.Println(l.VersionJSON)
		return err
	}
	if err := syscall.Setpgid(0, 0); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(l.Dir, pidFile), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	for i, stream := range streams {
		pipe, err := unix.Open(filepath.Join(l.Dir, stream), unix.O_WRONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		if err := unix.Dup2(pipe, unix.Stdout+i); err != nil {
			return err
		}
	}
	return syscall.Exec(l.Args[0], append(l.Args, args...), unpack(os.Environ()))
}

// unpack returns the library's own variables, overridden by those that were carried past it.
func unpack(packed []string) []string {
	var environment []string
	for _, entry := range packed {
		name, _, _ := strings.Cut(entry, "=")
		if _, overridden := LookupEnv(packed, carried+name); !overridden && name != launchVariable {
			environment = append(environment, strings.TrimPrefix(entry, carried))
		}
	}
	return environment
}
