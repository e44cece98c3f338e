package lab

import "syscall"

// endWithParent has the kernel kill the server even when its parent is killed.
func endWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
