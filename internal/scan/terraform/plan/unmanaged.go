package plan

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/kube"
	"driftbot/internal/kube/findings"
)

// This file tells a stack's owners how to find what is in no code, and how to import it.

// noteUnsearched says why no cluster was searched.
func (r *reader) noteUnsearched() {
	switch clusters := r.source.Clusters; {
	case clusters.SearchWanted:
		r.out.Incomplete("`kubernetes.unmanaged` needs one cluster, and the stack's providers do not tell which. " +
			"Set `kubernetes.kubeconfig` or `kubernetes.context`.")
	case r.inCluster, clusters.CouldSearch:
		r.blindInside(drift.Unmanaged, "A plan does not see what was made in the cluster by hand. "+
			"A scan looks for that in the namespaces under the target's `kubernetes.unmanaged`.")
	}
}

var notInName = regexp.MustCompile(`^\d|[^a-z0-9]+`)

// importBlock returns "" for nothing.
func (r *reader) importBlock(ref *kube.Ref) string {
	if ref == nil {
		return ""
	}
	resourceType := kubernetes.TypeOfKind(ref.Kind) + "_" + path.Base(ref.APIVersion)
	id := ref.ID()
	switch ref.Kind {
	case findings.ReleaseKind:
		resourceType = helmRelease
	case "ReplicaSet": // the provider has no resource for one
		resourceType = anyObject
		id = fmt.Sprintf("apiVersion=%s,kind=%s,namespace=%s,name=%s", ref.APIVersion, ref.Kind, ref.Namespace, ref.Name)
	}
	id = strings.NewReplacer("${", "$${", "%{", "%%{").Replace(strconv.Quote(r.out.Name(id)))
	name := notInName.ReplaceAllString(strings.ToLower(r.out.Name(ref.Name)), "_")
	return fmt.Sprintf("import {\n  to = %s.%s\n  id = %s\n}", resourceType, name, id)
}
