//go:build !linux

package proc

import "syscall"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// HideFromChildren does nothing where there is no /proc.
func HideFromChildren() {}
