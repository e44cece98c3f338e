//go:build !linux

package relay

import (
	"errors"
	"io/fs"
	"net"
	"syscall"
)

// Available reports whether this system says who is at the other end of a socket, and in what environment.
const Available = false

func callerOf(net.Conn) (Caller, error) { return Caller{}, errors.ErrUnsupported }

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func lastChange(fs.FileInfo) string { return "" }
