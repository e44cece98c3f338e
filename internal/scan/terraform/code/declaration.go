package code

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// Declaration is a resource, check or output block.
type Declaration struct {
	File                              string
	Line                              int
	PreventDestroy                    bool
	Provisioners, DestroyProvisioners []string

	body   hcl.Body
	module *Module
}

var resourceSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "provisioner", LabelNames: []string{"type"}}}}

func (m *Module) declare(key string, block *hcl.Block) {
	d := m.Resources[key]
	if d == nil { // a later block of the same name is an override
		d = &Declaration{File: block.DefRange.Filename, Line: block.DefRange.Start.Line, body: block.Body, module: m}
		m.Resources[key] = d
	}
	for _, inner := range partial(block.Body, resourceSchema).Blocks {
		switch {
		case inner.Type == "lifecycle":
			if attribute(inner.Body, "prevent_destroy") != nil {
				d.PreventDestroy = literal(inner.Body, "prevent_destroy") == "true"
			}
		case literal(inner.Body, "when") == "destroy":
			d.DestroyProvisioners = append(d.DestroyProvisioners, inner.Labels[0])
		default:
			d.Provisioners = append(d.Provisioners, inner.Labels[0])
		}
	}
}

// HasDynamic reports whether a dynamic block of this name is declared. A plan's configuration leaves those out.
func (d *Declaration) HasDynamic(name string) bool {
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "dynamic", LabelNames: []string{"name"}}}}
	return slices.ContainsFunc(partial(d.body, schema).Blocks, func(b *hcl.Block) bool { return b.Labels[0] == name })
}
