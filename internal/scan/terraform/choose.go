package terraform

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/paths"
	"driftbot/internal/proc"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/textfile"
)

const lockFile = ".terraform.lock.hcl"

// chooseTool picks the tool for the stack in dir, which lies in the repository at root.
func chooseTool(root, dir string, environment []string) drift.Engine {
	if paths.Exists(filepath.Join(dir, code.UnitFile)) {
		return Terragrunt
	}
	return choosePlanner(root, dir, environment)
}

// choosePlanner picks OpenTofu or Terraform. The evidence nearest to the stack wins.
func choosePlanner(root, dir string, environment []string) drift.Engine {
	entries, _ := os.ReadDir(dir) // an unreadable folder fails later, with the tool's own message
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return code.IsSource(e.Name()) && strings.Contains(e.Name(), ".tofu") }) {
		return Tofu
	}
	pinned, pinnedIn := versionFile(root, dir)
	lock, _ := os.ReadFile(filepath.Join(dir, lockFile))
	switch {
	case pinnedIn == dir:
		return pinned
	case bytes.Contains(lock, []byte(`provider "registry.opentofu.org/`)):
		return Tofu
	case bytes.Contains(lock, []byte(`provider "registry.terraform.io/`)):
		return Terraform
	case pinned != "":
		return pinned
	}
	if _, err := proc.LookPath("tofu", dir, environment); err != nil {
		if _, err := proc.LookPath("terraform", dir, environment); err == nil {
			return Terraform
		}
	}
	return Tofu
}

var (
	pinsTofu      = regexp.MustCompile(`(?m)^\s*"?(opentofu|tofu)"?[\s=]`)
	pinsTerraform = regexp.MustCompile(`(?m)^\s*"?terraform"?[\s=]`)
)

// versionFile returns the tool that the nearest version manager's file pins, and that file's folder.
func versionFile(root, dir string) (drift.Engine, string) {
	for ; ; dir = filepath.Dir(dir) {
		var shared []byte
		for _, name := range []string{".tool-versions", "mise.toml", ".mise.toml"} {
			text, _ := textfile.Read(filepath.Join(dir, name), textfile.MaxSettings)
			shared = slices.Concat(shared, text, []byte("\n"))
		}
		switch {
		case paths.Exists(filepath.Join(dir, ".opentofu-version")), pinsTofu.Match(shared):
			return Tofu, dir
		case paths.Exists(filepath.Join(dir, ".terraform-version")), pinsTerraform.Match(shared):
			return Terraform, dir
		case dir == root || dir == filepath.Dir(dir):
			return "", ""
		}
	}
}
