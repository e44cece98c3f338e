package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/kube"
	"driftbot/internal/scan/terraform/rules"
)

// This file reports what a cluster holds that is in no code, and where that was looked for.

// noteUnsearched names the places that were searched, so that a finding anywhere else does not end.
func (r *reader) noteUnsearched() {
	clusters := r.source.Clusters
	var searched []string
	for _, cluster := range clusters.All {
		if cluster.Err != nil {
			return
		}
		for _, namespace := range cluster.Namespaces {
			searched = append(searched, "* "+r.out.Name(namespace)+"/*")
		}
		if cluster.Bindings {
			searched = append(searched, kube.ClusterRoleBindings.Name+" *")
		}
	}
	switch {
	case len(searched) > 0:
		r.out.Gap(drift.Gap{
			What: drift.Unmanaged, Inside: true, Besides: searched,
			Why: "A scan looks for those only where `kubernetes.unmanaged` says, and not for custom resources or other rare kinds.",
		})
	case clusters.SearchWanted:
		r.out.Incomplete("`kubernetes.unmanaged` needs one cluster, and the stack's providers do not tell which. Set `kubernetes.kubeconfig` or `kubernetes.context`.")
	case r.inCluster, clusters.CouldSearch:
		r.blindInside(drift.Unmanaged, "A plan does not see what was made in the cluster by hand. A scan looks for that in the namespaces under the target's `kubernetes.unmanaged`.")
	}
}

func (r *reader) unmanaged(ref kube.Ref) *rules.Resource {
	s := &rules.Resource{Subject: hazard.Subject{Observed: true, Type: rules.TypeOfKind(ref.Kind)}}
	s.Item = drift.Item{Address: r.out.Name(ref.String()), Within: drift.Unmanaged, Action: drift.Update, Cause: drift.Outside}
	return s
}

func (r *reader) addUnmanaged(object kube.Object) {
	ref := object.Ref()
	s := r.unmanaged(ref)
	r.takeEdits(s, object.Unowned())
	if object.IsBuiltIn() {
		s.Item.Detail = "is built in, and its subjects were edited by hand"
		s.Item.OpensIssue = true
		r.add(s)
		return
	}
	kind := kube.Kinds[slices.IndexFunc(kube.Kinds, func(kind kube.Kind) bool { return kind.Name == ref.Kind })]
	id := ref.ID()
	if kind.Type == anyObject {
		id = fmt.Sprintf("apiVersion=%s,kind=%s,namespace=%s,name=%s", ref.APIVersion, ref.Kind, ref.Namespace, ref.Name)
	}
	s.Import = r.importBlock(kind.Type, ref.Name, id)
	r.add(s)
}

func (r *reader) addUnmanagedRelease(record kube.Object) {
	ref := kube.Ref{Kind: "Release", Namespace: record.Ref().Namespace, Name: record.Text("metadata", "labels", "name")}
	s := r.unmanaged(ref)
	s.Item.ChangedBy = r.changedBy(kube.Manager{Name: "Helm", At: record.LastWritten()})
	s.Import = r.importBlock(helmRelease, ref.Name, ref.ID())
	r.add(s)
}

var notInName = regexp.MustCompile(`^\d|[^a-z0-9]+`)

func (r *reader) importBlock(resourceType, name, id string) string {
	id = strings.NewReplacer("${", "$${", "%{", "%%{").Replace(strconv.Quote(r.out.Name(id)))
	name = notInName.ReplaceAllString(strings.ToLower(r.out.Name(name)), "_")
	return fmt.Sprintf("import {\n  to = %s.%s\n  id = %s\n}", resourceType, name, id)
}
