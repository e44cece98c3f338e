package edit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/text/prose"
)

// This file adds and removes whole resources.

// Remove takes a resource out of the code: its block, or its element of a for_each.
func (s *Stack) Remove(resource string) Draft {
	return s.edit(resource, func(string) bool { return false }, func(e *editor) {
		p, block := e.resource()
		switch {
		case block == nil:
		case e.isSharedModule(p) && isAlone(p, block):
			caller := e.calls[p.depth-1]
			e.removeInstance(caller.position, caller.block, "module", caller.block.Labels[0])
		default:
			e.removeInstance(p, block, e.address.resourceType, e.address.name)
		}
	})
}

// removeInstance takes out one instance of a resource's or a module's block, which references know by its root and its name.
func (e *editor) removeInstance(p position, block *hclsyntax.Block, root, name string) {
	gone := change{removes: true}
	switch each, isLooped := p.loops["each"]; {
	case isLooped:
		e.follow(each.element, gone)
	case block.Body.Attributes["count"] != nil:
		e.refuse("It is made by the `count` at " + e.where(block.DefRange()) + ". " +
			"Change that by hand, and mind that any later instances are renumbered.")
	default:
		p.users = e.readersOf(p.under(cty.StringVal(name)), root)
		e.removeBlock(p, block, gone)
	}
}

// isAlone reports whether the block makes one instance, and that is all that its module manages.
func isAlone(p position, resource *hclsyntax.Block) bool {
	if _, isLooped := p.loops["each"]; isLooped || resource.Body.Attributes["count"] != nil {
		return false
	}
	return !slices.ContainsFunc(p.scope.Blocks(), func(block *hclsyntax.Block) bool {
		return block != resource && (block.Type == "resource" || block.Type == "module")
	})
}

// Move says that a resource was renamed. That holds in every workspace, as the new name does.
func (s *Stack) Move(from, to string) Draft {
	draft := s.edit(to, func(string) bool { return false }, func(e *editor) {
		old, isAddress := parseAddress(from)
		if !isAddress {
			e.refuse("Its old address holds a hidden value. Add the `moved` block by hand.")
			return
		}
		if _, block := e.resource(); block != nil {
			e.insertAfter(position{}, e.inRoot(block), change{}, fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}", old, e.address))
		}
	})
	for i := range draft.Edits {
		draft.Edits[i].Users = nil
		draft.Edits[i].Readers = nil
	}
	return draft
}

// inRoot returns the block of the root module that the resource is under.
func (e *editor) inRoot(resource *hclsyntax.Block) *hclsyntax.Block {
	if len(e.calls) > 0 {
		return e.calls[0].block
	}
	return resource
}

// Import declares something that is attached to a resource, beside that. It also returns the new resource's address.
func (s *Stack) Import(holder string, part attached.Declaration, shows Shows) (draft Draft, imported string) {
	draft = s.edit(holder, shows, func(e *editor) {
		p, block := e.resource()
		if block == nil {
			return
		}
		added := address{modules: e.address.modules, resourceType: part.Type, instance: instance{name: e.freeName(p, part)}}
		if e.address.String() == holder {
			imported = added.String()
		}
		c := change{path: diff.Path{diff.Key(part.Attribute)}}
		id := e.shown(part.HolderID, quoted(part.ID)) // its other parts are among the settings
		declaration := e.writeDeclaration(p, block, added, part)
		importing := fmt.Sprintf("import {\nto = %s\nid = %s\n}", added, id)
		if strings.Contains(declaration+importing, hiddenMark) {
			e.refuse(Hidden(c.name()))
			return
		}
		e.insertAfter(p, block, c, declaration)
		e.insertAfter(p, e.inRoot(block), c, importing)
	})
	for i := range draft.Edits { // a resource of its own is nothing to the holder's other instances
		draft.Edits[i].ByHand = "Declare it by hand as an " + prose.Quote(part.Type) + " with an `import` block, or remove it."
		draft.Edits[i].Users = slices.DeleteFunc(draft.Edits[i].Users, func(user string) bool { return inSameModule(user, holder) })
	}
	return draft, imported
}

func inSameModule(one, other string) bool {
	a, _ := parseAddress(one)
	b, _ := parseAddress(other)
	return a.prefix(len(a.modules)) == b.prefix(len(b.modules))
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func (e *editor) freeName(p position, part attached.Declaration) string {
	stem := e.address.name + "_" + strings.Trim(notInName.ReplaceAllString(strings.ToLower(part.Name), "_"), "_")
	name := stem
	for n := 2; e.declared[part.Type+"."+name] || p.scope.Block("resource", part.Type, name) != nil; n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	e.declared[part.Type+"."+name] = true
	return name
}

func (e *editor) writeDeclaration(p position, holder *hclsyntax.Block, added address, part attached.Declaration) string {
	lines := []string{fmt.Sprintf("resource %q %q {", added.resourceType, added.name)}
	if provider := holder.Body.Attributes["provider"]; provider != nil {
		lines = append(lines, "provider = "+string(provider.Expr.Range().SliceBytes(e.texts[holder.Range().Filename])))
	}
	lines = append(lines, part.Holder+" = "+e.address.local()+"."+part.HolderBy)
	for _, setting := range part.Settings {
		value := setting.Value
		if value == part.Attribute { // a rule's direction
			value = ownWord(diff.Text(value))
		}
		lines = append(lines, setting.Name+" = "+e.write(p, value))
	}
	return strings.Join(append(lines, "}"), "\n")
}
