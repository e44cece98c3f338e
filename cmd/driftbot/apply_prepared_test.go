package main

import (
	"os"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/system/paths"
)

func TestAStateThatPrepareCopiesInHasToBeStored(t *testing.T) {
	for name, c := range map[string]struct{ keepsOwn, storesIt bool }{
		"the checkout has none": {}, "the checkout has the same": {keepsOwn: true}, "a wrapper stores it": {storesIt: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.setenv(fingerprintKey)
			settings := `prepare: [[sh, -c, 'cp "$APPLY_LOG.state" terraform.tfstate']]`
			if c.storesIt {
				settings += ", command: [./tf]"
				a.write(map[string]string{"app/tf": "#!/bin/sh\n[ \"$1\" = apply ] || exec tofu \"$@\"\n" +
					"tofu \"$@\" && cp terraform.tfstate \"$APPLY_LOG.state\"\n"})
			}
			a.configure(settings)
			a.change(logged("web", 1, ""))
			a.deploy("tofu")
			a.tool("app", "cp", "terraform.tfstate", a.log+".state")
			if !c.keepsOwn {
				Must(t, os.Remove(a.path("app/terraform.tfstate")))
			}
			a.review(logged("web", 2, ""))
			if c.storesIt {
				a.driftbot(a.arguments()...)
				Equal(t, "open", a.issue().Open, false)
				return
			}
			contains(t, a.exits(1, a.arguments()...).stderr, ".git/driftbot-kept/", "takes it from")
			contains(t, a.read("app/terraform.tfstate"), `"replicas":2`)
			comments := strings.Join(a.botComments(1), "\n")
			contains(t, comments, "**not saved**")
			lacks(t, comments, "state was saved", "**succeeded**")
			a.refused("Put the state right")
		})
	}
}

func TestTheNextApplyTakesBackWhatAKilledOneHadLent(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.write(map[string]string{
		".gitignore": a.read(".gitignore") + "*.txt\n", "app/own.txt": "mine",
		// The wrapper kills its parent, which is driftbot, once.
		"app/tf": "#!/bin/sh\n[ \"$1\" = plan ] && rm \"$APPLY_LOG.kill\" 2>/dev/null && { kill -9 $PPID; exit 1; }\nexec tofu \"$@\"\n",
	})
	a.configure("prepare: [[sh, -c, 'echo open | tee decrypted.txt own.txt']], command: [./tf]")
	a.review(logged("web", 2, ""))
	Must(t, os.WriteFile(a.log+".kill", nil, 0o600))
	Equal(t, "killed", a.process(a.arguments()...).Run() != nil, true)
	Equal(t, "left by the kill", a.read("app/decrypted.txt")+a.read("app/own.txt"), "open\nopen\n")
	a.driftbot(a.arguments()...)
	Equal(t, "decrypted", paths.Exists(a.path("app/decrypted.txt")), false)
	Equal(t, "their file", a.read("app/own.txt"), "mine")
}
