package kube

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file reads managedFields: which client last wrote which field.

// A Manager is a client that owns some fields.
type Manager struct {
	Name string
	// At is when it last changed any of them. A change through the scale subresource has no time.
	At time.Time

	role        role
	subresource string
	// fields is its set at some place in the object, and inherited means that it names only something around that place.
	fields    map[string]any
	inherited bool
}

type role int

const (
	// ordinary is any client that the cluster does not show to be one of the others.
	ordinary role = iota
	// installer is Helm, while it made the release. What differs in its fields is the work of the server or a webhook.
	installer
	// controller reports the object's status, or holds a finalizer on it.
	controller
)

// A client's name excuses no edit. These two lists can only make one count.
var (
	// interactive clients are a person's.
	interactive = regexp.MustCompile(`(?i)^(kubectl.*|oc|k9s|dashboard|headlamp|lens|argocd-server|node-fetch|mozilla|curl|go-http-client|openapi-generator|python.*|ansible)$`)
	// deployers apply somebody's code.
	deployers = regexp.MustCompile(`(?i)^(helm|terraform.*|hashicorp|opentofu)$`)
)

func (m Manager) isInteractive() bool { return interactive.MatchString(m.Name) }
func (m Manager) isDeployer() bool    { return deployers.MatchString(m.Name) }

// isDeliberate reports whether it writes only what somebody tells it to.
func (m Manager) isDeliberate() bool { return m.isInteractive() || m.isDeployer() }

// IsHelm reports whether it is Helm's command, or a deployer that has Helm built in.
func (m Manager) IsHelm() bool {
	return strings.EqualFold(m.Name, "helm") || strings.HasPrefix(strings.ToLower(m.Name), "terraform-provider-helm")
}

// managers are those that own something at one place in an object.
type managers []Manager

func managersOf(o Object) managers {
	entries, _ := o.Get("metadata", "managedFields").([]any)
	var all managers
	controls := map[string]bool{}
	for _, entry := range entries {
		m := Manager{Name: diff.Text(diff.Get(entry, "manager")), subresource: diff.Text(diff.Get(entry, "subresource"))}
		m.At, _ = time.Parse(time.RFC3339, diff.Text(diff.Get(entry, "time")))
		m.fields, _ = diff.Get(entry, "fieldsV1").(map[string]any)
		controls[m.Name] = controls[m.Name] || m.fields["f:status"] != nil || diff.Get(m.fields, "f:metadata", "f:finalizers") != nil
		all = append(all, m)
	}
	for i, m := range all {
		if controls[m.Name] && !m.isDeliberate() && m.subresource != "scale" {
			all[i].role = controller
		}
	}
	return all
}

// knowing finds the installer: Helm, unless it wrote after the release was made. An object that records no client may be anyone's work.
func (all managers) knowing(o Object, installed time.Time) managers {
	if len(all) == 0 {
		return managers{{}}
	}
	created, _ := time.Parse(time.RFC3339, o.Text("metadata", "creationTimestamp"))
	for i, m := range all {
		if m.IsHelm() && !m.At.IsZero() && !m.At.After(installed) && !created.After(installed) {
			all[i].role = installer
		}
	}
	return all
}

// LastWritten is when Helm last wrote the object, by the server's clock.
func (o Object) LastWritten() time.Time {
	last, _ := managersOf(o).without(func(m Manager) bool { return !m.IsHelm() }).latest()
	return last.At
}

// field returns those that own a key of the map here. One that owns the map as a whole owns all that is in it.
func (all managers) field(key string) managers {
	return all.descend(func(map[string]any) string { return "f:" + key })
}

// element returns those that own an element of the list here.
func (all managers) element(value any) managers {
	return all.descend(func(fields map[string]any) string {
		for name := range fields {
			if isNamedBy(name, value) {
				return name
			}
		}
		return ""
	})
}

// descend goes one step in, by the name that the step has in each manager's set.
func (all managers) descend(nameIn func(fields map[string]any) string) managers {
	var inside managers
	for _, m := range all {
		inner, found := m.fields[nameIn(m.fields)]
		if found || len(m.fields) == 0 {
			m.fields, _ = inner.(map[string]any)
			m.inherited = !found
			inside = append(inside, m)
		}
	}
	return inside
}

// isNamedBy reads a set's name for an element: k:{"name":"web"} or v:"text".
func isNamedBy(name string, element any) bool {
	kind, text, _ := strings.Cut(name, ":")
	var key any
	if json.Unmarshal([]byte(text), &key) != nil {
		return false
	}
	keys, isMap := key.(map[string]any)
	if kind != "k" || !isMap {
		return kind == "v" && diff.Text(key) == diff.Text(element)
	}
	for field, value := range keys {
		own := diff.Get(element, field)
		if diff.Text(value) != diff.Text(own) && (own != nil || !isCommonDefault(field, value)) {
			return false
		}
	}
	return true
}

func (all managers) without(test func(Manager) bool) managers { return pie.FilterNot(all, test) }

func (all managers) besidesHelm() managers {
	return all.without(func(m Manager) bool { return m.role == installer })
}

func (all managers) asOrdinary() managers {
	others := all.besidesHelm()
	for i := range others {
		others[i].role = ordinary
	}
	return others
}

func (all managers) names() []string {
	return drift.SortedSet(pie.Map(all, func(m Manager) string { return m.Name }))
}

// isHelmsAlone reports whether the value is as Helm's own request left it. A client that removes a field takes it out of Helm's set, and the server does not.
func (all managers) isHelmsAlone(live any) bool {
	isOther := func(m Manager) bool { return m.role != installer || m.inherited && diff.IsEmpty(live) }
	return len(all) > 0 && !slices.ContainsFunc(all, isOther)
}

// ownsWhole reports whether the value here is owned as one piece.
func (all managers) ownsWhole() bool {
	return len(all) > 0 && !slices.ContainsFunc(all, func(m Manager) bool { return len(m.fields) > 0 })
}

// latest returns the one that wrote last. One with no time may have, so it comes first only if it is alone.
func (all managers) latest() (Manager, bool) {
	if len(all) == 0 {
		return Manager{}, false
	}
	last := slices.MaxFunc(all, func(a, b Manager) int { return a.At.Compare(b.At) })
	// Times are in whole seconds, and of two in one second a person's edit is the one to ask about.
	if at := slices.IndexFunc(all, func(m Manager) bool { return m.At.Equal(last.At) && m.isInteractive() }); at >= 0 {
		return all[at], true
	}
	return last, true
}
