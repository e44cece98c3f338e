// Package attachment finds the policy, role, group or firewall that a name or an ID stands for.
//
// It knows only the things that it is given, so to find nothing says nothing of what exists. It does no I/O.
package attachment

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
)

// A Kind is a sort of thing that gets attached.
type Kind int

// The kinds.
const (
	// Role is also a managed policy, or a group with its policies.
	Role Kind = iota + 1
	Firewall
)

// A naming lists the attributes that hold the name of a thing. A part has that of the thing that it belongs to.
type naming struct {
	kind       Kind
	attributes []string
	isPart     bool
	// asData means that the type's data source says all that it allows, too.
	asData bool
}

var namings = map[string]naming{
	"aws_iam_policy":                      {kind: Role, attributes: []string{"arn"}, asData: true},
	"aws_iam_group_policy":                {kind: Role, attributes: []string{"group"}, isPart: true},
	"aws_iam_group_policy_attachment":     {kind: Role, attributes: []string{"group"}, isPart: true},
	"aws_iam_policy_attachment":           {kind: Role, attributes: []string{"groups"}, isPart: true},
	"google_project_iam_custom_role":      {kind: Role, attributes: []string{"name", "id"}},
	"google_organization_iam_custom_role": {kind: Role, attributes: []string{"name", "id"}},
	"google_iam_role":                     {kind: Role, attributes: []string{"name"}, asData: true},
	"azurerm_role_definition":             {kind: Role, attributes: []string{"role_definition_resource_id", "name", "id"}, asData: true},
	"kubernetes_cluster_role":             {kind: Role},
	"kubernetes_role":                     {kind: Role},

	"aws_security_group":                  {kind: Firewall, attributes: []string{"id", "name"}},
	"aws_default_security_group":          {kind: Firewall, attributes: []string{"id"}},
	"aws_security_group_rule":             {kind: Firewall, attributes: []string{"security_group_id"}, isPart: true},
	"aws_vpc_security_group_ingress_rule": {kind: Firewall, attributes: []string{"security_group_id"}, isPart: true},
	"azurerm_network_security_group":      {kind: Firewall, attributes: []string{"id"}, asData: true},
}

// CanBeAttached reports whether a resource or a data source of the type says what something that gets attached allows.
func CanBeAttached(resourceType string, isData bool) bool {
	known, found := namings[resourceType]
	return found && (known.asData || !isData)
}

// KindIn returns the kind of thing that an attribute names, or 0.
func KindIn(attribute string) Kind {
	switch attribute {
	case "policy_arn", "policy_arns", "managed_policy_arn", "managed_policy_arns", "role", "role_definition_id":
		return Role
	case "vpc_security_group_ids", "security_group_ids", "security_groups", "security_group_id", "network_security_group_id":
		return Firewall
	}
	return 0
}

// A Thing is a resource or a data source that can be attached, or a part of one.
type Thing struct {
	// Address may be shown.
	Address, Type string
	// Live is nil for a new one, and Planned for one that goes.
	Live, Planned, Sensitive any
	// IsOpen means that some of what it will allow is known only after the apply.
	IsOpen bool
}

// IsPart reports whether it only adds to another thing.
func (t *Thing) IsPart() bool { return namings[t.Type].isPart }

// Index finds things by their names.
type Index map[string][]*Thing

// Add records a thing under its names, which for a new one include its address.
func (x Index) Add(address string, thing *Thing) {
	names := slices.Concat(namesOf(thing.Type, thing.Live), namesOf(thing.Type, thing.Planned))
	if !thing.IsPart() {
		names = append(names, strings.ToLower(address))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		x[name] = append(x[name], thing)
	}
}

// Find returns the thing that has the name, and its parts.
func (x Index) Find(kind Kind, name string) []*Thing {
	var found []*Thing
	for _, thing := range x[strings.ToLower(name)] {
		if namings[thing.Type].kind == kind {
			found = append(found, thing)
		}
	}
	return found
}

// NameOf returns the name by which a thing is attached, or "" for a part and while that is not known.
func NameOf(resourceType string, values any) string {
	if known := namings[resourceType]; len(known.attributes) > 0 && !known.isPart {
		return diff.Text(diff.Get(values, known.attributes[0]))
	}
	return ""
}

func namesOf(resourceType string, values any) []string {
	if values != nil && strings.HasPrefix(resourceType, "kubernetes_") {
		return []string{strings.ToLower(metadata(values, "namespace") + "/" + metadata(values, "name"))}
	}
	fields, _ := values.(map[string]any)
	return pie.Map(diff.TextsAt(fields, namings[resourceType].attributes...), strings.ToLower) // Azure reads IDs back in other capitals
}

// RoleName returns the name under which a binding's role is found. In Kubernetes, that has the namespace of a role that has one.
func RoleName(binding any, role string) string {
	switch diff.Get(binding, "role_ref", "0", "kind") {
	case "Role":
		return metadata(binding, "namespace") + "/" + role
	case "ClusterRole":
		return "/" + role
	}
	return role
}

func metadata(object any, key string) string {
	return diff.Text(diff.Get(object, "metadata", "0", key))
}
