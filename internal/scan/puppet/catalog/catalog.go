// Package catalog reads Puppet catalogs, compares two of them, and works out
// what applying the newer one would refresh.
//
// The figures count by exact comparison. The differences are what is left once
// everything that means the same on a host is made equal. Values here are raw,
// secrets included. The package does no I/O and reads no clock.
package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// Catalog is one node's resources.
type Catalog struct {
	Node      string
	Resources []*Resource
	// Stored means that it came from PuppetDB, which drops Sensitive parameters and turns rich values into text.
	Stored bool

	byRef       map[string]*Resource
	byOtherName map[string]*Resource
	containment []edge
	// served maps puppet:/// addresses to what they hold. It is nil when the repository's files are unknown.
	served map[string]any
}

type edge struct{ source, target string }

// Resource is one entry of a catalog.
type Resource struct {
	Type, Title string
	// Ref is Type[title].
	Ref        string
	File       string
	Line       int
	Parameters map[string]any
	// Exported resources are for other nodes, and this one does not apply them.
	Exported bool
	// Container is a class, a node, a stage or a defined type, which does nothing by itself.
	Container bool

	sensitive []string
}

// Text returns a parameter that holds one scalar, or "".
func (r *Resource) Text(name string) string {
	return diff.Text(Only(plain(r.Parameters[name])))
}

// texts returns a parameter that holds a scalar or a list of them.
func (r *Resource) texts(name string) []string {
	return diff.Scalars(plain(r.Parameters[name]))
}

// On reports whether a flag is set.
func (r *Resource) On(name string) bool { return r.Text(name) == "true" || r.Text(name) == "yes" }

func (r *Resource) off(name string) bool { return r.Text(name) == "false" || r.Text(name) == "no" }

// Absent reports whether the resource asks for its object not to exist.
func (r *Resource) Absent() bool { return r.Text("ensure") == "absent" || r.Text("ensure") == "purged" }

// nameParameter is the parameter that the title stands in for.
func (r *Resource) nameParameter() string {
	switch r.Type {
	case "File", "Concat_file", "Concat", "Tidy":
		return "path"
	case "Exec":
		return "command"
	}
	return "name"
}

// Name is what the resource manages, whatever its title: a file's path, a package's name, an Exec's command.
func (r *Resource) Name() string {
	parameter := r.nameParameter()
	names := []string{r.Title}
	if given := r.texts(parameter); len(given) > 0 {
		names = given
	} else if given := r.texts("name"); len(given) > 0 {
		names = given
	}
	name := strings.Join(names, " ")
	if parameter == "path" && strings.HasPrefix(name, "/") {
		return path.Clean(name)
	}
	return name
}

// identity is equal for resources that manage the same thing.
func (r *Resource) identity() string {
	if r.Container {
		return r.Ref
	}
	if ownsFile(r.Type) {
		return reference("File", r.Name())
	}
	return reference(r.Type, r.Name())
}

func reference(kind, title string) string { return kind + "[" + title + "]" }

// Has reports whether the catalog holds this Type[title].
func (c *Catalog) Has(ref string) bool { return c.byRef[ref] != nil }

// Remove drops the resources for which unwanted is true.
func (c *Catalog) Remove(unwanted func(*Resource) bool) {
	c.Resources = slices.DeleteFunc(c.Resources, unwanted)
	c.index()
}

// index builds the tables that references are looked up in. Of two resources with one title, the first counts.
func (c *Catalog) index() {
	c.byRef, c.byOtherName = make(map[string]*Resource, len(c.Resources)), map[string]*Resource{}
	c.Resources = slices.DeleteFunc(c.Resources, func(r *Resource) bool {
		if c.Has(r.Ref) {
			return true
		}
		c.byRef[r.Ref] = r
		return false
	})
	for _, e := range c.containment {
		if container := c.byRef[e.source]; container != nil {
			container.Container = true
		}
	}
	for _, r := range c.Resources {
		name := r.Name()
		if name != r.Title {
			c.byOtherName[reference(r.Type, name)] = r
		}
		for _, alias := range r.texts("alias") {
			c.byOtherName[reference(r.Type, alias)] = r
		}
		switch r.Type {
		case "Class":
			c.byOtherName[strings.ToLower(r.Ref)] = r
		case "Concat_file": // on the host it makes a File, which others may name
			c.byOtherName[reference("File", name)] = r
		}
	}
}

// find resolves a reference by title, name or alias, or returns nil.
func (c *Catalog) find(ref string) *Resource {
	if r := c.byRef[ref]; r != nil {
		return r
	}
	switch {
	case strings.HasPrefix(ref, "Class["):
		ref = strings.ToLower(strings.Replace(ref, "[::", "[", 1))
	case strings.HasPrefix(ref, "File[/") && strings.HasSuffix(ref, "/]"):
		ref = reference("File", path.Clean(ref[len("File["):len(ref)-1]))
	}
	return cmp.Or(c.byRef[ref], c.byOtherName[ref])
}

// concatFiles returns a function that finds the file which a fragment goes into, or nil.
func (c *Catalog) concatFiles() func(fragment *Resource) *Resource {
	byTag := map[string]*Resource{}
	for _, r := range c.Resources {
		if r.Type == "Concat_file" && r.Text("tag") != "" {
			byTag[r.Text("tag")] = r
		}
	}
	return func(fragment *Resource) *Resource {
		if fragment.Type != "Concat_fragment" && fragment.Type != "Concat::Fragment" {
			return nil
		}
		return cmp.Or(c.find(reference("Concat_file", fragment.Text("target"))), byTag[fragment.Text("tag")])
	}
}
