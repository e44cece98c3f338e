package code

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// UnitFile makes a folder a Terragrunt unit.
const UnitFile = "terragrunt.hcl"

// Unit is what can be read of a Terragrunt unit without running Terragrunt.
type Unit struct {
	File File
	// Source is the module's folder, when the unit names a local one literally.
	Source string
	// Standalone means that it has a source or includes another file, as a shared parent file does not.
	Standalone bool
	// Dependencies are the folders of the units whose outputs it reads.
	Dependencies []string
}

// LoadUnit reads the unit in dir, and reports whether there is one.
func LoadUnit(dir string) (Unit, bool) {
	path := filepath.Join(dir, UnitFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return Unit{}, false
	}
	unit := Unit{File: File{Path: path, Text: text}}
	file, _ := parse(path, text)
	unit.Standalone = slices.ContainsFunc(nativeBlocksIn(file.Body), func(b *hclsyntax.Block) bool { return b.Type == "include" })
	for _, block := range blocksIn(file.Body, "dependency", "name") {
		if relative := literal(block.Body, "config_path"); relative != "" {
			unit.Dependencies = append(unit.Dependencies, filepath.Join(dir, relative))
		}
	}
	for _, block := range blocksIn(file.Body, "terraform") {
		unit.Standalone = unit.Standalone || attribute(block.Body, "source") != nil
		if source := literal(block.Body, "source"); (Call{Source: source}).IsLocal() {
			unit.Source = filepath.Join(dir, strings.ReplaceAll(source, "//", "/"))
		}
	}
	return unit, true
}
