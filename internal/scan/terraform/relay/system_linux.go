package relay

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"
)

// Available reports whether this system says who is at the other end of a socket, and in what environment.
const Available = true

func callerOf(conn net.Conn) (Caller, error) {
	socket, _ := conn.(*net.UnixConn)
	raw, err := socket.SyscallConn()
	if err != nil {
		return Caller{}, err
	}
	var peer *syscall.Ucred
	failed := raw.Control(func(fd uintptr) {
		peer, err = syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	})
	if err = errors.Join(err, failed); err != nil {
		return Caller{}, err
	}
	dir, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", peer.Pid))
	environment, unread := os.ReadFile(fmt.Sprintf("/proc/%d/environ", peer.Pid))
	caller := Caller{Dir: dir, Env: strings.FieldsFunc(string(environment), func(r rune) bool { return r == 0 })}
	if !strings.Contains(string(environment), Variable+"=") { // some sandboxes name the wrong process
		unread = errors.Join(unread, errors.New("the caller is not the tool"))
	}
	return caller, errors.Join(err, unread)
}

// ownGroup also has the provider end if driftbot is killed.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// lastChange is what no program can set back.
func lastChange(info fs.FileInfo) string {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(stat.Ino, stat.Ctim)
}
