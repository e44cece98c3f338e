package code

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// MovesTo reports whether a `moved` block may give an object this address, or puts one into a module around it.
func (t *Tree) MovesTo(module []string, address string) bool {
	for depth := len(module); depth >= 0; depth-- {
		holder := t.Modules[strings.Join(module[:depth], ".")]
		if holder == nil || holder.movesTo(address) {
			return true
		}
		if depth > 0 {
			address = "module." + module[depth-1] + "." + address
		}
	}
	return false
}

func (m *Module) movesTo(address string) bool {
	for _, block := range m.blocks("moved") {
		to := attribute(block.Body, "to")
		if to == nil {
			continue
		}
		steps, _ := hcl.AbsTraversalForExpr(to) // one that cannot be read has no steps, and so fits every address
		var prefix string
		for _, step := range steps {
			switch step := step.(type) {
			case hcl.TraverseRoot:
				prefix += step.Name + "."
			case hcl.TraverseAttr:
				prefix += step.Name + "."
			}
		}
		if strings.HasPrefix(address+".", prefix) {
			return true
		}
	}
	return false
}
