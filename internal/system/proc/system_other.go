//go:build !linux

package proc

import (
	"strconv"
	"strings"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// HideFromChildren does nothing where there is no /proc.
func HideFromChildren() {}

// processes lists those of the machine. An argument with a space in it becomes two.
func processes() []process {
	listing, _ := detached("/bin/ps", "-A", "-ww", "-o", "pid=,ppid=,args=").Output()
	var all []process
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); len(fields) > 2 {
			pid, _ := strconv.Atoi(fields[0])
			parent, _ := strconv.Atoi(fields[1])
			all = append(all, process{pid: pid, parent: parent, args: fields[2:]})
		}
	}
	return all
}
