package plan

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// configuration is a resource's block as the plan repeats it. A nil one means that the plan does not.
type configuration struct {
	*configuredResource
	modulePrefix string
	// certain means that it is managed, and that no count or for_each can leave it without an instance.
	certain bool
	// block is Expressions, parsed on first use.
	block any
}

func (r *reader) indexConfiguration(prefix string, module *configuredModule, certain bool) {
	for i := range module.Resources {
		resource := &module.Resources[i]
		r.configured[prefix+resource.Address] = &configuration{
			configuredResource: resource, modulePrefix: prefix, certain: certain && resource.Mode == "managed" && resource.hasInstance(),
		}
	}
	for name, call := range module.Calls {
		r.indexConfiguration(prefix+"module."+name+".", &call.Module, certain && call.hasInstance())
	}
}

// hasInstance reports whether the block has at least one instance, whatever the variables are.
func (r repetition) hasInstance() bool {
	if r.Count == nil && r.ForEach == nil {
		return true
	}
	count := diff.Get(value(r.Count), "constant_value")
	members, _ := diff.Get(value(r.ForEach), "constant_value").(map[string]any)
	return !diff.IsZero(count) && count != "0" || len(members) > 0
}

// expression is what the code says for one attribute.
type expression struct {
	set        bool
	constant   bool
	references []string // declared addresses, variables and locals
}

func (c *configuration) expression(path diff.Path) expression {
	if c == nil {
		return expression{}
	}
	if c.block == nil {
		c.block = value(c.Expressions)
	}
	return c.find(c.block, path.Names())
}

func (c *configuration) find(block any, names []string) expression {
	if len(names) == 0 {
		return expression{set: true, constant: true}
	}
	switch node := diff.Get(block, names[0]).(type) {
	case []any: // nested blocks
		for _, nested := range node {
			if found := c.find(nested, names[1:]); found.set {
				return found
			}
		}
	case map[string]any:
		references, hasReferences := node["references"].([]any)
		_, constant := node["constant_value"]
		if !constant && !hasReferences && len(node) > 0 { // a single nested block
			return c.find(node, names[1:])
		}
		found := expression{set: true, constant: constant}
		for _, reference := range references {
			found.references = append(found.references, c.modulePrefix+declared(diff.Text(reference)))
		}
		return found
	}
	return expression{}
}

// readsOnlyData reports whether the value comes from data sources that read the world, and from nothing else.
func (e expression) readsOnlyData() bool {
	return len(e.references) > 0 && !slices.ContainsFunc(e.references, func(reference string) bool {
		_, local := split(reference)
		computed := slices.ContainsFunc([]string{"policy", "data.template_", "data.archive_", "cloudinit_"}, func(word string) bool {
			return strings.Contains(local, word)
		})
		return computed || !strings.HasPrefix(local, "data.")
	})
}

func (c *configuration) provisioners() []string {
	if c == nil {
		return nil
	}
	var kinds []string
	for _, provisioner := range c.Provisioners {
		kinds = append(kinds, provisioner.Type)
	}
	return kinds
}
