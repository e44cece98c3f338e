package puppet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"driftbot/internal/system/proc"
)

var (
	installers  = [][]string{{"r10k", "puppetfile", "install", "--force"}, {"g10k", "-puppetfile"}}
	listsModule = regexp.MustCompile(`(?m)^[^#\n]*\bmod[\s(]`)
)

// puppetfile returns the text of the folder's Puppetfile, or nil if it has none that lists a module.
func puppetfile(code string) []byte {
	if text, err := os.ReadFile(filepath.Join(code, "Puppetfile")); err == nil && listsModule.Match(text) {
		return text
	}
	return nil
}

// installer returns the command that installs a revision's modules, or nil when none is needed.
func (s *scan) installer(code string) ([]string, error) {
	modules := s.settings.Modules
	if len(modules.Run) > 0 || modules.Install == "none" || puppetfile(code) == nil {
		return modules.Run, nil
	}
	for _, command := range installers {
		if _, err := proc.LookPath(command[0], code, s.target.Env); modules.Install == command[0] || modules.Install == "" && err == nil {
			return command, nil
		}
	}
	return nil, errors.New("the Puppetfile lists modules, but neither r10k nor g10k is installed; install one, or set `modules: {install: none}` to use those in the working copy")
}

func (s *scan) installModules(ctx context.Context, code string) error {
	command, err := s.installer(code)
	if len(command) == 0 {
		return err
	}
	// The installers keep a cache of their own, which two at once would corrupt.
	unlock, err := proc.Lock(ctx, filepath.Join(s.target.CacheDir, "puppet-modules.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	result, err := proc.Run(ctx, proc.Command{Args: command, Dir: code, Env: append([]string{"GIT_TERMINAL_PROMPT=0"}, s.target.Env...)})
	switch {
	case err != nil:
		return fmt.Errorf("cannot install the modules: %w", err)
	case result.ExitCode != 0:
		output := strings.ReplaceAll(string(result.Stderr)+string(result.Stdout), code+"/", "")
		return fmt.Errorf("cannot install the modules: %s ended with status %d:\n%s", command[0], result.ExitCode, output)
	}
	return nil
}

// checkBorrowedModules refuses to compile the baseline with modules that were installed for another Puppetfile, which would hide their changes.
func (s *scan) checkBorrowedModules(baselineCode string) error {
	if s.settings.Modules.Install == "none" && !bytes.Equal(puppetfile(baselineCode), puppetfile(s.target.Dir())) {
		return errors.New("its Puppetfile differs from the working copy's, whose modules `install: none` would use for both; let r10k or g10k install them")
	}
	return nil
}
