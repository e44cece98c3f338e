package proc

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// LaunchVariable holds a Launch, as JSON, for a copy of this program that is to carry it out.
const LaunchVariable = "DRIFTBOT_LAUNCH"

// Launch lets a library that insists on starting a program itself start this
// one instead, which at once becomes the real program. That gives back what the
// library withholds: the arguments in front, any variable, and the process group.
type Launch struct {
	// Args is the real program's path, and the arguments that go before the library's.
	Args []string
	// Env is added to what the library passes.
	Env []string
	// PIDFile receives the child's process ID, for KillLaunched.
	PIDFile string
	// VersionJSON, if set, answers `version -json` without starting the real program.
	VersionJSON string
}

// Encode returns the value for LaunchVariable.
func (l Launch) Encode() string {
	text, _ := json.Marshal(l) // strings always encode
	return string(text)
}

// KillLaunched ends whatever is left of the last child's process group.
func (l Launch) KillLaunched() {
	text, err := os.ReadFile(l.PIDFile)
	if pid, _ := strconv.Atoi(string(text)); err == nil && pid > 1 {
		killGroup(pid)
		_ = os.Remove(l.PIDFile) // the ID may soon be someone else's
	}
}

// This runs before main, and before most other packages are initialized, so
// that every binary that links this package, tests too, launches quickly.
func init() {
	if encoded, set := os.LookupEnv(LaunchVariable); set {
		if err := launch(encoded, os.Args[1:]); err != nil {
			fmt.Fprintln(os.Stderr, "driftbot could not start the tool:", err)
			os.Exit(1)
		}
		os.Exit(0)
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
	if err := os.WriteFile(l.PIDFile, []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	if err := os.Unsetenv(LaunchVariable); err != nil {
		return err
	}
	for _, entry := range l.Env {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return syscall.Exec(l.Args[0], append(l.Args, args...), os.Environ())
}
