package program_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/scan/terraform/program"
)

// release stands in for a tool that only says its version.
func release(version string) string {
	return "#!/bin/sh\necho '{\"terraform_version\": \"" + version + "\"}'\n"
}

func TestWhichReleasePlans(t *testing.T) {
	for _, c := range []struct {
		pinned, required, want string
		mismatch, unfit        bool
	}{
		{want: "1.8.0"},
		{required: ">= 1.6", want: "1.8.0"},
		{required: "~> 1.9.0", want: "1.9.1"},
		{required: ">= 1.9", want: "1.10.0"},
		{required: ">= 2", want: "1.8.0", unfit: true},
		{pinned: "v1.9.0", want: "1.9.0"},
		{pinned: "1.9", want: "1.9.1"},
		{pinned: "1.1", want: "1.8.0", mismatch: true},
		{pinned: "latest", want: "1.8.0"},
	} {
		target := newTarget(t, files{
			"bin/tofu": release("1.8.0"), "bin/tofu-1.9.0": release("1.9.0"), "bin/tofu1.9.1": release("1.9.1"),
			"bin/tofu1.10.0": release("1.10.0"), "bin/terraform2.0.0": release("2.0.0"), ".opentofu-version": c.pinned + "\n",
		})
		target.Engine = program.Tofu
		found, err := new(program.Finder).Of(t.Context(), target, program.Needs{Version: c.required}, target.Env)
		if err != nil || found.Name() != "OpenTofu "+c.want || (found.Mismatch() != "") != c.mismatch || (found.Unfit() != nil) != c.unfit {
			t.Errorf("%+v: got %s and %v; mismatch: %q; unfit: %v", c, found.Name(), err, found.Mismatch(), found.Unfit())
		}
	}
}

func TestOnlyTheToolThatFitsIsChosen(t *testing.T) {
	target := newTarget(t, files{
		"bin/tofu": release("1.11.5"), "bin/terraform": release("1.15.5"),
		"a/versions.tf": "terraform {\n required_version = \">= 1.12\"\n}\n",
	})
	if got := program.Choose(target); got.Engine != program.Terraform {
		t.Errorf("got %+v", got)
	}
}

func TestAProgramThatWillNotDoSaysWhatIsNeeded(t *testing.T) {
	for want, content := range map[string]files{"install OpenTofu": {}, "gave no version": {"bin/tofu": "#!/bin/sh\necho Usage\n"}} {
		target := newTarget(t, content)
		target.Engine = program.Tofu
		if _, err := new(program.Finder).Of(t.Context(), target, program.Needs{}, target.Env); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTerragruntNeedsItsRunCommand(t *testing.T) {
	for help, isNewEnough := range map[string]bool{
		"   run-all  Run all": false, "   run  Run one\n   run-all  Run all": true, "   run  Run one": true,
	} {
		target := newTarget(t, files{"bin/terragrunt": "#!/bin/sh\necho '" + help + "'\n"})
		if err := new(program.Finder).CheckTerragrunt(t.Context(), target, target.Root+"/bin/terragrunt"); (err == nil) != isNewEnough {
			t.Errorf("%q: got %v", help, err)
		}
	}
}

func TestAnAnswerIsRememberedAndAFailureIsNot(t *testing.T) {
	var finder program.Finder
	if _, err := finder.Remembered("key", func() (string, error) { return "", errors.New("interrupted") }); err == nil {
		t.Error("the failure is lost")
	}
	for _, answer := range []string{"first", "second"} {
		if got, err := finder.Remembered("key", func() (string, error) { return answer, nil }); got != "first" || err != nil {
			t.Errorf("got %q and %v, want the first answer", got, err)
		}
	}
}
