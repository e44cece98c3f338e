package catalog

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// Comparison is what applying the newer catalog would change on a host that has the older one.
type Comparison struct {
	Differences []Difference
	Refreshes   []Refresh
	// Unserved lists the puppet:// addresses whose files could not be compared.
	Unserved []string
	// Exported lists the differing resources that are meant for other nodes.
	Exported []string
	// Unfollowed lists the resources that are refreshed, and whose type may or may not react to that.
	Unfollowed []string
}

// Difference is one resource that differs.
type Difference struct {
	// Resource is the newer one, or the older if it left the catalog.
	Resource *Resource
	Action   drift.Action
	// PreviousRef is set when its title changed too.
	PreviousRef string
	// Before and After are the parameters without noise, and Sensitive masks both. A missing side is empty.
	Before, After, Sensitive map[string]any
	// Name is what it manages. For a fragment, that is the file which it goes into.
	Name string
	// Path is the file that it manages, wholly or in part, or "".
	Path string
	// Successor manages the path that this one gives up, and Predecessor gave up the path that this new one manages.
	Successor, Predecessor *Resource

	// Acts means that applying does something on the host for this resource.
	Acts bool
	// PurgedBy is the resource that removes this one from the host now that it is unmanaged.
	PurgedBy *Resource
	// LacksSource means that the repository has no file at its puppet:/// address.
	LacksSource bool
	// Restarts and Fires are some of the running services and the commands that it refreshes.
	Restarts, Fires []*Resource

	// reporter is the resource that tells others of the change.
	reporter *Resource
	older    *Resource
	// joined is a fragment whose text is in its file's own difference.
	joined bool
}

// Compare lists the differences in the order of their addresses.
func Compare(before, after *Catalog) Comparison {
	serves := before.served != nil && after.served != nil
	c := comparer{
		before: side{before, serves, map[*Resource]string{}, before.concatFiles()},
		after:  side{after, serves, nil, after.concatFiles()},
	}
	c.pair()
	var result Comparison
	add := func(older, newer *Resource) {
		if applied(older) == nil && applied(newer) == nil {
			if _, differs := c.compare(older, newer); differs {
				result.Exported = append(result.Exported, cmp.Or(newer, older).Ref)
			}
		} else if d, differs := c.compare(applied(older), applied(newer)); differs {
			result.Differences = append(result.Differences, d)
		}
	}
	for _, r := range after.Resources {
		add(c.previous(r), r)
	}
	for _, r := range before.Resources {
		if !after.Has(r.Ref) && c.before.retitled[r] == "" {
			add(r, nil)
		}
	}
	// Editing a node definition's pattern retitles it on every node that it matches.
	if !slices.ContainsFunc(result.Differences, func(d Difference) bool { return d.Resource.Type != "Node" }) {
		result.Differences = nil
	}
	slices.SortFunc(result.Differences, func(a, b Difference) int { return cmp.Compare(a.Resource.Ref, b.Resource.Ref) })
	c.followPaths(result.Differences)
	result.Refreshes, result.Unfollowed = c.refreshes(result.Differences)
	result.Unserved = slices.DeleteFunc(after.Sources(), func(source string) bool {
		_, known := after.served[source]
		return serves && known
	})
	return result
}

// applied returns the resource if this node applies it, or else nil.
func applied(r *Resource) *Resource {
	if r == nil || r.Exported {
		return nil
	}
	return r
}

type comparer struct {
	before, after side
	// formerly maps a retitled resource to what it was.
	formerly map[*Resource]*Resource
	// joined has the text of each concat that was a plain file, or becomes one.
	joined map[*Resource]joinedText
}

// pair finds the resources that manage the same thing under another title or type.
func (c *comparer) pair() {
	c.formerly = map[*Resource]*Resource{}
	c.joined = map[*Resource]joinedText{}
	left := map[string][]*Resource{}
	for _, r := range c.before.Resources {
		if !c.after.Has(r.Ref) {
			left[r.identity()] = append(left[r.identity()], r)
		}
	}
	for _, r := range c.after.Resources {
		if c.before.Has(r.Ref) {
			continue
		}
		if same := left[r.identity()]; len(same) > 0 {
			c.formerly[r] = same[0]
			c.before.retitled[same[0]] = r.Ref
			left[r.identity()] = same[1:]
			if r.Type != same[0].Type {
				c.keepJoined(c.before, same[0])
				c.keepJoined(c.after, r)
			}
		}
	}
}

func (c *comparer) keepJoined(in side, r *Resource) {
	joined, isKnown := in.join(r)
	if isKnown {
		c.joined[r] = joined
	}
}

// previous returns what a resource of the newer catalog was, or nil.
func (c *comparer) previous(r *Resource) *Resource {
	return cmp.Or(c.before.byRef[r.Ref], c.formerly[r])
}

// compare takes nil for a side that lacks the resource.
func (c *comparer) compare(older, newer *Resource) (d Difference, differs bool) {
	r := cmp.Or(newer, older)
	both := older != nil && newer != nil
	if r.Ref == "Class[Settings]" || // the compiler's own settings
		both && older.Ref == newer.Ref && len(r.sources()) == 0 && sameParameters(older, newer) {
		return d, false
	}
	before, after := c.before.settingsOf(older), c.after.settingsOf(newer)
	if both && older.Type != newer.Type {
		c.asPlainFile(older, before)
		c.asPlainFile(newer, after)
	}
	d = Difference{Resource: r, Before: before.values, After: after.values, Name: r.Name(), Path: r.Path(), reporter: newer, older: older}
	d.Sensitive, _ = diff.Union(before.mask, after.mask).(map[string]any)
	if both {
		d.addWhatTitlesHide(older, newer)
		if reflect.DeepEqual(d.Before, d.After) || staysAbsent(older, newer, d) {
			return d, false
		}
	}
	d.Action = actionOf(older, newer)
	if older == nil && !newer.Container && newer.Name() != newer.Title {
		d.showName(d.After, newer)
	}
	d.LacksSource = newer != nil && c.after.lacksSource(newer)
	if file := cmp.Or(c.after.concatFile(r), c.before.concatFile(r)); file != nil {
		d.Name, d.reporter = file.Name(), c.after.find(reference("File", file.Name()))
		d.Path = file.Name()
		_, isJoined := c.joined[file]
		d.joined = isJoined && !both
	}
	if newer == nil && !r.Absent() {
		d.PurgedBy = c.purger(r)
		d.reporter = cmp.Or(d.PurgedBy, d.reporter)
	}
	d.Acts = d.reporter != nil && !d.joined && acts(d)
	return d, true
}

// addWhatTitlesHide brings back the title and the name where they differ.
func (d *Difference) addWhatTitlesHide(older, newer *Resource) {
	if older.Ref != newer.Ref {
		d.PreviousRef = older.Ref
	}
	if !newer.Container && older.Name() != newer.Name() {
		d.showName(d.Before, older)
		d.showName(d.After, newer)
	}
}

func (d *Difference) showName(values map[string]any, r *Resource) {
	parameter := r.nameParameter()
	values[parameter] = r.Name()
	if holdsRich(r.Parameters[parameter]) {
		d.Sensitive[parameter] = true
	}
}

// describesContent lists the parameters that mean nothing for something that is absent.
var describesContent = []string{"content", "source", "mode", "owner", "group", "comment", "shell", "groups", "password", "uid", "gid", "command"}

func staysAbsent(older, newer *Resource, d Difference) bool {
	return !newer.Container && older.Absent() && newer.Absent() && len(drift.Without(d.changed(), describesContent)) == 0
}

// changed lists the parameters that differ.
func (d Difference) changed() []string { return differingKeys(d.Before, d.After) }

func actionOf(older, newer *Resource) drift.Action {
	switch {
	case newer == nil:
		return drift.Forget
	case newer.Container:
	case newer.Absent() && (older == nil || !older.Absent()):
		return drift.Delete
	case older != nil && older.Absent() && !newer.Absent():
		return drift.Create
	}
	if older == nil {
		return drift.Create
	}
	return drift.Update
}

// purger returns the resource that removes what is no longer managed, or nil.
func (c *comparer) purger(r *Resource) *Resource {
	if r.Container {
		return nil
	}
	if !ownsFile(r.Type) {
		if all := c.after.find(reference("Resources", strings.ToLower(r.Type))); all != nil && all.On("purge") {
			return all
		}
		return nil
	}
	if c.after.find(reference("File", r.Name())) != nil { // another resource has taken the path over
		return nil
	}
	// Only the nearest managed folder counts: recursion stops at one that has a resource of its own.
	for dir := path.Dir(r.Name()); dir != path.Dir(dir); dir = path.Dir(dir) {
		if folder := c.after.find(reference("File", dir)); folder != nil {
			if folder.On("purge") && (folder.On("recurse") || folder.Text("recurse") == "inf") {
				return folder
			}
			break
		}
	}
	return nil
}

// Leaves lists the differing values. With documents, JSON and YAML inside strings are compared key by key.
func (d Difference) Leaves(documents bool) []diff.Leaf {
	var leaves []diff.Leaf
	for _, name := range d.changed() {
		before, after := d.Before[name], d.After[name]
		mask := d.Sensitive[name]
		if _, wasList := before.([]any); before != nil && after != nil && mask == nil {
			if _, isList := after.([]any); isList && !wasList {
				before = []any{before}
			} else if wasList && !isList {
				after = []any{after}
			}
		}
		found := diff.Compare(diff.Input{
			Before: map[string]any{name: before}, After: map[string]any{name: after}, Sensitive: map[string]any{name: mask}, ExactText: !documents,
		})
		if len(found) == 0 { // to Puppet, an empty file or list is not the same as none
			kind := map[[2]bool]drift.ChangeKind{{true, false}: drift.Added, {false, true}: drift.Removed}[[2]bool{before == nil, after == nil}]
			found = []diff.Leaf{{Path: diff.Path{diff.Key(name)}, Kind: cmp.Or(kind, drift.Modified), Before: before, After: after, Sensitive: diff.Marked(mask)}}
		}
		leaves = append(leaves, found...)
	}
	return leaves
}
