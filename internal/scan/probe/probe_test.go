package probe_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/probe"
	"driftbot/internal/system/paths"
)

// setup is a target whose engine has finished.
type setup struct {
	// incomplete is what the engine could not scan.
	incomplete string
	policy     assess.Policy
	limits     engine.Limits
	files      map[string]string
}

func (setup) Secrets(secrets *redact.Secrets) { secrets.Add("known-canary") }

func (s setup) Describe(out *assess.Builder) error {
	if s.incomplete != "" {
		out.Incomplete(s.incomplete)
	}
	return nil
}

// run runs the probes of a target, given as the entries of a YAML flow mapping. No report may hold a canary.
func (s setup) run(t *testing.T, entries string) drift.Report {
	t.Helper()
	settings := forgelab.Try(config.ParseRepository("test.yaml", []byte("targets: [{"+entries+"}]"), builtin.Engines().Choices())).Must(t)
	target := engine.Target{Name: "stack", Config: settings.Targets[0], Root: t.TempDir(), TempDir: t.TempDir(), Path: "stack", Limits: s.limits,
		Env: []string{"PATH=" + os.Getenv("PATH"), "WORD=env-canary\n"}}
	lab.WriteFiles(t, target.Dir(), map[string]string{"label.sh": "#!/bin/sh\nexit 1\n", "plain.txt": ""})
	lab.WriteFiles(t, target.Dir(), s.files)
	probed, err := probe.Run(t.Context(), target)
	report := assess.Report(assess.Heading{}, s.policy, s, probed, assess.Failure(err)).Report
	if text := forgelab.Try(json.Marshal(report)).Must(t); strings.Contains(string(text), "canary") {
		t.Errorf("a secret is in the report: %s", text)
	}
	return report
}

// expect runs a probe as a check and as a health check. Both must give the reason.
func (s setup) expect(t *testing.T, settings string, status drift.Status, reason string) {
	t.Helper()
	report := s.run(t, fmt.Sprintf("checks: {name: It holds, %[1]s}, health: {name: It lives, %[1]s}", settings))
	said := report.Error
	for _, item := range report.Items {
		said += string(item.Detail)
	}
	health := report.Health[0]
	if report.Status != status || health.Passed != (status == drift.Clean) || !strings.Contains(said, reason) || !strings.Contains(string(health.Detail), reason) {
		t.Errorf("{%s}: got %s, %q and %+v; want %s and %q", settings, report.Status, said, health, status, reason)
	}
}

type outcome struct {
	status drift.Status
	reason string
}

func TestCommands(t *testing.T) {
	t.Setenv("ONLY_DRIFTBOTS", "set")
	for settings, want := range map[string]outcome{
		`run: [test, -f, plain.txt]`:                          {drift.Clean, ""},
		`run: [sh, -c, 'test -z "$ONLY_DRIFTBOTS"']`:          {drift.Clean, ""},
		`run: [printf, ' a\r\nb\r\n'], expect: "a\nb"`:        {drift.Clean, ""},
		`run: [echo, '$(x)', b], contains: ['$(x)', b]`:       {drift.Clean, ""},
		`run: [echo, v12], matches: '^v\d+$'`:                 {drift.Clean, ""},
		`run: [sh, -c, 'echo noise >&2'], expect: ""`:         {drift.Clean, ""},
		`run: ./label.sh`:                                     {drift.Drifted, "exits with 1"},
		`run: [sh, -c, 'exit 3'], fail_codes: 3`:              {drift.Drifted, "exits with 3"},
		`run: [echo, output-canary], expect: ""`:              {drift.Drifted, "`expect`"},
		`run: [echo, a], contains: [a, wanted-canary]`:        {drift.Drifted, "`contains`"},
		`run: [echo, a], matches: b`:                          {drift.Drifted, "`matches`"},
		`run: [sh, -c, 'exit 2'], fail_codes: 1`:              {drift.Partial, "not among its `fail_codes`"},
		`run: [no-such-program, argument-canary]`:             {drift.Partial, "not installed"},
		`run: ./plain.txt`:                                    {drift.Partial, "chmod +x"},
		`run: [sh, -c, no-such-program]`:                      {drift.Partial, "exits with 127"},
		`run: [sh, -c, 'kill -9 $$']`:                         {drift.Partial, "a signal"},
		`run: [sleep, 600], timeout: 1s`:                      {drift.Partial, "longer than 1s"},
		`run: [head, -c, 20000000, /dev/zero], contains: [x]`: {drift.Partial, "more than the limit"},
	} {
		setup{}.expect(t, settings, want.status, want.reason)
	}
}

func TestRequests(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch user, password, _ := r.BasicAuth(); r.URL.Path {
		case "/ok":
			_, _ = fmt.Fprintln(w, "ok", r.Host, r.Header.Get("X-Word"), user+password)
		case "/moved":
			http.Redirect(w, r, "/ok", http.StatusFound)
		case "/stream":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			http.Error(w, r.URL.RawQuery+r.Header.Get("Authorization"), http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	addresses := strings.NewReplacer("URL", server.URL, "CLOSED", closed.URL, "HOST", server.Listener.Addr().String())
	for settings, want := range map[string]outcome{
		`http: "URL/ok"`:                 {drift.Clean, ""},
		`http: "URL/stream"`:             {drift.Clean, ""},
		`http: "URL/moved", status: 302`: {drift.Clean, ""},
		`http: "http://a:pass-canary@HOST/ok", contains: apass-canary`:                           {drift.Clean, ""},
		`http: "URL/ok", headers: {X-Word: "${WORD}", host: inner}, expect: ok inner env-canary`: {drift.Clean, ""},
		`http: "URL/ok", headers: {X-Word: "${WORD}"}, expect: other`:                            {drift.Drifted, "`expect`"},
		`http: "URL/down?token=query-canary"`:                                                    {drift.Drifted, "503 Service Unavailable"},
		`http: "URL/down", headers: {Authorization: Plain header-canary}`:                        {drift.Drifted, "503"},
		`http: "URL/moved"`:                            {drift.Drifted, "follows no redirect"},
		`http: "CLOSED/path-canary"`:                   {drift.Partial, "connection refused"},
		`http: "URL/%zz-canary"`:                       {drift.Partial, "not a valid URL"},
		`http: "URL/ok", headers: {A: "${UNSET}"}`:     {drift.Partial, "${UNSET} is not set"},
		`http: "URL/stream", contains: x, timeout: 1s`: {drift.Partial, "longer than 1s"},
	} {
		setup{policy: assess.Policy{Values: redact.All}}.expect(t, addresses.Replace(settings), want.status, want.reason)
	}
}

func TestOwnAuthority(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	s := setup{files: map[string]string{"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))}}
	request := fmt.Sprintf("http: %q", server.URL)
	s.expect(t, request, drift.Partial, "unknown authority")
	s.expect(t, request+", ca_file: plain.txt", drift.Partial, "no PEM certificate")
	s.expect(t, request+", ca_file: ca.pem", drift.Clean, "")
}

func TestForbiddenProbesDoNotRunAndDoNotPass(t *testing.T) {
	var asked atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Store(true) }))
	defer server.Close()
	marker := t.TempDir() + "/ran"
	setup{limits: engine.Limits{NoHTTP: true}}.expect(t, fmt.Sprintf("http: %q", server.URL), drift.Partial, "allows no requests")
	setup{limits: engine.Limits{NoCommands: true}}.expect(t, "run: [touch, "+marker+"]", drift.Partial, "allows no commands")
	if _, err := os.Stat(marker); err == nil || asked.Load() {
		t.Error("a forbidden probe ran")
	}
}

func TestOutputFollowsTheValuesSettingAndIsNoPartOfTheFingerprint(t *testing.T) {
	fingerprints := map[string]bool{}
	for _, c := range []struct {
		policy       assess.Policy
		prints, want string
	}{
		{assess.Policy{}, "no label", "exits with 1"},
		{assess.Policy{Values: redact.None, SafeAttributes: []string{"output"}}, "no label", "exits with 1"},
		{assess.Policy{SafeAttributes: []string{"output"}}, "no label", "exits with 1: `no label`"},
		{assess.Policy{Values: redact.All}, `two\nlines`, "exits with 1: `two lines`"},
		{assess.Policy{Values: redact.All}, "got known-canary", "exits with 1"},
		{assess.Policy{Values: redact.All}, "password=shape-canary", "exits with 1"},
	} {
		item := setup{policy: c.policy}.run(t, `checks: {name: A, run: [sh, -c, 'printf "`+c.prints+`" >&2; exit 1']}`).Items[0]
		forgelab.Equal(t, "the detail", string(item.Detail), c.want)
		fingerprints[item.Fingerprint()] = true
	}
	forgelab.Equal(t, "the number of fingerprints", len(fingerprints), 1)
}

func TestItems(t *testing.T) {
	report := setup{policy: assess.Policy{Ignore: []config.Ignore{{Address: []string{"Accepted"}}}}}.run(t,
		`checks: [{name: Label, run: ./label.sh, risk: high}, {name: Label, run: "false"}, {name: Accepted, run: "false"}]`)
	forgelab.Equal(t, "the items", report.Items, []drift.Item{
		{Address: "Label", Action: drift.Check, Cause: drift.Unknown, Risk: drift.High, Detail: "exits with 1", File: "stack/label.sh", Probe: true},
		{Address: "Label (2)", Action: drift.Check, Cause: drift.Unknown, Risk: drift.Medium, Detail: "exits with 1", Probe: true},
	})
}

func TestStatus(t *testing.T) {
	forgelab.Equal(t, "with only a failing health check", setup{}.run(t, "health: {name: A, run: no-such-program}").Status, drift.Clean)
	report := setup{incomplete: "earlier"}.run(t, "checks: {name: A, run: no-such-program}")
	forgelab.Equal(t, "the outcome", []any{report.Status, report.Error},
		[]any{drift.Partial, "earlier\nThe check \"A\" could not run: no-such-program is not installed, or not on PATH"})
}

func TestCancelledProbesAreNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	target := engine.Target{Root: t.TempDir(), TempDir: t.TempDir(), Env: os.Environ(), Config: config.Target{Health: []config.Probe{{Name: "A", Run: []string{"true"}}}}}
	forgelab.Is(t, forgelab.Try(probe.Run(ctx, target)).Err(), context.Canceled)
}

func TestMistakesInTheFile(t *testing.T) {
	for settings, want := range map[string]string{
		`run: "true"`:                              "needs a `name`",
		`name: A`:                                  "either `run` or `http`",
		`name: A, run: a, http: "http://a"`:        "either `run` or `http`",
		`name: A, run: kubectl get nodes`:          "no shell reads",
		`name: A, run: a, status: 200`:             "only to `http`",
		`name: A, run: a, fail_codes: 0`:           "from 1 to 255",
		`name: A, run: a, matches: "("`:            "not a regular expression",
		`name: A, http: "http://a", fail_codes: 1`: "only to `run`",
		`name: A, http: "http://a", status: 42`:    "from 100 to 599",
		`name: A, http: example.test/health`:       "starts with http://",
	} {
		_, err := config.ParseRepository("test.yaml", []byte("targets:\n- checks: {"+settings+"}"), builtin.Engines().Choices())
		forgelab.Says(t, err, "test.yaml:2:", want)
	}
}

// narrowed is an engine that left out a part of its target.
type narrowed struct{ setup }

func (narrowed) Describe(out *assess.Builder) error {
	out.Gap(drift.Gap{What: "the rest", Wide: true})
	return nil
}

func TestAnEnginesGapDoesNotHideACheckThatPasses(t *testing.T) {
	target := engine.Target{Root: t.TempDir(), TempDir: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH")}}
	target.Config.Checks = []config.Probe{{Name: "It holds", Run: []string{"true"}}}
	gap := assess.Report(assess.Heading{}, assess.Policy{}, narrowed{}, forgelab.Try(probe.Run(t.Context(), target)).Must(t)).NotChecked[0]
	hides := func(address string) bool { return gap.Hides(drift.Item{Address: address}, "") }
	forgelab.Equal(t, "whether it hides the check, and something else", []bool{hides("It holds"), hides("other")}, []bool{false, true})
}

func TestACommandLeavesTheWorkingCopyAlone(t *testing.T) {
	settings := forgelab.Try(config.ParseRepository("test.yaml", []byte(`targets: [{checks: {name: It holds, expect: kept, run: [sh, -c, "cat ../notes; rm ../notes; touch out"]}}]`),
		builtin.Engines().Choices())).Must(t)
	target := engine.Target{Config: settings.Targets[0], Root: t.TempDir(), TempDir: t.TempDir(), Path: "stack", Env: []string{"PATH=" + os.Getenv("PATH")}}
	lab.WriteFiles(t, target.Root, map[string]string{"notes": "kept", "stack/main.tf": ""})
	report := assess.Report(assess.Heading{}, assess.Policy{}, forgelab.Try(probe.Run(t.Context(), target)).Must(t)).Report
	forgelab.Equal(t, "the status", report.Status, drift.Clean)
	forgelab.Equal(t, "the notes and the output", []bool{paths.Exists(target.Root + "/notes"), paths.Exists(target.Dir() + "/out")}, []bool{true, false})
}
