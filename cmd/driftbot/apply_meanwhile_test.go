package main

import (
	"io"
	"os"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

// meanwhile is a person who does something else before they answer yes.
type meanwhile struct{ do func() }

func (m *meanwhile) Read(answer []byte) (int, error) {
	m.do()
	return copy(answer, "yes\n"), io.EOF
}

func (a *applier) answerAfter(do func()) result {
	a.keyboard = &meanwhile{do}
	defer func() { a.keyboard = nil }()
	return a.try("apply", a.dir, "--issue", "1")
}

const runsScript = `resource "terraform_data" "web" {
  provisioner "local-exec" { command = "sh run.sh" }
}`

func newScriptApplier(t *testing.T, script string) *applier {
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{"app/run.sh": "echo reviewed >>$APPLY_LOG\n" + script})
	a.review(runsScript)
	return a
}

func TestWhatChangesInTheCheckoutBeforeTheAnswerIsNotApplied(t *testing.T) {
	t.Parallel()
	a := newScriptApplier(t, "")
	edit := func() { a.write(map[string]string{"app/run.sh": "echo unreviewed >>$APPLY_LOG"}) }
	contains(t, a.answerAfter(edit).stderr, "changed while the plan was being made", "app/run.sh")

	a.tool(".", "git", "checkout", ".")
	commitElsewhere := func() {
		edit()
		a.tool(".", "git", "switch", "--quiet", "--create", "wip")
		a.tool(".", "git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--quiet", "--message=Try", "app/run.sh")
	}
	contains(t, a.answerAfter(commitElsewhere).stderr, "another commit")
	Equal(t, "applied", a.applied(), []string{})
}

func TestAScanOfOtherCodeThanWasAppliedIsNotPublished(t *testing.T) {
	t.Parallel()
	a := newScriptApplier(t, `echo 'resource "terraform_data" "experiment" {}' >>main.tf`)
	contains(t, a.exits(0, a.arguments()...).stderr, "has changed since the apply began")
	lacks(t, a.issue().Body+strings.Join(a.botComments(1), ""), "experiment")
	contains(t, a.lastWord(1), "**succeeded**")
}

func TestAScriptThatPrepareMakesIsNamed(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.configure("prepare: [[sh, -c, 'echo true >run.sh']]")
	a.review(runsScript)
	a.driftbot(a.arguments()...)
	contains(t, a.botComments(1)[0], "in no commit", "app/run.sh")
}

func TestAWrapperDoesNotRunAgainOverTheOnlyNewState(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.write(map[string]string{
		"app/sealed":  `{"version": 4, "serial": 1, "lineage": "11111111-1111-1111-1111-111111111111", "resources": []}`,
		"app/wrapper": "#!/bin/sh\nset -e\ncp sealed terraform.tfstate\ntofu \"$@\"\n[ \"$1\" != apply ] || cp terraform.tfstate sealed\n",
	})
	a.configure("command: [./wrapper]")
	a.review(logged("web", 2, "") + logged("db", 1, "; false"))
	a.exits(1, a.arguments()...)
	contains(t, a.read("app/terraform.tfstate"), `"web"`)

	t.Log("Nor does the next apply run it, until someone has seen to that state.")
	a.tickAll()
	a.refused("Put the state right")
	contains(t, a.read("app/terraform.tfstate"), `"web"`)
}

func TestAnApplyThatBeginsElsewhereBeforeTheAnswerComesFirst(t *testing.T) {
	t.Parallel()
	a := newScriptApplier(t, "")
	const begun = "`alice` is applying it.\n\n<!-- driftbot:due 2999-01-01T00:00:00Z -->\n<!-- driftbot:comment apply:by-hand -->"
	contains(t, a.answerAfter(func() { a.site.Comment(Writer, 1, begun) }).stderr, "is still running")
	Equal(t, "applied", a.applied(), []string{})
	Equal(t, "the bot's comments", len(a.botComments(1)), 0)
}

func TestAStateThatWasNeverPushedStopsAnApply(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.tickAll()
	for _, file := range []string{"app/errored.tfstate", "app/errored-123.tfstate"} {
		a.write(map[string]string{file: `{"version":4,"serial":3,"lineage":"11111111-1111-1111-1111-111111111111"}`})
		a.refused(a.path(file))
		Must(t, os.Remove(a.path(file)))
	}
	a.driftbot(a.arguments()...)
}

func TestAPushDuringThePromptStopsTheApply(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.tickAll()
	refused := a.answerAfter(func() { a.publish("Revert") })
	Equal(t, "exit code", refused.code, 1)
	contains(t, refused.stderr, "Pull or push first")
	Equal(t, "applied", a.applied(), nil)
}

func TestPrepareCannotHideAStateThatWasNeverPushed(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.configure("prepare: [[rm, -f, errored.tfstate]]")
	a.review(logged("web", 2, ""))
	a.write(map[string]string{"app/errored.tfstate": `{"version":4,"serial":3,"lineage":"11111111-1111-1111-1111-111111111111"}`})
	a.refused(a.path("app/errored.tfstate"))
}
