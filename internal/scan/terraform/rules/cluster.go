package rules

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/kube/findings"
	"driftbot/internal/text/prose"
)

// LocalChart is the type of a release's chart, where that is a folder of the repository.
const LocalChart = "helm_chart"

// OnlyRestarted names the rule for a workload that has no outside change to adopt.
const OnlyRestarted = "only-restarted"

const editUndone = "The edit to {address} is undone, or adopted in the chart or its values"

// clusterRules are about Kubernetes objects, in a plan, in a Helm release or in no code.
var clusterRules = slices.Concat(
	eitherSide(rule{
		Name: "pod-privileged", Risk: drift.High, When: "a pod becomes privileged, runs as root, or gets the node's network, processes or files",
		Label:     "access to the node",
		Text:      "Applying **gives its pods power over their node**{detail}.",
		Checklist: "The pods of {address} need that access",
		Applies: func(s *Resource) bool {
			return isKubernetes(s.Type) && (s.Edits() || s.Is(drift.Create) && !s.Recreates()) && s.Changes(kubernetes.EscapesPod)
		},
		Detail: func(s *Resource) prose.Text { return inBrackets(s.values(kubernetes.EscapesPod)) },
	}, aftermath{
		Label:     "access to the node",
		Text:      "It **has power over its node** since a change outside {tool}{detail}.",
		Explained: accessExplained, Undone: accessUndone,
	}),
	table{
		{
			Name: OnlyRestarted, Risk: drift.Low, When: "all that was done to a workload outside is a restart, whose mark applying undoes",
			Label:   "only restarted",
			Text:    "It was only restarted, so there is nothing to adopt. Applying undoes the restart's mark, which **rolls its pods** again.",
			Implies: []string{"reverts-manual-change", "rolls-pods"},
			Applies: func(s *Resource) bool {
				isEdit := func(leaf diff.Leaf) bool { return diff.FromOutside(leaf) && !IsRestart(leaf) }
				return s.Is(drift.Update) && s.Changes(IsRestart) && !s.Changes(isEdit)
			},
		},
		{
			Name: "rolls-pods", Risk: drift.Low, When: "applying undoes the mark that a restart left on a workload",
			Label:   "rolls its pods",
			Text:    "It was restarted by hand. Applying undoes the mark of that, which **rolls its pods** again.",
			Applies: func(s *Resource) bool { return s.Is(drift.Update) && s.Changes(IsRestart) },
		},
		{
			Name: "helm-objects-change", Risk: drift.Low, When: "the upgrade of a local chart creates, changes or deletes objects",
			Text:    "Applying upgrades the release, which {detail}.",
			Applies: func(s *Resource) bool { return len(s.Objects) > 0 },
			Detail:  func(s *Resource) prose.Text { return s.Objects.Summary() },
			Snippet: func(s *Resource) string { return s.Objects.Listing() },
		},
		{
			Name: "helm-objects-change", Risk: drift.Low, When: "the edit to one will, once it is installed", Observed: true,
			Text:    "Its next upgrade {detail}.",
			Applies: func(s *Resource) bool { return len(s.Objects) > 0 },
			Detail:  func(s *Resource) prose.Text { return s.Objects.Summary() },
			Snippet: func(s *Resource) string { return s.Objects.Listing() },
		},
		{
			Name: "helm-failed", Risk: drift.Medium, When: "a release's last install, upgrade, rollback or uninstall never finished", Now: true,
			Label:     "Helm never finished",
			Text:      "**Applying fails** while it is in the state {detail}.",
			Checklist: "Why the last upgrade of {address} failed is understood", Implies: []string{"helm-values-change"},
			Applies: func(s *Resource) bool { return s.WayOut != "" },
			Detail:  func(s *Resource) prose.Text { return s.WayOut },
		},
		{
			Name: "helm-failed", Risk: drift.Medium, When: "it failed", Now: true,
			Label:     "last upgrade failed",
			Text:      "It is in the state {detail}: **the last upgrade failed** or never finished. Applying tries again.",
			Checklist: "Why the last upgrade of {address} failed is understood",
			Applies:   func(s *Resource) bool { return s.isHelmEdit() && s.Changes(IsReleaseStatus) },
			Detail: func(s *Resource) prose.Text {
				return cmp.Or(s.Quote(diff.Text(diff.Get(s.Before, "status"))), "of an error")
			},
		},
		{
			Name: "apply-will-fail", Risk: drift.Medium, When: "a key was added by hand to an object that a `kubernetes_manifest` manages",
			Label:     "the apply will fail",
			Text:      "**The apply will fail**, since the provider cannot remove what another client added ({detail}). Remove that by hand, or list it in `computed_fields`.",
			Fails:     true,
			Checklist: "What was added to {address} is removed by hand, or is in `computed_fields`", Implies: []string{"reverts-manual-change", "node-label"},
			Applies: func(s *Resource) bool { return s.Is(drift.Update) && s.Changes(isForeignKey) },
			Detail:  func(s *Resource) prose.Text { return s.Paths(isForeignKey) },
		},
		{
			Name: "node-taint", Risk: drift.Medium, When: "a node's taints are not those of its manifest, and the plan leaves them", Observed: true,
			Label:     "other taints",
			Text:      "It has **other taints than its code declares**, so other pods can be scheduled there. {fate}",
			Checklist: "The taints of {address} are put right by hand, or in the code",
			Applies:   func(s *Resource) bool { return s.has(catalog.Node) && s.Changes(kubernetes.ChangesTaints) },
		},
		{
			Name: "helm-upgraded-outside", Risk: drift.Medium, When: "a release runs with other values than its code gives it", Observed: true,
			Label:     "upgraded by hand",
			Text:      "It **runs with values that were set outside {tool}**. Applying leaves them, and the release's next upgrade silently drops them.",
			Checklist: "The manual change to {address} is adopted in code, or rolled back",
			Applies:   func(s *Resource) bool { return s.Type == "helm_release" && s.Changes(diff.Under("values")) },
		},
		{
			Name: "chart-edited", Risk: drift.Medium, When: "a local chart is not the one that was installed, and has the same version", Observed: true,
			Label:     "not installed",
			Text:      "It is **not the chart that is installed**. Applying does nothing until the `version` in `Chart.yaml` is raised.",
			Checklist: "{address} gets a new version and is applied, or its edit is taken back",
			Applies:   func(s *Resource) bool { return s.Type == LocalChart },
		},
		{
			Name: "release-object-deleted", Risk: drift.Critical, When: "a volume claim, namespace or definition of a release was deleted", Observed: true,
			Label:     "deleted with its data",
			Text:      "It was **deleted by hand, with what it held**. {fate}",
			Checklist: "The data of {address} is restored, or is not needed",
			Applies: func(s *Resource) bool {
				return s.InRelease && s.Is(drift.Delete) && s.isOf(catalog.HoldsData) && !s.inCluster().IsUnderCRDs()
			},
		},
		{
			Name: "release-object-deleted", Risk: drift.High, When: "any other of its objects was deleted", Observed: true,
			Label:     "deleted by hand",
			Text:      "It was **deleted by hand**, and the release still counts on it. {fate}",
			Checklist: "{address} is back, or is taken out of the chart",
			Applies:   func(s *Resource) bool { return s.InRelease && s.Is(drift.Delete) && !s.inCluster().IsUnderCRDs() },
		},
		{
			Name: "release-object-deleted", Risk: drift.High, When: "a definition under its chart's `crds/` is missing", Observed: true,
			Label:     "missing",
			Text:      "It is **missing from the cluster**: it was deleted with what it held, or the chart got it after the first install. {fate}",
			Checklist: "{address} is back, or is taken out of the chart",
			Applies:   func(s *Resource) bool { return s.Is(drift.Delete) && s.inCluster().IsUnderCRDs() },
		},
		editedInRelease("release-stopped", drift.High, "a workload of a release was scaled to zero or paused", "stopped by hand", "It was **stopped by hand**{detail}.",
			stops),
		editedInRelease("release-image-changed", drift.High, "one runs another image", "runs another image", "It **runs another image** than the release gave it{detail}.",
			func(_ *Resource, leaf diff.Leaf) bool {
				return leaf.Path.Name() == "image" && leaf.Kind != drift.Removed
			}),
		editedInRelease("release-secret-edited", drift.High, "the data of a release's Secret was edited", "secret edited", "It holds **other data** than the release gave it{detail}.",
			func(s *Resource, leaf diff.Leaf) bool { return s.has(catalog.Secret) && leaf.Path.Has("data") }),
		editedInRelease("release-edited", drift.Medium, "any other field of a release's object was edited, added or removed", "edited by hand", "It was **edited by hand**{detail}.",
			func(s *Resource, leaf diff.Leaf) bool {
				return substantial(leaf) || isOrderOfSteps(leaf) || s.isForControllers(leaf)
			}),
		editedInRelease("release-edited", drift.Low, "only labels or annotations for people were", "edited by hand",
			"It was edited by hand{detail}.", func(*Resource, diff.Leaf) bool { return true }),
		{
			Name: "unmanaged", Risk: drift.Medium, When: "no code, release or controller owns an object (needs `kubernetes.unmanaged`)", Observed: true,
			Label:     "in no code",
			Text:      "It is **in no code**, and no release or controller owns it. Delete it, or import it.",
			Checklist: "{address} is deleted, or imported",
			Applies:   func(s *Resource) bool { return s.Import != "" },
			Snippet:   func(s *Resource) string { return s.Import },
		},
	},
)

// isForControllers picks out a label or an annotation that something may act on.
// Controllers add their own all the time, so it is no reason by itself to open an issue.
func (s *Resource) isForControllers(leaf diff.Leaf) bool {
	return s.Item.OpensIssue && leaf.Path.Has("labels", "annotations") && leaf.Kind != drift.Reformatted && !s.isCosmetic(leaf)
}

func editedInRelease(name string, risk drift.Risk, when, label, text prose.Text, pick func(*Resource, diff.Leaf) bool) rule {
	r := picking(rule{Name: name, Risk: risk, When: when, Observed: true, Label: label, Text: text + " {fate}", Checklist: editUndone}, pick)
	if name != "release-edited" {
		r.Implies = []string{"release-edited"}
	}
	picked := r.Applies
	r.Applies = func(s *Resource) bool { return s.InRelease && picked(s) }
	return r
}

// fate says what becomes of an outside change that is not in the plan.
func (s *Resource) fate() prose.Text {
	if !s.InRelease {
		return "Applying will not undo that."
	}
	return s.inCluster().Fate()
}

func (s *Resource) inCluster() *findings.Finding {
	return &findings.Finding{Subject: s.Subject, Custom: s.Custom}
}

func isOrderOfSteps(leaf diff.Leaf) bool {
	return leaf.Kind == drift.Reordered && slices.Contains([]string{"initContainers", "args", "command"}, leaf.Path.Name())
}

// IsReleaseStatus picks out the provider's wish that a release be deployed.
func IsReleaseStatus(leaf diff.Leaf) bool {
	return len(leaf.Path) == 1 && leaf.Path[0].Key == "status" && leaf.Kind == drift.Modified
}

// IsRestart picks out the mark of a restart by hand, which is no setting.
func IsRestart(leaf diff.Leaf) bool {
	return leaf.Cause == drift.Outside && kubernetes.MarksRestart(leaf)
}

// isForeignKey picks out a key of a map that somebody added. The provider applies on the server, which leaves other clients' keys.
func isForeignKey(leaf diff.Leaf) bool {
	inList := slices.ContainsFunc(leaf.Path, func(step diff.Step) bool { return step.IsIndex })
	return diff.FromOutside(leaf) && leaf.Kind == drift.Removed && !inList && leaf.Path[0].Key == "object" && leaf.Path.Has("labels", "annotations", "data")
}

func isKubernetes(resourceType string) bool { return strings.HasPrefix(resourceType, "kubernetes_") }
