package config

import "regexp"

// Kubernetes says how to look inside a stack's cluster.
type Kubernetes struct {
	Kubeconfig string    `json:"kubeconfig,omitempty" jsonschema:"The kubeconfig to read the cluster with. Default: the provider's connection."`
	Context    string    `json:"context,omitempty" jsonschema:"Its context. ${workspace} stands for the workspace."`
	Unmanaged  Unmanaged `json:"unmanaged,omitzero" jsonschema:"Where to look for objects that no code, release or controller owns."`
}

// Unmanaged says where to look for objects in no code.
type Unmanaged struct {
	Namespaces []string `json:"namespaces,omitempty" jsonschema:"The namespaces to search, with their role bindings."`
	RBAC       bool     `json:"rbac,omitempty" jsonschema:"Also search the cluster's ClusterRoleBindings."`
}

// NamesCluster reports whether the settings take the place of the provider's connection.
func (k Kubernetes) NamesCluster() bool { return k.Kubeconfig != "" || k.Context != "" }

// IsSet reports whether there is anywhere to look.
func (u Unmanaged) IsSet() bool { return u.RBAC || len(u.Namespaces) > 0 }

var namespaceName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`)

func (k Kubernetes) validate(line int, found *problems) {
	for _, name := range k.Unmanaged.Namespaces {
		if !namespaceName.MatchString(name) {
			found.add(line, "%q is not a namespace's name; list each in lower case, as in [shop, billing]", name)
		}
	}
}
