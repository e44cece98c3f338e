package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// This file runs a tool that must never be killed, since it holds a state that it has yet to save.

// A Tool is known among the machine's processes by its verb, and by an argument that no other run has.
// Any number of wrappers may stand before it.
type Tool struct {
	Verb, Mark string
	// State, if set, is a file that is copied to Copy when the tool ends, should driftbot have been killed by then.
	State, Copy string
}

type process struct {
	pid, parent int
	args        []string
}

// find returns the processes that are the tool itself, with all that they have started.
func (t Tool) find() (tools, children []int) {
	all := processes()
	below := map[int][]process{}
	for _, p := range all {
		below[p.parent] = append(below[p.parent], p)
	}
	for _, p := range all {
		if !t.is(p) {
			continue
		}
		family := slices.Clone(below[p.pid])
		for at := 0; at < len(family); at++ { // the list grows
			family = append(family, below[family[at].pid]...)
		}
		if slices.ContainsFunc(family, t.is) { // it only passes its arguments on
			continue
		}
		tools = append(tools, p.pid)
		for _, child := range family {
			children = append(children, child.pid)
		}
	}
	return tools, children
}

// is tells the tool from a script, whose first argument is the script's own name.
func (t Tool) is(p process) bool {
	args := slices.DeleteFunc(slices.Clone(p.args), func(arg string) bool { return strings.HasPrefix(arg, "-chdir=") })
	return len(args) > 1 && args[1] == t.Verb && slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(arg, t.Mark) })
}

// IsRunning reports whether any process is the tool, whoever started it.
func (t Tool) IsRunning() bool { return slices.ContainsFunc(processes(), t.is) }

const lookEvery = 50 * time.Millisecond

// PassInterrupt interrupts the tool as soon as the context ends and the tool is there, until stop is called. It does so
// once, since a second interrupt makes a tool give up its state. No wrapper hears of it: some kill their child when they do.
func (t Tool) PassInterrupt(ctx context.Context) (stop func()) {
	stopped := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		told := map[int]bool{}
		for {
			tools, children := t.find()
			if slices.ContainsFunc(tools, func(pid int) bool { return !told[pid] }) {
				for _, pid := range slices.Concat(tools, children) { // as a terminal does
					told[pid] = true
					_ = syscall.Kill(pid, syscall.SIGINT) // it may just have ended
				}
			}
			select {
			case <-stopped:
				return
			case <-time.After(lookEvery):
			}
		}
	})
	return func() {
		cancel()
		close(stopped)
	}
}

// RunToEnd runs a command that starts the tool, and hands over each line that it prints. The end of the context
// only interrupts the tool. It goes on if driftbot is killed, and what it leaves running stays. No output touches a disk.
func (t Tool) RunToEnd(ctx context.Context, c Command, stdout, stderr func(line []byte)) (exitCode int, err error) {
	program, err := LookPath(c.Args[0], c.Dir, c.Env)
	if err != nil {
		return 0, err
	}
	out, err := startDrain(stdout, t.State, t.Copy)
	if err != nil {
		return 0, err
	}
	defer out.finish()
	complaints, err := startDrain(stderr, "", "")
	if err != nil {
		return 0, err
	}
	defer complaints.finish()
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}

	cmd := detached(program, c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append([]string{}, c.Env...)
	cmd.Stdout = out.inlet
	cmd.Stderr = complaints.inlet
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("cannot run %s: %w", c.Args[0], err)
	}
	defer t.PassInterrupt(ctx)()
	_ = cmd.Wait()      // its state says how it ended
	for t.IsRunning() { // a wrapper can end before its tool
		time.Sleep(lookEvery)
	}
	return cmd.ProcessState.ExitCode(), nil
}

// detached is out of reach of a terminal's signals, and of driftbot's death.
func detached(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// A drain is a pipe with a process in the middle, which goes on reading if driftbot dies. A broken pipe would kill the tool.
type drain struct {
	inlet, outlet *os.File
	reading       sync.WaitGroup
}

// drainScript gets cat as $0. The first one fails when nobody reads any more.
const drainScript = `trap '' INT TERM HUP; "$0" && exit; "$0" >/dev/null; umask 077; [ -z "$1" ] || "$0" <"$1" >"$2"`

func startDrain(take func(line []byte), state, stateCopy string) (*drain, error) {
	cat, err := exec.LookPath("cat")
	if err != nil {
		return nil, err
	}
	from, inlet, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	outlet, to, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, from.Close(), inlet.Close())
	}
	defer closeAll([]*os.File{from, to})
	middle := detached("/bin/sh", "-c", drainScript, cat, state, stateCopy)
	middle.Env = []string{}
	middle.Stdin = from
	middle.Stdout = to
	if err := middle.Start(); err != nil {
		return nil, errors.Join(err, inlet.Close(), outlet.Close())
	}
	go middle.Wait() //nolint:errcheck // it ends with the last writer

	d := &drain{inlet: inlet, outlet: outlet}
	d.reading.Go(func() {
		lines := bufio.NewReader(outlet)
		for {
			line, err := lines.ReadBytes('\n')
			if len(line) > 0 {
				take(line)
			}
			if err != nil {
				return
			}
		}
	})
	return d, nil
}

// finish reads what is left. A daemon that a wrapper started can hold the pipe for ever.
func (d *drain) finish() {
	_ = d.inlet.Close() // a pipe has nothing to flush
	_ = d.outlet.SetReadDeadline(time.Now().Add(Grace))
	d.reading.Wait()
	_ = d.outlet.Close()
}
