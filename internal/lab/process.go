package lab

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

const (
	// startTimeout is generous because a loaded CI machine is many times slower than a desk.
	startTimeout = 2 * time.Minute
	pollInterval = 50 * time.Millisecond
	logTailBytes = 2000
)

// process is a running server whose output goes to a log file.
type process struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// startProcess starts cmd, logging into its working folder.
func startProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, log: filepath.Join(cmd.Dir, filepath.Base(cmd.Path)+".log"), exited: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }() // the child has its own descriptor
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = endWithParent()

	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the forking thread ends, so that thread must outlive the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // the log says more than the exit status
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// await polls until ready succeeds. If it never does, the process is stopped.
func (p *process) await(ready func() error) error {
	deadline := time.After(startTimeout)
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-time.After(pollInterval):
			continue
		case <-p.exited:
			err = errors.New("it exited")
		case <-deadline:
		}
		p.stop()
		log, _ := os.ReadFile(p.log) // without a log, the error stands alone
		return fmt.Errorf("%s did not start: %w\n%s", filepath.Base(p.cmd.Path), err, log[max(0, len(log)-logTailBytes):])
	}
}

// stop kills the process and waits for it. Its data is throwaway, so nothing needs flushing.
func (p *process) stop() {
	_ = p.cmd.Process.Kill() // fails only when it has already ended
	<-p.exited
}

// freePorts returns distinct loopback ports that were free a moment ago.
func freePorts(count int) ([]int, error) {
	var ports []int
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }() // held until all are chosen
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

// makeDir creates a server's folder and returns its absolute path.
func makeDir(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}
