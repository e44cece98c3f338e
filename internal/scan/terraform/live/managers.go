package live

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"driftbot/internal/diff"
)

// This file reads managedFields: which client last wrote which field.

// A Manager is a client that owns some fields.
type Manager struct {
	Name string
	// At is when it last changed any of them. A change through the scale subresource has no time.
	At time.Time

	role role
	// fields is its set at some place in the object.
	fields map[string]any
}

type role int

const (
	// byHand is any client that is not known to be one of the others.
	byHand role = iota
	installer
	controller
)

var (
	installers  = regexp.MustCompile(`(?i)^(helm|terraform.*|hashicorp|opentofu|before-first-apply)$`)
	controllers = regexp.MustCompile(`(?i)^(kube-.*|kubelet|kubeadm|k3s.*|deploy@.*|rke2.*|manager|eks.*|gke.*|aks.*|admissionsenforcer|pilot-discovery|istiod|keda.*|reloader|karpenter|kyverno` +
		`|gatekeeper|flagger|argocd.*|cert-manager.*|external-secrets.*|cluster-autoscaler|vpa-.*)$` +
		`|controller|operator|inject|webhook|certgen|autoscaler`)
	// interactive clients are a person's. Only theirs count for a new label or annotation, which programs of every kind add.
	interactive = regexp.MustCompile(`(?i)^(kubectl.*|oc|k9s|dashboard|headlamp|lens|node-fetch|mozilla|curl|go-http-client|openapi-generator|python.*|ansible)$`)
)

func roleOf(name, subresource string) role {
	switch {
	case installers.MatchString(name):
		return installer
	case subresource == "status", controllers.MatchString(name):
		return controller
	}
	return byHand
}

// managers are those that own something at one place in an object.
type managers []Manager

func managersOf(o Object) managers {
	entries, _ := o.Get("metadata", "managedFields").([]any)
	var all managers
	for _, entry := range entries {
		name := diff.Text(diff.Get(entry, "manager"))
		m := Manager{Name: name, role: roleOf(name, diff.Text(diff.Get(entry, "subresource")))}
		m.At, _ = time.Parse(time.RFC3339, diff.Text(diff.Get(entry, "time")))
		m.fields, _ = diff.Get(entry, "fieldsV1").(map[string]any)
		all = append(all, m)
	}
	return all
}

// field returns those that own a key of the map here. One that owns the map as a whole owns all that is in it.
func (all managers) field(key string) managers {
	return all.descend(func(fields map[string]any) (any, bool) {
		inner, found := fields["f:"+key]
		return inner, found
	})
}

// element returns those that own an element of the list here.
func (all managers) element(value any) managers {
	return all.descend(func(fields map[string]any) (any, bool) {
		for name, inner := range fields {
			if isNamedBy(name, value) {
				return inner, true
			}
		}
		return nil, false
	})
}

func (all managers) descend(find func(map[string]any) (any, bool)) managers {
	var inside managers
	for _, m := range all {
		if inner, found := find(m.fields); found || len(m.fields) == 0 {
			m.fields, _ = inner.(map[string]any)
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
		if diff.Text(value) != diff.Text(diff.Get(element, field)) {
			return false
		}
	}
	return true
}

func (all managers) people() managers {
	return slices.DeleteFunc(slices.Clone(all), func(m Manager) bool { return m.role != byHand })
}

// excuse reports whether a value is Helm's own, as an admission webhook rewrote it, or a controller's.
func (all managers) excuse() bool { return len(all) > 0 && len(all.people()) == 0 }

// ownsWhole reports whether one of them owns the value here as one piece.
func (all managers) ownsWhole() bool {
	return slices.ContainsFunc(all, func(m Manager) bool { return len(m.fields) == 0 })
}

// latest returns the one that wrote last. One with no time may have, so it comes first only if it is alone.
func (all managers) latest() (Manager, bool) {
	if len(all) == 0 {
		return Manager{}, false
	}
	return slices.MaxFunc(all, func(a, b Manager) int { return a.At.Compare(b.At) }), true
}

// LastByHand returns the client that owns a field with one of these names, in the API's spelling or in snake case.
func (o Object) LastByHand(names []string) (Manager, bool) {
	plain := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "s")
	}
	var owns func(fields map[string]any) bool
	owns = func(fields map[string]any) bool {
		for key, inner := range fields {
			inside, _ := inner.(map[string]any)
			isNamed := func(name string) bool { return "f:"+plain(name) == plain(key) }
			if len(inside) == 0 && slices.ContainsFunc(names, isNamed) || owns(inside) {
				return true
			}
		}
		return false
	}
	return slices.DeleteFunc(managersOf(o).people(), func(m Manager) bool { return !owns(m.fields) }).latest()
}
