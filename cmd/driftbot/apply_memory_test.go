package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

// A stateServer is an HTTP backend with a state at each path.
type stateServer struct {
	url     string
	states  sync.Map
	refuses atomic.Bool
}

func newStateServer(t *testing.T) *stateServer {
	s := &stateServer{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		state, exists := s.states.Load(r.URL.Path)
		switch {
		case r.Method == http.MethodPost && s.refuses.Load():
			w.WriteHeader(http.StatusForbidden)
		case r.Method == http.MethodPost:
			text, _ := io.ReadAll(r.Body) // a broken one fails the test later
			s.states.Store(r.URL.Path, text)
		case exists:
			_, _ = w.Write(state.([]byte))
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *stateServer) backend(path string) string {
	return fmt.Sprintf("terraform {\n  backend \"http\" { address = %q }\n}\n", s.url+path)
}

// list has the bot scan these targets, each given as the keys of its entry.
func (a *applier) list(targets ...string) {
	text := applySettings + "issues: {dashboard: false}\ntargets:\n"
	for _, target := range targets {
		text += "- {allow_empty_state: true, engine: tofu, " + target + "}\n"
	}
	a.write(map[string]string{".driftbot.yaml": text})
	a.publish("List the targets")
	a.driftbot("run", a.dir)
}

// applyIssue ticks an issue's boxes and applies it from a checkout that has only what is committed. It returns the log.
func (a *applier) applyIssue(number, exitCode int, more ...string) string {
	a.t.Helper()
	a.tool(".", "git", "clean", "-fdxq")
	a.site.EditBody(Writer, number, strings.ReplaceAll(a.site.Issue(number).Body, "- [ ] ", "- [x] "))
	return a.exits(exitCode, append([]string{"apply", a.dir, "--issue", fmt.Sprint(number), "--yes"}, more...)...).stderr
}

// newBlockedApplier has made web, and could not store that.
func newBlockedApplier(t *testing.T, site *Site, hasState bool) (*applier, *stateServer) {
	a := newUnscannedApplier(t, site, "tofu")
	a.setenv(fingerprintKey)
	server := newStateServer(t)
	a.write(map[string]string{"app/backend.tf": server.backend("/app"), "app/base.tf": `resource "terraform_data" "base" {}`})
	if hasState {
		a.deploy("tofu")
	}
	a.write(map[string]string{"app/main.tf": logged("web", 1, "")})
	a.list("path: app")
	server.refuses.Store(true)
	a.applyIssue(1, 1)
	server.refuses.Store(false)
	contains(t, a.site.Issue(1).Body, isBlocked)
	return a, server
}

func TestABlockOutlivesItsTargetsName(t *testing.T) {
	t.Parallel()
	a, _ := newBlockedApplier(t, Gitea(t), true)
	a.tool(".", "git", "mv", "app", "prod")
	a.list("path: prod")
	a.setenv("DRIFTBOT_TOKEN=" + a.site.TokenOf(Writer))
	contains(t, a.applyIssue(2, 1), "issue 1", "Put the state right", "/driftbot ack")
	a.setenv("DRIFTBOT_TOKEN=" + a.site.BotToken(true))
	Equal(t, "open while it is blocked", a.site.Issue(1).Open, true)
	a.quietly("run", a.dir)

	a.ask(1, "/driftbot rescan")
	a.ask(1, "/driftbot ack")
	a.driftbot("run", a.dir)
	Equal(t, "open after the ack", a.site.Issue(1).Open, false)
	refused := a.applyIssue(2, 1)
	contains(t, refused, "older than", "issue 1")
	Equal(t, "applied", a.applied(), []string{"web"})
	a.applyIssue(2, 0, strings.Fields(regexp.MustCompile(`--forget-serial \d+`).FindString(refused))...)
}

func TestAFirstApplyBlocksOnlyItsOwnState(t *testing.T) {
	t.Parallel()
	a, server := newBlockedApplier(t, GitHub(t), false)
	a.write(map[string]string{"other/main.tf": server.backend("/other") + logged("web", 1, "")})
	a.list("path: app", "path: other")
	a.applyIssue(2, 0)

	a.write(map[string]string{"twin/main.tf": server.backend("/app") + logged("db", 1, "")})
	a.list("path: app", "path: other", "path: twin")
	contains(t, a.applyIssue(3, 1), "issue 1", "Put the state right")

	t.Log("An ack lifts it on a closed issue too.")
	Must(t, os.Remove(a.path("app/main.tf")))
	Must(t, os.Remove(a.path("app/base.tf")))
	a.list("path: app", "path: other", "path: twin")
	Equal(t, "open", a.site.Issue(1).Open, false)
	contains(t, a.applyIssue(3, 1), "issue 1", "Put the state right")
	a.ask(1, "/driftbot ack")
	contains(t, a.applyIssue(3, 1), "The state is missing")
}

func TestEachStateThatWasNotStoredLeadsBackToItsOwnPlace(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	server := newStateServer(t)
	a.write(map[string]string{"app/backend.tf": "terraform {\n  backend \"http\" {}\n}\n", "app/base.tf": `resource "terraform_data" "base" {}`})
	for _, name := range []string{"p", "q"} {
		a.write(map[string]string{"app/" + name + ".hcl": fmt.Sprintf("address = %q\n", server.url+"/"+name)})
		a.tool("app", "tofu", "init", "-reconfigure", "-backend-config="+name+".hcl")
		a.tool("app", "tofu", "apply", "-auto-approve")
	}
	a.write(map[string]string{"app/main.tf": logged("web", 1, "")})
	a.list("name: p, path: app, backend_config: [p.hcl]", "name: q, path: app, backend_config: [q.hcl]")
	server.refuses.Store(true)
	log := a.applyIssue(1, 1)
	named := regexp.MustCompile(`app/errored\S*\.tfstate`).FindString(a.botComments(1)[0])
	first := a.read(named)
	Equal(t, "the tool's own file", a.read("app/errored.tfstate"), first)
	a.site.EditBody(Writer, 2, strings.ReplaceAll(a.site.Issue(2).Body, "- [ ] ", "- [x] "))
	a.exits(1, "apply", a.dir, "--issue", "2", "--yes")
	Equal(t, "the first one's file is as it was", a.read(named) == first, true)
	server.refuses.Store(false)

	t.Log("The command holds whatever the checkout has selected.")
	a.tool("app", "tofu", "init", "-reconfigure", "-backend-config=q.hcl")
	a.write(map[string]string{"app/.terraform/environment": "mine"})
	a.tool(".", "sh", "-c", regexp.MustCompile(`TF_WORKSPACE=.* state push .*`).FindString(log))
	for path, hasWeb := range map[string]bool{"/p": true, "/q": false} {
		state, _ := server.states.Load(path)
		Equal(t, "web in "+path, strings.Contains(string(state.([]byte)), `"web"`), hasWeb)
	}
}

func TestATargetsNextIssueTakesOverItsBlock(t *testing.T) {
	t.Parallel()
	a, _ := newBlockedApplier(t, GitHub(t), true)
	a.change("")
	a.driftbot("run", a.dir)
	Equal(t, "open", a.site.Issue(1).Open, false)
	a.site.GitHub.Age(a.site.Repo, 30*when.Day)
	a.ahead = 30 * when.Day
	a.change(logged("web", 1, ""))
	a.driftbot("run", a.dir)
	contains(t, a.site.Issue(2).Body, isBlocked)
	contains(t, a.applyIssue(2, 1), "Put the state right")
}

func TestAStateInTheCheckoutIsSaidToBeOnlyThere(t *testing.T) {
	t.Parallel()
	const said = "only the file"
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{"app/main.tf": logged("web", 1, "")})
	a.list("path: app")
	a.tickAll()

	t.Log("The shipped workflows stop before it.")
	for _, name := range []string{"github", "gitea"} {
		workflow := Try(os.ReadFile(filepath.Join(lab.Root(), "deploy/workflows", name+"-apply.yml"))).Must(t)
		contains(t, string(workflow), `DRIFTBOT_THROWAWAY_CHECKOUT: "true"`)
	}
	a.setenv("DRIFTBOT_THROWAWAY_CHECKOUT=true")
	a.refused("app/terraform.tfstate")
	a.setenv("DRIFTBOT_THROWAWAY_CHECKOUT=false")

	done := a.exits(0, a.arguments()...)
	for _, text := range []string{done.stdout, done.stderr, a.botComments(1)[0]} {
		contains(t, text, said, "app/terraform.tfstate")
	}

	t.Log("A move does not make up for losing it.")
	a.tool(".", "git", "clean", "-fdxq")
	a.tool(".", "git", "mv", "app", "prod")
	a.list("path: prod")
	contains(t, a.applyIssue(2, 1), "The state is missing", "issue 1")
}

func TestAThrowawayCheckoutTrustsNoCommandToStoreTheState(t *testing.T) {
	a := newStoreApplier(t, "tofu")
	a.wrap(`cp "$APPLY_LOG.store" terraform.tfstate`)
	a.review(logged("web", 2, ""))
	a.refused("thrown away", "--throwaway-checkout")
}

func TestAStateThatFlagsSendElsewhereIsNotCalledSaved(t *testing.T) {
	a := newStoreApplier(t, "tofu")
	a.write(map[string]string{"app/backend.tf": backendAt(a.log + ".store")})
	a.configure("env: {TF_CLI_ARGS_apply: -state-out=new.json}")
	a.review(logged("web", 2, ""))
	a.refused("outlives this run", "--throwaway-checkout")

	contains(t, a.applyIssue(1, 1), "the next run would get an older state")
	contains(t, a.site.Issue(1).Body, isBlocked)
}

func TestAThrowawayCheckoutNeedsALocalStateToOutliveIt(t *testing.T) {
	for name, c := range map[string]struct {
		// file is the state's, in which LOG stands for a path outside the checkout.
		file, prepare, refusal string
	}{
		"prepare copies it in":      {"terraform.tfstate", "terraform.tfstate", "only the file app/terraform.tfstate"},
		"prepare copies it outside": {"LOG.copy", `"$APPLY_LOG.copy"`, "outlives this run"},
		"it is new":                 {"LOG.new", "", "outlives this run"},
		"it was there":              {"LOG.store", "", ""},
		"it was there before":       {"LOG.store", "unused.tfstate.copy", ""},
	} {
		t.Run(name, func(t *testing.T) {
			a := newStoreApplier(t, "tofu")
			a.write(map[string]string{"app/backend.tf": backendAt(strings.Replace(c.file, "LOG", a.log, 1))})
			if c.prepare != "" {
				a.configure(fmt.Sprintf(copiesStateIn, c.prepare))
			}
			a.review(logged("web", 2, ""))
			if c.refusal != "" {
				a.refused(c.refusal, "--throwaway-checkout")
				return
			}
			a.driftbot(a.arguments("--throwaway-checkout")...)
			Equal(t, "applied", a.applied(), []string{"web", "web"})
		})
	}
}

func TestAnApplyForgetsTheBackendThatTheCheckoutRemembers(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	server := newStateServer(t)
	a.write(map[string]string{"app/backend.tf": server.backend("/prod"), "app/main.tf": logged("web", 1, "")})
	a.list("name: prod, path: app")
	a.tool("app", "tofu", "init", "-backend-config=address="+server.url+"/staging")
	remembered := a.read("app/.terraform/terraform.tfstate")
	a.tickAll()
	a.exits(0, a.arguments()...)
	for path, want := range map[string]bool{"/prod": true, "/staging": false} {
		_, has := server.states.Load(path)
		Equal(t, "a state at "+path, has, want)
	}
	Equal(t, "the checkout's backend", a.read("app/.terraform/terraform.tfstate"), remembered)
}
