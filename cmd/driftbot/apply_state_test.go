package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/system/paths"
)

const copiesStateIn = `prepare: [[sh, -c, 'cp "$APPLY_LOG.store" %s']]`

func backendAt(path string) string {
	return fmt.Sprintf("terraform {\n  backend \"local\" { path = %q }\n}\n", path)
}

// newStoreApplier has web in a state that lies in a store outside the repository, and in no other place.
func newStoreApplier(t *testing.T, engine string) *applier {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), engine)
	a.setenv(fingerprintKey)
	a.write(map[string]string{"app/backend.tf": backendAt(a.log + ".store"), "app/main.tf": logged("web", 1, "")})
	a.deploy(strings.Replace(engine, "terragrunt", "tofu", 1))
	Must(t, os.RemoveAll(a.path("app/.terraform")))
	a.write(map[string]string{"app/backend.tf": ""})
	return a
}

func (a *applier) wrap(lines string) {
	a.write(map[string]string{"app/tf": "#!/bin/sh\n" + lines + "\nexec tofu \"$@\"\n"})
	a.configure("command: [./tf]")
}

func (a *applier) keepStateBehindHTTP() {
	var mutex sync.Mutex
	state := Try(os.ReadFile(a.log + ".store")).Must(a.t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if r.Method == http.MethodPost {
			state, _ = io.ReadAll(r.Body) // a broken one fails the test later
			return
		}
		_, _ = w.Write(state)
	}))
	a.t.Cleanup(server.Close)
	a.write(map[string]string{"app/backend.tf": fmt.Sprintf("terraform {\n  backend \"http\" { address = %q }\n}\n", server.URL)})
}

var keptState = regexp.MustCompile(`\.git/driftbot-kept/\S+\.tfstate`)

func TestAStateThatTheNextRunWouldNotGetIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		engine string
		setUp  func(a *applier)
	}{
		"prepare writes outside the repository": {"terraform", func(a *applier) {
			a.write(map[string]string{"app/backend.tf": backendAt(a.log + ".work")})
			a.configure(fmt.Sprintf(copiesStateIn, `"$APPLY_LOG.work"`))
		}},
		"prepare writes through a link": {"tofu", func(a *applier) {
			Must(a.t, os.Symlink(a.t.TempDir(), a.path("states")))
			a.write(map[string]string{"app/backend.tf": backendAt("../states/app")})
			a.configure(fmt.Sprintf(copiesStateIn, "../states/app"))
		}},
		"prepare fetches it when there is none": {"tofu", func(a *applier) {
			a.configure(`prepare: [[sh, -c, '[ -e terraform.tfstate ] || cp "$APPLY_LOG.store" terraform.tfstate']]`)
		}},
		"a wrapper copies it at init": {"tofu", func(a *applier) { a.wrap(`[ $1 != init ] || cp "$APPLY_LOG.store" terraform.tfstate`) }},
		"a wrapper fetches it when there is none": {"tofu", func(a *applier) {
			a.wrap(`[ $1 != plan ] || [ -e terraform.tfstate ] || cp "$APPLY_LOG.store" terraform.tfstate`)
		}},
		"a wrapper copies it to a workspace of its choice": {"tofu", func(a *applier) {
			a.wrap(`export TF_WORKSPACE=prod; d=terraform.tfstate.d/prod; mkdir -p $d; cp "$APPLY_LOG.store" $d/terraform.tfstate`)
		}},
		"a wrapper pushes it to a backend": {"tofu", func(a *applier) {
			a.keepStateBehindHTTP()
			a.wrap(`[ $1 != plan ] || tofu state push -force "$APPLY_LOG.store"`)
		}},
		"a hook copies it": {"terragrunt", func(a *applier) {
			a.write(map[string]string{
				"app/backend.tf":     backendAt(a.log + ".work"),
				"app/terragrunt.hcl": hook("before_hook", "cp $APPLY_LOG.store $APPLY_LOG.work"),
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			a := newStoreApplier(t, c.engine)
			c.setUp(a)
			a.review(logged("web", 1, "") + logged("db", 1, ""))
			failed := a.exits(1, a.arguments()...)
			contains(t, failed.stderr, "did not succeed")
			comment := strings.Join(a.botComments(1), "\n")
			lacks(t, comment, "state was saved", "**succeeded**")
			contains(t, a.issue().Body, isBlocked)
			kept := keptState.FindString(comment)
			contains(t, failed.stderr, a.path(kept))
			contains(t, a.read(kept), `"db"`)
			Equal(t, "its mode", Try(os.Stat(a.path(kept))).Must(t).Mode(), 0o600)

			t.Log("An ack does not make the old state do.")
			Must(t, os.RemoveAll(a.path("app/terraform.tfstate")))
			a.ask(1, "/driftbot ack")
			a.refused("a second time")

			a.tool(".", "cp", kept, a.log+".store")
			Must(t, os.RemoveAll(a.path("app/terraform.tfstate")))
			a.driftbot(a.arguments()...)
			Equal(t, "times that db was made", strings.Count(strings.Join(a.applied(), " "), "db"), 1)
			Equal(t, "open", a.issue().Open, false)
		})
	}
}

func TestAStateThatAWrapperPutsBackAtOnceIsNotSaidToBeSaved(t *testing.T) {
	a := newStoreApplier(t, "tofu")
	a.wrap(`cp "$APPLY_LOG.store" terraform.tfstate; [ $1 != apply ] || { tofu "$@"; exec cp "$APPLY_LOG.store" terraform.tfstate; }`)
	a.review(logged("web", 2, ""))
	a.exits(1, a.arguments()...)
	contains(t, a.issue().Body, isBlocked)
}

func TestALocalStateWhoseFileCannotBeFoundIsNotApplied(t *testing.T) {
	a := newStoreApplier(t, "tofu")
	a.wrap(`cp "$APPLY_LOG.store" "$APPLY_LOG.work"; export TF_CLI_ARGS_plan="-state=$APPLY_LOG.work" TF_CLI_ARGS_apply="-state=$APPLY_LOG.work"`)
	a.review(logged("web", 2, ""))
	a.refused("which file")
}

func TestAStateThatAWrapperStoresLeavesNoCopy(t *testing.T) {
	a := newStoreApplier(t, "tofu")
	a.wrap(`cp "$APPLY_LOG.store" terraform.tfstate; [ $1 != apply ] || { tofu "$@" && exec cp terraform.tfstate "$APPLY_LOG.store"; }`)
	a.review(logged("web", 2, ""))
	a.driftbot(a.arguments()...)
	Equal(t, "open", a.issue().Open, false)
	Equal(t, "copies", Try(filepath.Glob(a.path(".git/driftbot-kept/*/*"))).Must(t), nil)
}

func TestAnApplyDoesNotStartFromAnOlderStateThanTheLastOneLeft(t *testing.T) {
	for _, backend := range []string{"local", "http"} {
		t.Run(backend, func(t *testing.T) {
			a := newStoreApplier(t, "tofu")
			if backend == "http" {
				a.keepStateBehindHTTP()
			}
			a.tool("app", "tofu", "init")
			a.tool("app", "tofu", "state", "push", a.log+".store")
			before := a.tool("app", "tofu", "state", "pull")
			a.review(logged("web", 1, "") + logged("db", 1, ""))
			a.driftbot(a.arguments()...)

			address := regexp.MustCompile(`http://[^"]+`).FindString(a.read("app/backend.tf"))
			if address != "" {
				response, err := http.Post(address, "application/json", strings.NewReader(before))
				Must(t, err)
				Must(t, response.Body.Close())
			} else {
				a.write(map[string]string{"app/terraform.tfstate": before})
			}
			a.driftbot("run", a.dir)
			a.tickAll()
			a.refused("older than")
			a.refused("older than", "--forget-serial", "99")
			wayOut := regexp.MustCompile(`--forget-serial \d+`).FindString(a.exits(1, a.arguments()...).stderr)
			a.driftbot(a.arguments(strings.Fields(wayOut)...)...)
			Equal(t, "open", a.issue().Open, false)
		})
	}
}

// killApply kills driftbot during an apply of twoSteps, and lets the tool go on.
func (a *applier) killApply() {
	defer a.letGo()
	before := len(a.applied())
	process := a.process(a.arguments()...)
	Must(a.t, process.Start())
	eventually(a.t, "the provisioner", func() bool { return len(a.applied()) > before })
	Must(a.t, process.Process.Kill())
	_ = process.Wait() // it was killed
}

func TestAScanCannotOverwriteWhatAKilledApplyHasSaved(t *testing.T) {
	a := newStoreApplier(t, "tofu")
	a.write(map[string]string{"app/backend.tf": backendAt(a.log + ".work")})
	a.configure(fmt.Sprintf(copiesStateIn, `"$APPLY_LOG.work"`))
	a.review(twoSteps)
	a.killApply()
	eventually(t, "a copy of the state", func() bool {
		kept := Try(filepath.Glob(a.path(".git/driftbot-kept/*/*"))).Must(t)
		return len(kept) == 1 && strings.Contains(string(Try(os.ReadFile(kept[0])).Must(t)), `"db"`)
	})
	a.ahead = time.Minute
	a.driftbot("run", a.dir)
	a.ask(1, "/driftbot ack")
	a.refused(".git/driftbot-kept/")
}

func TestAnOrdinaryApplyWithCommandsIsNotTakenForLost(t *testing.T) {
	const encryption = `terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = "a long enough passphrase"
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
    plan { method = method.aes_gcm.m }
  }
}`
	for name, setUp := range map[string]func(a *applier){
		"its state and plan are encrypted": func(a *applier) {
			a.write(map[string]string{"app/backend.tf": encryption})
			a.wrap("")
		},
		"its state is in a folder below": func(a *applier) {
			a.write(map[string]string{"app/backend.tf": backendAt("states/app.tfstate")})
			a.wrap("")
		},
		"prepare decrypts a file in place": func(a *applier) {
			a.write(map[string]string{"app/sealed.txt": "sealed"})
			a.configure("prepare: [[sh, -c, 'grep sealed sealed.txt && echo open >sealed.txt']]")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab.NeedProviders(t, "local")
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.setenv(fingerprintKey)
			setUp(a)
			// Making the file again leaves the state as it was.
			code := fmt.Sprintf("resource \"local_file\" \"f\" {\n  filename = %q\n  content = \"x\"\n}\n", a.log+".out")
			a.change(code)
			a.deploy("tofu")
			Must(t, errors.Join(os.Remove(a.log+".out"), os.RemoveAll(a.path("app/.terraform"))))
			a.review(code)
			a.driftbot(a.arguments()...)
			Equal(t, "open", a.issue().Open, false)
		})
	}
}

func TestWhatAKilledApplyHasSavedIsNotSetAside(t *testing.T) {
	for name, setUp := range map[string]func(a *applier){
		"prepare":   func(a *applier) { a.configure(fmt.Sprintf(copiesStateIn, "terraform.tfstate")) },
		"a wrapper": func(a *applier) { a.wrap(`[ $1 != init ] || cp "$APPLY_LOG.store" terraform.tfstate`) },
	} {
		t.Run(name, func(t *testing.T) {
			a := newStoreApplier(t, "tofu")
			setUp(a)
			a.review(twoSteps)
			a.killApply()
			eventually(t, "the lock to go", func() bool { return !paths.Exists(a.path("app/.terraform.tfstate.lock.info")) })
			contains(t, a.botComments(1)[0], "`app/terraform.tfstate`")

			t.Log("Its comment goes before the bot has seen it.")
			a.site.Call(Admin, http.MethodDelete, commentAt(a.site.Comments(1)[0].ID), nil, nil)
			a.ahead = time.Minute
			a.refused("Put the state right")
			a.driftbot("run", a.dir)
			contains(t, a.issue().Body, isBlocked)

			a.ask(1, "/driftbot ack")
			for range 2 {
				refused := a.exits(1, a.arguments()...).stderr
				contains(t, refused, "is newer")
				lines := strings.Fields(refused)
				contains(t, string(Try(os.ReadFile(lines[len(lines)-1])).Must(t)), `"db"`)
			}
		})
	}
}

func TestOnlyAnAckLiftsABlock(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.wrap("export TOOL=$$")
	a.review(logged("web", 2, "; [ -e $APPLY_LOG.go ] || kill -9 $TOOL"))
	a.exits(1, a.arguments()...)
	a.letGo()
	failed := a.site.Comments(1)[0]
	for _, change := range []func(){
		func() { a.site.EditComment(Admin, failed.ID, failed.Body+"\n\nI am looking into it.") },
		func() { a.site.EditComment(Admin, failed.ID, "It **succeeded** after all.\n\n"+failed.Body) },
		func() { a.site.Call(Admin, http.MethodDelete, commentAt(failed.ID), nil, nil) },
	} {
		change()
		a.driftbot("run", a.dir)
		contains(t, a.issue().Body, isBlocked)
		a.refused("Put the state right")
	}
	a.ask(1, "/driftbot ack")
	a.driftbot(a.arguments()...)
}

func TestWhatPrepareWritesThroughALinkIsLentAndTakenBack(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	Must(t, os.Symlink(t.TempDir(), a.path("private")))
	Must(t, os.WriteFile(a.path("private/own.txt"), []byte("mine"), 0o600))
	a.configure("prepare: [[sh, -c, 'echo CANARY-1 | tee ../private/own.txt ../private/new.txt']]")
	a.review(`resource "terraform_data" "web" { input = [file("../private/own.txt"), file("../private/new.txt")] }`)
	a.driftbot(a.arguments()...)
	Equal(t, "times in the state", strings.Count(a.read("app/terraform.tfstate"), "CANARY-1") >= 2, true)
	Equal(t, "their file", a.read("private/own.txt"), "mine")
	Equal(t, "decrypted", paths.Exists(a.path("private/new.txt")), false)
}
