// Package userlab lets a test of any package run driftbot as a person does: by its command line, with a forge from forgelab.
//
// Each User has a folder, a cache and a clock of their own, and none of the developer's forge settings, so tests may run in parallel.
package userlab

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/cli"
	"driftbot/internal/cli/builtin"
	"driftbot/internal/forge"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

// beDriftbot makes the test binary the program itself, for tests that need a process to signal or to kill.
const beDriftbot = "DRIFTBOT_TEST_BE_DRIFTBOT"

// Main runs the tests of a package that has Users, and returns their exit code. Call it from TestMain.
func Main(m *testing.M) int {
	if os.Getenv(beDriftbot) != "" {
		os.Exit(cli.Main(Build()))
	}
	lab.UseTools()
	defer forgelab.Stop()
	return m.Run()
}

// Build has the engines and commands of a release.
func Build() cli.Build { return cli.Build{Engines: builtin.Engines(), Commands: builtin.Commands()} }

// User is someone who runs driftbot: with a folder, an environment, a clock, and perhaps a forge.
type User struct {
	T     testing.TB
	Site  *forgelab.Site
	Build cli.Build
	Dir   string
	Env   []string
	// Today, if set, stops the clock, and Ahead is how far it is set forward.
	Today time.Time
	Ahead time.Duration
	Stdin string
	// Keyboard, if set, is read in place of Stdin.
	Keyboard io.Reader
	// Began is when the user was made, by the real clock.
	Began time.Time
}

// NewUser gives a user an empty folder. With a site, the forge's variables are set.
func NewUser(t testing.TB, site *forgelab.Site) *User {
	u := &User{T: t, Site: site, Dir: t.TempDir(), Began: time.Now(), Build: Build()}
	u.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "DRIFTBOT_") || strings.HasPrefix(entry, "GITHUB_") || strings.HasPrefix(entry, "GITEA_")
	})
	u.Setenv("DRIFTBOT_CACHE_DIR=" + t.TempDir())
	if site != nil {
		u.Setenv("DRIFTBOT_FORGE="+string(site.Kind), "DRIFTBOT_FORGE_URL="+site.URL, "DRIFTBOT_REPO="+site.Repo, "DRIFTBOT_TOKEN="+site.Token)
	}
	return u
}

// OnGitHub makes the test parallel, and gives it a user of the fake GitHub. That is the forge for a test of a decision.
func OnGitHub(t *testing.T) *User {
	t.Parallel()
	return NewUser(t, forgelab.GitHub(t))
}

// OnEach runs a story in which the forge's own behaviour matters, on both forges.
func OnEach(t *testing.T, story func(*testing.T, *User)) {
	t.Parallel()
	forgelab.Each(t, func(t *testing.T, site *forgelab.Site) { story(t, NewUser(t, site)) })
}

// Setenv adds NAME=VALUE entries to the user's environment.
func (u *User) Setenv(entries ...string) { u.Env = append(u.Env, entries...) }

// Write writes files into the user's folder.
func (u *User) Write(files map[string]string) { lab.WriteFiles(u.T, u.Dir, files) }

// Path returns the path of a file in the user's folder.
func (u *User) Path(name string) string { return filepath.Join(u.Dir, name) }

// Outcome is how a run of driftbot ended.
type Outcome struct {
	Code           int
	Stdout, Stderr string
}

// System is what driftbot sees of the user. It never sleeps between requests.
func (u *User) System(stdout, stderr *Buffer) cli.System {
	today, ahead := u.Today, u.Ahead
	return cli.System{
		Stdin: cmp.Or[io.Reader](u.Keyboard, strings.NewReader(u.Stdin)), Stdout: stdout, Stderr: stderr, Environment: slices.Clone(u.Env),
		Now: func() time.Time { return cmp.Or(today, time.Now()).Add(ahead) }, HTTP: forge.HTTPOptions{Sleep: forgelab.NoSleep},
	}
}

// Try runs driftbot, whatever comes of it.
func (u *User) Try(args ...string) Outcome { return u.TryUntil(context.Background(), args...) }

// TryUntil is Try for a run that the test interrupts.
func (u *User) TryUntil(ctx context.Context, args ...string) Outcome {
	var stdout, stderr Buffer
	code := cli.Run(ctx, u.Build, u.System(&stdout, &stderr), args)
	return Outcome{code, stdout.String(), stderr.String()}
}

// Exits runs driftbot, which must exit with the code.
func (u *User) Exits(code int, args ...string) Outcome {
	u.T.Helper()
	r := u.Try(args...)
	if r.Code != code {
		u.T.Fatalf("driftbot %q exited with %d, want %d\n%s\n%s", args, r.Code, code, r.Stdout, r.Stderr)
	}
	return r
}

// Driftbot runs driftbot, which must succeed, and returns what it printed.
func (u *User) Driftbot(args ...string) string {
	u.T.Helper()
	return u.Exits(0, args...).Stdout
}

// Process returns driftbot as a process of its own, not yet started.
func (u *User) Process(args ...string) *exec.Cmd {
	cmd := exec.Command(forgelab.Try(os.Executable()).Must(u.T), args...)
	cmd.Dir = u.Dir
	cmd.Env = append(slices.Clone(u.Env), beDriftbot+"=1")
	return cmd
}
