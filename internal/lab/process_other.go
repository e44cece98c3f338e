//go:build !linux

package lab

import "syscall"

// endWithParent has no equivalent here. The server stays in the parent's process group, so Ctrl-C still reaches it.
func endWithParent() *syscall.SysProcAttr { return nil }
