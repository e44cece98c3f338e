package findings

import (
	"slices"
	"strconv"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/kube"
	"driftbot/internal/text/prose"
)

// This file says what a release's next upgrade does to its objects, and what keeps a release from being upgraded.

// Pending returns what the next upgrade does, as if a plan listed each object. If that is not known, it records a gap.
func (r Release) Pending() []hazard.Subject {
	if r.Next.Unchecked != "" {
		why := "What its upgrade does to its objects is not known. " + r.Next.Unchecked
		r.Out.Gap(drift.Gap{What: drift.UpgradeOf(r.Address), Why: why, Inside: true})
	}
	var subjects []hazard.Subject
	for _, change := range r.Next.Changes {
		action := r.actionOn(change)
		if action == "" {
			continue
		}
		s := hazard.Subject{
			Item: drift.Item{Address: r.Out.Name(change.Ref.String()), Action: action, Cause: drift.Code},
			Type: kubernetes.TypeOfKind(change.Ref.Kind), Leaves: change.Leaves(), Before: change.Before, After: change.After,
		}
		if change.UsesLookup {
			s.Sensitive = true
			s.Item.Detail = "in part from what the chart looks up"
		}
		for i, leaf := range s.Leaves {
			s.Leaves[i].Cause = drift.Code
			s.Leaves[i].Sensitive = change.UsesLookup || r.hidesPending(leaf)
			if change.Ref.Kind == "Secret" && !leaf.Path.Has("data") { // there the rules take any sensitive value for the secret
				s.Leaves[i] = diff.Leaf{Path: leaf.Path, Kind: leaf.Kind, Cause: drift.Code}
			}
		}
		subjects = append(subjects, s)
	}
	return subjects
}

// actionOn goes by the live object where one leaves the manifest, as Helm does. It returns "" for one that is gone already.
func (r Release) actionOn(change kube.ObjectChange) drift.Action {
	live, wasRead := r.Cluster.Objects[change.Ref]
	switch {
	case change.Action != drift.Delete:
		return change.Action
	case wasRead && live == nil:
		return ""
	case live.IsKept():
		return drift.Forget
	}
	return drift.Delete
}

// hidesPending picks out what may differ from run to run, and whatever a template may have made of a secret.
func (r Release) hidesPending(leaf diff.Leaf) bool {
	isText := func(text string) bool { return text != "true" && text != "false" }
	mayHoldSecret := (r.HasSecrets || r.GetsSecrets) && slices.ContainsFunc(diff.Texts(leaf.Before, leaf.After), isText)
	return mayHoldSecret || leaf.After == kube.Generated || leaf.Path.Has("labels", "annotations")
}

// WayOut says what frees a release that Helm left halfway, and then refuses to upgrade. It is "" for any other status.
// deployed is the revision that it last finished, or 0 if that is not known.
func WayOut(status string, release kube.ReleaseRef, deployed int) prose.Text {
	command := func(verb, revision string) prose.Text {
		return prose.Quote("helm " + verb + " " + release.Name + revision + " --namespace " + release.Namespace)
	}
	revision := ""
	if deployed > 0 {
		revision = " " + strconv.Itoa(deployed)
	}
	lead := prose.Quote(status) + ". Unless Helm is still at work on it, first "
	switch {
	case slices.Contains([]string{"pending-upgrade", "pending-rollback"}, status):
		return lead + "**roll it back**: " + command("rollback", revision)
	case status == "pending-install":
		return lead + "**uninstall it**, which deletes its objects: " + command("uninstall", "")
	case status == "uninstalling":
		return lead + "**finish uninstalling it**, which deletes its objects: " + command("uninstall", "")
	}
	return ""
}
