package code

import "github.com/hashicorp/hcl/v2"

// EncryptsState reports whether the module has OpenTofu's `encryption` block.
func (m *Module) EncryptsState() bool {
	encryption := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "encryption"}}}
	for _, body := range m.bodies {
		for _, block := range partial(body, fileSchema).Blocks.OfType("terraform") {
			if len(partial(block.Body, encryption).Blocks) > 0 {
				return true
			}
		}
	}
	return false
}
