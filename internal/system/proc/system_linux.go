package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// HideFromChildren stops children that are not root from reading this process's environment and memory in /proc.
func HideFromChildren() {
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_DUMPABLE, 0, 0) // a hardening, not a need
}

// processes lists those of the machine. One that ends meanwhile has no arguments.
func processes() []process {
	entries, _ := os.ReadDir("/proc")
	var all []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		line, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		status, _ := os.ReadFile("/proc/" + entry.Name() + "/status")
		p := process{pid: pid, args: strings.Split(string(line), "\x00")}
		_, parent, _ := bytes.Cut(status, []byte("\nPPid:"))
		_, _ = fmt.Sscan(string(parent), &p.parent)
		all = append(all, p)
	}
	return all
}
