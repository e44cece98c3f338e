package catalog

import (
	"reflect"
	"slices"
)

// AllowForStorage takes out of both catalogs what PuppetDB drops, adds or
// rewrites, if only one of them came from there. It returns the resources that
// have a value which therefore cannot be compared. newlyHidden are those of
// them for which PuppetDB still has the value, so that a difference would have shown
// before the code made it Sensitive. Call Secrets first.
func AllowForStorage(a, b *Catalog) (unseen, newlyHidden []string) {
	if a.Stored == b.Stored {
		return nil, nil
	}
	stored, compiled := a, b
	if b.Stored {
		stored, compiled = b, a
	}
	for _, r := range compiled.Resources {
		twin := stored.byRef[r.Ref]
		if twin == nil {
			continue
		}
		for name, value := range r.Parameters {
			switch {
			case slices.Contains(r.sensitive, name) || holdsRich(value):
				if slices.Contains(r.sensitive, name) && twin.Parameters[name] != nil && !reflect.DeepEqual(twin.Parameters[name], value) {
					newlyHidden = append(newlyHidden, r.Ref)
				}
				delete(r.Parameters, name)
				delete(twin.Parameters, name)
				unseen = append(unseen, r.Ref)
			case slices.Contains(relationships, name) || name == "tag":
				if slices.Equal(sortedSet(r.texts(name)), sortedSet(twin.texts(name))) && twin.Parameters != nil {
					twin.Parameters[name] = value // PuppetDB sorts these
				}
			}
		}
		delete(r.Parameters, "alias") // PuppetDB adds the name as one
		delete(twin.Parameters, "alias")
	}
	return slices.Compact(unseen), newlyHidden
}

// Collect takes these exported resources for ones that the node also applies, and returns those that it has.
// A server marks what a node exports, whether or not the node collects it too.
func (c *Catalog) Collect(refs []string) (found []string) {
	for _, ref := range refs {
		r := c.byRef[ref]
		if r != nil && r.Exported {
			r.Exported = false
			found = append(found, ref)
		}
	}
	return found
}
