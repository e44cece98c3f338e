package edit

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/text/prose"
)

// This file edits a block's attributes, and the blocks in it.

func (e *editor) body(p position, block *hclsyntax.Block, c change) {
	for _, key := range changedKeys(c) {
		inner := c.key(key)
		attribute := block.Body.Attributes[key]
		_, isScalar := inner.from.(string)
		switch nested, known := p.nested(block, key); {
		case attribute != nil && (inner.to == nil || inner.to == "") && (isScalar || diff.Text(inner.from) != "") && !p.readsName(attribute.Expr):
			e.removeItem(p, attribute.Range(), inner)
		case attribute != nil:
			e.follow(p.at(attribute.Expr), like(p.scope.Value(attribute.Expr), inner))
		case !known:
			e.giveUp(block.DefRange(), inner, "makes its blocks from values that only a plan knows")
		case len(nested) > 0 || isBlocks(inner.to):
			e.blocks(p, block, nested, inner)
		case diff.IsEmpty(inner.to):
			e.giveUp(block.DefRange(), inner, "leaves it to the provider")
		default:
			e.addAttribute(p, block, key, onlyChanged(inner))
		}
	}
}

// readsName reports whether the value comes from a variable, a local or a loop, and so has to be emptied there.
func (p position) readsName(expr hcl.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(traversal hcl.Traversal) bool {
		_, isLoop := p.loops[traversal.RootName()]
		return isLoop || traversal.RootName() == "var" || traversal.RootName() == "local"
	})
}

// isBlocks takes a list of maps for blocks, which is how most providers have them written.
func isBlocks(value any) bool {
	list, _ := value.([]any)
	_, isMap := pie.First(list).(map[string]any)
	return isMap
}

// onlyChanged leaves out of a map the keys that the provider fills in by itself.
func onlyChanged(c change) change {
	if to, isMap := c.to.(map[string]any); isMap {
		changed := changedKeys(c)
		to = maps.Clone(to)
		maps.DeleteFunc(to, func(key string, _ any) bool { return !slices.Contains(changed, key) })
		c.to = to
	}
	return c
}

// A nestedBlock is a block as it is written, or one turn of a dynamic block.
type nestedBlock struct {
	position
	block *hclsyntax.Block
	// outer is the dynamic block, if it is one's content, and element what it was made from.
	outer   *hclsyntax.Block
	element *position
}

// nested lists the blocks of one type in a block, and reports whether that is all of them.
func (p position) nested(parent *hclsyntax.Block, blockType string) (found []nestedBlock, all bool) {
	all = true
	for _, block := range parent.Body.Blocks {
		if typeOf(block) == blockType {
			turns, known := p.turnsOf(block)
			found = append(found, turns...)
			all = all && known
		}
	}
	return found, all
}

// data is what the block sets, as far as that is known.
func (n nestedBlock) data() any {
	data := map[string]any{}
	for name, attribute := range n.block.Body.Attributes {
		data[name] = n.scope.Data(attribute.Expr)
	}
	for _, block := range n.block.Body.Blocks {
		if block.Type != "dynamic" {
			earlier, _ := data[block.Type].([]any)
			data[block.Type] = append(earlier, nestedBlock{position: n.position, block: block}.data())
		}
	}
	return data
}

func asList(value any) []any {
	if _, isOne := value.(map[string]any); isOne {
		return []any{value}
	}
	list, _ := value.([]any)
	return list
}

// A newBlock is one to be written, after or before one that is.
type newBlock struct {
	change
	after, before *hclsyntax.Block
}

func (e *editor) blocks(p position, parent *hclsyntax.Block, nested []nestedBlock, c change) {
	from, to := asList(c.from), asList(c.to)
	if len(to) == 0 && len(c.path) == 1 && attached.IsKeptWhenUnwritten(e.address.resourceType, c.path.Name()) {
		e.empty(p, parent, nested, c)
		return
	}
	matched := match(pie.Map(nested, nestedBlock.data), from)

	// A new block is written like its first sibling, after the one that it follows.
	var model style
	for at := range from {
		if first, isWritten := matched[at]; isWritten && first == 0 {
			model = style{order: namesInOrder(nested[0].block), defaults: from[at]}
		}
	}
	var previous *hclsyntax.Block
	var added []newBlock
	for _, pair := range diff.Pairs(from, to) {
		inner := c.element(from, to, pair)
		at, isWritten := matched[pair.Before]
		if isWritten && pair.After >= 0 {
			if previous == nil {
				for i := range added {
					added[i].before = nested[at].outer
				}
			}
			previous = nested[at].outer
		}
		switch {
		case reflect.DeepEqual(inner.from, inner.to):
		case !isWritten && pair.After < 0:
			e.giveUp(parent.DefRange(), inner, "leaves it to the provider")
		case !isWritten:
			if pair.Before >= 0 {
				inner = onlyChanged(inner)
			}
			added = append(added, newBlock{change: inner, after: previous})
		case pair.After >= 0:
			e.body(nested[at].position, nested[at].block, inner)
		case nested[at].element != nil:
			inner.removes = true
			e.follow(*nested[at].element, inner)
		default:
			e.removeBlock(p, nested[at].block, inner)
		}
	}
	for _, block := range e.growDynamic(p, parent, added, model, c) {
		text := e.writeBlock(p, c.path.Name(), block.to, model)
		if block.before != nil {
			e.insertBefore(p, block.before, block.change, text)
		} else {
			e.insertInBody(p, parent, block.after, block.change, text)
		}
	}
}

// empty writes an empty list in place of the blocks. With nothing written, a plan would pass whatever is live, then and ever after.
func (e *editor) empty(p position, parent *hclsyntax.Block, nested []nestedBlock, c change) {
	name := c.path.Name()
	isDynamic := func(block *hclsyntax.Block) bool { return block.Type == "dynamic" && typeOf(block) == name }
	if slices.ContainsFunc(parent.Body.Blocks, isDynamic) {
		e.refuse("The code at " + e.where(parent.DefRange()) + " would have no " + prose.Quote(name) + " block left, " +
			"and then no plan would look at them. Write " + prose.Quote(name+" = []") + " in place of the blocks by hand.")
		return
	}
	first := nested[0].block.Range()
	s := source(e.texts[first.Filename])
	e.splice(p, first, c, replacement(s.commentAbove(first), first.End.Byte, s.indent(first.Start.Byte)+name+" = []"))
	for _, other := range nested[1:] {
		e.removeBlock(p, other.block, c)
	}
}

// namesInOrder lists a block's attributes and blocks as they are written.
func namesInOrder(block *hclsyntax.Block) []string {
	attributes := block.Body.Attributes
	names := slices.SortedFunc(maps.Keys(attributes), func(a, b string) int {
		return cmp.Compare(attributes[a].Range().Start.Byte, attributes[b].Range().Start.Byte)
	})
	return append(names, pie.Map(block.Body.Blocks, func(inner *hclsyntax.Block) string { return inner.Type })...)
}

func (e *editor) addAttribute(p position, block *hclsyntax.Block, name string, c change) {
	e.insertInBody(p, block, nil, c, name+" = "+e.write(p, c.to))
}
