package code

import (
	"slices"
	"strings"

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

// Source returns an attribute's expression as it is written, or "".
func (d *Declaration) Source(name string) string { return d.sourceIn(d.body, name) }

// IgnoresChangesTo reports whether `ignore_changes` names one of the attributes, or all.
func (d *Declaration) IgnoresChangesTo(names ...string) bool {
	for _, inner := range partial(d.body, resourceSchema).Blocks {
		listed := strings.FieldsFunc(d.sourceIn(inner.Body, "ignore_changes"), func(r rune) bool { return strings.ContainsRune("[],\" \t\r\n", r) })
		if slices.ContainsFunc(listed, func(name string) bool { return name == "all" || slices.Contains(names, name) }) {
			return true
		}
	}
	return false
}

func (d *Declaration) sourceIn(body hcl.Body, name string) string {
	expr := attribute(body, name)
	if expr == nil {
		return ""
	}
	at := slices.IndexFunc(d.module.Files, func(file File) bool { return file.Path == expr.Range().Filename })
	return string(expr.Range().SliceBytes(d.module.Files[at].Text))
}
