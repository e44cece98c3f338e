package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"driftbot/internal/text/lazy"
)

// This file finds where a plan itself may write. Data sources such as archive_file and external do.

var (
	// onlyReads matches the types that are known to write no file.
	onlyReads = lazy.Match(`^((aws|azuread|azurerm|cloudinit|github|gitlab|google|kubectl|kubernetes` +
		`|random|sops|template|terraform|tfe|tls|vault)_\w+|http|local_(sensitive_)?file)$`)
	// aboutFiles matches the arguments through which another type of a known provider could be told to.
	aboutFiles = lazy.Match(`output|path|dir|file|dest|program|command|script|interpreter`)
)

// Writes lists the files that planning may write, and says whether that is surely all. A relative one starts at the tool's folder.
func (e *Evaluation) Writes() (files []string, all bool) {
	all = true
	for key, module := range e.tree.Modules {
		for _, block := range slices.Concat(module.blocks("data", twoLabels...), module.blocks("ephemeral", twoLabels...)) {
			switch {
			case block.Labels[0] == "archive_file":
				file, isKnown := asText(e.moduleScope(key).Value(attribute(block.Body, "output_path")))
				all = all && isKnown
				if isKnown {
					files = append(files, file)
				}
			case !onlyReads(block.Labels[0]) && mayWrite(block):
				all = false
			}
		}
	}
	return files, all
}

func mayWrite(block *hcl.Block) bool {
	provider, _, _ := strings.Cut(block.Labels[0], "_")
	if !slices.Contains(harmlessProviders, provider) {
		return true
	}
	attributes, problems := block.Body.JustAttributes()
	for name := range attributes {
		if aboutFiles(name) {
			return true
		}
	}
	return problems.HasErrors() && len(attributes) == 0 // it has only blocks, as one that runs scripts does
}
