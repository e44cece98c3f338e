package findings

import (
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/kube"
)

// This file reports what a cluster holds that is in no code, and how far it could be searched.

// Claim keeps other targets from reporting the object or release with this UID as in no code.
func Claim(out *assess.Builder, uid string) { out.Claim([]string{drift.Hash(uid)}) }

func isClaimed(out *assess.Builder, object kube.Object) bool {
	return out.IsClaimedElsewhere(drift.Hash(object.Text("metadata", "uid")))
}

// ReleaseKind is the Kind of an adoptable Helm release.
const ReleaseKind = "Release"

// Unmanaged returns what nothing owns. own has the target's own objects, as a Ref prints them.
func Unmanaged(out *assess.Builder, cluster *kube.Cluster, own map[string]bool) []*Finding {
	var found []*Finding
	add := func(ref kube.Ref) *Finding {
		f := newFinding(out.Name(ref.String()), drift.Unmanaged)
		f.identify(out, ref)
		f.Adoptable = &ref
		found = append(found, f)
		return f
	}
	for _, object := range cluster.Others {
		if own[object.Ref().String()] || isClaimed(out, object) {
			continue
		}
		f := add(object.Ref())
		f.takeEdits(out, object.Unowned())
		if object.IsBuiltIn() {
			f.Item.Detail = "is built in, and its subjects were edited by hand"
			f.Item.OpensIssue = true
			f.Adoptable = nil
		}
	}
	for _, record := range cluster.OtherReleases {
		if !isClaimed(out, record) {
			f := add(kube.Ref{Kind: ReleaseKind, Namespace: record.Ref().Namespace, Name: record.Text("metadata", "labels", "name")})
			f.Item.ChangedBy = ChangedBy(out, kube.Manager{Name: "Helm", At: record.LastWritten()})
		}
	}
	return found
}

// NoteUnread records what could not be read of the cluster.
func NoteUnread(out *assess.Builder, cluster *kube.Cluster) {
	if cluster.Err != nil {
		out.FailedBecause(cluster.Err.Error())
	}
	if len(cluster.Denied) > 0 {
		out.Incomplete(strings.Join(cluster.Denied, "\n") + "\nGrant `get` and `list` on that, as docs/cluster.md shows.")
	}
	for _, namespace := range cluster.Absent {
		out.Incomplete("The cluster has no namespace " + namespace + ". Correct `kubernetes.unmanaged.namespaces`.")
	}
}

// NoteSearched names the places that were searched, so that a finding anywhere else does not end. It reports whether there are any.
func NoteSearched(out *assess.Builder, clusters []*kube.Cluster) bool {
	var searched []string
	for _, cluster := range clusters {
		for _, namespace := range cluster.Namespaces {
			searched = append(searched, "* "+out.Name(namespace)+"/*")
		}
		if cluster.Bindings {
			searched = append(searched, kube.ClusterRoleBindings.Name+" *")
		}
	}
	if len(searched) == 0 {
		return false
	}
	out.Gap(drift.Gap{
		What: drift.Unmanaged, Inside: true, Besides: searched,
		Why: "A scan looks for those only where `kubernetes.unmanaged` says, and not for custom resources or other rare kinds.",
	})
	return true
}
