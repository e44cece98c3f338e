package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"driftbot/internal/system/paths"
)

// WithoutCredentials returns the environment less driftbot's own variables, and
// less any variable that holds one of its credentials under another name.
func WithoutCredentials(environment, credentials []string) []string {
	var kept []string
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		holdsOne := slices.ContainsFunc(credentials, func(credential string) bool {
			// A very short credential is a placeholder, and would match by chance.
			return credential != "" && (value == credential || len(credential) >= 8 && strings.Contains(value, credential))
		})
		switch {
		case strings.HasPrefix(name, "DRIFTBOT_"):
		case !holdsOne:
			kept = append(kept, entry)
		case strings.HasPrefix(name, "GIT_CONFIG_VALUE_"): // Git counts these, and does nothing at all if one is missing
			kept = append(kept, name+"=")
		case strings.HasPrefix(name, "GIT_CONFIG_KEY_"):
			kept = append(kept, name+"=driftbot.removed")
		}
	}
	return kept
}

// LookupEnv finds a variable in a list of NAME=VALUE entries, where the last one wins.
func LookupEnv(environment []string, name string) (string, bool) {
	for _, entry := range slices.Backward(environment) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// Getenv is LookupEnv for when unset and empty are the same.
func Getenv(environment []string, name string) string {
	value, _ := LookupEnv(environment, name)
	return value
}

// NotInstalledError means that a program is not on PATH.
type NotInstalledError struct{ Program string }

func (e NotInstalledError) Error() string {
	return e.Program + " is not installed, or not on PATH"
}

// LookPath finds a program as a child with this folder and environment would.
func LookPath(program, dir string, environment []string) (string, error) {
	if strings.Contains(program, "/") {
		path := paths.From(dir, program)
		if !isExecutable(path) {
			return "", fmt.Errorf("%s does not exist or is not executable; check the path, and `chmod +x` it", program)
		}
		return filepath.Abs(path)
	}
	for _, folder := range filepath.SplitList(Getenv(environment, "PATH")) {
		if path := filepath.Join(folder, program); filepath.IsAbs(path) && isExecutable(path) {
			return path, nil
		}
	}
	return "", NotInstalledError{program}
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// WriteProgram writes a file that may be executed. A fork while it was open for writing would make it "busy".
func WriteProgram(path string, content []byte, mode os.FileMode) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, mode)
}

// Entries turns variables into NAME=VALUE.
func Entries(env map[string]string) []string {
	var list []string
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	return list
}
