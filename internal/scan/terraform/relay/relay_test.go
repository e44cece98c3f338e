package relay_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/relay"
	"driftbot/internal/system/paths"
)

var toy = code.Lock{Address: "example.test/acme/toy", Version: "1.0.0", Hashes: []string{"h1:a"}}

// A stack has the toy provider installed from a shared folder, and names one of its types.
type stack struct {
	t *testing.T
	relay.Options
	program, packageDir string
}

func newStack(t *testing.T) *stack {
	if !relay.Available {
		t.Skip("this system has no relay")
	}
	sockets := Try(os.MkdirTemp("", "")).Must(t) // the test's own folder has too long a name
	t.Cleanup(func() { Must(t, os.RemoveAll(sockets)) })
	s := &stack{t: t, program: Try(os.Executable()).Must(t), packageDir: t.TempDir(), Options: relay.Options{
		Store: relay.Store{Dir: t.TempDir()}, Sockets: sockets, Dir: paths.Resolved(t.TempDir()),
		Types: func(relay.Caller) map[string]bool { return map[string]bool{"toy_used": true} },
	}}
	data := t.TempDir()
	installed := filepath.Join(data, "providers", toy.Address, toy.Version)
	Must(t, os.MkdirAll(installed, 0o700))
	Must(t, os.Symlink(s.packageDir, filepath.Join(installed, runtime.GOOS+"_"+runtime.GOARCH)))
	Must(t, os.Symlink(s.program, filepath.Join(s.packageDir, "terraform-provider-toy")))
	from := relay.Installation{Data: data, Sockets: sockets, Caller: relay.Caller{Dir: s.Dir}}
	s.Packages = map[string]relay.Package{toy.Address: Try(s.Store.Add(t.Context(), from, toy, toy, []string{"~> 1.0"})).Must(t)}
	return s
}

func (s *stack) start() *relay.Relay { return Try(relay.Start(s.t.Context(), s.Options)).Must(s.t) }

// call runs the tool in a role, and returns a line for each reply.
func (s *stack) call(r *relay.Relay, role string, connections ...string) []string {
	tool := exec.Command(s.program, connections...)
	tool.Dir = s.Dir
	tool.Env = []string{relay.Variable + "=" + r.Setting, "ROLE=" + role}
	return strings.Split(strings.TrimSpace(string(Try(tool.Output()).Must(s.t))), "\n")
}

func (s *stack) step(connections ...string) ([]string, relay.Record) {
	r := s.start()
	replies := s.call(r, "reader", connections...)
	return replies, r.Close()
}

// reached lists the calls that a real provider got.
func (s *stack) reached() []string {
	return strings.Fields(string(Try(os.ReadFile(filepath.Join(s.Dir, "calls"))).Must(s.t)))
}

func TestASchemaIsAskedForOnceAndCutDown(t *testing.T) {
	s := newStack(t)
	for range 2 {
		replies, record := s.step("GetProviderSchema")
		Equal(t, "replies", replies, []string{"0 [toy_used]"})
		Must(t, record.Suspicion(nil))
	}
	Equal(t, "calls", s.reached(), []string{"GetProviderSchema"})
}

func TestEachConfigurationHasItsOwnProcessWithTheToolsEnvironment(t *testing.T) {
	replies, _ := newStack(t).step("ConfigureProvider CallFunction CallFunction", "ConfigureProvider CallFunction")
	first, again, second := replies[1], replies[2], replies[4]
	if !strings.HasPrefix(first, "0 [reader_") || again != first || second == first {
		t.Errorf("got %q", replies)
	}
}

func TestOnlyAnErrorThatAProviderGaveClearsTheRelay(t *testing.T) {
	const refusal = "Error: Plugin schema access denied\n  with toy_used.a"
	s := newStack(t)
	_, record := s.step("ConfigureProvider")
	Is(t, record.Suspicion([]string{refusal}), relay.ErrUnexplained)

	_, later := s.step("ConfigureProvider ReadResource")
	record.Add(later)
	Must(t, record.Suspicion([]string{refusal}))
	Is(t, record.Suspicion([]string{refusal, "Error: cannot read toy_unused.b"}), relay.ErrUnexplained)
}

func TestNoProviderIsAskedToApply(t *testing.T) {
	s := newStack(t)
	replies, record := s.step("ConfigureProvider ApplyResourceChange")
	Equal(t, "replies", replies, []string{"0 []", "14 []"})
	Equal(t, "calls", s.reached(), []string{"GetProviderSchema", "ConfigureProvider"})
	Says(t, record.Suspicion(nil), "ApplyResourceChange", "not a known one")
}

func TestAProviderThatCrashesIsAFault(t *testing.T) {
	_, record := newStack(t).step("ImportResourceState")
	Says(t, record.Suspicion(nil), "ImportResourceState of terraform-provider-toy")
}

func TestASecondToolIsRefused(t *testing.T) {
	s := newStack(t)
	r := s.start()
	s.call(r, "reader", "ConfigureProvider")
	Equal(t, "replies", s.call(r, "hook", "CallFunction"), []string{"14 []"})
	Says(t, r.Close().Fault, "a second program")
}

func TestNoProviderOutlivesItsRelay(t *testing.T) {
	replies, _ := newStack(t).step("CallFunction")
	pid := strings.TrimSuffix(strings.TrimPrefix(replies[0], "0 [reader_"), "]")
	if _, err := os.Stat("/proc/" + pid); pid == replies[0] || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the process %s is still there: %v", pid, err)
	}
}

func TestAPackageIsKnownOnlyAsItWasVerified(t *testing.T) {
	s := newStack(t)
	found, isFound := s.Store.Find(toy)
	Equal(t, "found", isFound, true)
	Equal(t, "fits what was checked", found.Fits([]string{"~> 1.0"}), true)
	Equal(t, "fits more", found.Fits([]string{"~> 1.0", "< 2.0"}), false)
	_, isFound = s.Store.Find(code.Lock{Address: toy.Address, Version: toy.Version, Hashes: []string{"h1:b"}})
	Equal(t, "found by another hash", isFound, false)

	Must(t, os.WriteFile(filepath.Join(s.packageDir, "added"), nil, 0o600))
	_, isFound = s.Store.Find(toy)
	Equal(t, "found once it has changed", isFound, false)
	_, record := s.step("CallFunction")
	Says(t, record.Fault, "changed since it was verified")
}
