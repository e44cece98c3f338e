package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/attachment"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/lazy"
)

// This file tells the rules what the rest of a plan knows of a resource: what its IDs stand for, and what its unknown values will be.

// related holds the policies, roles and firewalls of a plan. Most plans never need it.
type related struct {
	// instances are by declared address. A data source that has been read is a change that changes nothing.
	instances map[string][]*resourceChange
	byAddress map[string]*resourceChange
	all       []*resourceChange
	index     attachment.Index
}

func (r *reader) relatives() *related {
	if r.related != nil {
		return r.related
	}
	r.related = &related{instances: map[string][]*resourceChange{}, byAddress: map[string]*resourceChange{}}
	add := func(c *resourceChange) {
		isWanted := attachment.CanBeAttached(rules.TypeOf(c.Type), !c.managed()) || !c.managed() && deferredPolicies[c.Type] != nil
		if isWanted && c.Deposed == "" && r.related.byAddress[c.Address] == nil {
			r.related.byAddress[c.Address] = c
			r.related.all = append(r.related.all, c)
			r.related.instances[declared(c.Address)] = append(r.related.instances[declared(c.Address)], c)
		}
	}
	for i := range r.plan.Changes {
		add(&r.plan.Changes[i])
	}
	eachInState(&r.plan.PriorState.Values.Root, func(s *stateResource) {
		unchanged := change{Before: s.Values, After: s.Values, AfterSensitive: s.Sensitive}
		add(&resourceChange{Address: s.Address, Mode: s.Mode, Type: s.Type, Deposed: s.DeposedKey, Change: unchanged})
	})
	return r.related
}

// Find implements rules.Stack.
func (r *reader) Find(kind attachment.Kind, name string) []*attachment.Thing {
	known := r.relatives()
	if known.index == nil {
		known.index = attachment.Index{}
		for _, c := range known.all {
			if deferredPolicies[c.Type] == nil || c.managed() {
				known.index.Add(c.Address, r.thingOf(c))
			}
		}
	}
	return known.index.Find(kind, name)
}

// deciding are the attributes that say what a policy, a role or a firewall allows.
var deciding = lazy.Match(`^(policy(_arn)?|(included_)?permissions|(data_)?actions|(security_)?rule|verbs|resources` +
	`|ingress|.*_port|.*cidr.*|source_address.*)$`)

func (r *reader) thingOf(c *resourceChange) *attachment.Thing {
	thing := &attachment.Thing{Address: r.shown(c.Address), Type: rules.TypeOf(c.Type), Live: value(c.Change.Before), Sensitive: sensitivity(c)}
	planned, isMap := value(c.Change.After).(map[string]any)
	if !isMap {
		return thing
	}
	thing.Planned = planned
	diff.Walk(mask(c.Change.AfterUnknown), func(path diff.Path, isUnknown any) {
		if isUnknown != true || c.managed() && !r.configured[declared(c.Address)].expression(path).set {
			return
		}
		forecast := r.forecast(c, path)
		if len(path) == 1 && len(forecast.Values) == 1 {
			planned[path[0].Key] = forecast.Values[0]
			thing.Sensitive = diff.Union(thing.Sensitive, map[string]any{path[0].Key: forecast.IsSensitive})
		}
		thing.IsOpen = thing.IsOpen || !forecast.IsWhole && deciding(path.Name())
	})
	return thing
}

// forecasts returns what is known of the resource's unknown values.
func (r *reader) forecasts(res *resource) map[string]rules.Forecast {
	var found map[string]rules.Forecast
	for _, leaf := range res.leaves {
		if leaf.Kind != drift.Computed {
			continue
		}
		if forecast := r.forecast(res.resourceChange, leaf.Path); len(forecast.Values) > 0 {
			if found == nil {
				found = map[string]rules.Forecast{}
			}
			found[rules.ForecastKey(leaf.Path)] = forecast
		}
	}
	return found
}

func (r *reader) forecast(c *resourceChange, path diff.Path) rules.Forecast {
	switch name := path.Name(); {
	case attachment.KindIn(name) != 0:
		return r.forecastNames(c, path)
	case len(path) == 1 && (strings.Contains(name, "polic") || name == "content"):
		return r.forecastPolicy(c, path)
	}
	return rules.Forecast{}
}

// forecastNames names the things that an attribute refers to. One that has no ID yet goes by its address.
func (r *reader) forecastNames(c *resourceChange, path diff.Path) rules.Forecast {
	sources := r.sourcesOf(c, path)
	var forecast rules.Forecast
	for _, source := range sources {
		if thing := r.instanceFor(c, path, source); thing != nil && deferredPolicies[thing.Type] == nil {
			name := attachment.NameOf(thing.Type, value(thing.Change.After))
			forecast.Values = append(forecast.Values, cmp.Or(name, attachment.NameOf(thing.Type, value(thing.Change.Before)), thing.Address))
		}
	}
	forecast.IsWhole = len(sources) > 0 && len(forecast.Values) == len(sources)
	return forecast
}

// sourcesOf lists the declared addresses that an attribute comes from. Only the code leads on through locals and modules.
func (r *reader) sourcesOf(c *resourceChange, path diff.Path) []string {
	address := declared(c.Address)
	var sources []string
	for _, reference := range drift.SortedSet(r.configured[address].expression(path).references) {
		isPartOfLast := len(sources) > 0 && strings.HasPrefix(reference, sources[len(sources)-1]+".")
		if !isPartOfLast && !strings.HasSuffix(reference, "count.index") && !strings.HasSuffix(reference, "each.key") {
			sources = append(sources, reference)
		}
	}
	isDirect := pie.All(sources, func(source string) bool { return r.configured[source] != nil })
	if isDirect || r.source.Whole == nil || len(path.Names()) > 1 {
		return sources
	}
	modules, local := split(address)
	isWanted := func(name string) bool { return name == path.Name() }
	traced := r.source.Whole.Sources(modules, local, isWanted, func(code.Source) bool { return true })
	traced = pie.Filter(traced, func(source code.Source) bool { return source.Address != "" })
	return drift.SortedSet(pie.Map(traced, func(source code.Source) string {
		if source.Module == "" {
			return source.Address
		}
		return "module." + strings.ReplaceAll(source.Module, ".", ".module.") + "." + source.Address
	}))
}

// instanceFor returns the instance of a declaration that the resource refers to, or nil where that could be one of several.
func (r *reader) instanceFor(c *resourceChange, path diff.Path, source string) *resourceChange {
	known := r.relatives()
	if candidates := known.instances[source]; len(candidates) == 1 {
		return candidates[0]
	}
	modules, local := split(source)
	if own, _ := split(declared(c.Address)); !slices.Equal(modules, own) {
		return nil
	}
	beside := strings.TrimPrefix(c.Module+"."+local, ".")
	if r.picksByOwnKey(c, path[0].Key, local) {
		return cmp.Or(known.byAddress[beside], known.byAddress[beside+"["+string(c.Index)+"]"])
	}
	return known.byAddress[beside]
}

// picksByOwnKey reports whether the resource's code takes the instance of a declaration that has its own key.
func (r *reader) picksByOwnKey(c *resourceChange, attribute, local string) bool {
	declaration := r.source.Whole.Find(split(declared(c.Address)))
	if declaration == nil {
		return false
	}
	text := declaration.Source(attribute)
	return strings.Contains(text, local+"[each.key]") || strings.Contains(text, local+"[count.index]") ||
		strings.Contains(text, "each.value") && declaration.Source("for_each") == local
}
