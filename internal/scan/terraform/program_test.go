package terraform_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"driftbot/internal/lab"
)

func TestAProgramThatIsNamedForAFittingVersionIsUsed(t *testing.T) {
	r := newRepository(t, files{"main.tf": holding("1")})
	r.apply("tofu", ".")
	program, err := exec.LookPath("tofu")
	r.must(err)
	// Each is the real tool, which is not shown the constraint.
	release := func(version string) string {
		return fmt.Sprintf("#!/bin/sh\n[ \"$1\" = version ] && exec echo '{\"terraform_version\": \"%s\"}'\nrm -f versions.tf\nexec %q \"$@\"\n", version, program)
	}
	bin := t.TempDir()
	lab.WriteFiles(t, bin, files{"tofu1.8.5": release("1.8.5"), "tofu1.9.1": release("1.9.1"), "tofu-1.9.0": release("1.9.0"), "tofu1.10.0": release("1.10.0")})
	r.setenv("PATH=" + os.Getenv("PATH") + ":" + bin)
	r.write(files{"versions.tf": "terraform {\n required_version = \"~> 1.9.0\"\n}\n"})
	assertEqual(t, r.expectRoot("clean").Tool, "OpenTofu 1.9.1")
}
