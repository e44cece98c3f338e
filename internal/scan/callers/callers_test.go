package callers_test

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/callers"
)

// A stack has outside changes, and is its own log.
type stack struct {
	// sizes has the live size of each resource, and by its callers, the last first.
	sizes map[string]int
	by    map[string]string
	err   error
	asked []string
}

func (s *stack) Place() (account, region string) { return "1", "here" }

func (s *stack) Try(context.Context) error { return nil }

func (s *stack) Ask(_ context.Context, questions []assess.Question) (answers []drift.ChangedBy, _ error) {
	for _, question := range questions {
		s.asked = append(s.asked, question.Address)
		answer := drift.ChangedBy{NotFound: true}
		if names := strings.Fields(s.by[question.Address]); len(names) > 0 {
			answer = drift.ChangedBy{Who: names[0], Earlier: names[1:], Call: "Resize"}
		}
		if s.err != nil {
			break
		}
		answers = append(answers, answer)
	}
	return answers, s.err
}

func (s *stack) Secrets(secrets *redact.Secrets) { secrets.Add("canary-in-a-name") }

func (s *stack) Describe(out *assess.Builder) error {
	out.ReadsLogs(s)
	for _, address := range []string{"low", "coded", "high"} {
		size, differs := s.sizes[address]
		if !differs {
			continue
		}
		subject := &hazard.Subject{Item: drift.Item{Address: address, Action: drift.Update}, Logged: drift.Logged{Name: address}}
		subject.Leaves = diff.Compare(diff.Input{Before: map[string]any{"size": float64(size)}, After: map[string]any{"size": 1.0}})
		subject.Leaves[0].Cause = drift.Outside
		switch address {
		case "high":
			subject.Item.Risk = drift.High
		case "coded":
			subject.Leaves[0].Cause = drift.Code
		}
		out.Add(subject)
	}
	return nil
}

type sweeps struct {
	callers.Finder
	stack
	t *testing.T
}

func newSweeps(t *testing.T, by map[string]string) *sweeps {
	s := &sweeps{t: t, stack: stack{sizes: map[string]int{"low": 2, "coded": 2, "high": 2}, by: by}}
	s.Finder = callers.Finder{Now: time.Now(), Log: slog.New(slog.DiscardHandler)}
	s.loseCache()
	return s
}

func (s *sweeps) loseCache() { s.CacheFile = filepath.Join(s.t.TempDir(), "callers.json") }

func (s *sweeps) assess(name string, found *stack) assess.Assessment {
	policy := assess.Policy{Ignore: []config.Ignore{{By: []string{"scaler"}}}}
	return assess.Report(assess.Heading{Target: name, Context: drift.Context{ScannedAt: s.Now}}, policy, found)
}

// expect sweeps, and holds what was asked about and who is named against those lists.
func (s *sweeps) expect(asked, named string) drift.Report {
	s.t.Helper()
	s.asked = nil
	results := []assess.Assessment{s.assess("app", &s.stack)}
	s.Name(s.t.Context(), results)
	var items []string
	for _, item := range results[0].Items {
		items = append(items, item.Address+":"+item.ChangedBy.Who)
	}
	if difference := cmp.Diff([]string{asked, named}, []string{strings.Join(s.asked, " "), strings.Join(items, " ")}); difference != "" {
		s.t.Errorf("-want +got:\n%s", difference)
	}
	return results[0].Report
}

func (s *sweeps) write(report drift.Report) {
	s.Issues = map[string]drift.Known{"app": {Callers: report.Attributions()}}
}

func TestEachFindingIsAskedAboutOnceAndTheRiskiestFirst(t *testing.T) {
	s := newSweeps(t, map[string]string{"high": "alice", "low": "ci/canary-in-a-name"})
	const named = "high:alice coded: low:ci/[hidden]"
	s.expect("high low", named)
	s.Now = s.Now.Add(time.Hour)
	s.write(s.expect("", named))
	s.loseCache()
	s.expect("", named)

	s.sizes["high"] = 3
	s.by["high"] = "bob"
	s.expect("high", "high:bob coded: low:ci/[hidden]")
}

func TestAFindingThatComesBackIsAskedAboutAgain(t *testing.T) {
	s := newSweeps(t, map[string]string{"low": "scaler"})
	s.sizes = map[string]int{"low": 2}
	s.expect("low", "")
	s.sizes = nil
	s.expect("", "")
	s.sizes = map[string]int{"low": 2}
	s.by["low"] = "mallory"
	s.expect("low", "low:mallory")
}

func TestAnIgnoreNeedsEveryCaller(t *testing.T) {
	s := newSweeps(t, map[string]string{"high": "scaler mallory", "low": "scaler"})
	s.write(s.expect("high low", "high:scaler coded:"))
	s.expect("", "high:scaler coded:")

	s.loseCache()
	s.Now = s.Now.Add(time.Hour)
	s.err = assess.ErrLogRefuses
	s.expect("low", "high:scaler coded:")
}

func TestACallThatComesLateGetsOneMoreChance(t *testing.T) {
	s := newSweeps(t, map[string]string{"low": "scaler"})
	s.write(s.expect("high low", "high: coded:"))
	s.expect("", "high: coded:")
	s.Now = s.Now.Add(time.Hour)
	s.by["low"] = "mallory scaler"
	s.write(s.expect("high low", "high: coded: low:mallory"))
	s.Now = s.Now.Add(24 * time.Hour)
	s.expect("", "high: coded: low:mallory")
	s.loseCache()
	s.expect("", "high: coded: low:mallory")
}

func TestAnApplyHidesWhatTheIssueDoes(t *testing.T) {
	s := newSweeps(t, map[string]string{"low": "scaler"})
	s.write(s.expect("high low", "high: coded:"))
	s.sizes["low"] = 5
	s.by = map[string]string{"low": "mallory", "high": "scaler"}
	s.AsReviewed = true
	s.write(s.expect("", "high: coded:"))

	s.AsReviewed = false
	s.expect("low", "high: coded: low:mallory")
}

func TestARefusalStopsTheAccountAndAnyOtherFailureOneStack(t *testing.T) {
	for err, want := range map[error][]string{assess.ErrLogRefuses: {"high"}, errors.New("expired"): {"high", "low"}} {
		s := newSweeps(t, nil)
		s.err = err
		other := &stack{sizes: map[string]int{"low": 2}}
		s.Name(t.Context(), []assess.Assessment{s.assess("a", other), s.assess("b", &s.stack)})
		if got := slices.Concat(s.asked, other.asked); !slices.Equal(got, want) {
			t.Errorf("%v: asked about %q, want %q", err, got, want)
		}
	}
}
