package kube

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// This file finds the objects that nothing owns.

// A Kind is a kind of object that people make by hand.
type Kind struct{ APIVersion, Name string }

// ClusterRoleBindings is the one kind that is searched outside namespaces.
var ClusterRoleBindings = Kind{"rbac.authorization.k8s.io/v1", "ClusterRoleBinding"}

// Searched lists the kinds that are searched in a namespace.
var Searched = []Kind{
	{"apps/v1", "Deployment"},
	{"apps/v1", "StatefulSet"},
	{"apps/v1", "DaemonSet"},
	{"apps/v1", "ReplicaSet"},
	{"batch/v1", "CronJob"},
	{"batch/v1", "Job"},
	{"v1", "Pod"},
	{"v1", "Service"},
	{"v1", "ConfigMap"},
	{"v1", "Secret"},
	{"v1", "ServiceAccount"},
	{"v1", "PersistentVolumeClaim"},
	{"networking.k8s.io/v1", "Ingress"},
	{"networking.k8s.io/v1", "NetworkPolicy"},
	{"autoscaling/v2", "HorizontalPodAutoscaler"},
	{"policy/v1", "PodDisruptionBudget"},
	{"rbac.authorization.k8s.io/v1", "Role"},
	{"rbac.authorization.k8s.io/v1", "RoleBinding"},
}

// Kinds lists every kind whose API version is known.
var Kinds = append(slices.Clip(Searched), ClusterRoleBindings, Kind{"v1", "Namespace"}, Kind{"rbac.authorization.k8s.io/v1", "ClusterRole"})

// ownersMark is a label or annotation by which a program says that it keeps an object.
var ownersMark = lazy.Match(`^(app\.kubernetes\.io/managed-by|(addonmanager|control-plane\.alpha)\.kubernetes\.io/.*|cert-manager\.io/certificate-name|istio\.io/config` +
	`|argocd\.argoproj\.io/(tracking-id|instance)|(kustomize|helm)\.toolkit\.fluxcd\.io/name|objectset\.rio\.cattle\.io/.*` +
	`|eks\.amazonaws\.com/component|kubernetes\.io/(bootstrapping|cluster-service)|kubernetes\.azure\.com/managedby)$`)

// clustersOwn names what a cluster is set up with, and the claims that a StatefulSet makes. Neither has an owner or a mark.
var clustersOwn = lazy.Match(`^((Cluster)?Role(Binding)? (\S+/)?(system|kubeadm|eks):.*|\w+ kube-(system|public)/(kube|extension-apiserver|coredns|cluster-info).*` +
	`|Service default/kubernetes|PersistentVolumeClaim .*-\d+)$`)

// IsOwned reports whether the object itself says that a release, a controller or a deployer made it.
func (o Object) IsOwned() bool {
	ref, all := o.Ref(), managersOf(o)
	// A copy keeps the annotations of a release, and a controller fills in most of a token's Secret.
	wrote := func(field string) bool {
		return slices.ContainsFunc(all, func(m Manager) bool { return m.isInteractive() && m.fields["f:"+field] != nil })
	}
	isAllByHand := len(all) > 0 && len(all.without(Manager.isInteractive)) == 0
	isStartedByHand := o.Text("metadata", "annotations", "cronjob.kubernetes.io/instantiate") == "manual" && o.Get("status", "completionTime") == nil
	switch {
	case o.IsBuiltIn() && wrote("subjects"), o.Text("type") == "kubernetes.io/service-account-token" && wrote("type"), isStartedByHand:
		return false
	case !diff.IsEmpty(o.Get("metadata", "ownerReferences")), o.Get("metadata", "deletionTimestamp") != nil, o.IsBuiltIn(),
		o.Get("metadata", "annotations", "meta.helm.sh/release-name") != nil && !isAllByHand, o.Get("metadata", "annotations", "helm.sh/hook") != nil,
		o.Get("metadata", "labels", "addonmanager.kubernetes.io/mode") != nil,
		ref.Kind == "ServiceAccount" && ref.Name == "default", ref.Kind == "ConfigMap" && ref.Name == "kube-root-ca.crt":
		return true
	}
	// The client with the most fields is taken for the one that made it.
	makers := all.without(func(m Manager) bool { return m.fields["f:status"] != nil })
	if len(makers) == 0 {
		return clustersOwn(ref.String())
	}
	maker := slices.MaxFunc(makers, func(a, b Manager) int { return countFields(a.fields) - countFields(b.fields) })
	// Argo CD long used a label that anyone's objects have.
	isArgos := strings.HasPrefix(maker.Name, "argocd") && o.Get("metadata", "labels", "app.kubernetes.io/instance") != nil
	return maker.isDeployer() || !maker.isInteractive() && (o.hasOwnersMark() || isArgos || clustersOwn(ref.String()))
}

func (o Object) hasOwnersMark() (found bool) {
	diff.Walk([]any{o.Get("metadata", "labels"), o.Get("metadata", "annotations")}, func(path diff.Path, _ any) {
		found = found || ownersMark(path.Name())
	})
	return found
}

func countFields(fields map[string]any) int {
	count := len(fields)
	for _, inner := range fields {
		inside, _ := inner.(map[string]any)
		count += countFields(inside)
	}
	return count
}

// Unowned returns what matters of an object in no code, and who wrote to it last. Its data is left out, since applications write there.
func (o Object) Unowned() Edits {
	fields := content(o)
	for _, key := range []string{"metadata", "data", "binaryData", "secrets"} {
		delete(fields, key)
	}
	role, _ := fields["roleRef"].(map[string]any)
	delete(role, "apiGroup")
	if spec, _ := fields["spec"].(map[string]any); spec != nil {
		for key := range spec {
			if strings.HasPrefix(key, "clusterIP") || strings.HasPrefix(key, "ipFamil") || key == "strategy" || key == "selector" || isCommonDefault(key, spec[key]) {
				delete(spec, key)
			}
		}
	}
	edits := Edits{Found: withNamedVariables(fields), managers: o.outsiders().without(func(m Manager) bool { return m.role == controller })}
	edits.By, _ = edits.managers.latest()
	return edits
}

// IsBuiltIn reports whether the API server itself makes the object, so that nobody should delete or import it.
func (o Object) IsBuiltIn() bool {
	return o.Get("metadata", "labels", "kubernetes.io/bootstrapping") != nil
}
