package run

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"driftbot/internal/kube"
	"driftbot/internal/kube/client"
	"driftbot/internal/kube/helm"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/system/paths"
)

// An inspection is a stack, with the environment in which to reach its clusters.
type inspection struct {
	*Planning
	env []string
}

// inspect reads each cluster that the plan has something in, by the key of the provider that manages that.
// A provider whose connection cannot be told gets no entry.
func (p *Planning) inspect(ctx context.Context, shown *plan.Plan) plan.Clusters {
	needs := shown.Needs()
	if len(needs) == 0 && p.Target.Config.Kubernetes.Unmanaged.IsSet() {
		needs = []plan.Need{{Provider: plan.Provider{Name: "kubernetes"}}}
	}
	if len(needs) == 0 {
		// It may have been searched before, with nothing of its own there.
		return plan.Clusters{CouldSearch: p.Target.Config.Kubernetes.NamesCluster() || p.Whole.Mentions(`provider "kubernetes"`)}
	}
	return inspection{p, p.toolEnvironment(ctx)}.read(ctx, shown, needs)
}

func (p inspection) read(ctx context.Context, shown *plan.Plan, needs []plan.Need) plan.Clusters {
	own := p.Target.Config.Kubernetes
	evaluation := p.Evaluate(p.Whole, shown.VariableValues()).Knowing(p.Whole, shown.Recorded(), "")

	var visits []*visit
	for _, need := range needs {
		if connection := p.connectionOf(evaluation, need.Provider); connection.Exists() {
			visits = p.addNeed(visits, connection, need)
		}
	}
	clusters := plan.Clusters{ByProvider: map[string]*kube.Cluster{}, SearchWanted: own.Unmanaged.IsSet(), Environment: p.env}
	if len(visits) == 1 { // of several, there is no telling which one the namespaces are in
		visits[0].request.Namespaces = own.Unmanaged.Namespaces
		visits[0].request.Bindings = own.Unmanaged.RBAC
	}
	for _, v := range visits {
		found := client.Read(ctx, v.connection, v.request)
		clusters.All = append(clusters.All, found)
		for _, key := range v.providers {
			clusters.ByProvider[key] = found
		}
	}
	return clusters
}

// A visit is one cluster, with what all its providers need of it.
type visit struct {
	connection client.Connection
	request    client.Request
	providers  []string
}

func (p inspection) addNeed(visits []*visit, connection client.Connection, need plan.Need) []*visit {
	at := slices.IndexFunc(visits, func(v *visit) bool { return v.connection.LeadsTo(connection) })
	if at < 0 {
		at = len(visits)
		request := client.Request{
			Charts: map[string]string{}, Upgrades: map[string]helm.Upgrade{}, TempDir: p.Target.TempDir,
			Verify: p.Target.Config.Kubernetes.NamesCluster(),
		}
		visits = append(visits, &visit{connection: connection, request: request})
	}
	v := visits[at]
	v.providers = append(v.providers, need.Provider.Key)
	v.request.Releases = append(v.request.Releases, need.Releases...)
	v.request.Installs = append(v.request.Installs, need.Installs...)
	v.request.Objects = append(v.request.Objects, need.Objects...)
	maps.Copy(v.request.Upgrades, need.Upgrades)
	for id, chart := range need.Charts {
		if dir := p.located(chart, p.toolDir()); paths.Exists(filepath.Join(dir, "Chart.yaml")) {
			v.request.Charts[id] = dir
		}
	}
	return visits
}
