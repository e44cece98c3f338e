package kube

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"driftbot/internal/drift/diff"
)

// Edits are an object as a manifest wants it, and with what was done to it outside. Nothing else differs between them.
type Edits struct {
	Wanted, Found map[string]any
	// By made the last of the edits. Its Name is "" when the cluster does not know, as for a field that was removed.
	By Manager
	// OnlyMarks means that the edits are labels and annotations which some program has added, as programs of every kind do.
	OnlyMarks bool

	managers managers
}

// Exist reports whether anything was edited.
func (e Edits) Exist() bool { return diff.Canonical(e.Wanted) != diff.Canonical(e.Found) }

// Compare finds the edits. A field that the manifest sets counts whoever wrote it, unless the cluster shows an owner.
func Compare(manifest, found Object, owners Owners) Edits {
	c := &comparison{ref: found.Ref(), asked: injectionsOf(found), managers: managersOf(found).knowing(found, owners.Installed)}
	edits := c.run(manifest, found, owners)
	if c.passedMarks && !edits.Exist() {
		c.countsMarks = true
		edits = c.run(manifest, found, owners)
		edits.OnlyMarks = true
	}
	return edits
}

type comparison struct {
	ref      Ref
	asked    injections
	managers managers
	// editors wrote what differs.
	editors managers
	// Programs' marks are left out beside real edits, since some change all day.
	countsMarks, passedMarks bool
}

// A location is where a value stands in the live object.
type location struct {
	keys []string
	// owners are the clients that wrote it, and beside is the map that it is in.
	owners managers
	beside map[string]any
}

func (p location) key() string    { return p.fromEnd(1) }
func (p location) parent() string { return p.fromEnd(2) }

func (p location) fromEnd(n int) string {
	if len(p.keys) < n {
		return ""
	}
	return p.keys[len(p.keys)-n]
}

// name gives the keys of some maps the name of their map, which says what they are.
func (p location) name() string {
	if slices.Contains([]string{"labels", "annotations", "limits", "requests", "hard", "capacity", "data", "default", "defaultRequest", "max", "min"}, p.parent()) {
		return p.parent()
	}
	return p.key()
}

func (p location) field(key string, in map[string]any) location {
	return location{keys: append(slices.Clip(p.keys), key), owners: p.owners.field(key), beside: in}
}

func (p location) element(value any) location {
	return location{keys: p.keys, owners: p.owners.element(value)}
}

func (c *comparison) run(manifest, found Object, owners Owners) Edits {
	wanted, live := content(manifest), content(found)
	drop := func(key string, path ...string) {
		for _, side := range []map[string]any{wanted, live} {
			fields, _ := diff.Get(side, path...).(map[string]any)
			delete(fields, key)
		}
	}
	replicas := found.Text("spec", "replicas")
	isScaled := owners.scaleTo(replicas)
	if isScaled {
		drop("replicas", "spec")
	}
	if c.ref.Kind == "ClusterRole" && manifest["aggregationRule"] != nil {
		drop("rules")
	}
	if found.Text("metadata", "labels", managedBy) == "Helm" { // which Helm sets, whatever the manifest says
		drop(managedBy, "metadata", "labels")
	}
	emptyPlaceholders(c.ref.Kind, wanted, live)
	edited := c.fields(wanted, live, location{owners: c.managers})
	// Scaling to 0 leaves no manager.
	if spec, _ := edited["spec"].(map[string]any); spec != nil && replicas == "0" && !isScaled && c.ref.IsWorkload() {
		spec["replicas"] = json.Number("0")
	}
	edits := Edits{Wanted: withNamedVariables(wanted), Found: withNamedVariables(edited), managers: c.managers}
	edits.By, _ = c.editors.latest()
	return edits
}

const managedBy = "app.kubernetes.io/managed-by"

// value returns wanted, with the edits that live has.
func (c *comparison) value(wanted, live any, at location) any {
	wantedFields, wantsMap := wanted.(map[string]any)
	liveFields, isMap := live.(map[string]any)
	wantedList, wantsList := wanted.([]any)
	liveList, isList := live.([]any)
	switch {
	case wantsMap && (isMap || live == nil):
		return c.fields(wantedFields, liveFields, at)
	case diff.IsEmpty(wanted) && !wantsMap: // the manifest sets nothing by that
		if added := c.added(live, at); added != nil {
			return added
		}
		return wanted
	case wantsList && isList && !at.owners.ownsWhole():
		if key := listKey(wantedList, liveList); key != "" {
			return c.keyedElements(wantedList, liveList, at, key)
		}
		return c.elements(wantedList, liveList, at)
	case at.owners.isHelmsAlone(live), c.isSame(wanted, live, at):
		return wanted
	case wantsList && isList:
		at.owners = at.owners.asOrdinary() // the manifest sets the list as a whole
		return c.elements(wantedList, liveList, at)
	}
	if live != nil {
		c.editors = append(c.editors, at.owners.besidesHelm()...)
	}
	return live
}

func (c *comparison) fields(wanted, live map[string]any, at location) map[string]any {
	found := map[string]any{}
	for key, value := range wanted {
		if value != nil && !c.asked.ownsField(key, value) {
			value = c.value(value, live[key], at.field(key, live))
		}
		found[key] = value
	}
	for key, value := range live {
		_, isNull := wanted[key]
		if wanted[key] == nil && (!isNull || value != Blank) && !c.asked.ownsField(key, nil) {
			found[key] = c.added(value, at.field(key, live))
		}
	}
	return found
}

// added returns the part of a value that somebody put there. The rest is the server's, a webhook's, or that of the object's own controller.
func (c *comparison) added(live any, at location) any {
	at.owners = at.owners.besidesHelm()
	if !slices.Contains(at.keys, "template") {
		at.owners = at.owners.without(func(m Manager) bool { return m.role == controller })
	}
	if len(at.owners) == 0 || c.isFilledIn(live, at) {
		return nil
	}
	switch v := live.(type) {
	case map[string]any:
		return c.fields(nil, v, at)
	case []any:
		var list []any
		for _, element := range v {
			if part := c.addedElement(element, at); part != nil {
				list = append(list, part)
			}
		}
		return list
	}
	if isMetadata(at.parent()) && !c.countsMarks && !slices.ContainsFunc(at.owners, Manager.isDeliberate) {
		c.passedMarks = true
		return nil
	}
	if !diff.IsEmpty(live) {
		c.editors = append(c.editors, at.owners...)
	}
	return live
}

func (c *comparison) addedElement(element any, list location) any {
	at := list.element(element)
	if c.asked.ownsElement(list.key(), element) && !slices.ContainsFunc(at.owners, Manager.isDeliberate) {
		return nil
	}
	return c.added(element, at)
}

// isFilledIn leaves a custom resource's defaults to its schema. A claim can get its class and its volume at any time.
func (c *comparison) isFilledIn(live any, at location) bool {
	isRemade := !slices.ContainsFunc(c.managers, func(m Manager) bool { return m.role == installer })
	return !c.ref.IsCustom() && (isDefault(at, live) || (isRemade || c.ref.Kind == "PersistentVolumeClaim") && isAssigned(c.ref.Kind, at, live))
}

// isSame allows for how the server writes a value back.
func (c *comparison) isSame(wanted, live any, at location) bool {
	name := at.name()
	// A controller that writes its resource back leaves out what is false or 0.
	keepsZeros := c.ref.IsCustom() && !slices.ContainsFunc(c.managers, func(m Manager) bool { return m.role == controller && m.subresource == "" })
	isDropped := diff.IsZero(wanted) && !keepsZeros && !slices.Contains(keptWhenZero, name)
	_, isNumber := wanted.(json.Number)
	switch {
	case live == nil:
		return isDropped || name == "podSelector" && wanted == Everything
	case diff.Canonical(wanted) == diff.Canonical(live):
		return true
	case isDropped && slices.Contains([]string{"timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold", "targetPort", "nodePort"}, name):
		return c.added(live, at) == nil // for these, 0 asks the server to choose
	case isNumber, slices.Contains([]string{"limits", "requests", "hard", "capacity", "sizeLimit", "averageValue", "divisor", "default", "defaultRequest", "max", "min"}, name):
		a, errA := resource.ParseQuantity(diff.Text(wanted))
		b, errB := resource.ParseQuantity(diff.Text(live))
		return errA == nil && errB == nil && a.Cmp(b) == 0
	case name == "data":
		return strings.TrimSpace(diff.Text(wanted)) == strings.TrimSpace(diff.Text(live))
	}
	return diff.Text(wanted) != "" && diff.Text(wanted) == diff.Text(live)
}
