package program

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-version"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
)

// Choose picks the tool for a target that names none, and says why.
func Choose(target engine.Target) engine.Choice {
	if paths.Exists(filepath.Join(target.Dir(), code.UnitFile)) {
		return engine.Choice{Engine: Terragrunt, Why: "it has a " + code.UnitFile}
	}
	return choosePlanner(target)
}

// choosePlanner picks OpenTofu or Terraform. The evidence nearest to the stack wins.
func choosePlanner(target engine.Target) engine.Choice {
	dir := target.Dir()
	entries, _ := os.ReadDir(dir) // an unreadable folder fails later, with the tool's own message
	pinned := nearestPin(target)
	lock, _ := os.ReadFile(filepath.Join(dir, code.LockFile))
	isTofuFile := func(entry os.DirEntry) bool {
		return code.IsSource(entry.Name()) && strings.Contains(entry.Name(), ".tofu")
	}
	switch {
	case target.PrefersByDefault && target.Prefers != Terragrunt:
		return engine.Choice{Engine: target.Prefers, Why: "`defaults` says so"}
	case slices.ContainsFunc(entries, isTofuFile):
		return engine.Choice{Engine: Tofu, Why: "it has a .tofu file"}
	case pinned.dir == dir:
		return pinned.choice()
	case bytes.Contains(lock, []byte(`provider "registry.opentofu.org/`)):
		return engine.Choice{Engine: Tofu, Why: "its lock file is OpenTofu's"}
	case bytes.Contains(lock, []byte(`provider "registry.terraform.io/`)):
		return engine.Choice{Engine: Terraform, Why: "its lock file is Terraform's"}
	case pinned.tool != "":
		return pinned.choice()
	}
	return chooseInstalled(target)
}

// chooseInstalled takes the first installed tool that fits, or else the first that is installed.
func chooseInstalled(target engine.Target) engine.Choice {
	choices := []engine.Choice{{Engine: Tofu, Why: "nothing says which tool, and it comes first"}, {Engine: Terraform, Why: "OpenTofu is not installed"}}
	if target.Prefers == Terraform {
		choices = []engine.Choice{{Engine: Terraform, Why: "Atlantis plans with it"}, {Engine: Tofu, Why: "Terraform is not installed"}}
	}
	installed := slices.DeleteFunc(slices.Clone(choices), func(choice engine.Choice) bool {
		_, err := Find(target, choice.Engine)
		return err != nil && newestRelease(target, choice.Engine, func(string) bool { return true }) == ""
	})
	if len(installed) == 1 {
		return installed[0]
	}
	required := code.RequiredVersion(target.Dir())
	hasFitting := func(planner drift.Engine) bool {
		path, _ := Find(target, planner)
		suits := func(version string) bool { return Fits(version, required) }
		return suits(installedVersion(path, target.Env)) || newestRelease(target, planner, suits) != ""
	}
	if required != "" && !hasFitting(choices[0].Engine) && hasFitting(choices[1].Engine) {
		return engine.Choice{Engine: choices[1].Engine, Why: "only it fits `required_version`"}
	}
	return choices[0]
}

// Fits reports whether a version meets a constraint. Any version meets one that is empty or cannot be read.
func Fits(installed, required string) bool {
	constraint, err := version.NewConstraint(required)
	own, ownErr := version.NewVersion(installed)
	return err != nil || ownErr == nil && constraint.Check(own.Core())
}

// installedVersions spares thousands of stacks asking the same two programs. An upgrade changes the key.
var installedVersions sync.Map

// installedVersion returns "" for a program that gives none.
func installedVersion(path string, environment []string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	key := fmt.Sprint(path, info.ModTime())
	known, isKnown := installedVersions.Load(key)
	if !isKnown {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		known, _ = askVersion(ctx, []string{path}, os.TempDir(), append(slices.Clip(environment), "CHECKPOINT_DISABLE=1"))
		installedVersions.Store(key, known)
	}
	return fmt.Sprint(known)
}
