package code

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Declaration is a resource, check or output block.
type Declaration struct {
	File                              string
	Line                              int
	PreventDestroy                    bool
	Provisioners, DestroyProvisioners []string

	// ignored has the names in each path under `ignore_changes`. An empty one stands for all.
	ignored [][]string
	body    hcl.Body
	module  *Module
}

func (m *Module) declare(key string, block *hcl.Block) {
	d := m.Resources[key]
	if d == nil { // a later block of the same name is an override
		d = &Declaration{File: block.DefRange.Filename, Line: block.DefRange.Start.Line, body: block.Body, module: m}
		m.Resources[key] = d
	}
	for _, lifecycle := range blocksIn(block.Body, "lifecycle") {
		d.ignored = append(d.ignored, ignoredPaths(attribute(lifecycle.Body, "ignore_changes"))...)
		if attribute(lifecycle.Body, "prevent_destroy") != nil {
			d.PreventDestroy = literal(lifecycle.Body, "prevent_destroy") == "true"
		}
	}
	for _, provisioner := range blocksIn(block.Body, "provisioner", "type") {
		if literal(provisioner.Body, "when") == "destroy" {
			d.DestroyProvisioners = append(d.DestroyProvisioners, provisioner.Labels[0])
		} else {
			d.Provisioners = append(d.Provisioners, provisioner.Labels[0])
		}
	}
}

// HasDynamic reports whether a dynamic block of this name is declared. A plan's configuration leaves those out.
func (d *Declaration) HasDynamic(name string) bool {
	return slices.ContainsFunc(blocksIn(d.body, "dynamic", "name"), func(b *hcl.Block) bool { return b.Labels[0] == name })
}

// Source returns an attribute's expression as it is written, or "".
func (d *Declaration) Source(name string) string {
	expr := attribute(d.body, name)
	if expr == nil {
		return ""
	}
	at := slices.IndexFunc(d.module.Files, func(file File) bool { return file.Path == expr.Range().Filename })
	return string(expr.Range().SliceBytes(d.module.Files[at].Text))
}

func ignoredPaths(list hcl.Expression) [][]string {
	if list == nil {
		return nil
	}
	entries, notList := hcl.ExprList(list)
	if notList != nil {
		return [][]string{nil}
	}
	var paths [][]string
	for _, entry := range entries {
		traversal, notPath := hcl.AbsTraversalForExpr(entry)
		if quoted, _ := entry.Value(nil); notPath != nil && quoted.Type() == cty.String && quoted.IsKnown() { // as before 0.12
			traversal, notPath = hclsyntax.ParseTraversalAbs([]byte(quoted.AsString()), "", hcl.InitialPos)
		}
		if notPath != nil {
			return [][]string{nil}
		}
		paths = append(paths, append([]string{traversal.RootName()}, namesIn(traversal)...))
	}
	return paths
}

// IgnoresChangesTo reports whether `ignore_changes` names one of the attributes, a part of one, or all.
func (d *Declaration) IgnoresChangesTo(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return d.IgnoresPath([]string{name}) })
}

// IgnoresPath reports whether `ignore_changes` names the value that these names lead to, something in it or something around it.
func (d *Declaration) IgnoresPath(names []string) bool {
	return slices.ContainsFunc(d.ignored, func(path []string) bool {
		shared := min(len(path), len(names))
		return slices.Equal(path[:shared], names[:shared])
	})
}
