package rules

import (
	"strings"

	"github.com/hashicorp/go-version"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/text/prose"
)

// serviceRules are about what runs: Helm releases, jobs, nodes, servers and their names.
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
			return s.isHelmEdit() && s.Changes(diff.Under("values", "set", "set_list", "set_sensitive", "set_wo_revision"))
		},
	},
	{
		Name: "runs-job", Risk: drift.Medium, When: "a Job is replaced or re-created",
		Label:     "runs the job again",
		Text:      "Applying **runs this job again**.",
		Checklist: "Running {address} again is safe", Implies: []string{"destroy", "recreate"},
		Applies: func(s *Resource) bool { return s.In(jobs) && (s.Is(drift.Replace) || s.Recreates()) },
	},
	{
		Name: "runs-job", Risk: drift.Medium, When: "a Job is created",
		Label:   "runs once on apply",
		Text:    "Applying **runs this job** straight away.",
		Applies: func(s *Resource) bool { return s.In(jobs) && s.Is(drift.Create) },
	},
	{
		Name: "restarts-server", Risk: drift.Medium, When: "a virtual machine or database changes size, engine version or user data in place",
		Label:     "restarts",
		Text:      "Changing {detail} **stops and starts it**.",
		Checklist: "A restart of {address} is acceptable",
		Applies:   func(s *Resource) bool { return s.Is(drift.Update) && s.In(resizable) && s.Changes(resizes) },
		Detail:    func(s *Resource) prose.Text { return s.values(resizes) },
	},
	{
		Name: "scales-to-zero", Risk: drift.High, When: "a workload's replicas go to 0",
		Label:     "stops it",
		Text:      "Applying **scales it to zero**, so it stops serving.",
		Checklist: "{address} is meant to stop",
		Applies: func(s *Resource) bool {
			return s.Is(drift.Update) && s.Changes(func(leaf diff.Leaf) bool {
				return (headcounts.has(s, leaf) || diff.Named("replicaCount")(leaf)) && leaf.Kind == drift.Modified && diff.Text(leaf.After) == "0"
			})
		},
	},
	{
		Name: "dns-change", Risk: drift.High, When: "a DNS record or zone is deleted or replaced",
		Label:     "name stops resolving",
		Text:      "Applying **removes this name from DNS**{detail}, and resolvers remember that it is missing.",
		Checklist: "Nothing breaks while {address} does not resolve", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return (s.In(dnsRecords) || s.In(dnsZones)) && s.destroys() }, Detail: forcedBy,
	},
	{
		Name: "dns-change", Risk: drift.Medium, When: "a DNS record gets another answer",
		Label:     "redirects traffic",
		Text:      "Applying **points this name elsewhere**, and clients follow only as their cached answer expires.",
		Checklist: "The new destination of {address} is ready",
		Applies: func(s *Resource) bool {
			return s.In(dnsRecords) && s.Is(drift.Update) && s.Changes(changesAnswer)
		},
	},
	{
		Name: "node-taint", Risk: drift.High, When: "a node or node pool gains a `NoExecute` taint",
		Label:     "evicts pods",
		Text:      "Applying adds a **`NoExecute` node taint**, which evicts every pod that does not tolerate it.",
		Checklist: "The pods on {address} can move elsewhere",
		Applies: func(s *Resource) bool {
			return s.In(nodes) && (s.Edits() || s.Type == "kubernetes_node_taint") && s.Changes(kubernetes.EvictsPods)
		},
	},
	{
		Name: "node-taint", Risk: drift.Medium, When: "its taints change in another way",
		Label:     "changes scheduling",
		Text:      "Applying **changes its node taints**, and with them which pods may be scheduled there.",
		Checklist: "The taints of {address} suit the pods that should run there",
		Applies: func(s *Resource) bool {
			return s.Type == "kubernetes_node_taint" && s.Is(drift.Create, drift.Delete) || s.In(nodes) && s.Edits() && s.Changes(kubernetes.ChangesTaints)
		},
	},
	{
		Name: "node-label", Risk: drift.Medium, When: "a node or node pool loses or changes a label",
		Label:     "changes node labels",
		Text:      "Applying **removes or changes a node label**, and pods that select it can no longer be scheduled there.",
		Checklist: "No pod selects a label that {address} loses",
		Applies: func(s *Resource) bool {
			labelsNode := s.Type == "kubernetes_labels" && diff.Get(s.Before, "kind") == "Node"
			return labelsNode && s.Is(drift.Delete) || (labelsNode || s.In(nodes)) && s.Edits() && s.Changes(kubernetes.LosesLabel)
		},
	},
}

var resizable = hazard.ClassOf(`aws_(instance|db_instance|rds_cluster(_instance)?|elasticache_cluster)|google_(compute|sql_database)_instance`,
	`azurerm_((linux_|windows_)?virtual_machine|(mysql|postgresql)_flexible_server)`)

func resizes(leaf diff.Leaf) bool {
	switch strings.Join(leaf.Path.Names(), ".") {
	case "instance_type", "instance_class", "node_type", "machine_type", "settings.tier", "size", "vm_size", "sku_name", "engine_version", "database_version":
		return true
	}
	return leaf.Path.Has("user_data", "user_data_base64")
}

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
