package rules

import (
	"github.com/hashicorp/go-version"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/text/prose"
)

// serviceRules are about what runs: Helm releases, jobs, nodes and servers.
var serviceRules = hazard.Rules[*Resource]{
	{
		Name: "helm-version-change", Risk: drift.High, When: "a Helm release goes to an older chart version",
		Label:     "chart downgrade",
		Text:      "Applying **downgrades the chart**{detail}, and the older version may not read what the newer one stored.",
		Checklist: "Downgrading {address} is intended and safe for its data",
		Applies: func(s *Resource) bool {
			return s.isHelmEdit() && s.Changes(func(leaf diff.Leaf) bool { return chartVersion(leaf) && goesDown(leaf) })
		},
		Detail: chartVersions,
	},
	{
		Name: "helm-version-change", Risk: drift.Medium, When: "it goes to any other chart version",
		Text:    "Applying **changes the chart version**{detail}, which runs the chart's hooks and may restart its pods.",
		Applies: func(s *Resource) bool { return s.isHelmEdit() && s.Changes(chartVersion) }, Detail: chartVersions,
	},
	{
		Name: "helm-values-change", Risk: drift.Low, When: "a Helm release's values change",
		Text: "Applying upgrades the release with other values, which may restart its pods.",
		Applies: func(s *Resource) bool {
			return s.isHelmEdit() && s.Changes(helmValues)
		},
	},
	{
		Name: "runs-job", Risk: drift.Medium, When: "a Job is replaced or re-created",
		Label:     "runs the job again",
		Text:      "Applying **runs this job again**.",
		Checklist: "Running {address} again is safe", Implies: []string{"destroy", "recreate"},
		Applies: func(s *Resource) bool { return s.has(catalog.Job) && (s.Is(drift.Replace) || s.Recreates()) },
	},
	{
		Name: "runs-job", Risk: drift.Medium, When: "a Job is created",
		Label:   "runs once on apply",
		Text:    "Applying **runs this job** straight away.",
		Applies: func(s *Resource) bool { return s.has(catalog.Job) && s.Is(drift.Create) },
	},
	{
		Name: "restarts-server", Risk: drift.Medium, When: "a virtual machine or database changes size, engine version or user data in place",
		Label:     "restarts",
		Text:      "Changing {detail} **stops and starts it**.",
		Checklist: "A restart of {address} is acceptable",
		Applies:   func(s *Resource) bool { return s.Is(drift.Update) && s.Changes(s.restarts) },
		Detail:    func(s *Resource) prose.Text { return s.values(s.restarts) },
	},
	{
		Name: "scales-to-zero", Risk: drift.High, When: "a workload's replicas go to 0",
		Label:     "stops it",
		Text:      "Applying **scales it to zero**, so it stops serving.",
		Checklist: "{address} is meant to stop",
		Applies:   func(s *Resource) bool { return s.Is(drift.Update) && s.Changes(s.scalesToZero) },
	},
	{
		Name: "node-taint", Risk: drift.High, When: "a node or node pool gains a `NoExecute` taint",
		Label:     "evicts pods",
		Text:      "Applying adds a **`NoExecute` node taint**, which evicts every pod that does not tolerate it.",
		Checklist: "The pods on {address} can move elsewhere",
		Applies: func(s *Resource) bool {
			return s.has(catalog.Node) && (s.Edits() || s.Type == "kubernetes_node_taint") && s.Changes(kubernetes.EvictsPods)
		},
	},
	{
		Name: "node-taint", Risk: drift.Medium, When: "its taints change in another way",
		Label:     "changes scheduling",
		Text:      "Applying **changes its node taints**, and with them which pods may be scheduled there.",
		Checklist: "The taints of {address} suit the pods that should run there",
		Applies: func(s *Resource) bool {
			return s.Type == "kubernetes_node_taint" && s.Is(drift.Create, drift.Delete) || s.has(catalog.Node) && s.Edits() && s.Changes(kubernetes.ChangesTaints)
		},
	},
	{
		Name: "node-label", Risk: drift.Medium, When: "a node or node pool loses or changes a label",
		Label:     "changes node labels",
		Text:      "Applying **removes or changes a node label**, and pods that select it can no longer be scheduled there.",
		Checklist: "No pod selects a label that {address} loses",
		Applies: func(s *Resource) bool {
			labelsNode := s.Type == "kubernetes_labels" && diff.Get(s.Before, "kind") == "Node"
			return labelsNode && s.Is(drift.Delete) || (labelsNode || s.has(catalog.Node)) && s.Edits() && s.Changes(kubernetes.LosesLabel)
		},
	},
}

func (s *Resource) restarts(leaf diff.Leaf) bool {
	return s.means(leaf, catalog.MachineSize) || s.means(leaf, catalog.EngineVersion) && leaf.Kind != drift.Computed
}

var helmValues = diff.Under("values", "set", "set_list", "set_sensitive", "set_wo_revision")

func (s *Resource) isHelmEdit() bool { return s.Type == "helm_release" && s.Edits() }

func chartVersion(leaf diff.Leaf) bool {
	return len(leaf.Path) == 1 && leaf.Path[0].Key == "version" && leaf.Kind != drift.Computed
}

func chartVersions(s *Resource) prose.Text { return fromTo(s.Shown(chartVersion)[0]) }

func goesDown(leaf diff.Leaf) bool {
	before, errBefore := version.NewVersion(diff.Text(leaf.Before))
	after, errAfter := version.NewVersion(diff.Text(leaf.After))
	return errBefore == nil && errAfter == nil && after.LessThan(before)
}
