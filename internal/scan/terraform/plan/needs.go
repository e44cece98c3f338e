package plan

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/kube"
	"driftbot/internal/kube/helm"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/rules"
)

// This file says what a plan needs to know of its clusters.

const (
	helmRelease = "helm_release"
	anyObject   = "kubernetes_manifest"
)

// A Provider is one provider block.
type Provider struct {
	// Key is the plan's name for it.
	Key         string
	Module      []string
	Name, Alias string
}

// A Need is what to read through one provider's connection.
type Need struct {
	Provider Provider
	kube.Wants
	// Charts has what may be the path of each release's chart, by the release's ID.
	Charts map[string]string
	// Upgrades has how applying, or a later change, would upgrade each release.
	Upgrades map[string]helm.Upgrade
}

// Clusters is what was read.
type Clusters struct {
	All        []*kube.Cluster
	ByProvider map[string]*kube.Cluster
	// SearchWanted means that the target asks for objects in no code, and CouldSearch that it names a cluster in which it has nothing.
	SearchWanted, CouldSearch bool
	// Environment is the one that a credential plugin ran in.
	Environment []string
}

func isInCluster(resourceType string) bool {
	return resourceType == helmRelease || strings.HasPrefix(resourceType, "kubernetes_")
}

// Needs has an entry for each provider that manages something in a cluster.
func (p *Plan) Needs() []Need {
	if !slices.ContainsFunc(p.Changes, func(c resourceChange) bool { return c.managed() && isInCluster(c.Type) }) {
		return nil
	}
	r := newReader(p, Source{}, nil)
	needs := map[string]*Need{}
	for i := range p.Changes {
		c := &p.Changes[i]
		known := r.lastKnown(c)
		if !c.managed() || !isInCluster(c.Type) || known == nil {
			continue
		}
		key := r.providerKey(c)
		if needs[key] == nil {
			needs[key] = &Need{Provider: providerOf(key), Charts: map[string]string{}, Upgrades: map[string]helm.Upgrade{}}
		}
		needs[key].add(c, known, r.drift[c.Address] != nil)
		if upgrade, isPossible := r.upgradeOf(c); isPossible {
			needs[key].Upgrades[releaseRef(known).ID()] = upgrade
		}
	}
	for i := range p.Changes { // a cluster in which the stack has nothing yet may not exist
		c := &p.Changes[i]
		if c.Type != helmRelease || !c.managed() || !slices.Equal(c.Change.Actions, []string{"create"}) {
			continue
		}
		if need := needs[r.providerKey(c)]; need != nil {
			need.Installs = append(need.Installs, releaseRef(value(c.Change.After)))
		}
	}
	return pie.Map(slices.Sorted(maps.Keys(needs)), func(key string) Need { return *needs[key] })
}

func (n *Need) add(c *resourceChange, known any, drifted bool) {
	exists := value(c.Change.Before) != nil
	if c.Type == helmRelease {
		ref := releaseRef(known)
		if exists {
			ref.FirstDeployed, _ = strconv.ParseInt(diff.Text(helmMetadata(known)["first_deployed"]), 10, 64)
		}
		n.Releases = append(n.Releases, ref)
		if after := value(c.Change.After); after != nil {
			n.Charts[ref.ID()] = path.Join(diff.Text(diff.Get(after, "repository")), diff.Text(diff.Get(after, "chart")))
		}
		return
	}
	// The first one is read in any case, to tell that the cluster is the right one.
	if own, isKnown := ownObject(c.Type, known); isKnown && exists && (own.IsWorkload() || drifted || len(n.Objects) == 0) {
		n.Objects = append(n.Objects, own)
	}
}

// lastKnown returns the resource as it is, or as the state had it if it is gone.
func (r *reader) lastKnown(c *resourceChange) any {
	if before := value(c.Change.Before); before != nil || r.drift[c.Address] == nil {
		return before
	}
	return value(r.drift[c.Address].Change.Before)
}

// providerKey takes a resource that has left the code to have had the default provider.
func (r *reader) providerKey(c *resourceChange) string {
	if configured := r.configured[declared(c.Address)]; configured != nil && configured.ProviderKey != "" {
		return configured.ProviderKey
	}
	name, _, _ := strings.Cut(c.Type, "_")
	return name
}

// providerOf reads a key such as "helm", "helm.prod" or "module.apps:helm".
func providerOf(key string) Provider {
	provider := Provider{Key: key}
	if modules, local, isInModule := strings.Cut(key, ":"); isInModule {
		provider.Module = slices.DeleteFunc(strings.Split(modules, "."), func(part string) bool { return part == "module" })
		key = local
	}
	provider.Name, provider.Alias, _ = strings.Cut(key, ".")
	return provider
}

func releaseRef(release any) kube.ReleaseRef {
	return kube.ReleaseRef{Namespace: cmp.Or(diff.Text(diff.Get(release, "namespace")), "default"), Name: diff.Text(diff.Get(release, "name"))}
}

// helmMetadata allows for version 2 of the provider, in which it is a list of one.
func helmMetadata(release any) map[string]any {
	metadata, isMap := diff.Get(release, "metadata").(map[string]any)
	if !isMap {
		metadata, _ = diff.Get(release, "metadata", "0").(map[string]any)
	}
	return metadata
}

// ownObject names the object that a resource of the kubernetes provider stands for.
func ownObject(resourceType string, values any) (own kube.Own, isKnown bool) {
	if manifest, isManifest := diff.Get(values, "manifest").(map[string]any); isManifest {
		own.Ref = kube.Object(manifest).Ref()
		return own, own.Name != ""
	}
	plain := strings.Replace(rules.TypeOf(resourceType), "daemonset", "daemon_set", 1)
	at := slices.IndexFunc(kube.Kinds, func(kind kube.Kind) bool { return kubernetes.TypeOfKind(kind.Name) == plain })
	if at < 0 {
		return own, false
	}
	metadata := func(key string) string { return diff.Text(diff.Get(values, "metadata", "0", key)) }
	own.Ref = kube.Ref{APIVersion: kube.Kinds[at].APIVersion, Kind: kube.Kinds[at].Name, Namespace: metadata("namespace"), Name: metadata("name")}
	own.UID = metadata("uid")
	return own, own.Name != ""
}

// Recorded lists what the plan has read, for the code that refers to it.
func (p *Plan) Recorded() []code.Recorded {
	var all []code.Recorded
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		modules, _ := split(declared(resource.Address))
		if inModule, _, _ := strings.Cut(resource.Address, resource.Type+"."+resource.Name); resource.DeposedKey == "" && !strings.Contains(inModule, "[") {
			all = append(all, code.Recorded{
				Module: strings.Join(modules, "."), IsData: resource.Mode == "data", Type: resource.Type, Name: resource.Name,
				Key: value(resource.Index), Values: func() any { return value(resource.Values) },
			})
		}
	})
	return all
}
